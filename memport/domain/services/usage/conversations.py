"""Reads a usage log: which conversations were given what, and what has become of those records since."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence

from attrs import evolve, frozen

from memport.domain.model.usage import Occasion, Reason, UsageRow
from memport.domain.services.library.library import Library
from memport.domain.services.projects import markers, stops
from memport.domain.services.reading.tables import of_kind, records_by_id
from memport.domain.services.usage import rows
from memport.domain.services.usage.log import UsageLog
from memport.domain.services.usage.rows import Entry
from memport.ports import RECORD_TYPES, Between, Condition, LibraryStore, OneOf, Overlaps, Record


@frozen
class Answer:
    at: str
    occasion: Occasion
    is_subagent: bool
    project: str | None
    entries: Sequence[Entry]
    # The other libraries that it drew on, whose own logs have those records.
    library_ids: Sequence[str]


@frozen
class Conversation:
    key: str
    client: str
    project: str | None
    # Set if it was captured.
    episode: Record | None
    # The latest first.
    answers: Sequence[Answer]


@frozen
class Given:
    """A record that was given, as it is now."""

    id: str
    reason: Reason
    # None once it is deleted.
    record: Record | None
    stopped_in: Sequence[str] = ()
    is_changed: bool = False
    # The version that was given, if it has changed and that is kept.
    version: Record | None = None


@frozen
class LastUse:
    given_at: str | None
    # Some time on the last day.
    recalled_at: str | None
    # The one that was given it last, if the reader may see that. It comes without its answers.
    conversation: Conversation | None = None


@frozen
class Reader:
    _log: UsageLog
    # Its scope picks conversations by where they were held.
    _library: Library
    # Whose conversations it sees. None for all.
    _user_id: str | None = None

    async def conversations(
        self, limit: int, offset: int = 0, *, key: str | None = None, record_id: str | None = None
    ) -> tuple[list[Conversation], int]:
        """The latest first, and how many there are. Given a record, they show only that and only when they had it."""
        store = await self._store()
        table, seen = store.bulk.usage, [Between("used_at", self._log.kept_since()), *self._own()]
        held = [OneOf("conversation", [key])] if key else await self._in_scope(store)
        if record_id:
            where = [rows.of_sort(rows.ANSWER), *seen, *held, Overlaps("record_ids", [record_id])]
            answers = await table.find(where, newest="used_at")
            keys = list(dict.fromkeys(row.conversation for row in answers))
            found = await table.get([rows.row_id(rows.CONVERSATION, one) for one in keys[offset : offset + limit]])
            total = len(keys)
        else:
            where = [rows.of_sort(rows.CONVERSATION), *seen, *held]
            found = await table.find(where, newest="used_at", limit=limit, offset=offset)
            shown = OneOf("conversation", [row.conversation for row in found])
            answers = await table.find([shown, rows.of_sort(rows.ANSWER), *seen], newest="used_at")
            total = await table.count(where)
        return [one for one in await _put_together(store, found, answers, record_id) if one.answers], total

    async def last_use(self, record_id: str) -> LastUse:
        """By anyone's copilot."""
        ids = [rows.row_id(sort, record_id) for sort in (rows.GIVEN, rows.RECALLED)]
        store, since = await self._store(), self._log.kept_since()
        found = [row for row in await store.bulk.usage.get(ids) if row.used_at >= since]
        last = {row.sort: row.used_at for row in found}
        held = await store.bulk.usage.get([rows.row_id(rows.CONVERSATION, row.conversation) for row in found])
        own = await _put_together(store, [row for row in held if self._user_id in (None, row.user_id)], [], None)
        return LastUse(last.get(rows.GIVEN), last.get(rows.RECALLED), *own)

    async def _store(self) -> LibraryStore:
        await self._log.flush(self._library.id)
        return await self._library.store()

    def _own(self) -> list[Condition]:
        return [] if self._user_id is None else [OneOf("user_id", [self._user_id])]

    async def _in_scope(self, store: LibraryStore) -> list[Condition]:
        names = self._library.scope.reads
        former = [old for name in names if name for old in await markers.former_names(store, name)]
        return [OneOf("project", [*names, *former])] if names else []


async def _put_together(
    store: LibraryStore, found: Sequence[UsageRow], answers: Sequence[UsageRow], record_id: str | None
) -> list[Conversation]:
    renamings = await markers.renamings(store, {row.project for row in (*found, *answers) if row.project})

    def project_of(row: UsageRow) -> str | None:
        return renamings[row.project].project if row.project in renamings else row.project

    by_key = defaultdict(list)
    for row in answers:
        data, entries = json.loads(row.data), [one for one in rows.entries_of(row) if one.id == (record_id or one.id)]
        others = [] if record_id else data["libraries"]
        by_key[row.conversation].append(
            Answer(row.used_at, data["occasion"], data["is_subagent"], project_of(row), entries, others)
        )
    about = [(row, json.loads(row.data)) for row in found]
    episodes = {one.id: one for one in await records_by_id(store, {data["episode"] for _, data in about})}
    return [
        Conversation(
            row.conversation, data["client"], project_of(row), episodes.get(data["episode"]), by_key[row.conversation]
        )
        for row, data in about
    ]


async def as_they_are(library: Library, entries: Sequence[Entry]) -> dict[Entry, Given]:
    store = await library.store()
    records = {one.id: one for one in await records_by_id(store, {one.id for one in entries})}
    touched = {one.id for one in entries if one.id in records and _is_touched(one, records[one.id])}
    versions: defaultdict[str | None, list[Record]] = defaultdict(list)
    for kind in RECORD_TYPES:
        if ids := of_kind(touched, kind):
            for version in await store.records(kind).find([OneOf("version_of", ids)]):
                versions[version.version_of].append(version)
    names = await stops.present_names(store, list(records.values()))
    return {one: _as_it_is(one, records.get(one.id), versions[one.id], names) for one in entries}


def _is_touched(entry: Entry, record: Record) -> bool:
    """A conversation's episode gets a new date with each turn."""
    return entry.version_at != record.updated_at and not record.is_conversation


def _as_it_is(entry: Entry, record: Record | None, versions: Sequence[Record], names: Mapping[str, str]) -> Given:
    given = Given(entry.id, entry.reason, record, [names[name] for name in record.stopped_in] if record else ())
    if record is None or not _is_touched(entry, record):
        return given
    later = (one for one in versions if one.updated_at >= entry.version_at)
    if version := min(later, key=lambda one: one.updated_at, default=None):
        is_same = (version.words, version.applies_to) == (record.words, record.applies_to)
        return given if is_same else evolve(given, is_changed=True, version=version)
    # Archiving gives a new date and keeps no version.
    return evolve(given, is_changed=not record.archived)
