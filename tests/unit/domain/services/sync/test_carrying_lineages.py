"""Lineages go along in backups, copies and repairs."""

import zipfile

import pytest
from attrs import evolve

from contract_tests.engine import Engine
from contract_tests.samples import entity, lineage, make, put_lineages, relation
from memport.adapters.backups.archive import ZipBackupReader
from memport.adapters.backups.folder import BackupFolder
from memport.adapters.storage import memory
from memport.domain.model.errors import InvalidInput, Unavailable
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.reading.snapshots import read_whole
from memport.domain.services.reading.tables import lineages_of
from memport.domain.services.recovery import daily
from memport.domain.services.recovery.combining import BackedUp, combine
from memport.domain.services.recovery.repairing import repair
from memport.domain.services.recovery.salvage import Readable
from memport.domain.services.recovery.verifying import verify
from memport.domain.services.transfer import backups, copying
from memport.domain.services.transfer.exporting import export
from memport.domain.services.transfer.snapshot_writing import write_in_steps, write_whole
from memport.ports import Damaged, Head, Memory
from memport.ports.progress import no_progress

pytestmark = pytest.mark.anyio

ONE, TWO, THREE, FOUR = (make(Memory, number) for number in (1, 2, 3, 4))


async def put(store, texts, *items, **fields):
    await put_lineages(store, *(lineage(key, text) for key, text in texts.items()), items=items, **fields)


def texts_in(snapshot):
    return {row.subject_id: row.text for row in snapshot.lineages}


async def texts(store):
    return texts_in(await read_whole(store, "main", "", lineages=True))


@pytest.fixture
async def store(libraries):
    return await libraries.ports.provider.create("main")


@pytest.fixture
def folder(tmp_path):
    return BackupFolder(tmp_path / "backups", "", kept=3)


async def backed_up(libraries, folder):
    assert await daily.back_up_if_due(libraries, folder, 0)
    return folder.newest_first()[0]


async def test_a_first_commit_keeps_its_lineages(libraries):
    unborn = await libraries.open("main").store()
    assert await lineages_of(unborn).count() == 0
    await put(unborn, {ONE.id: "a"}, ONE)
    assert await texts(await libraries.open("main").store()) == {ONE.id: "a"}


async def test_writing_a_snapshot_keeps_the_rows_of_subjects_that_it_does_not_know(store):
    await put(store, dict.fromkeys([ONE.id, TWO.id, THREE.id, FOUR.id], "old"))
    await write_whole(store, Snapshot("main", "", [ONE, TWO], lineages=[lineage(ONE.id), lineage(THREE.id)]))
    assert await texts(store) == {ONE.id: "first", THREE.id: "first", FOUR.id: "old"}


async def test_writing_in_steps_leaves_out_no_lineage(store):
    rows = [lineage(f"memory:{number:020}") for number in range(2_100)]
    await write_in_steps(store, Snapshot("main", "", [ONE], lineages=rows))
    assert len(await texts(store)) == len(rows)


async def test_a_restore_brings_lineages_back_in_one_commit_and_keeps_later_tombstones(libraries, store, folder):
    link = relation(1, entity(1), entity(1))
    saved = {ONE.id: "nul \x00 🚨", link.id: "link", THREE.id: "deleted before"}
    await put(store, saved, ONE, TWO, entity(1), link)
    backup = await backed_up(libraries, folder)
    await put(store, {ONE.id: "deleted since", TWO.id: "edited since", FOUR.id: "came and went"}, deleted={ONE.id})
    await backups.restore(libraries, backup, overwrite=True)
    assert await texts(store) == saved | {FOUR.id: "came and went"}
    assert ((await store.bulk.head()).revision, await store.graph.relations.get([link.id])) == (3, [link])
    assert (await export(libraries.open("main"))).lineages == []


async def test_a_daily_backup_takes_over_the_lineages_of_an_unchanged_library(tools, libraries, store, folder):
    await put(store, {ONE.id: "deleted"})
    await backed_up(libraries, folder)
    await tools.in_library("busy").remember("later")
    assert texts_in((await backed_up(libraries, folder)).library("main", "")) == {ONE.id: "deleted"}


