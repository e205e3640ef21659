"""A library as a folder of Markdown, and what people and their tools do to it."""

import errno
import os
import shutil

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from memport import InvalidInput, Unavailable
from memport.adapters.formats.front_matter import read_front_matter
from memport.adapters.sync.folder import document, items
from memport.adapters.sync.folder.disk import Disk
from memport.domain.model import attributes
from memport.domain.model.lineages.lineage import Entry, Lineage
from memport.ports import Adr, Entity, Episode, Memory, Skill
from tests.integration.adapters.sync.conftest import FACT, contents, said
from tests.support.machines import edit, file_of, files
from tests.support.parts import SAMPLES

pytestmark = pytest.mark.anyio


def problems(report):
    return {note.subject: note.text for note in report.notes if note.kind == "problem"}


def times_of(folder):
    return {path: path.stat().st_ctime_ns for path in folder.rglob("*") if path.is_file()}


async def test_a_record_is_one_readable_file(a, folder, key, path):
    assert path.relative_to(folder).as_posix() == f"memories/the-queue-is-rabbitmq-{key[7:13]}.md"
    *front, sync_line, end, body, _, last = path.read_text().splitlines()
    created = f"created_at: {(await a.tools('get_record', id=key))['created_at']}"
    assert front == ["---", f"memport: {key}", "memory_type: fact", "importance: 0.5", created, "entities:", "  - api"]
    assert (sync_line[:13], end, body, last) == ("memport_sync:", "---", FACT, "<!-- end -->")
    assert len(sync_line) < 240


async def test_a_library_of_every_kind_arrives_whole_on_another_machine(a, b, folder):
    await a.tools("import_library", bundle_path=str(SAMPLES / "team.memport.json"))
    await a.sync(folder)
    written = times_of(folder)
    report = await b.sync(folder)
    assert await b.snapshot() == await a.snapshot()
    assert (report.pushed, report.notes, times_of(folder)) == ({}, [], written)
    assert {path.name for path in folder.iterdir() if any(path.glob("*.md"))} == {
        *("memories", "episodes", "skills", "adrs", "entities", "relations")
    }


async def test_files_that_did_not_change_are_neither_read_nor_written(a, folder, key, path, monkeypatch):
    before = times_of(folder)
    await a.tools("update_memory", memory_id=key, importance=0.9)
    await a.sync(folder)
    assert [one for one in before if one.stat().st_ctime_ns != before[one]] == [path]
    monkeypatch.setattr(Disk, "read", None)
    monkeypatch.setattr(Disk, "write", None)
    assert (await a.sync(folder)).notes == []


async def test_an_edited_file_updates_its_record_keeps_the_old_version_and_is_left_as_typed(a, b, folder, key, path):
    await b.sync(folder)
    edit(path, "RabbitMQ.", "Kafka.")
    edit(path, "importance: 0.5", "importance: 0.9 # it matters\ncolour: red")
    typed = [line for line in path.read_bytes().split(b"\n") if not line.startswith((b"memport_sync", b"updated_at"))]
    for one in (a, b):
        assert (await one.sync(folder)).notes == []
        record = await one.record(key)
        assert await said(one, key) == ("The queue is Kafka.", [FACT])
        assert (record.importance, record.attributes) == (0.9, '{"colour":"red"}')
    written = file_of(folder, key).read_bytes().split(b"\n")
    assert [line for line in written if not line.startswith(b"memport_sync")] == typed
    assert (await a.tools.found("The queue is Kafka."))[0] == key


@pytest.mark.parametrize(("first", "second"), [("0.1", "0.2"), ("0.2", "0.1"), ("0.1", "0.5")])
async def test_a_second_edit_by_hand_stands_though_its_reader_missed_the_first(a, b, folder, key, path, first, second):
    await b.sync(folder)
    edit(path, "importance: 0.5", f"importance: {first}")
    await a.sync(folder)
    edit(path, f"importance: {first}", f"importance: {second}")
    await b.sync(folder)
    await a.sync(b)
    assert (await a.record(key)).importance == float(second)


async def test_an_editor_that_keeps_the_file_open_across_syncs_always_wins_with_its_last_save(a, folder, key, path):
    buffer = path.read_text()
    for word in ("Kafka", "NATS", "SQS", "Redis", "Pulsar"):
        path.write_text(buffer.replace("RabbitMQ.", f"{word}."))
        await a.sync(folder)
        assert (await a.record(key)).content == f"The queue is {word}."


