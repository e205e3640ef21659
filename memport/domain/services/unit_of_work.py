"""What a service works with while it decides on one transaction."""

from collections.abc import Iterable
from typing import Any, TypeVar

from attrs import Factory, define, evolve

from memport.ports import Batch, LibraryStore, Mention, Record
from memport.ports.system import IdSource

R = TypeVar("R", bound=Record)


@define
class UnitOfWork:
    store: LibraryStore
    batch: Batch
    ids: IdSource
    now: str
    author: str | None
    # Records whose text is new, and which get vectors before the commit.
    to_embed: dict[str, Record] = Factory(dict)

    def stamp(self, kind: str) -> dict[str, Any]:
        """The fields that every new record and relation starts with."""
        return {"id": self.ids.new(kind), "created_at": self.now, "updated_at": self.now, "author": self.author}

    def add(self, record: R) -> R:
        self.batch.put(record)
        if not record.archived:
            self.to_embed[record.id] = record
        return record

    def replace(self, old: R, new: R) -> None:
        self.batch.put(new)
        if (old.main_text, old.extra_text) != (new.main_text, new.extra_text):
            self.batch.embeddings[new.id] = None
            self.to_embed[new.id] = new

    def mark(self, record: R, **fields: Any) -> R:
        """UnitOfWork a record's state, not its words, so no version is kept."""
        marked = evolve(record, updated_at=self.now, **fields)
        self.batch.put(marked)
        return marked

    def keep_version(self, record: R) -> R:
        version = evolve(record, id=self.ids.new(record.kind), archived=True, version_of=record.id)
        self.batch.put(version)
        return version

    async def revise(self, old: R, new: R, entity_ids: Iterable[str] | None = None) -> R:
        """Put `new` in the place of `old`, and return the version that keeps `old` with its mentions."""
        version = self.keep_version(old)
        self.replace(old, evolve(new, updated_at=self.now, author=self.author))
        if old.kind != "entity":
            mentions = await self.store.graph.mentions([old.id])
            self.link(version.id, [mention.entity_id for mention in mentions])
            if entity_ids is not None:
                self.batch.unlinked.update(mentions)
                self.link(old.id, entity_ids)
        return version

    async def revise_if_different(self, old: R, new: R, entity_ids: Iterable[str] | None) -> R | None:
        mentioned = {mention.entity_id for mention in await self.store.graph.mentions([old.id])}
        if new == old and (entity_ids is None or set(entity_ids) == mentioned):
            return None
        return await self.revise(old, new, entity_ids)

    def link(self, record_id: str, entity_ids: Iterable[str]) -> None:
        self.batch.linked.update(Mention(record_id, entity_id) for entity_id in entity_ids)
