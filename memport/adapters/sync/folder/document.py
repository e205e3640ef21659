"""The text of a record's file: front matter, a line for sync, and a body. This is a stored format."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import attrs
import yaml
from attrs import Factory, evolve, frozen

from memport.adapters.formats import strict
from memport.adapters.formats.front_matter import read_front_matter
from memport.adapters.formats.yaml_templates import double_quoted, escaped
from memport.adapters.secrets.masker import MASKER
from memport.adapters.sync.folder import body, naming, skill_lines
from memport.adapters.system.text import decode_text, with_line_feeds
from memport.domain.model import attributes, descriptors, times
from memport.domain.model.errors import InvalidInput
from memport.domain.model.lineages import parts
from memport.domain.model.lineages.lineage import Entry, Item, Lineage, short_digest, state, wording
from memport.domain.model.names import name_key
from memport.domain.model.records import is_id
from memport.domain.model.skill_keys import LAYOUT
from memport.ports import RECORD_TYPES, Adr, Memory, Relation, Skill, codec

ID, SYNC, AUTHOR, ENTITIES, ATTRIBUTES = "memport", "memport_sync", "saved_by", "entities", "attributes"
ENDS = ("from", "to")
NEED_TEXT = (Memory.kind, Skill.kind)
# Goes before a field's key, where an attribute has the plain one.
ASIDE = "memport_"
_KEYS_ASIDE = tuple(ASIDE + name for name in descriptors.NAMES)
# These have a place of their own, or another name.
_NOT_LISTED = frozenset({"id", "author", "archived", "attributes", "from_id", "to_id", "name_keys"})
_PLAIN = re.compile(r"\w(?:[\w./+@()-]| (?=\w)|:(?=\w))*")
_KEY = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,40}")
_ID_LINE = re.compile(rf"""^{ID}: *["']?([a-z_]+:[a-z0-9]{{20}})""", re.MULTILINE)
_ITEM, _WORDS = "\n  - ", rf"(?!(?:null|Null|NULL)\b){_PLAIN.pattern}"
_PLAIN_FIELD = re.compile(rf"({_KEY.pattern}):(?: ({_WORDS})| '([ -&(-~]+)'|((?:{_ITEM}{_WORDS})+))")
_RESOLVER = yaml.resolver.Resolver()
_HALF_WRITTEN = "seems half written"
_NEWER = "was written by a newer memport. Upgrade this one"


@frozen
class Stamp:
    """What the file held when sync wrote it. Where it now holds something else, someone has edited it."""

    lineage: dict[str, Any]
    check: str
    words: str
    # The entities that it names, each as its id and the `name_mark` of the name shown.
    names: list[tuple[str, str]] = Factory(list)
    number: int | None = None
    exact: dict[str, list[str]] = Factory(dict)
    # By part, in the order of the attributes. A file of 1.1.0 has none.
    marks: dict[str, str] = Factory(dict)
    # Marks of the secrets that the record held already, which so do not keep an edit out.
    secrets: list[str] = Factory(list)
    # The `slug_mark` of the name that sync would give the file. Any other name is a person's.
    name: str = ""
    # Set for a note of properties alone: the title that they follow in its record's text.
    title: str = ""

    def read_lineage(self, kind: str) -> Lineage:
        try:
            standing = {} if kind == Relation.kind else {entity_id: 1 for entity_id, _ in self.names}
            lineage = Lineage.from_json({"worded": self.lineage.get("changed")} | self.lineage)
            return Lineage.from_json(lineage.to_json() | {"mentions": standing | dict(lineage.mentions)})
        except KeyError:
            raise ValueError(_NEWER) from None


@frozen
class Document:
    id: str | None
    stamp: Stamp | None
    fields: Mapping[str, Any]
    body: str
    text: str


def name_mark(name: str) -> str:
    return short_digest(name_key(name))[:10]


def check_of(item: Item, entity_ids: set[str]) -> str:
    return short_digest(state(item), sorted(entity_ids))[:10]


def words_of(item: Item) -> str:
    return wording(item)[:10]


def part_marks(item: Item) -> dict[str, str]:
    return {part: mark[:6] for part, mark in parts.marks_of(item).items()}


def secret_marks(item: Item) -> dict[str, str]:
    """What each is, by a mark too short to give it away."""
    if MASKER.cleared(item) is item:
        return {}
    return {short_digest(secret.value)[:3]: secret.kind for secret in MASKER.secrets_in(item)}


def listed_fields(item_type: type[Any], attribute_keys: Collection[str]) -> dict[str, str]:
    """The fields that front matter shows, by key, the dates last. A person's own `subject` keeps its key."""
    shown = _shown_fields(item_type.kind)
    return {ASIDE * (name in yielding(item_type.kind) and name in attribute_keys) + name: name for name in shown}


