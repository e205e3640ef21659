"""What the machine's owner does to a whole store: backing up, checking, mending and purging it."""

import asyncio
from contextlib import suppress
from pathlib import Path

from attrs import Factory, define, frozen

from memport.adapters.backups.archive import ZipBackupReader
from memport.adapters.exporters import export_folder
from memport.adapters.languages.guessing import other_language
from memport.bootstrap import has_default_model, pairings
from memport.domain.model.errors import Damaged, Unavailable
from memport.domain.services.indexing.unembedded import Unembedded
from memport.domain.services.records import overview
from memport.domain.services.recovery import daily, repairing, restoring, verifying
from memport.domain.services.recovery.repairing import Repaired
from memport.domain.services.recovery.verifying import Verified
from memport.domain.services.transfer import backups
from memport.domain.services.transfer.backups import RestoredBackup
from memport.entrypoints.commands.base import upgrading
from memport.entrypoints.commands.base.arguments import FilePath, argument
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, command
from memport.entrypoints.jobs.scrubbing import scrub
from memport.ports.repair import KeepsFiles, check_files

_SAMPLED_LIBRARIES = 50
_SAMPLED_RECORDS = 100
_SAMPLED_CHARS = 1_000


@frozen
class BackedUp:
    path: str
    libraries: list[str]


@command("backup", writes=False, role="owner")
class Backup(Command[BackedUp]):
    out: FilePath | None = argument("", None)

    async def run(self, call: Call) -> BackedUp:
        folder, now = call.memport.backups, call.memport.ports.clock.now()
        path = Path(self.out) if self.out else folder.path_for(now)
        with folder.writing(path, now) as writer:
            library_ids = await backups.back_up(call.memport.libraries, writer, call.progress)
        return BackedUp(str(path), library_ids)


@frozen
class Restoration:
    restored: RestoredBackup
    # Set if the store was damaged.
    repaired: Repaired | None


@command("restore_backup", writes=True, role="owner")
class RestoreBackup(Command[Restoration]):
    path: FilePath = argument("")
    overwrite: bool = argument("", False)
    revive: bool = argument("", False)

    async def run(self, call: Call) -> Restoration:
        reader = await asyncio.to_thread(ZipBackupReader, Path(self.path))
        others = await asyncio.to_thread(call.memport.backups.all_newest_first)
        restored, repaired = await restoring.restore_even_if_damaged(
            call.memport.libraries, reader, others, overwrite=self.overwrite, revive=self.revive, progress=call.progress
        )
        upgrading.forget(call, reader.library_ids)
        return Restoration(restored, repaired)


@command("verify", writes=False, role="owner")
class Verify(Command[Verified]):
    async def run(self, call: Call) -> Verified:
        return await verifying.verify(call.memport.ports.provider, call.memport.ports.clock.now(), call.progress)


@command("repair", writes=True, role="owner")
class Repair(Command[Repaired]):
    backup: FilePath | None = argument("", None)
    revive: bool = argument("", False)

    async def run(self, call: Call) -> Repaired:
        memport, folder, named = call.memport, call.memport.backups, self.backup
        readers = await asyncio.to_thread(
            lambda: [ZipBackupReader(Path(named))] if named else folder.all_newest_first()
        )
        repaired = await repairing.repair(memport.libraries, readers, call.progress, revive=self.revive)
        if repaired.problems and memport.settings.hours_between_backups:
            # The repaired store starts a new history, which no earlier backup can be lined up with.
            with suppress(Unavailable):
                await daily.back_up_if_due(memport.libraries, folder, 0)
        return repaired


@define
class Purged:
    removed: list[str]
    untouched: list[str]
    has_own_files: bool
    backup: str | None = None


@command("purge", writes=True, role="owner")
class Purge(Command[Purged]):
    """Nothing goes until a backup of what is stored now has been read back."""

    dry_run: bool = argument("", False)

    async def run(self, call: Call) -> Purged:
        memport = call.memport
        provider, folder, data_dir = memport.ports.provider, memport.backups, memport.settings.data_dir
        going, spared = await asyncio.to_thread(folder.automatic_ones, await provider.library_ids())
        going += provider.damaged_copies() if isinstance(provider, KeepsFiles) else []
        going += export_folder.drafts(data_dir)
        untouched = [*spared, *folder.made_on_request(), *export_folder.made_by_people(data_dir)]
        synced = {status.pairing.peer for status in pairings(memport.settings).statuses() if status.pairing.is_folder}
        histories = [f"the history of {peer}" for peer in sorted(synced)]
        purged = Purged(list(map(str, going)), [*map(str, untouched), *histories], isinstance(provider, KeepsFiles))
        if not self.dry_run:
            started = memport.ports.clock.now()
            purged.backup = await daily.back_up_now(memport.libraries, folder, call.progress)
            await asyncio.to_thread(folder.discard, going)
            # A daily backup that was under way may have landed since the list was made.
            await asyncio.to_thread(folder.discard_daily_before, started, await provider.library_ids())
            await scrub(memport, all_exports=True)
        return purged


@frozen
class LastBackup:
    path: str
    age_seconds: float
    is_intact: bool


@define
class Condition:
    """What `doctor` shows of the store."""

    backup_hours: float
    # Why a background job last failed, by its name.
    failures: dict[str, str]
    damage: str | None = None
    libraries: int = 0
    is_backed_up: bool = False
    backup: LastBackup | None = None
    # By library.
    unembedded: dict[str, Unembedded] = Factory(dict)


@command("condition", writes=False, role="owner")
class CheckCondition(Command[Condition]):
    async def run(self, call: Call) -> Condition:
        memport, provider = call.memport, call.memport.ports.provider
        last = next(iter(await asyncio.to_thread(memport.backups.all_newest_first)), None)
        found = Condition(memport.settings.hours_between_backups, dict(memport.failures))
        try:
            await check_files(provider)
            found.libraries = len(await provider.library_ids())
            found.is_backed_up = await daily.is_current(memport.libraries, last)
            for library_id in memport.ports.index.unfinished():
                # A model that does not load is reported by itself.
                with suppress(Unavailable):
                    if own := await memport.libraries.open(library_id).indexer.unembedded():
                        found.unembedded[library_id] = own
        except Damaged as damage:
            found.damage = str(damage)
        if last:
            age = daily.age_seconds(last, memport.ports.clock.now())
            found.backup = LastBackup(last.name, age, await asyncio.to_thread(last.is_intact))
        return found


@frozen
class Languages:
    # The libraries that the default model suits badly, each with its language.
    libraries: dict[str, str]
    stemmed_in: str


@command("languages", writes=False, role="owner")
class GuessLanguages(Command[Languages]):
    async def run(self, call: Call) -> Languages:
        memport, found = call.memport, {}
        library_ids = await memport.ports.provider.library_ids() if has_default_model(memport.settings) else []
        for library_id in library_ids[:_SAMPLED_LIBRARIES]:
            records = await overview.sample(memport.libraries.open(library_id), _SAMPLED_RECORDS)
            texts = [f"{record.main_text}\n{record.extra_text}"[:_SAMPLED_CHARS] for record in records]
            if language := await asyncio.to_thread(other_language, texts):
                found[library_id] = language
        return Languages(found, memport.settings.language)
