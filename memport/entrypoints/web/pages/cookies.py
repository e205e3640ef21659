"""The pages' cookies."""

from starlette.requests import Request
from starlette.responses import Response

from memport.config.settings import Settings
from memport.entrypoints.web.admission.gate import base_url

SESSION, DEVICE, LOGIN_TOKEN, NOTICE = "memport_session", "memport_device", "memport_login", "memport_notice"


def put(
    response: Response, request: Request, settings: Settings, name: str, value: str, seconds: int | None = None
) -> None:
    """Lax, so that someone who follows a link from another site is still signed in."""
    secure, path = base_url(request, settings).startswith("https"), "/admin" if settings.auth_required else "/explore"
    response.set_cookie(name, value, seconds, path=path, secure=secure, httponly=True, samesite="lax")


def drop(response: Response, request: Request, settings: Settings, name: str) -> None:
    put(response, request, settings, name, "", 0)
