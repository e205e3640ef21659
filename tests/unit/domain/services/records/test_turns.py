"""A conversation is one episode to its readers, and a record for each turn to the store."""

import json

import pytest

from memport.adapters.importers.chats.conversation import Conversation, Turn
from memport.adapters.importers.chats.episodes import episode_fields, later_turns
from memport.domain.model import times
from memport.domain.model.errors import InvalidInput
from tests.support.commands import send

pytestmark = pytest.mark.anyio

START = "2026-12-18T23:30:00.000000000Z"
SETTLED = Turn("no, invoices round half to even", "Switched rounding.", times.later(START, 3_600))


def turn(number, seconds=None):
    return Turn(f"Step {number}, please", f"Done with step {number}.", times.later(START, seconds or 60 * number))


def chat(count=30, *more):
    return [*(turn(number) for number in range(1, count + 1)), *more]


async def capture(tools, turns, start=0, name="one"):
    """As the hook sends the turns from `start` on."""
    held = Conversation(
        client="codex", id=name, started_at=turns[0].at, last_at=START, turns=tuple(turns[start:]), turns_before=start
    )
    sent = episode_fields(held) | {"turns": list(later_turns(held)), "turn_count": None if start else len(turns)}
    caller = {"library_id": tools.library, "checkout": tools.checkout}
    return sent["id"], await send(tools.harness.memport, "capture", caller, **sent)


def transcript(path, turns):
    def lines(one):
        yield {"type": "session_meta", "payload": {"id": "one"}}
        for role, text in (("user", one.question), ("assistant", one.answer)):
            message = {"type": "message", "role": role, "content": [{"text": text}]}
            yield {"type": "response_item", "timestamp": one.at, "payload": message}

    path.write_text("".join(json.dumps(x) + "\n" for one in turns for x in lines(one)))
    return path


async def imported(tools, folder, turns, **more):
    return await tools("import_library", bundle_path=str(transcript(folder / "rollout-one.jsonl", turns)), **more)


async def stored(tools):
    store = await tools.harness.memport.libraries.open(tools.library).store()
    return sorted(await store.episodes.find([]), key=lambda one: one.turn or 1)


async def offer(tools, prompt, given=(), caller=None, **more):
    more = {"client": "codex", "conversation_id": "two", "task": "f" * 128} | more
    return await send(tools.harness.memport, "offer", caller, prompt=prompt, given=given, **more)


async def test_every_turn_is_kept_and_found_with_its_time_in_one_episode(tools):
    key, _ = await capture(tools, [*chat(20), SETTLED, *(turn(number, 4_000 + number) for number in range(22, 60))])
    (listed,) = await tools("list_episodes")
    assert listed["id"] == key and "Turns left out: 38." in listed["content"] and "step 59" in listed["content"]
    assert [row["id"] for row in await tools("recall")] == [key]
    found, *_ = await tools("recall", query="invoices round half to even", since="2026-12-19")
    assert (found["id"], found["turn"], found["date"]) == (key, 21, "2026-12-19T00:30:00.000Z")
    assert found["excerpt"] == "Asked: no, invoices round half to even\nConcluded: Switched rounding."
    whole = await tools("get_record", id=key)
    assert (whole["turns"], whole["content"].count("Concluded: "), whole["memories"]) == (59, 59, [])
    rest = await tools("get_record", id=key, turn=21)
    assert rest["content"].startswith(f"Turn 21, 2026-12-19T00:30:00Z\n{found['excerpt']}\n\nTurn 22, ")


async def test_a_new_turn_writes_only_itself_and_the_episodes_date(tools):
    key, _ = await capture(tools, chat())
    store, revision = await tools.harness.memport.libraries.open("main").store(), await tools.revision()
    assert await capture(tools, chat(), 29) == await capture(tools, chat()) == (key, "captured")
    assert await tools.revision() == revision
    await capture(tools, chat(31), 29)
    (commit,) = await store.bulk.log(revision + 1, 10)
    assert {one for one in commit.ids if one.startswith("episode")} == {key, (await stored(tools))[-1].id}
    assert "Concluded: Done with step 31. Concluded: Done with step 30." in await tools("get_briefing")


async def test_turns_that_do_not_join_on_are_refused_until_all_are_sent(tools):
    assert (await capture(tools, chat(5), 3))[1] == "behind"
    await capture(tools, chat(2))
    assert (await capture(tools, chat(5), 3))[1] == "behind"
    assert len(await stored(tools)) == 2


