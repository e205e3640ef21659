"""The admins' pages of users, and of their invitations."""

import secrets
from collections import Counter
from typing import Any

from attrs import evolve
from starlette.responses import Response

from memport.domain.model.errors import NotFound, quoted
from memport.domain.services.accounts import directory
from memport.domain.services.accounts.etags import mark, mark_unused
from memport.domain.services.accounts.invitations import Invitations
from memport.domain.services.accounts.management import level
from memport.entrypoints.commands.accounts import (
    AddUser,
    CancelInvitation,
    ChangeUser,
    Invite,
    RemoveUser,
    invitation_url,
)
from memport.entrypoints.web.admin import receipts
from memport.entrypoints.web.admin.forms import form_on, is_read_only, touched
from memport.entrypoints.web.admin.lists import listing
from memport.entrypoints.web.admin.undoing import undone_by
from memport.entrypoints.web.admission.gate import base_url
from memport.entrypoints.web.pages.rendering import link
from memport.entrypoints.web.pages.sessions import PanelRequest
from memport.ports import ApiKey, Grant, OneOf, User


def _searchable(user: User) -> str:
    return f"{user.name} {'admin' * user.is_admin} {'disabled' * user.disabled}"


async def users_page(request: PanelRequest, status: int = 200, **more: Any) -> Response:
    accounts = request.memport.accounts
    found = listing(request, await directory.all_users(accounts), _searchable)
    theirs = [OneOf("user_id", [user.id for user in found.rows])]
    keys = Counter(key.user_id for key in await accounts.control.table(ApiKey).find(theirs) if not key.revoked_at)
    grants = Counter(grant.user_id for grant in await accounts.control.table(Grant).find(theirs))
    return request.page("users", status, section="users", found=found, keys=keys, grants=grants, **more)


async def user_page(request: PanelRequest, status: int = 200, **more: Any) -> Response:
    accounts = request.memport.accounts
    user = await accounts.user(request.field("user") or request.query("name"))
    seats = await directory.seats_of(accounts, user)
    granted = {seat.workspace.id for seat in seats}
    return request.page(
        "user",
        status,
        section="users",
        user=user,
        seats=seats,
        others=[one for one in await directory.all_workspaces(accounts) if one.id not in granted],
        keys=await accounts.held_by(user, ApiKey),
        invitation=await Invitations(accounts).pending(user),
        **more,
    )


async def invited_page(request: PanelRequest) -> Response:
    token = _invitation_token(request, request.query("receipt"))
    try:
        ticket, user = await Invitations(request.memport.accounts).look_up(token)
    except NotFound:
        raise receipts.no_longer_shown("invitation") from None
    if not receipts.is_fresh(request, ticket):
        raise receipts.no_longer_shown("invitation")
    url = invitation_url(base_url(request.http, request.memport.settings), token)
    return request.page(
        "invited", section="users", user=user, url=url, invitation=ticket, minutes=receipts.SHOWN_MINUTES
    )


def _invitation_token(request: PanelRequest, receipt: str) -> str:
    return receipts.secret_for(request, "invitation", receipt).hex()


@form_on(users_page)
async def add(request: PanelRequest) -> Response:
    name = request.field("user").strip()
    await request.send(AddUser, name=name, read_only=is_read_only(request))
    undo = undone_by(RemoveUser, "/admin/users", mark_unused(await request.memport.accounts.user(name)), name=name)
    return request.done(f"Added the user {quoted(name)}.", link("/admin/user", name=name), undo)


@form_on(user_page)
async def change(request: PanelRequest) -> Response:
    accounts, typed, password = request.memport.accounts, touched(request), request.field("password")
    old = await accounts.user(request.field("user"))
    changes: dict[str, Any] = {name: bool(typed[name]) for name in ("disabled", "is_admin") if name in typed}
    changes |= {"default_read_only": is_read_only(request)} if "level" in typed else {}
    await request.send(ChangeUser, name=old.name, password=password or None, **changes)
    user, address = evolve(old, **changes), link("/admin/user", name=old.name)
    if user == old and not password:
        return request.done("Nothing differed, so nothing was saved.", address)
    standing = "disabled" if user.disabled else "an admin" if user.is_admin else "a member"
    news = {
        "enabled": old.disabled > user.disabled,
        "with a new password": bool(password),
        f"with {level(user.default_read_only)} as the default grant": user.default_read_only != old.default_read_only,
    }
    notice = f"Saved. {quoted(user.name)} is {', '.join([standing, *filter(news.get, news)])}."
    if password or user.disabled > old.disabled or user.is_admin < old.is_admin:
        return request.done(notice, "/admin" if user.id == request.user.id else address)
    former = {name: getattr(old, name) for name in changes}
    return request.done(notice, address, undone_by(ChangeUser, address, mark(user), name=user.name, **former))


@form_on(user_page)
async def remove(request: PanelRequest) -> Response:
    await request.send(RemoveUser, name=request.field("user"))
    return request.done(f"Removed the user {quoted(request.field('user'))}.", "/admin/users")


@form_on(user_page)
async def invite(request: PanelRequest) -> Response:
    name, receipt = request.field("user"), secrets.token_urlsafe(16)
    token = _invitation_token(request, receipt)
    await request.send(Invite, name=name, token=token)
    ticket, _ = await Invitations(request.memport.accounts).look_up(token)
    undo = undone_by(CancelInvitation, link("/admin/user", name=name), mark(ticket), name=name)
    return request.done(f"Invited {quoted(name)}.", link("/admin/invited", receipt=receipt), undo)


@form_on(user_page)
async def cancel_invitation(request: PanelRequest) -> Response:
    await request.send(CancelInvitation, name=request.field("user"))
    return request.done("Cancelled the invitation.", link("/admin/user", name=request.field("user")))
