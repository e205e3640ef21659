"""What is the person's, which answer goes with it, and what a rewind takes back."""

import json
import sys

import pytest

from memport.adapters.importers.chats import transcript_files
from memport.adapters.importers.chats.bookmarks import read_on
from memport.adapters.importers.chats.conversation import NO_WORDS
from memport.adapters.importers.chats.transcripts import read_opening, read_transcript
from memport.domain.model.errors import InvalidInput
from tests.support.transcripts import REFUSED, WRITERS, ClaudeCode, Codex, Gemini

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

each_client = pytest.mark.parametrize("writer", WRITERS)


def words(conversation):
    """Each turn as its question, its remarks and its answer."""
    return [
        (turn.question, *(f"{one.prompted_by} {one.words}".lstrip() for one in turn.remarks), turn.answer)
        for turn in conversation.turns
    ]


@pytest.fixture
def read(tmp_path):
    def read(transcript):
        (path := tmp_path / "one.jsonl").write_bytes(transcript.data())
        return read_transcript(path, transcript.client)

    return read


@each_client
def test_choices_and_a_second_prompt_are_remarks_with_the_answer_under_both(read, writer):
    talk = writer().ask("Go").choose("Which?", "Postgres").edit("a.py").interject("Docs too").say("Both done.")
    found = read(talk.turn("Next", "Done."))
    assert words(found) == [("Go", "Which? Postgres", "Docs too", "Both done."), ("Next", "Done.")]
    assert [turn.touched for turn in found.turns] == [("a.py",), ()]
    assert found.started_at == found.turns[0].at < found.turns[1].at < found.last_at


@each_client
def test_what_follows_a_hook_does_not_replace_the_answer(read, writer):
    talk = writer().turn("Why?", "The clock.").hook("Save your notes")
    assert words(read(talk).with_last_answer("Notes saved")) == [("Why?", "The clock.")]
    talk.edit("notes.md").say("Notes saved")
    assert words(read(talk).with_last_answer("Notes saved")) == [("Why?", "The clock.")]
    conclusion = "The tests failed, so I gave each worker a clock of its own. " * 4 + "They pass."
    assert words(read(talk.hook("Tests fail").say(conclusion))) == [("Why?", f"The clock.\n\n{conclusion}")]


@each_client
def test_the_conclusion_of_background_work_is_kept_beside_the_answer(read, writer):
    talk, both = writer().ask("Build").edit("a.py").say("Started.").notify(), [("Build", "Started.\n\nIt passed.")]
    assert words(read(talk).with_last_answer("It passed.")) == both
    assert words(read(talk.edit("b.py").say("It passed.")).with_last_answer("It passed.")) == both


@each_client
def test_an_interrupted_turn_stays_apart_and_rewound_ones_go(read, writer):
    talk = writer().ask("One").interrupt().turn("Two", "2").turn("Three", "3").turn("Four", "4")
    assert words(read(talk.rewind(2).turn("Five", "5"))) == [("One", ""), ("Two", "2"), ("Five", "5")]
    assert words(read(talk.rewind(3).turn("Six", "6"))) == [("Six", "6")]


@each_client
def test_a_wholly_private_remark_takes_the_answer_with_it(read, writer):
    found = read(writer().ask("Go").edit("a.py").interject("<private>My pay?</private>").say("It is low."))
    assert words(found.with_last_answer("It is low.")) == [("Go", "")]


def test_background_work_concludes_in_the_turn_that_started_it(read):
    talk = ClaudeCode().ask("Build").call().result().say("Started.")
    talk.turn("Why?", "The clock.").notify().say("It passed.")
    assert words(read(talk).with_last_answer("It passed.")) == [
        ("Build", "Started.\n\nIt passed."),
        ("Why?", "The clock."),
    ]


@pytest.mark.parametrize(
    ("text", "more", "kept"),
    [
        (REFUSED + "To tell you how to proceed, the user said:\nuse pnpm here", {}, ["use pnpm here"]),
        (REFUSED + "The user said:\nno\n\nNote: The user's next message may contain", {}, ["no"]),
        (REFUSED + "The user provided the following reason for the rejection:  too big", {}, ["too big"]),
        ("use pnpm here", {"holdsPersonsWords": True}, ["use pnpm here"]),
        (REFUSED + "STOP what you are doing and wait.", {"holdsPersonsWords": True}, []),
        ("Exit code 1\nThe user said:\nhello", {}, []),
        (
            REFUSED + 'the user said:\nThe user wants to clarify these questions.\n- "A?"\n  Answer: x\n- "B?"\n  (No',
            {},
            ["A? x"],
        ),
    ],
)
def test_words_typed_while_refusing_are_kept(read, text, more, kept):
    assert words(read(ClaudeCode().ask("Go").call().result(text, True, **more).say("OK"))) == [("Go", *kept, "OK")]


