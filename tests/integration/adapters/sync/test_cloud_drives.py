"""A synced folder on a cloud drive: its conflict copies, and the files that it has not downloaded."""

import errno
import shutil

import pytest

from memport import InvalidInput, Unavailable
from memport.adapters.sync.folder import drives, layout
from memport.adapters.sync.folder.disk import Disk
from memport.adapters.sync.folder.drives import Evidence
from tests.integration.adapters.sync.conftest import FACT, contents, said
from tests.support.machines import edit, file_of, files

pytestmark = pytest.mark.anyio

COPIES = [
    *("x (1).md", "x(2).md", "x 2.md", "x 2 (1).md", "x (ann@example.com).md"),
    *("x-HOSTNAME.md", "x-DESKTOP-4F2K9QA-2.md", "x-Ann's MacBook Pro.md", "x-host-safeBackup-0001.md"),
    *("x (Ann's conflicted copy 2026-12-20).md", "x (Ann's conflicted copy 2026-12-20 (1)).md", "x (Case Conflict).md"),
    *("x (In Konflikt stehende Kopie von Ann 2026-12-20).md", "x (copie en conflit de Ann 2026-12-20).md"),
    *("x (Copia en conflicto de Ann 2026-12-20).md", "x (Конфликтующая копия с компьютера Ann 2026-12-20).md"),
    *("x (Ann の競合コピー 2026-12-20).md", "x (Ann 的冲突副本 2026-12-20).md", "x (Ann의 충돌된 사본 2026-12-20).md"),
    *("x (conflicted copy 2026-12-20 093000).md", "x (case clash from 2026-12-20 093000).md", "x [conflicted].md"),
    *("x (Conflicted copy Phone 202612200930).md", "x (SFConflict ann@example.com 2026-12-20-09-30-00).md"),
    *("x.sync-conflict-20261220-093000-ABCDEFG.md", "x_conflict-20261220-093000.md", "x.Conflict.md"),
    *("x_Laptop_Dec-20-093000-2026_Conflict.md", "x.md.conflict1", "x.md..path2"),
]
OWN = ["x 1.md", "x copy.md", "x - Copy.md", "x-draft.md", "x-DRAFT.md", "x-v2.md", "x-Monday.md", "x (2026-12-20).md"]


def is_copy(name):
    return any(
        original == "a/x.md" and evidence >= Evidence.FAIR for original, evidence in drives.originals(f"a/{name}")
    )


def test_the_names_of_drives_are_told_from_those_of_people():
    assert [name for name in COPIES if not (is_copy(name) and drives.is_markdown(name))] == []
    assert [name for name in OWN if is_copy(name)] == []


def test_a_placeholder_or_a_download_names_its_file():
    names = [".x.md.icloud", "x.md.nextcloud", ".syncthing.x.md.tmp", "~syncthing~x.md.tmp", ".x.md.~1a2b3c"]
    names += ["x.md.4f9a01bc.partial", "x.md.partial", "x.md.rsls", "x.md.!sync", "x.md.cloud"]
    assert set(map(drives.stands_for, names)) == {"x.md"}
    assert {drives.stands_for(name) for name in ("x.md", ".x.md.swp", "x.md~", "x.md.bak")} == {None}


def kinds(report):
    return {note.kind for note in report.notes}


@pytest.mark.parametrize(("name", "suffix"), [(None, " (1)"), (None, "-Zeus"), ("Queue", " 2"), ("Queue", "-HOSTNAME")])
async def test_a_conflict_copy_is_merged_reported_and_removed(a, b, folder, key, path, name, suffix):
    path = path.rename(path.with_stem(name or path.stem))
    await a.sync(folder)
    copy = shutil.copy(path, path.with_stem(path.stem + suffix))
    edit(copy, "RabbitMQ.", "NATS.")
    edit(path, "RabbitMQ.", "Kafka.")
    report = await (a if name else b).sync(folder)
    assert kinds(report) == {"conflict"} and any(copy.name in note.text for note in report.notes)
    for one in (a, b):
        await one.sync(folder)
    current, versions = await said(a, key)
    assert {current, *versions} == {FACT, "The queue is Kafka.", "The queue is NATS."}
    assert len(await contents(a)) == 2 and current in file_of(folder, key).read_text() and not copy.exists()


async def test_a_copy_that_comes_before_its_original_gives_way_to_it(a, b, folder, key, path):
    text = path.read_text()
    copy = path.rename(path.with_name("Queue 2.md"))
    await a.sync(folder)
    assert copy.exists()
    copy.with_name("Queue.md").write_text(text.replace("RabbitMQ.", "Kafka."))
    await a.sync(folder)
    assert file_of(folder, key).name == "Queue.md"
    assert await said(a, key) == ("The queue is Kafka.", [FACT])


async def test_a_note_about_conflicts_keeps_its_name(a, folder, key):
    (note := folder / "Team (conflict handling).md").write_text("Talk first.")
    assert (await a.sync(folder)).notes == [] and note.exists()


