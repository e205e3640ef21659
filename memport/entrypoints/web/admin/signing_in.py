"""The pages that take a password: signing in, accepting an invitation, and changing it."""

import re
import secrets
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
from memport.entrypoints.web.pages.rendering import page, problem_page
from memport.entrypoints.web.pages.sessions import PanelRequest, Sessions, checked_form, go_to, panel_page

_YEAR_SECONDS = 365 * 24 * 3600
_ADDRESS_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")


class SigningIn:
    def __init__(self, sessions: Sessions) -> None:
        self._memport, self._sign_ins = sessions.memport, sessions.sign_ins
        self._settings = sessions.memport.settings

    async def sign_in(self, request: Request) -> Response:
        then, name, refusal = panel_page(request.query_params.get("next", "")), "", None
        if request.method == "POST":
            try:
                form = await checked_form(request, request.cookies.get(cookies.LOGIN_TOKEN, ""))
                name, device = form.get("name", ""), request.cookies.get(cookies.DEVICE, "")
                given = await self._sign_ins.sign_in(name, form.get("password", ""), self._address(request), device)
                return self._enter(request, given, then or "/admin")
            except MemportError as error:
                refusal = error
        return self._open_page(request, "login", refusal, then=then, name=name)

    async def accept_invitation(self, request: Request) -> Response:
        invitations, refusal = Invitations(self._memport.accounts), None
        token = request.query_params.get("token", "")
        try:
            if request.method == "POST":
                try:
                    form = await checked_form(request, request.cookies.get(cookies.LOGIN_TOKEN, ""))
                    user = await invitations.accept(token, _new_password(form))
                    return self._enter(
                        request, await self._sign_ins.start(user, self._address(request)), "/admin?welcome"
                    )
                except (InvalidInput, Forbidden) as error:
                    refusal = error
            _, user = await invitations.look_up(token)
        except MemportError as error:
            return problem_page(error, root="/admin")
        return self._open_page(request, "invitation", refusal, token=token, user=user)

    async def sign_out(self, request: PanelRequest) -> Response:
        await self._sign_ins.end(request.sign_in, request.user)
        response = go_to("/admin/login")
        cookies.drop(response, request.http, self._settings, cookies.SESSION)
        return response

    async def change_password(self, request: PanelRequest) -> Response:
        if request.http.method != "POST":
            return request.page("password", section="password", changed="changed" in request.http.query_params)
        name, address = request.user.name, self._address(request.http)
        try:
            device = request.http.cookies.get(cookies.DEVICE, "")
            await self._sign_ins.verify(name, request.field("current"), address, device)
            user = await self._memport.accounts.change_user(name, name, password=_new_password(request.form))
        except (InvalidInput, Unauthenticated, Throttled) as error:
            problem = "That is not your current password." if isinstance(error, Unauthenticated) else as_sentence(error)
            return request.page("password", 400, section="password", changed=False, problem=problem)
        return self._enter(request.http, await self._sign_ins.start(user, address), "/admin/password?changed")

    def _open_page(self, request: Request, template: str, refusal: MemportError | None, **values: Any) -> Response:
        """A form for someone who has not signed in, whose CSRF token is therefore a cookie."""
        token = request.cookies.get(cookies.LOGIN_TOKEN, "")
        token = token if token.isascii() and token.isalnum() else secrets.token_hex(32)
        status, problem = (status_of(refusal), as_sentence(refusal)) if refusal else (200, None)
        response = page(template, status, root="/admin", csrf=token, problem=problem, **values)
        if isinstance(refusal, Throttled):
            response.headers["retry-after"] = str(refusal.seconds)
        cookies.put(response, request, self._settings, cookies.LOGIN_TOKEN, token)
        return response

    def _address(self, request: Request) -> str:
        address = client_address(request, self._settings)[:64]
        # Some proxies add the port, which differs with each connection.
        with_port = _ADDRESS_WITH_PORT.fullmatch(address)
        return (with_port[1] or with_port[2] or "") if with_port else address

    def _enter(self, request: Request, given: Cookies, path: str) -> Response:
        response = go_to(path)
        cookies.put(response, request, self._settings, cookies.SESSION, given.session)
        cookies.put(response, request, self._settings, cookies.DEVICE, given.device, _YEAR_SECONDS)
        return response


def _new_password(form: dict[str, str]) -> str:
    if form.get("password") != form.get("again"):
        raise InvalidInput("The two new passwords differ. Type them again.")
    return form.get("password", "")