def yielding(kind: str) -> tuple[str, ...]:
    """The fields that leave their key to an attribute of their name."""
    return (*descriptors.NAMES, parts.PROJECT) if kind == Skill.kind else descriptors.NAMES


@cache
def _shown_fields(kind: str) -> list[str]:
    item_type: Any = RECORD_TYPES.get(kind, Relation)
    untaken = set(descriptors.NAMES).difference(getattr(item_type, "descriptor_fields", ()))
    names = [one.name for one in attrs.fields(item_type) if one.name not in untaken]
    shown = [name for name in names if name not in _NOT_LISTED and name not in body.fields_of(item_type.kind)]
    return sorted(shown, key=lambda name: name in ("version_of", "created_at", "updated_at"))


def own_keys(item_type: type[Any], attribute_keys: Collection[str]) -> set[str]:
    """Any other key of the front matter is an attribute."""
    named = ENDS if item_type is Relation else () if item_type.kind == "entity" else (ENTITIES,)
    return {ID, SYNC, AUTHOR, ATTRIBUTES, *named, *listed_fields(item_type, attribute_keys)}


def _scalar(text: str) -> str:
    """Quoted where another reader of YAML would take it for a number, a date or a boolean."""
    if _PLAIN.fullmatch(text) and _RESOLVER.resolve(yaml.ScalarNode, text, (True, False)).endswith(":str"):
        return text
    return double_quoted(text)


def _as_json(json_text: str) -> str:
    return "'" + escaped(json_text).replace("'", "''") + "'"


def _line(key: str, value: object) -> str:
    if isinstance(value, list | tuple):
        return f"{key}:" + ("".join(f"\n  - {_scalar(one)}" for one in value) or " []")
    if not isinstance(value, str):
        return f"{key}: {value}"
    return f"{key}: {times.display(value) if key.endswith('_at') else _scalar(value)}"


def _plain_line(key: str, value: Any) -> str | None:
    """Of an attribute that is a text or a list of texts."""
    is_text = all(isinstance(one, str) for one in (value if isinstance(value, list) else [value]))
    is_plain = is_text and _KEY.fullmatch(key) and not (key.endswith("_at") or key in _KEYS_ASIDE)
    return _line(key, value) if is_plain else None


@lru_cache(maxsize=8)
def keys_of_skill(skill: Skill) -> Mapping[str, str]:
    """The lines of the keys that it came with, and of its layout."""
    own = attributes.load(skill.attributes)
    lines = skill_lines.lines_of(skill, {*own_keys(Skill, own), *(ASIDE + name for name in yielding(Skill.kind))})
    if isinstance(own.get(LAYOUT), list):
        lines[LAYOUT] = f"{LAYOUT}: {_as_json(codec.to_json(own[LAYOUT]).decode())}"
    return lines


def attribute_lines(item: Item, taken: set[str], values: Mapping[str, Any]) -> dict[str, str]:
    """By key. Plain ones, and all of a skill's, stay keys of their own, where editors show them."""
    own = keys_of_skill(item) if isinstance(item, Skill) else {key: _plain_line(key, values[key]) for key in values}
    lines = {key: line for key, line in own.items() if line and key in values and key not in taken}
    rest = {key: value for key, value in values.items() if key not in lines}
    return lines | ({ATTRIBUTES: f"{ATTRIBUTES}: {_as_json(attributes.encode(rest))}"} if rest else {})


def write_document(entry: Entry, names: Mapping[str, str]) -> tuple[str, Stamp]:
    """The same entry gives the same text on every machine."""
    lines, text, stamp = pieces_of(entry, names)
    return joined(lines.values(), text), stamp


def joined(front_matter: Iterable[str], text: str) -> str:
    return "---\n" + "\n".join(front_matter) + f"\n---\n{text}"


