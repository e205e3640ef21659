"""Deleting and renaming a library."""

import asyncio
from contextlib import contextmanager, nullcontext
from unittest.mock import AsyncMock

import pytest
from attrs import evolve

from contract_tests.harness import open_harness
from memport import InvalidInput, NotFound, Unavailable
from memport.adapters.backups.archive import ZipBackupReader
from memport.adapters.backups.folder import BackupFolder
from memport.adapters.sync.pairings import Kept, Pairing
from memport.bootstrap import pairings
from memport.domain.model.errors import MemportError
from memport.domain.services.accounts.access import membership
from memport.domain.services.accounts.management import workspace_id
from memport.domain.services.reading.snapshots import read_whole
from memport.domain.services.recovery import daily
from memport.domain.services.transfer import backups, removing, workspaces
from memport.entrypoints.jobs.syncing import SyncJob
from tests.support.commands import operate
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio


@pytest.fixture
async def memport(tools):
    """Its library `main` has a version, a tombstone, a mention, a relation and an ADR."""
    kept, gone = await tools.remember("first", entity_refs=["Postgres"]), await tools.remember("gone")
    await tools("update_memory", memory_id=kept, content="second")
    await tools("forget", id=gone, hard=True)
    await tools("relate_entities", from_entity="Postgres", to_entity="Billing", relation_type="serves")
    await tools.adr("Use it")
    return tools.harness.memport


@pytest.fixture
async def replica(engine, tools, tmp_path):
    async with open_harness(engine, seed=2, data_dir=tmp_path / "replica") as harness:
        yield Tools(harness)


async def content(memport, library_id):
    return await read_whole(await memport.libraries.open(library_id).store(), "", "", lineages=True)


async def texts(memport, library_id):
    return {one.main_text for one in (await content(memport, library_id)).records if one.kind == "memory"}


def delete(memport, library_id="main"):
    return operate(memport, "delete_library", library_id=library_id)


def rename(memport, new_id="new", old_id="main"):
    return operate(memport, "rename_library", old_id=old_id, new_id=new_id)


def after_each_reading(monkeypatch, action, times):
    """Runs the action between the reading of `main` and its emptying."""
    read, left = removing.read_consistent, [times]

    async def reading(*arguments, **options):
        result = await read(*arguments, **options)
        if options.get("lineages") and left[0]:
            left[0] -= 1
            await action()
        return result

    monkeypatch.setattr(removing, "read_consistent", reading)


async def test_a_deleted_library_is_gone_and_its_backup_brings_it_back_whole(memport, tools, tmp_path):
    before = await content(memport, "main")
    result = await delete(memport)
    assert (await memport.ports.provider.library_ids(), await memport.libraries.open("main").exists()) == ([], False)
    assert (result["records"], await tools.found("second")) == (4, [])
    await backups.restore(memport.libraries, ZipBackupReader(tmp_path / result["backup"]), overwrite=False)
    assert evolve(await content(memport, "main"), embeddings={}) == evolve(before, embeddings={})


async def test_a_deleted_name_starts_afresh_even_on_a_replica_that_had_it_open(memport, tools, replica):
    assert await replica.found("second")
    await delete(memport)
    assert await replica.found("second") == []
    assert "ADR-0001" in await replica("save_adr", title="t", context="c", decision="d")
    assert await memport.ports.provider.library_ids() == ["main"]
    assert (len(await tools("list_adrs")), (await content(memport, "main")).lineages) == (1, [])


async def test_a_rename_carries_everything_and_the_grants(memport):
    accounts, before = memport.accounts, await content(memport, "main")
    await accounts.add_workspace("test", "main", "ours")
    await accounts.add_user("test", "dev")
    await accounts.grant("test", "dev", "main", read_only=True)
    await rename(memport, "New")
    assert (await memport.ports.provider.library_ids(), await content(memport, "new")) == (["new"], before)
    assert (await membership(accounts, await accounts.user("dev"))).grants == {workspace_id("new"): True}
    assert ((await accounts.workspace("new")).description, await workspaces.find(accounts, "main")) == ("ours", None)
    await accounts.revoke("test", "dev", "new")
    await rename(memport, "main", "new")
    assert (await memport.ports.provider.library_ids(), await content(memport, "main")) == (["main"], before)


@pytest.mark.parametrize(
    ("new_id", "complaint"),
    [("MAIN", "has already"), ("taken", "library 'taken' already"), ("team", "workspace 'team'"), ("a,b", "comma")],
)
async def test_a_refused_rename_changes_nothing(memport, tools, new_id, complaint):
    await tools.in_library("taken").remember("theirs")
    for name in ("main", "team"):
        await memport.accounts.add_workspace("test", name)
    revision = await tools.revision()
    with pytest.raises(InvalidInput, match=complaint):
        await rename(memport, new_id)
    assert (await tools.revision(), await memport.ports.provider.library_ids()) == (revision, ["main", "taken"])
    assert not memport.settings.backup_folder.exists()


