"""Takes the fields that a reader knows from a JSON object, and keeps the rest."""

from collections.abc import Callable
from typing import Any, TypeVar

from memport.adapters.formats import structuring
from memport.adapters.formats.bundle_rows import loose
from memport.domain.model import attributes

T = TypeVar("T")


class Fields:
    """A field of the wrong shape raises ValueError naming it. With `on_problem`, it is reported and left instead."""

    def __init__(self, row: object, on_problem: Callable[[str, str], None] | None = None) -> None:
        if not isinstance(row, dict):
            raise ValueError("this must be an object with named fields")
        self._left = {loose(key): (key, value) for key, value in row.items()}
        self._on_problem = on_problem

    def take(self, name: str, read: Callable[[Any], T]) -> T | None:
        key, value = self._left.pop(loose(name), (name, None))
        try:
            return None if value in (None, "") else read(value)
        except ValueError as problem:
            if self._on_problem is None:
                raise ValueError(f"{name} {problem}") from None
            self._on_problem(key, f"{name} {problem}")
            self._left[loose(name)] = key, value
            return None

    def put(self, row: dict[str, Any]) -> None:
        self._left |= {loose(key): (key, value) for key, value in row.items()}

    def text(self, name: str) -> str | None:
        return self.take(name, structuring.text)

    def required(self, name: str) -> str:
        value = self.text(name)
        if value is None or not value.strip():
            raise ValueError(f"{name} is required")
        return value

    def texts(self, name: str) -> tuple[str, ...]:
        return self.take(name, lambda value: tuple(map(structuring.text, structuring.items(value)))) or ()

    def tags(self, name: str) -> tuple[str, ...]:
        """Takes a field that is a list, or one text with commas."""
        return self.take(name, structuring.tags) or ()

    def rest(self, /, **more: Any) -> str:
        """The fields that nothing has taken, encoded as attributes."""
        return attributes.dump(dict(self._left.values()) | more, most_chars=None)
