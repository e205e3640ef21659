"""Admits a request to `/mcp`, and hands it to the SDK."""

import json
import re
from contextlib import AbstractContextManager, nullcontext, suppress

import msgspec
from attrs import frozen
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from memport.bootstrap import Memport
from memport.domain.model import limits
from memport.entrypoints.commands import dispatch
from memport.entrypoints.commands.calls import Call
from memport.entrypoints.web.admission.cancelling import RunningCalls
from memport.entrypoints.web.admission.gate import Gate
from memport.entrypoints.web.admission.guards import json_body

_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")
_SENDER_HEADERS = ("authorization", "library-id", "user-agent", "mcp-session-id", "x-forwarded-for")


class _Parameters(msgspec.Struct, rename="camel"):
    request_id: int | str | None = None


class _Message(msgspec.Struct):
    method: str
    id: int | str | None = None
    params: _Parameters = msgspec.field(default_factory=_Parameters)


@frozen
class McpEndpoint:
    _memport: Memport
    _gate: Gate
    _manager: StreamableHTTPSessionManager
    _running: RunningCalls

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        scope["caller"] = await self._gate.caller(request)
        advice = "Import a large bundle with mem-port import."
        body = await json_body(request, limits.REQUEST_BYTES, advice)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        refusal = await _refuse_half_characters(Call(self._memport, scope["caller"]), body)
        with self._cancellable(request, body):
            await (refusal or self._manager.handle_request)(scope, receive_again, send)

    def _cancellable(self, request: Request, body: bytes) -> AbstractContextManager[None]:
        """A cancellation comes as a request of its own. With no session, the sender is known by what it sends."""
        sender = (
            request.client and request.client.host,
            request.url.path,
            *(request.headers.get(name) for name in _SENDER_HEADERS),
        )
        with suppress(ValueError, RecursionError):
            message = msgspec.json.decode(body, type=_Message)
            if message.method == "tools/call" and "cancellation" in request.scope:
                return self._running.named((sender, message.id), request.scope["cancellation"])
            if message.method == "notifications/cancelled":
                self._running.cancel((sender, message.params.request_id))
        return nullcontext()


async def _refuse_half_characters(call: Call, body: bytes) -> Response | None:
    """Answers a call that holds half of an emoji, naming the field. The SDK would say only "Parse error"."""
    if not _SURROGATE_ESCAPE.search(body):
        return None
    try:
        message = json.loads(body)
        request_id, name, arguments = (
            message["id"],
            str(message["params"]["name"]),
            dict(message["params"]["arguments"]),
        )
        json.dumps(arguments, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        reply = await dispatch.answer(call, name, arguments)
        result = {
            "content": [{"type": "text", "text": reply.text}],
            "isError": reply.is_error,
            "resultType": "complete",
        }
        return Response(
            json.dumps({"jsonrpc": "2.0", "id": request_id, "result": result}), media_type="application/json"
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    return None
