"""Libraries on machines of their own, in this process. They sync through the real messages and the real folder."""

import itertools
from collections import defaultdict
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

from attrs import astuple, evolve

from contract_tests.engine import Engine
from contract_tests.harness import Harness, WordHashes
from memport.adapters.formats import strict
from memport.adapters.sync import wire
from memport.adapters.sync.folder.peer import FolderPeer
from memport.adapters.sync.folder.scope import FolderScope
from memport.adapters.system.clock import RandomIds
from memport.bootstrap import assemble
from memport.config.settings import Settings
from memport.domain.model import times
from memport.domain.model.projects import ALL_PROJECTS, stored_name
from memport.domain.services.projects import moving
from memport.domain.services.reading.entries import read_all
from memport.domain.services.sync import serving, syncing
from memport.domain.services.transfer.exporting import export
from memport.entrypoints.jobs.sync_scopes import only
from memport.ports import codec
from memport.ports.sync import Bookmark, Cursor, past
from tests.support.tools import Tools

DAY = 86_400 * 10**9


class SkewedClock:
    """Machines share the ticks, and so agree on the order of events unless they are skewed."""

    def __init__(self, ticks, skew):
        self._ticks, self._skew = ticks, skew

    def now(self):
        return times.from_nanoseconds(next(self._ticks) + self._skew)


class LibraryPeer:
    """Stands in for the HTTP between two daemons, and for nothing else."""

    keeps_vectors = True

    def __init__(self, library, bookmark, member=None, read_only=False, their_project=None):
        self._project = their_project
        self._library, self.bookmark, self._member, self._read_only = library, bookmark, member, read_only

    async def differences(self, marks, *, is_whole):
        asked = wire.read_question(
            wire.write_question(
                self.bookmark and Cursor(*self.bookmark), marks, is_whole=is_whole, project=self._project
            )
        )
        scope, _ = await serving.scope_called(self._library, asked.project)
        answer = await serving.differences(self._library, asked.cursor, asked.marks, scope, is_whole=asked.is_whole)
        found, cursor = wire.read_answer(wire.write_answer(answer, is_read_only=self._read_only)) or (None, None)
        self.bookmark = [cursor.revision, cursor.token] if cursor else self.bookmark
        return found

    async def take(self, changeset):
        changes, project = wire.read_push(wire.write_push(changeset, self._project))
        scope, _ = await serving.scope_called(self._library, project)
        taken = await serving.take(self._library, changes, self._member, scope=scope)
        taken = wire.read_taken(wire.write_taken(taken))
        self.bookmark = list(astuple(past(taken.step, Cursor(*self.bookmark))))
        return taken


class Machine:
    def __init__(self, memport):
        self.memport, self.library, self.tools = memport, memport.libraries.open("main"), Tools(Harness(memport))
        self.bookmarks = defaultdict(Bookmark)

    async def sync(self, other, *, dry_run=False, through=lambda step: step, project=None, **options):
        """`other` is a machine or a folder. `through` wraps the peer and the saving of the bookmark."""
        pairing = (other, project) if project else other
        start, scope = self.bookmarks[pairing], only(project) if project else ALL_PROJECTS
        is_machine = isinstance(other, Machine)
        peer = (
            LibraryPeer(other.library, start.peer, **{"their_project": project} | options)
            if is_machine
            else FolderPeer(
                other,
                start.peer,
                self.library.id,
                scope=project and FolderScope((project,)),
                left=start.left,
                **options,
            )
        )

        def save(bookmark):
            self.bookmarks[pairing] = strict.structure(
                codec.from_json(codec.to_json(strict.unstructure(bookmark))), Bookmark
            )

        report = await syncing.sync(self.library, through(peer), start, None if dry_run else through(save), scope=scope)
        if not (is_machine or dry_run):
            await peer.finish()
        return report

    async def move(self, project, *ids):
        items = [await self.record(key) for key in ids]
        await self.library.write(lambda uow: moving.move(uow, items, stored_name(project)))

    async def rename(self, old, new, *, is_chosen=True):
        await self.library.write(lambda uow: moving.rename(uow, old, new, is_chosen=is_chosen))

    async def entries(self):
        return await read_all(await self.library.store())

    async def snapshot(self):
        return evolve(await export(self.library), taken_at="", embeddings={})

    async def record(self, record_id):
        entry = (await self.entries()).get(record_id)
        return entry and entry.item

    async def live(self, kind):
        return [one for one in (await self.snapshot()).records if one.kind == kind and not one.archived]

    async def versions(self, record_id):
        return [one for one in (await self.snapshot()).records if one.version_of == record_id]

    async def mentions(self, record_id):
        entries = await self.entries()
        return sorted(entries[one].item.name for one in entries[record_id].lineage.mentioned)


@asynccontextmanager
async def open_machines(folder, skews, url="memory://"):
    ticks = itertools.count(times.to_nanoseconds(times.parse("2026-12-20")), 10**9 + 1000)
    async with AsyncExitStack() as stack:
        machines = []
        for number, skew in enumerate(skews):
            settings = evolve(Settings.defaults(), data_dir=folder / f"data{number}")
            provider = await stack.enter_async_context(Engine(url, settings.data_dir).provider())
            memport = assemble(settings, provider, WordHashes(), clock=SkewedClock(ticks, skew), ids=RandomIds(number))
            await stack.enter_async_context(aclosing(memport.libraries))
            machines.append(Machine(memport))
        yield machines


def files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and ".git" not in path.parts
    }


def file_of(folder, record_id):
    (path,) = [one for one in folder.rglob("*.md") if f"memport: {record_id}\n".encode() in one.read_bytes()]
    return path


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")
