"""The pages that take a password: signing in, accepting an invitation, and changing it."""

import re
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from memport.domain.model.errors import Forbidden, InvalidInput, MemportError, Unauthenticated
from memport.domain.services.accounts.invitations import Invitations
from memport.domain.services.accounts.sign_ins import Cookies
from memport.domain.services.accounts.throttle import Throttled
from memport.entrypoints.web.admin.forms import as_sentence
from memport.entrypoints.web.admission.gate import client_address
from memport.entrypoints.web.admission.statuses import status_of
from memport.entrypoints.web.pages import cookies
from memport.entrypoints.web.pages.forms import FORM_BYTES, Unsent, require_token
from memport.entrypoints.web.pages.outcomes import Done, Outcome
from memport.entrypoints.web.pages.rendering import link, page
from memport.entrypoints.web.pages.sessions import PanelRequest, Sessions, frame_of, go_to, open_page, panel_page
from memport.entrypoints.web.pages.visits import Visit

_CARRIED = "unsent_"
_YEAR_SECONDS = 365 * 24 * 3600
_ADDRESS_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")


class SigningIn:
    def __init__(self, sessions: Sessions) -> None:
        self._memport, self._sign_ins = sessions.memport, sessions.sign_ins
        self._settings = sessions.memport.settings

    async def sign_in(self, visit: Visit) -> Response:
        request, refusal = visit.http, None
        await visit.read_form(FORM_BYTES)
        then, form = panel_page(request.query_params.get("next", "")), visit.form
        # A form that was sent after its sign-in had ended travels along.
        carried = {name.removeprefix(_CARRIED): text for name, text in form.items() if name.startswith(_CARRIED)}
        unsent = Unsent(then, carried) if then and carried else None
        if request.method == "POST":
            try:
                require_token(form, request.cookies.get(cookies.LOGIN_TOKEN, ""))
                name, password = form.get("name", ""), form.get("password", "")
                device = request.cookies.get(cookies.DEVICE, "")
                given = await self._sign_ins.sign_in(name, password, self._address(request), device)
                if unsent and (current := await self._sign_ins.current(given.session)):
                    return self._enter(
                        request, given, page("problem", root="/admin", unsent=unsent, **frame_of(*current))
                    )
                return self._enter(request, given, go_to(then or "/admin"))
            except MemportError as error:
                refusal = error
        return self._open_page(request, "login", refusal, then=then, name=form.get("name", ""), unsent=unsent)

    async def accept_invitation(self, visit: Visit) -> Response:
        request, invitations = visit.http, Invitations(self._memport.accounts)
        token = request.query_params.get("token", "")
        await visit.read_form(FORM_BYTES)
        if answer := await visit.earlier_answer():
            return answer
        _, invited = await invitations.look_up(token)

        async def accept() -> Response:
            user = await invitations.accept(token, _new_password(visit.form))
            notice = "Your password is set, and you are signed in. Next, connect a copilot."
            done = Done(Outcome(notice, "/admin", user.name))
            return self._enter(request, await self._sign_ins.start(user, self._address(request)), done)

        refusal = None
        if request.method == "POST":
            try:
                require_token(visit.form, request.cookies.get(cookies.LOGIN_TOKEN, ""))
                return await visit.outcomes.once(request, visit.form, accept)
            except (InvalidInput, Forbidden) as error:
                refusal = error
        return self._open_page(request, "invitation", refusal, token=token, user=invited)

    async def sign_out(self, request: PanelRequest) -> Response:
        await self._sign_ins.end(request.sign_in, request.user)
        response = go_to(link("/admin/login", next=panel_page(request.field("next"))))
        cookies.drop(response, request.http, self._settings, cookies.SESSION)
        return response

    async def change_password(self, request: PanelRequest) -> Response:
        if request.http.method != "POST":
            return request.page("password", section="password")
        name, address = request.user.name, self._address(request.http)
        try:
            device = request.http.cookies.get(cookies.DEVICE, "")
            await self._sign_ins.verify(name, request.field("current"), address, device)
            user = await self._memport.accounts.change_user(name, name, password=_new_password(request.form))
        except (InvalidInput, Unauthenticated, Throttled) as error:
            problem = "That is not your current password." if isinstance(error, Unauthenticated) else as_sentence(error)
            return request.page("password", 400, section="password", problem=problem)
        done = request.done("Your password is changed.", "/admin/password")
        return self._enter(request.http, await self._sign_ins.start(user, address), done)

    def _open_page(self, request: Request, template: str, refusal: MemportError | None, **values: Any) -> Response:
        status, problem = (status_of(refusal), as_sentence(refusal)) if refusal else (200, None)
        response = open_page(request, self._settings, template, status, problem=problem, **values)
        if isinstance(refusal, Throttled):
            response.headers["retry-after"] = str(refusal.seconds)
        return response

    def _address(self, request: Request) -> str:
        address = client_address(request, self._settings)[:64]
        # Some proxies add the port, which differs with each connection.
        with_port = _ADDRESS_WITH_PORT.fullmatch(address)
        return (with_port[1] or with_port[2] or "") if with_port else address

    def _enter(self, request: Request, given: Cookies, response: Response) -> Response:
        cookies.put(response, request, self._settings, cookies.SESSION, given.session)
        cookies.put(response, request, self._settings, cookies.DEVICE, given.device, _YEAR_SECONDS)
        return response


def _new_password(form: dict[str, str]) -> str:
    if form.get("password") != form.get("again"):
        raise InvalidInput("The two new passwords differ. Type them again.")
    return form.get("password", "")
