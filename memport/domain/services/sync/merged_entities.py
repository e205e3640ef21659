"""Takes out of an entity what a merge copied from a duplicate, on a side that had not heard of that text's deletion."""

from collections.abc import Sequence

from memport.domain.model import attributes
from memport.domain.model.lineages import parts
from memport.domain.model.lineages.lineage import Entry
from memport.domain.model.lineages.tombstones import is_of_whole_entity
from memport.domain.model.names import name_key
from memport.domain.services.sync.draft import Draft
from memport.ports import Entity


def is_duplicate(entry: Entry) -> bool:
    return isinstance(entry.item, Entity) and bool(entry.version_of) and entry.lineage.origin == entry.id


def unfold_deleted(draft: Draft, duplicates: Sequence[Entry]) -> None:
    for duplicate in duplicates:
        assert isinstance(duplicate.item, Entity)
        joined = draft.entries[duplicate.id]
        if joined.item:
            gone = joined.lineage.erased_parts(duplicate.item, duplicate.lineage.worded)
        else:
            gone = set(parts.text_marks_of(duplicate.item)) if is_of_whole_entity(joined.lineage) else set()
        if gone:
            _unfold(draft, duplicate.item, gone)


def _unfold(draft: Draft, duplicate: Entity, gone: set[str]) -> None:
    holder_id = draft.current(str(duplicate.version_of))
    names = {*([duplicate.name] if "name" in gone else ()), *(duplicate.aliases if "aliases" in gone else ())}
    keys, theirs, struck = set(map(name_key, names)), parts.text_marks_of(duplicate), set()
    for entity in draft.all_of(Entity):
        if entity.id == duplicate.id or draft.current(entity.id) != holder_id:
            continue
        marks, summary = parts.text_marks_of(entity), entity.summary
        if summary and "summary" in gone:
            summary = f"\n{summary}\n".replace(f"\n{duplicate.summary}\n", "\n")[1:-1] or None
        copied = {part for part in gone if marks.get(part) == theirs[part]}
        own = attributes.load(entity.attributes)
        draft.change(
            entity,
            summary=summary,
            aliases=tuple(alias for alias in entity.aliases if name_key(alias) not in keys),
            attributes=attributes.encode({key: own[key] for key in own if parts.attribute_part(key) not in copied}),
        )
        struck |= set(marks.values()) - set(parts.text_marks_of(draft.item(entity.id) or entity).values())
    # So that a stale copy of the joined entity does not keep it as a version.
    if struck and (holder := draft.item(holder_id)):
        draft.amend(holder, struck=draft.lineage(holder).striking(struck).struck)
