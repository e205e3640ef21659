"""The way of every request to a page, in the explorer and the panel alike."""

from collections.abc import Awaitable, Callable
from typing import Any

from attrs import Factory, define
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from memport.adapters.system.logs import crashed
from memport.bootstrap import Memport
from memport.config.settings import Settings
from memport.domain.model.errors import MemportError
from memport.entrypoints.web.pages import forms
from memport.entrypoints.web.pages.outcomes import Outcomes
from memport.entrypoints.web.pages.rendering import problem_page

Endpoint = Callable[[Request], Awaitable[Response]]


@define
class Visit:
    http: Request
    settings: Settings
    outcomes: Outcomes
    # What every page shows, with the `csrf` token for its forms.
    values: dict[str, Any]
    form: dict[str, str] = Factory(dict)

    async def read_form(self, most_bytes: int) -> None:
        if self.http.method == "POST":
            self.form = await forms.read_form(self.http, most_bytes)

    async def earlier_answer(self) -> Response | None:
        """It can sign a browser in, so no other site's page gets it."""
        is_foreign = "origin" in self.http.headers and not forms.is_own(self.http, self.settings)
        return await self.outcomes.earlier(self.http, self.form) if self.form and not is_foreign else None

    async def answer(self, handle: Callable[[], Awaitable[Response]], user_name: str | None) -> Response:
        """A page gets the notice that waits for it. A form needs its token, and runs once."""
        if self.http.method != "POST":
            self.values |= await self.outcomes.notice(self.http, user_name)
            return await handle()
        if answer := await self.earlier_answer():
            return answer
        forms.require_token(self.form, self.values["csrf"])
        return await self.outcomes.once(self.http, self.form, handle)


def visited(memport: Memport, root: str, serve: Callable[[Visit], Awaitable[Response]]) -> Endpoint:
    """Whatever fails, the answer is a page that keeps what was typed."""

    async def endpoint(request: Request) -> Response:
        visit = Visit(request, memport.settings, Outcomes(memport), {"root": root})
        try:
            response = await serve(visit)
        except ClientDisconnect:
            raise
        except Exception as error:
            failure = error if isinstance(error, MemportError) else crashed(error)
            unsent = forms.unsent(request, memport.settings, visit.form)
            is_too_late = unsent and unsent.is_undo and failure.code == "stale"
            response = problem_page(failure, unsent=None if is_too_late else unsent, **visit.values)
        return visit.outcomes.shown(request, response)

    return endpoint
