"""A library as the other end of someone's sync."""

import asyncio
from collections.abc import Mapping, Sequence

from memport.domain.model.lineages.lineage import Entry
from memport.domain.model.projects import ALL_PROJECTS, EVERYWHERE, ProjectScope, stored_name
from memport.domain.services.library.library import Library
from memport.domain.services.projects import resolving
from memport.domain.services.reading.commit_log import changed_since, cursor_at
from memport.domain.services.reading.entries import read_settled
from memport.domain.services.sync.merging import Arrival, absorb
from memport.domain.services.sync.project_view import ProjectView
from memport.ports import RECORD_TYPES, Embedding, Entity, Head, LibraryStore, kind_of
from memport.ports.progress import Progress, no_progress
from memport.ports.sync import Changeset, Cursor, Differences, Taken


async def scope_called(library: Library, name: str | None) -> tuple[ProjectScope, str | None]:
    """What a peer means by it, and the project's name here if the library has it."""
    if name is None:
        return ALL_PROJECTS, None
    found = None if name == EVERYWHERE else await resolving.find([library], name)
    project = found or stored_name(name)
    return ProjectScope.only(project), found


def last_adr_number(head: Head, scope: ProjectScope) -> int:
    """The library's counter is everywhere's."""
    return head.last_adr_number if scope.includes(None) else 0


async def pack(
    store: LibraryStore, entries: Sequence[Entry], last_adr_number: int, view: ProjectView | None, *, vectors: bool
) -> Changeset:
    named = await view.named_by(entries) if view else []
    if not vectors:
        ids = sorted({key for one in entries for key in one.needs if kind_of(key) == Entity.kind})
        entities = [one.item for one in named] if view else await store.entities.get(ids)
        names = {one.id: one.name for one in entities if isinstance(one, Entity)}
        return Changeset(entries, {}, names, last_adr_number, named)
    embeddings: dict[str, Embedding] = {}
    for kind in RECORD_TYPES:
        if ids := [one.id for one in entries if one.item and one.item.kind == kind and not one.item.archived]:
            embeddings |= await store.records(kind).embeddings(ids)
    return Changeset(entries, embeddings, {}, last_adr_number, named)


async def differences(
    library: Library, cursor: Cursor | None, marks: Mapping[str, str], scope: ProjectScope, *, is_whole: bool
) -> tuple[Differences, Cursor] | None:
    """As `Peer.differences`, with the cursor to ask from next time."""
    store = await library.store()
    head = await store.bulk.head()
    changed = None if is_whole else await changed_since(store, cursor, head, vectors=False)
    if changed is None and not is_whole:
        return None
    entries = await read_settled(store, None if changed is None else changed | marks.keys())
    view = ProjectView(store, scope, entries) if scope.reads else None
    shown = await view.show(entries) if view else entries
    differing = await asyncio.to_thread(
        lambda: [one for one in shown.values() if not marks.get(one.id) or one.mark != marks[one.id]]
    )
    wanted = frozenset(key for key, mark in marks.items() if mark and key not in entries)
    changeset = await pack(store, differing, last_adr_number(head, scope), view, vectors=True)
    return Differences(changeset, wanted), cursor_at(head)


async def take(
    library: Library,
    changeset: Changeset,
    member: str | None,
    progress: Progress = no_progress,
    scope: ProjectScope = ALL_PROJECTS,
) -> Taken:
    absorbed = await absorb(library, Arrival(changeset, member=member, scope=scope), progress=progress)
    changed = absorbed.changed
    if scope.reads:
        changed = await ProjectView(await library.store(), scope, absorbed.after).show(changed)
    waiting = frozenset(absorbed.waiting).union(*absorbed.waiting.values())
    return Taken(frozenset(changed), waiting, absorbed.notes, absorbed.step)
