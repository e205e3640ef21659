"""Decides what becomes of each imported record. Merging the same snapshot again changes nothing."""

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import Any

from attrs import define, evolve

from memport.domain.model import attributes
from memport.domain.model.records import LINK_FIELDS, is_id
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.records.relations import identity
from memport.domain.services.unit_of_work import UnitOfWork
from memport.ports import Adr, Entity, Mention, Record, Relation, Skill


@define
class Counts:
    """Of records, not edges. A match is one conflict, and one skipped or updated."""

    created: int = 0
    updated: int = 0
    skipped: int = 0
    conflicts: int = 0


class Merge:
    def __init__(self, uow: UnitOfWork, target: Snapshot, incoming: Snapshot, *, update: bool) -> None:
        self._uow = uow
        self._target = target
        self._incoming = incoming
        self._update = update
        self._existing = {record.id: record for record in target.records}
        self._by_hash: dict[tuple[str, str], list[Record]] = defaultdict(list)
        for record in target.records:
            self._by_hash[record.kind, record.content_hash].append(record)
        # From incoming ids to the records that they match, and to their ids in the target.
        self._matches: dict[str, Record] = {}
        self._ids: dict[str, str] = {}
        self._numbers: dict[str, int] = {}
        self._counts = Counts()

    def run(self) -> Counts:
        self._match_current_records()
        self._assign_ids(record for record in self._incoming.records if record.version_of is None)
        self._match_versions()
        self._assign_ids(record for record in self._incoming.records if record.version_of is not None)
        self._number_adrs()
        for record in self._incoming.records:
            self._merge(self._translated(record), self._matches.get(record.id))
        self._keep_one_live_skill_per_name()
        self._keep_chains_true()
        self._merge_edges()
        return self._counts

    def _match_current_records(self) -> None:
        """By id where it is the same record, else by content. Twins each take a match of their own."""
        current = [record for record in self._incoming.records if record.version_of is None]
        for record in current:
            same_id = self._existing.get(record.id)
            if same_id and (same_id.content_hash == record.content_hash or _edited_apart(same_id, record)):
                self._matches[record.id] = same_id
        claimed = {match.id for match in self._matches.values()}
        unclaimed = {
            key: deque(sorted((one for one in records if one.id not in claimed), key=_liveliest_first))
            for key, records in self._by_hash.items()
        }
        for record in sorted(current, key=_liveliest_first):
            if record.id not in self._matches and (same := unclaimed.get((record.kind, record.content_hash))):
                self._matches[record.id] = same.popleft()
        if self._incoming.entities_match_by_name:
            live = [one for one in self._target.records if isinstance(one, Entity) and not one.archived]
            named = {key: entity for entity in live for key in entity.name_keys}
            for record in current:
                if isinstance(record, Entity) and record.id not in self._matches and record.name_keys[0] in named:
                    self._matches[record.id] = named[record.name_keys[0]]

    def _match_versions(self) -> None:
        for record in self._incoming.records:
            if record.version_of is not None:
                family = self._family(self._ids[record.version_of])
                same = self._by_hash.get((record.kind, record.content_hash), [])
                known = [
                    one
                    for one in same
                    if one.id == record.id or (self._family(one.id) == family and _same_words(one, record))
                ]
                if known:
                    self._matches[record.id] = min(known, key=lambda one: (one.id != record.id, one.version_of is None))

    def _family(self, record_id: str) -> str:
        record = self._existing.get(record_id)
        return record.version_of if record and record.version_of else record_id

    def _assign_ids(self, records: Iterable[Record]) -> None:
        for record in records:
            if match := self._matches.get(record.id):
                self._ids[record.id] = match.id
            elif is_id(record.id, record.kind) and record.id not in self._existing:
                self._ids[record.id] = record.id
            else:
                self._ids[record.id] = self._uow.ids.new(record.kind)

    def _number_adrs(self) -> None:
        """New ADRs follow the target's last. Into a library that never had one, they keep their numbers."""
        batch = self._uow.batch
        adrs = [one for one in self._incoming.records if isinstance(one, Adr) and one.version_of is None]
        fresh = self._target.last_adr_number == 0 and not any(isinstance(one, Adr) for one in self._target.records)
        last = (
            max([self._incoming.last_adr_number, *(adr.number for adr in adrs)])
            if fresh
            else self._target.last_adr_number
        )
        taken = set()
        for adr in sorted(adrs, key=lambda one: (one.number, one.decided_at)):
            if isinstance(match := self._matches.get(adr.id), Adr):
                self._numbers[adr.id] = match.number
            elif fresh and adr.number not in taken:
                self._numbers[adr.id] = adr.number
                taken.add(adr.number)
            else:
                last = self._numbers[adr.id] = last + 1
        batch.last_adr_number = max(batch.last_adr_number, last)

    def _translated(self, record: Record) -> Record:
        """The record with the target's ids and numbers."""
        fields: dict[str, Any] = {"id": self._ids[record.id]}
        for field in LINK_FIELDS[record.kind]:
            if linked := getattr(record, field):
                fields[field] = self._family(self._ids[linked])
        if isinstance(record, Adr):
            fields["number"] = self._numbers[record.version_of or record.id]
        unchanged = all(getattr(record, field) == value for field, value in fields.items())
        return record if unchanged else evolve(record, **fields)

    def _merge(self, record: Record, match: Record | None) -> None:
        if match is None:
            self._counts.created += 1
            self._uow.add(record)
            return
        self._counts.conflicts += 1
        self._counts.updated += self._update
        self._counts.skipped += not self._update
        if self._incoming.entities_match_by_name and isinstance(record, Entity) and isinstance(match, Entity):
            self._fill_in(match, record)
            return
        # An earlier version never replaces anything, and only a skill comes back from being one.
        if record.version_of or (match.version_of and (record.archived or not isinstance(record, Skill))):
            return
        if not self._update:
            if record.content_hash != match.content_hash:
                self._keep_as_version(record)
            return
        # A partial export leaves out links to what it does not carry. That does not undo them.
        links = {field: getattr(record, field) or getattr(match, field) for field in LINK_FIELDS[record.kind]}
        links |= {"version_of": None} | (
            {"superseded_by": None} if "superseded_by" in links and not record.archived else {}
        )
        updated = evolve(record, created_at=match.created_at, author=record.author or match.author, **links)
        if evolve(updated, updated_at=match.updated_at) != match:
            if not _same_words(match, updated):
                self._keep_as_version(match)
            self._uow.replace(match, evolve(updated, updated_at=max(record.updated_at, match.updated_at)))

    def _fill_in(self, entity: Entity, namesake: Entity) -> None:
        """Another tool's entity adds a type and attributes where ours has none, and takes nothing away."""
        entity_type = namesake.entity_type if entity.entity_type == "concept" else entity.entity_type
        own = attributes.load(entity.attributes)
        filled = evolve(
            entity,
            entity_type=entity_type,
            attributes=attributes.encode(own | attributes.load(namesake.attributes) | own),
        )
        if filled != entity:
            self._uow.mark(filled)

    def _keep_as_version(self, record: Record) -> None:
        """The side that loses a conflict loses no words."""
        same = self._by_hash.get((record.kind, record.content_hash), [])
        if not any(one.version_of == record.id and _same_words(one, record) for one in same):
            self._uow.keep_version(record)

    def _keep_one_live_skill_per_name(self) -> None:
        skills = {key: one for key, one in self._merged().items() if isinstance(one, Skill)}
        imported = {
            self._ids[one.id]: one for one in self._incoming.records if isinstance(one, Skill) and not one.archived
        }
        by_name = defaultdict(list)
        for skill in skills.values():
            if not skill.archived:
                by_name[skill.name].append(skill)
        for rivals in by_name.values():
            preferred = imported if self._update else self._existing
            winner = max(
                rivals, key=lambda one: (one.id in preferred, (imported.get(one.id) or one).updated_at, one.id)
            )
            losers = {skill.id for skill in rivals} - {winner.id}
            self._counts.conflicts += len(losers) if any(one.id not in self._existing for one in rivals) else 0
            for skill in skills.values() if losers else ():
                if skill.id in losers or skill.version_of in losers or (skill.version_of and skill.id == winner.id):
                    self._uow.batch.put(evolve(skill, archived=True, version_of=winner.id))
                    self._uow.to_embed.pop(skill.id, None)

    def _keep_chains_true(self) -> None:
        """An ADR that an imported one supersedes says so, and no chain closes into a cycle."""
        batch = self._uow.batch
        adrs = {key: one for key, one in self._merged().items() if isinstance(one, Adr) and one.version_of is None}
        for adr in [one for one in adrs.values() if one.id in batch.records and one.supersedes]:
            seen, older = set(), adr.supersedes
            while older and older != adr.id and older not in seen:
                seen.add(older)
                older = adrs[older].supersedes if older in adrs else None
            if older == adr.id:
                batch.records[adr.id] = adrs[adr.id] = evolve(adrs[adr.id], supersedes=None)
            elif adr.id not in self._existing and adr.supersedes in self._existing:
                old = adrs[adr.supersedes]
                if old.status != "superseded":
                    adrs[old.id] = self._uow.mark(old, status="superseded")

    def _merged(self) -> dict[str, Record]:
        return self._existing | self._uow.batch.records

    def _merge_edges(self) -> None:
        batch = self._uow.batch
        mentions = {
            Mention(self._ids[one.record_id], self._family(self._ids[one.entity_id])) for one in self._incoming.mentions
        }
        batch.linked |= mentions.difference(self._target.mentions)
        relations = {identity(relation): relation for relation in self._target.relations}
        taken = {relation.id for relation in self._target.relations}
        for relation in self._incoming.relations:
            from_id, to_id = (self._family(self._ids[end]) for end in (relation.from_id, relation.to_id))
            relation = evolve(relation, from_id=from_id, to_id=to_id)
            if known := relations.get(identity(relation)):
                updated = evolve(known, attributes=relation.attributes, archived=relation.archived)
                if self._update and updated != known and relation.attributes != attributes.NONE:
                    batch.put(updated)
                continue
            if not is_id(relation.id, Relation.kind) or relation.id in taken:
                relation = evolve(relation, id=self._uow.ids.new(Relation.kind))
            relations[identity(relation)] = relation
            taken.add(relation.id)
            batch.put(relation)


def _edited_apart(one: Record, other: Record) -> bool:
    """Two states of one record: born together, last changed at different times."""
    return one.version_of is None and one.created_at == other.created_at and one.updated_at != other.updated_at


def _same_words(one: Record, other: Record) -> bool:
    return (one.main_text, one.extra_text, one.attributes) == (other.main_text, other.extra_text, other.attributes)


def _liveliest_first(record: Record) -> tuple[bool, bool]:
    return record.version_of is not None, record.archived
