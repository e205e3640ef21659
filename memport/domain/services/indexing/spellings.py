"""How a library spells its authors, tags and names. Stores compare exactly, so a filter asks for each spelling."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable

from attrs import Factory, define, evolve, fields_dict

from memport.domain.model.folding import folded
from memport.domain.services.reading.commit_log import changed_since, cursor_at
from memport.domain.services.reading.tables import of_kind, pages
from memport.ports import RECORD_TYPES, Condition, Filter, Head, LibraryStore, OneOf, Overlaps, Record
from memport.ports.sync import Cursor

# The fields whose values people choose freely, and filter by.
_FREE_FIELDS = ("author", "entity_type", "source", "tags")


@define
class _Seen:
    """The values of one field. One that no record holds any longer may stay, since it matches nothing."""

    field: str
    cursor: Cursor | None = None
    values: set[str] = Factory(set)
    by_folded: defaultdict[str, list[str]] = Factory(lambda: defaultdict(list))

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            held = getattr(record, self.field)
            for value in held if isinstance(held, tuple) else [held]:
                if value is not None and value not in self.values:
                    self.values.add(value)
                    self.by_folded[folded(value)].append(value)


class Spellings:
    """A field is read when it is first asked about, and from then on followed through the commit log."""

    def __init__(self, store: Callable[[], Awaitable[LibraryStore]]) -> None:
        self._store = store
        self._seen: dict[tuple[str, str], _Seen] = {}

    async def of(self, kind: str, field: str, typed: Iterable[str]) -> list[str]:
        """What was typed, and every stored value that folds to the same. Archived records count too."""
        seen = await self._current(kind, field)
        return sorted({spelling for one in typed for spelling in (one, *seen.by_folded.get(folded(one), ()))})

    async def widened(self, kind: str, where: Filter) -> list[Condition]:
        """The filter, with its authors, entity types, sources and tags in all their spellings."""
        return [
            evolve(one, values=await self.of(kind, one.field, map(str, one.values)))
            if isinstance(one, OneOf | Overlaps) and one.field in _FREE_FIELDS
            else one
            for one in where
        ]

    async def _current(self, kind: str, field: str) -> _Seen:
        store, seen = await self._store(), self._seen.get((kind, field))
        head = await store.bulk.head()
        changed = await changed_since(store, seen.cursor if seen else None, head, vectors=False)
        if seen is None or changed is None:
            seen = await _read(store, head, kind, field)
        elif own := of_kind(changed, kind):
            seen.add(await store.records(kind).get(own))
        seen.cursor, self._seen[kind, field] = cursor_at(head), seen
        return seen


async def _read(store: LibraryStore, head: Head, kind: str, field: str) -> _Seen:
    """Most fields have a few values, so it stops once those that it has seen account for every row."""
    table, seen = store.records(kind), _Seen(field)
    is_single = fields_dict(RECORD_TYPES[kind])[field].type in (str, str | None)
    count = 0
    async for page in pages(table):
        seen.add(page)
        count += 1
        # A count costs as much as several pages, so it is made after the first, the second, the fourth and so on.
        if is_single and count.bit_count() == 1:
            unseen = await table.count() - await table.count([OneOf(field, [None, *sorted(seen.values)])])
            # A write between the two counts could make them agree by chance.
            if not unseen and await store.bulk.head() == head:
                break
    return seen
