"""When the daemon backs up, and what it keeps."""

from pathlib import Path

import pytest

from memport.adapters.backups.folder import BackupFolder
from memport.domain.services.recovery import daily
from memport.domain.services.transfer import backups
from memport.ports import Damaged

pytestmark = pytest.mark.anyio

DAY = 86_400


@pytest.fixture
def folder(tmp_path):
    return BackupFolder(tmp_path / "backups", "", kept=3)


def contents(backup, library_id="main"):
    return sorted(record.content for record in backup.library(library_id, backup.taken_at).records)


def flip(backup):
    data = bytearray(Path(backup.name).read_bytes())
    data[200] ^= 1
    Path(backup.name).write_bytes(data)


async def test_a_backup_is_made_when_one_is_due_and_something_has_changed(tools, libraries, folder):
    assert not await daily.back_up_if_due(libraries, folder, DAY)
    await tools.remember("one")
    assert await daily.back_up_if_due(libraries, folder, DAY)
    assert not await daily.back_up_if_due(libraries, folder, 0)
    await tools.harness.memport.accounts.add_user("test", "dev")
    assert not await daily.back_up_if_due(libraries, folder, DAY)
    assert await daily.back_up_if_due(libraries, folder, 0)
    newest, first = folder.newest_first()
    assert (contents(newest), newest.accounts[0].name, first.accounts) == (["one"], "dev", [])


async def test_only_changed_libraries_are_read_and_every_backup_holds_all(tools, libraries, folder, monkeypatch):
    await tools.remember("still")
    await daily.back_up_if_due(libraries, folder, 0)
    read, asked = backups.read_consistent, []
    monkeypatch.setattr(backups, "read_consistent", lambda *given, **how: asked.append(given[1]) or read(*given, **how))
    for number in range(5):
        await tools.in_library("busy").remember(str(number))
        await daily.back_up_if_due(libraries, folder, 0)
    assert [(contents(one), len(contents(one, "busy"))) for one in folder.newest_first()] == [
        (["still"], count) for count in (5, 4, 3)
    ]
    assert set(asked) == {"busy"}


async def test_a_damaged_store_is_not_backed_up(tools, libraries, folder, monkeypatch):
    async def damaged(*_):
        raise Damaged("It is not what was saved.")

    await tools.remember("good")
    await daily.back_up_if_due(libraries, folder, 0)
    before = list(folder.daily.iterdir())
    await tools.remember("later")
    monkeypatch.setattr(type((await libraries.open("main").store()).memories), "page", damaged)
    with pytest.raises(Damaged):
        await daily.back_up_if_due(libraries, folder, 0)
    assert list(folder.daily.iterdir()) == before


async def test_a_damaged_backup_is_made_again_and_pushes_out_no_good_one(tools, libraries, folder):
    await tools.remember("one")
    await daily.back_up_if_due(libraries, folder, 0)
    await tools.remember("two")
    await daily.back_up_if_due(libraries, folder, 0)
    for _ in range(3):
        flip(folder.newest_first()[0])
        assert await daily.back_up_if_due(libraries, folder, 0)
    assert [contents(one) for one in folder.newest_first() if one.is_intact()] == [["one", "two"], ["one"]]


async def test_the_last_backup_of_a_library_that_has_vanished_stays(tools, libraries, folder):
    await tools.in_library("vanished").remember("precious")
    await daily.back_up_if_due(libraries, folder, 0)
    del libraries.ports.provider._libraries["vanished"]
    for number in range(5):
        await tools.remember(str(number))
        await daily.back_up_if_due(libraries, folder, 0)
    kept = folder.newest_first()
    assert (len(kept), contents(kept[-1], "vanished")) == (4, ["precious"])
