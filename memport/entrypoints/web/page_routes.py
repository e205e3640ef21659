"""Which pages exist: the panel where keys are required, else the explorer alone, on loopback."""

from starlette.responses import FileResponse, RedirectResponse
from starlette.routing import Route

from memport.bootstrap import Memport
from memport.entrypoints.web.admin import routes
from memport.entrypoints.web.explorer.routes import member_routes, open_routes
from memport.entrypoints.web.pages.rendering import STATIC
from memport.entrypoints.web.pages.sessions import Sessions


def page_routes(memport: Memport) -> list[Route]:
    if memport.settings.auth_required:
        sessions = Sessions(memport)
        return [*_front("/admin"), *routes.panel_routes(sessions), *member_routes(memport, sessions)]
    if memport.settings.on_loopback:
        return [*_front("/explore"), *open_routes(memport)]
    return []


def _front(home: str) -> list[Route]:
    def asset(name: str) -> Route:
        return Route(
            f"/static/{name}", lambda _: FileResponse(STATIC / name, headers={"x-content-type-options": "nosniff"})
        )

    return [Route("/", lambda _: RedirectResponse(home)), *(asset(path.name) for path in sorted(STATIC.iterdir()))]
