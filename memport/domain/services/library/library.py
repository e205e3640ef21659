"""One library, as one author uses it from one project. Every service takes this."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from attrs import Factory, evolve, frozen

from memport.domain.model.deleted_files import FileCheck
from memport.domain.model.errors import Unavailable
from memport.domain.model.projects import ALL_PROJECTS, ProjectScope
from memport.domain.services.indexing.indexer import Indexer
from memport.domain.services.indexing.spellings import Spellings
from memport.domain.services.indexing.vectors import KnownVectors
from memport.domain.services.indexing.visibility import Visibility
from memport.domain.services.library.chores import Chores
from memport.domain.services.library.journal import Journal
from memport.domain.services.library.lazy_store import LazyStore
from memport.domain.services.library.screening import Screening
from memport.domain.services.library.writer import Work, Write, Writer, Written
from memport.ports import Filter, LibraryStore
from memport.ports.dependencies import Ports
from memport.ports.index import Selection, Subset
from memport.ports.progress import Progress, counter

T = TypeVar("T")

# In passages. Indexing fewer delays no search by much.
_MUCH = 1_000


@frozen(eq=False)
class Library:
    id: str
    author: str | None
    ports: Ports
    _store: LazyStore
    writer: Writer
    indexer: Indexer
    visibility: Visibility
    spellings: Spellings
    chores: Chores = Factory(Chores)
    # What its lists and searches cover, and where it saves. The store, and so a look-up by id, ignores it.
    scope: ProjectScope = ALL_PROJECTS
    # By id, the `etag_of` that a record must still have.
    expected: Mapping[str, str] = Factory(dict)
    # Set where its commits may have to be undone.
    journal: Journal | None = None
    screening: Screening = Factory(Screening)
    # The `file_keys` of what the reader has already. `select` leaves out the records that only repeat one.
    loaded_files: frozenset[str] = frozenset()
    # By kind, what else the reader has before it. `select` leaves out the records that meet one of these.
    in_view: Mapping[str, Sequence[Filter]] = Factory(dict)
    # Set if the reader can tell which files were deleted from this project.
    file_check: tuple[str, FileCheck] | None = None

    async def admit(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Every text that is saved directly passes here first."""
        return await self.screening.admit(self.ports.masker, values)

    async def admit_with_mentions(self, fields: Mapping[str, Any], entity_refs: T) -> tuple[dict[str, Any], T]:
        """Together, since an entity can be named for a value that only a field shows to be a secret."""
        admitted = await self.admit({**fields, "entity_refs": entity_refs})
        return admitted, admitted.pop("entity_refs")

    def expecting(self, marks: Mapping[str, str]) -> "Library":
        """The same library, for one write that changes nothing unless these records are still as they were seen."""
        return evolve(self, expected=marks)

    def within(self, scope: ProjectScope) -> "Library":
        return evolve(self, scope=scope)

    def without_files(self, files: frozenset[str]) -> "Library":
        return evolve(self, loaded_files=files)

    async def subset(self, kind: str) -> Subset | None:
        """The records of that kind that its scope sees. None for all."""
        return await self.visibility.subset(self.scope, kind)

    async def select(self, kind: str, filters: Sequence[Filter]) -> Selection:
        """Those of them that meet any of the filters, in the index."""
        selection = await self.indexer.select(kind, filters, await self.subset(kind))
        return selection.without_files(self.loaded_files).without(self.in_view.get(kind, ()))

    async def in_scope(self, kind: str, filters: Sequence[Filter]) -> Sequence[Filter]:
        """The same as filters for the store."""
        subset = await self.subset(kind)
        return [[*own, *where] for own in subset.filters for where in filters] if subset else filters

    async def store(self) -> LibraryStore:
        """The store, for reading. Writes go through `write`."""
        return await self._store.get()

    async def exists(self) -> bool:
        """Whether anything was ever saved to it. Once that is so, asking costs nothing."""
        return await self._store.exists()

    def close(self) -> None:
        """After it was deleted. Its next use asks the provider again whether it exists."""
        self._store.close()

    async def write(self, work: Work[T], known: KnownVectors | None = None, done: Work[T | None] | None = None) -> T:
        """Run `work` in a unit of work, and return its result once what it changed is durable.

        If `done` finds the result of the same write, this is a retry, and nothing is written.
        """
        write = Write(work, self.author, known or {}, may_defer=self.ports.embeds_later, done=done)
        return (await self._run(write)).result

    async def write_in_bulk(self, work: Work[T], known: KnownVectors, progress: Progress) -> T:
        """The same, but it returns once the words are in the index and, unless that takes long, all is embedded."""
        may_leave = self.ports.embeds_later or self.ports.is_brief
        written = await self._run(Write(work, self.author, known, progress, may_leave_much=may_leave))
        if (batch := written.batch) is None:
            return written.result
        vectors = sum(len(one.vectors) for one in batch.embeddings.values() if one)
        with suppress(Unavailable):
            if written.is_unfinished or vectors >= _MUCH:
                await self.indexer.store_index(counter(progress, "Indexing words", len(batch.records)))
            if written.is_unfinished:
                await self.indexer.embed_later()
        return written.result

    async def _run(self, write: Write[T]) -> Written[T]:
        written = await self.writer.run(evolve(write, expected=self.expected, scope=self.scope, journal=self.journal))
        self.indexer.backlog.add(written.long_texts)
        if written.left_over:
            with suppress(Unavailable):
                # It goes on if the caller leaves.
                await asyncio.shield(self.indexer.backlog.store(written.left_over, write.progress))
        return written
