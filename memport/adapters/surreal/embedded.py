"""SurrealDB inside this process, on a directory."""

import asyncio
import ctypes
import shutil
import sys
from pathlib import Path
from typing import Any

import cbor2
from filelock import FileLock, Timeout
from surrealdb_embedded import AsyncEmbeddedDB

from memport.adapters.surreal.database import failures
from memport.adapters.surreal.provider import SurrealProvider
from memport.ports import Misconfigured, StoreConfig, StoreProvider, Unavailable

# The engine sizes its write buffer and read cache from the machine's memory, takes no setting for either,
# and empties them only when it closes. Reopening it after this much traffic bounds both.
_REOPEN_AFTER_BYTES = 48 * 2**20
_SCAN_BYTES = 2**18
# Room for the engine to turn its log into tables when it closes.
_RESERVED_DISK_BYTES = 2 * _REOPEN_AFTER_BYTES


async def connect(config: StoreConfig) -> StoreProvider:
    location = config.url.partition("://")[2]
    if not location or "?" in location:
        raise Misconfigured("An embedded store needs a path with no '?' in it, as in surrealkv:///srv/memory.")
    connection = EmbeddedConnection(Path(location).expanduser().resolve())
    return await SurrealProvider.start(connection, config)


class EmbeddedConnection:
    """Speaks to the engine with cbor2, which is many times faster than the SDK's pure-Python codec."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        # Our own lock covers the moments in which the engine, being reopened, has let go of its own.
        self._lock = FileLock(directory / "memport.lock", thread_local=False)
        try:
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
        except Timeout:
            raise Misconfigured(
                f"{directory} is in use by another mem-port. Stop that one, or choose another --data-dir."
            ) from None
        except OSError as error:
            raise Misconfigured(f"Cannot use {directory}: {error.strerror}. Choose another --data-dir.") from None
        self._engine: AsyncEmbeddedDB | None = None
        self._gate = asyncio.Lock()
        self._running: set[asyncio.Future[bytes]] = set()
        self._traffic = 0
        self._closed = False
        self._writing = 0
        self.remembered: dict[tuple[str, str], Any] | None = {}

    async def query(self, text: str, values: dict[str, Any], *, writes: bool) -> dict[str, Any]:
        request = cbor2.dumps({"id": "1", "method": "query", "params": [text, values]})
        if writes:
            self._require_disk_space(len(request))
        try:
            async with self._gate:
                running = asyncio.ensure_future((await self._ready_engine()).execute(request))
                self._running.add(running)
                running.add_done_callback(self._running.discard)
                if writes:
                    self._count_writes(1)
                    running.add_done_callback(lambda _: self._count_writes(-1))
            reply = await asyncio.shield(running)
        except RuntimeError as error:
            raise Unavailable(f"The store in {self._directory} failed: {error}") from None
        response: dict[str, Any] = cbor2.loads(reply)
        if writes:
            self._traffic += len(request)
            self._check_commit(response)
        elif len(reply) > _SCAN_BYTES:
            self._traffic += len(reply)
        return response

    async def close(self) -> None:
        async with self._gate:
            self._closed = True
            await self._close_engine()
            self._lock.release()

    def _count_writes(self, change: int) -> None:
        """Notes that a write has begun or ended.

        Nothing is remembered while a write runs, since readers see its effect before we hear of its end.
        """
        self._writing += change
        self.remembered = None if self._writing else {}

    def _require_disk_space(self, request_bytes: int) -> None:
        needed = _RESERVED_DISK_BYTES + 4 * request_bytes
        if shutil.disk_usage(self._directory).free < needed:
            raise Unavailable(
                f"The disk that holds {self._directory} is full. Nothing was saved. "
                f"Free at least {needed // 2**20} MB and try again."
            )

    def _check_commit(self, response: dict[str, Any]) -> None:
        if any("arena is full" in message for message in failures(response)):
            self._traffic = _REOPEN_AFTER_BYTES
            raise Unavailable(
                "This is more than the embedded store can commit at once on this machine. Nothing was saved. "
                "Import it in parts, or use Postgres."
            )

    async def _ready_engine(self) -> AsyncEmbeddedDB:
        if self._closed:
            raise Unavailable("The store is closed.")
        if self._traffic >= _REOPEN_AFTER_BYTES:
            await self._close_engine()
        if self._engine is None:
            self._engine = await asyncio.to_thread(AsyncEmbeddedDB, f"surrealkv://{self._directory}")
            # Opening may compact the store, which takes as much memory as the store is large.
            _return_freed_memory()
        return self._engine

    async def _close_engine(self) -> None:
        if self._running:
            await asyncio.wait(self._running)
        engine, self._engine, self._traffic = self._engine, None, 0
        if engine is not None:
            await asyncio.shield(engine.close())


def _return_freed_memory() -> None:
    """Asks glibc to give freed pages back to the system, which it does not do by itself."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
