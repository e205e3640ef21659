"""Keeps records in the right project, and each project's names in use, whatever the other side did meanwhile."""

from collections.abc import Iterable, Sequence
from typing import Any

from memport.domain.model.lineages.lineage import Entry, Lineage, derived_id
from memport.domain.model.projects import ProjectScope
from memport.domain.services.projects import markers
from memport.domain.services.sync.draft import Draft
from memport.ports import Entity, Record, Relation


def follow_renamings(draft: Draft) -> None:
    """A name that a person gave up is nobody's. An old remote can live on, as a template's does, so there only what
    this library saved before it heard of the change follows."""
    for marker in sorted(draft.all_of(Entity), key=lambda one: one.id):
        if not (renaming := markers.renaming_in(draft.item(marker.id))):
            continue
        stored = draft.stored.get(marker.id)
        is_news = not markers.renaming_in(stored and stored.item)
        for key, entry in list(draft.entries.items()) if renaming.is_chosen or is_news else ():
            item = entry.item
            if item is None or item.project != marker.name or entry.version_of or entry.whole_id:
                continue
            if renaming.is_chosen or (key in draft.stored and item.author in (marker.author, None)):
                draft.change(item, project=renaming.project)


def follow_records(draft: Draft) -> None:
    """A merged entity keeps its own, which says where its words came from."""
    for version in draft.all_of(Record):
        current = draft.item(version.version_of)
        if current and not (isinstance(version, Entity) and draft.lineage(version).origin):
            draft.change(version, project=current.project)


def withdrawn_entities(draft: Draft, ids: Iterable[str]) -> list[Entity]:
    """Those of them, as they were, that the merge deletes, archives, or merges under another name."""
    found = []
    for key in sorted(set(ids) & draft.stored.keys()):
        was, now = draft.stored[key].item, draft.item(draft.current(key))
        if isinstance(was, Entity) and not was.archived:
            found += (
                [] if isinstance(now, Entity) and not now.archived and now.name_keys[0] == was.name_keys[0] else [was]
            )
    return found


def keep_names_in_use(draft: Draft, scope: ProjectScope, withdrawn: Sequence[Entity]) -> None:
    """The peer of one project cannot take a name from the others. They get a bare one of their own."""
    outside = [one for _, one in sorted(draft.stored.items()) if one.item and not scope.includes(one.item.project)]
    for entity in withdrawn:
        users = [one.item for one in outside if one.item and entity.id in one.needs - {one.version_of}]
        if not users:
            continue
        key = derived_id(Entity.kind, entity.id, draft.stored[entity.id].lineage.changed)
        dates: dict[str, Any] = {"created_at": entity.created_at, "updated_at": entity.created_at}
        bare = Entity(id=key, name=entity.name, entity_type=entity.entity_type, project=users[0].project, **dates)
        draft.put(Entry(key, bare, Lineage.root(bare)))
        draft.outside.add(key)
        for user in users:
            if isinstance(user, Relation):
                draft.change(user, **{end: key for end in ("from_id", "to_id") if getattr(user, end) == entity.id})
            else:
                lineage = draft.lineage(user)
                draft.amend(user, mentions=lineage.mentioning(lineage.mentioned - {entity.id} | {key}).mentions)