async def test_an_unknown_library_gets_close_names(memport):
    with pytest.raises(NotFound, match="Close names: 'main'"):
        await delete(memport, "mian")


async def test_nothing_is_deleted_if_the_backup_fails(memport):
    @contextmanager
    def full_disk():
        yield type("Writer", (), {"add_library": lambda *_: None})()
        raise Unavailable("The disk is full.")

    with pytest.raises(Unavailable, match="full"):
        await removing.delete(memport.libraries.open("main"), full_disk)
    assert await texts(memport, "main") == {"first", "second"}


async def test_what_a_replica_saves_meanwhile_is_in_the_backup_and_the_copy(memport, replica, monkeypatch, tmp_path):
    after_each_reading(monkeypatch, lambda: replica.planted(content="late"), times=2)
    backed_up = ZipBackupReader(tmp_path / (await rename(memport))["backup"]).library("main", "")
    assert [one.main_text for one in backed_up.records].count("late") == 2
    assert (await texts(memport, "new"), await texts(memport, "main")) == ({"first", "second", "late"}, set())


async def test_a_save_in_this_process_waits_and_then_starts_the_old_name_again(memport, tools, monkeypatch):
    saves = []

    async def start_saving():
        saves.append(asyncio.create_task(tools.remember("late")))
        await asyncio.sleep(0.01)

    after_each_reading(monkeypatch, start_saving, times=1)
    await rename(memport)
    await saves[0]
    assert await texts(memport, "new") | await texts(memport, "main") == {"first", "second", "late"}
    with pytest.raises(InvalidInput, match="already"):
        await rename(memport)


async def test_a_library_that_never_pauses_stays_whole_and_goes_on_syncing(memport, replica, monkeypatch):
    kept = Kept(Pairing("main", "/notes", "main"), "key")
    pairings(memport.settings).keep(kept)
    after_each_reading(monkeypatch, lambda: replica.planted(content="late"), times=99)
    with pytest.raises(Unavailable, match="Nothing was deleted"):
        await delete(memport)
    assert await texts(memport, "main") == {"first", "second", "late"}
    assert list(pairings(memport.settings).kept().values()) == [kept]


@pytest.mark.parametrize("step", [(workspaces, "move"), (removing, "_empty")], ids=["copied", "moved"])
async def test_a_rename_that_was_cut_short_is_finished_by_running_it_again(memport, tools, monkeypatch, step):
    await memport.accounts.add_workspace("test", "main")
    with monkeypatch.context() as patch, pytest.raises(MemportError, match="unexpectedly"):
        patch.setattr(*step, lambda *_: 1 / 0)
        await rename(memport)
    await tools.remember("since")
    before = await content(memport, "main")
    assert (await rename(memport))["has_workspace"]
    assert (await memport.ports.provider.library_ids(), await content(memport, "new")) == (["new"], before)


async def test_a_kept_sync_does_not_fill_a_deleted_library_again(memport, tmp_path):
    pairing = Pairing("main", str(tmp_path / "notes"), "main")
    await SyncJob(pairing, keep=True).run(memport)
    files = sorted((tmp_path / "notes").rglob("*.md"))
    assert [one["peer"] for one in (await delete(memport))["ended_syncs"]] == [pairing.peer]
    await SyncJob(pairing, only_if_kept=True).run(memport)
    assert (await memport.ports.provider.library_ids(), pairings(memport.settings).statuses()) == ([], [])
    assert files and sorted((tmp_path / "notes").rglob("*.md")) == files


@pytest.mark.parametrize(("is_noted", "kept"), [(True, 1), (False, 2)])
async def test_daily_backups_of_a_library_age_out_only_if_it_was_deleted_on_purpose(memport, tools, is_noted, kept):
    folder = BackupFolder(memport.settings.backup_folder, "", kept=1)
    await daily.back_up_if_due(memport.libraries, folder, 0)
    writer = type("Writer", (), {"add_library": lambda *_: None})()
    await (
        delete(memport) if is_noted else removing.delete(memport.libraries.open("main"), lambda: nullcontext(writer))
    )
    await tools.in_library("other").remember("x")
    assert await daily.back_up_if_due(memport.libraries, folder, 0)
    assert len(folder.newest_first()) == kept


async def test_a_library_is_emptied_even_if_unlisting_it_fails(memport, monkeypatch):
    monkeypatch.setattr(memport.ports.provider, "unlist", AsyncMock(side_effect=Unavailable("The store is down.")))
    await delete(memport)
    assert (await memport.ports.provider.library_ids(), (await content(memport, "main")).records) == (["main"], [])
