"""Damage to real files and real rows: it is noticed, nothing else is taken for it, and there is a way back."""

import asyncio
import json
import random
import re
import shutil
import signal
import zlib

import psycopg
import pytest

from benchmarks import damage
from benchmarks.damage import engine_files, opened, state
from contract_tests.engine import Engine
from contract_tests.harness import Harness, open_harness
from contract_tests.samples import embedding, write
from memport import MemportError
from memport.adapters.storage.surreal.disk import replacing
from memport.adapters.storage.surreal.disk.checksums import with_bit_restored
from memport.ports import Damaged, Unavailable, storage_name
from tests.conftest import slow
from tests.released.record import FOLDER, engine_at
from tests.support.commands import operate, repair_report
from tests.support.daemon import Daemon, ToolError, run
from tests.support.parts import wait_for
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio

LONG = "Backups are kept for 30 days. " + "Padding makes this a large value. " * 200


def only(data_dir, pattern):
    (path,) = data_dir.glob(f"store/{pattern}")
    return path


def replace_bytes(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new, 1))


def flip_middle(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 4
    path.write_bytes(data)


def forget_witness(data_dir):
    """As 1.0.0 left a store."""
    for path in data_dir.glob("**/*.witness"):
        path.unlink()


class Stores:
    """One library with a long memory and 20 short ones: as a clean stop leaves it, and as a crash does."""

    async def make(self, folder):
        self.stopped, self.crashed = folder / "stopped", folder / "crashed"
        async with opened(self.stopped) as memport:
            tools = Tools(Harness(memport))
            self.long_id = await tools.remember(LONG)
            for number in range(20):
                await tools.remember(f"note {number}")
            self.truth = await state(memport)
            shutil.copytree(self.stopped, self.crashed)
        return self


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    return asyncio.run(Stores().make(tmp_path_factory.mktemp("stores")))


@pytest.fixture
def stopped(stores, tmp_path):
    return shutil.copytree(stores.stopped, tmp_path / "data")


@pytest.fixture
def crashed(stores, tmp_path):
    return shutil.copytree(stores.crashed, tmp_path / "data")


async def alarm(data_dir):
    """What a start says, after checking that it changed no file."""
    as_found = engine_files(data_dir / "store")
    async with opened(data_dir) as memport:
        assert (await Tools(Harness(memport)).reply("save_memory", content="x")).text.endswith("mem-port repair")
        message = str(memport.damage)
    assert engine_files(data_dir / "store") == as_found
    return message


async def repaired(data_dir):
    """The report, and what the store then holds."""
    async with opened(data_dir) as memport:
        lines = await repair_report(memport)
        return "\n".join(lines), await state(memport)


@pytest.mark.parametrize("has_witness", [True, False])
async def test_a_flipped_bit_in_the_log_is_noticed_and_loses_nothing(stores, crashed, has_witness):
    replace_bytes(only(crashed, "wal/*"), b"note 5", b"note 7")
    if not has_witness:
        forget_witness(crashed)
    assert ("15 to 'main'" if has_witness else "the last 15 changes") in await alarm(crashed)
    report, found = await repaired(crashed)
    assert (found, "Nothing is missing" in report) == (stores.truth, True)


async def test_what_follows_a_garbled_part_of_the_log_is_recovered(stores, crashed):
    replace_bytes(only(crashed, "wal/*"), b"note 5", b"??????")
    report, found = await repaired(crashed)
    assert [stores.truth[key][0].content for key in stores.truth.keys() - found.keys()] == ["note 5"]
    assert "1 changes; there is no backup" in report


@pytest.mark.parametrize("has_witness", [True, False])
async def test_a_missing_manifest_is_noticed_and_loses_nothing(stores, stopped, has_witness):
    only(stopped, "manifest/*").unlink()
    if not has_witness:
        forget_witness(stopped)
    assert "lists its tables, is missing" in await alarm(stopped)
    assert (await repaired(stopped))[1] == stores.truth


@pytest.mark.parametrize("has_witness", [True, False])
async def test_a_changed_long_value_is_named_and_never_served(stores, stopped, has_witness):
    replace_bytes(only(stopped, "vlog/*"), b"30 days", b"70 days")
    if not has_witness:
        forget_witness(stopped)
    assert stores.long_id in await alarm(stopped)
    report, found = await repaired(stopped)
    # The witness's checksums tell which bit it was.
    assert found == {key: row for key, row in stores.truth.items() if has_witness or key[1] != stores.long_id}
    assert (f"Not recovered: {stores.long_id}" in report) != has_witness


async def test_a_store_that_has_vanished_or_gone_back_in_time_is_noticed(stopped, tmp_path):
    shutil.copytree(stopped / "store", tmp_path / "older")
    async with opened(stopped) as memport:
        await Tools(Harness(memport)).remember("later")
        await operate(memport, "backup", out=str(tmp_path / "elsewhere.zip"))
        truth = await state(memport)
    shutil.rmtree(stopped / "store")
    assert "all its files are missing, and it held 'main'" in await alarm(stopped)
    shutil.copytree(tmp_path / "older", stopped / "store", dirs_exist_ok=True)
    assert "an older copy" in await alarm(stopped)
    assert (await repaired(stopped))[1] == truth


async def test_a_record_whose_table_is_lost_is_not_taken_for_deleted_because_the_log_names_it(stopped):
    async with opened(stopped) as memport:
        memory = await Tools(Harness(memport)).remember("in the second table")
        await operate(memport, "backup")
    async with opened(stopped) as memport:
        await write(await memport.libraries.open("main").store(), embeddings={memory: embedding([1, 2, 3])})
        truth = await state(memport)
    sorted(stopped.glob("store/sstables/*"))[-2].unlink()
    assert (await repaired(stopped))[1] == truth


@pytest.mark.slow
async def test_what_a_lost_table_had_replaced_before_the_backup_does_not_come_back(stopped):
    async with opened(stopped) as memport:
        tools = Tools(Harness(memport))
        edited, relinked = [await tools.remember("old", entity_refs=["old"]) for _ in range(2)]
    async with opened(stopped) as memport:
        await Tools(Harness(memport))("update_memory", memory_id=edited, content="new")
        await Tools(Harness(memport))("update_memory", memory_id=relinked, entity_refs=["new"])
        await operate(memport, "backup")
    lost = max(stopped.glob("store/sstables/*"))
    async with opened(stopped) as memport:
        await write(await memport.libraries.open("main").store(), embeddings={edited: embedding([1, 2, 3])})
        await Tools(Harness(memport))("update_memory", memory_id=relinked, content="later")
        truth = await state(memport)
    lost.unlink()
    assert (await repaired(stopped))[1] == truth


async def test_a_repair_that_can_read_nothing_and_has_no_witness_does_not_claim_success(stopped):
    forget_witness(stopped)
    only(stopped, "sstables/*").write_bytes(b"garbage")
    report, found = await repaired(stopped)
    assert (found, "any that is not named above is lost" in report, "Nothing is missing" in report) == ({}, True, False)


@pytest.mark.parametrize("torn_bytes", [3, 7, 400])
async def test_a_record_that_a_crash_tore_raises_no_alarm_then_or_later(stores, crashed, tmp_path, torn_bytes):
    log = only(crashed, "wal/*")
    log.write_bytes(log.read_bytes() + (b"\1\2\3\4\x20\x00\x01" + bytes(400))[:torn_bytes])
    async with opened(crashed) as memport:
        assert await state(memport) == stores.truth
        await Tools(Harness(memport)).remember("after the tear")
        truth = await state(memport)
        shutil.copytree(crashed, tmp_path / "crashed again")
    async with opened(tmp_path / "crashed again") as memport:
        assert await state(memport) == truth


async def test_a_store_from_the_first_release_raises_no_alarm_and_gains_checksums(tmp_path):
    shutil.unpack_archive(FOLDER / "1.0.0" / "store.zip", tmp_path / "store")
    for _ in range(2):
        async with open_harness(engine_at("surrealkv://{tmp}/store", tmp_path), data_dir=tmp_path) as harness:
            assert (await operate(harness.memport, "verify"))["problems"] == []
            store = await harness.memport.libraries.open("main").store()
            assert await store.bulk._database.read("SELECT id FROM memory, adr WHERE checksum = NONE") == []
            # How every commit of 1.0.0 begins, which would leave checksums behind.
            with pytest.raises(Unavailable, match="Upgrade memport on this replica"):
                await store.bulk._database.write(["UPDATE head:current SET revision += 1"], {})
            await Tools(harness).remember("after")


async def test_damage_under_a_running_store_stops_writes_and_a_restore_mends_it(stores, stopped, tmp_path):
    async with opened(stopped) as memport:
        tools = Tools(Harness(memport))
        await operate(memport, "backup", out=str(tmp_path / "backup.zip"))
        kept = await tools.in_library("other").remember("in no backup")
        flip_middle(only(stopped, "sstables/*"))
        with pytest.raises(Damaged, match=r"\.sst is changed"):
            await operate(memport, "backup")
        assert "takes no writes" in (await tools.reply("save_memory", content="x")).text
        await operate(memport, "restore_backup", path=str(tmp_path / "backup.zip"), overwrite=True)
        assert (await state(memport)).keys() - stores.truth.keys() == {("other", kept)}
        assert stores.long_id in await tools.found("30 days", limit=25)


@pytest.mark.parametrize("renames", [4, *slow(0, 1, 2, 5, 6, 8, 10)])
async def test_a_repair_that_is_cut_short_is_finished_or_can_be_run_again(stores, stopped, monkeypatch, renames):
    flip_middle(only(stopped, "sstables/*"))
    as_found, rename, done = engine_files(stopped / "store"), replacing._rename, []

    def crashing(source, target):
        if len(done) == renames:
            raise KeyError
        done.append(rename(source, target))

    with monkeypatch.context() as cutting, pytest.raises(MemportError) as crash:
        cutting.setattr(replacing, "_rename", crashing)
        await repaired(stopped)
    assert isinstance(crash.value.__cause__, KeyError)
    assert (await repaired(stopped))[1] == stores.truth
    assert engine_files(only(stopped, "damaged-*")) == as_found


@pytest.mark.slow
async def test_a_repair_keeps_the_installations_of_other_prefixes(tmp_path):
    one, other = (Engine("surrealkv://{tmp}/store", tmp_path) for _ in range(2))
    for engine in (one, other):
        async with open_harness(engine) as harness:
            await Tools(harness).remember(engine.config.prefix)
    only(tmp_path, "manifest/*").unlink()
    for engine in (one, other):
        async with open_harness(engine, data_dir=tmp_path) as harness:
            await operate(harness.memport, "repair")
            assert [row["excerpt"] for row in await Tools(harness)("recall")] == [engine.config.prefix]


def test_any_one_flipped_bit_is_put_back_and_two_are_not():
    data = random.Random(1).randbytes(40)
    for bit in range(8 * len(data)):
        flipped = (int.from_bytes(data) ^ 1 << bit).to_bytes(len(data))
        assert with_bit_restored(flipped, zlib.crc32(data)) == data
    assert with_bit_restored((int.from_bytes(data) ^ 0x101).to_bytes(len(data)), zlib.crc32(data)) is None


@pytest.mark.parametrize("store_url", ["embedded", *slow("hosted", "postgres")], indirect=True)
async def test_a_row_changed_behind_our_back_is_named_and_repaired(store_url, tmp_path):
    engine = Engine(store_url, tmp_path)
    async with open_harness(engine, data_dir=tmp_path) as harness:
        tools, memport = Tools(harness), harness.memport
        saved = await tools.remember("kept for 30 days")
        await memport.accounts.add_user("test", "dev")
        await operate(memport, "backup")
        later = await tools.remember("later")
        if store_url.startswith("postgres"):
            library, system = (
                storage_name(one, f"memport.{engine.config.prefix}") for one in ("main", "_memport_system")
            )
            with psycopg.connect(store_url) as connection:
                connection.execute(f"UPDATE {library}.memory SET content = replace(content, '30', '70')")
                connection.execute(f'UPDATE {system}."user" SET is_admin = true')
        else:
            database = (await memport.libraries.open("main").store()).bulk._database
            await database.write(["UPDATE memory SET content = content.replace('30', '70')"], {})
            await memport.accounts.control._database.write(["UPDATE user SET is_admin = true"], {})
        problems = " ".join((await operate(memport, "verify"))["problems"])
        assert (saved in problems, "user:" in problems, later in problems) == (True, True, False)
        assert saved in (await tools.reply("get_record", id=saved)).text
        assert "Repaired. Nothing is missing." in await repair_report(memport)
        assert [row["excerpt"] for row in await tools("recall")] == ["later", "kept for 30 days"]
        assert not (await memport.accounts.user("dev")).is_admin
        assert (await operate(memport, "verify"))["problems"] == []


@pytest.mark.slow
def test_a_daemon_backs_up_by_itself_reports_damage_and_is_repaired_while_it_runs(tmp_path):
    settings = {"backup_dir": tmp_path / "other disk", "backup_hours": 0.0003, "auth": "required"}
    with Daemon(tmp_path / "data", **settings) as daemon:
        for command in ("add-workspace main", "add-user dev", "grant dev main", "issue-key dev"):
            key = daemon.run("admin", *command.split()).stdout.strip()
        memory = daemon.wire(key=key)("save_memory", content="backed up").split()[-1]
        wait_for(lambda: "Nothing has changed since" in daemon.run("doctor").stdout, "a backup")
        assert re.search(f"seconds? old: {re.escape(str(tmp_path / 'other disk'))}", daemon.run("doctor").stdout)
        daemon.stop(signal.SIGKILL)
        only(daemon.data_dir, "wal/*").unlink()
        daemon.start(ready=False)
        ready = daemon.get("/readyz")
        assert (ready.status_code, "mem-port repair" in ready.text, "main" in ready.text) == (503, True, False)
        assert "1 to 'main'" in daemon.log
        with pytest.raises(ToolError, match="mem-port repair"):
            daemon.wire(key=key)("recall")
        for command in ("doctor", "verify"):
            done = daemon.run(command)
            assert (done.returncode, "1 to 'main'" in done.stdout, done.stdout.count("mem-port repair")) == (1, True, 1)
        assert "Repaired. Nothing is missing." in daemon.run("repair").stdout
        wait_for(lambda: daemon.get("/readyz").is_success, "the daemon to be ready")
        assert daemon.wire(key=key)("search_memory", query="backed up")[0]["id"] == memory
    assert json.loads(run(daemon.data_dir, "verify", "--json").stdout) == {"records": {"main": 1}, "problems": []}


@pytest.mark.slow
def test_restore_works_on_a_damaged_store_with_no_daemon(stopped, tmp_path):
    run(stopped, "backup", "--out", tmp_path / "backup.zip")
    max(stopped.glob("store/sstables/*"), key=lambda path: path.stat().st_size).write_bytes(b"garbage")
    assert run(stopped, "search", "--library-id", "main").stderr.endswith("Run: mem-port repair\n")
    assert "Pass --overwrite" in run(stopped, "restore", "--in", tmp_path / "backup.zip").stderr
    assert "Restored 1 libraries" in run(stopped, "restore", "--in", tmp_path / "backup.zip", "--overwrite").stdout
    assert "The store is whole: 21 records" in run(stopped, "verify").stdout


@pytest.mark.slow
async def test_a_few_rounds_of_the_damage_benchmark(tmp_path):
    histories = [damage.History(tmp_path / "history", "1 0", crashes=True)]
    endings = await damage.run(histories, damage.FILES, 4, 1, tmp_path)
    assert set().union(*endings.values()) <= {damage.WHOLE, damage.RESTORED, damage.PARTLY}
    assert len(endings) == len(damage.FILES) * len(damage.HARMS)