@pytest.mark.parametrize("content", [b"{", b"[]", b'{"memory:a": 1}', b'{"": "a"}', b'{"memory:a": "\\ud800"}'])
async def test_a_backup_with_broken_lineages_is_refused_before_any_change(libraries, store, folder, tmp_path, content):
    await put(store, {ONE.id: "a"}, ONE)
    backup, head = await backed_up(libraries, folder), await store.bulk.head()
    with zipfile.ZipFile(backup.name) as whole, zipfile.ZipFile(tmp_path / "broken.zip", "w") as broken:
        for name in whole.namelist():
            broken.writestr(name, content if "lineages" in name else whole.read(name))
    with pytest.raises(InvalidInput, match=r"lineages\.json in .* is broken"):
        await backups.restore(libraries, ZipBackupReader(tmp_path / "broken.zip"), overwrite=True)
    assert await store.bulk.head() == head


async def test_a_backup_with_changed_lineages_is_not_intact(libraries, store, folder, tmp_path):
    await put(store, {ONE.id: "as written"})
    path = tmp_path / "unpacked.zip"
    with zipfile.ZipFile((await backed_up(libraries, folder)).name) as packed, zipfile.ZipFile(path, "w") as plain:
        for name in packed.namelist():
            plain.writestr(name, packed.read(name))
    assert ZipBackupReader(path).is_intact()
    path.write_bytes(path.read_bytes().replace(b"as written", b"as changed"))
    assert not ZipBackupReader(path).is_intact()


async def test_migrate_copies_lineages_and_notices_if_they_are_lost(libraries, store, tmp_path, monkeypatch):
    await put(store, {ONE.id: "live", TWO.id: "deleted"}, ONE)
    async with Engine("memory://", tmp_path).provider() as target:
        for resume in (False, True):
            await copying.migrate(libraries.ports.provider, target, None, resume=resume, progress=no_progress)
            assert await texts(await target.open("main")) == {ONE.id: "live", TWO.id: "deleted"}
        commit = memory.Bulk.commit
        monkeypatch.setattr(memory.Bulk, "commit", lambda bulk, batch: commit(bulk, evolve(batch, lineages={})))
        with pytest.raises(Unavailable, match="differs from the source"):
            await copying.migrate(libraries.ports.provider, target, None, resume=True, progress=no_progress)


def test_a_repair_keeps_each_lineage_with_the_state_that_it_describes():
    names = "intact unreadable untraced lost deleted deleted_untraced old_tombstone both_tombstones"
    r = {name: make(Memory, number) for number, name in enumerate(names.split())}

    def snapshot(text, records, subjects):
        rows = [lineage(r[name].id, text) for name in subjects.split()]
        return Snapshot("main", "", [r[name] for name in records.split()], lineages=rows)

    own = snapshot("files", "intact untraced", "intact unreadable lost deleted both_tombstones")
    backed = "intact unreadable untraced deleted deleted_untraced"
    saved = snapshot("backup", backed, f"{backed} old_tombstone both_tombstones")
    found = Readable(own, unreadable_ids={r["unreadable"].id, r["lost"].id})
    result, _ = combine(found, BackedUp(saved, Head()), None, lost_files=False)
    expected = dict.fromkeys(["intact", "deleted", "both_tombstones"], "files")
    expected |= dict.fromkeys(["unreadable", "old_tombstone"], "backup")
    assert texts_in(result) == {r[name].id: text for name, text in expected.items()}


async def test_a_repair_drops_the_lineage_of_a_record_that_it_mends(libraries, store):
    dangling = evolve(TWO, source_episode_id="episode:" + "0" * 20)
    await put(store, {ONE.id: "whole", TWO.id: "dangling", THREE.id: "deleted"}, ONE, dangling)
    await repair(libraries, [])
    assert await texts(store) == {ONE.id: "whole", THREE.id: "deleted"}


async def test_a_repair_reads_lineages_past_a_bad_stretch(libraries, store, monkeypatch):
    kept = {ONE.id: "a", THREE.id: "c", "skill:gone": "d"}
    await put(store, kept | {TWO.id: "bad"}, ONE, TWO)
    get = memory.Table.get

    async def failing(table, ids):
        if lineage(TWO.id, "bad") in (rows := await get(table, ids)):
            raise Damaged("A block is bad.")
        return rows

    monkeypatch.setattr(memory.Table, "get", failing)
    assert f"the lineage of '{TWO.id}' is damaged" in (await verify(libraries.ports.provider, "")).problems[0]
    (outcome,) = (await repair(libraries, [])).libraries
    assert (await texts(store), outcome.lost, outcome.may_lack_more) == (kept, [], False)
