"""The panel's cookies."""

import hmac
from urllib.parse import quote, unquote

from starlette.requests import Request
from starlette.responses import Response

from memport.config.settings import Settings
from memport.entrypoints.web.admission.gate import base_url

SESSION, DEVICE, LOGIN_TOKEN, NOTICE = "memport_session", "memport_device", "memport_login", "memport_notice"
_NOTICE_SECONDS = 60
# Encoded, it stays under the 4 kB that browsers keep of a cookie.
_NOTICE_CHARS = 300


def put(
    response: Response, request: Request, settings: Settings, name: str, value: str, seconds: int | None = None
) -> None:
    """Lax, so that someone who follows a link from another site is still signed in."""
    secure = base_url(request, settings).startswith("https")
    response.set_cookie(
        name, value, seconds, path="/" if name == NOTICE else "/admin", secure=secure, httponly=True, samesite="lax"
    )


def drop(response: Response, request: Request, settings: Settings, name: str) -> None:
    put(response, request, settings, name, "", 0)


def leave_notice(response: Response, request: Request, settings: Settings, secret: str, notice: str) -> None:
    """It is signed, since other ports of this host can set cookies too."""
    text = quote(notice[:_NOTICE_CHARS], safe="")
    put(response, request, settings, NOTICE, f"{_signature(secret, text)}.{text}", _NOTICE_SECONDS)


def notice_in(request: Request, secret: str) -> str:
    signature, _, text = request.cookies.get(NOTICE, "").partition(".")
    return unquote(text) if hmac.compare_digest(signature.encode(), _signature(secret, text).encode()) else ""


def _signature(secret: str, text: str) -> str:
    return hmac.digest(secret.encode(), text.encode(), "sha256").hex()[:32]
