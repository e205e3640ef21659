"""Checks that every request passes first: its Host, its Origin and its size."""

import asyncio
import io
import ipaddress
import re
import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from memport.adapters.system.http import is_loopback
from memport.config.settings import Settings
from memport.config.sources import PREFIX
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput

# Load balancers probe these under names of their own, and they reveal nothing.
PROBES = ("/healthz", "/readyz", "/health", "/ready")
# The page of a refusal needs them too.
ASSETS = "/static/"
# An app that runs in a browser calls these to sign in. None reads a cookie, or trusts where a request comes from.
_FOR_ANY_ORIGIN = re.compile(r"/token|/register|/revoke|/\.well-known/.*")
_WEIGHT_OF_A_CONTAINER = 3
# It never ends inside an escape.
_BLOCK = re.compile(rb".{1,262144}(?:(?<!\\)|\\*+.?)", re.DOTALL)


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
    """Keeps web pages, and names rebound to this machine, away from all but what OAuth opens to any page."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._has_oauth = settings.auth_required
        self._for_any_origin = CORSMiddleware(app, ["*"], allow_methods=["GET", "POST"], allow_headers=["*"])
        self._exposed = not settings.on_loopback
        listed = [settings.public_url or "", *settings.allowed_hosts.split(",")]
        listed += [settings.host, socket.gethostname()] if self._exposed else []
        self._names = {_host_name(name.strip()) for name in listed} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handler = self._handler(Headers(scope=scope), scope["path"]) if scope["type"] == "http" else self._app
        await handler(scope, receive, send)

    def _handler(self, headers: Headers, path: str) -> ASGIApp:
        host, origin = headers.get("host", ""), headers.get("origin")
        name = _host_name(host)
        known = is_loopback(name) or name in self._names or (self._exposed and (_is_address(name) or path in PROBES))
        if not (known or path.startswith(ASSETS)):
            return _refusal(
                f"This daemon does not answer to that Host. Name it in {PREFIX}PUBLIC_URL or {PREFIX}ALLOWED_HOSTS."
            )
        if self._has_oauth and _FOR_ANY_ORIGIN.fullmatch(path):
            return self._for_any_origin
        if origin is None or origin.partition("://")[2].lower() == host.lower() or _host_name(origin) in self._names:
            return self._app
        is_local = is_loopback(name) and is_loopback(_host_name(origin))
        return self._app if is_local else _refusal("Requests from that Origin are refused.")


def _refusal(reason: str) -> JSONResponse:
    return JSONResponse({"error": reason}, 403)


async def limited_body(request: Request, most_bytes: int, advice: str = "") -> bytes:
    """A declared length over the limit is refused before anything is read."""
    size = f"{most_bytes // 2**20:,} MB" if most_bytes >= 2**20 else f"{most_bytes // 2**10} kB"
    refusal = TooLarge(f"The request is over the limit of {size}. {advice}".strip())
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise refusal
    # Its value is handed over with no copy.
    body = io.BytesIO()
    async for chunk in request.stream():
        body.write(chunk)
        if body.tell() > most_bytes:
            raise refusal
    return body.getvalue()


async def json_body(request: Request) -> bytes:
    advice = "Import a large bundle with mem-port import."
    body = await limited_body(request, limits.REQUEST_BYTES, advice)
    await _refuse_many_values(body, limits.REQUEST_VALUES, advice)
    return body


async def library_body(request: Request, advice: str) -> bytes:
    """One that may be as large as a library."""
    body = await limited_body(request, limits.BUNDLE_BYTES, advice)
    await refuse_dense_values(body)
    return body


async def refuse_dense_values(body: bytes) -> None:
    most = max(limits.REQUEST_VALUES, len(body) // limits.BYTES_PER_VALUE)
    await _refuse_many_values(body, most, "No library of its size has so many.")


async def _refuse_many_values(body: bytes, most: int, advice: str) -> None:
    """Parsed, three bytes of JSON can take hundreds. So its values are counted first, and only roughly."""
    if len(body) > most // _WEIGHT_OF_A_CONTAINER and await asyncio.to_thread(_has_more_values, body, most):
        raise TooLarge(f"The request holds more than the limit of {most:,} JSON values. {advice}")


def _has_more_values(body: bytes, most: int) -> bool:
    def weight(text: bytes) -> int:
        return text.count(b",") + text.count(b":") + _WEIGHT_OF_A_CONTAINER * (text.count(b"{") + text.count(b"["))

    if weight(body) <= most:
        return False
    # Signs inside strings do not count.
    count, is_inside = 0, False
    for block in _BLOCK.finditer(body):
        pieces = block[0].replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')
        count += weight(b"".join(pieces[is_inside::2]))
        is_inside ^= len(pieces) % 2 == 0
        if count > most:
            return True
    return False
