"""Skills: one live skill per name and project, with its earlier versions."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from memport.domain.model import descriptors, limits, skill_keys
from memport.domain.model.errors import NotFound, quoted
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading import lookup, scopes
from memport.domain.services.reading.conditions import holding_names, one_of, tagged
from memport.domain.services.reading.lookup import Saved
from memport.domain.services.records import entities, repeated_saves
from memport.ports import Entity, LibraryStore, Skill
from memport.ports.filters import LIVE


@frozen
class SkillDetails:
    skill: Skill
    entities: Sequence[Entity]


async def by_id(library: Library, skill_id: str) -> SkillDetails:
    store = await library.store()
    return await _details(store, await lookup.require(store, Skill, skill_id, "id"))


async def by_name(library: Library, name: str, field: str = "name") -> SkillDetails:
    store = await library.store()
    if skill := scopes.meant(library.scope, await store.skills.find(holding_names(Skill, [name])), field):
        return await _details(store, skill)
    spelt = await store.skills.find(holding_names(Skill, await library.spellings.of(Skill.kind, "name", [name])))
    names = sorted({one.name for one in spelt if library.scope.includes(one.project)})
    if len(names) == 1 and (skill := scopes.meant(library.scope, spelt, field)):
        return await _details(store, skill)
    hint = f" It could be {' or '.join(map(quoted, names))}." if names else ""
    raise NotFound(f"no active skill is called {quoted(name)}.{hint}", code="unknown_skill", field=field, name=name)


async def _details(store: LibraryStore, skill: Skill) -> SkillDetails:
    return SkillDetails(skill, [] if skill.version_of else await lookup.mentioned_entities(store, skill.id))


async def save(library: Library, fields: dict[str, Any], entity_refs: Sequence[str] | None) -> Saved[Skill]:
    """A name that is in use in the project updates that skill.

    It keeps the descriptors and the front matter that are not given and, with no `entity_refs`, its mentions.
    """
    fields = {name: value for name, value in fields.items() if value or name not in descriptors.NAMES}
    fields, entity_refs = await library.admit_with_mentions(fields, entity_refs)

    async def done(uow: UnitOfWork) -> Saved[Skill] | None:
        skill = await _just_saved(library, uow, fields, entity_refs)
        return Saved(skill) if skill else None

    async def work(uow: UnitOfWork) -> Saved[Skill]:
        entity_ids = None if entity_refs is None else await entities.resolve(uow, entity_refs)
        for old in await _namesakes(uow, fields["name"]):
            new = _saved_again(library, old, fields)
            version = await uow.revise(old, new, entity_ids)
            return Saved(new, version, is_filled_in=version is None)
        skill = _new(library, uow, fields)
        uow.link(skill.id, entity_ids or ())
        return Saved(uow.add(skill))

    return await library.write(work, done=done)


def revised(library: Library, old: Skill, fields: dict[str, Any]) -> Skill:
    """Its triggers follow a change of the `paths` in its front matter."""
    new = skill_keys.revised(old, fields)
    if skill_keys.FRONT_MATTER not in fields:
        return new
    before, after = map(library.ports.path_triggers, (old, new))
    kept = (one for one in new.applies_to if one in after or one not in before)
    triggers = dict.fromkeys([*(one for one in after if one not in before), *kept])
    return evolve(new, applies_to=tuple(triggers)[: limits.TRIGGERS])


def _new(library: Library, uow: UnitOfWork, fields: dict[str, Any]) -> Skill:
    own = {name: value for name, value in fields.items() if name != skill_keys.FRONT_MATTER}
    return revised(library, Skill(**uow.stamp("skill") | own), fields)


def _saved_again(library: Library, old: Skill, fields: dict[str, Any]) -> Skill:
    """Tags and a source that are keys of its file do not give way to a save's defaults."""
    defaults = [("tags", ()), ("source", skill_keys.SAVED)]
    kept = [name for name in skill_keys.fields_in_file(old) if (name, fields.get(name)) in defaults]
    return revised(library, old, {name: value for name, value in fields.items() if name not in kept})


async def _namesakes(uow: UnitOfWork, name: str) -> list[Skill]:
    return [skill for skill in await uow.holders(Skill, [name]) if skill.project == uow.scope.home]


async def _just_saved(
    library: Library, uow: UnitOfWork, fields: dict[str, Any], entity_refs: Sequence[str] | None
) -> Skill | None:
    for old in await _namesakes(uow, fields["name"]):
        is_repeat = repeated_saves.is_recent(uow, old, old.updated_at) and _saved_again(library, old, fields) == old
        if is_repeat and (entity_refs is None or await repeated_saves.mentions_all(uow, old, entity_refs, only=True)):
            return old
    return None


async def add(library: Library, fields: dict[str, Any], entity_refs: Sequence[str] = ()) -> Skill:
    """Unlike `save`, it refuses a name that is in use."""
    fields, entity_refs = await library.admit_with_mentions(fields, entity_refs)

    async def work(uow: UnitOfWork) -> Skill:
        uow.name_argument = "name"
        skill = _new(library, uow, fields)
        uow.link(skill.id, await entities.resolve(uow, entity_refs))
        return uow.add(skill)

    return await library.write(work, done=lambda uow: _just_saved(library, uow, fields, entity_refs))


async def newest(library: Library, *, tag: str | None, source: str | None, limit: int, offset: int) -> Sequence[Skill]:
    own = await library.spellings.widened(Skill.kind, [LIVE, *tagged([tag]), *one_of("source", source)])
    (where,) = await library.in_scope(Skill.kind, [own])
    return await (await library.store()).skills.find(where, newest="created_at", limit=limit, offset=offset)
