"""Commands on libraries as wholes. A removal also ends what this machine keeps beside one: its syncs."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from attrs import define

from memport.adapters.sync.pairings import Pairing, Pairings
from memport.bootstrap import Memport, pairings
from memport.domain.model.errors import InvalidInput
from memport.domain.model.names import library_key
from memport.domain.services.library.missing import MissingLibrary
from memport.domain.services.records import overview
from memport.domain.services.transfer import removing, workspaces
from memport.entrypoints.commands.base.arguments import argument
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, command
from memport.entrypoints.jobs.syncing import alone
from memport.entrypoints.presenters.rows import Row


@command("missing_libraries", writes=False)
class MissingLibraries(Command[list[MissingLibrary]]):
    """Those of the connection that do not exist."""

    async def run(self, call: Call) -> list[MissingLibrary]:
        return await call.missing_libraries()


@command("libraries", writes=False, role="owner")
class ListLibraries(Command[list[Row]]):
    async def run(self, call: Call) -> list[Row]:
        library_ids = await call.memport.ports.provider.library_ids()
        return [{"library": one, **await overview.counts(call.memport.libraries.open(one))} for one in library_ids]


@command("reindex", writes=True, role="owner")
class Reindex(Command[dict[str, int]]):
    library_id: str | None = argument("", None)
    model: str = argument("The one that the caller's settings name")

    async def run(self, call: Call) -> dict[str, int]:
        memport = call.memport
        if self.model != memport.settings.embedding_model:
            raise InvalidInput(
                f"The running daemon uses {memport.settings.embedding_model}. Stop it before changing the model."
            )
        library_ids = [self.library_id] if self.library_id else await memport.ports.provider.library_ids()
        chosen = [memport.libraries.open(one) for one in library_ids]
        if self.library_id:
            await removing.require(chosen[0])
        return {library.id: await library.indexer.reindex(call.progress) for library in chosen}


@define
class Removal:
    records: int
    backup: str
    ended_syncs: list[Pairing]
    # Under the old name, and under the new one.
    had_workspace: bool
    has_workspace: bool = False


@command("delete_library", writes=True, role="owner")
class DeleteLibrary(Command[Removal]):
    library_id: str = argument("")

    async def run(self, call: Call) -> Removal:
        library = call.memport.libraries.open(library_key(self.library_id, "ID"))
        work = partial(removing.delete, library, progress=call.progress)
        async with call.memport.usage.removing(library.id):
            return await _remove(call.memport, library.id, "deleted", work)


@command("rename_library", writes=True, role="owner")
class RenameLibrary(Command[Removal]):
    old_id: str = argument("")
    new_id: str = argument("")

    async def run(self, call: Call) -> Removal:
        libraries = call.memport.libraries
        old, new = libraries.open(library_key(self.old_id, "OLD")), libraries.open(library_key(self.new_id, "NEW"))
        work = partial(removing.rename, old, new, call.accounts, call.actor, progress=call.progress)
        async with call.memport.usage.removing(old.id, new.id):
            removal = await _remove(call.memport, old.id, "renamed", work)
        removal.has_workspace = await workspaces.find(call.accounts, new.id) is not None
        return removal


async def _remove(
    memport: Memport, library_id: str, reason: str, work: Callable[[removing.Backup], Awaitable[int]]
) -> Removal:
    had_workspace = await workspaces.find(memport.accounts, library_id) is not None
    folder, now = memport.backups, memport.ports.clock.now()
    path = folder.path_before_removal(library_id, reason, now)
    known = pairings(memport.settings)
    ended = [status.pairing for status in known.statuses() if status.pairing.library_id == library_id]
    async with ending_syncs(known, ended):
        records = await work(partial(folder.writing_checked, path, now))
    folder.note_removal(library_id, memport.ports.clock.now())
    return Removal(records, str(path), ended, had_workspace)


@asynccontextmanager
async def ending_syncs(known: Pairings, own: Sequence[Pairing]) -> AsyncIterator[None]:
    """They stop first, so that none fills the library again even after a crash. On a failure they go on."""
    async with AsyncExitStack() as claims:
        for pairing in own:
            await claims.enter_async_context(alone(known, pairing))
        with known.suspended(own):
            yield
        for pairing in own:
            known.forget(pairing)
