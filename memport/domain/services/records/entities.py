"""Entities: found by name, created on first mention, described and merged."""

import difflib
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from memport.domain.model import attributes as attribute_text
from memport.domain.model.errors import InvalidInput, NotFound, quoted
from memport.domain.model.names import name_key
from memport.domain.model.records import is_id
from memport.domain.services.library import Library
from memport.domain.services.records import lookup
from memport.domain.services.records.relations import move_relations, put_relation
from memport.domain.services.snapshots import pages
from memport.domain.services.unit_of_work import UnitOfWork
from memport.ports import Entity, LibraryStore, Overlaps, Relation
from memport.ports.filters import LIVE

_SUGGESTIONS = 5


async def _called(store: LibraryStore, names: Sequence[str]) -> Sequence[Entity]:
    return await store.entities.find([Overlaps("name_keys", [name_key(name) for name in names]), LIVE])


def _best(name: str, entities: Sequence[Entity]) -> Entity | None:
    """An exact name beats a folded one, which beats an alias. Among equals the oldest wins."""
    key = name_key(name)
    return min(
        (entity for entity in entities if key in entity.name_keys),
        key=lambda entity: (entity.name != name, entity.name_keys[0] != key, entity.created_at, entity.id),
        default=None,
    )


async def by_id(store: LibraryStore, entity_id: str, field: str) -> Entity:
    """The id of a merged duplicate leads to the entity that took it in."""
    entity = await lookup.require(store, Entity, entity_id, field)
    return await lookup.require_live(store, Entity, entity.version_of, field) if entity.version_of else entity


async def find(store: LibraryStore, reference: str, field: str) -> Entity:
    """By id or name. A miss suggests close names and never picks one."""
    if is_id(reference, "entity"):
        return await by_id(store, reference, field)
    if entity := _best(reference, await _called(store, [reference])):
        return entity
    close = await _close_names(store, reference)
    hint = f"Close names: {', '.join(map(quoted, close))}." if close else "recall with kinds ['entity'] lists them."
    raise NotFound(f"{field}: no entity is called {quoted(reference)}. {hint}")


async def _close_names(store: LibraryStore, name: str) -> list[str]:
    wanted = name_key(name)
    scored = []
    async for page in pages(store.entities):
        names = {key: entity.name for entity in page if not entity.archived for key in entity.name_keys}
        close = {key for key in names if wanted in key} | set(
            difflib.get_close_matches(wanted, names, _SUGGESTIONS, 0.7)
        )
        scored += [(abs(len(key) - len(wanted)), names[key]) for key in close]
    return list(dict.fromkeys(name for _, name in sorted(scored)))[:_SUGGESTIONS]


async def resolve(uow: UnitOfWork, references: Sequence[str], field: str = "entity_refs") -> list[str]:
    """An entity id for each name or id. A name that is new makes an entity."""
    entities = list(await _called(uow.store, references)) if references else []
    ids = []
    for reference in references:
        if is_id(reference, "entity"):
            entity = await by_id(uow.store, reference, field)
            lookup.refuse_archived(entity, field)
        elif known := _best(reference, entities):
            entity = known
        else:
            entity = uow.add(Entity(name=reference.strip(), **uow.stamp("entity")))
            entities.append(entity)
        ids.append(entity.id)
    return ids


async def resolve_given(uow: UnitOfWork, references: Sequence[str] | None) -> list[str] | None:
    """None stands for leaving a record's mentions as they are."""
    return None if references is None else await resolve(uow, references)


async def refuse_taken_names(store: LibraryStore, names: Sequence[str], own_ids: Sequence[str], field: str) -> None:
    for other in await _called(store, names):
        if other.id not in own_ids:
            raise InvalidInput(
                f"{field}: the entity {quoted(other.name)} ({other.id}) already has that name. "
                "If the two are the same, use save_entity with merge."
            )


async def relate(
    library: Library, *, from_entity: str, to_entity: str, relation_type: str, attributes: Mapping[str, Any] | None
) -> tuple[Relation, bool]:
    async def work(uow: UnitOfWork) -> tuple[Relation, bool]:
        from_id, to_id = await resolve(uow, [from_entity, to_entity], "from_entity or to_entity")
        text = None if attributes is None else attribute_text.encode(attributes)
        return await put_relation(uow, from_id, to_id, relation_type, text)

    return await library.write(work)


async def save(
    library: Library,
    *,
    name: str,
    entity_type: str | None,
    summary: str | None,
    attributes: Mapping[str, Any] | None,
    aliases: Sequence[str],
    merge: Sequence[str],
) -> tuple[Entity, bool, list[Entity]]:
    """Returns the entity, whether it is new, and the duplicates folded into it."""

    async def work(uow: UnitOfWork) -> tuple[Entity, bool, list[Entity]]:
        (entity_id,) = await resolve(uow, [name], "name")
        created = uow.batch.records.get(entity_id)
        old = created if isinstance(created, Entity) else await by_id(uow.store, entity_id, "name")
        found = [await find(uow.store, reference, "merge") for reference in merge]
        duplicates = list({one.id: one for one in found if one.id != old.id}.values())
        new_names = [alias for alias in aliases if name_key(alias) not in old.name_keys]
        await refuse_taken_names(uow.store, new_names, [one.id for one in (old, *duplicates)], "aliases")
        folded = _folded(old, duplicates, aliases)
        new = evolve(
            folded,
            entity_type=entity_type or folded.entity_type,
            summary=folded.summary if summary is None else summary or None,
            attributes=_updated(folded.attributes, attributes or {}),
        )
        if created:
            uow.add(new)
        elif new != old:
            await uow.revise(old, new)
        await _absorb(uow, new, duplicates)
        return new, created is not None, duplicates

    return await library.write(work)


def _folded(entity: Entity, duplicates: Sequence[Entity], aliases: Sequence[str]) -> Entity:
    """The entity with all that its duplicates add. Where they disagree, it keeps its own."""
    everyone = (entity, *duplicates)
    names: dict[str, str] = {}
    for name in [*(name for one in everyone for name in (one.name, *one.aliases)), *aliases]:
        names.setdefault(name_key(name), name)
    attributes = attribute_text.load(entity.attributes)
    for duplicate in duplicates:
        attributes = attributes | attribute_text.load(duplicate.attributes) | attributes
    return evolve(
        entity,
        aliases=tuple(names.values())[1:],
        entity_type=next((one.entity_type for one in everyone if one.entity_type != "concept"), "concept"),
        summary="\n".join(dict.fromkeys(one.summary for one in everyone if one.summary)) or None,
        attributes=attribute_text.encode(attributes),
    )


def _updated(stored: str, changes: Mapping[str, Any]) -> str:
    """A null removes its key."""
    merged = attribute_text.load(stored) | dict(changes)
    try:
        return attribute_text.dump(
            {key: value for key, value in merged.items() if value is not None or key not in changes}
        )
    except ValueError as problem:
        raise InvalidInput(f"attributes, with those that the entity has, {problem}.") from None


async def _absorb(uow: UnitOfWork, entity: Entity, duplicates: Sequence[Entity]) -> None:
    """Duplicates hand over their edges and live on as earlier versions."""
    if not duplicates:
        return
    ids = [duplicate.id for duplicate in duplicates]
    for record in (*duplicates, *await lookup.pointing_at(uow.store, "entity", "version_of", ids)):
        uow.batch.put(evolve(record, archived=True, version_of=entity.id))
    for mention in await uow.store.graph.mentions(ids):
        uow.batch.unlinked.add(mention)
        uow.link(mention.record_id, [entity.id])
    await move_relations(uow, ids, entity.id)
