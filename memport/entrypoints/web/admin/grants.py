"""The forms for grants, which stand on both a user's page and a workspace's."""

from typing import Any

from starlette.responses import Response

from memport.domain.model.errors import quoted
from memport.domain.services.accounts.etags import mark_no_grant
from memport.domain.services.accounts.management import level
from memport.entrypoints.commands.accounts import GrantAccess, RevokeAccess
from memport.entrypoints.web.admin.forms import form_on, is_read_only
from memport.entrypoints.web.admin.users import user_page
from memport.entrypoints.web.admin.workspaces import workspace_page
from memport.entrypoints.web.pages.rendering import link
from memport.entrypoints.web.pages.sessions import PanelRequest


async def _its_page(request: PanelRequest, status: int, **more: Any) -> Response:
    return await (workspace_page if request.field("on") == "workspace" else user_page)(request, status, **more)


def _done(request: PanelRequest, notice: str) -> Response:
    on = "workspace" if request.field("on") == "workspace" else "user"
    return request.done(notice, link(f"/admin/{on}", name=request.field(on)))


@form_on(_its_page)
async def set_grant(request: PanelRequest) -> Response:
    accounts = request.memport.accounts
    user, workspace = await accounts.user(request.field("user")), await accounts.workspace(request.field("workspace"))
    # A form that adds a grant must not change one that was made meanwhile.
    unmade = mark_no_grant(user, workspace) if "is_new" in request.form else ""
    wanted = is_read_only(request) if request.field("level") else None
    read_only = await request.send(
        GrantAccess, unmade, user=user.name, workspace=workspace.library_id, read_only=wanted
    )
    return _done(request, f"Granted {quoted(user.name)} {level(read_only)} access to {quoted(workspace.library_id)}.")


@form_on(_its_page)
async def revoke(request: PanelRequest) -> Response:
    user, workspace = request.field("user"), request.field("workspace")
    await request.send(RevokeAccess, user=user, workspace=workspace)
    return _done(request, f"Revoked the access of {quoted(user)} to {quoted(workspace)}.")
