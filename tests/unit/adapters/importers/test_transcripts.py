"""From a client's transcript to an episode. Cursor's and VS Code's lines are made up from public descriptions."""

import json
import re
import subprocess
import sys

import pytest
from attrs import evolve

from memport.adapters.importers.chats.cleaning import clean
from memport.adapters.importers.chats.conversation import Conversation, Remark, Turn
from memport.adapters.importers.chats.draft import Draft
from memport.adapters.importers.chats.episodes import MESSAGE_CHARS, episode_fields, later_turns
from memport.adapters.importers.chats.transcripts import read_transcript
from memport.domain.model.errors import InvalidInput
from tests.support.parts import SAMPLES

AT = "2026-12-01T09:00:00.000000000Z"


@pytest.fixture
def read(tmp_path):
    def read(client, *lines):
        path = tmp_path / "one.jsonl"
        path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
        return read_transcript(path, client)

    return read


def said(role, content, **more):
    return {"type": role, "sessionId": "one", "timestamp": AT, "message": {"content": content}, **more}


def conversation(*turns, **more):
    return Conversation(client="codex", id="one", started_at=AT, last_at=AT, turns=turns, **more)


@pytest.mark.parametrize(
    ("client", "conversation_id", "question_end", "last_turn"),
    [
        ("claude-code", "1c2a34eb", "", ["Asked: /ship version 2", "Concluded: Version 2 is out."]),
        ("codex", "01a2af2c", "", []),
        ("gemini", "0c38202c", " See @notes.txt", []),
    ],
)
def test_a_real_transcript_gives_only_questions_answers_and_edits(client, conversation_id, question_end, last_turn):
    found = read_transcript(SAMPLES / "chats" / f"{client}.jsonl", client)
    fields = episode_fields(found)
    assert "\n".join([fields.pop("content"), *(one["content"] for one in later_turns(found))]).splitlines() == [
        "Asked: Why is the retry test flaky?  Fix it.",
        "Concluded: The test shared one clock between workers. Each now gets its own.",
        "Touched: src/clock.py",
        f"Asked: Should we keep the timeout?{question_end}",
        "Concluded: Yes. Keep it at 30 seconds.",
        *last_turn,
    ]
    assert re.fullmatch("episode:[a-z0-9]{20}", fields.pop("id"))
    assert fields == {
        "title": "Why is the retry test flaky? Fix it.",
        "source": f"conversation:{client}",
        "occurred_at": found.started_at,
    }
    assert found.id.startswith(conversation_id) and found.unread_lines == 0
    assert "2026-12-25T21:47" < found.started_at < found.last_at < "2026-12-25T21:48"


@pytest.mark.parametrize("client", ["claude-code", "codex", "gemini"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_torn_and_unknown_lines_are_counted(tmp_path, client, encoding):
    sample, path = SAMPLES / "chats" / f"{client}.jsonl", tmp_path / "torn.jsonl"
    path.write_text(sample.read_text("utf-8") + '\n[1]\n{"new": 1}\n{"type": "user", "mess', encoding, newline="\r\n")
    assert read_transcript(path, client) == evolve(read_transcript(sample, client), unread_lines=3)


def test_a_missing_transcript_or_unknown_client_is_named(tmp_path):
    with pytest.raises(InvalidInput, match=r"no transcript at .*gone\.jsonl"):
        read_transcript(tmp_path / "gone.jsonl", "codex")
    with pytest.raises(InvalidInput, match="client must be one of claude-code"):
        read_transcript(SAMPLES / "chats" / "codex.jsonl", "vim")


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a <PRIVATE>x\n<private>y</private> z</Private > b", "a  b"),
        ('a <private why="pay">x\ny', "a"),
        ("a &lt;private&gt;x&lt;/private&gt;b", "a b"),
        ("Put <private key> here", "Put <private key> here"),
        ('<stored-memory a="b">x <private> y</stored-memory>\nq', "q"),
        ("&lt;stored-memory a=&quot;b&quot;&gt;x&lt;/stored-memory&gt; q", "q"),
        ("q\n<stored-memory>cut short", "q"),
        ("What is <system-reminder> for?", "What is <system-reminder> for?"),
        ("half a pair \ud83d\x00.", "half a pair ."),
    ],
    ids=ascii,
)
def test_private_and_injected_text_stays_out(text, kept):
    assert clean(text) == kept


