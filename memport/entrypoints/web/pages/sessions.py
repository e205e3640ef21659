"""The checks on every request to the panel, and what its pages are given."""

import hmac
import re
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import parse_qsl

from attrs import frozen
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from memport.bootstrap import Memport
from memport.domain.model import limits
from memport.domain.model.errors import Forbidden, MemportError
from memport.domain.services.accounts.etags import mark
from memport.domain.services.accounts.sign_ins import SignIns
from memport.entrypoints.client.interface import R
from memport.entrypoints.client.local import LocalClient
from memport.entrypoints.commands.base.call import Call, Caller
from memport.entrypoints.commands.base.command import Command
from memport.entrypoints.web.admission.guards import TooLarge, limited_body
from memport.entrypoints.web.pages import cookies
from memport.entrypoints.web.pages.rendering import link, page, problem_page
from memport.ports import SignIn, User

_FORM_BYTES = 2**16
_PANEL_PAGE = re.compile(r"/admin(/[\w-][\w.-]*)*(\?[!-~]*)?", re.ASCII)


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
        notice = cookies.notice_in(self.http, self.sign_in.csrf_token)
        response = page(template, status, **self.values | {"root": "/admin", "just_done": notice} | values)
        if notice:
            cookies.drop(response, self.http, self.memport.settings, cookies.NOTICE)
        return response

    def done(self, notice: str, path: str) -> Response:
        """Leads to a page that confirms the change, once."""
        response = go_to(path)
        cookies.leave_notice(response, self.http, self.memport.settings, self.sign_in.csrf_token, notice)
        return response

    async def send(self, command: type[Command[R]], also_seen: str = "", /, **arguments: Any) -> R:
        """The change is refused if what the form showed, or its sender's own rights, have changed meanwhile."""
        caller = Caller(role="admin" if self.user.is_admin else "member", author=self.user.name)
        seen = " ".join([mark(self.user), self.field("seen"), also_seen])
        return await LocalClient(Call(self.memport, caller, seen=seen)).send(command, **arguments)

    def field(self, name: str) -> str:
        return self.form.get(name, "")

    def query(self, name: str) -> str:
        return self.http.query_params.get(name, "")


Handler = Callable[[PanelRequest], Awaitable[Response]]
Endpoint = Callable[[Request], Awaitable[Response]]


def go_to(path: str) -> Response:
    return RedirectResponse(path, 303)


async def checked_form(request: Request, token: str, most_bytes: int = _FORM_BYTES) -> dict[str, str]:
    body = await limited_body(request, most_bytes)
    if body.count(b"&") > limits.LIST_ITEMS * 10:
        raise TooLarge("The form has too many fields. Go back, reload the page and try again.")
    form = dict(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))
    if not token or not hmac.compare_digest(form.get("csrf", "").encode(), token.encode()):
        raise Forbidden("This form is out of date. Go back, reload the page and try again.")
    return form


def require_admin(request: PanelRequest) -> None:
    if not request.user.is_admin:
        raise Forbidden("This is for admins only.")


def panel_page(address: str) -> str:
    """The address if it is under /admin, and else nothing, so that signing in leads nowhere else."""
    return address if _PANEL_PAGE.fullmatch(address) else ""


def _page_asked_for(request: Request) -> str:
    if request.method == "POST":
        # The page on which the form stood, unless that was itself the answer to a form.
        address = re.sub(r"^https?://[^/]*", "", request.headers.get("referer", ""))
        pages = {route.path for route in request.app.routes if "GET" in (getattr(route, "methods", None) or ())}
        address = address if address.partition("?")[0] in pages else ""
    else:
        query = request.scope["query_string"].decode("latin-1")
        address = request.scope["path"] + (f"?{query}" if query else "")
    return "" if address == "/admin" else panel_page(address)


class Sessions:
    def __init__(self, memport: Memport) -> None:
        self.memport = memport
        self.sign_ins = SignIns(memport.accounts, memport.settings.session_ttl_hours)

    def guarded(self, handler: Handler) -> Endpoint:
        """For admins alone."""

        async def admins_only(request: PanelRequest) -> Response:
            require_admin(request)
            return await handler(request)

        return self.signed_in(admins_only)

    def signed_in(self, handler: Handler, form_bytes: int = _FORM_BYTES) -> Endpoint:
        """For anyone who has signed in."""

        async def endpoint(request: Request) -> Response:
            values: dict[str, Any] = {}
            try:
                current = await self.sign_ins.current(request.cookies.get(cookies.SESSION, ""))
                if current is None:
                    return go_to(link("/admin/login", next=_page_asked_for(request)))
                sign_in, user = current
                values = {"me": user, "csrf": sign_in.csrf_token}
                form = await checked_form(request, sign_in.csrf_token, form_bytes) if request.method == "POST" else {}
                return await handler(PanelRequest(request, self.memport, user, sign_in, form))
            except MemportError as error:
                return problem_page(error, root="/admin", **values)

        return endpoint
