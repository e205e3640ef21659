"""Finds which record of a library each imported record stands for."""

from collections import defaultdict, deque
from collections.abc import Iterable

from memport.domain.model.records import UNTYPED, is_id
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.transfer.destinations import Destination
from memport.domain.services.transfer.file_matching import is_from_file, match_files, skill_id
from memport.ports import Entity, Record, Skill

_LIVE, _ARCHIVED, _VERSION = range(3)


class Matches:
    """Matching depends on content alone, so that importing the same snapshot again finds what the first import left."""

    def __init__(self, target: Snapshot, incoming: Snapshot, destination: Destination, *, update: bool) -> None:
        self._update = update
        self._destination = destination
        self.existing = {record.id: record for record in target.records}
        self._by_hash: dict[tuple[str, str, str], list[Record]] = defaultdict(list)
        for record in target.records:
            self._by_hash[_content(record)].append(record)
        # The library's record, by the incoming one's id.
        self.of: dict[str, Record] = {}
        # Incoming entities that only add to their match, and never replace it.
        self.additions: set[str] = set()
        self._holders: dict[str, list[Entity]] = defaultdict(list)
        for entity in _live_entities(target.records):
            for name in (entity.name, *entity.aliases):
                self._holders[name].append(entity)
        current = [record for record in incoming.records if record.version_of is None]
        self.of.update(match_files(target, incoming, destination, update=update))
        self._match_by_id([record for record in current if not is_from_file(record, incoming)])
        self._match_by_content(current)
        self._match_elsewhere([record for record in current if not isinstance(record, Entity)], incoming)
        if incoming.entities_match_by_name:
            self._match_by_folded_name(_live_entities(current), _live_entities(target.records))
        for entity in _live_entities(current):
            # An export of one project has only the name of what is at home in another.
            if (match := self.of.get(entity.id)) and match.project != entity.project and _is_only_named(entity):
                self.additions.add(entity.id)
        # The incoming record that stands for a record of the library, by that one's id.
        self._claims = {
            self.of[one.id].id: one for one in current if one.id in self.of and one.id not in self.additions
        }
        self._match_namesakes(_live_entities(current))

    def free_aliases(self, entity: Entity) -> tuple[str, ...]:
        """Its aliases, less those that another of the library's entities holds and keeps."""
        own = self.of.get(entity.id)
        return tuple(alias for alias in entity.aliases if not any(other is not own for other in self._keepers(alias)))

    def _match_by_id(self, records: list[Record]) -> None:
        for record in records:
            same_id = self.existing.get(record.id)
            if same_id and self._is_copied(same_id, record):
                continue
            if same_id and (same_id.content_hash == record.content_hash or _are_one(same_id, record)):
                self.of[record.id] = same_id

    def _is_copied(self, ours: Record, theirs: Record) -> bool:
        """Whether it is being imported into a second project on purpose."""
        is_elsewhere = ours.namespace != theirs.namespace and self._destination.is_chosen
        return is_elsewhere and not self._destination.moves.may_have_left(ours, theirs.project)

    def _match_elsewhere(self, records: list[Record], incoming: Snapshot) -> None:
        """Finds what the user has moved, where no id tells, and what the project reads under a former name."""
        destination, moves = self._destination, self._destination.moves
        moved = {(one.kind, one.content_hash): one for key in sorted(moves.ids) if (one := self.existing.get(key))}
        for record in (one for one in records if one.id not in self.of):
            found = [
                one for name in destination.inherited for one in self._by_hash.get((*_content(record)[:2], name), ())
            ]
            candidates: list[Record | None] = []
            if incoming.folder and isinstance(record, Skill):
                candidates += (self.existing.get(skill_id(record.name, one)) for one in moves.names_of(record.project))
            elif not (incoming.folder or is_id(record.id)):
                candidates.append(moved.get((record.kind, record.content_hash)))
            is_unplaced = record.project is None and not destination.is_chosen
            found += (
                one
                for one in candidates
                if one and one.project != record.project and (is_unplaced or moves.may_have_left(one, record.project))
            )
            if match := next((one for one in found if not one.version_of), None):
                self.of[record.id] = match

    def _match_by_content(self, records: list[Record]) -> None:
        """Of several records with the same content, each takes a match of its own."""
        claimed = {match.id for match in self.of.values()}
        unclaimed: dict[tuple[object, int], deque[Record]] = defaultdict(deque)
        for content, same in self._by_hash.items():
            for record in (one for one in same if one.id not in claimed):
                unclaimed[content, _state(record)].append(record)
        # Its own state comes first, since an update gives a match that state and the next import must find it again.
        for state in (None, _LIVE, _ARCHIVED, _VERSION):
            for record in sorted((one for one in records if one.id not in self.of), key=_state):
                if found := unclaimed.get((_content(record), _state(record) if state is None else state)):
                    self.of[record.id] = found.popleft()

    def _match_by_folded_name(self, entities: list[Entity], live: list[Entity]) -> None:
        named = {key: entity for entity in live for key in entity.name_keys}
        for entity in entities:
            if entity.id not in self.of and entity.name_keys[0] in named:
                self.of[entity.id] = named[entity.name_keys[0]]
            self.additions.add(entity.id)

    def _match_namesakes(self, entities: list[Entity]) -> None:
        """An entity that would become a second live holder of a name is the same as the first, whatever its type."""
        homeless = [one for one in entities if one.id not in self.of or self.of[one.id].archived]
        for entity in homeless:
            namesakes = [one for one in self._holders[entity.name] if one.name == entity.name]
            unclaimed = [one for one in namesakes if one.id not in self._claims]
            if unclaimed and self._update and entity.id not in self.additions and _may_replace(entity, unclaimed[0]):
                self.of[entity.id], self._claims[unclaimed[0].id] = unclaimed[0], entity
        for entity in homeless:
            if (entity.id not in self.of or self.of[entity.id].archived) and (keepers := self._keepers(entity.name)):
                self.of[entity.id] = keepers[0]
                self.additions.add(entity.id)

    def _keepers(self, name: str) -> list[Entity]:
        """The library's entities that will still hold the name, unless the snapshot itself gives it to them."""
        return [holder for holder in self._holders[name] if not self._snapshot_decides(holder, name)]

    def _snapshot_decides(self, holder: Entity, name: str) -> bool:
        claim = self._claims.get(holder.id)
        if not isinstance(claim, Entity):
            return False
        return self._update or (not claim.archived and name in (claim.name, *claim.aliases))