async def test_undoing_an_edit_in_the_editor_undoes_it_in_the_library(a, folder, key, path):
    for old, new in (("RabbitMQ.", "Kafka."), ("Kafka.", "RabbitMQ.")):
        edit(file_of(folder, key), old, new)
        await a.sync(folder)
    assert (await a.record(key)).content == FACT


async def test_an_edit_by_hand_is_not_its_last_authors(a, folder):
    await a.tools.harness.call("save_memory", {"content": FACT}, author="ann")
    await a.sync(folder)
    (memory,) = await a.live("memory")
    edit(file_of(folder, memory.id), "RabbitMQ.", "Kafka.")
    await a.sync(folder)
    assert [one.author for one in (await a.record(memory.id), *await a.versions(memory.id))] == [None, "ann"]


async def test_an_edit_by_hand_and_one_by_a_copilot_both_survive(a, folder, key, path):
    await a.tools("update_memory", memory_id=key, content="The queue is NATS.")
    edit(path, "RabbitMQ.", "Kafka.")
    assert [note.kind for note in (await a.sync(folder)).notes] == ["conflict"]
    assert await said(a, key) == ("The queue is NATS.", ["The queue is Kafka.", FACT])
    assert "NATS" in file_of(folder, key).read_text()


async def test_a_git_conflict_is_settled_as_it_was_resolved(a, b, folder, key, path, tmp_path):
    path = path.rename(path.with_name("Queue.md"))
    clone = shutil.copytree(folder, tmp_path / "clone")
    await b.sync(clone)
    for one, own, queue in ((b, clone, "Kafka"), (a, folder, "NATS")):
        await one.tools("update_memory", memory_id=key, content=f"The queue is {queue}.")
        await one.sync(own)
    shutil.copytree(clone, folder, dirs_exist_ok=True)
    edit(path, "Kafka.", "Kafka or NATS.")
    await a.sync(folder)
    await b.sync(folder)
    current, versions = await said(b, key)
    assert (current, set(versions)) == (
        "The queue is Kafka or NATS.",
        {"The queue is Kafka.", "The queue is NATS.", FACT},
    )


async def test_entities_are_added_and_removed_by_name(a, b, folder, key, path):
    await a.tools("save_entity", name="Postgres", aliases=["pg"])
    await a.sync(folder)
    edit(path, "  - api", '  - PG\n  - "[[Kafka]]"')
    await a.sync(folder)
    await b.sync(folder)
    assert await a.mentions(key) == await b.mentions(key) == ["Kafka", "Postgres"]
    assert len([one for one in (await b.snapshot()).records if one.kind == "entity"]) == 3


NEW_FILES = {
    "a thought.md": ("Tabs, not spaces.\n", {"kind": "memory", "content": "Tabs, not spaces."}),
    "memories/deep/x.md": (
        "---\nmemory_type: preference\ntags: [style]\n---\n# Tabs\n\nAlways.",
        {"memory_type": "preference", "content": "# Tabs\n\nAlways.", "attributes": '{"tags":["style"]}'},
    ),
    "episodes/2026-03-04 outage.md": (
        "The disk filled up.",
        {"kind": "episode", "title": "2026-03-04 outage", "occurred_at": "2026-03-04T00:00:00.000000000Z"},
    ),
    "skills/deploy/SKILL.md": (
        "---\ndescription: Use when: shipping\n---\nRun make.",
        {"name": "deploy", "description": "Use when: shipping", "content": "Run make."},
    ),
    "adrs/0007-use-go.md": (
        "# Use Go\n\n## Status\n\nAccepted\n\n## Context\n\nSlow.\n\n## Decision\n\nGo.\n\n## Links\n\nNone.",
        {"number": 7, "title": "Use Go", "status": "accepted", "decision": "Go.\n\n## Links\n\nNone."},
    ),
    "skills/deploy/go/README.md": ("---\nrating:\n---\nFor Go.", {"kind": "memory", "attributes": '{"rating":""}'}),
    "adrs/dated.md": ("# Use C\n\nDate: 2017-07-14\n", {"decided_at": "2017-07-14T00:00:00.000000000Z"}),
    "adrs/idea.md": ("# Use Zig\n\nWhy not.", {"number": 1, "context": "Why not.", "status": "proposed"}),
    "entities/Kafka.md": ("A log.", {"kind": "entity", "name": "Kafka", "summary": "A log."}),
    "relations/r.md": ("---\nfrom: api\nto: Kafka\nrelation_type: uses\n---\n", {"relation_type": "uses"}),
}


