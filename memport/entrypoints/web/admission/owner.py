"""With no keys, only the daemon's own system user gets in."""

import asyncio
import hmac
from collections import OrderedDict
from collections.abc import Sequence

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from memport.adapters.system.socket_owners import Whose, whose
from memport.config.sources import PREFIX
from memport.domain.model.errors import Forbidden
from memport.entrypoints.client.daemon_file import OWNER_TOKEN
from memport.entrypoints.web.admission.guards import ASSETS, PROBES
from memport.entrypoints.web.admission.statuses import refusal_response

_COOKIE, _PAGES = "memport_owner", "/explore"
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")
_REMEMBERED = 2_048
_OTHER = (
    "This daemon belongs to another user of this machine. Run your own, with another --port. To share it, its owner "
    f"sets {PREFIX}AUTH=required and issues you a key, or sets {PREFIX}AUTH=off to admit anyone."
)
_UNKNOWN = (
    "The system cannot tell whose connection this is, as through WSL, a container or a proxy. If this daemon is yours, "
    f"send the text of {OWNER_TOKEN} in its data directory as 'Authorization: Bearer TOKEN', or pass it as --key to "
    f"mem-port connect, or open {_PAGES}?token=TOKEN. Behind a proxy, set {PREFIX}AUTH=required."
)


def bearer(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


class Owner:
    def __init__(self, tokens: Sequence[str]) -> None:
        """Whoever has one of these tokens has read it in the data directory."""
        self._tokens = [token.encode() for token in tokens]
        # The server gives every request of a connection the same tuple. Held here, its id is no other's.
        self._connections: OrderedDict[int, tuple[object, Whose]] = OrderedDict()

    def has_token(self, text: str | None) -> bool:
        return any(hmac.compare_digest((text or "").encode(), token) for token in self._tokens)

    async def whose(self, request: Request) -> Whose:
        cookie = request.cookies.get(_COOKIE) if request.url.path.startswith(_PAGES) else None
        if self.has_token(bearer(request)) or self.has_token(cookie):
            return "owner"
        client, server = request.scope.get("client"), request.scope.get("server")
        # A proxy's socket says nothing of whom it speaks for.
        if not (client and server) or any(name in request.headers for name in _PROXY_HEADERS):
            return "unknown"
        if (known := self._connections.get(id(client))) is None:
            known = self._connections[id(client)] = client, await asyncio.to_thread(whose, client, server)
            if len(self._connections) > _REMEMBERED:
                self._connections.popitem(last=False)
        return known[1]


class OwnerGuard:
    def __init__(self, app: ASGIApp, owner: Owner) -> None:
        self._app = app
        self._owner = owner

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_guarded = scope["type"] == "http" and scope["path"] not in PROBES and not scope["path"].startswith(ASSETS)
        answer = await self._answer(Request(scope)) if is_guarded else None
        await (answer or self._app)(scope, receive, send)

    async def _answer(self, request: Request) -> Response | None:
        """None lets the request pass."""
        if request.url.path == _PAGES and self._owner.has_token(token := request.query_params.get("token")):
            # A browser sends no header of ours. The token leaves the address at once.
            response = RedirectResponse(_PAGES, 303, {"cache-control": "no-store"})
            response.set_cookie(_COOKIE, str(token), path=_PAGES, httponly=True, samesite="lax")
            return response
        found = await self._owner.whose(request)
        if found == "owner":
            return None
        error = (
            Forbidden(_OTHER, code="other_user")
            if found == "other"
            else Forbidden(_UNKNOWN, code="unknown_user_of_socket")
        )
        return refusal_response(request, error)
