"""Crashes, full disks, shutdown, backups and limits, on the real daemon."""

import http.client
import json
import os
import resource
import signal
import stat
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from benchmarks import corpus
from benchmarks.crash import crash, trial
from memport.domain.model import limits
from tests.conftest import slow
from tests.support.daemon import Daemon, ToolError, run
from tests.support.parts import SAMPLES, missing, wait_for
from tests.support.stores import own_server


# Embedding again and migrating resume in the same way on every engine, so each meets one.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("store_url", "more_rounds"),
    [("embedded", ["reembedding", "restarts"]), ("hosted", []), ("postgres", ["migration"])],
    indirect=["store_url"],
    ids=["embedded", "hosted", "postgres"],
)
def test_kill_9_loses_no_acknowledged_write_and_leaves_nothing_half_done(store_url, more_rounds, tmp_path):
    with trial(tmp_path, store_url.replace("{tmp}", str(tmp_path)), seed=1) as running:
        for name in ("parallel_writes", "overwrite_import", *more_rounds, "parallel_writes"):
            getattr(running, name)()
        running.verify()
        assert running.counts["acknowledged writes"] > 0


@pytest.mark.parametrize("engine_name", slow("hosted", "postgres"))
def test_a_database_crash_under_writes_loses_nothing(engine_name, tmp_path):
    with own_server(engine_name, tmp_path) as server, trial(tmp_path, server.url, seed=2) as running:
        running.parallel_writes(disaster=partial(crash, server))
        running.overwrite_import(disaster=partial(crash, server))
        assert running.counts["acknowledged writes"] > 0


def busy_saving(daemon, pool, content):
    """Returns once the daemon is at work on the save."""
    process = psutil.Process(daemon.process.pid)
    before = process.cpu_times().user
    # A save waits for its entities' vectors, and not for a long text's.
    saving = pool.submit(daemon.wire(), "save_memory", content=content, entity_refs=corpus.sentences(1_000))
    wait_for(lambda: process.cpu_times().user > before + 0.3, "the save to begin")
    return saving


@pytest.mark.slow
def test_a_huge_save_stalls_nobody_and_sigterm_waits_for_it(tmp_path):
    huge = " ".join(corpus.sentences(900))
    with Daemon(tmp_path / "data") as daemon, ThreadPoolExecutor(1) as pool:
        saving = busy_saving(daemon, pool, huge)
        daemon.wire()("save_memory", content="small")
        assert len(daemon.wire()("search_memory", query="small")) == 1 and not saving.done()
        assert daemon.stop(signal.SIGTERM) == 0
        memory = saving.result().split()[-1]
        assert daemon.start().wire()("get_record", id=memory)["content"] == huge


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    as_root = "sudo --non-interactive" if os.geteuid() else ""
    if subprocess.run(f"{as_root} mount -t tmpfs -o size=130m tmpfs disk", shell=True, cwd=tmp_path).returncode:
        missing("A full disk was left out: mounting a small one needs root")
    yield disk
    subprocess.run(f"{as_root} umount disk", shell=True, cwd=tmp_path, check=True)


@pytest.mark.slow
def test_a_full_disk_gives_a_clear_error_and_no_damage(small_disk, tmp_path):
    filler = small_disk / "filler"
    with Daemon(tmp_path / "data", db_url=f"surrealkv://{small_disk}/store") as daemon:
        (daemon.data_dir / "exports").symlink_to(small_disk)
        wire = daemon.wire()
        wire("save_memory", content="before")
        secret, stale = (wire("save_memory", content=text).split()[-1] for text in ("secret", "stale"))
        with pytest.raises(OSError, match="No space"):
            filler.write_bytes(bytes(130 * 2**20))
        with pytest.raises(ToolError, match=r"is full\. Nothing was saved"):
            wire("save_memory", content="refused")
        with pytest.raises(ToolError, match="No space left"):
            wire("export_library")
        wire("forget", id=secret, hard=True)
        wire("forget", id=stale)
        assert len(wire("search_memory", query="before")) == 1
        assert daemon.stop() == 0
        filler.unlink()
        wire = daemon.start().wire()
        wire("save_memory", content="after")
        assert [row["excerpt"] for row in wire("recall")] == ["after", "before"]
    assert [path.name for path in small_disk.iterdir()] == ["store"]


