"""Backup archives and exports as files: what is refused, and what bounds them."""

import json
import threading
import tracemalloc
import uuid
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks import corpus
from contract_tests.samples import write
from memport import InvalidInput
from memport.adapters.backups.archive import ZipBackupReader
from memport.domain.model import limits
from memport.ports import Memory
from tests.conftest import slow
from tests.support.commands import operate
from tests.support.daemon import Daemon
from tests.support.parts import wait_for

pytestmark = pytest.mark.anyio


def archive(path, libraries, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as written:
        written.writestr("backup.json", json.dumps({"backup_version": 1, "libraries": libraries}))
        for name, data in members.items():
            written.writestr(name, data)
    return path


def test_an_archive_that_unpacks_to_far_more_than_its_size_is_refused_unread(tmp_path):
    spaces = b" " * 2**24
    lying = bytearray(archive(tmp_path / "lying", {"a": "a"}, {"a": spaces}).read_bytes())
    (tmp_path / "lying").write_bytes(lying.replace(len(spaces).to_bytes(4, "little"), (10).to_bytes(4, "little")))
    refusals = {
        archive(tmp_path / "dense", {"a": "a"}, {"a": spaces}): "would unpack to 16 MB",
        archive(tmp_path / "repeated", {str(n): "a" for n in range(999)}, {"a": spaces[: 2**16]}): "would unpack",
        archive(tmp_path / "bzip2", {"a": "a"}, {"a": b"{}"}, zipfile.ZIP_BZIP2): "not packed as a memport backup",
        tmp_path / "lying": "not a whole memport backup",
    }
    tracemalloc.start()
    try:
        for path, message in refusals.items():
            with pytest.raises(InvalidInput, match=message):
                ZipBackupReader(path).library("a", "")
        assert tracemalloc.get_traced_memory()[1] < len(spaces) / 4
    finally:
        tracemalloc.stop()


async def test_our_own_most_repetitive_backup_is_no_bomb(tools, tmp_path):
    memport, now = tools.harness.memport, tools.harness.memport.ports.clock.now()
    memory = Memory(id=f"memory:{0:020}", created_at=now, updated_at=now, content="x" * 10**7)
    await write(await memport.ports.provider.create("main"), memory)
    await operate(memport, "backup", out=str(tmp_path / "backup.zip"))
    assert ZipBackupReader(tmp_path / "backup.zip").library("main", now).records == [memory]


async def test_a_copilots_exports_are_pruned_and_a_persons_own_are_not(tools, tmp_path, monkeypatch):
    exports = tmp_path / "data" / "exports"
    exports.mkdir(parents=True)
    (own := exports / "main-1.memport.json").write_text("{}")
    await tools.remember("kept")

    async def export(library="main"):
        return (await tools.in_library(library)("export_library")).rpartition("/")[2]

    def present():
        return {path.name for path in exports.iterdir()} - {own.name}

    names = [await export() for _ in range(8)]
    assert present() == set(names[-limits.EXPORTS_OF_A_LIBRARY :])
    monkeypatch.setattr(limits, "EXPORTS", 7)
    names = [await export(f"other{number}") for number in range(9)]
    assert present() == set(names[-7:])
    monkeypatch.setattr(limits, "EXPORT_BYTES", 10)
    assert {await export()} == present()
    monkeypatch.setattr(limits, "FREE_DISK_BYTES", 2**70)
    assert "No space left" in await tools.refusal("export_library")
    assert list(exports.iterdir()) == [own]


@pytest.mark.parametrize("server_url", slow("hosted", "postgres"), indirect=True)
def test_a_backup_and_an_export_are_consistent_while_another_replica_never_stops_writing(server_url, tmp_path):
    settings, ended = {"db_url": server_url, "db_prefix": uuid.uuid4().hex[:8]}, threading.Event()
    written = 0

    def keep_writing(wire):
        nonlocal written
        hot = wire("save_memory", content="hot").split()[-1]
        while not ended.is_set():
            count = written + 1
            wire("save_adr", title=str(count), context="c", decision="d", entity_refs=[f"e{count}"])
            wire("update_memory", memory_id=hot, content=f"hot {count}")
            written = count

    def wait_for_a_whole_round():
        enough = written + 2
        wait_for(lambda: written >= enough or writer.done(), "the other replica to write")

    with Daemon(tmp_path / "a", **settings) as reading, Daemon(tmp_path / "b", **settings) as writing:
        writing.run("import", "--library-id", "main", "--in", corpus.write_memories(tmp_path / "in.json", 2_000))
        with ThreadPoolExecutor(1) as pool:
            writer = pool.submit(keep_writing, writing.wire())
            try:
                wait_for_a_whole_round()
                assert reading.run("backup", "--out", tmp_path / "backup.zip").returncode == 0
                wait_for_a_whole_round()
                exported = reading.get("/export", headers={"library-id": "main"}).json()
            finally:
                ended.set()
        writer.result()
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        backed_up = json.loads(backup.read(backup.namelist()[0]))
    for bundle in (backed_up, exported):
        count, versions = bundle["lastAdrNumber"], len(bundle["history"]["memories"])
        assert len(bundle["adrs"]) == len(bundle["entities"]) == len(bundle["edges"]) == count
        assert count - 1 <= versions <= count
        assert f"hot {versions}".removesuffix(" 0") in [row["content"] for row in bundle["memories"]]
    assert 0 < backed_up["lastAdrNumber"] < exported["lastAdrNumber"]


@pytest.mark.slow
def test_doctor_says_why_the_daemon_makes_no_backup(tmp_path):
    (tmp_path / "file").write_text("")
    with Daemon(tmp_path / "data", backup_dir=tmp_path / "file" / "backups", backup_hours=0.0003) as daemon:
        daemon.wire()("save_memory", content="at risk")
        wait_for(lambda: "was not made" in daemon.log, "a try")
        assert (
            "warn backups  There is none yet. The daemon's latest try failed: Cannot write"
            in daemon.run("doctor").stdout
        )
