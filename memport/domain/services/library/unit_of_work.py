"""What a service reads and changes in one transaction."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from attrs import Factory, define, evolve

from memport.domain.model import descriptors
from memport.domain.model.lineages.lineage import Entry
from memport.domain.model.projects import ALL_PROJECTS, ProjectScope
from memport.domain.services.reading.conditions import holding_names
from memport.domain.services.reading.tables import records_by_id
from memport.ports import Adr, Batch, LibraryStore, LineageRow, Mention, Record
from memport.ports.system import IdSource

R = TypeVar("R", bound=Record)


@define
class UnitOfWork:
    """Changes are buffered in `batch`, and commit together when the service returns. Reads do not see them."""

    store: LibraryStore
    batch: Batch
    ids: IdSource
    now: str
    author: str | None
    scope: ProjectScope = ALL_PROJECTS
    # Records whose text is new, and which get vectors before the commit.
    to_embed: dict[str, Record] = Factory(dict)
    # By id, what those of them were whose subject or cues alone are new. Their other vectors are used again.
    redescribed: dict[str, Record] = Factory(dict)
    # The stored records read so far, so that checking the invariants need not read them again.
    stored: dict[str, Record] = Factory(dict)
    # Set when `stored` is the whole library.
    knows_all: bool = False
    # The argument that an error names if the write would give a name a second holder.
    name_argument: str | None = None
    # Set by an import, which keeps apart the entities that its source kept apart.
    keeps_namesakes: bool = False
    # Set where records move because their whole project does.
    moves_whole_project: bool = False
    # Set to check the changes and then drop them.
    is_dry_run: bool = False
    new_ids: set[str] = Factory(set)
    # Set where text goes for good, though no record or relation does.
    erases_text: bool = False
    # The deleted ids that go with their whole project, and not for what they say.
    with_project: set[str] = Factory(set)
    # The deleted ids whose adding is undone. Their words stay free to come again.
    withdrawn: set[str] = Factory(set)
    # The deleted ids that an overwrite replaces. They leave no tombstone.
    overwritten: set[str] = Factory(set)
    # Set by an import that is told to bring back what was deleted for good.
    revives: bool = False
    # The lineages that the log of deletions must hear of.
    tombstones: list[LineageRow] = Factory(list)
    # Set where the batch already holds all the lineages that it should.
    is_stamped: bool = False
    # What a sync brings, each with the lineage that it keeps.
    arrived: dict[str, Entry] = Factory(dict)
    _sought_ids: set[str] = Factory(set)
    _sought_names: set[tuple[str, str]] = Factory(set)

    def note(self, record: R) -> R:
        """Remember a record that was read from `store`."""
        self.stored[record.id] = record
        return record

    async def load(self, ids: Iterable[str]) -> None:
        """Add to `stored` those of the records that exist."""
        if unread := set(ids) - self.stored.keys() - self._sought_ids:
            self._sought_ids |= unread
            self.stored |= {record.id: record for record in await records_by_id(self.store, unread)}

    async def holders(self, record_type: type[R], names: Sequence[str]) -> list[R]:
        """The stored, live records that hold any of these unique names, in any project."""
        if unread := [name for name in names if (record_type.kind, name) not in self._sought_names]:
            self._sought_names.update((record_type.kind, name) for name in unread)
            for record in await self.store.records(record_type.kind).find(holding_names(record_type, unread)):
                self.note(record)
        wanted = set(names)
        live = (one for one in self.stored.values() if isinstance(one, record_type) and not one.archived)
        return [record for record in live if wanted.intersection(record.unique_names)]

    def new_id(self, kind: str) -> str:
        record_id = self.ids.new(kind)
        self._sought_ids.add(record_id)
        self.new_ids.add(record_id)
        return record_id

    def stamp(self, kind: str) -> dict[str, Any]:
        """The fields that every new record and relation starts with."""
        return self.draft() | {"id": self.new_id(kind)}

    def draft(self) -> dict[str, Any]:
        """The same for a record that is only compared with stored ones."""
        return {
            "id": "",
            "created_at": self.now,
            "updated_at": self.now,
            "author": self.author,
            "project": self.scope.home,
        }

    def add(self, record: R) -> R:
        self.batch.put(record)
        if not record.archived:
            self.to_embed[record.id] = record
        return record

    def replace(self, old: R, new: R) -> None:
        """Put `new` in the place of `old`, keeping no version."""
        self.batch.put(new)
        if old.searched_texts != new.searched_texts:
            if (old.main_text, old.extra_text) == (new.main_text, new.extra_text) and new.id not in self.to_embed:
                self.redescribed[new.id] = old
            self.batch.embeddings[new.id] = None
            self.to_embed[new.id] = new

    def mark(self, record: R, **fields: Any) -> R:
        """Change a record's state, not its words, so no version is kept."""
        marked = evolve(record, updated_at=self.now, **fields)
        self.batch.put(marked)
        return marked

    def keep_version(self, record: R) -> R:
        version = evolve(record, id=self.new_id(record.kind), archived=True, version_of=record.id)
        self.batch.put(version)
        return version

    async def revise(self, old: R, new: R, entity_ids: Iterable[str] | None = None) -> R | None:
        """Put `new` in the place of `old`, and return the version that keeps `old` with its mentions.

        A new subject or cues alone change no date and no author, and need no version where `old` had none.
        """
        mentions = [] if self.note(old).kind == "entity" else await self.store.graph.mentions([old.id])
        mentioned = {mention.entity_id for mention in mentions}
        wanted = mentioned if entity_ids is None else await self.with_unseen(mentioned, set(entity_ids))
        undated = evolve(new, updated_at=old.updated_at, author=old.author)
        is_described = wanted == mentioned and descriptors.is_redescribed(old, undated)
        self.replace(old, undated if is_described else evolve(new, updated_at=self.now, author=self.author))
        if is_described and not descriptors.is_any_lost(old, new):
            return None
        version = self.keep_version(old)
        self.link(version.id, mentioned)
        if entity_ids is not None:
            self.batch.unlinked.update(mentions)
            self.link(old.id, wanted)
        return version

    async def with_unseen(self, mentioned: set[str], wanted: set[str]) -> set[str]:
        """Nobody is shown the mention of an archived entity, so an edit that leaves it out does not mean it."""
        await self.load(mentioned - wanted)
        return wanted | {key for key in mentioned - wanted if key in self.stored and self.stored[key].archived}

    def relinked_adrs(self) -> list[Adr]:
        """The ADRs in the batch whose `supersedes` link is new."""
        adrs = [record for record in self.batch.records.values() if isinstance(record, Adr) and record.supersedes]
        return [
            adr for adr in adrs if adr.id not in self.stored or self.stored[adr.id].predecessor_id != adr.supersedes
        ]

    def link(self, record_id: str, entity_ids: Iterable[str]) -> None:
        self.batch.linked.update(Mention(record_id, entity_id) for entity_id in entity_ids)