@pytest.mark.slow
def test_what_is_past_a_limit_is_refused_by_name_under_a_memory_cap(tmp_path):
    with Daemon(tmp_path / "data") as daemon:
        wire = daemon.wire()
        wire("save_memory", content="kept")
        cap = psutil.Process(daemon.process.pid).memory_info().data + 400 * 2**20
        resource.prlimit(daemon.process.pid, resource.RLIMIT_DATA, (cap, resource.RLIM_INFINITY))
        for path, limit in (("/mcp", "64 MB"), ("/import", "2,048 MB")):
            connection = http.client.HTTPConnection(daemon.url.removeprefix("http://"))
            connection.request("POST", path, headers={"content-length": str(10**11), "library-id": "main"})
            response = connection.getresponse()
            assert (response.status, f"limit of {limit}" in response.read().decode()) == (413, True)
        with (tmp_path / "sparse.json").open("wb") as file:
            file.truncate(limits.BUNDLE_BYTES + 1)
        (tmp_path / "deep.json").write_text('{"formatVersion":1,"entities":' + "[" * 10**6)
        for tool, arguments, message in (
            ("import_library", {"bundle_path": str(tmp_path / "sparse.json")}, "limit of 2,048 MB"),
            ("import_library", {"bundle_path": str(tmp_path / "deep.json")}, "not a whole JSON object"),
            ("save_memory", {"content": "x" * 30_000_000}, "limit of 1,000,000"),
            ("save_memory", {"content": "x", "entity_refs": ["x"] * 10**6}, "limit of 1,000"),
        ):
            with pytest.raises(ToolError, match=message):
                wire(tool, **arguments)
        # This kind of cap counts addresses. Any read may reopen the engine, which reserves a whole write buffer.
        resource.prlimit(daemon.process.pid, resource.RLIMIT_DATA, (resource.RLIM_INFINITY,) * 2)
        assert [row["excerpt"] for row in wire("recall", query="kept")] == ["kept"]


@pytest.mark.slow
def test_backup_and_restore_cover_libraries_and_accounts_while_the_daemon_runs(tmp_path):
    backup = tmp_path / "backup.zip"
    with Daemon(tmp_path / "data", auth="required") as daemon:
        for command in ("add-workspace team", "add-user dev", "grant dev team", "issue-key dev"):
            key = daemon.run("admin", *command.split()).stdout.strip()
        wire = daemon.wire("team", key)
        daemon.run("import", "--library-id", "team", "--in", SAMPLES / "team.memport.json")
        daemon.run("save", "--library-id", "other", "a second library")
        before = wire("recall", limit=100)
        assert "Backed up 2 libraries" in daemon.run("backup", "--out", backup).stdout
        assert (
            stat.S_IMODE(backup.stat().st_mode) == 0o600
            and key not in zipfile.ZipFile(backup).read("backup.json").decode()
        )
        wire("forget", id=before[0]["id"], hard=True)
        daemon.run("admin", "remove-user", "dev")
        assert "Pass --overwrite" in daemon.run("restore", "--in", backup).stderr
        (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-100])
        assert "not a whole memport backup" in daemon.run("restore", "--in", tmp_path / "cut.zip", "--overwrite").stderr
        assert daemon.run("restore", "--in", backup, "--overwrite").stdout.count("What was replaced is saved in") == 3
        with pytest.raises(ToolError, match="A valid key is required"):
            wire("recall")
        assert daemon.run("restore", "--in", backup, "--overwrite", "--revive").returncode == 0
        assert wire("recall", limit=100) == before
    assert run(tmp_path / "elsewhere", "restore", "--in", backup).returncode == 0
    listed = json.loads(run(tmp_path / "elsewhere", "libraries", "--json").stdout)
    assert [(row["library"], row["memory"]) for row in listed] == [("other", 1), ("team", 24)]
