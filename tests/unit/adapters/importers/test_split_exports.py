"""Exports that come as several zips, or as zips within a zip. They are made up here, in their makers' shapes."""

import io
import json
import shutil
import zipfile

import pytest

from memport.adapters.importers.detection import read_path
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput
from tests.unit.adapters.importers.test_chat_imports import NOW, chatgpt

ROOT = "00000000-0000-4000-8000-000000000000"
NOT_READ = "not the export's conversations, memories or projects"
MEMORIES = {
    "conversations_memory": "**Work context**\n\nRuns Postgres 16.",
    "project_memories": {"p": "Ships weekly."},
    "memory_files": [
        {
            "path": "/areas/queues.md",
            "content": "---\nname: queues\ndescription: The move to NATS\naliases: []\n---\n- [stated] Kafka is gone",
            "updated_at": "2026-07-13T21:45:50.514666+00:00",
        }
    ],
    "account_uuid": "me",
}
PROJECT = {"uuid": "p", "name": "Billing", "prompt_template": "Use cents.", "docs": [{"filename": "spec.md"}]}
CONTENTS = {
    "Asked: First?\nConcluded: One.",
    "Asked: Second?\nConcluded: Two.",
    "Work context: Runs Postgres 16.",
    "Project Billing: Ships weekly.",
    "areas/queues (The move to NATS): - Kafka is gone",
    "Instructions of project Billing: Use cents.",
}


def conversation(*messages, uuid="c", **more):
    """Each message is its id, its parent's and its text. An id's number is its minute, and questions end in '?'."""
    return {
        "uuid": uuid,
        "chat_messages": [
            {"uuid": own, "text": text, "sender": "human" if text.endswith("?") else "assistant"}
            | {"created_at": f"2026-01-01T10:0{own}:00Z", "parent_message_uuid": parent}
            for own, parent, text in messages
        ],
        **more,
    }


