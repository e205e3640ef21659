"""Our errors as HTTP statuses and answers."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from memport.domain.model.errors import Forbidden, MemportError, Misconfigured, NotFound, Unauthenticated, Unavailable
from memport.domain.services.accounts.throttle import Throttled
from memport.entrypoints.client.protocol import dump_error
from memport.entrypoints.web.admission.guards import TooLarge

_SERVER_ERROR = -32000
_STATUSES = {
    Throttled: 429,
    TooLarge: 413,
    Unauthenticated: 401,
    Forbidden: 403,
    NotFound: 404,
    Unavailable: 503,
    Misconfigured: 503,
}


def status_of(error: MemportError) -> int:
    if error.code == "stale":
        return 409
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)


def refusal_response(request: Request, error: MemportError, headers: dict[str, str] | None = None) -> Response:
    rpc = {"jsonrpc": "2.0", "id": None, "error": {"code": _SERVER_ERROR, "message": str(error)}}
    return JSONResponse(rpc if request.url.path.startswith("/mcp") else dump_error(error), status_of(error), headers)
