"""Carries MCP between standard streams and the one shared daemon, which it starts if need be."""

import asyncio
import json
import sys
import threading
import time
import uuid
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import httpx2

from memport.adapters.git.deletions import Deletions
from memport.adapters.system.http import lines_of
from memport.config.settings import Settings
from memport.domain.model.deleted_files import NAMED_KEY, Named
from memport.domain.model.errors import MemportError
from memport.domain.model.release import VERSION
from memport.entrypoints.cli.console.terminal import note
from memport.entrypoints.cli.console.wording import explain
from memport.entrypoints.cli.setup.bridge_project import SCOPED_METHODS, BridgeProject
from memport.entrypoints.client.daemon_file import stopped_since
from memport.entrypoints.client.protocol import checkout_headers, listener_headers, outdated_headers
from memport.entrypoints.client.remote import refusal
from memport.entrypoints.client.starting import ensure_daemon

_PARSE_ERROR, _UNKNOWN_METHOD, _SERVER_ERROR = -32700, -32601, -32000
# Less than Codex waits for a server.
_PATIENCE_SECONDS = 7
_UNBEGUN_SECONDS = 2


class Bridge:
    """Passes messages on as bytes, so neither the locale nor the protocol's version matters."""

    def __init__(
        self,
        settings: Settings,
        url: str | None,
        headers: dict[str, str],
        project: str | None = None,
        folder: str | None = None,
        *,
        is_optional: bool = False,
    ) -> None:
        self._project = BridgeProject(settings.data_dir, project, folder, _write)
        self._is_optional = is_optional
        # Set if it offers no tools: to the reason, if that is for the client to know.
        self._absence: str | None = None
        self._settings = settings
        self._url = url
        self._headers = {"accept": "application/json, text/event-stream", "content-type": "application/json", **headers}
        self._protocol_version: str | None = None
        # No client says where a conversation ends, so all that one bridge carries counts as one.
        self._client_name, self._conversation_id = "", uuid.uuid4().hex
        self._client: httpx2.AsyncClient
        # By request id, as JSON: 1 and "1" are different ids.
        self._running: dict[str, asyncio.Task[None]] = {}

    async def run(self, greeting: dict[str, Any] | None = None, complain: Callable[[str], None] = note) -> None:
        """`greeting` is the client's `initialize`, if another process has answered that on these streams."""
        if greeting:
            self._project.hear(greeting)
            self._client_name = _client_name(greeting)
            self._protocol_version = greeting["params"].get("protocolVersion")
        if not self._is_optional:
            await self._connect()
        elif trouble := await self._trouble():
            self._absence = f"mem-port is not available until this client is restarted. {trouble}"
            complain(self._absence)
        await self._serve()

    async def run_without_tools(self, reason: str = "") -> None:
        self._absence = reason
        await self._serve()

    async def _serve(self) -> None:
        lines: asyncio.Queue[bytes] = asyncio.Queue()
        threading.Thread(target=_read_lines, args=[asyncio.get_running_loop(), lines], daemon=True).start()
        async with asyncio.TaskGroup() as calls:
            while line := await lines.get():
                if line.strip():
                    self._dispatch(line, calls)

    async def _connect(self) -> None:
        self._client = (await ensure_daemon(self._settings, self._url)).client(self._headers)

    async def _trouble(self) -> str | None:
        try:
            await self._connect()
            async with asyncio.timeout(_PATIENCE_SECONDS):
                answer = _answer(await self._client.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "ping"}))
        except (httpx2.HTTPError, TimeoutError):
            return f"Nothing answers at {self._client.base_url}."
        except MemportError as error:
            return explain(error)
        return str(answer["error"].get("message")) if "error" in answer else None

    def _dispatch(self, line: bytes, calls: asyncio.TaskGroup) -> None:
        try:
            message = json.loads(line)
            headers = self._routing_headers(message)
        except (ValueError, AttributeError, RecursionError):
            _write(_error(None, _PARSE_ERROR, "Send one JSON-RPC message a line."))
            return
        self._client_name = _client_name(message) or self._client_name
        if self._project.hear(message):
            return
        if message.get("method") == "notifications/cancelled":
            # Over HTTP a request is cancelled by hanging up, and the client must then get no answer.
            if call := self._running.get(json.dumps((message.get("params") or {}).get("requestId"))):
                call.cancel()
            return
        call = calls.create_task(self._relay(line, message, headers))
        if "id" in message and "method" in message:
            request_id = json.dumps(message["id"])
            self._running[request_id] = call
            call.add_done_callback(lambda _: self._running.pop(request_id, None))

    async def _relay(self, line: bytes, message: dict[str, Any], headers: dict[str, str]) -> None:
        try:
            answer = await self._answer_to(line, message, headers)
        except (MemportError, httpx2.HTTPError) as error:
            answer = _error(
                None,
                _SERVER_ERROR,
                str(error) if isinstance(error, MemportError) else "Lost the daemon during this call.",
            )
        if message.get("method") == "initialize" and "result" in answer:
            self._protocol_version = answer["result"].get("protocolVersion")
        if "id" in message and "method" in message:
            _write(answer | {"id": message["id"]})

    async def _answer_to(self, line: bytes, message: dict[str, Any], headers: dict[str, str]) -> dict[str, Any]:
        if self._absence is not None:
            return _without_daemon(message, self._absence)
        if message.get("method") in SCOPED_METHODS:
            if question := await self._project.question(message):
                return {"jsonrpc": "2.0", "result": question}
            headers = headers | checkout_headers(await self._project.checkout())
            headers |= listener_headers(self._client_name, self._conversation_id, "asked")
        if not (repository := self._project.repository):
            return _answer(await self._post(line, headers))
        answer = _answer(await self._post(line, headers | outdated_headers()))
        # Only a call that changes nothing names any.
        if named := _take_named(answer):
            deletions = Deletions(repository, self._settings.data_dir)
            if outdated := await asyncio.to_thread(deletions.outdated, named, deletions.refresh):
                _take_named(answer := _answer(await self._post(line, headers | outdated_headers(outdated))))
        return answer

    async def _post(self, line: bytes, headers: dict[str, str]) -> httpx2.Response:
        """Tries once more only if the call cannot have run: no daemon, a new one, or one that was stopping."""
        sent_at = time.time()
        try:
            response = await self._exchange(line, headers)
            if response.status_code != 401:
                return response
        except httpx2.ConnectError:
            pass
        except httpx2.TransportError:
            # It closed the connection as the call was on its way. Much later, it would have cut a long call short.
            if time.time() > sent_at + _UNBEGUN_SECONDS or not stopped_since(
                self._settings, sent_at - _UNBEGUN_SECONDS
            ):
                raise
        await self._connect()
        return await self._exchange(line, headers)

    async def _exchange(self, line: bytes, headers: dict[str, str]) -> httpx2.Response:
        """A long call's answer comes as events. Its progress is passed on, and the last one stands for the response."""
        async with self._client.stream("POST", "/mcp", content=line, headers=headers) as response:
            if not response.headers.get("content-type", "").startswith("text/event-stream"):
                await response.aread()
                return response
            async for data in (one[len("data:") :] async for one in lines_of(response) if one.startswith(b"data:")):
                event = httpx2.Response(response.status_code, content=data, request=response.request)
                if "method" not in (message := _answer(event)):
                    return event
                _write(message)
        raise MemportError("Lost the daemon during this call.")

    def _routing_headers(self, message: dict[str, Any]) -> dict[str, str]:
        params = message.get("params") or {}
        headers = {
            "mcp-protocol-version": (params.get("_meta") or {}).get("io.modelcontextprotocol/protocolVersion")
            or self._protocol_version,
            "mcp-method": message.get("method"),
            "mcp-name": params.get("name") or params.get("uri"),
        }
        return {name: quote(str(value), safe="/:") for name, value in headers.items() if value}


