"""SurrealDB inside this process, on a directory."""

import asyncio
import shutil
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from pathlib import Path

from attrs import evolve
from filelock import FileLock, Timeout

from memport.adapters.storage.surreal import rewriting
from memport.adapters.storage.surreal.database import Database
from memport.adapters.storage.surreal.disk import formats, inspection, replacing, room
from memport.adapters.storage.surreal.engine import EmbeddedConnection
from memport.adapters.storage.surreal.provider import SurrealProvider
from memport.adapters.storage.surreal.remains import DamagedCopy
from memport.ports import SYSTEM_LIBRARY, Damaged, Misconfigured, Remains, StoreConfig, StoreProvider, Unavailable

Fill = Callable[[Remains, StoreProvider], Awaitable[None]]


async def connect(config: StoreConfig) -> StoreProvider:
    """Even on a damaged store it gives a provider, whose calls say what is wrong and which can be repaired."""
    location = config.url.partition("://")[2]
    if not location or "?" in location:
        raise Misconfigured("An embedded store needs a path with no '?' in it, as in surrealkv:///srv/memory.")
    provider = EmbeddedProvider(Path(location).expanduser().resolve(), config)
    try:
        await provider.prepare()
    except Damaged:
        pass
    except BaseException:
        await provider.close()
        raise
    return provider


class EmbeddedProvider(SurrealProvider):
    """Implements `ports.repair.KeepsFiles`."""

    def __init__(self, directory: Path, config: StoreConfig) -> None:
        # Our own lock covers the moments in which the engine, being reopened, has let go of its own.
        self._lock = FileLock(directory / "memport.lock", thread_local=False)
        is_default = config.data_dir is not None and directory == (config.data_dir / "store").resolve()
        try:
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
            spare = config.data_dir / "store.witness" if config.data_dir and is_default else None
            self._engine = EmbeddedConnection(directory, spare, serves_clients=True)
        except Timeout:
            raise Misconfigured(
                f"{directory} is in use by another mem-port. Stop that one, or choose another --data-dir."
            ) from None
        except OSError as error:
            raise Misconfigured(
                f"Cannot use {directory}: {error.strerror}. Make it writable for the user that runs mem-port, "
                "or choose another --data-dir."
            ) from None
        self._one_copy_at_a_time = asyncio.Lock()
        super().__init__(self._engine, config)

    @property
    def damage(self) -> Damaged | None:
        return self._engine.damage

    @property
    def size_bytes(self) -> int:
        return replacing.size_of(self._engine.directory)

    def damaged_copies(self) -> list[Path]:
        return replacing.damaged_copies(self._engine.directory)

    async def scrub(self) -> None:
        try:
            async with self._one_copy_at_a_time:
                await rewriting.rewrite(self._engine)
        except Damaged:
            # It is the copy that said so, and names its own folder.
            await self.check_files()
            raise Unavailable("A copy of the store did not read back as it was written. Check that disk.") from None
        except OSError as error:
            raise Unavailable(
                f"Cannot copy the store in {self._engine.directory}: {error.strerror or error}."
            ) from None

    async def check_files(self) -> None:
        await self._engine.check_files()

    async def prepare(self) -> None:
        # Only a crash leaves a log. The files then cannot prove that they hold all that was acknowledged.
        has_crashed = bool(formats.numbers_in(self._engine.directory, "wal"))
        revisions = self._engine.witness.revisions if has_crashed else {}
        stored = {place: await Database(self._engine, place).read_revision() for place in revisions}
        if behind := [place[2] for place, revision in revisions.items() if stored[place] < revision]:
            self._engine.damage = Damaged(
                f"The store in {self._engine.directory} is damaged: it lacks the latest changes to "
                f"{inspection.name_libraries(behind)}."
            )
            await self._engine.shut()
        await super().prepare()
        # So that the witness also knows what 1.0.0 stored.
        known = self._engine.witness.revisions
        for library_id in (SYSTEM_LIBRARY, *await self.library_ids()):
            database = self._database(library_id)
            if database.place not in known and (revision := await database.read_revision()):
                self._engine.acknowledge(database.place, revision)

    async def rebuild(self, fill: Fill) -> str:
        directory = self._engine.directory
        work = directory / replacing.WORK
        # For the copy, and for the fresh store with its log.
        room.require(directory, self.size_bytes, is_essential=False)
        async with self._one_copy_at_a_time, self._engine.replacing_files():
            shutil.rmtree(work, ignore_errors=True)
            try:
                await self._fill_fresh(work, fill)
            except BaseException:
                shutil.rmtree(work, ignore_errors=True)
                raise
            kept = replacing.replace(directory, work / "fresh")
        await self.prepare()
        return str(kept)

    async def _fill_fresh(self, work: Path, fill: Fill) -> None:
        witness, own = self._engine.witness, (self._config.namespace, self._config.prefix)
        copy = await asyncio.to_thread(DamagedCopy, self._engine.directory, work / "copy", witness)
        async with aclosing(copy):
            for namespace, prefix in sorted({own, *(place[:2] for place in witness.revisions)}):
                config = evolve(self._config, namespace=namespace, prefix=prefix, data_dir=None)
                remains = await copy.remains(config)
                target = EmbeddedProvider(work / "fresh", config)
                try:
                    await target.prepare()
                    # Caches are told apart by the accounts' revision, so it must never repeat.
                    if revision := remains.acknowledged.get(SYSTEM_LIBRARY):
                        await target._system.write(["UPDATE head:current SET revision += $n"], {"n": revision})
                    await fill(evolve(remains, is_own=(namespace, prefix) == own), target)
                finally:
                    await target.close()

    async def close(self) -> None:
        try:
            await super().close()
        finally:
            self._lock.release()
