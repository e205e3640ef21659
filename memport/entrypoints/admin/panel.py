"""The panel's pages and forms."""

from collections.abc import Awaitable, Callable
from typing import Any

from starlette.responses import Response

from memport.adapters.clients.catalog import CLIENTS, Connection
from memport.domain.model.errors import InvalidInput, NotFound
from memport.domain.services.access import membership
from memport.entrypoints.admin.pages import link, page_offset
from memport.entrypoints.admin.sessions import Visit, go_to
from memport.entrypoints.mcp.tools import TOOLS
from memport.entrypoints.web.gate import base_url
from memport.ports import ApiKey, AuditEntry, Grant, User, Workspace

Handler = Callable[[Visit], Awaitable[Response]]

_LOG_PAGE = 100
_LEVELS = {"read-only": True, "read-write": False}


async def _all_workspaces(visit: Visit) -> list[Workspace]:
    return sorted(await visit.memport.accounts.control.table(Workspace).find(), key=lambda one: one.library_id)


async def _all_users(visit: Visit) -> list[User]:
    return sorted(await visit.memport.accounts.control.table(User).find(), key=lambda one: one.name.casefold())


async def granted_libraries(visit: Visit) -> list[str]:
    member = await membership(visit.memport.accounts, visit.admin)
    return [one.library_id for one in await _all_workspaces(visit) if one.id in member.grants]


async def _workspaces(visit: Visit, status: int = 200, **more: Any) -> Response:
    grants = await visit.memport.accounts.control.table(Grant).find()
    users = {user.id: user for user in await _all_users(visit)}
    return visit.page(
        "workspaces",
        status,
        section="workspaces",
        workspaces=await _all_workspaces(visit),
        grants=grants,
        users=users,
        **more,
    )


async def _users(visit: Visit, status: int = 200, **more: Any) -> Response:
    control = visit.memport.accounts.control
    keys = [key for key in await control.table(ApiKey).find() if not key.revoked_at]
    grants = await control.table(Grant).find()
    return visit.page("users", status, section="users", users=await _all_users(visit), keys=keys, grants=grants, **more)


async def _user(visit: Visit, status: int = 200, **more: Any) -> Response:
    accounts = visit.memport.accounts
    user = await accounts.user(visit.field("user") or visit.request.query_params.get("name", ""))
    return visit.page(
        "user",
        status,
        section="users",
        user=user,
        keys=await accounts.held_by(user, ApiKey),
        grants=(await membership(accounts, user)).grants,
        workspaces=await _all_workspaces(visit),
        **({"new_key": None} | more),
    )


async def _log(visit: Visit) -> Response:
    offset = page_offset(visit.request)
    table = visit.memport.accounts.control.table(AuditEntry)
    entries = await table.find(newest="created_at", limit=_LOG_PAGE + 1, offset=offset)
    return visit.page(
        "log", section="log", entries=entries[:_LOG_PAGE], later=len(entries) > _LOG_PAGE and offset + _LOG_PAGE
    )


async def _docs(visit: Visit) -> Response:
    url, workspaces = base_url(visit.request, visit.memport.settings), await _all_workspaces(visit)
    library_id = visit.request.query_params.get("library") or (workspaces[0].library_id if workspaces else "WORKSPACE")
    bridge = ["mem-port", "stdio", "--url", url]
    connection = Connection.to(url, {"library-id": library_id}, "YOUR_KEY", bridge)
    snippets = [(client, client.snippet(client.entry(connection))) for client in CLIENTS.values()]
    return visit.page(
        "docs", section="docs", url=url, library_id=library_id, workspaces=workspaces, snippets=snippets, tools=TOOLS
    )


def _action(
    shown_again: Callable[..., Awaitable[Response]], then: str | None = None
) -> Callable[[Callable[[Visit], Awaitable[object]]], Handler]:
    """A refused form shows its page again, with the reason. Otherwise it leads to `then`, or to the user's page."""

    def decorate(change: Callable[[Visit], Awaitable[object]]) -> Handler:
        async def handler(visit: Visit) -> Response:
            try:
                result = await change(visit)
            except (InvalidInput, NotFound) as error:
                return await shown_again(visit, 400, problem=str(error))
            return (
                result if isinstance(result, Response) else go_to(then or link("/admin/user", name=visit.field("user")))
            )

        return handler

    return decorate


def _level(visit: Visit) -> bool:
    if visit.field("level") not in _LEVELS:
        raise InvalidInput("level must be read-only or read-write.")
    return _LEVELS[visit.field("level")]


@_action(_workspaces, "/admin")
async def _add_workspace(visit: Visit) -> None:
    await visit.memport.accounts.add_workspace(
        visit.admin.name, visit.field("name"), visit.field("description").strip()
    )


@_action(_workspaces, "/admin")
async def _remove_workspace(visit: Visit) -> None:
    await visit.memport.accounts.remove_workspace(visit.admin.name, visit.field("name"))


@_action(_users)
async def _add_user(visit: Visit) -> None:
    await visit.memport.accounts.add_user(visit.admin.name, visit.field("user"), read_only=_level(visit))


@_action(_user, "/admin/users")
async def _remove_user(visit: Visit) -> None:
    await visit.memport.accounts.remove_user(visit.admin.name, visit.field("user"))


@_action(_user)
async def _change_user(visit: Visit) -> None:
    await visit.memport.accounts.change_user(
        visit.admin.name,
        visit.field("user"),
        disabled="disabled" in visit.form,
        is_admin="is_admin" in visit.form,
        default_read_only=_level(visit),
        password=visit.field("password") or None,
    )


@_action(_user)
async def _grant(visit: Visit) -> None:
    await visit.memport.accounts.grant(visit.admin.name, visit.field("user"), visit.field("workspace"), _level(visit))


@_action(_user)
async def _revoke(visit: Visit) -> None:
    await visit.memport.accounts.revoke(visit.admin.name, visit.field("user"), visit.field("workspace"))


@_action(_user)
async def _issue_key(visit: Visit) -> Response:
    key = await visit.memport.accounts.issue_key(visit.admin.name, visit.field("user"), visit.field("label").strip())
    return await _user(visit, new_key=key)


@_action(_user)
async def _revoke_key(visit: Visit) -> None:
    await visit.memport.accounts.revoke_key(visit.admin.name, visit.field("key"))


PAGES: dict[str, Handler] = {"": _workspaces, "/users": _users, "/user": _user, "/log": _log, "/docs": _docs}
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
