"""Gives every refusal that a browser meets the site's frame, whichever guard or route it came from."""

import json
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memport.domain.model.errors import MemportError
from memport.entrypoints.web.pages.rendering import page
from memport.entrypoints.web.pages.sessions import Sessions

_TEXTS = {
    404: "There is no page at this address.",
    405: "This address is no page that can be opened, so nothing was changed.",
}


class ErrorPages:
    def __init__(self, app: ASGIApp, root: str, sessions: Sessions | None) -> None:
        self._app, self._root, self._sessions = app, root, sessions

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not self._wants_a_page(scope):
            return await self._app(scope, receive, send)
        status, body = 0, bytearray()

        async def hold_refusals(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start" and message["status"] >= 400:
                is_page = Headers(raw=message["headers"]).get("content-type", "").startswith("text/html")
                status = 0 if is_page else message["status"]
            if status:
                body.extend(message.get("body", b""))
            else:
                await send(message)

        await self._app(scope, receive, hold_refusals)
        if status:
            await (await self._page(Request(scope), status, body.decode(errors="replace")))(scope, receive, send)
        return None

    def _wants_a_page(self, scope: Scope) -> bool:
        is_browser = Headers(scope=scope).get("accept", "").startswith("text/html")
        return is_browser or f"{scope['path']}/".startswith(f"{self._root}/")

    async def _page(self, request: Request, status: int, said: str) -> Response:
        values = {}
        with suppress(MemportError):
            values = await self._sessions.frame(request) if self._sessions else {}
        return page("problem", status, root=self._root, problem=_TEXTS.get(status) or _reason(said), **values)


def _reason(said: str) -> str:
    with suppress(ValueError, KeyError, TypeError):
        error = json.loads(said)["error"]
        return str(error if isinstance(error, str) else error["message"])
    return said
