"""Folders of transcripts, and exports. The exports are made up here, in the shapes that ChatGPT and Claude write."""

import json
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from memport.adapters.importers.chats.episodes import episode_fields
from memport.adapters.importers.chats.reader import read_chats
from memport.adapters.importers.chats.recognition import is_chats
from memport.adapters.importers.chats.transcripts import read_transcript
from memport.adapters.importers.detection import read_path
from memport.domain.model.errors import InvalidInput
from tests.support.parts import SAMPLES
from tests.support.transcripts import Codex

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

NOW = "2026-12-25T00:00:00.000000000Z"
PLACES = {
    "claude-code": ".claude/projects/-project/one.jsonl",
    "codex": ".codex/sessions/2026/12/25/rollout-one.jsonl",
    "gemini": ".gemini/tmp/project/chats/session-one.jsonl",
}


def chatgpt(conversation_id="one"):
    def node(parent, role, *parts, at=None, **more):
        content = {"content_type": "multimodal_text", "parts": parts}
        return {"parent": parent, "message": {"author": {"role": role}, "content": content, "create_time": at, **more}}

    mapping = {
        "root": {"parent": None, "message": None},
        "a": node("root", "user", "My instructions", metadata={"is_visually_hidden_from_conversation": True}),
        "b": node("a", "user", {"asset_pointer": "file"}, "Which queue?", at=1_700_000_001.5),
        "c": node("b", "assistant", "Let me search."),
        "d": node("c", "assistant", "search(queues)", recipient="web"),
        "e": node("d", "tool", "Results"),
        "f": node("e", "assistant", 'Use \ue200entity\ue202["product","NATS"]\ue201.\ue200cite\ue202x\ue201', at=1.8e9),
        "abandoned": node("b", "assistant", "Use Kafka."),
    }
    return {"title": "Queues", "create_time": 1.7e9, "mapping": mapping, "current_node": "f", "id": conversation_id}


def claude():
    def message(uuid, parent, sender, **more):
        at = f"2026-01-0{uuid}T10:00:00Z"
        return {"uuid": uuid, "parent_message_uuid": parent, "sender": sender, "created_at": at, **more}

    blocks = [{"type": "text", "text": "Searching."}, {"type": "tool_use"}, {"type": "thinking", "thinking": "Hm"}]
    messages = [
        message("1", "0", "human", text="My password is hunter2. Is it weak?", content=[]),
        message("2", "1", "assistant", text="An abandoned answer."),
        message("3", "1", "assistant", text="Searching. Yes.", content=[*blocks, {"type": "text", "text": "Yes."}]),
    ]
    return {"uuid": "two", "name": "Is hunter2 weak", "chat_messages": messages}


def remembered(work="Runs Postgres 16."):
    markdown = f"**Work context**\n\n{work}\n\n**Brief history**\n\n*Recent months*\n\nThe password is hunter2."
    return [{"conversations_memory": markdown, "project_memories": {"p": "Ships weekly."}, "account_uuid": "me"}]


def written(folder, files, encoding="utf-8"):
    for name, value in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(value if isinstance(value, str) else json.dumps(value), encoding)
    return folder


def zipped(folder):
    return Path(shutil.make_archive(str(folder), "zip", folder.parent, folder.name))


def records(path):
    assert is_chats(path)
    return [one for one in read_chats(path, NOW).snapshot.records if not one.whole_id]


def sample(client):
    return (SAMPLES / f"chats/{client}.jsonl").read_text("utf-8")


@pytest.mark.parametrize("client", PLACES)
def test_each_level_of_a_clients_folder_gives_the_episode_that_a_capture_gives(tmp_path, client):
    home = PLACES[client].partition("/")[0]
    written(tmp_path, {PLACES[client]: sample(client), f"{home}/history.jsonl": "{}", f"{home}/notes.md": "x"})
    captured = read_transcript(tmp_path / PLACES[client], client)
    fields = episode_fields(captured)
    for level in (Path(PLACES[client]), *Path(PLACES[client]).parents[:-1]):
        [episode] = records(tmp_path / level)
        assert {name: getattr(episode, name) for name in fields} == fields
        assert episode.updated_at == captured.last_at


def test_a_conversation_that_goes_on_in_another_file_keeps_the_turns_of_both(tmp_path):
    files = {"c": Codex().turn("One", "1").turn("Two", "2"), "a": Codex().wait(900).turn("Three", "3")}
    files["b"] = Codex().wait(1_800).turn("Four", "4").turn("Five", "5")
    for name, talk in files.items():
        (tmp_path / f"rollout-{name}.jsonl").write_bytes(talk.data())
    found = [(one.turn, one.content.split()[1]) for one in read_chats(tmp_path, NOW).snapshot.records]
    assert found == [(None, "One"), (2, "Two"), (3, "Three"), (4, "Four"), (5, "Five")]


