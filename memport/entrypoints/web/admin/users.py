"""The admins' pages of users, and of their invitations."""

import secrets
from collections import Counter
from typing import Any

from starlette.responses import Response

from memport.domain.model.errors import NotFound, quoted
from memport.domain.services.accounts import directory
from memport.domain.services.accounts.invitations import Invitations
from memport.entrypoints.commands.accounts import (
    AddUser,
    CancelInvitation,
    ChangeUser,
    Invite,
    RemoveUser,
    invitation_url,
)
from memport.entrypoints.web.admin import receipts
from memport.entrypoints.web.admin.forms import form_on, is_read_only
from memport.entrypoints.web.admin.lists import listing
from memport.entrypoints.web.admission.gate import base_url
from memport.entrypoints.web.pages.rendering import link
from memport.entrypoints.web.pages.sessions import PanelRequest, go_to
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
    return request.done(f"Added the user {quoted(name)}.", link("/admin/user", name=name))


@form_on(user_page)
async def change(request: PanelRequest) -> Response:
    user = await request.send(
        ChangeUser,
        name=request.field("user"),
        disabled="disabled" in request.form,
        is_admin="is_admin" in request.form,
        default_read_only=is_read_only(request),
        password=request.field("password") or None,
    )
    standing = "disabled" if user.disabled else "an admin" if user.is_admin else "a member"
    has_stepped_down = user.name == request.user.name and not user.is_admin
    notice = f"Saved. {quoted(user.name)} is {standing}{', with a new password' * bool(request.field('password'))}."
    return request.done(notice, "/admin" if has_stepped_down else link("/admin/user", name=user.name))


@form_on(user_page)
async def remove(request: PanelRequest) -> Response:
    await request.send(RemoveUser, name=request.field("user"))
    return request.done(f"Removed the user {quoted(request.field('user'))}.", "/admin/users")


@form_on(user_page)
async def invite(request: PanelRequest) -> Response:
    receipt = secrets.token_urlsafe(16)
    await request.send(Invite, name=request.field("user"), token=_invitation_token(request, receipt))
    return go_to(link("/admin/invited", receipt=receipt))


@form_on(user_page)
async def cancel_invitation(request: PanelRequest) -> Response:
    await request.send(CancelInvitation, name=request.field("user"))
    return request.done("Cancelled the invitation.", link("/admin/user", name=request.field("user")))