def test_answers_are_read_from_the_result_s_text_and_of_no_other_tool(read):
    text = 'User has answered your questions: "Use "x"?"="Yes, "x"", "Where?"="Here". You can now continue.'
    talk = ClaudeCode().ask("Go").call("AskUserQuestion").result(text).call("Read").result(text).say("OK")
    assert words(read(talk)) == [("Go", 'Use "x"? Yes, "x"', "Where? Here", "OK")]


@pytest.mark.parametrize(
    ("text", "more", "answer"),
    [
        ('<teammate-message teammate_id="a">Found it</teammate-message>', {}, "A.\n\nB."),
        ("<system-reminder>x</system-reminder>\nAnother Claude session sent a message:\nHi", {}, "A.\n\nB."),
        ("Done", {"origin": {"kind": "peer"}}, "A.\n\nB."),
        ("Stop hook feedback:\nSave", {}, "A."),
        ('<scheduled-task name="x">Check</scheduled-task>', {}, "A."),
        ("Check the build", {"origin": {"kind": "task-notification", "subkind": "scheduled-trigger"}}, "A."),
        ("Check the build", {"origin": {"kind": "new"}}, "A."),
        ("Check the build", {"promptSource": "system"}, "A."),
    ],
)
def test_messages_of_agents_hooks_and_schedules_are_not_the_persons(read, text, more, answer):
    assert words(read(ClaudeCode().turn("Go", "A.").user(text, **more).call().result().say("B."))) == [("Go", answer)]
    assert words(read(ClaudeCode().ask("Go").call().result().interject(text, **more).say("A."))) == [("Go", "A.")]


@pytest.mark.parametrize(
    ("content", "turn"),
    [
        ("Stop hook feedback is noisy. Why?", ("Stop hook feedback is noisy. Why?",)),
        ([{"type": "image"}], (NO_WORDS,)),
        (
            "Implement the following plan:\nx\nbefore exiting plan mode\n\nUser feedback on this plan: Be brief",
            ("[an approved plan]", "Be brief"),
        ),
    ],
)
def test_a_prompt_in_another_form_starts_a_turn(read, content, turn):
    assert words(read(ClaudeCode().turn("Go", "A.").user(content).say("B."))) == [("Go", "A."), (*turn, "B.")]


def test_a_prompt_joins_an_unanswered_turn_unless_that_was_abandoned(read):
    talk = ClaudeCode().ask("One").call().result().turn("Two", "Both.").ask("Three").wait(3_600).turn("Four", "4")
    assert words(read(talk)) == [("One", "Two", "Both."), ("Three", ""), ("Four", "4")]


def test_a_prompt_that_only_the_queue_notes_is_kept_once(read):
    talk = ClaudeCode().ask("Go").queue("enqueue", content="Taken back").queue("popAll")
    for text in ("<task-notification>\n</task-notification>", "/model", "Docs too", "And tests"):
        talk.queue("enqueue", content=text).say("Looking.").queue("remove").call().result()
    assert words(read(talk.interject("And tests").say("Done."))) == [("Go", "Docs too", "And tests", "Done.")]


def test_a_hook_that_blocks_a_prompt_is_not_quoted(read):
    talk = ClaudeCode().ask("Go").user("Operation stopped by hook: Busy").turn("Now go", "Done.")
    assert words(read(talk)) == [("Go", ""), ("Now go", "Done.")]


def test_a_plan_that_starts_afresh_rewinds_nothing(read):
    talk = ClaudeCode().turn("Plan it", "Here.").under(None)
    talk.user("Implement the following plan:\nx", planContent="x", turnPosition={"turnIndex": 1}).say("Done.")
    assert words(read(talk)) == [("Plan it", "Here."), ("[an approved plan]", "Done.")]


def test_a_rewind_reaches_across_a_compaction(read):
    talk = ClaudeCode().turn("One", "1").turn("Two", "2").compact().turn("Three", "3")
    assert len(read(talk).turns) == 3
    assert words(read(talk.rewind(2).turn("Four", "4"))) == [("One", "1"), ("Four", "4")]


@pytest.mark.parametrize("parent", [None, "never written", "u0", "u1", "u2"])
def test_a_broken_chain_or_a_side_branch_loses_no_turn(read, parent):
    talk = ClaudeCode().ask("One").call().link(type="progress").under("u1").result().say("1").turn("Two", "2")
    talk.under(parent).turn("Three", "3").under("never written").turn("Four", "4")
    assert [turn.answer for turn in read(talk).turns] == ["1", "2", "3", "4"]


def test_two_windows_on_one_conversation_keep_both_branches(read):
    talk = ClaudeCode().turn("One", "1").turn("Left", "L").turn("Left again", "LL")
    talk.under("u1").turn("Right", "R").under("u5").turn("Left once more", "LLL")
    assert [turn.answer for turn in read(talk).turns] == ["1", "L", "LL", "R", "LLL"]


