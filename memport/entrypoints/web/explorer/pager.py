"""Where a list stands, and the way to the pages before and after."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from attrs import frozen

from memport.adapters.formats import structuring
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput
from memport.entrypoints.web.explorer.request import ExplorerRequest

T = TypeVar("T")

PAGE = 25


@frozen
class Pager:
    first: int
    last: int
    # None for a search, which ranks all records and has no number of matches.
    total: int | None
    earlier: str | None
    later: str | None


@frozen
class Paging:
    request: ExplorerRequest
    path: str
    # What the links keep.
    query: Mapping[str, object]
    # The parameter that holds the offset. A page with several lists has one for each.
    name: str = "offset"
    size: int = PAGE

    @property
    def offset(self) -> int:
        try:
            return min(max(0, structuring.integer(self.request.query(self.name) or 0)), limits.LARGEST_NUMBER)
        except ValueError as problem:
            raise InvalidInput(f"{self.name} {problem}.") from None

    def pager(self, shown: int, total: int | None, *, has_more: bool = False) -> Pager:
        offset = self.offset
        # From past the end, as after a deletion, the way back leads to the last page.
        before = offset - self.size if total is None or offset < total else (total - 1) // self.size * self.size
        has_more = has_more or (total is not None and offset + self.size < total)
        earlier = self._href(max(0, before)) if offset else None
        return Pager(offset + 1, offset + shown, total, earlier, self._href(offset + self.size) if has_more else None)

    def cut(self, items: Sequence[T]) -> tuple[Sequence[T], Pager]:
        shown = items[self.offset : self.offset + self.size]
        return shown, self.pager(len(shown), len(items))

    def _href(self, offset: int) -> str:
        return self.request.href(self.path, **{**self.query, self.name: offset})
