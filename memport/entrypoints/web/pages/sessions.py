"""Signing in and out of the panel, and the checks on every request."""

import hmac
import re
import secrets
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import parse_qsl

from attrs import frozen
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from memport.domain.model.errors import Forbidden, InvalidInput, MemportError, Unauthenticated
from memport.domain.services.accounts.sign_ins import SignIns, Throttled
from memport.entrypoints.bootstrap import Memport
from memport.entrypoints.web.gate import base_url
from memport.entrypoints.web.guards import limited_body
from memport.entrypoints.web.pages.rendering import link, page, problem_page
from memport.entrypoints.web.statuses import status_of
from memport.ports import SignIn, User

_SESSION, _DEVICE, _LOGIN_TOKEN = "memport_session", "memport_device", "memport_login"
_FORM_BYTES = 2**16
_YEAR_SECONDS = 365 * 24 * 3600
_PANEL_PAGE = re.compile(r"/admin(/[a-z-]+)*(\?[!-~]*)?")


@frozen
class PanelRequest:
    """A request of a signed-in user. A form's CSRF token has been checked."""

    http: Request
    memport: Memport
    user: User
    sign_in: SignIn
    form: dict[str, str]

    @property
    def values(self) -> dict[str, Any]:
        return {"me": self.user, "csrf": self.sign_in.csrf_token}

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        return page(template, status, **self.values, root="/admin", **values)

    def field(self, name: str) -> str:
        return self.form.get(name, "")


Handler = Callable[[PanelRequest], Awaitable[Response]]
Endpoint = Callable[[Request], Awaitable[Response]]


def go_to(path: str) -> Response:
    return RedirectResponse(path, 303)


async def checked_form(request: Request, token: str, most_bytes: int = _FORM_BYTES) -> dict[str, str]:
    body = b"".join([chunk async for chunk in limited_body(request, most_bytes)])
    form = dict(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))
    if not token or not hmac.compare_digest(form.get("csrf", "").encode(), token.encode()):
        raise Forbidden("This form is out of date. Go back, reload the page and try again.")
    return form


def _panel_page(address: str) -> str:
    """The address if it is a page of the panel, so that signing in leads nowhere else."""
    return address if _PANEL_PAGE.fullmatch(address) else ""


def _page_asked_for(request: Request) -> str:
    """For a form, that is the page on which it stood."""
    if request.method == "POST":
        return _panel_page(re.sub(r"^https?://[^/]*", "", request.headers.get("referer", "")))
    query = request.scope["query_string"].decode("latin-1")
    address = request.scope["path"] + (f"?{query}" if query else "")
    return "" if address == "/admin" else _panel_page(address)


class Sessions:
    def __init__(self, memport: Memport) -> None:
        self._memport = memport
        self._sign_ins = SignIns(memport.accounts, memport.settings.session_ttl_hours)

    def guarded(self, handler: Handler) -> Endpoint:
        """For admins alone."""

        async def admins_only(request: PanelRequest) -> Response:
            if not request.user.is_admin:
                raise Forbidden("Only an admin can do this.")
            return await handler(request)

        return self.signed_in(admins_only)

    def signed_in(self, handler: Handler, form_bytes: int = _FORM_BYTES) -> Endpoint:
        """For anyone who has signed in."""

        async def endpoint(request: Request) -> Response:
            values: dict[str, Any] = {}
            try:
                current = await self._sign_ins.current(request.cookies.get(_SESSION, ""))
                if current is None:
                    return go_to(link("/admin/login", next=_page_asked_for(request)))
                sign_in, user = current
                values = {"me": user, "csrf": sign_in.csrf_token}
                form = await checked_form(request, sign_in.csrf_token, form_bytes) if request.method == "POST" else {}
                return await handler(PanelRequest(request, self._memport, user, sign_in, form))
            except MemportError as error:
                return problem_page(error, root="/admin", **values)

        return endpoint

    async def sign_in(self, request: Request) -> Response:
        token, refusal = request.cookies.get(_LOGIN_TOKEN, ""), None
        then = _panel_page(request.query_params.get("next", ""))
        if request.method == "POST":
            try:
                form = await checked_form(request, token)
                user = await self._verify(request, form.get("name", ""), form.get("password", ""))
                return await self._start(request, user, then or "/admin")
            except MemportError as error:
                refusal = error
        token = token if token.isalnum() else secrets.token_hex(32)
        response = page(
            "login",
            status_of(refusal) if refusal else 200,
            root="/admin",
            csrf=token,
            then=then,
            problem=refusal and str(refusal),
        )
        if isinstance(refusal, Throttled):
            response.headers["retry-after"] = str(refusal.seconds)
        self._set_cookie(request, response, _LOGIN_TOKEN, token)
        return response

    async def sign_out(self, request: PanelRequest) -> Response:
        await self._sign_ins.end(request.sign_in, request.user)
        response = go_to("/admin/login")
        self._set_cookie(request.http, response, _SESSION, "", 0)
        return response

    async def change_password(self, request: PanelRequest) -> Response:
        if request.http.method != "POST":
            return request.page("password", section="password", changed="changed" in request.http.query_params)
        accounts, name = self._memport.accounts, request.user.name
        try:
            await self._verify(request.http, name, request.field("current"))
            if request.field("password") != request.field("again"):
                raise InvalidInput("The two new passwords differ. Type them again.")
            await accounts.change_user(name, name, password=request.field("password"))
        except (InvalidInput, Unauthenticated, Throttled) as error:
            problem = "That is not your current password." if isinstance(error, Unauthenticated) else str(error)
            return request.page("password", 400, section="password", changed=False, problem=problem)
        return await self._start(request.http, await accounts.user(name), "/admin/password?changed")

    async def _verify(self, request: Request, name: str, password: str) -> User:
        hops = [hop.strip() for line in request.headers.getlist("x-forwarded-for") for hop in line.split(",")]
        hops.append(request.client.host if request.client else "")
        # Hops before those of our own proxies are whatever the caller claimed.
        address = hops[-1 - self._memport.settings.trusted_proxies :][0]
        return await self._sign_ins.verify(name, password, address, request.cookies.get(_DEVICE, ""))

    async def _start(self, request: Request, user: User, path: str) -> Response:
        tickets, response = await self._sign_ins.start(user), go_to(path)
        self._set_cookie(request, response, _SESSION, tickets.session)
        self._set_cookie(request, response, _DEVICE, tickets.device, _YEAR_SECONDS)
        return response

    def _set_cookie(
        self, request: Request, response: Response, name: str, value: str, seconds: int | None = None
    ) -> None:
        secure = base_url(request, self._memport.settings).startswith("https")
        response.set_cookie(name, value, seconds, path="/admin", secure=secure, httponly=True, samesite="lax")
