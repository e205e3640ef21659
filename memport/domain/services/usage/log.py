"""Keeps the usage logs. A call only adds to a list in memory, and `flush` writes that in batches."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial

from attrs import frozen

from memport.domain.model import times
from memport.domain.model.errors import MemportError
from memport.domain.model.usage import Told, UsageRow
from memport.domain.services.library.library import Library
from memport.domain.services.library.registry import LibraryRegistry
from memport.domain.services.reading.tables import all_rows, pages
from memport.domain.services.usage import rows
from memport.domain.services.usage.rows import Occurrence
from memport.ports import Between, Filter, OneOf, UsageTable

log = logging.getLogger("memport")

# Of each library.
MOST_ANSWERS = 10_000
# While the store takes no writes.
_MOST_WAITING = 10_000
_MOST_REMEMBERED = 100_000
# By then a client has looked in git, and has asked again if it is going to.
_SECOND_TRY_SECONDS = 15
_ROWS_AT_ONCE = 500


@frozen
class _Note:
    # Called after the reply has gone.
    make_rows: Callable[[], Iterable[UsageRow]]
    # Set for an answer that its client may yet drop for another: that answer's row, and until when to wait.
    open_id: str | None = None
    due_at: str = ""


class UsageLog:
    def __init__(self, libraries: LibraryRegistry, days: float) -> None:
        self.days = days
        self._libraries = libraries
        # By library, and then by what a later note replaces.
        self._waiting: dict[str, dict[str, _Note]] = {}
        # By library, the day, and what was noted on it of the things that need one row a day.
        self._noted: dict[str, tuple[str, set[str | None]]] = {}
        self._unpruned: Counter[str] = Counter()
        self._writing = asyncio.Lock()

    def kept_since(self) -> str:
        return times.later(self._libraries.ports.clock.now(), -self.days * 86_400)

    def note_answer(
        self,
        libraries: Sequence[Library],
        occurrence: Occurrence,
        told: Sequence[Told],
        *,
        may_be_dropped: bool = False,
        replaces: bool = False,
    ) -> None:
        """The first library is the conversation's own. A client may drop an answer, for one that `replaces` it."""
        key, givers = occurrence.answer_id, sorted({one.library_id for one in told})
        for library in libraries:
            project = library.scope.home
            if self._is_first_today(library.id, project, occurrence.at):
                self._note_row(library.id, rows.day(project, occurrence.at))
            own = [one for one in told if one.library_id == library.id]
            others = [one for one in givers if one != library.id] if own or library is libraries[0] else []
            if own or others or replaces:
                make = partial(rows.of_answer, occurrence, project, own, others)
                due_at = times.later(occurrence.at, _SECOND_TRY_SECONDS)
                self._note(library.id, key, _Note(make, key, due_at) if may_be_dropped else _Note(make))

    def note_recalled(self, library_id: str, record_id: str, now: str) -> None:
        if self._is_first_today(library_id, record_id, now):
            self._note_row(library_id, rows.last_use(rows.RECALLED, record_id, now))

    def _is_first_today(self, library_id: str, subject: str | None, now: str) -> bool:
        day, noted = self._noted.get(library_id, ("", set()))
        if day != now[:10] or len(noted) > _MOST_REMEMBERED:
            self._noted[library_id] = now[:10], (noted := set())
        is_first = subject not in noted
        noted.add(subject)
        return is_first

    def _note_row(self, library_id: str, row: UsageRow) -> None:
        self._note(library_id, row.id, _Note(lambda: [row]))

    def _note(self, library_id: str, key: str, note: _Note) -> None:
        if self.days and len(waiting := self._waiting.setdefault(library_id, {})) < _MOST_WAITING:
            waiting[key] = note

    async def flush(self, library_id: str | None = None, *, due_only: bool = False) -> None:
        """Of one library, or of all. It never fails: what could not be written waits for the next time."""
        for one in [library_id] if library_id else list(self._waiting):
            async with self._writing:
                try:
                    await self._flush(one, due_only)
                except Exception as error:
                    log.debug("The usage log was not written (%s).", type(error).__name__)

    async def _flush(self, library_id: str, due_only: bool) -> None:
        waiting, now = self._waiting.get(library_id, {}), self._libraries.ports.clock.now()
        if not (due := {key: one for key, one in waiting.items() if not due_only or one.due_at <= now}):
            return
        bulk = (await self._libraries.open(library_id).store()).bulk
        # Another replica can have had the second try.
        replaced = {row.id for row in await bulk.usage.get([one.open_id for one in due.values() if one.open_id])}
        found = (row for one in due.values() if one.open_id not in replaced for row in one.make_rows())
        latest = {row.id: row for row in sorted(found, key=lambda row: row.used_at)}
        if days := [row for row in latest.values() if row.sort == rows.DAY]:
            head = await bulk.head()
            latest |= {row.id: rows.standing_at(row, head) for row in days}
        # Answers go last, since one that is there stands for all its rows.
        ordered = sorted(latest.values(), key=lambda row: row.sort == rows.ANSWER)
        for start in range(0, len(ordered), _ROWS_AT_ONCE):
            await bulk.usage.write(ordered[start : start + _ROWS_AT_ONCE])
        for key in (key for key, one in due.items() if waiting.get(key) is one):
            del waiting[key]
        if not waiting:
            del self._waiting[library_id]
        self._unpruned[library_id] += sum(row.sort == rows.ANSWER for row in ordered)
        if self._unpruned[library_id] > MOST_ANSWERS // 10:
            await self._prune(library_id)

    async def prune_all(self) -> None:
        """It never fails either."""
        with suppress(MemportError):
            for library_id in await self._libraries.ports.provider.library_ids():
                with suppress(MemportError):
                    await self._prune(library_id)

    async def _prune(self, library_id: str) -> None:
        """Deletes what is too old, which is all if the log is off, and the oldest answers past their number."""
        table = await self._table(library_id)
        await _delete(table, [Between("used_at", until=self.kept_since())])
        answers = rows.of_sort(rows.ANSWER, rows.WITHDRAWN)
        if await table.count([answers]) > MOST_ANSWERS:
            for last in await table.find([answers], newest="used_at", limit=1, offset=MOST_ANSWERS):
                sorts = rows.of_sort(rows.ANSWER, rows.WITHDRAWN, rows.CONVERSATION)
                await _delete(table, [sorts, Between("used_at", until=last.used_at)])
        del self._unpruned[library_id]

    async def projects(self, library_id: str) -> set[str]:
        await self.flush(library_id)
        return {row.project for row in await all_rows(await self._table(library_id)) if row.project}

    async def forget_projects(self, library_id: str, names: Sequence[str]) -> None:
        await self.flush(library_id)
        with suppress(MemportError):
            await _delete(await self._table(library_id), [OneOf("project", names)])

    @asynccontextmanager
    async def removing(self, library_id: str, new_id: str | None = None) -> AsyncIterator[None]:
        """Around a library's deletion or renaming, which has succeeded whatever becomes of its log."""
        await self.flush(library_id)
        table = await self._table(library_id)
        yield
        self._noted.pop(library_id, None)
        with suppress(MemportError):
            if new_id:
                target = await self._table(new_id)
                async for page in pages(table):
                    # A day names a commit, which the copy does not have.
                    await target.write([row for row in page if row.sort != rows.DAY])
            await _delete(table, [])

    async def _table(self, library_id: str) -> UsageTable:
        return (await self._libraries.open(library_id).store()).bulk.usage


async def _delete(table: UsageTable, where: Filter) -> None:
    while found := await table.find(where, limit=_ROWS_AT_ONCE):
        await table.write(delete=[row.id for row in found])
