"""Searches and pages the panel's lists."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from attrs import frozen

from memport.domain.model.folding import has_words
from memport.entrypoints.web.pages.rendering import page_offset
from memport.entrypoints.web.pages.sessions import PanelRequest

T = TypeVar("T")

PAGE_SIZE = 50


@frozen
class Listing:
    rows: Sequence[Any]
    total: int
    offset: int
    query: str
    size: int = PAGE_SIZE


def offset_within(request: PanelRequest, total: int) -> int:
    """Past the end, that of the last page."""
    offset = page_offset(request.http)
    return offset if offset < total else max(0, total - 1) // PAGE_SIZE * PAGE_SIZE


def listing(request: PanelRequest, rows: Iterable[T], text_of: Callable[[T], str]) -> Listing:
    query = request.query("q").strip()
    found = [row for row in rows if has_words(text_of(row), query)]
    offset = offset_within(request, len(found))
    return Listing(found[offset : offset + PAGE_SIZE], len(found), offset, query)
