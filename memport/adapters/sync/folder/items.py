"""Reads the record or relation that a document says, as sync wrote it or as a person did."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, get_args

from attrs import evolve

from memport.adapters.formats import structuring
from memport.adapters.formats.bundle_rows import read_descriptor, read_fields
from memport.adapters.sync.folder import body, layout, skill_lines
from memport.adapters.sync.folder.document import (
    ASIDE,
    ATTRIBUTES,
    AUTHOR,
    ENDS,
    ENTITIES,
    NEED_TEXT,
    Document,
    keys_of_skill,
    listed_fields,
    name_mark,
    own_keys,
    yielding,
)
from memport.domain.model import attributes, descriptors, limits, times
from memport.domain.model.lineages.lineage import Item
from memport.domain.model.lineages.parts import PROJECT, attribute_part
from memport.domain.model.records import AdrStatus
from memport.ports import RECORD_TYPES, Adr, Entity, Memory, Record, Relation, Skill, kind_of

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DATE_LINE = re.compile(r"^[-* ]*date:.*", re.IGNORECASE | re.MULTILINE)
_NUMBERED = re.compile(r"(?:adr[-_ ]?)?(\d{1,4})(?!-\d\d-\d\d)[-_. ]", re.IGNORECASE | re.ASCII)
_STATUS = re.compile(rf"^(?:#+ *status\s+|\W*status\W+)({'|'.join(get_args(AdrStatus))})", re.IGNORECASE | re.MULTILINE)
_NAMES = ("name", "relation_type", "entity_type", "source", "tags", "aliases")


def read_item(
    record_id: str,
    path: str,
    document: Document,
    written_at: str,
    find_entity: Callable[[str], str],
    foreign: Collection[str] = (),
) -> tuple[Item, set[str]]:
    """The item, and the entities that it mentions. Raises ValueError.

    The `foreign` keys are attributes, though a field has their name. So is a `project` that is no text.
    """
    kind = kind_of(record_id)
    if kind == Skill.kind and document.id is None and PurePosixPath(path).stem.upper() == "SKILL":
        document, foreign = _of_skill_file(document), yielding(kind) & document.fields.keys()
    given, stamp = document.fields, document.stamp
    item_type: Any = RECORD_TYPES.get(kind, Relation)
    known = list(stamp.names) if stamp else []

    def entity_id(name: object) -> str:
        text = structuring.text(name)
        pair = next((one for shown in (text, unbracketed(text)) for one in known if one[1] == name_mark(shown)), None)
        if pair is None:
            return find_entity(_checked_name(unbracketed(text), ENTITIES))
        # Two entities can have one name.
        known.remove(pair)
        known.append(pair)
        return pair[0]

    texts = body.corrected(body.read_body(kind, document.body), stamp.exact if stamp else {})
    foreign = {*foreign, *(name for name in yielding(kind) if ASIDE + name in given)}
    no_fields = {PROJECT} if PROJECT in foreign or not isinstance(given.get(PROJECT), str | None) else set()
    own = {name: given.get(key) for key, name in listed_fields(item_type, foreign).items() if key not in no_fields}
    own |= texts
    values = _defaults(kind, path, document, written_at) | {key: one for key, one in own.items() if one is not None}
    values |= {"id": record_id, "author": given.get(AUTHOR)}
    values["attributes"] = _attributes(own_keys(item_type, foreign) - no_fields, document, texts)
    if (
        kind in NEED_TEXT
        and not texts["content"]
        and (title := stamp.title if stamp else given and _title(path, document))
    ):
        values["content"] = body.of_properties(str(title), values["attributes"])
    values.setdefault("updated_at", values["created_at"])
    values["archived"] = not layout.is_visible(path) or "version_of" in values
    if not values["archived"]:
        values.pop("superseded_by", None)
    mentioned = set()
    if item_type is Relation:
        if lacking := [end for end in ENDS if given.get(end) is None]:
            raise ValueError(f"{lacking[0]} is required")
        values |= {f"{end}_id": entity_id(given[end]) for end in ENDS}
    elif item_type is not Entity:
        names = given.get(ENTITIES) or []
        mentioned = {entity_id(name) for name in (names if isinstance(names, list) else [names])}
    if item_type is Skill:
        values["attributes"] = skill_lines.with_layout_read(values["attributes"])
        return _laid_out(read_fields(Skill, values), document), mentioned
    return read_fields(item_type, values), mentioned


def _of_skill_file(document: Document) -> Document:
    """A new SKILL.md was written for a copilot, so its keys are its own even where sync has one of that name."""
    fields = dict(document.fields)
    own = {key: fields.pop(key) for key in (ATTRIBUTES, "created_at", "updated_at") if key in fields}
    own |= {ENTITIES: fields[ENTITIES]} if ENTITIES in fields else {}
    if isinstance(tags := fields.get("tags"), str):
        fields["tags"] = list(structuring.tags(tags))
        own |= {"tags": tags} if tags != ", ".join(fields["tags"]) else {}
    return evolve(document, fields=fields | skill_lines.noted_fields(document.text, ASIDE) | {ATTRIBUTES: own})


def _laid_out(skill: Skill, document: Document) -> Skill:
    if document.id is None:
        return skill_lines.with_new_layout(skill, document.text)
    if document.stamp and not document.stamp.marks:
        # 1.1.0 wrote it, and dropped the quotes that it had come with.
        return skill
    return skill_lines.with_edited_layout(skill, document.text, keys_of_skill(skill))


def attribute_keys(document: Document, marks: Mapping[str, str]) -> set[str]:
    """The descriptors' keys that a person uses for something else. `marks` are those of its last known state."""
    if marks:
        return {name for name in yielding(kind_of(document.id or "")) if attribute_part(name) in marks}
    return {name for name in descriptors.NAMES if not _is_descriptor(name, document.fields.get(name))}