@pytest.mark.parametrize("name", NEW_FILES)
async def test_a_new_file_becomes_a_record_alike_on_every_machine(a, b, folder, key, name, tmp_path):
    text, expected = NEW_FILES[name]
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)
    clone = shutil.copytree(folder, tmp_path / "clone")
    for one, own in ((a, folder), (b, clone)):
        assert (await one.sync(own)).notes == []
    record = await a.record(document.id_in((folder / name).read_text()))
    assert {field: getattr(record, field) for field in expected} == expected
    assert files(folder) == files(clone)


async def test_a_new_file_that_its_editor_saves_again_without_our_lines_is_still_one_record(a, folder, key):
    for text in ("Tabs.", "Tabs, not spaces."):
        (folder / "style.md").write_text(text)
        await a.sync(folder)
    assert await said(a, document.id_in((folder / "style.md").read_text())) == ("Tabs, not spaces.", ["Tabs."])
    assert len(await contents(a)) == 3


async def test_a_renamed_file_is_the_same_record_and_keeps_its_new_name(a, folder, key, path):
    (folder / "infra").mkdir()
    moved = path.rename(folder / "infra" / "Queue.md")
    revision = await a.tools.revision()
    await a.sync(folder)
    assert await a.tools.revision() == revision
    await a.tools("update_memory", memory_id=key, content="The queue is Kafka.")
    await a.sync(folder)
    assert file_of(folder, key) == moved


async def test_a_deleted_file_archives_its_record_and_putting_it_back_restores_it(a, b, folder, key, path):
    data = path.read_bytes()
    path.unlink()
    assert (await a.sync(folder)).pulled[key].change == "archived"
    await b.sync(folder)
    assert (await b.record(key)).archived
    path.write_bytes(data)
    await a.sync(folder)
    await b.sync(folder)
    assert not (await b.record(key)).archived
    assert file_of(folder, key) == path


async def test_a_deleted_file_does_not_archive_an_edit_that_it_never_showed(a, folder, key, path):
    await a.tools("update_memory", memory_id=key, content="The queue is Kafka.")
    path.unlink()
    await a.sync(folder)
    assert "The queue is Kafka." in await contents(a)


async def test_a_copy_that_is_edited_is_a_new_record_and_a_conflict_copy_is_merged(a, folder, key, path):
    copy, conflict = path.with_name("Queue 1.md"), path.with_name(f"{path.stem}.sync-conflict-20261220-ABC.md")
    shutil.copy(path, copy)
    await a.sync(folder)
    edit(copy, "queue is RabbitMQ.", "cache is Redis.")
    edit(shutil.copy(path, conflict), "RabbitMQ.", "NATS.")
    edit(path, "RabbitMQ.", "Kafka.")
    await a.sync(folder)
    current, versions = await said(a, key)
    assert {current, *versions} == {FACT, "The queue is Kafka.", "The queue is NATS."}
    assert "The cache is Redis." in await contents(a)
    assert (copy.exists(), conflict.exists()) == (True, False)


BROKEN = {
    "conflict marker on line": lambda text: text.replace(FACT, f"<<<<<<< HEAD\n{FACT}\n=======\nNo.\n>>>>>>> b"),
    "add the last line": lambda text: text[: text.index("Rabbit")],
    "no closing ---": lambda text: text[:60],
    "is empty": lambda text: "",
    "half written": lambda text: text[:-30] + "\0" * 30,
    "importance must be from 0 to 1": lambda text: text.replace("importance: 0.5", "importance: 7"),
    "memory_type must be one of": lambda text: text.replace("memory_type: fact", "memory_type: rumour"),
    "there is no text": lambda text: text.replace(FACT, ""),
    "lost its memport_sync line": lambda text: text.replace('"check"', '"check'),
    "newer memport": lambda text: text.replace('"changed"', '"colour":1,"changed"'),
    "second time": lambda text: text.replace("importance: 0.5", "importance: 0.5\nimportance: 0.6"),
    "must start with its front matter": lambda text: f"oops\n{text}",
    "must be the id of an episode": lambda text: text.replace("importance", "source_episode_id: x\nimportance"),
}


@pytest.mark.parametrize("problem", BROKEN)
async def test_a_broken_file_is_reported_and_left_alone_until_it_is_mended(a, folder, key, path, problem):
    whole = path.read_text()
    path.write_text(broken := BROKEN[problem](whole))
    await a.tools("update_memory", memory_id=key, content="The queue is Kafka.")
    other = await a.tools.remember("The rest goes on.")
    for _ in range(2):
        (found,) = problems(await a.sync(folder)).items()
        assert (folder / found[0], problem in found[1]) == (path, True), found
    assert path.read_text() == broken
    assert await said(a, key) == ("The queue is Kafka.", [FACT])
    assert file_of(folder, other)
    path.write_text(whole)
    assert problems(await a.sync(folder)) == {}
    assert "Kafka" in file_of(folder, key).read_text()


