"""Writes a record's file again, and keeps the bytes of what a person typed in its front matter."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import attrs
from attrs import frozen

from memport.adapters.formats import structuring
from memport.adapters.formats.bundle_rows import read_fields
from memport.adapters.formats.front_matter import NOTE, read_front_matter, starts_an_entry
from memport.adapters.sync.folder import document, items, skill_lines
from memport.adapters.sync.folder.body import is_blank
from memport.adapters.sync.folder.document import ATTRIBUTES, AUTHOR, ENDS, ENTITIES, ID, SYNC, Stamp
from memport.domain.model import attributes
from memport.domain.model.lineages.lineage import Entry, Item
from memport.domain.model.names import name_key
from memport.ports import Skill

_OUR_TIME = re.compile(r"[\d-]{10}T[\d:]{8}\.\d+Z")


@frozen
class _Block:
    """A key with its value, or else comments and blank lines."""

    lines: list[str]

    @property
    def fields(self) -> dict[str, Any]:
        return read_front_matter(["---", *self.lines, "---"]).fields

    def replaced(self, text: str | None) -> list[str]:
        """Its comments stay."""
        first, *rest = self.lines
        comment = next(
            (tail for tail in _tails(first) if _Block([first.removesuffix(tail), *rest]).fields == self.fields), ""
        )
        lines = text.split("\n") if text else []
        # A skill's line brings its own.
        comment = "" if lines and lines[0].endswith(comment) else comment
        lines[:1] = [lines[0] + comment] if lines else [comment.strip()] * bool(comment)
        return lines + [line for line in rest if line.startswith("#")]


def _tails(line: str) -> Iterator[str]:
    return (line[found.start() :] for found in re.finditer(r"\s+#", line))


def _blocks(text: str) -> list[_Block]:
    lines = text.lstrip("\n").split("\n")
    end = next((at for at, line in enumerate(lines) if at and line.rstrip() == "---"), 0)
    blocks: list[list[str]] = []
    loose: list[str] = []
    for line in lines[1:end] if lines[0].rstrip() == "---" else ():
        if line.startswith(NOTE):
            # What it said is now a key.
            continue
        if not line.strip() or line.startswith("#"):
            loose.append(line)
            continue
        if starts_an_entry(line) or not blocks:
            blocks += [loose, [line]]
        else:
            blocks[-1] += [*loose, line]
        loose = []
    return [_Block(one) for one in (*blocks, loose) if one]


def rewritten(entry: Entry, names: Mapping[str, str], path: str, former_text: str) -> tuple[str, Stamp]:
    assert entry.item is not None
    fresh, body, stamp = document.pieces_of(entry, names, was_blank=is_blank(former_text.partition("\n---")[2]))
    blocks = _blocks(former_text)
    text = document.joined(_merged(entry, names, fresh, blocks), body)
    if not _reads_as(text, path, stamp):
        # As where a key is given twice.
        comments = [line for block in blocks for line in block.lines if line.startswith("#")]
        text = document.joined([*comments, *fresh.values()], body)
    return text, stamp


def _merged(entry: Entry, names: Mapping[str, str], fresh: dict[str, str], blocks: list[_Block]) -> list[str]:
    item = entry.item
    assert item is not None
    rest = attributes.load(item.attributes)
    own = document.own_keys(type(item), rest)
    placed: list[tuple[str | None, list[str]]] = []
    changed: dict[int, _Block] = {}
    for block in blocks:
        key, value = next(iter(block.fields.items()), (None, None))
        typed = _mapping(value) if key == ATTRIBUTES else {key: value} if key and key not in own else None
        if typed and all(name in rest and rest[name] == one for name, one in typed.items()) and _may_stay(item, block):
            rest = {name: one for name, one in rest.items() if name not in typed}
        elif key and (key in (ID, SYNC, ATTRIBUTES) or key not in own or not _says(entry, names, key, value)):
            changed[len(placed)] = block
        placed.append((key, block.lines))

    lines = {key: line for key, line in fresh.items() if key in own - {ATTRIBUTES, SYNC}}
    lines |= document.attribute_lines(item, own, rest) | {SYNC: fresh[SYNC]}
    # If a typed `attributes` is kept and ours is needed too, the round trip fails, and all is written afresh.
    at_key = {key: at for at, (key, _) in enumerate(placed) if key and (at in changed or key != ATTRIBUTES)}
    for at, block in changed.items():
        placed[at] = placed[at][0], block.replaced(lines.get(placed[at][0] or ""))
    after: dict[int, list[str]] = {}
    position = -1
    for key, line in lines.items():
        if key in at_key:
            position = at_key[key]
        else:
            is_attribute = key == ATTRIBUTES or key not in own
            last = at_key.get(SYNC, len(placed)) - 1
            after.setdefault(last if key == SYNC or is_attribute else position, []).append(line)
    return [
        line for at, (_, own_lines) in enumerate([(None, []), *placed], -1) for line in (*own_lines, *after.get(at, ()))
    ]


def _may_stay(item: Item, block: _Block) -> bool:
    """A skill's key must also have the quotes that it has in the library, and none stays folded into `attributes`."""
    if not isinstance(item, Skill):
        return True
    key, value = next(iter(block.fields.items()))
    line = document.keys_of_skill(item).get(key)
    return key != ATTRIBUTES and skill_lines.is_typed_as("\n".join(block.lines), key, value, line)


def _mapping(value: object) -> dict[str, Any] | None:
    with suppress(ValueError):
        return structuring.mapping(value)
    return None


def _says(entry: Entry, names: Mapping[str, str], key: str, typed: Any) -> bool:
    """Whether what was typed under one of our own keys means what the record now holds."""
    item = entry.item
    assert item is not None
    if key in (ENTITIES, *ENDS):
        ids = entry.lineage.mentioned if key == ENTITIES else [getattr(item, f"{key}_id")]
        shown = [] if typed is None else typed if isinstance(typed, list) else [typed]
        return sorted(name_key(items.unbracketed(str(one))) for one in shown) == sorted(
            name_key(names[one]) for one in ids
        )
    if key == AUTHOR:
        return bool(typed == item.author)
    if key == "updated_at" and entry.lineage.by_hand:
        # Sync does not read it then, so a person's own may stay.
        return not _OUR_TIME.fullmatch(str(typed))
    with suppress(ValueError):
        name = key.removeprefix(document.ASIDE)
        return bool(getattr(_with(item, name, typed), name) == getattr(item, name))
    return False


def _with(item: Item, key: str, typed: Any) -> Item:
    values = attrs.asdict(item, filter=lambda field, value: field.init and value is not None and field.name != key)
    return read_fields(type(item), values | {ATTRIBUTES: {}} | ({} if typed is None else {key: typed}))


def _reads_as(text: str, path: str, stamp: Stamp) -> bool:
    def unknown(name: str) -> str:
        raise ValueError(name)

    with suppress(ValueError):
        read = document.read_document(text.encode())
        foreign = items.attribute_keys(read, stamp.marks)
        item, mentioned = items.read_item(str(read.id), path, read, "1970-01-01T00:00:00.000000000Z", unknown, foreign)
        return document.check_of(item, mentioned) == stamp.check
    return False
