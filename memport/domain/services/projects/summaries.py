"""What each project holds, for people."""

from attrs import frozen

from memport.domain.model.records import KINDS
from memport.domain.services.library.library import Library
from memport.domain.services.projects import catalog, markers
from memport.domain.services.reading.conditions import current
from memport.ports import OneOf
from memport.ports.filters import LIVE


@frozen
class Summary:
    # None for everywhere.
    project: str | None
    # By kind, its current records. An entity counts where it was first named.
    counts: dict[str, int]
    archived: int
    changed_at: str | None


async def of_all(library: Library) -> list[Summary]:
    """Everywhere comes last. A project whose records are all archived is listed too."""
    store, now = await library.store(), library.ports.clock.now()
    retired: dict[str | None, list[str]] = {}
    for kind in KINDS:
        for record in await store.records(kind).find([OneOf("archived", [True]), OneOf("version_of", [None])]):
            if not (markers.is_marker(record) or record.whole_id):
                retired.setdefault(record.project, []).append(record.updated_at)
    summaries = []
    for project in (*sorted({*await catalog.names(library, waits=False), *filter(None, retired)}), None):
        own, counts, dates = OneOf("project", [project]), {}, [*retired.get(project, ())]
        for kind in KINDS:
            table = store.records(kind)
            counts[kind] = await table.count([own, *current(kind, now)])
            latest = await table.find([own, LIVE], newest="updated_at", limit=1) if counts[kind] else ()
            dates += [one.updated_at for one in latest]
        summaries.append(Summary(project, counts, len(retired.get(project, ())), max(dates, default=None)))
    return summaries
