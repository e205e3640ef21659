"""Entities: found by name, created on first mention, described and merged."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, cast

from attrs import evolve, frozen

from memport.domain.model import attributes as attribute_text
from memport.domain.model.errors import InvalidInput
from memport.domain.model.merges.descriptions import folded as folded
from memport.domain.model.names import name_key
from memport.domain.model.projects import ProjectScope
from memport.domain.model.records import UNTYPED, is_id
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects import moving
from memport.domain.services.reading import lookup
from memport.domain.services.reading.lookup import Saved
from memport.domain.services.reading.tables import mentioned_ids
from memport.domain.services.records import merging, repeated_saves
from memport.domain.services.records.relations import SavedRelation, put_relation, show_in
from memport.ports import Entity, Record

R = TypeVar("R", bound=Record)


@frozen
class SavedEntity:
    entity: Entity
    is_new: bool
    # The duplicates that were folded into it.
    merged: Sequence[Entity]


async def resolve(uow: UnitOfWork, references: Sequence[str], field: str = "entity_refs") -> list[str]:
    """An entity id for each name or id. A name that is new makes an entity."""
    entities = await uow.holders(Entity, [name_key(reference) for reference in references])
    ids = []
    for reference in references:
        if is_id(reference, "entity"):
            entity = uow.note(await lookup.entity_by_id(uow.store, reference, field))
            lookup.refuse_archived(entity, field)
        elif known := _meant(uow.scope, reference, entities):
            entity = known
        else:
            entity = uow.add(Entity(name=reference.strip(), **uow.stamp("entity")))
            entities.append(entity)
        ids.append(entity.id)
    return ids


def _meant(scope: ProjectScope, name: str, entities: Sequence[Entity]) -> Entity | None:
    """A sync of one project can leave namesakes. The caller's own comes first."""
    own = ([one for one in entities if one.project == project] for project in scope.reads or (None,))
    return next(filter(None, (lookup.entity_called(name, some) for some in (*own, entities))), None)


async def revise_with_mentions(uow: UnitOfWork, old: R, new: R, references: Sequence[str] | None) -> Saved[R]:
    """Keeps a version only if more than its project differs. With no `references`, the mentions stay as they are."""
    # A name that is new is of the record's project, wherever the caller is.
    uow.scope = ProjectScope.of(new.project)
    entity_ids = None if references is None else await resolve(uow, references)
    mentioned = set() if entity_ids is None else set(await mentioned_ids(uow.store, old.id))
    is_relinked = entity_ids is not None and await uow.with_unseen(mentioned, set(entity_ids)) != mentioned
    reworded = evolve(new, project=old.project)
    version = await uow.revise(old, reworded, entity_ids) if reworded != old or is_relinked else None
    if new.project == old.project:
        return Saved(new, version, is_filled_in=version is None and new != old)
    uow.name_argument = "project"
    await moving.move(uow, [uow.batch.records.get(old.id, old)], new.project)
    return Saved(cast(R, uow.batch.records[old.id]), version, is_moved=True)


async def relate(
    library: Library, *, from_entity: str, to_entity: str, relation_type: str, attributes: Mapping[str, Any] | None
) -> SavedRelation:
    ends = {"from_entity": from_entity, "to_entity": to_entity}
    given = await library.admit(ends | {"relation_type": relation_type, "attributes": attributes})

    async def work(uow: UnitOfWork) -> SavedRelation:
        from_id, to_id = await resolve(uow, [given[end] for end in ends], "from_entity or to_entity")
        text = None if attributes is None else attribute_text.encode(given["attributes"])
        return await put_relation(uow, from_id, to_id, given["relation_type"], text)

    return await library.write(work)


