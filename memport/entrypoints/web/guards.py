"""Checks that every request passes first: its Host, its Origin and its size."""

import ipaddress
import socket
from collections.abc import AsyncIterator
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from memport.domain.model.errors import InvalidInput
from memport.entrypoints.settings import PREFIX, Settings, is_loopback

# Load balancers probe these under names of their own, and they reveal nothing.
_PROBES = ("/healthz", "/readyz", "/health", "/ready")


class TooLarge(InvalidInput):
    pass


def _host_name(authority: str) -> str:
    try:
        return (urlsplit(authority if "://" in authority else f"//{authority}").hostname or "").rstrip(".")
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


class HostGuard:
    """Keeps web pages, and names rebound to this machine, away from the daemon."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._exposed = not settings.on_loopback
        listed = [settings.public_url or "", *settings.allowed_hosts.split(",")]
        listed += [settings.host, socket.gethostname()] if self._exposed else []
        self._names = {_host_name(name.strip()) for name in listed} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope), scope["path"]) if scope["type"] == "http" else None
        await (JSONResponse({"error": refusal}, 403) if refusal else self._app)(scope, receive, send)

    def _refusal(self, headers: Headers, path: str) -> str | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        name = _host_name(host)
        known = is_loopback(name) or name in self._names or (self._exposed and (_is_address(name) or path in _PROBES))
        if not known:
            return f"This daemon does not answer to that Host. Name it in {PREFIX}PUBLIC_URL or {PREFIX}ALLOWED_HOSTS."
        if origin is None or origin.partition("://")[2].lower() == host.lower() or _host_name(origin) in self._names:
            return None
        return (
            None if is_loopback(name) and is_loopback(_host_name(origin)) else "Requests from that Origin are refused."
        )


async def limited_body(request: Request, most_bytes: int, advice: str = "") -> AsyncIterator[bytes]:
    """The body in chunks, up to the limit. A declared length over it is refused before anything is read."""
    size = f"{most_bytes // 2**20:,} MB" if most_bytes >= 2**20 else f"{most_bytes // 2**10} kB"
    refusal = TooLarge(f"The request is over the limit of {size}. {advice}".strip())
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise refusal
    received = 0
    async for chunk in request.stream():
        received += len(chunk)
        if received > most_bytes:
            raise refusal
        yield chunk
