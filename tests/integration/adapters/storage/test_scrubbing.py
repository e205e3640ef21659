"""Deleted bytes leave the files, on the real embedded engine."""

import asyncio
import io
import json
import shutil
import threading
import zipfile
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest

from contract_tests.harness import open_harness
from memport import Unavailable
from memport.adapters.backups import deletion_log
from memport.adapters.backups.deletion_log import DeletionFiles
from memport.adapters.storage.surreal import rewriting
from memport.adapters.storage.surreal.disk import replacing
from memport.domain.services.reading.snapshots import read_whole
from memport.domain.services.recovery import daily
from memport.domain.services.transfer import backups
from memport.entrypoints.commands import transfer
from memport.entrypoints.jobs import scrubbing as job
from memport.entrypoints.jobs.scrubbing import scrub_if_due
from tests.support.commands import operate
from tests.support.daemon import Daemon, run
from tests.support.parts import wait_for
from tests.support.tools import Tools

WORD = "quinceharvest"


def holders(folder):
    def holds(data):
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                data = b"".join(map(archive.read, archive.namelist()))
        return WORD.encode() in data

    try:
        return sorted(
            one.relative_to(folder).parts[0] for one in folder.rglob("*") if one.is_file() and holds(one.read_bytes())
        )
    except (FileNotFoundError, zipfile.BadZipFile):
        return ["files that are being replaced"]


async def whole(provider, library_id="main"):
    store = await provider.open(library_id)
    return await read_whole(store, "main", "", lineages=True), await store.bulk.log(1, 1_000), await store.bulk.head()


async def fill(tools):
    await tools.remember("Pears keep", entity_refs=["Pears"])
    await tools("relate_entities", from_entity="Pears", to_entity="12", relation_type="r", attributes={"n": 0.1})
    await tools.id("save_episode", title="Long", content="kept text " * 2_000, source="s", entity_refs=["Pears"])
    return [await tools.remember(WORD), await tools.remember(f"{WORD} " * 1_000)]


@pytest.mark.anyio
async def test_a_rewrite_drops_deleted_bytes_and_keeps_all_else_with_what_is_saved_meanwhile(
    embedded_engine, tmp_path, monkeypatch
):
    def after_saves(count, step):
        async def held(*arguments):
            enough = len(saved) + count
            await asyncio.to_thread(wait_for, lambda: len(saved) >= enough, "saves during the rewrite")
            await step(*arguments)

        return held

    monkeypatch.setattr(rewriting, "_PAGE_BYTES", 500)
    async with open_harness(embedded_engine, data_dir=tmp_path) as harness:
        tools, provider, saved = Tools(harness), harness.memport.ports.provider, []
        for key in await fill(tools):
            await tools("forget", id=key, hard=True)
        await harness.memport.accounts.add_user("test", "member")
        for number in range(60):
            await tools.planted(content=f"Row {number}")
        before = await whole(provider)
        assert "store" in holders(tmp_path)
        await provider.scrub()
        assert (await whole(provider), holders(tmp_path)) == (before, [])

        # However quick the rewrite is, some writes are replayed while calls go on, and some as the files change places.
        many = rewriting._LAST_WRITES + 4
        monkeypatch.setattr(rewriting, "_copy_in_a_thread", after_saves(many, rewriting._copy_in_a_thread))
        monkeypatch.setattr(rewriting, "_swap", after_saves(4, rewriting._swap))
        scrubbing = asyncio.create_task(provider.scrub())
        while not scrubbing.done():
            await provider.check_files()
            saved += await asyncio.gather(*(tools.in_library(one).remember(f"Late {len(saved)}") for one in "ab"))
        await scrubbing
        late = await whole(provider, "a")
        assert late[2].revision == len(late[1]) == len(late[0].embeddings) == len(saved) // 2
    async with open_harness(embedded_engine, data_dir=tmp_path) as harness:
        listed = [await Tools(harness, one)("recall", limit=100, max_chars=10**6) for one in "ab"]
        assert len(saved) > many and {row["id"] for rows in listed for row in rows} == set(saved[-200:])
        assert (await operate(harness.memport, "verify"))["problems"] == []
        assert await harness.memport.accounts.user("member") and await whole(harness.memport.ports.provider) == before


@pytest.mark.anyio
async def test_a_rewrite_that_is_cancelled_leaves_the_store_as_it_was(embedded_engine, tmp_path, monkeypatch):
    async def copy_once_stopped(source, target, use, stop):
        has_begun.set()
        wait_for(stop.is_set, "the rewrite to be cancelled")
        await copy(source, target, use, stop)

    copy, has_begun = rewriting._copy_database, threading.Event()
    monkeypatch.setattr(rewriting, "_copy_database", copy_once_stopped)
    async with open_harness(embedded_engine, data_dir=tmp_path) as harness:
        await fill(Tools(harness))
        provider = harness.memport.ports.provider
        before, scrubbing = await whole(provider), asyncio.create_task(provider.scrub())
        await asyncio.to_thread(wait_for, has_begun.is_set, "the copy to begin")
        assert (tmp_path / "store" / "repair" / "fresh").is_dir()
        scrubbing.cancel()
        await asyncio.wait([scrubbing])
        assert (scrubbing.cancelled(), await whole(provider), list(tmp_path.glob("store/repair"))) == (True, before, [])