@pytest.mark.parametrize("is_imported", [False, True])
async def test_rewound_turns_go_and_an_older_copy_takes_none_away(tools, tmp_path, is_imported):
    await capture(tools, chat(5))
    await imported(tools, tmp_path, chat(3))
    assert len(await stored(tools)) == 5
    await (imported(tools, tmp_path, chat(2, SETTLED)) if is_imported else capture(tools, chat(2, SETTLED)))
    await imported(tools, tmp_path, chat(5))
    assert [one.content.split(",")[0] for one in await stored(tools)] == ["Asked: Step 1", "Asked: Step 2", "Asked: no"]


async def steps(tools):
    """The number of each stored turn, and that in its question."""
    current = (one for one in await stored(tools) if not one.version_of)
    return [(one.turn or 1, int(one.content.split(",")[0].split()[-1])) for one in current]


@pytest.mark.parametrize("is_imported", [False, True])
@pytest.mark.parametrize(("held", "lost"), [(1, 1), (4, 4), (5, 2)])
async def test_a_transcript_that_lacks_its_beginning_takes_no_turn_away(tools, tmp_path, is_imported, held, lost):
    def read(turns):
        return imported(tools, tmp_path, turns) if is_imported else capture(tools, turns)

    key, _ = await capture(tools, chat(held))
    before = await stored(tools)
    for turns in (chat(7)[lost:], chat(7), chat(7)[lost:]):
        await read(turns)
        assert await steps(tools) == [(number, number) for number in range(1, 8)]
    head, *others = await stored(tools)
    assert (head.id, head.title, head.occurred_at) == (key, before[0].title, before[0].occurred_at)
    assert others[: held - 1] == before[1:]


async def test_a_transcript_that_lacks_its_beginning_grows_and_is_rewound_like_any(tools):
    await capture(tools, chat(3))
    await capture(tools, chat(5)[3:])
    assert (await capture(tools, chat(6)[3:], 1))[1] == "captured"
    assert await steps(tools) == [(number, number) for number in range(1, 7)]
    await tools("forget", id=(await stored(tools))[2].id, hard=True)
    await capture(tools, [turn(4), turn(9)])
    assert await steps(tools) == [(1, 1), (2, 2), (4, 4), (5, 9)]


@pytest.mark.parametrize("files", [[chat(3), chat(6)[3:]], [chat(6)], [chat(3)]])
async def test_a_beginning_that_turns_up_later_goes_before_the_stored_turns(tools, tmp_path, files):
    await capture(tools, chat(6)[3:])
    (folder := tmp_path / "chats").mkdir()
    for number, turns in enumerate(files):
        transcript(folder / f"rollout-{number}.jsonl", turns)
    await tools("import_library", bundle_path=str(folder))
    assert await steps(tools) == [(number, number) for number in range(1, 7)]
    await capture(tools, chat(7)[3:])
    assert await steps(tools) == [(number, number) for number in range(1, 8)]


async def test_deleting_a_conversation_names_the_record_that_quotes_a_later_turn(tools):
    key, _ = await capture(tools, chat(2, SETTLED))
    quoting = await tools.remember(f"From the chat: {(await stored(tools))[-1].content}")
    assert (await tools.reply("forget", id=key, hard=True)).notes == [f"The same text is still in {quoting}."]


async def test_a_turn_that_was_edited_or_deleted_stays_so(tools, tmp_path):
    key, _ = await capture(tools, chat(4))
    _, second, third, _ = await stored(tools)
    await send(tools.harness.memport, "edit_record", id=second.id, texts={"content": "Mine"})
    await tools("forget", id=third.id, hard=True)
    await capture(tools, chat(5))
    await imported(tools, tmp_path, chat(6))
    content = (await tools("get_record", id=key))["content"]
    assert [f"step {number}" in content for number in range(1, 7)] == [True, False, False, True, True, True]
    assert "Mine" in content


async def test_turns_are_archived_restored_moved_and_deleted_with_their_conversation(tools, tmp_path):
    key, _ = await capture(tools.in_project("example.com/shop"), chat(2, SETTLED))
    last = (await stored(tools))[-1].id
    await tools("forget", id=key)
    assert await tools("recall", query="invoices") == [] and "Restore it first" in await tools.refusal(
        "restore", id=last
    )
    await tools("restore", id=key)
    assert (await tools("recall", query="invoices"))[0]["turn"] == 3
    with pytest.raises(InvalidInput, match=f"is a turn of {key}"):
        await send(tools.harness.memport, "edit_record", id=last, texts={"project": "everywhere"})
    await send(tools.harness.memport, "edit_record", id=key, texts={"project": "everywhere"})
    assert [(one.project, one.archived) for one in await stored(tools)] == [(None, False)] * 3
    await tools("forget", id=key, hard=True)
    assert (await imported(tools, tmp_path, chat(2, SETTLED, turn(4, 5_000))))["left_deleted"] == 1
    assert await stored(tools) == []


