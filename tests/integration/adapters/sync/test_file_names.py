"""A file's name follows its record's text, unless a person gave it or links to it."""

import re
import shutil
import unicodedata

import pytest

from memport.adapters.sync.folder.disk import Disk
from tests.integration.adapters.sync.conftest import FACT, said
from tests.support.machines import edit, file_of, files

pytestmark = pytest.mark.anyio


async def name_after(machine, folder, key, content):
    await machine.tools("update_memory", memory_id=key, content=content)
    await machine.sync(folder)
    return file_of(folder, key).relative_to(folder).as_posix().replace(key[7:13], "ID")


async def test_a_name_follows_the_text_in_the_folder_that_a_person_moved_it_to(a, b, folder, key, path):
    await b.sync(folder)
    assert await name_after(a, folder, key, "Café is open.") == "memories/café-is-open-ID.md"
    (folder / "infra").mkdir()
    path = file_of(folder, key)
    path = path.rename(folder / "infra" / unicodedata.normalize("NFD", path.name))
    assert (await b.sync(folder)).notes == []
    assert await name_after(b, folder, key, "CAFÉ is open!") == f"infra/{path.name}".replace(key[7:13], "ID")
    edit(path, "CAFÉ is open!", "It closed.")
    await a.sync(folder)
    assert file_of(folder, key) == folder / "infra" / f"it-closed-{key[7:13]}.md"


async def test_a_name_that_a_person_gave_stays_on_every_machine_though_it_ends_with_the_id(a, b, folder, key, path):
    path.rename(path.with_stem(f"broker-{key[7:13]}"))
    await b.sync(folder)
    for one, text in ((b, "The queue is Kafka."), (a, "The queue is NATS.")):
        assert await name_after(one, folder, key, text) == "memories/broker-ID.md"


async def test_a_name_that_a_note_links_to_stays_until_it_shows_deleted_words(a, folder, key, path):
    (folder / "Index.md").write_text(f"See [[{path.stem}|the queue]].")
    await a.sync(folder)
    assert await name_after(a, folder, key, "The queue is Kafka.") == "memories/the-queue-is-rabbitmq-ID.md"
    await a.tools("forget", id=(await a.versions(key))[0].id, hard=True)
    await a.sync(folder)
    assert file_of(folder, key).name == f"the-queue-is-kafka-{key[7:13]}.md"


async def test_a_name_that_an_earlier_release_left_behind_follows_at_the_next_change(a, b, folder, key, path):
    path.write_text(re.sub(',"name":"[0-9a-f]{4}"', "", path.read_text()))
    old = path.rename(path.with_stem(f"the-queue-is-sqs-{key[7:13]}"))
    await b.sync(folder)
    assert old.exists()
    assert await name_after(b, folder, key, "The queue is Kafka.") == "memories/the-queue-is-kafka-ID.md"


@pytest.mark.parametrize("is_renamed", [False, True])
async def test_two_machines_that_each_rename_a_file_keep_the_same_one(a, b, folder, key, path, tmp_path, is_renamed):
    theirs = shutil.copytree(folder, tmp_path / "theirs")
    await b.sync(theirs)
    if is_renamed:
        path.rename(path.with_name("Queue.md"))
    await name_after(a, folder, key, "The queue is Kafka.")
    await name_after(b, theirs, key, "The queue is NATS.")
    for source, target in ((theirs, folder), (folder, theirs)):
        for name in files(source).keys() - files(target).keys():
            shutil.copy(source / name, target / name)
    await a.sync(folder)
    await b.sync(theirs)
    assert files(folder) == files(theirs)
    assert file_of(folder, key).name == ("Queue.md" if is_renamed else f"the-queue-is-nats-{key[7:13]}.md")
    assert await said(a, key) == ("The queue is NATS.", ["The queue is Kafka.", FACT, FACT])


async def test_a_sync_that_is_cut_short_leaves_no_file_that_waits_for_another(a, folder, monkeypatch):
    for number in range(4):
        await a.tools.remember(f"Fact {number}.", entity_refs=[f"thing {number}"])
        await a.tools("relate_entities", from_entity=f"thing {number}", to_entity="hub", relation_type="in")
    first, *_ = await a.live("memory")
    await a.tools("update_memory", memory_id=first.id, content="Another fact.")
    written, write = [], Disk.write
    monkeypatch.setattr(Disk, "write", lambda disk, path, *rest: written.append(path) or write(disk, path, *rest))
    await a.sync(folder)
    entries = await a.entries()
    place = {key: written.index(file_of(folder, key).relative_to(folder).as_posix()) for key in entries}
    assert [key for key, one in entries.items() if any(place[other] > place[key] for other in one.needs)] == []
