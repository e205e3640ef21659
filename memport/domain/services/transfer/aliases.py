"""Gives the library's entities the aliases that a source has for them."""

from collections import defaultdict

from attrs import evolve

from memport.domain.model.errors import quoted
from memport.domain.model.names import name_key
from memport.domain.model.records import UNTYPED
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.ports import Entity, Mention


class Aliases:
    def __init__(self, uow: UnitOfWork, target: Snapshot, project: str | None) -> None:
        self._uow = uow
        self._project = project
        self._stored = {one.id: one for one in target.records}
        entities = [one for one in target.records if isinstance(one, Entity)]
        self._holders = {key: one for one in entities if not one.archived for key in one.name_keys}
        self._former = {(one.version_of, key) for one in entities if one.version_of for key in one.name_keys}
        self._related = {end for one in target.relations for end in (one.from_id, one.to_id)}
        self._mentions: dict[str, list[Mention]] = defaultdict(list)
        for mention in target.mentions:
            self._mentions[mention.entity_id].append(mention)
        self.notes: list[str] = []

    def add(self, entity_id: str, aliases: tuple[str, ...]) -> None:
        """One that the user has taken away stays away."""
        uow = self._uow
        entity = uow.batch.records.get(entity_id) or self._stored[entity_id]
        assert isinstance(entity, Entity)
        is_new = entity_id not in self._stored
        names = [] if is_new else list(entity.aliases)
        for alias in aliases:
            key = name_key(alias)
            holder = self._holders.get(key)
            if (holder and holder.id == entity_id) or (entity_id, key) in self._former:
                continue
            if holder and not self._is_only_a_link(holder):
                self.notes.append(f"{quoted(alias)} is not an alias of {quoted(entity.name)}, since {holder.id} has it")
                continue
            if holder:
                self._absorb(holder, entity_id)
            names.append(alias)
        if tuple(names) != entity.aliases:
            uow.replace(entity, evolve(entity, aliases=tuple(names), updated_at=uow.now))

    def _is_only_a_link(self, entity: Entity) -> bool:
        """Whether it is a bare name that no other project uses, as an import makes of `[[k8s]]`."""
        projects = {self._stored[one.record_id].project for one in self._mentions[entity.id]}
        is_bare = entity.entity_type == UNTYPED and not (entity.is_described or entity.aliases)
        return is_bare and entity.id not in self._related and projects <= {self._project}

    def _absorb(self, duplicate: Entity, entity_id: str) -> None:
        batch = self._uow.batch
        batch.put(evolve(duplicate, archived=True, version_of=entity_id))
        new = {one for one in batch.linked if one.entity_id == duplicate.id}
        stored = set(self._mentions[duplicate.id])
        batch.linked -= new
        batch.linked |= {Mention(one.record_id, entity_id) for one in new | (stored - batch.unlinked)}
        batch.unlinked |= stored
