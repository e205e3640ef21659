"""What a release stored opens whole."""

import json
import shutil

import pytest

from contract_tests.harness import open_harness
from memport.adapters.sync import wire
from memport.adapters.sync.folder.peer import FolderPeer
from memport.domain.services.accounts.access import Access
from memport.domain.services.reading.entries import read_all
from memport.domain.services.sync import serving, syncing
from memport.ports.sync import Bookmark
from tests.conftest import slow
from tests.released import workday
from tests.released.record import FOLDER
from tests.support.commands import operate
from tests.support.machines import files
from tests.support.stores import released_store
from tests.support.tools import Tools

RELEASES = sorted(path.parent.name for path in FOLDER.glob("*/keys.json"))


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
            await operate(opened.memport, "restore_backup", path=str(folder / "backup.zip"), overwrite=False)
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
    written, pushed = files(notes), wire.read_push(json.dumps(push).encode())[0]
    async with open_harness(released_store(release, "embedded", tmp_path, request), data_dir=tmp_path) as opened:
        stored, from_folder, from_daemon = map(opened.memport.libraries.open, ("main", "from folder", "from daemon"))
        head = await (await stored.store()).bulk.head()
        for library in (stored, from_folder):
            await syncing.sync(library, FolderPeer(notes, None, library.id), Bookmark(), lambda _: None)
        await serving.take(from_daemon, pushed, None)
        assert (await (await stored.store()).bulk.head(), files(notes)) == (head, written)
        for library in (stored, from_folder, from_daemon):
            entries = await read_all(await library.store())
            assert {key: one.mark for key, one in entries.items()} == {one.id: one.mark for one in pushed.entries}


@pytest.mark.anyio
@pytest.mark.parametrize("form", ["embedded", *slow("postgres"), "bundle", "backup", "folder"])
@pytest.mark.parametrize("release", sorted(path.parent.name for path in FOLDER.glob("*/workday.memport.json")))
async def test_projects_turns_merges_stops_and_dismissals_of_a_release_still_work(release, form, tmp_path, request):
    folder, bundle = FOLDER / release, FOLDER / release / "workday.memport.json"
    async with open_harness(released_store(release, form, tmp_path, request), seed=3, data_dir=tmp_path) as opened:
        tools, library = Tools(opened, workday.LIBRARY), opened.memport.libraries.open(workday.LIBRARY)
        if form == "bundle":
            await tools("import_library", bundle_path=str(bundle))
        if form == "backup":
            await operate(opened.memport, "restore_backup", path=str(folder / "backup.zip"), overwrite=False)
        if form == "folder":
            shutil.unpack_archive(folder / "workday-folder.zip", tmp_path / "notes")
            await syncing.sync(library, FolderPeer(tmp_path / "notes", None, library.id), Bookmark(), lambda _: None)
        assert_holds(json.loads(bundle.read_bytes()), await tools.bundle())
        await workday.assert_works(opened.memport)
