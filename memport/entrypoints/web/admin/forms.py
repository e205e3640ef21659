"""What the panel's forms share."""

from collections.abc import Awaitable, Callable
from typing import Any

from starlette.responses import Response

from memport.domain.model.errors import InvalidInput, MemportError, Misconfigured, NotFound
from memport.entrypoints.web.admission.statuses import status_of
from memport.entrypoints.web.pages.edits import SHOWN, is_touched
from memport.entrypoints.web.pages.forms import PASSWORDS
from memport.entrypoints.web.pages.rendering import problem_text
from memport.entrypoints.web.pages.sessions import Handler, PanelRequest

# A page, given a status and more values for its template.
Page = Callable[..., Awaitable[Response]]

_LEVELS = {"read-only": True, "read-write": False}


def is_read_only(request: PanelRequest) -> bool:
    if request.field("level") not in _LEVELS:
        raise InvalidInput("must be read-only or read-write.", field="level")
    return _LEVELS[request.field("level")]


def touched(request: PanelRequest) -> dict[str, str]:
    """What the person changed. Filled in again, any other field could undo a newer change at the next click."""
    # A box that is not ticked is not sent.
    unticked = {name.removeprefix(SHOWN): "" for name in request.form if name.startswith(SHOWN)}
    sent = {name: text for name, text in (unticked | request.form).items() if name not in PASSWORDS}
    return {name: text for name, text in sent.items() if is_touched(request.form, name, text)}


def as_sentence(error: MemportError) -> str:
    """With the field called as its label is."""
    return error.sentence(error.field.capitalize()) if error.field else problem_text(error)


def form_on(page: Page) -> Callable[[Handler], Handler]:
    """Makes a refused form show its page again, with the reason and what was typed."""

    def decorate(change: Handler) -> Handler:
        async def handler(request: PanelRequest) -> Response:
            try:
                return await change(request)
            except (InvalidInput, NotFound, Misconfigured) as error:
                values: dict[str, Any] = {"problem": as_sentence(error), "refusal": error.code}
                values["refused_forms"] = {request.http.url.path: touched(request)}
                return await page(request, 400 if isinstance(error, NotFound) else status_of(error), **values)

        return handler

    return decorate
