"""A conversation's later turns, which are parts of it."""

import pytest
from attrs import evolve

from memport.domain.model import turns
from memport.domain.model.records import CONVERSATION, Episode
from tests.support.machines import edit, file_of, open_machines

pytestmark = pytest.mark.anyio

NOON = "2026-12-20T12:00:00.000000000Z"


async def begin(machine, title="Pick a queue"):
    async def work(uow):
        episode = Episode(**uow.draft(), title=title, content="Asked: Which?", source=CONVERSATION, occurred_at=NOON)
        return uow.add(evolve(episode, id=uow.new_id("episode"))).id

    return await machine.library.write(work)


async def go_on(machine, key, number):
    whole = await machine.record(key)

    async def work(uow):
        turn = turns.part_of(whole, uow.draft() | {"turn": number, "content": "Asked: Why?", "occurred_at": NOON})
        return uow.add(evolve(turn, id=uow.new_id("episode"))).id

    return await machine.library.write(work)


def in_episodes(folder):
    return sorted(
        one.relative_to(folder / "episodes").as_posix() for one in folder.glob("episodes/**/*") if one.name[0] != "."
    )


async def test_turns_lie_in_a_folder_that_is_named_as_their_conversation_is(a, b, notes):
    key = await begin(a)
    second = await go_on(a, key, 2)
    assert {one: move.change for one, move in (await a.sync(notes)).pushed.items()} == {key: "added"}
    await b.sync(notes)
    assert await b.snapshot() == await a.snapshot()
    edit(file_of(notes, key), "# Pick a queue", "# Pick Kafka")
    await b.sync(notes)
    third, name = await go_on(a, key, 3), f"pick-kafka-{key[8:14]}"
    assert list((await a.sync(notes)).pushed) == [key]
    assert in_episodes(notes) == [name, f"{name}.md", f"{name}/002-{second[8:14]}.md", f"{name}/003-{third[8:14]}.md"]
    await a.tools("forget", id=key, hard=True)
    assert list((await a.sync(notes)).pushed) == [key] and in_episodes(notes) == []


async def test_deleting_a_conversations_files_is_one_loss_and_putting_its_file_back_restores_all(a, notes):
    await a.tools.remember("Pears keep.")
    key = await begin(a)
    paths = [key] + [await go_on(a, key, number) for number in range(2, 14)]
    await a.sync(notes)
    paths = [file_of(notes, one) for one in paths]
    data = paths[0].read_bytes()
    for path in paths:
        path.unlink()
    await a.sync(notes)
    assert await a.live("episode") == []
    paths[0].write_bytes(data)
    await a.sync(notes)
    assert len(await a.live("episode")) == 13 and all(path.exists() for path in paths)


CHANGES = {
    "deleted": (lambda one, key: one.tools("forget", id=key, hard=True), None),
    "archived": (lambda one, key: one.tools("forget", id=key), (True, None)),
    "moved": (lambda one, key: one.move("shop", key), (False, "shop")),
}


@pytest.mark.parametrize("order", ["ab", "ba", "af bf af", "bf af bf"])
@pytest.mark.parametrize("change", CHANGES)
async def test_a_turn_follows_what_a_side_that_had_not_seen_it_did_to_its_conversation(a, b, notes, change, order):
    places, (act, expected) = {"a": a, "b": b, "f": notes}, CHANGES[change]
    key = await begin(a)
    second = await go_on(a, key, 2)
    await a.sync(notes)
    await b.sync(notes)
    third = await go_on(b, key, 3)
    await act(a, key)
    for one, other in order.split():
        assert (await places[one].sync(places[other])).notes == []
    assert await a.snapshot() == await b.snapshot()
    records = [await a.record(one) for one in (key, second, third)]
    assert [one and (one.archived, one.project) for one in records] == [expected] * 3


async def test_a_turn_comes_back_with_its_conversation_unless_it_was_archived_since(tmp_path):
    async with open_machines(tmp_path, [0, 0, 0]) as (a, b, c):
        key = await begin(a)
        await a.sync(b)
        await a.tools("forget", id=key)
        await a.sync(c)
        await a.tools("restore", id=key)
        turn = await go_on(b, key, 2)
        await b.sync(c)
        assert (await b.record(turn)).archived
        await a.sync(b)
        assert len(await a.live("episode")) == len(await b.live("episode")) == 2
        await b.tools("forget", id=turn)
        for one in (a, c):
            await one.sync(b)
            assert [episode.id for episode in await one.live("episode")] == [key]


async def test_a_turn_is_not_admitted_to_a_conversation_that_has_left_the_synced_project(a, b):
    key = await begin(a)
    await a.sync(b, project="everywhere")
    await a.move("shop", key)
    turn = await go_on(b, key, 2)
    await a.sync(b, project="everywhere")
    assert await a.record(turn) is None and (await b.record(turn)).conversation_id == key
