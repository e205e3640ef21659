"""The records that no copilot has been given or has recalled, though it has had the chance."""

from collections import defaultdict
from collections.abc import Sequence

from attrs import frozen

from memport.domain.model import provenance
from memport.domain.model.projects import ProjectScope
from memport.domain.model.quoting import quoted_keys
from memport.domain.model.records import MENTIONING_KINDS
from memport.domain.model.usage import UsageRow
from memport.domain.services.library.library import Library
from memport.domain.services.projects import markers
from memport.domain.services.reading.commit_log import changed_since
from memport.domain.services.reading.conditions import one_of
from memport.domain.services.reading.tables import records_by_id
from memport.domain.services.search import listing
from memport.domain.services.usage import rows
from memport.domain.services.usage.log import UsageLog
from memport.ports import Adr, Between, LibraryStore, Record
from memport.ports.sync import Cursor

# A record has had its chance once it has stood unchanged through so many days on which copilots worked in its project.
DAYS_OF_USE = 7
_READ_AT_ONCE = 1_000


@frozen
class NeverGiven:
    # The longest unchanged first.
    records: Sequence[Record] = ()
    total: int = 0
    # Since when the log has run. None if it is off or empty.
    since: str | None = None
    # How many days of use it has seen.
    days_seen: int = 0
    # Set if a project was passed over, since the library's log of commits cannot tell which records are new.
    is_partial: bool = False


async def never_given(log: UsageLog, library: Library, limit: int, offset: int = 0) -> NeverGiven:
    await log.flush(library.id)
    store, kept = await library.store(), Between("used_at", log.kept_since())
    days = await store.bulk.usage.find([rows.of_sort(rows.DAY), kept])
    if not (log.days and days):
        return NeverGiven()
    last_uses = await store.bulk.usage.find([rows.of_sort(rows.GIVEN, rows.RECALLED), kept])
    used, head, unused = {row.record_ids[0] for row in last_uses}, await store.bulk.head(), []
    cursors = {key: own for key, own in (await _days_by_project(store, days)).items() if library.scope.includes(key)}
    # By commits and not by dates, since an import or a sync brings records with old ones.
    changes = {
        project: await changed_since(store, own[-DAYS_OF_USE], head, vectors=False)
        for project, own in cursors.items()
        if len(own) >= DAYS_OF_USE
    }
    for project, changed in changes.items():
        if changed is not None:
            unused += await _others(library.within(ProjectScope.only(project)), used | changed)
    shown = [key for _, key in sorted(unused)[offset : offset + limit]]
    records = sorted(await records_by_id(store, shown), key=lambda one: shown.index(one.id))
    since, days_seen = min(row.used_at for row in days), max(map(len, cursors.values()), default=0)
    return NeverGiven(records, len(unused), since, days_seen, None in changes.values())


async def _days_by_project(store: LibraryStore, days: Sequence[UsageRow]) -> dict[str | None, list[Cursor]]:
    """Where the library stood on each day of use, in order. Any project's day is one for everywhere."""
    renamings = await markers.renamings(store, {row.project for row in days if row.project})
    found: defaultdict[str | None, dict[str, Cursor]] = defaultdict(dict)
    for row in sorted(days, key=lambda row: row.used_at):
        for project in (None, renamings[row.project].project if row.project in renamings else row.project):
            found[project][row.used_at[:10]] = rows.cursor_of(row)
    return {project: list(own.values()) for project, own in found.items()}


async def _others(library: Library, left_out: set[str]) -> list[tuple[str, str]]:
    """The last change and the id of each that a copilot could have been given."""
    store, now, found = await library.store(), library.ports.clock.now(), []
    for kind in MENTIONING_KINDS:
        status = one_of("status", "accepted", "proposed") if kind == Adr.kind else []
        ids = [key for key in await (await listing.matches(library, kind, [status], now)).ids() if key not in left_out]
        for start in range(0, len(ids), _READ_AT_ONCE):
            records = await store.records(kind).get(ids[start : start + _READ_AT_ONCE])
            found += [(one.updated_at, one.id) for one in records if not (one.is_conversation or _may_be_loaded(one))]
    return found


def _may_be_loaded(record: Record) -> bool:
    """Hooks leave out what a client reads from its own files, so that can be in daily use and never be given."""
    known = provenance.of(record) if quoted_keys(record) else None
    return known is not None and (known.is_rule or any(one.included_by or one.notes_slug for one in known.places))
