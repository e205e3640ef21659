"""Finds suspected secrets in records, versions and relations, and takes them out."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import attrs
from attrs import evolve, frozen

from memport.domain.model import attributes
from memport.domain.model.lineage import Item
from memport.domain.model.secrets import MARKER, FindSecrets
from memport.domain.services.library import Library
from memport.domain.services.records import lookup
from memport.domain.services.unit_of_work import UnitOfWork
from memport.ports import Entity, LibraryStore, Record, Skill

T = TypeVar("T", bound=Item)

_NOT_TEXT = {"id", "author", "attributes", "status", "memory_type", "from_id", "to_id"}
_BEFORE_CHARS, _AFTER_CHARS = 120, 80


@frozen
class Secret:
    kind: str
    value: str
    field: str


def _text_fields(item: Item) -> Iterator[tuple[str, Any]]:
    links = item.all_links() if isinstance(item, Record) else {}
    for field in attrs.fields(type(item)):
        is_text = field.init and not (field.name in _NOT_TEXT or field.name in links or field.name.endswith("_at"))
        if is_text and isinstance(value := getattr(item, field.name), str | tuple):
            yield field.name, value


def _leaves(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each text or number in the attributes, with the key that it stands under. A key is a text too."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield "", name
            yield from _leaves(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, key)
    elif value is not None and not isinstance(value, bool):
        yield key, str(value)


@frozen
class Masker:
    _find: FindSecrets
    # Values that were found elsewhere, and go wherever they stand, even with no label beside them.
    _known: Sequence[str] = ()

    def knowing(self, items: Sequence[Item]) -> "Masker":
        values = {secret.value for item in items for secret in self.secrets_in(item)} | {*self._known}
        # A plain word, as in postgres:postgres, has other uses in the same text.
        distinctive = (value for value in values if len(value) >= (12 if value.isalpha() else 6))
        return Masker(self._find, sorted(distinctive, key=lambda value: (-len(value), value)))

    def secrets_in(self, item: Item) -> list[Secret]:
        found = [
            Secret(kind, text[start:end], field)
            for field, value in _text_fields(item)
            for text in ([value] if isinstance(value, str) else value)
            for start, end, kind in self._find(text)
        ]
        for key, text in _leaves(attributes.load(item.attributes)):
            own = [Secret(kind, text[start:end], "attributes") for start, end, kind in self._find(text)]
            found += own or [Secret(kind, text, "attributes") for kind in self._labelled(key, text)]
        return found

    def _labelled(self, key: str, text: str) -> list[str]:
        """What an attribute's value is, going by its key."""
        label = json.dumps(key, ensure_ascii=False) + ": "
        return [kind for start, _, kind in self._find(f'{label}"{text}"') if start >= len(label)] if key else []

    def text(self, text: str) -> str:
        for start, end, _ in reversed(self._find(text)):
            text = text[:start] + MARKER + text[end:]
        for value in self._known:
            text = text.replace(value, MARKER)
        return text

    def item(self, item: T) -> T:
        fields: dict[str, Any] = {
            field: self.text(value) if isinstance(value, str) else tuple(map(self.text, value))
            for field, value in _text_fields(item)
        }
        loaded = attributes.load(item.attributes)
        if (masked := self._attribute(loaded)) != loaded:
            fields["attributes"] = attributes.encode(masked)
        if isinstance(item, Entity | Skill):
            # Two names that differed only in their secrets must stay different.
            own = f"{MARKER} {(item.version_of or item.id)[-6:]}"
            if fields["name"] != item.name:
                fields["name"] = fields["name"].replace(MARKER, own, 1)
            if isinstance(item, Entity):
                fields["aliases"] = tuple(alias for alias in item.aliases if alias in fields["aliases"])
        return evolve(item, **fields)

    def _attribute(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {self.text(name): self._attribute(inner, name) for name, inner in value.items()}
        if isinstance(value, list):
            return [self._attribute(inner, key) for inner in value]
        if value is None or isinstance(value, bool):
            return value
        if (masked := self.text(str(value))) != str(value):
            return masked
        return MARKER if self._labelled(key, str(value)) else value

    def excerpt(self, item: Item, field: str) -> str:
        """The field around its first marker."""
        value = getattr(self.item(item), field)
        text = value if isinstance(value, str) else ", ".join(value)
        at = max(text.find(MARKER), 0)
        start, end = max(at - _BEFORE_CHARS, 0), at + len(MARKER) + _AFTER_CHARS
        return "…" * (start > 0) + re.sub(r"\s+", " ", text[start:end]) + "…" * (end < len(text))


async def versions_of(store: LibraryStore, item: Item) -> Sequence[Record]:
    return await lookup.linking_to(store, item.kind, "version_of", [item.id]) if isinstance(item, Record) else []


async def erase(library: Library, item_id: str, find: FindSecrets) -> None:
    """Masks the secrets of a record and of all its versions.

    A sync drops a peer's copy of some words only if a version with them was deleted. So the first commit makes such a
    version, and the second deletes it. If the second fails, the secret is found again, in that version.
    """

    async def mask_current(uow: UnitOfWork) -> tuple[Masker, str | None]:
        item = await lookup.require_any(uow.store, item_id)
        masker = Masker(find).knowing([item, *await versions_of(uow.store, item)])
        if (masked := masker.item(item)) == item:
            return masker, None
        masked = evolve(masked, updated_at=uow.now)
        if isinstance(item, Record) and isinstance(masked, Record):
            uow.replace(uow.note(item), masked)
            return masker, uow.keep_version(item).id
        uow.batch.put(masked)
        return masker, None

    async def mask_versions(uow: UnitOfWork) -> None:
        for version in await versions_of(uow.store, await lookup.require_any(uow.store, item_id)):
            if (masked := masker.item(version)) != version:
                uow.batch.delete(uow.note(version).id)
                if version.id != passing_id:
                    await _put_anew(uow, masked)

    masker, passing_id = await library.write(mask_current)
    await library.expecting({}).write(mask_versions)


async def _put_anew(uow: UnitOfWork, version: Record) -> None:
    copy = evolve(version, id=uow.new_id(version.kind))
    uow.batch.put(copy)
    if not isinstance(version, Entity):
        uow.link(copy.id, [mention.entity_id for mention in await uow.store.graph.mentions([version.id])])