async def test_no_cut_of_a_file_is_taken_for_an_edit(a, folder, key, path):
    whole, revision = path.read_bytes(), await a.tools.revision()
    for length in range(0, len(whole) - 1, 3):
        path.write_bytes(whole[:length])
        assert problems(await a.sync(folder)), length
    assert await a.tools.revision() == revision


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_other_line_ends_and_encodings_are_no_edit(a, folder, key, path, encoding):
    revision = await a.tools.revision()
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert (await a.sync(folder)).notes == []
    assert await a.tools.revision() == revision


async def test_a_file_waits_for_the_one_that_it_names(a, b, folder, key, tmp_path):
    entity = file_of(folder, (await a.live("entity"))[0].id)
    late = entity.rename(tmp_path / "late")
    assert "has not arrived" in problems(await b.sync(folder))[key]
    late.rename(entity)
    assert (await b.sync(folder)).notes == []
    assert await b.mentions(key) == ["api"]


@pytest.mark.parametrize(
    ("accident", "words"),
    [
        (shutil.rmtree, "is missing"),
        (lambda folder: [path.unlink() for path in folder.glob("*/*.md")], "is empty"),
        (lambda folder: [path.unlink() for path in folder.glob("*/fact*.md")], "has lost many files"),
    ],
)
@pytest.mark.parametrize("missing", ["restore", "archive"])
async def test_a_folder_that_lost_much_stops_the_sync_until_someone_decides(a, folder, key, accident, words, missing):
    for number in range(4):
        await a.tools.remember(f"Fact {number}.")
    await a.sync(folder)
    before, revision = files(folder), await a.tools.revision()
    accident(folder)
    with pytest.raises(InvalidInput, match=words):
        await a.sync(folder)
    assert await a.tools.revision() == revision
    await a.sync(folder, missing=missing)
    assert (files(folder) == before) == (missing == "restore")
    assert ("Fact 0." in await contents(a)) == (missing == "restore")


async def test_a_folder_full_of_other_notes_is_not_taken_unasked(a, folder):
    folder.mkdir()
    for number in range(101):
        (folder / f"{number}.md").write_text(f"Note {number}.")
    before = files(folder)
    with pytest.raises(InvalidInput, match="101 Markdown files"):
        await a.sync(folder)
    assert files(folder) == before
    assert len((await a.sync(folder, adopt=True)).pulled) == 101


async def test_a_hard_deletion_takes_the_text_out_of_names_files_and_copies(a, b, folder):
    key = await a.tools.remember("hunter2 is the password.")
    await a.tools("update_memory", memory_id=key, content="hunter2 is still the password.")
    await a.sync(folder)
    await b.sync(folder)
    stale = file_of(folder, key).read_bytes()
    (folder / "copy.md").write_bytes(stale)
    await a.tools("forget_memory", memory_id=key, hard=True)
    await a.sync(folder)
    assert "hunter" not in repr((files(folder), a.bookmarks))
    (folder / "from an old clone.md").write_bytes(stale)
    await b.sync(folder)
    assert "hunter" not in repr((files(folder), b.bookmarks, await b.snapshot()))


async def test_deleting_a_version_takes_its_words_out_of_the_records_file_name(a, folder):
    key = await a.tools.remember("hunter2 is the password.")
    await a.sync(folder)
    await a.tools("update_memory", memory_id=key, content="It is in the vault.")
    await a.sync(folder)
    await a.tools("forget", id=(version := (await a.versions(key))[0].id), hard=True)
    assert (await a.sync(folder)).pushed[version].change == "deleted"
    assert "hunter" not in repr(files(folder))