async def save(
    library: Library,
    name: str,
    *,
    entity_type: str | None = None,
    summary: str | None = None,
    attributes: Mapping[str, Any] | None = None,
    aliases: Sequence[str] = (),
    merge: Sequence[str] = (),
) -> SavedEntity:
    texts = {"name": name, "entity_type": entity_type, "summary": summary, "attributes": attributes, "aliases": aliases}
    name, entity_type, summary, attributes, aliases = (await library.admit(texts)).values()

    def described(entity: Entity) -> Entity:
        return evolve(
            entity,
            entity_type=entity_type or entity.entity_type,
            summary=entity.summary if summary is None else summary or None,
            attributes=_updated(entity.attributes, attributes or {}),
        )

    async def work(uow: UnitOfWork) -> SavedEntity:
        uow.name_argument = "aliases"
        (entity_id,) = await resolve(uow, [name], "name")
        is_new = entity_id not in uow.stored
        old = (uow.stored | uow.batch.records)[entity_id]
        assert isinstance(old, Entity)
        found = [
            one for reference in merge for one in await lookup.find_entities(uow.store, reference, "merge", uow.scope)
        ]
        duplicates = list({one.id: uow.note(one) for one in found if one.id != old.id}.values())
        new = described(folded(old, duplicates, aliases))
        if is_new:
            uow.add(new)
        elif new != old:
            await uow.revise(old, new)
        callers = {uow.scope.home} if uow.scope.reads and new.project else set()
        await merging.absorb(uow, described(old), duplicates, callers)
        if not duplicates or entity_type or summary is not None or attributes or aliases:
            await show_in(uow, new, callers)
        return SavedEntity(new, is_new, duplicates)

    return await library.write(work)


async def with_its_names_back(uow: UnitOfWork, old: Entity, new: Entity) -> list[Entity]:
    """For an entity that comes back as `new`. It takes in the bare names that mentions made of its own meanwhile.

    One that somebody has described may be something else, and so still keeps it from coming back.
    """
    holders = await uow.holders(Entity, new.name_keys) if old.archived else []
    bare = [one for one in holders if one.entity_type == UNTYPED and not one.is_described and one.id != old.version_of]
    await merging.absorb(uow, evolve(new, archived=True), bare)
    return bare


async def add(library: Library, fields: dict[str, Any]) -> Entity:
    """Unlike `save`, it refuses a name that is in use."""
    fields = await library.admit(fields)

    async def done(uow: UnitOfWork) -> Entity | None:
        new = _with_distinct_aliases(Entity(**uow.draft() | fields))
        same = (old for old in await uow.holders(Entity, new.name_keys[:1]) if repeated_saves.is_same(old, new))
        return next((old for old in same if repeated_saves.is_recent(uow, old, old.created_at)), None)

    async def work(uow: UnitOfWork) -> Entity:
        return uow.add(_with_distinct_aliases(Entity(**uow.stamp("entity") | fields)))

    return await library.write(work, done=done)


async def update(library: Library, entity_id: str, fields: dict[str, Any]) -> Saved[Entity]:
    """Unlike `save`, it replaces the aliases and attributes that it is given, and so can take some away."""
    fields = await library.admit(fields)

    async def work(uow: UnitOfWork) -> Saved[Entity]:
        uow.name_argument = "aliases"
        old = await lookup.require_live(uow.store, Entity, entity_id, "id")
        new = evolve(old, **fields)
        if new.name != old.name:
            raise InvalidInput(
                "cannot change. Add an entity of the new name, and merge this one into it.", field="name"
            )
        new = _with_distinct_aliases(new) if "aliases" in fields else new
        return await revise_with_mentions(uow, old, new, None)

    return await library.write(work)


def _with_distinct_aliases(entity: Entity) -> Entity:
    return evolve(entity, aliases=folded(entity, (), ()).aliases)


def _updated(stored: str, changes: Mapping[str, Any]) -> str:
    """The stored attributes with the changes made. A null removes its key."""
    merged = attribute_text.load(stored) | dict(changes)
    try:
        return attribute_text.dump(
            {key: value for key, value in merged.items() if value is not None or key not in changes}
        )
    except ValueError as problem:
        raise InvalidInput(f"{problem}, with those that the entity has.", field="attributes") from None
