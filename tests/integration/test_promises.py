"""Programs written against a release keep working, and what a release stored opens whole."""

import importlib
import json
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from unittest import mock

import aiosqlite  # noqa: F401  Loaded here, so that it outlasts the import of the released driver.
import pytest

import memport
from contract_tests import golden
from contract_tests.engine import Engine
from contract_tests.harness import open_harness
from contract_tests.obligations import LARGE, OBLIGATIONS, check
from memport.adapters.sync import wire
from memport.adapters.sync.folder.peer import FolderPeer
from memport.domain.services.accounts.access import Access
from memport.domain.services.sync import reading, serving, syncing
from memport.entrypoints.web.rpc.command_route import ClientRoutes
from memport.ports.sync import Bookmark
from tests.conftest import slow
from tests.released.record import FOLDER, SURFACE
from tests.support.commands import operate
from tests.support.daemon import Daemon
from tests.support.machines import files
from tests.support.stores import released_store
from tests.support.surface import surface
from tests.support.tools import Tools

RELEASES = sorted(path.parent.name for path in FOLDER.glob("*/keys.json"))


def plain(lines):
    return {line.removesuffix(" (required)") for line in lines}


def test_nothing_public_is_gone_or_newly_required():
    released, current = set(SURFACE.read_text().splitlines()), surface()
    assert plain(released) <= plain(current)
    for line in current - released:
        owner = re.sub(r"(\([^(]*\)| \S+|\.\w+) \(required\)$", "", line)
        assert owner == line or owner not in released, f"This breaks callers: {line}"
    assert plain(current) <= plain(released), "To make more public, run python -m tests.released.record"


def assert_holds(released, current):
    """A later release may add keys."""
    if isinstance(released, dict):
        for key in released.keys() - {"exportedAt", "memportVersion"}:
            assert_holds(released[key], current[key])
    elif isinstance(released, list):
        for one, other in zip(released, current, strict=True):
            assert_holds(one, other)
    else:
        assert current == released


@pytest.mark.anyio
@pytest.mark.parametrize("form", ["embedded", *slow("postgres"), "bundle", "backup"])
@pytest.mark.parametrize("release", RELEASES)
async def test_what_a_release_stored_opens_whole(release, form, tmp_path, request):
    folder = FOLDER / release
    async with open_harness(released_store(release, form, tmp_path, request), seed=3, data_dir=tmp_path) as opened:
        tools = Tools(opened)
        if form == "bundle":
            await tools("import_library", bundle_path=str(folder / "main.memport.json"))
        if form == "backup":
            await operate(opened.memport, "restore", path=str(folder / "backup.zip"), overwrite=False)
        assert_holds(json.loads((folder / "main.memport.json").read_bytes()), await tools.bundle())
        assert (await tools("search_memory", query="ERR_4021"))[0]["content"] == "ERR_4021 stalled the queue 🚨"
        assert "ADR-0005" in await tools("save_adr", title="t", context="c", decision="d")
        if form != "bundle":
            accounts, keys = opened.memport.accounts, json.loads((folder / "keys.json").read_text())
            member = await Access(accounts).admit(keys.get(form, keys["embedded"]))
            assert member.is_read_only_in("main") and await accounts.passwords.verify(
                "released password", member.user.password_hash
            )


@pytest.mark.anyio
@pytest.mark.parametrize("release", sorted(path.parent.name for path in FOLDER.glob("*/folder.zip")))
async def test_what_a_release_synced_is_still_in_step_with_its_store(release, tmp_path, request):
    shutil.unpack_archive(FOLDER / release / "folder.zip", notes := tmp_path / "notes")
    # A daemon of that release is told to upgrade. Its entries are what it has stored, and must mean the same.
    push = json.loads((FOLDER / release / "push.json").read_bytes()) | {"protocol": wire.PROTOCOL}
    written, pushed = files(notes), wire.read_push(json.dumps(push).encode())
    async with open_harness(released_store(release, "embedded", tmp_path, request), data_dir=tmp_path) as opened:
        stored, from_folder, from_daemon = map(opened.memport.libraries.open, ("main", "from folder", "from daemon"))
        head = await (await stored.store()).bulk.head()
        for library in (stored, from_folder):
            await syncing.sync(library, FolderPeer(notes, None, library.id), Bookmark(), lambda _: None)
        await serving.take(from_daemon, pushed, None)
        assert (await (await stored.store()).bulk.head(), files(notes)) == (head, written)
        for library in (stored, from_folder, from_daemon):
            entries = await reading.read_all(await library.store())
            assert {key: one.mark for key, one in entries.items()} == {one.id: one.mark for one in pushed.entries}


class ReleasedDriver(Engine):
    """The SQLite example exactly as 1.0.0 shipped it, even where today's is installed too."""

    def __init__(self, folder, monkeypatch):
        super().__init__("sqlite://{tmp}", folder)
        with monkeypatch.context() as importing, mock.patch.dict(sys.modules):
            importing.syspath_prepend(FOLDER / "1.0.0" / "sqlite_driver")
            for name in [name for name in sys.modules if name.startswith("memport_sqlite")]:
                del sys.modules[name]
            self.module = importlib.import_module("memport_sqlite")

    async def connect(self, config):
        return await self.module.connect(config)


@pytest.mark.anyio
async def test_a_driver_written_against_the_first_release_still_serves_all_that_it_did(tmp_path, monkeypatch):
    engine = ReleasedDriver(tmp_path, monkeypatch)
    assert FOLDER in Path(engine.module.__file__).parents
    assert await golden.transcript(engine) == golden.PATH.read_bytes().decode()
    for name, obligation in OBLIGATIONS.items():
        # It predates the kit's upgrade sequence, through which the suite stages upgrades.
        if name not in LARGE and not obligation.__module__.endswith("upgrades"):
            # An optional capability that it lacks must not skip the rest of this test.
            with suppress(pytest.skip.Exception):
                await check(name, ReleasedDriver(tmp_path, monkeypatch))
    async with open_harness(engine, seed=2, data_dir=tmp_path) as opened:
        await opened.memport.accounts.add_user("test", "dev")
        backup = await operate(opened.memport, "backup")
        restored = await operate(opened.memport, "restore", path=backup["path"], overwrite=True)
        assert (restored["libraries"], restored["accounts"]) == (["copy", "main"], True)


@pytest.mark.slow
@pytest.mark.anyio
async def test_commands_and_scripts_work_with_a_daemon_that_is_not_upgraded_yet(tmp_path):
    # A stand-in for a 1.0.0 daemon: today's, without the route that 1.0.0 lacks.
    without_route = f"import {ClientRoutes.__module__} as it; it.ClientRoutes.routes = []; import memport.__main__"
    with Daemon(tmp_path / "data", command=[sys.executable, "-c", without_route]) as daemon:
        assert daemon.get("/client").status_code == 404

        def command(*arguments):
            return json.loads(daemon.run(*arguments, "--library-id", "main", "--json").stdout)

        first = command("save", "We run Postgres 16")["id"]
        assert command("save", "We run Postgres 16.")["notes"][0].endswith(f"- {first}: 'We run Postgres 16'")
        assert first in [row["id"] for row in command("search", "postgres")]
        async with memport.open("main", url=daemon.url) as library:
            assert (await library.get(first))["content"] == "We run Postgres 16"
            with pytest.raises(memport.MemportError, match="importance must be from 0 to 1"):
                await library.save("x", importance=7)
        async with memport.open("main", url=daemon.url, author="script") as library:
            with pytest.raises(memport.Unavailable, match="no older than this one"):
                await library.save("Its author would be lost")