@pytest.mark.anyio
@pytest.mark.parametrize("renames", [1, 3, 8])
@pytest.mark.parametrize("goes_on", [False, True])
async def test_a_failure_as_files_change_places_loses_nothing(embedded_engine, tmp_path, monkeypatch, renames, goes_on):
    left, rename = iter(range(renames)), replacing._rename

    def crashing(source, target):
        if next(left, None) is None:
            raise OSError(5, "Input/output error")
        rename(source, target)

    async with open_harness(embedded_engine, data_dir=tmp_path) as harness:
        await fill(Tools(harness))
        before = await whole(harness.memport.ports.provider)
        with monkeypatch.context() as patched, pytest.raises(Unavailable):
            patched.setattr(replacing, "_rename", crashing)
            await harness.memport.ports.provider.scrub()
        if goes_on:
            await Tools(harness).remember("Saved after the failure")
            before = await whole(harness.memport.ports.provider)
    async with open_harness(embedded_engine, data_dir=tmp_path) as harness:
        assert await whole(harness.memport.ports.provider) == before and not list(tmp_path.glob("store/damaged*"))


@pytest.mark.anyio
@pytest.mark.parametrize("revive", [False, True])
async def test_a_repair_from_an_older_backup_leaves_it_deleted(embedded_engine, tmp_path, revive):
    options = {"data_dir": tmp_path, "wiring": {"deletions": DeletionFiles(tmp_path / "log", tmp_path / "due")}}
    async with open_harness(embedded_engine, **options) as harness:
        tools, accounts = Tools(harness), harness.memport.accounts
        gone, edited = await fill(tools)
        await accounts.add_user("test", "member")
        await operate(harness.memport, "backup")
        await tools("update_memory", memory_id=edited, content="Edited out")
        for key in (gone, (await tools("get_record", id=edited))["versions"][0]["id"]):
            await tools("forget", id=key, hard=True)
        await accounts.change_user("test", "member", disabled=True)
    shutil.rmtree(tmp_path / "store" / "sstables")
    async with open_harness(embedded_engine, **options) as harness:
        (outcome,) = (await operate(harness.memport, "repair", revive=revive))["libraries"]
        stored = json.dumps(await Tools(harness).bundle())
        assert (outcome["left_deleted"], WORD in stored, "Pears keep" in stored) == (0 if revive else 2, revive, True)
        assert (await harness.memport.accounts.user("member")).disabled != revive


@pytest.mark.anyio
async def test_a_rewrite_that_fails_is_reported_and_tried_again(embedded_engine, tmp_path, monkeypatch):
    async def fail():
        raise Unavailable("The disk is full.")

    wiring = {"deletions": DeletionFiles(tmp_path / "log", tmp_path / "due")}
    async with open_harness(embedded_engine, data_dir=tmp_path, wiring=wiring) as harness:
        tools, memport = Tools(harness), harness.memport
        await tools("forget", id=await tools.remember(WORD), hard=True)
        with monkeypatch.context() as patched:
            patched.setattr(memport.ports.provider, "scrub", fail)
            assert not await scrub_if_due(memport)
        assert (await operate(memport, "condition"))["failures"].get("scrub") == "The disk is full."
        assert await scrub_if_due(memport) and holders(tmp_path) == []
        assert (await operate(memport, "condition"))["failures"].get("scrub") is None


@pytest.fixture
async def logged(engine, tmp_path):
    """Tools on the memory driver, with a log of deletions."""
    wiring = {"deletions": DeletionFiles(tmp_path / "log", tmp_path / "due")}
    async with open_harness(engine, data_dir=tmp_path, wiring=wiring) as harness:
        yield Tools(harness)


@pytest.mark.anyio
async def test_a_scrub_that_starts_while_the_deletion_is_being_noted_clears_the_exports(logged, tmp_path, monkeypatch):
    def open_and_scrub(*arguments, **options):
        file = open(*arguments, **options)  # noqa: PTH123, SIM115
        asyncio.run_coroutine_threadsafe(scrub_if_due(logged.harness.memport), loop).result()
        return file

    loop, key = asyncio.get_running_loop(), await logged.remember(WORD)
    await logged("export_library")
    assert holders(tmp_path) == ["exports"]
    monkeypatch.setattr(deletion_log, "open", open_and_scrub, raising=False)
    await logged("forget", id=key, hard=True)
    assert await scrub_if_due(logged.harness.memport) and holders(tmp_path) == []