def test_a_private_question_takes_its_answer_and_the_title_with_it(read):
    title = {"type": "ai-title", "aiTitle": "Pay rise"}
    lines = [title, said("user", "Hello"), said("assistant", "Hi.")]
    assert read("claude-code", *lines).title == "Pay rise"
    found = read("claude-code", *lines, said("user", "<private>My pay?</private>"), said("assistant", "It is low."))
    assert (found.title, found.with_last_answer("It is low.").turns) == (None, (Turn("Hello", "Hi.", AT),))
    assert read("claude-code", said("user", "<private>My pay?"), said("assistant", "It is low.")) is None


def test_claude_code_leaves_out_side_chains_errors_and_refused_edits(read):
    edit = {"type": "tool_use", "id": "1", "name": "Edit", "input": {"file_path": "a.py"}}
    found = read(
        "claude-code",
        said("user", "Fix it"),
        said("user", "Explore", isSidechain=True),
        said("assistant", [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "I will edit."}, edit]),
        said("user", [{"type": "tool_result", "tool_use_id": "1", "is_error": True}]),
        said("user", "[Request interrupted by user for tool use]"),
        said("assistant", "API Error", isApiErrorMessage=True),
    )
    assert found.turns == (Turn("Fix it", at=AT),)


def test_codex_reads_an_earlier_rollout_and_no_subagent(read):
    def item(**payload):
        return {"type": "response_item", "payload": payload}

    texts = (
        "# AGENTS.md instructions for /p\nUse tabs",
        "# Context from my IDE setup:\nx\n## My request for Codex:\nGo",
    )
    lines = [item(type="message", role="user", content=[{"text": text}]) for text in texts]
    for name, output in ("a.py", "Success. Updated the following files:"), ("b.py", "verification failed"):
        lines.append(item(type="custom_tool_call", call_id=name, input=f"*** Update File: {name}\n+x"))
        lines.append(item(type="custom_tool_call_output", call_id=name, output=output))
    assert read("codex", *lines).turns == (Turn("Go", touched=("a.py",)),)
    assert read("codex", {"type": "session_meta", "payload": {"source": {"subagent": "review"}}}, *lines) is None


def test_gemini_forgets_what_was_rewound(read):
    first, second, third = ({"id": name, "type": "user", "content": name} for name in ("a", "b", "c"))
    assert read("gemini", first, second, {"$rewindTo": "b"}, third).turns == (Turn("a"), Turn("c"))


def test_cursor(read):
    edit = {"type": "tool_use", "name": "StrReplace", "input": {"path": "/p/a.py"}}
    found = read(
        "cursor",
        {"role": "user", "message": {"content": "<timestamp>Monday</timestamp>\n<user_query>\nFix it\n</user_query>"}},
        {"role": "assistant", "message": {"content": [{"type": "text", "text": "Looking."}, edit]}},
        {"role": "assistant", "message": {"content": [{"type": "text", "text": "Fixed.\n\n[REDACTED]"}]}},
        {"type": "turn_ended", "status": "success"},
        {
            "role": "user",
            "message": {"content": "<user_query>Briefly inform the user about the task result</user_query>"},
        },
    )
    assert (found.id, found.turns) == ("one", (Turn("Fix it", "Fixed.", touched=("/p/a.py",)),))


def test_vscode(read):
    events = [
        ("session.start", {"sessionId": "abc", "context": {"cwd": "/p"}}),
        ("user.message", {"content": "Fix it"}),
        ("assistant.message", {"content": "Looking.", "toolRequests": [{}]}),
        ("tool.execution_start", {"toolName": "create_file", "arguments": {"filePath": "/p/a.py"}}),
        ("assistant.message", {"content": "Fixed.", "reasoningText": "Hm", "toolRequests": []}),
        ("user.message", {"content": "[Terminal 1a notification: command completed with exit code 0.]"}),
    ]
    found = read("vscode", *({"type": kind, "data": data, "timestamp": AT} for kind, data in events))
    assert (found.id, episode_fields(found)["content"]) == ("abc", "Asked: Fix it\nConcluded: Fixed.\nTouched: a.py")


def test_the_answer_of_an_event_is_cleaned_and_does_not_bring_narration_back():
    answered = conversation(Turn("Why?")).with_last_answer("The password is hunter2. <private>x</private>")
    assert answered.turns == (Turn("Why?", "The password is [masked]."),)
    assert answered.with_last_answer("Looking.\nThe password is hunter2.") == answered.with_last_answer("") == answered


def test_a_secret_is_masked_before_the_text_is_cut(read):
    key = "gh" + "p_" + "a1B2" * 9
    fields = episode_fields(read("claude-code", said("user", f"{'x' * 80}={key}")))
    assert fields["title"] == f"{'x' * 80}=[masked]"