def test_messages_of_an_unknown_sender_or_kind_are_counted(tmp_path):
    gpt, claudes = chatgpt(), claude()
    assert read_chats(written(tmp_path, {"conversations.json": [gpt, claudes]}), NOW).notes == []
    gpt["mapping"]["c"]["message"]["author"]["role"] = "critic"
    gpt["mapping"]["f"]["message"]["content"]["content_type"] = "canvas"
    claudes["chat_messages"][2]["content"].append({"type": "voice_note", "text": "Said aloud"})
    reading = read_chats(written(tmp_path, {"conversations.json": [gpt, claudes]}), NOW)
    assert reading.notes == ["conversations.json, entry 1, 2: skipped 3 message(s) of an unknown sender or kind"]
    assert reading.left_out == 3


def test_what_a_folder_holds_besides_is_counted(tmp_path):
    empty = {"type": "queue-operation", "sessionId": "x"}
    files = {"a.jsonl": sample("claude-code") + '{"torn', "b.jsonl": empty, "c.jsonl": "{}", "memory/MEMORY.md": "x"}
    reading = read_chats(written(tmp_path / "copy", files), NOW)
    assert (len(records(tmp_path / "copy")), reading.left_out) == (1, 4)
    assert reading.notes == [
        "Skipped 1 file (no transcript of a known client): c.jsonl",
        "Skipped 1 folder (not where a client keeps transcripts): memory/",
        "a.jsonl: skipped 1 torn or unknown line(s)",
        "copy: skipped 1 conversation(s) with no question to keep",
        "copy: to read Claude Code's own notes in it too, import it as instructions",
    ]


@pytest.mark.parametrize("place", ["", "billing/", "archived_sessions/", "2026/12/25/"])
def test_transcripts_are_recognised_among_stray_files_which_are_counted(tmp_path, place):
    transcripts = {f"{place}rollout-a.jsonl": sample("codex"), "b.jsonl": sample("claude-code")}
    strays = {"README.md": "x", "todo.md": "x", "copy.sh": "x", ".DS_Store": "x"}
    written(tmp_path, transcripts | strays | {"b/subagents/agent-1.jsonl": sample("claude-code")})

    reading = read_path(tmp_path, NOW)

    assert {one.source for one in reading.snapshot.records} == {"conversation:codex", "conversation:claude-code"}
    assert reading.notes == [
        "Skipped 4 files (no transcript of a known client): .DS_Store, README.md, copy.sh and 1 more",
        "Skipped 1 folder (subagents' conversations): b/",
    ]


def test_codexs_compressed_and_archived_transcripts_are_found(tmp_path):
    packed = zstd.compress(sample("codex").encode())
    expected = records(written(tmp_path, {"plain.jsonl": sample("codex")}) / "plain.jsonl")
    for place in ("a/.codex/sessions/2026/12/25/rollout-a.jsonl.zst", "b/.codex/archived_sessions/rollout-a.jsonl.zst"):
        (file := tmp_path / place).parent.mkdir(parents=True)
        file.write_bytes(packed)
        for level in (Path(place), *Path(place).parents[:-2]):
            assert records(tmp_path / level) == expected
    file.with_name("rollout-cut.jsonl.zst").write_bytes(packed[:-20])
    assert read_chats(file.parent, NOW).notes == [
        "Skipped 1 file (damaged or too large: import it alone to see which): rollout-cut.jsonl.zst"
    ]
    with pytest.raises(InvalidInput, match="damaged or cut short"):
        records(file.with_name("rollout-cut.jsonl.zst"))


def test_the_torn_lines_of_many_transcripts_share_a_note(tmp_path):
    written(tmp_path, {f"{number}.jsonl": sample("codex") + '{"torn' for number in range(5)})
    assert read_chats(tmp_path, NOW).notes == [
        "0.jsonl, 1.jsonl, 2.jsonl and 2 more: skipped 5 torn or unknown line(s)"
    ]


