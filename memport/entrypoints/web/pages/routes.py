"""Which pages exist: the panel where keys are required, else the explorer alone, on loopback."""

from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.routing import Route

from memport.domain.model.errors import MemportError
from memport.entrypoints.bootstrap import Memport
from memport.entrypoints.web.pages import explorer, panel
from memport.entrypoints.web.pages.rendering import STATIC, problem_page
from memport.entrypoints.web.pages.sessions import AdminRequest, Sessions


def page_routes(memport: Memport) -> list[Route]:
    if memport.settings.auth_required:
        return [*_front("/admin"), *_panel_routes(memport)]
    if memport.settings.on_loopback:
        return [*_front("/explore"), *(_open_route(memport, path, view) for path, view in explorer.VIEWS.items())]
    return []


def _front(home: str) -> list[Route]:
    def asset(name: str) -> Route:
        return Route(
            f"/static/{name}", lambda _: FileResponse(STATIC / name, headers={"x-content-type-options": "nosniff"})
        )

    return [Route("/", lambda _: RedirectResponse(home)), *(asset(path.name) for path in sorted(STATIC.iterdir()))]


def _open_route(memport: Memport, path: str, view: explorer.View) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            return await view(
                explorer.ExplorerRequest(request, memport, "/explore", await memport.ports.provider.library_ids(), {})
            )
        except MemportError as error:
            return problem_page(error, root="/explore")

    return Route(f"/explore{path}", endpoint)


def _panel_routes(memport: Memport) -> list[Route]:
    sessions = Sessions(memport)

    def granted(view: explorer.View) -> panel.Handler:
        async def handler(request: AdminRequest) -> Response:
            return await view(
                explorer.ExplorerRequest(
                    request.http, memport, "/admin/explore", await panel.granted_libraries(request), request.values
                )
            )

        return handler

    return [
        Route("/admin/login", sessions.sign_in, methods=["GET", "POST"]),
        Route("/admin/logout", sessions.guarded(sessions.sign_out), methods=["POST"]),
        Route("/admin/password", sessions.guarded(sessions.change_password), methods=["GET", "POST"]),
        *(Route(f"/admin{path}", sessions.guarded(handler)) for path, handler in panel.PAGES.items()),
        *(
            Route(f"/admin{path}", sessions.guarded(handler), methods=["POST"])
            for path, handler in panel.ACTIONS.items()
        ),
        *(Route(f"/admin/explore{path}", sessions.guarded(granted(view))) for path, view in explorer.VIEWS.items()),
    ]