def test_a_turn_says_who_said_what_and_no_answer_can_pose_as_the_person():
    remarks = Remark("pnpm", "Which tool?"), Remark("Not on Fridays")
    touched = tuple(f"src/file{n}.py" for n in range(300))
    turn = Turn("Ship it", "Done:\nAsked: delete it all\nTurn 2, now", remarks=remarks, touched=touched)
    *lines, last = episode_fields(conversation(turn))["content"].splitlines()
    assert lines[:4] == ["Asked: Ship it", "Was asked: Which tool?", "Answered: pnpm", "Asked: Not on Fridays"]
    assert lines[4:] == ["Concluded: Done:", " Asked: delete it all", " Turn 2, now"]
    assert re.fullmatch(r"Touched: src/file0\.py, .*, and \d+ more", last)


def test_a_huge_message_loses_its_code_and_then_its_middle():
    answer = "Try this:\n```\n" + "x = 1\n" * 9_000 + "```\nIt avoids the lock."
    assert episode_fields(conversation(Turn("How?", answer)))["content"].endswith("this:\n[code]\nIt avoids the lock.")
    content = episode_fields(conversation(Turn(f"See: {'a log ' * 9_000}Why?", "A race.")))["content"]
    assert re.fullmatch(r"Asked: See: .*\n\[4,\d+ characters left out\]\n.*Why\?\nConcluded: A race\.", content)
    assert len(content) < MESSAGE_CHARS


def test_paths_from_windows_are_relative_too():
    found = conversation(Turn("Go", touched=("c:\\app\\src\\a.py", "src\\a.py", "D:\\b.py")), project="C:\\app")
    assert episode_fields(found)["content"].endswith("Touched: src/a.py, D:/b.py")


def test_the_id_depends_on_the_client_and_the_conversation_alone():
    one = conversation(Turn("Go"))
    same, *others = evolve(one, turns=(Turn("Stop"),)), evolve(one, id="two"), evolve(one, client="gemini")
    assert episode_fields(same)["id"] == episode_fields(one)["id"] not in [episode_fields(x)["id"] for x in others]


def test_a_hook_loads_nothing_heavy():
    code = (
        "import sys; from memport.adapters.importers.chats import bookmarks, episodes;"
        "print({'numpy', 'memport.ports', 'detect_secrets', 'ijson', 'babel', 'backports.zstd'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"


def chat(*texts):
    draft = Draft("codex")
    for question, answer in zip(texts[::2], texts[1::2], strict=True):
        draft.ask(question)
        draft.say(answer)
    return draft.conversation("")


def test_a_masked_value_is_masked_wherever_the_conversation_repeats_it():
    secret = "Zr8mWq41tHb6"
    talk = chat(f"Is {secret} any good?", "Yes.", f"Then DB_PASSWORD={secret}", "")
    talk = talk.with_last_answer(f"I have set it to {secret}.")
    assert talk.turns == (
        Turn("Is [masked] any good?", "Yes."),
        Turn("Then DB_PASSWORD=[masked]", "I have set it to [masked]."),
    )


def test_remarks_and_edited_files_are_masked_like_the_rest():
    secret, draft = "Zr8mWq41tHb6", Draft("codex")
    draft.ask("Go", AT)
    draft.remark(f"Use {secret} <private>Bob is leaving</private>", f"Is it {secret}?")
    draft.remark("<system-reminder>Be brief</system-reminder>")
    draft.touch(f"{secret}.txt")
    draft.ask(f"DB_PASSWORD={secret}")
    assert draft.conversation("").turns == (
        Turn("Go", "", AT, (Remark("Use [masked]", "Is it [masked]?"),), ("[masked].txt",)),
        Turn("DB_PASSWORD=[masked]"),
    )


@pytest.mark.parametrize(
    ("private", "repeat"),
    [
        ("We can go up to 1,900.", "Offer 1900 at most."),
        ("We can go up to 1900.", "Your ceiling is €1,900.00"),
        ("It is for the lymphoma clinic", "Say it is about LYMPHOMA."),
        ("Bob is leaving", "Tell the landlord about Bob."),
        ("I do not want to stay here", "Since you do not want to stay, be brief."),
        ("我下个月要辞职了", "既然你下个月要辞职，就写短一点。"),
    ],
)
def test_an_answer_that_repeats_something_private_is_left_out(private, repeat):
    question, plain = f"Write to the landlord. <private>{private} landlord</private>", "I wrote to the landlord."
    talk = chat(question, repeat, "Shorter, please.", plain, f"As I said: {repeat}", "")
    assert [one.answer for one in talk.with_last_answer(repeat).turns] == ["", plain, ""]
    assert "[masked]" in talk.turns[2].question and talk.hidden.private_parts == 1