async def test_nothing_outside_the_folder_is_read_or_written(a, folder, key, path, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "secret.md").write_text("Private.")
    (folder / "file.md").symlink_to(outside / "secret.md")
    (folder / "elsewhere").symlink_to(outside)
    os.mkfifo(folder / "pipe.md")
    for name in ("../../up", "/etc/passwd", "C:\\x", "con", ".", "🙂", "長" * 500):
        await a.tools("save_skill", name=name, description="d", content="c")
    assert problems(await a.sync(folder)) == {"file.md": "is a link, and sync follows none"}
    assert len(list(folder.glob("skills/*.md"))) == 7
    assert "Private." not in await contents(a)
    (folder / "memories").rename(outside / "memories")
    (folder / "memories").symlink_to(outside / "memories")
    before = files(outside)
    await a.tools("update_memory", memory_id=key, content="The queue is Kafka.")
    with pytest.raises(InvalidInput, match="is a link"):
        await a.sync(folder)
    assert files(outside) == before
    assert {one.name for one in tmp_path.iterdir()} <= {"notes", "outside", "data0", "data1"}


async def test_a_file_that_is_saved_in_mid_sync_is_not_overwritten(a, folder, key, path):
    await a.tools("update_memory", memory_id=key, content="We use Kafka.")
    saves = []

    def once(step):
        if not callable(step):
            return step

        def save(bookmark):
            if not saves:
                edit(path, "The queue", "Our queue")
            saves.append(step(bookmark))

        return save

    await a.sync(folder, through=once)
    assert await said(a, key) == ("We use Kafka.", ["Our queue is RabbitMQ.", FACT])


async def test_a_full_disk_is_a_clear_error_and_the_next_sync_finishes(a, b, folder, key, path, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    await a.tools("update_memory", memory_id=key, content="The queue is Kafka.")
    before = files(folder)
    with monkeypatch.context() as patch, pytest.raises(Unavailable, match="No space left on device"):
        patch.setattr(os, "fsync", no_space)
        await a.sync(folder)
    assert files(folder) == before
    await a.sync(folder)
    await b.sync(folder)
    assert await b.snapshot() == await a.snapshot()


async def test_a_folder_of_a_newer_release_is_refused(a, folder, key):
    (folder / ".memport" / "format").write_text("3\n")
    with pytest.raises(InvalidInput, match="newer memport"):
        await a.sync(folder)


async def test_a_dry_run_makes_no_folder(a, folder):
    key = await a.tools.remember(FACT)
    assert list((await a.sync(folder, dry_run=True)).pushed) == [key]
    assert not folder.exists()


PIECES = ["\n", "\r", " ", "\t", "\0", "\\", "#", "# ", "## Decision", "---", "<!-- end -->", "<<<<<<< ", "'", '"', ":"]
TEXTS = st.lists(st.sampled_from([*PIECES, "null", "~", "\x85", "\u2028"]) | st.text(max_size=3), max_size=6).map(
    "".join
)
LISTS = st.lists(TEXTS, max_size=2).map(tuple)
MOMENT = "2026-12-20T01:02:03.000000004Z"
VALUES = TEXTS | st.lists(TEXTS, max_size=2) | st.integers() | st.none()
ATTRIBUTES = st.dictionaries(TEXTS | st.sampled_from(["tags", "memport", "due_at", "a"]), VALUES, max_size=3)


def records(record_type, **fields):
    given = {name: st.just(MOMENT) for name in ("created_at", "updated_at")} | fields
    key = st.just(f"{record_type.kind}:{'a' * 20}")
    return st.builds(
        record_type, id=key, author=st.none() | TEXTS, attributes=ATTRIBUTES.map(attributes.encode), **given
    )


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    records(Memory, content=TEXTS, importance=st.floats(0, 1).map(abs))
    | records(Episode, title=TEXTS, content=TEXTS, source=TEXTS, occurred_at=st.just(MOMENT))
    | records(Skill, name=TEXTS, description=TEXTS, content=TEXTS, tags=LISTS)
    | records(Entity, name=TEXTS, summary=st.none() | TEXTS, aliases=LISTS, entity_type=TEXTS)
    | records(
        Adr,
        **dict.fromkeys(("title", "context", "decision"), TEXTS),
        **dict.fromkeys(("consequences", "alternatives"), st.none() | TEXTS),
        number=st.integers(0, 10**6),
        decided_at=st.just(MOMENT),
    ),
    TEXTS,
)
def test_any_text_comes_back_from_its_file_exactly(record, name):
    names = {} if record.kind == "entity" else {f"entity:{'e' * 20}": name}
    entry = Entry(record.id, record, evolve(Lineage.root(record), mentions=dict.fromkeys(names, 1)))
    read = document.read_document(document.write_document(entry, names)[0].encode())
    assert read.fields == read_front_matter(read.text.split("\n")).fields or read.body.lstrip().startswith("---")
    assert items.read_item(record.id, "x.md", read, MOMENT, None) == (record, set(names))
    assert read.stamp.read_lineage(record.kind) == entry.lineage
