"""Serves the command line, hooks and the Python API, with results and errors as data. These routes are not public."""

import json
from typing import Any

from attrs import asdict, evolve, frozen
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from memport.adapters.system.logs import log_crash
from memport.bootstrap import Memport
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput, MemportError, NotFound
from memport.entrypoints.client.local import LocalClient
from memport.entrypoints.commands.arguments import parse
from memport.entrypoints.commands.briefing import BriefingRequest, CaptureRequest, OfferRequest
from memport.entrypoints.commands.calls import Call, Observer, observed
from memport.entrypoints.commands.dispatch import logged_name
from memport.entrypoints.commands.editing import REQUESTS
from memport.entrypoints.presenters import error_json
from memport.entrypoints.web.admission.gate import Gate, header
from memport.entrypoints.web.admission.guards import json_body


@frozen
class ClientRoutes:
    _memport: Memport
    _gate: Gate
    _observer: Observer

    @property
    def routes(self) -> list[Route]:
        return [Route("/client", self._answer, methods=["POST"])]

    async def _answer(self, request: Request) -> Response:
        caller = await self._gate.caller(request)
        # The author of a key's writes is always its user.
        call = Call(self._memport, evolve(caller, author=caller.author or header(request, "memport-author") or None))
        advice = "Import a large bundle with mem-port import."
        body = await json_body(request, limits.REQUEST_BYTES, advice)
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            raise InvalidInput("The request is not JSON.") from None
        try:
            with request.scope["cancellation"].applied():
                result = await self._run(call, message)
            return Response(json.dumps({"result": result}), media_type="application/json")
        except MemportError:
            raise
        except Exception as error:
            log_crash(error)
            raise MemportError(error_json.CRASHED) from None

    async def _run(self, call: Call, message: object) -> Any:
        client = LocalClient(call)
        match message:
            case {"method": "save", "arguments": dict(arguments)}:
                with observed(call, "save_memory", self._observer):
                    return asdict(await client.save(arguments))
            case {"method": "recall", "arguments": dict(arguments)}:
                with observed(call, "recall", self._observer):
                    return asdict(await client.recall(arguments))
            case {"method": "call_tool", "tool": str(tool), "arguments": dict(arguments)}:
                with observed(call, logged_name(tool), self._observer):
                    return await client.call_tool(tool, arguments)
            case {"method": "brief", "arguments": dict(arguments)}:
                with observed(call, "get_briefing", self._observer):
                    return asdict(await parse(BriefingRequest, arguments).execute(call))
            case {"method": "offer", "arguments": dict(arguments)}:
                with observed(call, "offer", self._observer):
                    return asdict(await parse(OfferRequest, arguments).execute(call))
            case {"method": "capture", "arguments": dict(arguments)}:
                with observed(call, "capture", self._observer):
                    return await parse(CaptureRequest, arguments).execute(call)
            case {"method": str(name), "arguments": dict(arguments)} if name in REQUESTS:
                with observed(call, name, self._observer):
                    return await client.request(name, arguments)
        raise NotFound("The running daemon is of another version. Restart it.")
