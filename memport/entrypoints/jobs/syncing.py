"""Runs one sync with a daemon or a folder, and keeps its status."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from attrs import evolve, frozen

from memport.adapters.sync.daemon_peer import DaemonPeer
from memport.adapters.sync.folder.peer import FolderPeer, Missing
from memport.adapters.sync.pairings import Kept, Pairing, Pairings, Status
from memport.adapters.system.http import given_address
from memport.bootstrap import Memport, pairings
from memport.domain.model.errors import Cancelled, InvalidInput, MemportError
from memport.domain.model.projects import ALL, EVERYWHERE
from memport.domain.services.library.library import Library
from memport.domain.services.projects import resolving
from memport.domain.services.sync import syncing
from memport.domain.services.sync.report import Report
from memport.entrypoints.jobs import sync_scopes
from memport.entrypoints.jobs.sync_scopes import Choice, FolderChooser
from memport.ports.progress import Progress, no_progress
from memport.ports.sync import Bookmark, Peer

_KEPT_LINES = 20
_SECONDS_BETWEEN_LOOKS = 0.1


def peer_named(text: str) -> str:
    """The one spelling of a daemon's URL or a folder's path."""
    if "://" not in text:
        host, _, port = text.partition(":")
        if (
            not text.strip()
            or "\0" in text
            or (host and port.partition("/")[0].isdecimal() and not Path(text).exists())
        ):
            raise InvalidInput("must be a folder, or a URL such as http://desktop:8787.", field="peer")
        return str(Path(text).expanduser().resolve())
    try:
        url = given_address(text, None).url
    except InvalidInput as error:
        raise InvalidInput(error.message, field="peer") from None
    if (parts := urlsplit(url)).username or parts.password or parts.query or parts.fragment:
        raise InvalidInput("must hold no password and no query. Give the key on its own.", field="peer")
    return url


@frozen
class SyncJob:
    pairing: Pairing
    key: str | None = None
    dry_run: bool = False
    missing: Missing | None = None
    adopt: bool = False
    join: bool = False
    keep: bool = False
    # As `projects.typed_name` spells it.
    project: str | None = None
    # Set for the daemon's own runs, which may have waited while the pairing was stopped.
    only_if_kept: bool = False

    async def run(self, memport: Memport, progress: Progress = no_progress) -> Report:
        known = pairings(memport.settings)
        if self.project not in (None, ALL) and not (self.pairing.is_folder or self.pairing.project):
            job = await self._of_one_project(memport.libraries.open(self.pairing.library_id), known, str(self.project))
            return await job.run(memport, progress)
        async with alone(known, self.pairing):
            kept = known.kept().get(self.pairing)
            if self.only_if_kept and not kept:
                return Report()
            key = self.key or (kept.key if kept else None)
            try:
                report = await self._sync(memport, known, key, progress)
            except MemportError as error:
                status = known.status(self.pairing)
                # A mistyped address is nothing to go on reporting.
                if (status.succeeded_at or kept) and not isinstance(error, Cancelled):
                    since = status.failing_since or memport.ports.clock.now()
                    await self._record(known, evolve(status, trouble=str(error), failing_since=since))
                raise
            if self.keep:
                known.keep(Kept(self.pairing, key))
            await self._record(known, _after(known.status(self.pairing), report, memport.ports.clock.now()))
            return report

    async def _of_one_project(self, library: Library, known: Pairings, typed: str) -> "SyncJob":
        """The job with the daemon's pairing for that project, which can have begun under a former name."""
        name = typed if typed == EVERYWHERE else await resolving.find([library], typed)
        for pairing, project in (await sync_scopes.pairings_of(known, library)).items():
            if name and project == name and evolve(pairing, project=None) == self.pairing:
                return evolve(self, pairing=pairing)
        keys = (one.key for one in known.kept().values() if evolve(one.pairing, project=None) == self.pairing)
        key = self.key or next(keys, None)
        if name is None:
            async with self._daemon(key, None, None) as peer:
                name = await peer.find_project(typed) or await resolving.require([library], typed)
        return evolve(self, pairing=evolve(self.pairing, project=name), key=key)

    async def _sync(self, memport: Memport, known: Pairings, key: str | None, progress: Progress) -> Report:
        pairing, bookmarks = self.pairing, known.bookmarks(self.pairing)
        start, scoping = await asyncio.to_thread(bookmarks.load), known.scoping(pairing)
        library = memport.libraries.open(pairing.library_id)
        if pairing.is_folder:
            chooser = FolderChooser(library, Path(pairing.peer), memport.settings.data_dir, not self.dry_run)
            choice = await chooser.choose(self.project, scoping, is_paired=start.cursor is not None)
        else:
            choice = await sync_scopes.for_daemon(library, pairing, scoping)
        if choice.scoping != scoping:
            is_renamed = scoping and choice.scoping and scoping.their_name == choice.scoping.their_name
            start = evolve(start, cursor=None) if is_renamed else Bookmark()

        def save(bookmark: Bookmark) -> None:
            if choice.scoping != known.scoping(pairing):
                known.rescope(pairing, choice.scoping)
            bookmarks.save(bookmark)

        async with self._peer(key, start, choice) as peer:
            report = await syncing.sync(library, peer, start, None if self.dry_run else save, progress, choice.scope)
        report.is_by_default = choice.is_by_default
        return report

    @asynccontextmanager
    async def _peer(self, key: str | None, start: Bookmark, choice: Choice) -> AsyncIterator[Peer]:
        if not self.pairing.is_folder:
            async with self._daemon(key, start.peer, choice.scoping.their_name if choice.scoping else None) as peer:
                yield peer
            return
        root, library_id = Path(self.pairing.peer), self.pairing.library_id
        folder = FolderPeer(
            root,
            start.peer,
            library_id,
            self.missing,
            adopt=self.adopt,
            join=self.join,
            scope=choice.noted,
            left=start.left,
        )
        yield folder
        if not self.dry_run:
            await folder.finish()

    @asynccontextmanager
    async def _daemon(self, key: str | None, bookmark: Any, project: str | None) -> AsyncIterator[DaemonPeer]:
        if key and not (key.isascii() and key.isprintable()):
            raise InvalidInput("holds characters that no key has. Copy it again.", field="api_key")
        async with given_address(self.pairing.peer, key and key.strip()).client() as client:
            yield DaemonPeer(client, self.pairing.their_library_id, bookmark, project)

    async def _record(self, known: Pairings, status: Status) -> None:
        if not self.dry_run:
            # On a full disk, the sync's own outcome matters more.
            with suppress(MemportError):
                await asyncio.to_thread(known.report, status)


@asynccontextmanager
async def alone(known: Pairings, pairing: Pairing) -> AsyncIterator[None]:
    while True:
        with known.claimed(pairing) as is_ours:
            if is_ours:
                yield
                return
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)


def _after(status: Status, report: Report, now: str) -> Status:
    problems = [f"{note.subject} {note.text}" for note in report.notes if note.kind == "problem"]
    events = [(now, note.kind, note.subject) for note in report.notes if note.kind in ("conflict", "renumbered")]
    latest = [*status.events, *events][-_KEPT_LINES:]
    return Status(status.pairing, now, problems=problems[:_KEPT_LINES], events=latest, project=report.project)
