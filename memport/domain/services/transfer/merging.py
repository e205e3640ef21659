"""Decides what becomes of each imported record. Merging the same snapshot again changes nothing."""

from collections.abc import Iterable
from typing import Any

from attrs import Factory, asdict, define, evolve

from memport.domain.model import attributes, descriptors, invariants, provenance, skill_keys
from memport.domain.model.projects import EVERYWHERE, label
from memport.domain.model.records import UNTYPED, entities_by_record, is_id
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.deleting.deleted import Deleted, count_of, without
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects.markers import is_marker, note_description, outdates
from memport.domain.services.reading.scopes import shows_its_ends
from memport.domain.services.transfer import source_triggers
from memport.domain.services.transfer.adr_numbers import numbers_for
from memport.domain.services.transfer.destinations import Destination
from memport.domain.services.transfer.file_matching import id_in_library
from memport.domain.services.transfer.matching import Matches, edited_apart
from memport.ports import Adr, Entity, Mention, Record, Relation, Skill


@define
class Counts:
    """Of records, not edges. A match is one conflict, and one skipped or updated.

    A file or line that a reader left out is also one skipped.
    """

    created: int = 0
    updated: int = 0
    skipped: int = 0
    conflicts: int = 0
    # Secrets and private parts that were taken out.
    masked: int = 0
    # What was left out, since it had been deleted for good.
    left_deleted: int = 0
    # By `projects.label`, how many of its records are now there. Entities are shared, and not counted.
    projects: dict[str, int] = Factory(dict)

    def as_json(self) -> dict[str, Any]:
        """A library that has no projects gets mem-port's counts."""
        counts = asdict(evolve(self, projects={}) if self.projects.keys() == {EVERYWHERE} else self)
        return {name: one for name, one in counts.items() if one or name not in ("masked", "left_deleted", "projects")}


