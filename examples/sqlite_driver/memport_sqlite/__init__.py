"""`sqlite:///FOLDER`: a file per library. It is written for reading, and keeps each record as one JSON row."""

from pathlib import Path

from memport.ports import BeforeUpgrade, LibraryStore, Misconfigured, StoreConfig, StoreProvider, storage_name, upgrade
from memport_sqlite.file import File
from memport_sqlite.stores import Bulk, Control, Library


async def connect(config: StoreConfig) -> StoreProvider:
    folder = Path(config.url.partition("://")[2])
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Misconfigured(f"Cannot use {folder}: {error.strerror}.") from None
    provider = Provider(folder, f"{config.namespace}.{config.prefix}")
    try:
        await upgrade(provider.system)
    except BaseException:
        await provider.close()
        raise
    return provider


class Provider:
    def __init__(self, folder: Path, prefix: str) -> None:
        self._folder = folder
        self._prefix = prefix
        self._files: dict[str, File] = {}
        # No library can have the empty id.
        self.system = self._file("")
        self.control = Control(self.system)

    async def open(self, library_id: str, before_upgrade: BeforeUpgrade | None = None) -> LibraryStore | None:
        listed = await self._listed("WHERE id = ?", library_id)
        return await self._library(library_id, before_upgrade) if listed else None

    async def create(self, library_id: str) -> LibraryStore:
        library = await self._library(library_id)
        async with self.system.transaction() as connection:
            await connection.execute("INSERT OR REPLACE INTO library VALUES (?, NULL)", [library_id])
        return library

    async def library_ids(self) -> list[str]:
        return sorted(await self._listed(""))

    async def unlist(self, library_id: str, revision: int) -> None:
        async with self.system.transaction() as connection:
            await connection.execute("UPDATE library SET unlisted_at_revision = ? WHERE id = ?", [revision, library_id])

    async def close(self) -> None:
        for file in self._files.values():
            await file.close()

    async def _listed(self, where: str, *values: str) -> list[str]:
        return [
            library_id
            for library_id, revision in await self.system.read(f"SELECT * FROM library {where}", *values)
            if revision is None or revision != (await Bulk(self._file(library_id)).head()).revision
        ]

    async def _library(self, library_id: str, before_upgrade: BeforeUpgrade | None = None) -> LibraryStore:
        library = Library(self._file(library_id))
        await upgrade(self._file(library_id), library, before_upgrade)
        return library

    def _file(self, library_id: str) -> File:
        return self._files.setdefault(library_id, File(self._folder / f"{storage_name(library_id, self._prefix)}.db"))
