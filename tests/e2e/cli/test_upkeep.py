"""Showing, editing, tidying, renaming and deleting, through the real command and on real stores."""

import os
import pty
import re
import shlex
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from contract_tests.engine import Engine
from contract_tests.harness import open_harness
from memport.domain.model.errors import Damaged
from memport.domain.services.recovery import daily, repairing, verifying
from tests.support.commands import operate
from tests.support.daemon import COMMAND, Daemon, environment, run
from tests.support.panel import SETTINGS, Panel
from tests.support.tools import Tools, bundle_of

SECRET = "tr0ub4dor-X9z"


def remember(wire, content):
    return wire("save_memory", content=content).split()[2]


def at_a_terminal(daemon, typed, *arguments):
    ours, theirs = pty.openpty()
    env = environment(daemon.data_dir, port=daemon.url.rpartition(":")[2])
    with subprocess.Popen([*COMMAND, *arguments], env=env, stdin=theirs, stdout=theirs, stderr=theirs):
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = b""
        # Linux ends a terminal's output with an error.
        with os.fdopen(ours, "rb", buffering=0) as screen, suppress(OSError):
            while block := screen.read(4096):
                shown += block
    return shown.decode()


def suggested(output, after):
    """The arguments of the command that the output advises."""
    return shlex.split(re.search(rf"{after}, run: mem-port (.*)", output)[1])


def test_tidy_fixes_only_what_is_confirmed_at_a_terminal(daemon):
    wire = daemon.wire("untidy")
    leak = wire("save_memory", content=f"\x1b[31m[b]The staging password is {SECRET}", keep_secrets=True).split()[2]
    old, new = (remember(wire, f"Stand-up is at {time} every morning.") for time in ("9:30", "11:15"))
    listed = daemon.run("library", "tidy", "--library-id", "untidy", stdin="y\ny\n").stdout
    assert "\ufffd[31m[b]The staging password is [masked]" in listed and "Nothing was changed" in listed
    assert "is at «11:15» every" in listed and "another figure" in listed
    tidy = ("library", "tidy", "--library-id", "untidy")
    assert "Fixed 0 of 2, and dismissed 1" in at_a_terminal(daemon, "\nk\n", *tidy)
    assert "Dismissed earlier: 1" in daemon.run(*tidy).stdout
    assert "Brought back 1 of 1" in at_a_terminal(daemon, "b\n", *tidy, "--dismissed")
    shown = at_a_terminal(daemon, "\ny\n", *tidy)
    assert "Mask it? This cannot be undone." in shown
    assert "Fixed 1 of 2" in shown and SECRET not in listed + shown
    assert wire("get_record", id=old)["superseded_by"]["id"] == new
    assert SECRET in wire("get_record", id=leak)["content"]


@pytest.mark.slow
def test_a_refused_edit_keeps_what_was_typed(daemon, tmp_path):
    memory, editor = remember(daemon.wire("edited"), "We run Postgres 16"), tmp_path / "editor.py"
    editor.write_text(
        "import sys, pathlib\npath = pathlib.Path(sys.argv[1])\n"
        "path.write_text(path.read_text().replace('Postgres 16', 'Postgres 17').replace('0.5', '5'))"
    )
    options = {"VISUAL": shlex.join([sys.executable, str(editor)]), "TMPDIR": tmp_path}
    refused = daemon.run("edit", memory, "--library-id", "edited", **options)
    assert refused.returncode == 1 and "importance must be from 0 to 1" in refused.stderr
    assert "Updated" in daemon.run(*suggested(refused.stderr, "To apply it"), "--importance", "1").stdout
    shown = daemon.run("show", memory, "--library-id", "edited").stdout
    assert re.search(r"(?s)importance +1\n.*Postgres 17\n\nEarlier versions.*Postgres 16", shown)


@pytest.mark.slow
def test_the_record_commands_follow_grants(tmp_path):
    with Daemon(tmp_path / "data", **SETTINGS) as team:
        panel = Panel(team)
        panel.do("workspaces/add", name="ours")
        writer, reader = panel.member("writer", ours="read-write"), panel.member("reader", ours="read-only")
        saved = team.wire("ours", writer)("save_memory", content=f"The password is {SECRET}", keep_secrets=True)
        memory = saved.split()[2]

        def remote(key, *arguments):
            return run(tmp_path / "elsewhere", *arguments, "--library-id", "ours", "--url", team.url, "--key", key)

        assert "You may only read" in remote(reader, "library", "tidy").stdout
        assert "read-only" in remote(reader, "edit", memory, "--content", "x").stderr
        version = remote(writer, "edit", memory, "--content", "It is in the vault").stdout.split()[-1]
        assert "--hard deletes it" in remote(writer, "forget", version).stderr
        assert "deleted 1 earlier version of" in remote(writer, "forget", memory, "--versions").stdout
        assert "grants moved" in team.run("library", "rename", "ours", "theirs").stdout
        assert team.wire("theirs", reader)("get_record", id=memory)["versions"] == []


@pytest.mark.slow
def test_a_deletion_asks_first_survives_a_crash_and_is_undone_as_it_says(tmp_path):
    data = tmp_path / "data"
    with Daemon(data) as daemon:
        memory = remember(daemon.wire("old notes"), "Worth keeping")
        assert "Pass --yes" in daemon.run("library", "delete", "old notes", stdin="y\n").stderr
        said = at_a_terminal(daemon, "y\n", "library", "delete", "Old Notes")
        assert "holds 1 memory" in said and "Deleted 'old notes'" in said
        daemon.stop(signal.SIGKILL)
    assert run(data, *suggested(said, "back")).stdout == "Restored 1 libraries.\n"
    assert "Worth keeping" in run(data, "show", memory, "--library-id", "old notes").stdout


@pytest.mark.anyio
async def test_on_every_store_a_library_is_renamed_and_deleted_with_its_index_files(store_url, tmp_path):
    wiring = {"index_folder": tmp_path / "index"}
    async with open_harness(Engine(store_url, tmp_path), data_dir=tmp_path / "data", wiring=wiring) as harness:
        memport, tools = harness.memport, Tools(harness)
        await tools("import_library", bundle=bundle_of([{"ref": f"m{n}", "content": f"word{n}"} for n in range(200)]))
        steps = {"rename_library": {"old_id": "main", "new_id": "new"}, "delete_library": {"library_id": "new"}}
        for name, (operation, arguments) in zip(("main", "new"), steps.items(), strict=True):
            await memport.libraries.open(name).indexer.store_index()
            assert len(list(tmp_path.glob("index/**/segment"))) == 1
            assert len(await tools.in_library(name).found("word7", limit=100)) > 0
            await operate(memport, operation, **arguments)
            assert list(tmp_path.glob("index/**/segment")) == []
        assert await verifying.verify(memport.ports.provider, "") == verifying.Verified()


@pytest.mark.anyio
async def test_a_repair_does_not_bring_a_deleted_library_back(embedded_engine, tmp_path):
    async with open_harness(embedded_engine, data_dir=tmp_path / "data") as harness:
        memport = harness.memport
        for name in ("gone", "kept"):
            await Tools(harness, name).remember("x")
        await daily.back_up_if_due(memport.libraries, memport.backups, 0)
        await operate(memport, "delete_library", library_id="gone")
        memport.ports.provider._engine.note_damage(Damaged("A file is damaged."))
        assert (await repairing.repair(memport.libraries, memport.backups.newest_first())).kept
        assert await memport.ports.provider.library_ids() == ["kept"]