def _is_descriptor(name: str, value: object) -> bool:
    try:
        read_descriptor(name, "" if value is None else value)
    except ValueError:
        return False
    return True


def unbracketed(name: str) -> str:
    return name.strip().removeprefix("[[").removesuffix("]]")


def has_number(path: str, document: Document) -> bool:
    return document.fields.get("number") is not None or _NUMBERED.match(PurePosixPath(path).stem) is not None


def _stem(path: str) -> str:
    place = PurePosixPath(path)
    return place.parent.name if place.stem.upper() == "SKILL" else place.stem


def _title(path: str, document: Document) -> str:
    given = document.fields.get("title")
    return " ".join(given.split()) if isinstance(given, str) and given.strip() else _stem(path)


def _defaults(kind: str, path: str, document: Document, written_at: str) -> dict[str, Any]:
    """What a file that a person wrote may leave out."""
    stem, title = _stem(path), _title(path, document)
    date = times.parse(written_at[:10])
    line = _DATE_LINE.search(document.body)
    if dated := _DATE.search(f"{document.fields.get('date')} {line and line[0]} {stem}"):
        with suppress(ValueError):
            date = times.parse(dated[0])
    values = {"created_at": written_at, "title": title, "name": stem, "source": "manual"}
    values |= {"occurred_at": date, "decided_at": date}
    if kind == Skill.kind:
        values["description"] = document.body.strip().partition("\n")[0].lstrip("# ")[: limits.NAME_CHARS] or title
    if kind == Adr.kind:
        number, status = _NUMBERED.match(stem), _STATUS.search(document.body)
        values |= {"number": number[1] if number else "0", "status": status[1] if status else "proposed"}
    return values


def _attributes(own: set[str], document: Document, texts: body.Texts) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in document.fields.items():
        if key == ATTRIBUTES and value:
            try:
                found |= structuring.mapping(value)
            except ValueError as problem:
                raise ValueError(f"{ATTRIBUTES} {problem}") from None
        elif key not in own:
            found[key] = value
    found |= {"note": texts["note"]} if texts.get("note") else {}
    # A key keeps the line that a person gave it, so the stamp has their order.
    order = {part: at for at, part in enumerate(document.stamp.marks if document.stamp else ())}
    return dict(sorted(found.items(), key=lambda pair: order.get(attribute_part(pair[0]), len(order))))


def _checked_name(name: str, field: str) -> str:
    if not 0 < len(name.strip()) <= limits.NAME_CHARS:
        raise ValueError(f"{field} must have from 1 to {limits.NAME_CHARS:,} characters in each name")
    return name


def check_limits(item: Item, entity_ids: set[str]) -> None:
    """Holds an edit by hand to what a copilot may save. Raises ValueError."""
    for field in _NAMES:
        names = getattr(item, field, ())
        for name in (names,) if isinstance(names, str) else names:
            _checked_name(name, field)
    if max(len(entity_ids), len(getattr(item, "tags", ())), len(getattr(item, "aliases", ()))) > limits.LIST_ITEMS:
        raise ValueError(f"a list is over the limit of {limits.LIST_ITEMS:,} items")
    for field in body.fields_of(item.kind):
        if len(getattr(item, field) or "") > limits.TEXT_CHARS:
            raise ValueError(f"{field} is over the limit of {limits.TEXT_CHARS:,} characters")
    if isinstance(item, Memory | Skill) and not item.content.strip():
        raise ValueError("there is no text under its front matter. Write some, or delete the file")
    if isinstance(item, Record) and item.id in (getattr(item, field) for field in item.all_links()):
        raise ValueError("a link names the record itself")
    try:
        attributes.dump(attributes.load(item.attributes))
    except ValueError as problem:
        raise ValueError(f"{ATTRIBUTES} {problem}") from None
