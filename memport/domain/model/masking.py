"""Finds the secrets in a record or relation, and gives it without them and without its private text."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar
from weakref import WeakSet

import attrs
from attrs import evolve, frozen

from memport.domain.model import attributes, descriptors
from memport.domain.model.lineages.lineage import Item
from memport.domain.model.records import Entity, Episode, Record, Skill
from memport.domain.model.secrets import MARKER, FindSecrets, distinctive, has_private, masked, without_private

T = TypeVar("T", bound=Item)

_NOT_TEXT = {"project", "stopped_in", "id", "author", "attributes", "status", "memory_type", "from_id", "to_id"}
PRIVATE = "private text"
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


def leaves(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each text or number in a value, with the key that it stands under. A key is a text too."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield "", name
            yield from leaves(inner, name)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from leaves(inner, key)
    elif value is not None and not isinstance(value, bool):
        yield key, str(value)


@frozen
class Masker:
    _find: FindSecrets
    # Values that were found elsewhere, and go wherever they stand, even with no label beside them.
    _known: Sequence[str] = ()
    # Every briefing asks about the same records, which the index holds.
    _clean: WeakSet[Item] = attrs.field(factory=WeakSet, init=False, eq=False)

    def knowing(self, items: Sequence[Item]) -> "Masker":
        return self.with_values(secret.value for item in items for secret in self.secrets_in(item))

    def with_values(self, values: Iterable[str]) -> "Masker":
        return Masker(self._find, distinctive([*values, *self._known]))

    def secrets_in(self, item: Item) -> list[Secret]:
        """Private text counts as one."""
        found = [secret for field, value in _text_fields(item) for secret in self.secrets_under(field, value)]
        return found + self.secrets_under("attributes", attributes.load(item.attributes))

    def secrets_under(self, field: str, value: Any) -> list[Secret]:
        found = []
        for key, text in leaves(value):
            own = [Secret(kind, text[start:end], field) for start, end, kind in self._find(text)]
            found += own or [Secret(kind, text, field) for kind in self._labelled(key, text)]
            found += [Secret(PRIVATE, "", field)] * has_private(text)
        return found

    def _labelled(self, key: str, text: str) -> list[str]:
        """What an attribute's value is, going by its key."""
        label = json.dumps(key, ensure_ascii=False) + ": "
        return [kind for start, _, kind in self._find(f'{label}"{text}"') if start >= len(label)] if key else []

    def text(self, text: str) -> str:
        """A text that was all private becomes a marker, since few fields may be empty."""
        public = without_private(text)
        return masked(public, self._find, self._known) if public.strip() or public == text else MARKER

    def cleared(self, item: T) -> T:
        """The item with its secrets masked wherever it repeats them. It is the same object if it has none."""
        if item not in self._clean and (found := self.secrets_in(item)):
            return self.with_values(one.value for one in found).item(item)
        self._clean.add(item)
        return item

    def item(self, item: T) -> T:
        fields: dict[str, Any] = {
            field: descriptors.refitted(field, self.text(one) if isinstance(one, str) else tuple(map(self.text, one)))
            for field, one in _text_fields(item)
        }
        loaded = attributes.load(item.attributes)
        if (cleared := self.value(loaded)) != loaded:
            fields["attributes"] = attributes.encode(cleared)
        if isinstance(item, Entity | Skill):
            # Two names that differed only in their secrets must stay different.
            own = f"{MARKER} {(item.version_of or item.id)[-6:]}"
            if fields["name"] != item.name:
                fields["name"] = fields["name"].replace(MARKER, own, 1)
            if isinstance(item, Entity):
                fields["aliases"] = tuple(alias for alias in item.aliases if alias in fields["aliases"])
        return evolve(item, **fields)

    def value(self, value: Any, key: str = "") -> Any:
        """A text, a list or attributes."""
        if isinstance(value, dict):
            return {self.text(name): self.value(inner, name) for name, inner in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(self.value(inner, key) for inner in value)
        if value is None or isinstance(value, bool):
            return value
        if (cleared := self.text(str(value))) != str(value):
            return cleared
        return MARKER if self._labelled(key, str(value)) else value

    def excerpt(self, item: Item, field: str) -> str:
        """The field around its first marker."""
        value = getattr(self.item(item), field)
        text = value if isinstance(value, str) else ", ".join(value)
        at = max(text.find(MARKER), 0)
        start, end = max(at - _BEFORE_CHARS, 0), at + len(MARKER) + _AFTER_CHARS
        return "…" * (start > 0) + re.sub(r"\s+", " ", text[start:end]) + "…" * (end < len(text))


def with_mask_count(episode: Episode) -> Episode:
    """A conversation says in its attribute `masked` how often something was."""
    count, own = episode.main_text.count(MARKER), attributes.load(episode.attributes)
    return evolve(episode, attributes=attributes.encode(own | {"masked": count})) if count else episode