@pytest.mark.parametrize(
    "name", ["team.memport.json", "server-memory.jsonl", "mcp-memory-service.json", "mem-port-calls.jsonl", "gone", ""]
)
def test_other_formats_are_no_chats(name):
    assert not is_chats(SAMPLES / name)


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": "x", "AGENTS.md": "x", "example.jsonl": sample("codex")},
        {"README.md": "x", "example.jsonl": sample("codex")} | {f"src/{number}.py": "x" for number in range(30)},
        {"ideas/a.md": "x", "example.jsonl": sample("codex")},
        {"ideas/a.md": "x", "logs/example.jsonl": sample("claude-code")},
        {".git/HEAD": "x", "conversations.json": [chatgpt()]},
        {"README.md": "x", PLACES["claude-code"]: sample("claude-code")},
        {"conversations.json": [{"mapping": {"a": 1}}], "data.jsonl": {"sessionId": "a", "type": "click"}},
    ],
    ids=lambda files: " ".join(list(files)[:3]),
)
def test_a_folder_that_merely_holds_chats_is_no_chats(tmp_path, files):
    assert not is_chats(written(tmp_path, files))
    assert not is_chats(written(tmp_path / "app/.claude", {"skills/a/SKILL.md": "x"}))


def test_chatgpts_export_gives_the_shown_branch_from_every_shard(tmp_path):
    shards = {"conversations-000.json": [chatgpt()], "conversations-001.json": [chatgpt(), chatgpt("two")]}
    folder = written(tmp_path / "export", shards | {"shared_conversations.json": [{"id": "x"}]})
    one, two = records(folder)
    assert [one, two] == records(zipped(folder)) == records(folder / "conversations-001.json")
    assert [one] == records(written(tmp_path, {"Queues.json": chatgpt()}) / "Queues.json")
    assert (one.title, one.source) == ("Queues", "conversation:chatgpt")
    assert one.content == "Asked: Which queue?\nConcluded: Use NATS."
    assert (one.occurred_at[:19], one.updated_at[:19]) == ("2023-11-14T22:13:20", "2027-01-15T08:00:00")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_claudes_export_gives_episodes_and_memories(tmp_path, encoding):
    files = {"conversations.json": [claude()], "memories.json": remembered()}
    folder = written(tmp_path / "export", files | {"projects.json": [{"uuid": "p", "name": "Billing"}]}, encoding)
    episode, *memories = records(zipped(folder))
    assert (episode.source, episode.updated_at[:10]) == ("conversation:claude", "2026-01-03")
    assert episode.title == "My password is [masked]. Is it weak?"
    assert episode.content == f"Asked: {episode.title}\nConcluded: Yes."
    assert [memory.content for memory in memories] == [
        "Work context: Runs Postgres 16.",
        "Recent months: The password is [masked].",
        "Project Billing: Ships weekly.",
    ]
    later = records(written(folder, {"memories.json": remembered("Runs Postgres 17.")}) / "memories.json")
    assert [memory.id for memory in later] == [memory.id for memory in memories]


def test_odd_entries_are_skipped_or_read_as_far_as_they_go(tmp_path):
    looped = chatgpt()
    looped["mapping"]["root"]["parent"] = "f"
    looped["mapping"]["b"]["message"]["content"]["parts"] = [
        "Half \ud83d a pair, \ude00 and the other",
        "😀é" * 20_000,
        "\\ud83d",
    ]
    reading = read_chats(written(tmp_path, {"conversations.json": [looped, None, {"chat_messages": [1]}]}), NOW)
    assert (len(reading.snapshot.records), reading.left_out) == (1, 2)
    assert reading.snapshot.records[0].content.startswith("Asked: Half  a pair,  and the other\n😀é😀é")
    assert reading.notes[0].startswith("conversations.json, entry 2: skipped")


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (json.dumps([claude(), claude()]).encode()[:-30], "ends too soon, after 1 whole"),
        (json.dumps([claude()]).replace('"name"', "name").encode(), "is not valid JSON"),
        (json.dumps([claude()]).replace("weak", "fäh").encode("latin-1"), "is neither UTF-8 nor UTF-16"),
        (b"[]", "holds no conversations"),
    ],
    ids=["cut", "invalid", "latin-1", "empty"],
)
def test_a_damaged_file_is_named_and_not_quoted(tmp_path, data, problem):
    (tmp_path / "conversations.json").write_bytes(data)
    with pytest.raises(InvalidInput, match=f"conversations.json {problem}") as raised:
        read_chats(tmp_path / "conversations.json", NOW)
    assert "hunter2" not in str(raised.value)


def test_a_damaged_zip_is_named(tmp_path):
    path = tmp_path / "export.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("conversations.json", json.dumps([claude()]))
    whole = path.read_bytes()
    for data, problem in (
        (whole[:-40], "export.zip is a damaged or unfinished zip"),
        (whole.replace(b"weak", b"week"), "export.zip/conversations.json cannot be unzipped"),
    ):
        path.write_bytes(data)
        with pytest.raises(InvalidInput, match=problem):
            records(path)
