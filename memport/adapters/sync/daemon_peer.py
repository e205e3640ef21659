"""Another daemon, as the other end of a sync."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import httpx2

from memport.adapters.sync import wire
from memport.adapters.system.http import final_answer
from memport.domain.model.errors import Forbidden, InvalidInput, MemportError, Unauthenticated, Unavailable
from memport.ports.sync import Changeset, Cursor, Differences, Taken, past

# A peer that says nothing for this long is gone. While it merges, it sends a line every few seconds.
_TIMEOUT = httpx2.Timeout(300, connect=10)
_REFUSALS: dict[int, type[MemportError]] = {400: InvalidInput, 401: Unauthenticated, 403: Forbidden}
_LONGEST_REASON = 500

T = TypeVar("T")


class DaemonPeer:
    keeps_vectors = True

    def __init__(self, client: httpx2.AsyncClient, library_id: str, bookmark: Any, project: str | None = None) -> None:
        self._client = client
        self._library_id = library_id
        self._project = project
        self._name = str(client.base_url).rstrip("/")
        self._cursor = Cursor(*bookmark) if bookmark else None

    @property
    def bookmark(self) -> Any:
        return self._cursor and [self._cursor.revision, self._cursor.token]

    async def differences(self, marks: Mapping[str, str], *, is_whole: bool) -> Differences | None:
        question = wire.write_question(self._cursor, marks, is_whole=is_whole, project=self._project)
        if (answer := await self._ask(question, wire.read_answer)) is None:
            return None
        found, self._cursor = answer
        return found

    async def find_project(self, typed: str) -> str | None:
        """The name that it has there, if it is there."""
        return await self._ask(wire.write_question(None, {}, is_whole=False, project=typed), wire.read_project)

    async def _ask(self, question: bytes, read: Callable[[bytes], T]) -> T:
        async with self._post("/sync/differences", question) as reply:
            body = await reply.aread()
        try:
            return await asyncio.to_thread(read, body)
        except InvalidInput as error:
            raise InvalidInput(f"Cannot sync with {self._name}. {error}", code=error.code) from None

    async def take(self, changeset: Changeset) -> Taken:
        async with self._post(
            "/sync/changes", await asyncio.to_thread(wire.write_push, changeset, self._project)
        ) as reply:
            answer = await final_answer(reply)
        match answer:
            case {"error": str(reason)}:
                raise Unavailable(f"{self._name} did not take the changes: {reason[:_LONGEST_REASON]}")
            case {"result": result}:
                taken = wire.read_taken(result)
                self._cursor = past(taken.step, self._cursor)
                return taken
        raise Unavailable(f"{self._name} stopped before it answered. Nothing is lost: sync again.")

    @asynccontextmanager
    async def _post(self, route: str, body: bytes) -> AsyncIterator[httpx2.Response]:
        request: dict[str, Any] = {
            "params": {"library-id": self._library_id},
            "headers": {"content-type": "application/json", "accept": "application/x-ndjson, application/json"},
        }
        try:
            async with self._client.stream("POST", route, content=body, timeout=_TIMEOUT, **request) as reply:
                if not reply.is_success:
                    raise self._refusal(reply.status_code, await reply.aread())
                yield reply
        except httpx2.HTTPError as error:
            raise Unavailable(
                f"Cannot reach {self._name} ({str(error) or type(error).__name__}). Nothing is lost: "
                "check the address, and sync again.",
                code="peer_unreachable",
            ) from None

    def _refusal(self, status: int, body: bytes) -> MemportError:
        match _json(body):
            case {"details": {"code": "newer_peer"}}:
                return InvalidInput(
                    f"The daemon at {self._name} is too old to sync with this memport. Upgrade it. Nothing was "
                    "changed, and the next sync after that brings all.",
                    code="older_peer",
                )
            case {"error": str(reason), "details": _}:
                return _REFUSALS.get(status, Unavailable)(f"{self._name} refused: {reason[:_LONGEST_REASON]}")
        return Unavailable(
            f"{self._name} answered {status}. Is it the address of a memport daemon, 1.1 or later?", code="not_a_peer"
        )


def _json(text: bytes) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None