def _content(record: Record) -> tuple[str, str, str]:
    """The same text in two projects is a record in each. Only entities are shared."""
    # Many conversations have a turn that reads the same.
    when = record.date if record.is_conversation else ""
    return record.kind, record.content_hash + when, record.namespace


def _is_only_named(entity: Entity) -> bool:
    return entity.entity_type == UNTYPED and not entity.is_described


def _are_one(ours: Record, theirs: Record) -> bool:
    """A sync that merges two changes keeps the later's date, so an edited record can change again under one date."""
    is_edited = ours.version_of is None and ours.created_at == theirs.created_at != theirs.updated_at
    return edited_apart(ours, theirs) or is_edited


def edited_apart(one: Record, other: Record) -> bool:
    """Whether they are two states of one record: created together, and last changed at different times."""
    return one.version_of is None and one.created_at == other.created_at and one.updated_at != other.updated_at


def _may_replace(entity: Entity, namesake: Entity) -> bool:
    """An entity that was only mentioned does not replace one that has been given a type."""
    return entity.entity_type != UNTYPED or namesake.entity_type == UNTYPED


def _live_entities(records: Iterable[Record]) -> list[Entity]:
    return [record for record in records if isinstance(record, Entity) and not record.archived]


def _state(record: Record) -> int:
    return _VERSION if record.version_of else _ARCHIVED if record.archived else _LIVE
