"""A library as the peer of one project sees it: that project's entries, with nothing that tells of any other.

They do not name the project either, so each side keeps its own name for it, and neither can move the other's records.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import count
from typing import Any

from attrs import evolve

from memport.domain.model import provenance
from memport.domain.model.lineages import parts, tombstones
from memport.domain.model.lineages.lineage import Entry, Item, home_mark
from memport.domain.model.merges import notes
from memport.domain.model.projects import ProjectScope
from memport.domain.model.records import DESCRIBED_IN
from memport.domain.services.projects import markers
from memport.domain.services.reading.entries import read_entries
from memport.domain.services.sync import stand_ins
from memport.domain.services.sync.neighbours import named_by
from memport.ports import Entity, LibraryStore, OneOf, Record, Relation

ENDS = ("from_id", "to_id")
# These name projects.
UNSHARED_PARTS = (parts.PROJECT, parts.STOPS)


def stays_at_home(item: Item) -> bool:
    """A library's notes to itself, such as a project's former names, or which project described what."""
    if isinstance(item, Relation):
        return notes.opened(item)[0].relation_type == DESCRIBED_IN
    if markers.is_private(item):
        return True
    return isinstance(item, Entity) and item.id == markers.id_of(item.name)


def _is_personal(item: Item) -> bool:
    """What came unasked from one person's work in a project, and is not the team's to read."""
    if not (isinstance(item, Record) and item.project):
        return False
    known = provenance.of(item)
    return item.is_conversation or bool(known and known.places and all(one.is_personal for one in known.places))


class ProjectView:
    def __init__(self, store: LibraryStore, scope: ProjectScope, known: Mapping[str, Entry] | None = None) -> None:
        """`known` spares reading what the caller has read."""
        self.store, self.scope, self.known = store, scope, dict(known or {})
        self._loaded: set[str] = set()
        self._described_elsewhere: set[str] = set()
        self._home_marks: set[str] | None = None
        # By a name's key, the project's live entity that holds it.
        self._holders: dict[str, str] = {}
        # By the id of an entity that is outside, the one that the peer sees in its place.
        self._shown: dict[str, str] = {}
        self._stand_ins: dict[str, Entry] = {}

    async def load(self, ids: Iterable[str]) -> None:
        """Reads enough to tell whether these, and all that they name, are inside."""
        while unloaded := set(ids) - self._loaded:
            self._loaded |= unloaded
            if unread := unloaded - self.known.keys():
                self.known |= await read_entries(self.store, unread)
            found = [self.known[key] for key in sorted(unloaded & self.known.keys())]
            await self._look_at_entities([one.item for one in found if isinstance(one.item, Entity)])
            if self._home_marks is None and any(one.lineage.homes for one in found):
                names = [name for name in self.scope.reads if name]
                names += [former for name in names for former in await markers.former_names(self.store, name)]
                self._home_marks = set(map(home_mark, names))
            ids = named_by(found).union(*(one.lineage.apart for one in found))

    async def _look_at_entities(self, entities: list[Entity]) -> None:
        """Nothing says who wrote which part of a description, so one that another project has added to stays here."""
        if own := [one for one in entities if self.scope.includes(one.project)]:
            where = [OneOf("from_id", [one.id for one in own]), OneOf("relation_type", [DESCRIBED_IN])]
            loops = await self.store.graph.relations.find(where)
            self._described_elsewhere.update(one.from_id for one in loops if not self.scope.includes(one.project))
            self.note_holders(one for one in own if one.id not in self._described_elsewhere)

    def note_holders(self, entities: Iterable[Entity]) -> None:
        for entity in entities:
            for key in () if entity.archived else entity.name_keys:
                self._holders[key] = min(entity.id, self._holders.get(key, entity.id))

    def is_outside(self, key: str | None) -> bool:
        """False too for an id that the library has never heard of."""
        if (entry := self.known.get(key or "")) is None:
            return False
        item, lineage = entry.item, entry.lineage
        if item is None:
            # To forget a project is to give up one's own copy of it.
            was_inside = lineage.homes & (self._home_marks or set()) if lineage.homes else self.scope.includes(None)
            return not was_inside or tombstones.went_with_its_project(lineage)
        return (
            not self.scope.includes(item.project)
            or stays_at_home(item)
            or _is_personal(item)
            or key in self._described_elsewhere
            or self.is_outside(entry.version_of)
            or (isinstance(item, Relation) and notes.is_note(item) and self.is_outside(item.from_id))
        )

    async def find_stand_ins(self, entity_ids: Collection[str]) -> None:
        await self.load(entity_ids)
        for key in sorted(entity_ids):
            entity = self.known[key].item if self.is_outside(key) and key not in self._shown else None
            if isinstance(entity, Entity):
                self._shown[key] = self._holders.get(entity.name_keys[0]) or await self._stand_in(entity)

    async def _stand_in(self, entity: Entity) -> str:
        for generation in count():
            entry = stand_ins.stand_in(entity, generation)
            await self.load([entry.id])
            if entry.id not in self.known:
                break
        return self._stand_ins.setdefault(entry.id, entry).id

    def shown_as(self, entity_id: str) -> str:
        return self._shown.get(entity_id, entity_id)

    def mentions_by_shown_id(self, entry: Entry) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for key in sorted(entry.lineage.mentions):
            groups[self.shown_as(key)].append(key)
        return dict(groups)

    async def show(self, ids: Iterable[str]) -> dict[str, Entry]:
        """Those that are inside, as the peer sees them."""
        items = {key: self.known[key].item if key in self.known else None for key in ids}
        candidates = [key for key, item in items.items() if item is None or self.scope.includes(item.project)]
        await self.load(candidates)
        inside = [self.known[key] for key in candidates if key in self.known and not self.is_outside(key)]
        await self.find_stand_ins({key for one in inside for key in one.entity_ids})
        return {one.id: self._outward(one) for one in inside}

    async def named_by(self, shown: Iterable[Entry]) -> list[Entry]:
        """The entities that these name, as the peer sees them."""
        ids = {key for one in shown for key in one.entity_ids}
        found = await self.show(ids - self._stand_ins.keys()) | self._stand_ins
        return [found[key] for key in sorted(ids & found.keys())]

    def keeping_mentions(self, shown: Entry, theirs: Entry, named: Iterable[Entry]) -> Entry:
        """With the peer's ids beside ours. Else two libraries that each take two names for one would correct each
        other for ever."""
        kept = {
            one.id: one
            for one in named
            if one.item and one.id in theirs.lineage.mentions and one.id not in shown.lineage.mentions
        }
        kept = {key: one for key, one in kept.items() if key not in self.known or self.known[key].item}
        self._stand_ins |= kept
        mentions = {key: theirs.lineage.mentions[key] for key in kept} | dict(shown.lineage.mentions)
        return evolve(shown, lineage=evolve(shown.lineage, mentions=mentions)) if shown.item else shown

    def _outward(self, entry: Entry) -> Entry:
        item, lineage = (
            entry.item,
            evolve(entry.lineage, life=entry.lineage.life - entry.lineage.forgotten, forgotten=0),
        )
        if item is None:
            return evolve(entry, lineage=evolve(lineage, said=tuple(sorted({*lineage.said} - lineage.homes))))
        fields: dict[str, Any] = {"project": None} | ({"stopped_in": ()} if isinstance(item, Record) else {})
        if isinstance(item, Relation):
            fields |= {end: self.shown_as(getattr(item, end)) for end in ENDS}
        elif isinstance(item, Entity) and markers.spent_adr_number(item):
            fields["name"] = item.entity_type
        else:
            fields |= {field: None for field in item.links if self.is_outside(getattr(item, field))}
        lineage = evolve(
            lineage,
            parts={part: clock for part, clock in lineage.parts.items() if part not in UNSHARED_PARTS},
            mentions={
                shown: stand_ins.as_one_count(lineage.mentions[key] for key in ids)
                for shown, ids in self.mentions_by_shown_id(entry).items()
            },
            apart=tuple(key for key in lineage.apart if key in self.known and not self.is_outside(key)),
        )
        return Entry(entry.id, evolve(item, **fields), lineage)