def zip_of(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, value in files.items():
            archive.writestr(name, value if isinstance(value, bytes) else json.dumps(value))
    return packed.getvalue()


@pytest.fixture
def downloads(tmp_path):
    first = conversation(("1", ROOT, "First?"), ("2", "1", "One."), uuid="a")
    second = conversation(("1", ROOT, "Second?"), ("2", "1", "Two."), uuid="b")
    starter = {"uuid": "s", "name": "How to use Claude", "is_starter_project": True, "prompt_template": "Welcome."}
    parts = {
        "conversations-000.zip": {"conversations.json": [first]},
        "conversations-001.zip": {"conversations.json": [second]},
        "memories-000.zip": {"memories/me.json": MEMORIES},
        "projects-000.zip": {"projects/p.json": PROJECT, "projects/s.json": starter},
        "light_metadata-000.zip": {"users.json": [{"email_address": "me@example.com"}]},
    }
    (folder := tmp_path / "downloads").mkdir()
    for name, files in parts.items():
        (folder / name).write_bytes(zip_of(files))
    listed = [{"export_url": "https://example.invalid/once", "filename": name} for name in parts]
    (folder / "manifest-1.json").write_text(json.dumps({"instructions": "Download each file.", "data_files": listed}))
    return folder


def contents(path):
    return {record.content for record in read_path(path, NOW).snapshot.records}


@pytest.mark.parametrize("given", ["", "manifest-1.json", "conversations-001.zip", "memories-000.zip", "../all.zip"])
def test_claudes_split_export_is_read_whole_from_any_of_its_files(downloads, given):
    shutil.make_archive(downloads.parent / "all", "zip", downloads.parent, downloads.name)

    reading = read_path(downloads / given, NOW)

    assert {record.content for record in reading.snapshot.records} == CONTENTS
    assert reading.left_out == 2
    above = "downloads/" * given.endswith("all.zip")
    assert f"Skipped 1 file ({NOT_READ}): {above}light_metadata-000.zip" in reading.notes
    assert "Skipped 1 file (uploaded to a project of Claude's): Billing/spec.md" in reading.notes


@pytest.mark.parametrize("given", ["", "manifest-1.json"])
@pytest.mark.parametrize("in_place", [False, True])
def test_it_is_read_unzipped_too(downloads, given, in_place):
    for name in ("conversations-000", "memories-000", "projects-000"):
        shutil.unpack_archive(downloads / f"{name}.zip", downloads if in_place else downloads / name)
        (downloads / f"{name}.zip").unlink()
    assert contents(downloads / given) == CONTENTS
    assert read_path(downloads / given, NOW).left_out == 2


def test_a_file_of_memories_is_read_alone_with_its_dates_and_its_projects_names(downloads):
    for name in ("memories-000.zip", "projects-000.zip"):
        shutil.unpack_archive(downloads / name, downloads)
    _, of_project, dated = read_path(downloads / "memories/me.json", NOW).snapshot.records
    assert (of_project.content, dated.updated_at[:10]) == ("Project Billing: Ships weekly.", "2026-07-13")


@pytest.mark.parametrize("given", ["", "manifest-1.json", "memories-000.zip"])
def test_a_part_that_was_not_downloaded_is_named(downloads, given):
    (downloads / "conversations-000.zip").unlink()
    missing = "Skipped 1 file (in the manifest, but not downloaded to its folder): conversations-000.zip"
    assert missing in read_path(downloads / given, NOW).notes


def test_a_manifest_reaches_nothing_outside_its_folder(downloads):
    (downloads / "alone").mkdir()
    listed = [{"export_url": "https://example.invalid/once", "filename": "../memories-000.zip"}]
    (downloads / "alone/manifest.json").write_text(json.dumps({"data_files": listed}))
    with pytest.raises(InvalidInput, match=r"holds no conversations.*not downloaded"):
        read_path(downloads / "alone/manifest.json", NOW)


def test_two_downloads_of_one_name_are_not_taken_for_one_export(downloads):
    shutil.copy(downloads / "conversations-001.zip", downloads / "conversations-000 (1).zip")
    assert contents(downloads / "conversations-000 (1).zip") == {"Asked: Second?\nConcluded: Two."}
    assert "perhaps of another export" in read_path(downloads / "conversations-000.zip", NOW).notes[0]
    with pytest.raises(InvalidInput, match="may be of two exports"):
        read_path(downloads / "manifest-1.json", NOW)


def test_chatgpts_conversations_are_read_from_inner_zips_and_its_attachments_are_not(tmp_path):
    upload = zip_of({"conversations.json": [chatgpt("uploaded")]})
    files = {
        "User Online Activity/Conversations_a-chatgpt-0001.zip": zip_of(
            {"conversations-000.json": [chatgpt("one")], "file-1-data.zip": upload}
        ),
        "User Online Activity/Conversations_a-chatgpt-0002.zip": zip_of({"conversations-001.json": [chatgpt("two")]}),
        "User Online Activity/Files_a-files-0001.zip": upload,
        "report.html": b"",
    }
    (tmp_path / "export.zip").write_bytes(zip_of(files))
    shutil.unpack_archive(tmp_path / "export.zip", tmp_path / "export")
    for given in ("export.zip", "export"):
        reading = read_path(tmp_path / given, NOW)
        assert (len(reading.snapshot.records), reading.left_out, len(reading.notes)) == (2, 3, 1)


def test_zips_are_opened_to_a_depth(tmp_path):
    packed = zip_of({"conversations.json": [chatgpt()]})
    for _ in range(limits.ZIP_DEPTH):
        (tmp_path / "export.zip").write_bytes(packed)
        assert len(contents(tmp_path / "export.zip")) == 1
        packed = zip_of({"renamed.zip": packed})
    (tmp_path / "export.zip").write_bytes(packed)
    with pytest.raises(InvalidInput, match="more than 3 zips deep"):
        contents(tmp_path / "export.zip")


def test_a_zip_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BUNDLE_BYTES", 2**20)
    inner = zip_of({"conversations.json": b"[]" + b" " * 600_000})
    (tmp_path / "export.zip").write_bytes(zip_of({"a.zip": inner, "b.zip": inner}))
    with pytest.raises(InvalidInput, match=r"export.zip/b.zip unpacks to over 1 MB"):
        contents(tmp_path / "export.zip")


def test_a_damaged_inner_zip_is_named(tmp_path):
    (tmp_path / "all.zip").write_bytes(zip_of({"memories-000.zip": zip_of({"memories/me.json": MEMORIES})[:-40]}))
    with pytest.raises(InvalidInput, match=r"all.zip/memories-000.zip is a damaged or unfinished zip"):
        contents(tmp_path / "all.zip")


EDITED = [
    ("1", ROOT, "A?"),
    ("2", "1", "a."),
    ("3", "2", "Old?"),
    ("4", "3", "old."),
    ("5", "2", "B?"),
    ("6", "5", "b."),
]


@pytest.mark.parametrize(
    ("exported", "shown"),
    [
        (conversation(*EDITED), "A? a. B? b."),
        (conversation(*EDITED[:2], *EDITED[4:], *EDITED[2:4]), "A? a. B? b."),
        (conversation(*EDITED, current_leaf_message_uuid="4"), "A? a. Old? old."),
        (conversation(("1", ROOT, "Old?"), ("2", "1", "old."), ("3", ROOT, "A?"), ("4", "3", "a.")), "A? a."),
        (conversation(("1", None, "Old?"), ("2", "1", "old."), ("3", None, "A?"), ("4", "3", "a.")), "A? a."),
        (conversation(*EDITED[:2], ("5", "gone", "B?"), ("6", "5", "b.")), "A? a. B? b."),
        (conversation(("1", None, "A?"), ("2", None, "old."), ("3", None, "a."), ("4", None, "")), "A? a."),
    ],
    ids=["edited", "unordered", "named leaf", "first edited", "null root", "lost parent", "no parents"],
)
def test_only_the_shown_branch_of_claudes_conversation_is_kept(tmp_path, exported, shown):
    (tmp_path / "conversations.json").write_text(json.dumps([exported]))
    turns = read_path(tmp_path, NOW).snapshot.records
    assert " ".join(line.partition(": ")[2] for turn in turns for line in turn.content.splitlines()) == shown


def test_each_turn_has_the_time_of_its_question(tmp_path):
    later = chatgpt()
    message = {
        "author": {"role": "user"},
        "content": {"content_type": "text", "parts": ["Why?"]},
        "create_time": 1.81e9,
    }
    later["mapping"]["g"], later["current_node"] = {"parent": "f", "message": message}, "g"
    (tmp_path / "conversations.json").write_text(json.dumps([conversation(*EDITED), later]))
    times = sorted(turn.occurred_at[:16] for turn in read_path(tmp_path, NOW).snapshot.records)
    assert times == ["2023-11-14T22:13", "2026-01-01T10:01", "2026-01-01T10:05", "2027-05-11T01:46"]
