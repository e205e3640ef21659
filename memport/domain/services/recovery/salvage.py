"""Reads all that can be read of a damaged library, and notes what cannot."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from attrs import Factory, define

from memport.domain.model.errors import Damaged
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.reading.tables import lineages_of
from memport.ports import (
    LOG_LENGTH,
    RECORD_TYPES,
    Commit,
    Head,
    LibraryStore,
    LineageRow,
    Record,
    Relation,
    Table,
    kind_of,
)

K = TypeVar("K")
T = TypeVar("T")

_PAGE = 1_000
# To get past a bad stretch, keys are taken as numbers: 20 digits, each an ASCII character other than NUL.
_DIGITS, _BASE = 20, 127
_FIRST_STEP = _BASE ** (_DIGITS - 5)


@define
class Readable:
    snapshot: Snapshot
    head: Head = Factory(Head)
    log: dict[int, Commit] = Factory(dict)
    # Records and relations that cannot be read. Those that a failing scan hides are here only if something names them.
    unreadable_ids: set[str] = Factory(set)
    # The kinds of which a scan had to skip a stretch.
    skipped_kinds: set[str] = Factory(set)
    # Records whose mentions, or vectors, cannot be read.
    unlinked_ids: set[str] = Factory(set)
    unembedded_ids: set[str] = Factory(set)
    # Records that are absent, yet have vectors or mentions, which a deletion would have taken along.
    vanished_ids: set[str] = Factory(set)
    # What stands in the rows that fail their checksums.
    altered: dict[str, Any] = Factory(dict)
    # Subjects whose lineages cannot be read, and whether a scan had to skip a stretch of those.
    untraced_ids: set[str] = Factory(set)
    skipped_lineages: bool = False
    has_head: bool = True

    @property
    def has_log_gaps(self) -> bool:
        first = max(1, self.head.revision - LOG_LENGTH + 1)
        return not self.has_head or any(revision not in self.log for revision in range(first, self.head.revision + 1))


async def read_readable(
    store: LibraryStore, library_id: str, now: str, known_ids: Iterable[str] = (), acknowledged: int | None = None
) -> Readable:
    """`known_ids` may be in the library. They, and those in its log, are asked for by id where a scan fails."""
    found = Readable(Snapshot(library_id, now))
    await _read_log(store, found, acknowledged)
    logged = (record_id for commit in found.log.values() for record_id in commit.ids or ())
    candidates, snapshot = {*known_ids, *logged}, found.snapshot
    for kind in RECORD_TYPES:
        table = store.records(kind)
        records = await read_table(table, kind, found, candidates)
        snapshot.records += records
        ids = sorted({*(record.id for record in records), *(one for one in candidates if kind_of(one) == kind)})
        for start in range(0, len(ids), _PAGE):
            for embeddings in await _by_halves(table.embeddings, ids[start : start + _PAGE], found.unembedded_ids):
                snapshot.embeddings |= embeddings
    snapshot.relations = await read_table(store.graph.relations, Relation.kind, found, candidates)
    try:
        snapshot.mentions = await store.graph.mentions()
    except Damaged:
        ids = [record.id for record in snapshot.records if record.kind != "entity"]
        parts = await _by_halves(store.graph.mentions, ids, found.unlinked_ids)
        snapshot.mentions = sorted(mention for part in parts for mention in part)
    present = {record.id for record in snapshot.records}
    traces = {*snapshot.embeddings, *(mention.record_id for mention in snapshot.mentions)}
    found.vanished_ids = traces - present - found.unreadable_ids
    found.unembedded_ids &= present
    snapshot.last_adr_number = found.head.last_adr_number
    await _read_lineages(lineages_of(store), found, {*candidates, *present, *(one.id for one in snapshot.relations)})
    return found


async def _read_lineages(table: Table[LineageRow], found: Readable, subject_ids: set[str]) -> None:
    # Noted apart, since a lost lineage is not a lost record.
    noted = Readable(Snapshot("", ""))
    found.snapshot.lineages = await read_table(table, LineageRow.kind, noted, map(LineageRow.id_for, subject_ids))
    found.untraced_ids = {key.partition(":")[2] for key in noted.unreadable_ids}
    found.skipped_lineages = bool(noted.skipped_kinds)


async def _read_log(store: LibraryStore, found: Readable, acknowledged: int | None) -> None:
    async def entries(revisions: Sequence[int]) -> list[Commit]:
        return await store.bulk.log(revisions[0], len(revisions))

    try:
        found.head = await store.bulk.head()
    except Damaged:
        found.head, found.has_head = Head(acknowledged or LOG_LENGTH), False
    revisions = range(max(1, found.head.revision - LOG_LENGTH + 1), found.head.revision + 1)
    found.log = {commit.revision: commit for part in await _by_halves(entries, revisions, set()) for commit in part}
    if not found.has_head:
        found.head = Head(max(found.log, default=0))


async def read_table(table: Table[Any], kind: str, found: Readable, candidates: Iterable[str] = ()) -> list[Any]:
    rows: dict[str, Record] = {}
    after, limit = None, _PAGE
    while True:
        try:
            page = await table.page(after, limit)
        except Damaged as damage:
            if limit > 1:
                limit //= 2
            elif kind_of(record_id := damage.facts.get("record_id", "")) == kind and record_id > (after or ""):
                found.unreadable_ids.add(after := record_id)
                found.altered[record_id] = damage.found
            else:
                found.skipped_kinds.add(kind)
                if (after := await _past_damage(table, kind, after)) is None:
                    break
            continue
        if not page:
            break
        rows |= {row.id: row for row in page}
        after, limit = page[-1].id, min(2 * limit, _PAGE)
    if kind in found.skipped_kinds:
        hidden = sorted(one for one in candidates if kind_of(one) == kind and one not in rows)
        rows |= {row.id: row for part in await _by_halves(table.get, hidden, found.unreadable_ids) for row in part}
    return [rows[key] for key in sorted(rows)]


async def _by_halves(read: Callable[[Sequence[K]], Awaitable[T]], keys: Sequence[K], failed: set[K]) -> list[T]:
    """Reads the keys in as few parts as it can, and adds those that fail alone to `failed`."""
    try:
        return [await read(keys)] if keys else []
    except Damaged:
        if len(keys) == 1:
            failed.add(keys[0])
            return []
    middle = len(keys) // 2
    return await _by_halves(read, keys[:middle], failed) + await _by_halves(read, keys[middle:], failed)


async def _past_damage(table: Table[Any], kind: str, after: str | None) -> str | None:
    """A close id beyond `after` from which the table can be read again, or None if there is none."""

    def id_at(number: int) -> str:
        return kind + ":" + "".join(chr(number // _BASE**place % _BASE + 1) for place in reversed(range(_DIGITS)))

    async def reads(number: int) -> bool:
        with suppress(Damaged):
            await table.page(id_at(number), 1)
            return True
        return False

    key = (after or "").partition(":")[2][:_DIGITS].ljust(_DIGITS, "\x01")
    failing = sum((min(max(ord(one), 1), _BASE) - 1) * _BASE**place for place, one in enumerate(reversed(key)))
    step, last = _FIRST_STEP, _BASE**_DIGITS - 1
    # The steps grow slowly, so as not to leap over good rows between two bad ones.
    while not await reads(working := min(failing + step, last)):
        if working == last:
            return None
        failing, step = working, step + step // 4
    while working - failing > 1:
        middle = (failing + working) // 2
        failing, working = (failing, middle) if await reads(middle) else (middle, working)
    return id_at(working) if id_at(working) > (after or "") else None