def test_what_a_rewound_turn_hid_stays_hidden(read):
    talk = ClaudeCode().turn("Hi", "Hello.").turn("DB_PASSWORD=Zr8mWq41tHb6", "Set.").rewind(1)
    assert words(read(talk.turn("Try Zr8mWq41tHb6", "OK")))[1] == ("Try [masked]", "OK")


def test_codex_keeps_notes_and_later_replies_and_masks_a_secret_answer(read):
    reply = json.dumps([{"question": "Where?", "answer": "Here"}])
    talk = Codex().ask("Go").choose("Which?", "Other", "user_note: SQLite").choose("Key?", "open sesame", isSecret=True)
    talk.say("Set to open sesame.").ask(f"<send_user_message_question_reply>{reply}</send_user_message_question_reply>")
    talk.say("Moved.").ask("<heartbeat>\nCheck</heartbeat>").say("Nothing new.")
    remarks = ("Which? Other\nSQLite", "Key? [masked]", "Where? Here")
    assert words(read(talk)) == [("Go", *remarks, "Set to [masked].\n\nMoved.")]
    assert words(read(talk.rewind(2))) == [("Go", *remarks[:2], "Set to [masked].")]


def test_gemini_keeps_feedback_on_a_plan_and_a_question_that_is_asked_twice(read):
    rejected = "Plan rejected. User feedback: Smaller\n\nThe plan is stored at: /p"
    talk = Gemini().ask("Go").call("exit_plan_mode", rejected).say("A.").turn("Go", "B.")
    assert words(read(talk)) == [("Go", "Smaller", "A."), ("Go", "B.")]


def test_gemini_reads_a_history_that_it_starts_from_and_no_later_copy(read):
    copy = {"$set": {"messages": Gemini().wait(-9).turn("One", "1").lines[1:]}}
    talk = Gemini().add(**copy).wait(9).add(**copy).turn("Two", "2").add(**copy)
    assert words(read(talk)) == [("One", "1"), ("Two", "2")]


def test_a_rollout_continues_the_part_of_an_earlier_file_that_was_not_rewound(tmp_path):
    name, first = "01a2d658-f1c4-7743-99a6-cf9625fcfff8", Codex().turn("One", "1")
    base = {"thread_id": name, "end_byte_offset": len(first.data())}
    for folder in ("archived_sessions", "sessions/2027/01/02"):
        (tmp_path / folder).mkdir(parents=True)
    earlier = tmp_path / f"archived_sessions/rollout-1-{name}.jsonl.zst"
    earlier.write_bytes(zstd.compress(first.turn("Rewound", "2").data()))
    path, talk = tmp_path / "sessions/2027/01/02/rollout-2.jsonl", Codex(id="fork", history_base=base).wait(60)
    path.write_bytes(talk.turn("Three", "3").data())
    found, bookmark = read_on(path, "codex", {})
    assert found == read_transcript(path, "codex")
    assert (found.id, words(found), found.unread_lines) == ("fork", [("One", "1"), ("Three", "3")], 0)
    assert read_on(path, "codex", bookmark)[0].turns_before == 1
    earlier.unlink()
    assert read_transcript(path, "codex").unread_lines == 1 and read_on(path, "codex", bookmark)[0].turns_before == 0


def test_a_rollout_that_was_rewound_to_its_first_prompt_begins_when_the_earlier_file_did(tmp_path):
    name, first = "01a2d658-f1c4-7743-99a6-cf9625fcfff8", Codex()
    base = {"thread_id": name, "end_byte_offset": len(first.data())}
    (earlier := tmp_path / f"rollout-1-{name}.jsonl").write_bytes(first.turn("Rewound", "1").data())
    lines = Codex(history_base=base).wait(60).turn("Two", "2").lines
    lines[0]["timestamp"] = lines[1]["timestamp"]
    (path := tmp_path / "rollout-2.jsonl").write_text("".join(json.dumps(one) + "\n" for one in lines))
    assert read_transcript(path, "codex").started_at <= read_transcript(earlier, "codex").started_at


def test_a_compressed_transcript_reads_like_a_plain_one(read, tmp_path):
    talk, path = Codex().turn("One", "1"), tmp_path / "rollout-1.jsonl.zst"
    path.write_bytes(zstd.compress(talk.data()))
    assert read_transcript(path, "codex") == read(talk) == read_on(path, "codex", {})[0]
    assert read_opening(path, "codex").project == "/p"
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InvalidInput, match=r"rollout-1\.jsonl\.zst. is damaged"):
        read_transcript(path, "codex")


def test_a_decompression_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(transcript_files, "_UNPACKED_BYTES", 2**20)
    (path := tmp_path / "rollout-1.jsonl.zst").write_bytes(zstd.compress(b"\n" * 2**21))
    with pytest.raises(InvalidInput, match="unpacks to over 200 times its size"):
        read_transcript(path, "codex")
