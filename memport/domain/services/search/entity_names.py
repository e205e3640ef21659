"""The entities that a reader means by a name, whatever its accents. A write goes by `lookup.find_entities` alone."""

from memport.domain.model.errors import NotFound, quoted
from memport.domain.model.folding import folded
from memport.domain.model.names import name_key
from memport.domain.model.records import is_id
from memport.domain.services.library.library import Library
from memport.domain.services.reading import lookup
from memport.domain.services.reading.conditions import holding_names
from memport.domain.services.reading.scopes import sees
from memport.ports import Entity


async def all_meant(library: Library, reference: str, field: str) -> list[Entity]:
    """Those of that id or name, and then those that differ only in accents.

    Accents that spell one entity's name rule out other accents: "Ha" means Hà and Hạ, but "Hà" only Hà and Ha.
    """
    store, key = await library.store(), name_key(reference)
    keys = [] if is_id(reference, Entity.kind) else await library.spellings.of(Entity.kind, "name_keys", [key])
    named = await store.entities.find(holding_names(Entity, keys)) if len(keys) > 1 else []
    seen = [one for one in sorted(named, key=lambda one: (one.name, one.id)) if await sees(store, library.scope, one)]
    others = [one for one in seen if key not in one.name_keys]
    if others and len(others) == len(seen):
        return others
    if (bare := folded(key)) != key:
        others = [one for one in others if bare in one.name_keys]
    return [*await lookup.find_entities(store, reference, field, library.scope), *others]


async def one_meant(library: Library, reference: str, field: str) -> list[Entity]:
    """As `lookup.find_entities`. Failing that, the only name that differs in accents."""
    try:
        return await lookup.find_entities(await library.store(), reference, field, library.scope)
    except NotFound:
        found = await all_meant(library, reference, field)
    if len(names := list(dict.fromkeys(one.name for one in found))) > 1:
        raise NotFound(
            f"{quoted(reference)} could be {' or '.join(map(quoted, names))}. Give one of those.",
            code="unknown_entity",
            field=field,
            name=reference,
            close_names=names,
        )
    return found
