"""Keys in the panel: a member's own, and anyone's for an admin."""

import secrets
from typing import Any

from starlette.responses import Response

from memport.domain.services.accounts import directory
from memport.domain.services.accounts.management import key_from, key_id, key_start
from memport.entrypoints.commands.accounts import IssueKey, RevokeKey
from memport.entrypoints.web.admin import receipts
from memport.entrypoints.web.admin.clients import client_settings
from memport.entrypoints.web.admin.forms import form_on
from memport.entrypoints.web.admin.undoing import undone_by
from memport.entrypoints.web.admin.users import user_page
from memport.entrypoints.web.pages.rendering import link
from memport.entrypoints.web.pages.sessions import PanelRequest, require_admin
from memport.ports import ApiKey, User


async def keys_page(request: PanelRequest, status: int = 200, **more: Any) -> Response:
    keys = await request.memport.accounts.held_by(request.user, ApiKey)
    return request.page("keys", status, section="keys", keys=keys, **more)


async def new_key_page(request: PanelRequest) -> Response:
    accounts, receipt = request.memport.accounts, request.query("receipt")
    key = key_from(receipts.secret_for(request, "key", receipt))
    found = await accounts.control.table(ApiKey).get([key_id(key)])
    shown = [one for one in found if not one.revoked_at and receipts.is_fresh(request, one)]
    holders = await accounts.control.table(User).get([one.user_id for one in shown])
    if not holders:
        raise receipts.no_longer_shown("key")
    is_own = holders[0].id == request.user.id
    if not is_own:
        require_admin(request)
    granted = [seat.workspace.library_id for seat in await directory.seats_of(accounts, holders[0])]
    return request.page(
        "new_key",
        section="keys" if is_own else "users",
        key=key,
        label=shown[0].label,
        holder=holders[0],
        receipt=receipt,
        minutes=receipts.SHOWN_MINUTES,
        settings=client_settings(request, granted, key),
    )


def _is_on_user_page(request: PanelRequest) -> bool:
    return request.user.is_admin and bool(request.field("user"))


def _address(request: PanelRequest, holder: str) -> str:
    return link("/admin/user", name=holder) if _is_on_user_page(request) else "/admin/keys"


async def _its_page(request: PanelRequest, status: int, **more: Any) -> Response:
    return await (user_page if _is_on_user_page(request) else keys_page)(request, status, **more)


@form_on(_its_page)
async def issue(request: PanelRequest) -> Response:
    holder, label = request.field("user") or request.user.name, request.field("label").strip()
    receipt = secrets.token_urlsafe(16)
    seed = receipts.secret_for(request, "key", receipt)
    start = key_start(key_id(await request.send(IssueKey, user=holder, label=label, seed=seed)))
    undo = undone_by(RevokeKey, _address(request, holder), "", key=start, user=holder)
    return request.done("Issued a key.", link("/admin/key", receipt=receipt), undo)


@form_on(_its_page)
async def revoke(request: PanelRequest) -> Response:
    holder, key = request.field("user") or request.user.name, request.field("key")
    await request.send(RevokeKey, key=key, user=holder)
    return request.done(f"Revoked the key {key_start(key_id(key))}.", _address(request, holder))