class Merge:
    def __init__(
        self,
        uow: UnitOfWork,
        target: Snapshot,
        incoming: Snapshot,
        deleted: Deleted,
        *,
        update: bool,
        destination: Destination | None = None,
        counts: Counts | None = None,
    ) -> None:
        """The parts of one import share their `counts`."""
        self._uow = uow
        self._destination = destination or Destination()
        self._deleted = deleted
        self._target = target
        self._incoming = incoming
        self._update = update
        self._matches = self._match()
        self._existing = self._matches.existing
        # From incoming ids to the ids and ADR numbers that those records have in the library.
        self._ids: dict[str, str] = {}
        self._numbers: dict[str, int] = {}
        # The entities that each record mentions, all by their ids in the library.
        self._stored_mentions = entities_by_record(target.mentions)
        self._counts = counts or Counts()
        # Incoming records whose match must not get their text.
        self._barred: set[str] = set()
        self.notes: list[str] = []
        self._current_of = {one.id: one.version_of for one in incoming.records if one.version_of}
        # What the library's versions say, each with the id of its current record.
        self._versions = {(one.version_of, _kept(one)) for one in target.records if one.version_of}

    def _match(self) -> Matches:
        return Matches(self._target, self._incoming, self._destination, update=self._update)

    def run(self) -> Counts:
        self._leave_out_deleted()
        current = [record for record in self._incoming.records if record.version_of is None]
        self._assign_ids(current)
        self._numbers = numbers_for(self._incoming, self._matches.of, self._target, self._uow.batch)
        mentions = entities_by_record(
            Mention(one.record_id, self._linked(one.entity_id)) for one in self._incoming.mentions
        )
        for record in current:
            if record.id not in self._barred:
                (self._merge_part if record.whole_id else self._merge)(record, mentions.get(record.id, set()))
        self._keep_one_skill_per_name()
        self._merge_versions(mentions)
        self._cut_cycles()
        self._merge_relations()
        self._show_entities(current)
        for record in current:
            if not (isinstance(record, Entity) or record.whole_id or record.id in self._barred):
                name = label(self._project_of(record))
                self._counts.projects[name] = self._counts.projects.get(name, 0) + 1
        return self._counts

    def _leave_out_deleted(self) -> None:
        if not self._deleted.lineages:
            return
        found = {one.id for one in self._incoming.records if self._is_deleted(one)}
        self._counts.left_deleted += count_of(self._incoming, found)
        self._barred = found & self._matches.of.keys()
        self._incoming = without(self._incoming, found - self._barred)

    def _is_deleted(self, record: Record) -> bool:
        deleted, match = self._deleted, self._matches.of.get(record.version_of or record.id)
        if deleted.has_text(record) or (match and deleted.erased_parts(record, match.id)):
            return True
        # Skills of one name get one id, whichever folder they are from.
        has_own_id = self._incoming.is_export or not isinstance(record, Skill)
        is_new = match is None or bool(record.version_of)
        return is_new and has_own_id and deleted.has_id(id_in_library(record, self._incoming))

    def _linked(self, incoming_id: str) -> str:
        """The id of the library's current record for an incoming one, which is what a link must name."""
        record_id = self._ids[self._current_of.get(incoming_id, incoming_id)]
        return (record_id in self._existing and self._existing[record_id].version_of) or record_id

    def _assign_ids(self, records: Iterable[Record]) -> None:
        for record in records:
            if match := self._matches.of.get(record.id):
                self._ids[record.id] = match.id
            elif is_id(own := id_in_library(record, self._incoming), record.kind) and self._is_free(own):
                self._ids[record.id] = own
            else:
                self._ids[record.id] = self._uow.new_id(record.kind)

    def _is_free(self, record_id: str) -> bool:
        return record_id not in self._existing and not self._deleted.has_id(record_id)

    def _project_of(self, record: Record) -> str | None:
        """A match stays where it is, since the user may have put it there."""
        return self._matches.of.get(record.version_of or record.id, record).project

    def _translated(self, record: Record) -> Record:
        """The record with the target's ids, numbers and projects."""
        fields: dict[str, Any] = {"id": self._ids[record.id], "project": self._project_of(record)}
        for field in record.all_links():
            if linked := getattr(record, field):
                fields[field] = self._linked(linked)
        if isinstance(record, Adr):
            fields["number"] = self._numbers[record.version_of or record.id]
        if isinstance(record, Entity) and not record.archived:
            fields["aliases"] = self._matches.free_aliases(record)
        unchanged = all(getattr(record, field) == value for field, value in fields.items())
        return record if unchanged else evolve(record, **fields)

    def _merge(self, incoming: Record, entity_ids: set[str]) -> None:
        record, match = self._translated(incoming), self._matches.of.get(incoming.id)
        if match is None:
            self._counts.created += not is_marker(record)
            self._uow.link(self._uow.add(record).id, entity_ids)
            return
        if is_marker(match):
            if outdates(record, match):
                self._uow.batch.put(record)
            return
        self._count_conflict()
        if self._incoming.folder and (known := provenance.of(match)):
            # A folder of ADRs says nothing of the repository that they were imported with.
            record = provenance.stamped(record, known)
        if (
            self._incoming.folder
            and not match.version_of
            and (completed := skill_keys.completed(match, record)) != match
        ):
            self._uow.batch.put(match := completed)
        if incoming.id in self._matches.additions and isinstance(record, Entity):
            self._fill_in(record)
        elif match.version_of and (record.archived or not isinstance(record, Skill)):
            # The library has moved on from this text. Only a skill comes back from being a version.
            return
        elif self._update:
            self._take_theirs(match, record, entity_ids)
        elif record.content_hash != match.content_hash:
            self._keep_as_version(record, entity_ids)
        else:
            self._describe(match, record)
            if not edited_apart(match, incoming):
                self._add_mentions(match.id, entity_ids)

    def _merge_part(self, incoming: Record, entity_ids: set[str]) -> None:
        """A conversation counts once, however many turns it has."""
        counts, self._counts = self._counts, Counts()
        self._merge(incoming, entity_ids)
        self._counts = counts

    def _describe(self, ours: Record, theirs: Record) -> None:
        """It gets the descriptors that it lacks, unless it has had them and given them up."""
        if (filled := descriptors.filled(ours, theirs)) != ours and (ours.id, _kept(theirs)) not in self._versions:
            self._uow.replace(ours, filled)

    def _count_conflict(self) -> None:
        self._counts.conflicts += 1
        self._counts.updated += self._update
        self._counts.skipped += not self._update

    def _merge_versions(self, mentions: dict[str, set[str]]) -> None:
        """A version comes along unless its record says or once said the same. That is judged on the merged library."""
        versions = [record for record in self._incoming.records if record.version_of]
        merged = self._merged() if versions else {}
        said = {
            (invariants.current_id(one, merged), _kept(one))
            for one in merged.values()
            if one.id in self._existing or one.version_of
        }
        for version in versions:
            family = invariants.current_id(merged[self._ids[str(version.version_of)]], merged)
            same_id = self._existing.get(version.id)
            if (family, _kept(version)) in said or (same_id and same_id.content_hash == version.content_hash):
                self._count_conflict()
            else:
                self._assign_ids([version])
                self._merge(version, mentions.get(version.id, set()))

    def _take_theirs(self, ours: Record, theirs: Record, entity_ids: set[str]) -> None:
        # A partial export leaves out links to what it does not carry. That does not undo them.
        links = {field: getattr(theirs, field) or getattr(ours, field) for field in theirs.all_links()}
        links |= {"version_of": None} | (
            {"superseded_by": None} if "superseded_by" in links and not theirs.archived else {}
        )
        # Nor does a source that knows no descriptors.
        from_file, theirs = theirs, descriptors.filled(theirs, ours)
        theirs = evolve(theirs, stopped_in=theirs.stopped_in or ours.stopped_in)
        if self._incoming.folder and (source_triggers.globs_of(ours) or source_triggers.globs_of(theirs)):
            theirs = self._with_own_triggers(ours, theirs, from_file)
        updated = evolve(theirs, created_at=ours.created_at, author=theirs.author or ours.author, **links)
        mentioned = self._stored_mentions.get(ours.id, set())
        # Another tool's file cannot name our entities, so its silence about them removes nothing.
        dropped = set() if self._incoming.entities_match_by_name else mentioned - entity_ids
        if dropped or ours.words != updated.words or descriptors.is_any_lost(ours, updated):
            self._keep_as_version(ours, mentioned)
        if evolve(updated, updated_at=ours.updated_at) != ours:
            self._uow.replace(ours, evolve(updated, updated_at=max(theirs.updated_at, ours.updated_at)))
        self._uow.batch.unlinked.update(Mention(ours.id, entity_id) for entity_id in dropped)
        self._add_mentions(ours.id, entity_ids)

    def _with_own_triggers(self, ours: Record, theirs: Record, from_file: Record) -> Record:
        if known := provenance.of(ours):
            given = known.triggers
            theirs = provenance.stamped(theirs, evolve(known, triggers=from_file.applies_to))
        else:
            versions = (one for one in self._target.records if one.version_of == ours.id)
            given = source_triggers.last_given([*sorted(versions, key=lambda one: one.updated_at), ours])
        return evolve(theirs, applies_to=source_triggers.followed(ours, from_file, given))

    def _add_mentions(self, record_id: str, entity_ids: set[str]) -> None:
        self._uow.link(record_id, entity_ids - self._stored_mentions.get(record_id, set()))

    def _fill_in(self, namesake: Entity) -> None:
        """The namesake adds a type, a summary and attributes where our entity has none, and takes nothing away."""
        entity = self._uow.batch.records.get(namesake.id) or self._existing[namesake.id]
        assert isinstance(entity, Entity)
        own = attributes.load(entity.attributes)
        filled = evolve(
            entity,
            entity_type=namesake.entity_type if entity.entity_type == UNTYPED else entity.entity_type,
            summary=entity.summary or namesake.summary,
            attributes=attributes.encode(own | attributes.load(namesake.attributes) | own),
        )
        if filled != entity:
            self._uow.replace(entity, evolve(filled, updated_at=self._uow.now))
        if not self._incoming.entities_match_by_name and _says_more(namesake, filled):
            self._keep_as_version(namesake, set())

    def _keep_as_version(self, record: Record, entity_ids: set[str]) -> None:
        """Keeps the side that lost a conflict as a version, unless one says the same already."""
        if (record.id, _kept(record)) not in self._versions:
            self._versions.add((record.id, _kept(record)))
            self._uow.link(self._uow.keep_version(record).id, entity_ids)

    def _keep_one_skill_per_name(self) -> None:
        """Of the active skills of one name, `on_conflict` picks one, and the others become its versions."""
        skills = {key: one for key, one in self._merged().items() if isinstance(one, Skill)}
        live = (one for one in self._incoming.records if isinstance(one, Skill) and not one.archived)
        imported = {self._ids[one.id]: one for one in live}
        preferred = imported if self._update else self._existing
        for rivals in invariants.name_clashes(skills).values():
            winner = max(
                rivals, key=lambda one: (one.id in preferred, (imported.get(one.id) or one).updated_at, one.id)
            )
            self._counts.conflicts += len(rivals) - 1 if any(one.id not in self._existing for one in rivals) else 0
            for loser in (one for one in rivals if one is not winner):
                self._uow.batch.put(evolve(loser, archived=True, version_of=winner.id))
                self._uow.to_embed.pop(loser.id, None)

    def _cut_cycles(self) -> None:
        """Drops an imported link that would close a cycle, as when two libraries supersede in opposite ways."""
        for adr in invariants.cycle_closers(self._uow.relinked_adrs(), self._merged()):
            self._uow.batch.put(evolve(adr, supersedes=None))

    def _merged(self) -> dict[str, Record]:
        return self._existing | self._uow.batch.records

    def _merge_relations(self) -> None:
        stored = {relation.identity: relation for relation in self._target.relations}
        by_id = {relation.id: relation for relation in self._target.relations}
        taken = set(by_id)
        incoming: dict[tuple[str, ...], Relation] = {}
        # Where two become one, as when their ends do, a live one wins.
        for relation in sorted(self._incoming.relations, key=lambda one: one.archived):
            relation = evolve(relation, from_id=self._linked(relation.from_id), to_id=self._linked(relation.to_id))
            if (same_id := by_id.get(relation.id)) and not self._destination.is_chosen:
                moved = evolve(relation, project=same_id.project)
                relation = moved if moved.identity == same_id.identity else relation
            first = incoming.setdefault(relation.identity, relation)
            if first is not relation:
                merged = attributes.load(relation.attributes) | attributes.load(first.attributes)
                incoming[relation.identity] = evolve(first, attributes=attributes.encode(merged))
        for key, relation in incoming.items():
            if known := stored.get(key):
                self._update_relation(known, relation)
                continue
            if self._deleted.has_id(relation.id) or self._deleted.has_text(relation):
                self._counts.left_deleted += 1
                continue
            if not is_id(relation.id, Relation.kind) or relation.id in taken:
                relation = evolve(relation, id=self._uow.new_id(Relation.kind))
            taken.add(relation.id)
            self._uow.batch.put(relation)

    def _show_entities(self, records: Iterable[Record]) -> None:
        """A project goes on seeing an entity that it only described, though the library has that from another."""
        relations = (*self._target.relations, *self._uow.batch.relations.values())
        shown = {(end, one.project) for one in relations if shows_its_ends(one) for end in (one.from_id, one.to_id)}
        mentioned = {mention.entity_id for mention in self._incoming.mentions}
        for entity in (one for one in records if isinstance(one, Entity) and not (one.archived or one.id in mentioned)):
            key = self._linked(entity.id)
            if self._project_of(entity) not in (None, entity.project) and (key, entity.project) not in shown:
                note_description(self._uow, key, entity.project)
                shown.add((key, entity.project))

    def _update_relation(self, ours: Relation, theirs: Relation) -> None:
        # Some formats have no attributes, so their absence removes nothing.
        text = ours.attributes if theirs.attributes == attributes.NONE else theirs.attributes
        updated = evolve(ours, attributes=text, archived=theirs.archived)
        if self._update and self._deleted.erased_parts(theirs, ours.id):
            self._counts.left_deleted += 1
        elif self._update and updated != ours:
            self._uow.batch.put(evolve(updated, updated_at=max(theirs.updated_at, ours.updated_at)))


def _kept(record: Record) -> tuple[object, ...]:
    """All that a version exists to keep."""
    return *record.words, *descriptors.values_of(record).items()


def _says_more(namesake: Entity, entity: Entity) -> bool:
    return (
        namesake.entity_type not in (UNTYPED, entity.entity_type)
        or namesake.summary not in (None, entity.summary)
        or not set(namesake.name_keys) <= set(entity.name_keys)
        or any(
            attributes.load(entity.attributes)[key] != own for key, own in attributes.load(namesake.attributes).items()
        )
    )