async def test_deleting_a_conversation_keeps_out_no_other_that_begins_alike(tools, tmp_path):
    await tools("forget", id=(await capture(tools, chat(1), name="other"))[0], hard=True)
    assert (await imported(tools, tmp_path, chat(3)))["created"] == 1


async def test_an_import_fills_out_an_episode_that_had_only_its_first_and_latest_turns(tools, tmp_path):
    key, _ = await capture(tools, [Turn("Step 1, please", "Turns left out: 28", START)])
    counts = [await imported(tools, tmp_path, chat()) for _ in range(2)]
    assert [(one["created"], one["updated"], one["skipped"]) for one in counts] == [(0, 1, 0), (0, 0, 1)]
    whole = await tools("get_record", id=key)
    assert whole["turns"] == 30 and "left out" not in whole["content"]


async def test_a_bundle_has_one_episode_with_all_the_text_and_gives_the_turns_back(tools):
    await capture(tools, chat(3))
    await capture(tools, chat(3), name="alike")
    bundle, other = await tools.bundle(since="2026-12-01"), tools.in_library("other")
    assert [one["content"].count("Concluded: ") for one in bundle["episodes"]] == [3, 3]
    assert [(await other("import_library", bundle=bundle))["created"] for _ in range(2)] == [2, 0]
    assert set(await stored(other)) == set(await stored(tools))
    bundle["episodes"][0]["content"] = "Edited in the bundle"
    await (third := tools.in_library("third"))("import_library", bundle=bundle)
    assert (await third("get_record", id=bundle["episodes"][0]["ref"]))["content"] == "Edited in the bundle"


async def test_a_hook_gives_each_passage_once_whatever_the_briefing_listed(tools):
    other = Turn("staging resets every Sunday night", "Noted.", times.later(START, 3_700))
    key, _ = await capture(tools, chat(3, SETTLED, other, turn(6, 4_000), turn(7, 4_100)))
    briefing = await send(tools.harness.memport, "get_briefing")
    first = await offer(tools, "invoices round half to even", briefing.given)
    assert key in briefing.text and f"Switched rounding. ({key}, turn 4, 2026-12-19T00:30Z)" in first.text
    assert (await offer(tools, "invoices round half to even", first.given)).text == ""
    assert "Sunday night" in (await offer(tools, "staging resets every Sunday", first.given)).text


async def test_a_memory_that_the_briefing_cut_comes_whole_at_a_prompt_and_no_other_comes_again(tools):
    await tools.remember("Invoices round half to even. " * 15 + "Ask finance first.", importance=1)
    await tools.remember("Staging resets every Sunday night.", importance=1)
    briefing = await send(tools.harness.memport, "get_briefing")
    assert "Ask finance" in (await offer(tools, "invoices round half to even", briefing.given)).text
    assert "Ask finance" not in briefing.text
    assert (await offer(tools, "staging resets every Sunday night", briefing.given)).text == ""


async def test_a_conversation_is_given_its_own_turns_only_once_a_compaction_has_dropped_them(tools):
    await capture(tools, chat(3, SETTLED))
    for compacted_at, is_given in ((None, False), (START, False), ("2026-12-19T01:00:00Z", True)):
        found = await offer(tools, "invoices round half to even", conversation_id="one", compacted_at=compacted_at)
        assert ("Switched rounding" in found.text) == is_given


async def test_a_correction_brings_a_reminder_with_the_memory_that_it_may_replace(tools):
    old = await tools.remember("We install the web packages with npm here")
    prompt = "No, we install the web packages with pnpm here"
    *shown, line = (await offer(tools, prompt)).text.splitlines()
    assert "save_memory" in line and f"supersedes: {old}" in line and old in "".join(shown)
    assert (await offer(tools, "From now on, always answer in French")).text.endswith("save_memory.")
    assert "save_memory" not in (await offer(tools, prompt, caller={"read_only": True})).text
    assert "save_memory" not in (await offer(tools, "Install the web packages")).text