@pytest.mark.anyio
async def test_a_deletion_is_due_for_a_scrub_by_the_time_it_commits(logged, monkeypatch):
    async def watched(store, batch):
        was_due.append(logged.harness.memport.ports.deletions.is_due())
        await commit(store, batch)

    key, was_due = await logged.remember(WORD), []
    driver = type((await logged.harness.memport.ports.provider.open("main")).bulk)
    commit = driver.commit
    monkeypatch.setattr(driver, "commit", watched)
    await logged("forget", id=key, hard=True)
    assert was_due == [True]


@pytest.mark.anyio
async def test_an_export_that_was_read_before_the_deletion_and_lands_after_its_scrub_is_cleared(
    logged, tmp_path, monkeypatch
):
    async def overtaken(*arguments):
        snapshot = await export(*arguments)
        await logged("forget", id=key, hard=True)
        assert await scrub_if_due(logged.harness.memport)
        return snapshot

    export, key = transfer.export, await logged.remember(WORD)
    await logged("export_library")
    assert not logged.harness.memport.ports.deletions.is_due()
    monkeypatch.setattr(transfer, "export", overtaken)
    await logged("export_library")
    assert holders(tmp_path) == ["exports"]
    assert await scrub_if_due(logged.harness.memport) and holders(tmp_path) == []


@pytest.mark.anyio
async def test_a_purge_takes_a_daily_backup_that_was_under_way_at_the_deletion(logged, tmp_path, monkeypatch):
    async def after_the_other_has_landed(*arguments):
        await under_way.aclose()
        return await back_up_now(*arguments)

    back_up_now, memport, key = daily.back_up_now, logged.harness.memport, await logged.remember(WORD)
    async with AsyncExitStack() as under_way:
        writer = await under_way.enter_async_context(memport.backups.adding(memport.ports.clock.now()))
        await backups.back_up(memport.libraries, writer)
        await logged("forget", id=key, hard=True)
        monkeypatch.setattr(daily, "back_up_now", after_the_other_has_landed)
        purged = await operate(memport, "purge")
    assert (holders(tmp_path), [one.name for one in memport.backups.newest_first()]) == ([], [purged["backup"]])


@pytest.mark.anyio
async def test_a_purge_takes_what_a_crash_left_of_an_export(logged, tmp_path):
    await logged.remember("Pears keep")
    await logged("export_library")
    (tmp_path / "exports" / ".memport-cut.part").write_text(WORD)
    await operate(logged.harness.memport, "purge")
    assert holders(tmp_path) == [] and len(list(tmp_path.glob("exports/*"))) == 1


@pytest.mark.anyio
async def test_a_scrub_that_fails_is_tried_again_soon_and_then_ever_less_often(monkeypatch):
    pauses, outcomes = [], [*[False] * 9, True]

    async def sleep(seconds):
        pauses.append(seconds)

    async def scrub(_):
        return outcomes.pop(0)

    monkeypatch.setattr(job, "asyncio", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(job, "time", SimpleNamespace(monotonic=lambda: 0))
    monkeypatch.setattr(job, "scrub_if_due", scrub)
    with pytest.raises(IndexError):
        await job.keep_scrubbing(None)
    assert pauses == [3, 6, 12, 24, 48, 96, 192, 384, 600, 600, 3]


@pytest.mark.slow
def test_the_daemon_clears_its_own_files_by_itself_and_a_purge_clears_the_rest(tmp_path):
    data = tmp_path / "data"
    with Daemon(data, backup_hours=0.0002) as daemon:
        wire = daemon.wire()
        key, _ = (wire("save_memory", content=text).split()[2] for text in (WORD, "Pears keep"))
        wire("export_library")
        wait_for(lambda: "backups" in holders(data), "a daily backup")
        wire("import_library", bundle_path=str(next(data.glob("exports/*"))), mode="overwrite")
        own = [daemon.run(*command).stdout.split()[-1] for command in (["backup"], ["export", "--library-id", "main"])]
        wire("forget", id=key, hard=True)
        wait_for(lambda: [one for one in holders(data) if one != "backups"] == ["exports"], "the bytes to go")
        before = holders(data)
        unasked = daemon.run("purge")
        assert (unasked.returncode, "--yes" in unasked.stderr, holders(data)) == (1, True, before)
        said = daemon.run("purge", "--yes").stdout
        assert holders(data) == ["backups", "exports"] and len(before) > 3 and all(path in said for path in own)
        assert "Left out, as deleted for good since: 1" in daemon.run("restore", "--in", own[0], "--overwrite").stdout
        assert [row["excerpt"] for row in wire("recall")] == ["Pears keep"]


def test_a_command_does_it_where_no_daemon_runs(tmp_path):
    key = run(tmp_path, "save", "--library-id", "main", WORD).stdout.split()[2]
    assert holders(tmp_path)
    run(tmp_path, "forget", key, "--library-id", "main", "--hard")
    assert holders(tmp_path) == []
