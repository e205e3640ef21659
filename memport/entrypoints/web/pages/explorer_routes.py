"""The explorer's routes: open to this machine where keys are off, and else to members, by their grants."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from memport.domain.model.errors import MemportError
from memport.domain.services.accounts.access import membership
from memport.entrypoints.bootstrap import Memport
from memport.entrypoints.web.pages import explorer, tidying
from memport.entrypoints.web.pages.explorer_request import ExplorerRequest, View
from memport.entrypoints.web.pages.rendering import problem_page
from memport.entrypoints.web.pages.sessions import Handler, PanelRequest, Sessions
from memport.ports import Workspace

_VIEWS = [*((path, view, "GET") for path, view in (explorer.VIEWS | tidying.VIEWS).items())]
_ACTIONS = [*((path, view, "POST") for path, view in tidying.ACTIONS.items())]


def open_routes(memport: Memport) -> list[Route]:
    def route(path: str, view: View, method: str) -> Route:
        async def endpoint(request: Request) -> Response:
            try:
                grants = dict.fromkeys(await memport.ports.provider.library_ids(), False)
                return await view(ExplorerRequest(request, memport, "/explore", grants, {}))
            except MemportError as error:
                return problem_page(error, root="/explore")

        return Route(f"/explore{path}", endpoint, methods=[method])

    return [route(*one) for one in _VIEWS]


def member_routes(memport: Memport, sessions: Sessions) -> list[Route]:
    def granted(view: View) -> Handler:
        async def handler(request: PanelRequest) -> Response:
            member = await membership(memport.accounts, request.user)
            workspaces = await memport.accounts.control.table(Workspace).get(list(member.grants))
            grants = dict(sorted((one.library_id, not member.grants[one.id]) for one in workspaces))
            values, name = request.values, request.user.name
            return await view(
                ExplorerRequest(request.http, memport, "/admin/explore", grants, values, request.form, name)
            )

        return handler

    return [
        Route(f"/admin/explore{path}", sessions.signed_in(granted(view)), methods=[method])
        for path, view, method in (*_VIEWS, *_ACTIONS)
    ]
