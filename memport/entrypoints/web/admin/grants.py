"""The forms for grants, which stand on both a user's page and a workspace's."""

from typing import Any

from starlette.responses import Response

from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.services.accounts.etags import mark, mark_no_grant
from memport.domain.services.accounts.management import grant_id, level
from memport.entrypoints.commands.accounts import GrantAccess, RevokeAccess
from memport.entrypoints.web.admin.forms import form_on, is_read_only
from memport.entrypoints.web.admin.undoing import undone_by
from memport.entrypoints.web.admin.users import user_page
from memport.entrypoints.web.admin.workspaces import workspace_page
from memport.entrypoints.web.pages.rendering import link
from memport.entrypoints.web.pages.sessions import PanelRequest
from memport.ports import Grant


async def _its_page(request: PanelRequest, status: int, **more: Any) -> Response:
    return await (workspace_page if request.field("on") == "workspace" else user_page)(request, status, **more)


def _address(request: PanelRequest) -> str:
    on = "workspace" if request.field("on") == "workspace" else "user"
    return link(f"/admin/{on}", name=request.field(on))


def _named(request: PanelRequest, field: str) -> tuple[str, str]:
    """The name, and the `mark` of one that was chosen from a list."""
    if field in request.form:
        return request.field(field), ""
    seen, _, name = request.field("chosen").partition(" ")
    if not name:
        raise InvalidInput("must be chosen from the list.", field=field)
    return name, seen


@form_on(_its_page)
async def set_grant(request: PanelRequest) -> Response:
    accounts = request.memport.accounts
    (user_name, user_seen), (library_id, workspace_seen) = _named(request, "user"), _named(request, "workspace")
    user, workspace = await accounts.user(user_name), await accounts.workspace(library_id)
    old = await accounts.get(Grant, grant_id(user.id, workspace))
    # A form that adds a grant must not change one that was made meanwhile.
    grant_seen = mark(old) if old and "is_new" not in request.form else mark_no_grant(user, workspace)
    named = {"user": user.name, "workspace": workspace.library_id}
    wanted = is_read_only(request) if request.field("level") else None
    read_only = await request.send(GrantAccess, f"{user_seen} {workspace_seen} {grant_seen}", **named, read_only=wanted)
    address, made = _address(request), await accounts.get(Grant, grant_id(user.id, workspace))
    opposite, former = (GrantAccess, {"read_only": old.read_only}) if old else (RevokeAccess, {})
    undo = undone_by(opposite, address, mark(made), **named, **former) if made else None
    notice = f"Granted {quoted(user.name)} {level(read_only)} access to {quoted(workspace.library_id)}."
    return request.done(notice, address, undo)


@form_on(_its_page)
async def revoke(request: PanelRequest) -> Response:
    user, workspace = request.field("user"), request.field("workspace")
    await request.send(RevokeAccess, user=user, workspace=workspace)
    return request.done(f"Revoked the access of {quoted(user)} to {quoted(workspace)}.", _address(request))