def _answer(response: httpx2.Response) -> dict[str, Any]:
    try:
        answer = response.json()
    except ValueError:
        answer = None
    return (
        answer
        if isinstance(answer, dict) and "jsonrpc" in answer
        else _error(None, _SERVER_ERROR, explain(refusal(response)))
    )


def _client_name(message: dict[str, Any]) -> str:
    """A client gives it in its greeting or, since MCP 2026-07-28, with each request."""
    match message.get("params"):
        case {"clientInfo": {"name": str(name)}} | {
            "_meta": {"io.modelcontextprotocol/clientInfo": {"name": str(name)}}
        }:
            return name
    return ""


def _take_named(answer: dict[str, Any]) -> list[Named]:
    match answer:
        case {"result": {"_meta": dict(meta)}}:
            return [Named(*one) for one in meta.pop(NAMED_KEY, ())]
    return []


def _without_daemon(message: dict[str, Any], reason: str) -> dict[str, Any]:
    """As a server that has no tools."""
    match message:
        case {"method": "initialize", "params": {"protocolVersion": version}}:
            about: dict[str, Any] = {"serverInfo": {"name": "mem-port", "version": VERSION}}
            about |= {"instructions": reason} if reason else {}
            return {"jsonrpc": "2.0", "result": {"protocolVersion": version, "capabilities": {"tools": {}}, **about}}
        case {"method": "tools/list"}:
            return {"jsonrpc": "2.0", "result": {"tools": []}}
        case {"method": "ping"}:
            return {"jsonrpc": "2.0", "result": {}}
    return _error(None, _UNKNOWN_METHOD, reason or "This server has no tools.")


def _read_lines(loop: asyncio.AbstractEventLoop, lines: asyncio.Queue[bytes]) -> None:
    for line in sys.stdin.buffer:
        loop.call_soon_threadsafe(lines.put_nowait, line)
    loop.call_soon_threadsafe(lines.put_nowait, b"")


def _error(request_id: object, code: int, message: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}


def _write(message: dict[str, Any]) -> None:
    sys.stdout.buffer.write(json.dumps(message).encode() + b"\n")
    sys.stdout.buffer.flush()
