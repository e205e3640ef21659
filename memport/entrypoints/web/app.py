"""The daemon's routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from memport.bootstrap import Memport
from memport.domain.model import limits
from memport.domain.model.errors import Damaged, InvalidInput, MemportError
from memport.domain.model.release import VERSION
from memport.entrypoints.client.daemon_file import lasting_token
from memport.entrypoints.client.protocol import CALL_HEADER, ROUTE, instance_fingerprint
from memport.entrypoints.mcp.server import make_server
from memport.entrypoints.web.admin.routes import panel_routes
from memport.entrypoints.web.admission.cancelling import Cancellable, RunningCalls
from memport.entrypoints.web.admission.draining import DrainRefusedBodies
from memport.entrypoints.web.admission.gate import Gate
from memport.entrypoints.web.admission.guards import HostGuard
from memport.entrypoints.web.admission.owner import Owner, OwnerGuard
from memport.entrypoints.web.admission.statuses import refusal_response, status_of
from memport.entrypoints.web.explorer.routes import member_routes, open_routes
from memport.entrypoints.web.oauth.pages import oauth_pages
from memport.entrypoints.web.oauth.routes import OAuthRoutes, challenge
from memport.entrypoints.web.pages.error_pages import ErrorPages
from memport.entrypoints.web.pages.rendering import STATIC
from memport.entrypoints.web.pages.sessions import Sessions
from memport.entrypoints.web.rpc.command_routes import CommandRoutes
from memport.entrypoints.web.rpc.mcp_endpoint import McpEndpoint
from memport.entrypoints.web.rpc.metrics import Metrics
from memport.entrypoints.web.rpc.readiness import Readiness


async def _refusal(memport: Memport, gate: Gate, request: Request, failure: Exception) -> Response:
    error = failure if isinstance(failure, MemportError) else InvalidInput("The caller hung up.")
    if isinstance(error, Damaged):
        # The message names libraries and paths, and on a damaged store a key may not have been checked.
        what = str(error) if gate.is_owner(request) else "The store is damaged."
        is_command = request.url.path == ROUTE or CALL_HEADER in request.headers
        error = Damaged(what if is_command else f"{what} On the daemon's machine, run: mem-port repair")
    if status_of(error) != 401:
        return refusal_response(request, error)
    asks = challenge(request, memport, is_bad_token=error.code == "bad_token")
    return refusal_response(request, error, {"www-authenticate": asks})


def make_app(memport: Memport, operator_token: str, readiness: Readiness) -> Starlette:
    settings = memport.settings
    lasting = lasting_token(settings) if settings.owner_only else None
    owner = Owner([operator_token, *filter(None, [lasting])])
    gate, metrics, running = Gate(memport, operator_token, owner), Metrics(memport), RunningCalls()
    manager = StreamableHTTPSessionManager(
        make_server(), json_response=True, stateless=True, max_request_body_size=limits.REQUEST_BYTES
    )

    marks = {"store": settings.store_fingerprint, "instance": instance_fingerprint(operator_token)}

    async def healthz(_: Request) -> Response:
        return JSONResponse({"status": "ok", "name": "mem-port", "version": VERSION, **marks})

    async def cancel(request: Request) -> Response:
        await gate.call(request)
        return JSONResponse({"stopped": running.cancel(request.headers.get(CALL_HEADER))})

    async def metrics_page(request: Request) -> Response:
        await gate.require_admin(request)
        return Response(metrics.text(), media_type=CONTENT_TYPE_LATEST)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with manager.run():
            yield

    sessions = Sessions(memport) if settings.auth_required else None
    root = "/admin" if sessions else "/explore" if settings.on_loopback else None
    routes: list[BaseRoute] = [
        *(Route(path, McpEndpoint(gate, manager, running)) for path in ("/mcp", "/mcp/{workspace:path}")),
        Route("/cancel", cancel, methods=["POST"]),
        Route("/healthz", healthz),
        Route("/readyz", readiness.probe),
        # Cloud Run keeps paths that end in z for itself.
        Route("/health", healthz),
        Route("/ready", readiness.probe),
        Route("/metrics", metrics_page),
        *CommandRoutes(gate).routes,
        *(_front(root) + _page_routes(memport, sessions, lasting) if root else []),
    ]
    return Starlette(
        routes=routes,
        middleware=[
            Middleware(DrainRefusedBodies),
            *([Middleware(ErrorPages, root, sessions)] if root else []),
            Middleware(HostGuard, memport.settings),
            *[Middleware(OwnerGuard, owner)] * settings.owner_only,
            Middleware(Cancellable, running),
        ],
        exception_handlers=dict.fromkeys((MemportError, ClientDisconnect), partial(_refusal, memport, gate)),
        lifespan=lifespan,
    )


def _page_routes(memport: Memport, sessions: Sessions | None, lasting_secret: str | None) -> list[Route]:
    """The panel and OAuth where keys are required, and else the explorer alone."""
    if sessions is None:
        return open_routes(memport, lasting_secret)
    oauth = [*OAuthRoutes(memport).routes, *oauth_pages(sessions)]
    return [*oauth, *panel_routes(sessions), *member_routes(memport, sessions)]


def _front(home: str) -> list[Route]:
    def asset(name: str) -> Route:
        return Route(
            f"/static/{name}", lambda _: FileResponse(STATIC / name, headers={"x-content-type-options": "nosniff"})
        )

    return [Route("/", lambda _: RedirectResponse(home)), *(asset(path.name) for path in sorted(STATIC.iterdir()))]
