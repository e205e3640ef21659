"""The panel's pages and forms."""

from collections.abc import Awaitable, Callable
from typing import Any

from starlette.responses import Response

from memport.adapters.clients.catalog import CLIENTS, Connection
from memport.domain.model.errors import InvalidInput, NotFound
from memport.domain.services.accounts.access import membership
from memport.entrypoints.mcp.tools import TOOLS
from memport.entrypoints.web.gate import base_url
from memport.entrypoints.web.pages.rendering import link, page_offset
from memport.entrypoints.web.pages.sessions import Handler, PanelRequest, go_to
from memport.ports import ApiKey, AuditEntry, Grant, User, Workspace

_LOG_PAGE = 100
_LEVELS = {"read-only": True, "read-write": False}


async def _all_workspaces(request: PanelRequest) -> list[Workspace]:
    return sorted(await request.memport.accounts.control.table(Workspace).find(), key=lambda one: one.library_id)


async def _all_users(request: PanelRequest) -> list[User]:
    return sorted(await request.memport.accounts.control.table(User).find(), key=lambda one: one.name.casefold())


async def _workspaces(request: PanelRequest, status: int = 200, **more: Any) -> Response:
    grants = await request.memport.accounts.control.table(Grant).find()
    users = {user.id: user for user in await _all_users(request)}
    return request.page(
        "workspaces",
        status,
        section="workspaces",
        workspaces=await _all_workspaces(request),
        grants=grants,
        users=users,
        **more,
    )


async def home(request: PanelRequest) -> Response:
    return await _workspaces(request) if request.user.is_admin else go_to("/admin/explore")


async def _users(request: PanelRequest, status: int = 200, **more: Any) -> Response:
    control = request.memport.accounts.control
    keys = [key for key in await control.table(ApiKey).find() if not key.revoked_at]
    grants = await control.table(Grant).find()
    return request.page(
        "users", status, section="users", users=await _all_users(request), keys=keys, grants=grants, **more
    )


async def _user(request: PanelRequest, status: int = 200, **more: Any) -> Response:
    accounts = request.memport.accounts
    user = await accounts.user(request.field("user") or request.http.query_params.get("name", ""))
    return request.page(
        "user",
        status,
        section="users",
        user=user,
        keys=await accounts.held_by(user, ApiKey),
        grants=(await membership(accounts, user)).grants,
        workspaces=await _all_workspaces(request),
        **({"new_key": None} | more),
    )


async def _log(request: PanelRequest) -> Response:
    offset = page_offset(request.http)
    table = request.memport.accounts.control.table(AuditEntry)
    entries = await table.find(newest="created_at", limit=_LOG_PAGE + 1, offset=offset)
    return request.page(
        "log", section="log", entries=entries[:_LOG_PAGE], later=len(entries) > _LOG_PAGE and offset + _LOG_PAGE
    )


async def _docs(request: PanelRequest) -> Response:
    url, workspaces = base_url(request.http, request.memport.settings), await _all_workspaces(request)
    library_id = request.http.query_params.get("library") or (workspaces[0].library_id if workspaces else "WORKSPACE")
    bridge = ["mem-port", "stdio", "--url", url]
    connection = Connection.to(url, {"library-id": library_id}, "YOUR_KEY", bridge)
    snippets = [(client, client.snippet(client.entry(connection))) for client in CLIENTS.values()]
    return request.page(
        "docs", section="docs", url=url, library_id=library_id, workspaces=workspaces, snippets=snippets, tools=TOOLS
    )


def _action(
    shown_again: Callable[..., Awaitable[Response]], then: str | None = None
) -> Callable[[Callable[[PanelRequest], Awaitable[object]]], Handler]:
    """Makes a form's handler.

    A refused form shows its page again, with the reason. Otherwise it leads to `then`, or to the user's page.
    """

    def decorate(change: Callable[[PanelRequest], Awaitable[object]]) -> Handler:
        async def handler(request: PanelRequest) -> Response:
            try:
                result = await change(request)
            except (InvalidInput, NotFound) as error:
                return await shown_again(request, 400, problem=str(error))
            return (
                result
                if isinstance(result, Response)
                else go_to(then or link("/admin/user", name=request.field("user")))
            )

        return handler

    return decorate


def _level(request: PanelRequest) -> bool:
    if request.field("level") not in _LEVELS:
        raise InvalidInput("level must be read-only or read-write.")
    return _LEVELS[request.field("level")]


@_action(_workspaces, "/admin")
async def _add_workspace(request: PanelRequest) -> None:
    await request.memport.accounts.add_workspace(
        request.user.name, request.field("name"), request.field("description").strip()
    )


@_action(_workspaces, "/admin")
async def _remove_workspace(request: PanelRequest) -> None:
    await request.memport.accounts.remove_workspace(request.user.name, request.field("name"))


@_action(_users)
async def _add_user(request: PanelRequest) -> None:
    await request.memport.accounts.add_user(request.user.name, request.field("user"), read_only=_level(request))


@_action(_user, "/admin/users")
async def _remove_user(request: PanelRequest) -> None:
    await request.memport.accounts.remove_user(request.user.name, request.field("user"))


@_action(_user)
async def _change_user(request: PanelRequest) -> None:
    await request.memport.accounts.change_user(
        request.user.name,
        request.field("user"),
        disabled="disabled" in request.form,
        is_admin="is_admin" in request.form,
        default_read_only=_level(request),
        password=request.field("password") or None,
    )


@_action(_user)
async def _grant(request: PanelRequest) -> None:
    await request.memport.accounts.grant(
        request.user.name, request.field("user"), request.field("workspace"), _level(request)
    )


@_action(_user)
async def _revoke(request: PanelRequest) -> None:
    await request.memport.accounts.revoke(request.user.name, request.field("user"), request.field("workspace"))


@_action(_user)
async def _issue_key(request: PanelRequest) -> Response:
    key = await request.memport.accounts.issue_key(
        request.user.name, request.field("user"), request.field("label").strip()
    )
    return await _user(request, new_key=key)


@_action(_user)
async def _revoke_key(request: PanelRequest) -> None:
    await request.memport.accounts.revoke_key(request.user.name, request.field("key"))


PAGES: dict[str, Handler] = {"/users": _users, "/user": _user, "/log": _log, "/docs": _docs}
ACTIONS: dict[str, Handler] = {
    "/workspaces/add": _add_workspace,
    "/workspaces/remove": _remove_workspace,
    "/users/add": _add_user,
    "/users/change": _change_user,
    "/users/remove": _remove_user,
    "/grants/set": _grant,
    "/grants/revoke": _revoke,
    "/keys/issue": _issue_key,
    "/keys/revoke": _revoke_key,
}