def pieces_of(entry: Entry, names: Mapping[str, str], *, was_blank: bool = False) -> tuple[dict[str, str], str, Stamp]:
    """The front matter by key, the body, and what its sync line says."""
    item, lineage = entry.item, entry.lineage
    assert item is not None
    # Each machine dated an edit by hand for itself.
    undated = {"updated_at": lineage.by_hand or item.updated_at == item.created_at, "created_at": lineage.is_undated}
    own = attributes.load(item.attributes)
    values = {key: getattr(item, name) for key, name in listed_fields(type(item), own).items() if not undated.get(name)}
    if isinstance(item, Relation):
        named = [item.from_id, item.to_id]
        values = dict(zip(ENDS, (names[one] for one in named), strict=True)) | values
    else:
        named = sorted(lineage.mentioned, key=lambda one: (names[one], one))
        values[ENTITIES] = tuple(names[one] for one in named)
    values[AUTHOR] = item.author
    texts = {field: getattr(item, field) for field in body.fields_of(item.kind)}
    title = (texts.get("content") or "").partition("\n")[0] if was_blank and item.kind in NEED_TEXT else ""
    if stays_blank := bool(title) and texts["content"] == body.of_properties(title, own):
        texts["content"] = ""
    text = body.write_body(item.kind, texts)
    short = evolve(lineage, mentions={key: count for key, count in lineage.mentions.items() if count != 1}).to_json()
    stamp = Stamp(
        {
            key: value
            for key, value in (short | {"worded": lineage.worded}).items()
            if key != "worded" or value != lineage.changed
        },
        check_of(item, lineage.mentioned),
        words_of(item),
        [(one, name_mark(names[one])) for one in named],
        item.number if isinstance(item, Adr) else None,
        body.corrections(texts, body.read_body(item.kind, text)),
        part_marks(item),
        sorted(secret_marks(item)),
        naming.slug_mark(naming.slug_for(item, names)),
        title if stays_blank else "",
    )
    first = {key: one for key, one in keys_of_skill(item).items() if key != LAYOUT} if isinstance(item, Skill) else {}
    lines = {
        ID: f"{ID}: {item.id}",
        **first,
        **{key: _line(key, one) for key, one in values.items() if one is not None and one != () and key not in first},
        **attribute_lines(item, own_keys(type(item), own), own),
        SYNC: f"{SYNC}: {_as_json(codec.to_json(strict.unstructure(stamp, omit_defaults=True)).decode())}",
    }
    return lines, text, stamp


def id_in(text: str) -> str | None:
    """The id in a file that cannot be read."""
    found = _ID_LINE.search(text[:10_000])
    return found[1] if found and is_id(found[1]) else None


def read_document(data: bytes) -> Document:
    """Raises ValueError, whose message completes a sentence about the file."""
    try:
        text = with_line_feeds(decode_text(data, "it"))
    except InvalidInput:
        raise ValueError(f"is not UTF-8, or {_HALF_WRITTEN}") from None
    if marker := body.CONFLICT_MARKER.search(text):
        raise ValueError(f"has a conflict marker on line {text.count(chr(10), 0, marker.start()) + 1}. Resolve it")
    if "\0" in text or not text.strip("- \t\n"):
        raise ValueError(f"is empty, or {_HALF_WRITTEN}")
    lines = text.lstrip("\n").split("\n")
    fields: dict[str, Any] = {}
    if lines[0].rstrip() == "---":
        end = next((index for index, line in enumerate(lines) if index and line.rstrip() == "---"), None)
        if end is None:
            raise ValueError(f"{_HALF_WRITTEN}: its front matter has no closing ---")
        fields, length = _front_matter(lines[: end + 1])
        lines = lines[length:]
        if (ID in fields or SYNC in fields) and (twice := [key for key in fields if key.endswith(")")]):
            raise ValueError(f"gives {twice[0]} a second time. Keep one")
    rest, record_id = "\n".join(lines), fields.get(ID)
    if record_id is None and SYNC not in fields:
        if id_in(text) and f"\n{SYNC}:" in text:
            raise ValueError("must start with its front matter, between two lines of ---")
        return Document(None, None, fields, rest, text)
    if not isinstance(record_id, str) or not is_id(record_id):
        raise ValueError(f"has no valid id under {ID}. Put it back, or remove {ID} and {SYNC} to make a new record")
    if not body.is_whole(rest):
        raise ValueError(f"{_HALF_WRITTEN}. If it is whole, add the last line: {body.END}")
    return Document(record_id, _stamp(fields.get(SYNC)), fields, rest, text)


def _front_matter(lines: list[str]) -> tuple[dict[str, Any], int]:
    """Its fields and its length. YAML is slow, and is not needed if all is as plain as sync writes it."""
    plain = [_PLAIN_FIELD.fullmatch(one) for one in re.split(r"\n(?! )", "\n".join(lines[1:-1]))]
    fields = {one[1]: one[2] or one[3] or one[4].split(_ITEM)[1:] for one in plain if one}
    if len(fields) == len(plain) and SYNC in fields:
        return fields, len(lines)
    front = read_front_matter(lines)
    return front.fields, front.length


def _stamp(line: object) -> Stamp:
    given = stamp = None
    with suppress(ValueError, RecursionError):
        given = codec.from_json(line if isinstance(line, str) else "")
        stamp = strict.structure(given, Stamp)
    if isinstance(given, dict) and given.keys() - attrs.fields_dict(Stamp):
        raise ValueError(_NEWER)
    if stamp is None or any(len(one) != 3 for one in stamp.exact.values()):
        raise ValueError(f"has lost its {SYNC} line. Put it back, or remove {ID} and {SYNC} to make a new record")
    return stamp
