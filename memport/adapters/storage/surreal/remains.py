"""Reads a copy of a damaged embedded store, as it is: nothing is upgraded, and every failure counts as damage."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import cbor2
from surrealdb_embedded import AsyncEmbeddedDB

from memport.adapters.storage.surreal.database import Access, Connection, Database, failures
from memport.adapters.storage.surreal.disk.salvage import readable_copy
from memport.adapters.storage.surreal.disk.witness import Witness
from memport.adapters.storage.surreal.engine import encode
from memport.adapters.storage.surreal.provider import LIBRARY_ROWS, is_unlisted
from memport.adapters.storage.surreal.schema import LIBRARY_MIGRATIONS, SYSTEM_MIGRATIONS
from memport.adapters.storage.surreal.store import SurrealControl, library_in
from memport.ports import SYSTEM_LIBRARY, Damaged, LibraryStore, Misconfigured, Remains, StoreConfig

_TOO_NEW = "A later memport wrote this store. Upgrade memport to repair it."


async def _library(database: Database) -> LibraryStore:
    with suppress(Damaged):
        # The accounts' version does not rise with every library migration, so it cannot tell this.
        if await database.read_version() > len(LIBRARY_MIGRATIONS):
            raise Misconfigured(_TOO_NEW)
    # If the version is lost, every table is worth a try.
    database.version = database.version or len(LIBRARY_MIGRATIONS)
    return library_in(database)


class DamagedCopy(Connection):
    """Making one blocks."""

    def __init__(self, directory: Path, copy: Path, witness: Witness) -> None:
        self._revisions = witness.revisions
        self._lost_files = readable_copy(directory, copy, witness.seal)
        self._engine: AsyncEmbeddedDB | None = None
        # If it does not open, all must come from a backup.
        with suppress(RuntimeError):
            self._engine = AsyncEmbeddedDB(f"surrealkv://{copy}")

    async def remains(self, config: StoreConfig) -> Remains:
        own = (config.namespace, config.prefix)
        acknowledged = {place[2]: revision for place, revision in self._revisions.items() if place[:2] == own}
        names = await self._database_names(config.namespace)

        def database(library_id: str) -> Database | None:
            # Using a database that has lost its definition would define it anew, maybe over another's rows.
            found = Database(self, (*own, library_id))
            return found if found.name in names else None

        library_ids = set(acknowledged) - {SYSTEM_LIBRARY}
        rows: list[dict[str, Any]] = []
        if system := database(SYSTEM_LIBRARY):
            with suppress(Damaged):
                if await system.read_version() > len(SYSTEM_MIGRATIONS):
                    raise Misconfigured(_TOO_NEW)
            with suppress(Damaged):
                rows = await system.read(f"{LIBRARY_ROWS} library")
        library_ids.update(row["library_id"] for row in rows)
        unlisted = set()
        for row in rows:
            with suppress(Damaged):
                if (found := database(row["library_id"])) and await is_unlisted(found, row):
                    unlisted.add(row["library_id"])
        libraries = {one: await _library(found) if (found := database(one)) else None for one in sorted(library_ids)}
        control = SurrealControl(system) if system else None
        return Remains(libraries, control, acknowledged, self._lost_files, deleted_ids=unlisted)

    async def _database_names(self, namespace: str) -> set[str]:
        with suppress(Damaged):
            if namespace in (await self.query("INFO FOR ROOT", {}, "read"))["result"][-1]["result"]["namespaces"]:
                response = await self.query(f"USE NS `{namespace}`; INFO FOR NS", {}, "read")
                return set(response["result"][-1]["result"]["databases"])
        return set()

    async def query(self, text: str, values: dict[str, Any], access: Access) -> dict[str, Any]:
        if self._engine is None:
            raise Damaged("The engine cannot open the files.")
        try:
            response: dict[str, Any] = cbor2.loads(await self._engine.execute(encode(text, values)))
        except Exception as error:
            raise Damaged(f"The engine failed: {error}") from None
        if messages := failures(response):
            raise Damaged(messages[0])
        return response

    async def aclose(self) -> None:
        if self._engine is not None:
            with suppress(RuntimeError):
                await self._engine.close()
