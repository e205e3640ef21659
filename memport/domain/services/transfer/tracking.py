"""Merges a snapshot whose records follow their source: what changed there is updated, and nothing else is touched."""

from collections import defaultdict
from typing import Any

from attrs import evolve

from memport.domain.model import provenance, skill_keys
from memport.domain.model.errors import quoted
from memport.domain.model.provenance import Provenance, said_digest, stamped, text_digest
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.deleting.deleted import Deleted, without
from memport.domain.services.library import following_turns
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.transfer import source_triggers, source_turns
from memport.domain.services.transfer.aliases import Aliases
from memport.domain.services.transfer.branches import WorkingTree
from memport.domain.services.transfer.destinations import Destination
from memport.domain.services.transfer.matching import Matches
from memport.domain.services.transfer.merging import Counts, Merge
from memport.domain.services.transfer.source_matching import SourceMatches
from memport.ports import Adr, Entity, Memory, Mention, Record, Skill


class TrackingMerge(Merge):
    """A source is compared with what it said last time, not with the record, so that edits in the library last."""

    def __init__(
        self,
        uow: UnitOfWork,
        target: Snapshot,
        incoming: Snapshot,
        deleted: Deleted,
        *,
        update: bool,
        destination: Destination,
        counts: Counts,
    ) -> None:
        origin = incoming.origin
        self._sources = SourceMatches(target, incoming, destination) if origin else None
        self._tree = WorkingTree(origin.revision, origin.root.folder) if origin else WorkingTree(None, "")
        # How many records this working tree has otherwise, or not at all, and may not change.
        self._outranked = 0
        self._stored_turns = source_turns.by_conversation(target)
        incoming, self._turns_before = source_turns.aligned(target, incoming)
        self._read_turns = source_turns.by_conversation(incoming)
        # The base class merges only the entities, which never replace ours.
        super().__init__(uow, target, incoming, deleted, update=False, destination=destination, counts=counts)
        self._follows = update
        self._earlier: dict[str, list[Record]] = defaultdict(list)
        for record in target.records:
            if record.version_of:
                self._earlier[record.version_of].append(record)
        names = {one.id: one.name_keys[0] for one in incoming.records if isinstance(one, Entity)}
        self._entity_names: dict[str, set[str]] = defaultdict(set)
        for mention in incoming.mentions:
            self._entity_names[mention.record_id].add(names[mention.entity_id])

    def _match(self) -> Matches:
        entities: list[Record] = [one for one in self._incoming.records if isinstance(one, Entity)]
        matches = Matches(self._target, evolve(self._incoming, records=entities), self._destination, update=False)
        for record in self._incoming.records:
            if self._sources and record.id in self._sources.pieces:
                match = self._sources.of.get(record.id)
            else:
                match = matches.existing.get(record.id)
            if match and match.kind == record.kind != Entity.kind and not (match.version_of or record.version_of):
                matches.of[record.id] = match
        return matches

    def _is_deleted(self, record: Record) -> bool:
        """What a file held stays deleted even if the file is edited."""
        if super()._is_deleted(record):
            return True
        if not (self._sources and record.id in self._sources.pieces) or record.id in self._matches.of:
            return False
        key = self._sources.pieces[record.id].key
        return any(self._deleted.has_file(one.path, key * one.holds_rules) for one in self._sources.files[record.id])

    def run(self) -> Counts:
        if self._sources:
            self._leave_out_outdated(self._sources)
        counts = super().run()
        self._add_aliases()
        if self._sources and self._follows:
            self._retire_rules(self._sources)
        if self._sources and self._sources.places.original and self._uow.batch.records:
            self._move_source(self._sources)
        if self._outranked and self._incoming.origin:
            self.notes.append(
                f"{self._incoming.origin.root.name}: {self._outranked:,} record(s) stay as the main line or another "
                "branch has them. To change them, commit on the main line and import that"
            )
        return counts

    def _add_aliases(self) -> None:
        entities = (one for one in self._incoming.records if isinstance(one, Entity) and one.id not in self._barred)
        if named := [one for one in entities if one.aliases]:
            aliases = Aliases(self._uow, self._target, self._destination.project)
            for entity in named:
                aliases.add(self._ids[entity.id], entity.aliases)
            self.notes += aliases.notes

    def _leave_out_outdated(self, sources: SourceMatches) -> None:
        """A working tree that is behind brings no rule that the main line has dropped since."""
        own = (known for known in sources.known.values() if sources.places.is_of_source(known))
        sightings = {(place.file, known.seen) for known in own if known.seen for place in known.places}
        behind = {
            file.name
            for file in sources.places.origin.files
            if file.holds_rules
            and self._tree.is_behind([seen for name, seen in sightings if name == file.name], [file.name])
        }
        outdated = {key for key in sources.pieces if key not in sources.of and behind.issuperset(self._files_of(key))}
        self._incoming = without(self._incoming, outdated)
        self._counts.skipped += len(outdated)

    def _files_of(self, incoming_id: str) -> list[str]:
        return [file.name for file in self._sources.files[incoming_id]] if self._sources else []

    def _merge(self, incoming: Record, entity_ids: set[str]) -> None:
        if isinstance(incoming, Entity) or incoming.version_of:
            super()._merge(incoming, entity_ids)
            return
        theirs, ours = self._translated(incoming), self._matches.of.get(incoming.id)
        if ours is None:
            self._counts.created += 1
            self._uow.link(self._uow.add(stamped(theirs, self._provenance(incoming.id, theirs))).id, entity_ids)
            self._follow_turns(incoming, theirs)
            return
        has_beginning = not self._turns_before.get(incoming.id)
        is_updated = self._follows and has_beginning and self._follow(ours, theirs, incoming.id, entity_ids)
        if not ours.archived and self._follow_turns(incoming, ours):
            latest = self._uow.batch.records.get(ours.id, ours)
            self._uow.batch.put(evolve(latest, updated_at=max(latest.updated_at, incoming.updated_at)))
            is_updated = True
        self._counts.conflicts += 1
        self._counts.updated += is_updated
        self._counts.skipped += not is_updated

    def _merge_part(self, incoming: Record, entity_ids: set[str]) -> None:
        """It has come with its conversation."""

    def _follow_turns(self, incoming: Record, ours: Record) -> bool:
        """A transcript that ends before the library's latest turn is an older copy, and only fills gaps."""
        stored = {one.id: one for one in self._stored_turns[ours.id]}
        read = [
            evolve(one, id=self._ids[one.id], conversation_id=ours.id, project=ours.project)
            for one in self._read_turns[incoming.id]
            if one.id in self._ids and one.id not in self._barred
        ]
        sent, before = {one.id for one in self._read_turns[incoming.id]}, self._turns_before.get(incoming.id, 0)
        others = [one for one in stored.values() if one.id not in sent and (one.turn or 1) > before]
        if not self._follows or any(one.occurred_at > incoming.updated_at for one in others):
            taken = {one.turn for one in stored.values()}
            return following_turns.follow(self._uow, stored, [one for one in read if one.turn not in taken])
        self._uow.batch.delete(*(one.id for one in others))
        return following_turns.follow(self._uow, stored, read) or bool(others)

    def _provenance(self, incoming_id: str, theirs: Record, known: Provenance | None = None) -> Provenance:
        entities = tuple(sorted(self._entity_names[incoming_id]))
        placed_in = known.placed_in if known else None
        if placed_in is None:
            # Where the user has moved it, that must go on showing.
            home = self._destination.project if self._sources else theirs.project
            placed_in = self._destination.placed_in(home)
        found = Provenance(
            said_digest(theirs), text_digest(theirs), entities=entities, placed_in=placed_in, triggers=theirs.applies_to
        )
        if not (self._sources and incoming_id in self._sources.pieces):
            return found
        return evolve(
            found,
            key=self._sources.pieces[incoming_id].key,
            is_rule=self._sources.files[incoming_id][0].holds_rules,
            places=self._sources.places.after(known, self._sources.files[incoming_id]),
            seen=self._tree.sighting(self._files_of(incoming_id)),
        )

    def _follow(self, ours: Record, theirs: Record, incoming_id: str, entity_ids: set[str]) -> bool:
        """Brings our record up to date with its source. Returns whether that changed what it says, or revived it."""
        known = provenance.of(ours)
        # Any later change of the record was the user's.
        comes_back = bool(known and ours.archived and known.left_at == ours.updated_at)
        if (ours.archived and not comes_back) or ours.project in self._destination.inherited:
            return False
        latest, names = self._provenance(incoming_id, theirs, known), self._files_of(incoming_id)
        if known and known.said == said_digest(skill_keys.as_read_before(theirs)) != latest.said:
            # The file is as 1.1.0 read it, so all that is new is what that did not keep.
            known = evolve(known, said=latest.said)
            self._uow.batch.put(ours := stamped(skill_keys.completed(ours, theirs), known))
        if known and names:
            says_the_same = (known.said, known.entities, known.triggers) == (
                latest.said,
                latest.entities,
                latest.triggers,
            )
            is_as_it_was = says_the_same and known.left_at is None
            if is_as_it_was:
                latest = evolve(latest, seen=self._tree.confirmed(known.seen, names))
            if self._is_outranked(ours, known, names):
                self._outranked += not is_as_it_was
                if is_as_it_was:
                    self._restamp(ours, evolve(known, seen=latest.seen))
                return False
        if not self._may_change(ours, known):
            if isinstance(ours, Skill) and latest.text not in (text_digest(ours), known and known.text):
                self.notes.append(f"The library has another skill called {quoted(ours.name)}, which was kept")
            elif known:
                self._restamp(ours, evolve(known, places=latest.places))
            return False
        if is_redated := _states_another_date(ours, theirs):
            self._uow.batch.put(ours := evolve(ours, created_at=theirs.created_at))
        applies_to = source_triggers.followed(ours, theirs, known.triggers if known else ())
        if self._has_changed(ours, theirs, known, latest):
            self._revise(
                ours, stamped(evolve(_updated(ours, theirs), applies_to=applies_to), latest), known, entity_ids
            )
            return True
        if not known and (completed := skill_keys.completed(ours, theirs)) != ours:
            self._uow.batch.put(ours := completed)
        followed = evolve(stamped(ours, latest), applies_to=applies_to)
        if comes_back:
            self._uow.add(evolve(followed, archived=False, updated_at=self._uow.now))
        elif applies_to != ours.applies_to:
            # It says what it said, so it keeps its date.
            self._uow.batch.put(followed)
        elif known:
            self._restamp(ours, latest)
        return comes_back or is_redated or applies_to != ours.applies_to

    def _is_outranked(self, ours: Record, known: Provenance, names: list[str]) -> bool:
        is_own = bool(self._sources and self._sources.places.is_of_source(known))
        return is_own and not self._tree.may_change(ours, known, names)

    def _may_change(self, ours: Record, known: Provenance | None) -> bool:
        """Not if a file that was not read still holds it, nor if a user saved it by hand."""
        if self._sources is None:
            return True
        if known:
            return not self._sources.places.is_held_elsewhere(known)
        return isinstance(ours, Adr | Skill) and ours.source != "manual"

    def _has_changed(self, ours: Record, theirs: Record, known: Provenance | None, latest: Provenance) -> bool:
        if known and (known.said, known.entities) == (latest.said, latest.entities):
            return False
        if known and known.entities != latest.entities:
            return True
        # With no provenance, a source that says what the record once said is taken to be unchanged.
        states = [ours] if known else [ours, *self._earlier[ours.id]]
        return not any(_say_the_same(skill_keys.completed(one, theirs), _updated(one, theirs)) for one in states)

    def _revise(self, ours: Record, updated: Record, known: Provenance | None, entity_ids: set[str]) -> None:
        mentioned = self._stored_mentions.get(ours.id, set())
        self._uow.link(self._uow.keep_version(ours).id, mentioned)
        revised = evolve(updated, updated_at=self._uow.now)
        self._uow.replace(ours, revised)
        if ours.archived:
            self._uow.add(revised)
        from_source = set(known.entities if known else ())
        for entity_id in mentioned - entity_ids:
            entity = self._existing[entity_id]
            if isinstance(entity, Entity) and from_source.intersection(entity.name_keys):
                self._uow.batch.unlinked.add(Mention(ours.id, entity_id))
        self._add_mentions(ours.id, entity_ids)

    def _restamp(self, record: Record, latest: Provenance) -> None:
        """Where a record comes from is not what it says, so this keeps its date and makes no version."""
        if provenance.of(record) != latest:
            self._uow.batch.put(stamped(record, latest))

    def _retire_rules(self, sources: SourceMatches) -> None:
        """Archives each rule that has left all its files. Notes, ADRs and skills outlive theirs.

        But a note gives way if its file is now read as rules, or shows nothing.
        """
        keys = {piece.key for piece in sources.pieces.values()}
        for record_id, known in sources.known.items():
            record = self._existing[record_id]
            if record_id in sources.claimed or record.archived or known.left_at or not known.places:
                continue
            places = sources.places.after(known, [])
            # Another project's record of the same rule can have been the match.
            if places == known.places or (
                known.is_rule and known.key in keys and record.project != self._destination.project
            ):
                continue
            is_draft = bool(known.seen and known.seen.drafted_on is not None)
            if self._is_outranked(record, known, []):
                self._outranked += known.is_rule and not (places or is_draft)
            elif places:
                self._restamp(record, evolve(known, places=places))
            elif known.is_rule or (isinstance(record, Memory) and any(map(sources.places.holds_no_note, known.places))):
                # What the main line never had, any branch may bring back.
                seen = None if is_draft else self._tree.sighting([place.file for place in known.places])
                left = stamped(record, evolve(known, left_at=self._uow.now, seen=seen))
                fate = "is no longer there" if known.is_rule else "is no longer read as a note"
                rule = f"{known.places[0].file}: {quoted(record.main_text, 100)} ({record.id}) {fate}"
                if text_digest(record) == known.text:
                    self._uow.mark(left, archived=True)
                    self._counts.updated += 1
                    self.notes.append(f"{rule}, so it was archived")
                else:
                    self._uow.batch.put(left)
                    self.notes.append(f"{rule}, but was edited in the library, so it stays")

    def _move_source(self, sources: SourceMatches) -> None:
        """Files the original's records under the copy, so that the next import need not judge by their text."""
        original, root = sources.places.original, sources.places.origin.root
        assert original is not None
        self.notes.append(f"This was taken for the {quoted(original.name)} imported before, moved or copied")
        for record_id in sources.known:
            record = self._uow.batch.records.get(record_id) or self._existing[record_id]
            if known := provenance.of(record):
                places = (evolve(one, root=root) if one.root == original else one for one in known.places)
                self._restamp(record, evolve(known, places=tuple(places)))


def _updated(ours: Record, theirs: Record) -> Record:
    """What the source says, with all that only the library knows."""
    kept: dict[str, Any] = {field: getattr(theirs, field) or getattr(ours, field) for field in theirs.all_links()}
    kept |= {"subject": theirs.subject or ours.subject, "cues": theirs.cues or ours.cues, "stopped_in": ours.stopped_in}
    if isinstance(ours, Memory) and isinstance(theirs, Memory):
        kept["expires_at"] = theirs.expires_at or ours.expires_at
    if isinstance(ours, Adr) and ours.status == "superseded":
        kept["status"] = ours.status
    if provenance.is_undated(theirs):
        kept[ours.date_field] = ours.date
    return evolve(
        theirs, author=theirs.author or ours.author, created_at=ours.created_at, updated_at=ours.updated_at, **kept
    )


def _states_another_date(ours: Record, theirs: Record) -> bool:
    """A note that states none is dated by its file's last change."""
    return isinstance(theirs, Memory) and theirs.created_at not in (theirs.updated_at, ours.created_at)


def _say_the_same(one: Record, other: Record) -> bool:
    return said_digest(one) == said_digest(other)
