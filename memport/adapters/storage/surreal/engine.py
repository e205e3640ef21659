"""The engine inside this process. It is open only on files that have passed inspection.

It calls the `surrealdb` package's native module itself. The package's Python layer would add some 0.17 s to a start
(test_the_package_loads_its_http_clients_even_for_the_embedded_engine) and 40% to a read
(test_the_packages_codec_runs_in_python).
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import cbor2
from surrealdb_embedded import AsyncEmbeddedDB

from memport.adapters.storage.surreal.database import DAMAGE_SIGNS, Access, Connection, Place, failures
from memport.adapters.storage.surreal.disk import inspection, replacing, room
from memport.adapters.storage.surreal.disk.witness import Witness
from memport.adapters.storage.surreal.growth import Growth
from memport.ports import Damaged, Unavailable

log = logging.getLogger("memport")

_SCAN_SECONDS = 0.1
# The engine starts a thread for each reply that waits for the interpreter, and under load none of them ever ends.
_MOST_AT_ONCE = 16
# Each write's request, and whether it committed.
Journal = deque[tuple[bytes, asyncio.Future[bool]]]


def encode(text: str, values: dict[str, Any]) -> bytes:
    return cbor2.dumps({"id": "1", "method": "query", "params": [text, values]})


def decode(request: bytes) -> tuple[str, dict[str, Any]]:
    text, values = cbor2.loads(request)["params"]
    return text, values


class EmbeddedConnection(Connection):
    def __init__(self, directory: Path, spare_witness: Path | None = None, *, serves_clients: bool = False) -> None:
        self.directory = directory
        self._serves_clients = serves_clients
        self._spare_witness = spare_witness
        self._engine: AsyncEmbeddedDB | None = None
        self._gate = asyncio.Lock()
        self._turns = asyncio.Semaphore(_MOST_AT_ONCE)
        # Files that are replaced while they are checked would look damaged.
        self._same_files = asyncio.Lock()
        self._running: set[asyncio.Future[bytes]] = set()
        self._closed = False
        self._writing = 0
        self._growth: Growth
        self._is_full = False
        self._tidying: asyncio.Task[None] | None = None
        self._journal: Journal | None = None
        self._load()

    def _load(self) -> None:
        replacing.finish(self.directory)
        self.witness = Witness.load(self.directory, self._spare_witness)
        self.damage: Damaged | None = None
        self.remembered = {}
        self._is_inspected = False

    async def query(self, text: str, values: dict[str, Any], access: Access) -> dict[str, Any]:
        async with self._turns:
            return await self.send(encode(text, values), access)

    async def send(self, request: bytes, access: Access) -> dict[str, Any]:
        writes = access != "read"
        if writes:
            room.require(self.directory, len(request), is_essential=access == "essential")
        try:
            async with self._gate:
                engine = await self._ready_engine()
                if writes and self.damage:
                    raise Damaged("The store is damaged, and takes no writes until it is repaired.")
                growth, started = self._growth, time.monotonic()
                running = asyncio.ensure_future(engine.execute(request))
                self._running.add(running)
                running.add_done_callback(self._running.discard)
                if writes:
                    self._count_writes(1)
                    running.add_done_callback(lambda _: self._count_writes(-1))
                    if self._journal is not None:
                        self._journal.append((request, asyncio.ensure_future(_has_committed(running))))
            reply = await asyncio.shield(running)
            growth.work_seconds += time.monotonic() - started
            if time.monotonic() - started > _SCAN_SECONDS and not writes:
                self._tidying = asyncio.create_task(self._reopen_if_due())
        except OSError as error:
            raise Unavailable(f"Cannot use {error.filename or self.directory}: {error.strerror}.") from None
        except RuntimeError as error:
            if DAMAGE_SIGNS.search(str(error)):
                raise self._found([f"the engine says: {str(error)[:300]}"]) from None
            raise Unavailable(f"The store in {self.directory} failed: {error}") from None
        response: dict[str, Any] = cbor2.loads(reply)
        if writes:
            self._check_commit(response)
        return response

    def acknowledge(self, place: Place, revision: int) -> None:
        if self._engine is not None and not self.damage:
            self.witness.note(place, revision, self._writing)

    def note_damage(self, damage: Damaged) -> None:
        if self.damage is None:
            self.damage = damage
            log.error("%s Run: mem-port repair", damage)

    async def check_files(self) -> None:
        async with self._same_files:
            if damage := await self._inspect(thorough=True):
                raise damage.with_traceback(None)

    @asynccontextmanager
    async def replacing_files(self) -> AsyncIterator[None]:
        """Holds calls back, with the engine closed, and then starts on whatever files are there."""
        async with self._same_files, self._gate:
            await self._close_engine()
            yield
            self._load()

    @asynccontextmanager
    async def journalled_from_a_copy(self, copy: Path) -> AsyncIterator[Journal]:
        """Copies the files as they are now, and yields the writes that are sent from then on."""
        journal: Journal = deque()
        try:
            async with self._gate:
                await self._ready_engine()
                await self._close_engine()
                await _uninterrupted(asyncio.to_thread(replacing.copy, self.directory, copy))
                self._journal = journal
            yield journal
        finally:
            self._journal = None

    async def shut(self) -> None:
        """Closes the engine. The next call opens it again, unless the store is damaged."""
        async with self._gate:
            await self._close_engine()

    async def aclose(self) -> None:
        self._closed = True
        await self.shut()

    def _count_writes(self, change: int) -> None:
        """Notes that a write has begun or ended.

        Nothing is remembered while a write runs, since readers see its effect before we hear of its end.
        """
        self._writing += change
        self.remembered = None if self._writing else {}

    def _check_commit(self, response: dict[str, Any]) -> None:
        if any("arena is full" in message for message in failures(response)):
            self._is_full = True
            raise Unavailable(
                "This is more than the embedded store can commit at once on this machine. Nothing was saved. "
                "Import it in parts, or use Postgres."
            )

    async def _inspect(self, *, thorough: bool) -> Damaged | None:
        """The damage that is known, or that a look at the files now finds."""
        look = partial(inspection.faults, self.directory, self.witness, thorough=thorough)
        if not self.damage and (faults := await asyncio.to_thread(look)):
            self._found(faults)
        return self.damage

    def _found(self, faults: list[str]) -> Damaged:
        damage = Damaged(f"The store in {self.directory} is damaged: {'; '.join(faults)}. Its files are kept.")
        # At a start, whoever opens the store reports it.
        if self._is_inspected:
            self.note_damage(damage)
        self.damage = self.damage or damage
        return damage

    async def _reopen_if_due(self) -> None:
        """After a scan, or an idle daemon would keep all that it cached. The next call meets any failure again."""
        with suppress(Unavailable, RuntimeError, OSError):
            async with self._gate:
                await self._ready_engine()

    async def _ready_engine(self) -> AsyncEmbeddedDB:
        if self._closed:
            raise Unavailable("The store is closed.")
        is_due = self._engine is not None and (self._is_full or self._growth.is_too_much())
        if is_due and not (self.damage or room.is_short(self.directory)):
            await self._close_engine()
        if self._engine is None:
            if self.damage:
                raise self.damage.with_traceback(None)
            # Left half done, it would leave an engine open that nobody holds.
            await _uninterrupted(self._open_engine())
        assert self._engine is not None
        return self._engine

    async def _open_engine(self) -> None:
        # After a step of a replacement has failed. What the old files took now would be lost when it is finished.
        if replacing.is_unfinished(self.directory):
            self._load()
        if damage := await self._inspect(thorough=not self._is_inspected):
            raise damage
        await asyncio.to_thread(inspection.trim_torn_logs, self.directory)
        room.lay_ballast(self.directory)
        room.free_ballast(self.directory)
        tables = {path: path.stat().st_size for path in self.directory.glob("sstables/*")}
        self._engine = await asyncio.to_thread(AsyncEmbeddedDB, f"surrealkv://{self.directory}")
        await asyncio.to_thread(self.witness.renew)
        self._is_inspected = True
        compacted_bytes = sum(size for path, size in tables.items() if not path.exists())
        stored_bytes = sum(file.size for file in self.witness.seal.files.values())
        self._growth = Growth(stored_bytes, compacted_bytes, serves_clients=self._serves_clients)
        self._is_full = False

    async def _close_engine(self) -> None:
        await _uninterrupted(self._finish_and_seal())

    async def _finish_and_seal(self) -> None:
        if self._running:
            await asyncio.wait(self._running)
        engine, self._engine = self._engine, None
        if engine is not None:
            await self._inspect(thorough=False)
            await engine.close()
            if not self.damage:
                await asyncio.to_thread(self.witness.renew)
        self.witness.close()


async def _has_committed(running: "asyncio.Future[bytes]") -> bool:
    await asyncio.wait([running])
    return running.exception() is None and not failures(cbor2.loads(running.result()))


async def _uninterrupted(work: Awaitable[None]) -> None:
    """Waits for the work to end even if the caller is cancelled, and only then passes that on."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.wait([task])
        raise