async def test_copies_of_our_own_files_and_folders_are_cleared_away(a, b, folder, key):
    await b.sync(folder)
    await a.tools("update_memory", memory_id=key, content="The queue is Kafka.")
    gone = await a.tools.remember("Soon gone.")
    await a.sync(folder)
    await b.sync(folder)
    await a.tools("forget_memory", memory_id=gone, hard=True)
    await a.sync(folder)
    before, hidden = files(folder), folder / ".memport"
    (tombstone,) = hidden.glob("deleted/memory-*")
    tombstone.rename(tombstone.with_stem(f"{tombstone.stem} (1)"))
    shutil.copytree(hidden, folder / ".memport 2")
    (hidden / "history").rename(hidden / "history (1)")
    (library,) = hidden.glob("libraries/*")
    for original, name in ((hidden / "format", "format-LAPTOP"), (library, f"{library.name} 2")):
        shutil.copy(original, original.with_name(name))
    (folder / "memories" / ".sync-conflict-20261220-093000-ABCDEFG.gitkeep").touch()
    await b.sync(folder)
    assert await b.record(gone) is None
    assert files(folder) == before
    assert {one.name for one in (*folder.glob(".*"), *hidden.glob("h*"))} == {".memport", "history"}


def evict(path):
    """Returns what downloads it again."""
    data, placeholder = path.read_bytes(), path.with_name(f".{path.name}.icloud")
    path.unlink()
    placeholder.write_bytes(b"bplist00")
    return lambda: (placeholder.unlink(), path.write_bytes(data))


async def test_files_that_are_not_downloaded_are_neither_deleted_nor_written_over(a, folder, key):
    downloads = [evict(one) for one in list(folder.rglob("*")) if one.is_file()]
    before = files(folder)
    await a.tools("update_memory", memory_id=key, content="The queue is Kafka.")
    for _ in range(2):
        report = await a.sync(folder)
        assert (report.pulled, kinds(report)) == ({}, {"awaited"})
    assert [layout.zone(one) for one in files(folder).keys() ^ before.keys()] == [layout.HISTORY]
    for download in downloads:
        download()
    assert (await a.sync(folder)).notes == []
    assert "Kafka" in file_of(folder, key).read_text()


@pytest.mark.parametrize("state", ["placeholder", "stub", "offline"])
async def test_a_machine_that_could_never_read_a_file_writes_no_second_one(a, b, folder, key, path, state, monkeypatch):
    def read(disk, name, read=Disk.read):
        if name.endswith(path.name):
            raise OSError(errno.EDEADLK, "Resource deadlock avoided")
        return read(disk, name)

    await b.sync(a)
    if state == "offline":
        monkeypatch.setattr(Disk, "read", read)
    else:
        evict(path) if state == "placeholder" else path.write_text("")
    before = files(folder)
    assert kinds(await b.sync(folder)) == {"problem" if state == "offline" else "awaited"}
    assert files(folder) == before and not (await b.record(key)).archived


@pytest.mark.parametrize("name", ["Queue.md", "the-queue-is-kafka-{}.md"])
async def test_a_file_that_was_renamed_elsewhere_and_is_not_downloaded_is_no_deletion(a, folder, key, path, name):
    download = evict(path.rename(path.with_name(name.format(key[7:13]))))
    for _ in range(2):
        assert (await a.sync(folder)).pulled == {}
    download()
    report = await a.sync(folder)
    assert (report.pulled, report.notes) == ({}, [])


@pytest.mark.parametrize("first", [0, 1])
async def test_a_renamed_file_that_arrives_after_its_removal_is_no_deletion(a, b, folder, key, path, tmp_path, first):
    theirs = shutil.copytree(folder, tmp_path / "theirs")
    await b.sync(theirs)
    await a.tools("update_memory", memory_id=key, content="The queue is Kafka.")
    await a.sync(folder)
    (theirs / path.relative_to(folder)).unlink()
    assert (await b.sync(theirs)).pulled[key].change == "archived"
    source, target = [(theirs, folder), (folder, theirs)][first]
    shutil.copytree(source, target, dirs_exist_ok=True)
    await (a, b)[first].sync(target)
    await a.sync(b)
    assert "The queue is Kafka." in await contents(a) and layout.is_visible(
        str(file_of(target, key).relative_to(target))
    )


async def test_nothing_is_published_while_it_is_unknown_whose_a_folder_is_or_what_it_holds(a, b, folder):
    await a.tools.remember(FACT)
    await a.sync(folder, project="everywhere")
    await b.tools.remember("My salary is up.")
    for name, error in (("libraries", Unavailable), ("project", InvalidInput)):
        download = evict(*folder.glob(f".memport/{name}/*"))
        before = files(folder)
        with pytest.raises(error, match="download"):
            await b.sync(folder, project="everywhere")
        assert files(folder) == before
        download()
