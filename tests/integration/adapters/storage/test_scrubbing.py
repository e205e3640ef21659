"""Deleted bytes leave the files, on the real embedded engine."""

import asyncio
import io
import json
import shutil
import zipfile

import pytest

from contract_tests.harness import open_harness
from memport import Unavailable
from memport.adapters.backups.deletion_log import DeletionFiles
from memport.adapters.storage.surreal import rewriting
from memport.adapters.storage.surreal.disk import replacing
from memport.domain.services.reading.snapshots import read_whole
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

        scrubbing = asyncio.create_task(provider.scrub())
        while not scrubbing.done():
            await provider.check_files()
            saved += await asyncio.gather(*(tools.in_library(one).remember(f"Late {len(saved)}") for one in "ab"))
        await scrubbing
        late = await whole(provider, "a")
        assert late[2].revision == len(late[1]) == len(late[0].embeddings) == len(saved) // 2
    async with open_harness(embedded_engine, data_dir=tmp_path) as harness:
        listed = [await Tools(harness, one)("recall", limit=100, max_chars=10**6) for one in "ab"]
        assert len(saved) > 4 and {row["id"] for rows in listed for row in rows} == set(saved[-200:])
        assert (await operate(harness.memport, "verify"))["problems"] == []
        assert await harness.memport.accounts.user("member") and await whole(harness.memport.ports.provider) == before


@pytest.mark.anyio
async def test_a_rewrite_that_is_cancelled_leaves_the_store_as_it_was(embedded_engine, tmp_path):
    async with open_harness(embedded_engine, data_dir=tmp_path) as harness:
        await fill(Tools(harness))
        provider = harness.memport.ports.provider
        before, scrubbing = await whole(provider), asyncio.create_task(provider.scrub())
        await asyncio.to_thread(wait_for, lambda: list(tmp_path.glob("store/repair/fresh")), "the copy to begin")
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
