"""The checks on every request to the panel, and what its pages are given."""

import re
import secrets
from collections.abc import Awaitable, Callable
from typing import Any

from attrs import frozen
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from memport.bootstrap import Memport
from memport.config.settings import Settings
from memport.domain.model.errors import Forbidden, Unavailable
from memport.domain.services.accounts.etags import mark, require_as_seen
from memport.domain.services.accounts.sign_ins import SignIns
from memport.entrypoints.client.interface import R
from memport.entrypoints.client.local import LocalClient
from memport.entrypoints.commands.base.call import Call, Caller
from memport.entrypoints.commands.base.command import Command
from memport.entrypoints.web.pages import cookies
from memport.entrypoints.web.pages.forms import FORM_BYTES, is_own, unsent
from memport.entrypoints.web.pages.outcomes import Done, Outcome, Undo
from memport.entrypoints.web.pages.rendering import link, page
from memport.entrypoints.web.pages.visits import Endpoint, Visit, visited
from memport.ports import SignIn, User

_PANEL_PAGE = re.compile(r"/admin(/[\w-][\w.-]*)*(\?[!-~]*)?", re.ASCII)


@frozen
class PanelRequest:
    """A request of a signed-in user. A form's CSRF token has been checked."""

    http: Request
    memport: Memport
    user: User
    sign_in: SignIn
    form: dict[str, str]
    # What every page shows.
    values: dict[str, Any]

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        return page(template, status, **self.values | values)

    def done(self, notice: str, address: str, undo: Undo | None = None) -> Done:
        """Leads to a page that confirms the change, once."""
        return Done(Outcome(notice, address, self.user.name, undo))

    async def send(self, command: type[Command[R]], also_seen: str = "", /, **arguments: Any) -> R:
        """The change is refused if what the form showed, or its sender's own rights, have changed meanwhile."""
        caller = Caller(role="admin" if self.user.is_admin else "member", author=self.user.name)
        seen = " ".join([mark(self.user), self.field("seen"), also_seen])
        # Before any other refusal, whose page would bring the form up to date unannounced.
        await require_as_seen(self.memport.accounts, seen)
        return await LocalClient(Call(self.memport, caller, seen=seen)).send(command, **arguments)

    def field(self, name: str) -> str:
        return self.form.get(name, "")

    def query(self, name: str) -> str:
        return self.http.query_params.get(name, "")


Handler = Callable[[PanelRequest], Awaitable[Response]]


def go_to(path: str) -> Response:
    return RedirectResponse(path, 303)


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


def open_page(request: Request, settings: Settings, template: str, status: int = 200, **values: Any) -> Response:
    """A form for someone who has not signed in, whose CSRF token is therefore a cookie."""
    token = request.cookies.get(cookies.LOGIN_TOKEN, "")
    token = token if token.isascii() and token.isalnum() else secrets.token_hex(32)
    response = page(template, status, root="/admin", csrf=token, **values)
    cookies.put(response, request, settings, cookies.LOGIN_TOKEN, token)
    return response


def frame_of(sign_in: SignIn, user: User) -> dict[str, Any]:
    return {"me": user, "csrf": sign_in.csrf_token}


class Sessions:
    def __init__(self, memport: Memport) -> None:
        self.memport = memport
        self.sign_ins = SignIns(memport.accounts, memport.settings.session_ttl_hours)

    async def frame(self, request: Request) -> dict[str, Any]:
        """What a page's frame shows of the browser's user, if it has one."""
        current = await self.sign_ins.current(request.cookies.get(cookies.SESSION, ""))
        return frame_of(*current) if current else {}

    def guarded(self, handler: Handler) -> Endpoint:
        """For admins alone."""

        async def admins_only(request: PanelRequest) -> Response:
            require_admin(request)
            return await handler(request)

        return self.signed_in(admins_only)

    def signed_in(self, handler: Handler, form_bytes: int = FORM_BYTES) -> Endpoint:
        """For anyone who has signed in."""

        async def serve(visit: Visit) -> Response:
            request = visit.http
            try:
                current = await self.sign_ins.current(request.cookies.get(cookies.SESSION, ""))
            except Unavailable:
                # So that the page of this failure can offer the form again.
                await visit.read_form(FORM_BYTES)
                visit.values["csrf"] = visit.form.get("csrf", "")
                raise
            if current is None:
                return await self._signed_out(visit)
            sign_in, user = current
            visit.values |= frame_of(sign_in, user)
            await visit.read_form(form_bytes)
            asked = PanelRequest(request, self.memport, user, sign_in, visit.form, visit.values)
            return await visit.answer(lambda: handler(asked), user.name)

        return visited(self.memport, "/admin", serve)

    async def _signed_out(self, visit: Visit) -> Response:
        request, settings = visit.http, self.memport.settings
        await visit.read_form(FORM_BYTES)
        # The first of two clicks may have ended this sign-in, as a new password does.
        if answer := await visit.earlier_answer():
            return answer
        if not (visit.form and is_own(request, settings)) or request.url.path == "/admin/logout":
            return go_to(link("/admin/login", next=_page_asked_for(request)))
        kept = unsent(request, settings, visit.form)
        problem = "Your sign-in has ended, so nothing was changed." + " What you typed is kept." * bool(
            kept and kept.typed
        )
        then = kept.action if kept else _page_asked_for(request)
        return open_page(request, settings, "login", 401, then=then, name="", unsent=kept, problem=problem)
