"""Admits a request to `/mcp`, and hands it to the SDK."""

import json
import re
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from typing import Any

from attrs import evolve, frozen
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.mcp import tools
from memport.entrypoints.web.admission.cancelling import RunningCalls
from memport.entrypoints.web.admission.gate import Gate
from memport.entrypoints.web.admission.guards import json_body
from memport.entrypoints.web.rpc.mcp_progress import EVENT_STREAM, ProgressStream, progress_token
from memport.ports import codec

_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")
_SENDER_HEADERS = ("authorization", "library-id", "user-agent", "mcp-session-id", "x-forwarded-for")


@frozen
class McpEndpoint:
    _gate: Gate
    _manager: StreamableHTTPSessionManager
    _running: RunningCalls

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        call = scope["call"] = await self._gate.call(request)
        body = await json_body(request)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        refusal = await _refuse_half_characters(call, body) if _SURROGATE_ESCAPE.search(body) else None
        respond = partial(refusal or self._manager.handle_request, scope, receive_again)
        token = progress_token(body) if EVENT_STREAM in request.headers.get("accept", "") else None
        with self._cancellable(request, body):
            if token is None:
                await respond(send)
            else:
                stream = ProgressStream(token, send)
                scope["call"] = evolve(call, progress=stream.progress)
                await stream.answer(respond)

    def _cancellable(self, request: Request, body: bytes) -> AbstractContextManager[None]:
        """A cancellation comes as a request of its own. With no session, the sender is known by what it sends."""
        sender = (
            request.client and request.client.host,
            request.url.path,
            *(request.headers.get(name) for name in _SENDER_HEADERS),
        )
        match _method_and_id(body):
            case "tools/call", (int() | str()) as number if "cancellation" in request.scope:
                return self._running.named((sender, number), request.scope["cancellation"])
            case "notifications/cancelled", (int() | str()) as number:
                self._running.cancel((sender, number))
        return nullcontext()


def _method_and_id(body: bytes) -> tuple[Any, Any] | None:
    """The id is that of the call, or of the one to cancel. The arguments, which can be large, are left to the SDK."""
    with suppress(ValueError, RecursionError, KeyError):
        message = codec.members_of(body)
        number = message["id"] if "id" in message else codec.members_of(message["params"])["requestId"]
        return codec.flat_value(message["method"]), codec.flat_value(number)
    return None


async def _refuse_half_characters(call: Call, body: bytes) -> Response | None:
    """Answers a call that holds half of an emoji, naming the field. The SDK would say only "Parse error"."""
    try:
        message = json.loads(body)
        number, name, arguments = message["id"], str(message["params"]["name"]), dict(message["params"]["arguments"])
        json.dumps(arguments, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        reply = await tools.answer(call, name, arguments)
        content = [{"type": "text", "text": reply.text}]
        result = {"content": content, "isError": reply.is_error, "resultType": "complete"}
        return Response(json.dumps({"jsonrpc": "2.0", "id": number, "result": result}), media_type="application/json")
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    return None
