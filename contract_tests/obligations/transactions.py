"""Commits, the revision and the log."""

import asyncio
import sys
from contextlib import ExitStack
from unittest import mock

import pytest
from attrs import evolve

from contract_tests.samples import LONE_SURROGATE, embedding, entity, make, relation, write
from memport.ports import LOG_LENGTH, RECORD_TYPES, Batch, Commit, Conflict, Head, Memory, Mention, Rollback, Skill

MEMORY = make(Memory, 1)


async def each_commit_advances_the_head_by_one(engine):
    async with engine.library() as store:
        assert await store.bulk.head() == Head()
        await write(store, MEMORY, last_adr_number=7)
        second = await write(store, MEMORY)
        assert await store.bulk.head() == Head(2, second.token, 7)


async def a_commit_on_a_stale_revision_conflicts_and_changes_nothing(engine):
    async with engine.library() as store:
        stale = Batch(await store.bulk.head(), clear=True, last_adr_number=5)
        stale.put(make(Memory, 2))
        first = await write(store, MEMORY)
        with pytest.raises(Conflict):
            await store.bulk.commit(stale)
        assert (list(await store.memories.find()), await store.bulk.head()) == ([MEMORY], first.head)


async def a_commit_on_a_revision_yet_to_come_conflicts(engine):
    async with engine.library() as store:
        with pytest.raises(Conflict):
            await store.bulk.commit(Batch(Head(1), records={MEMORY.id: MEMORY}))
        assert await store.bulk.head() == Head()


async def a_batch_deletes_before_it_puts(engine):
    async with engine.library() as store:
        ties = {"linked": {Mention(MEMORY.id, entity(1).id)}, "embeddings": {MEMORY.id: embedding([1, 2])}}
        again, loop = make(Memory, 1, "again"), relation(1, entity(1), entity(1))
        await write(store, MEMORY, entity(1), loop, **ties)
        await write(store, again, entity(1), loop, deleted={MEMORY.id, entity(1).id, loop.id}, **ties)
        assert (list(await store.memories.find()), list(await store.graph.relations.find())) == ([again], [loop])
        assert await store.memories.embeddings([MEMORY.id]) == ties["embeddings"]
        assert set(await store.graph.mentions()) == ties["linked"]


async def a_commit_that_fails_midway_leaves_nothing(engine):
    """A lone surrogate must be refused, which makes it a way to fail any driver's commit."""
    async with engine.library() as store:
        first = await write(store, MEMORY)
        for unstorable in (make(Memory, 3, content=LONE_SURROGATE), make(Skill, 3, tags=(LONE_SURROGATE,))):
            with pytest.raises(Exception):  # noqa: B017, since any refusal will do.
                await write(store, entity(1), make(Memory, 2), unstorable, deleted={MEMORY.id})
        assert (list(await store.memories.find()), await store.entities.count()) == ([MEMORY], 0)
        assert await store.bulk.head() == first.head


async def rollback_drops_the_writes_and_returns_its_payload(engine):
    async def rehearse(batch):
        batch.put(MEMORY)
        raise Rollback({"created": 1})

    async def fail(batch):
        batch.put(MEMORY)
        raise KeyError

    async with engine.library() as store:
        assert await store.transaction(rehearse) == {"created": 1}
        with pytest.raises(KeyError):
            await store.transaction(fail)
        assert (await store.memories.count(), await store.bulk.head()) == (0, Head())


async def of_racing_writers_exactly_one_wins(engine):
    async with engine.library() as store:
        for round_number in range(1, 4):
            head = await store.bulk.head()
            batches = [Batch(head) for _ in range(8)]
            for n, batch in enumerate(batches):
                batch.put(make(Memory, round_number * 100 + n))
            outcomes = await asyncio.gather(*map(store.bulk.commit, batches), return_exceptions=True)
            assert sorted(type(outcome).__name__ for outcome in outcomes) == ["Conflict"] * 7 + ["NoneType"]
            assert await store.bulk.head() == batches[outcomes.index(None)].head
            assert await store.memories.count() == round_number


async def a_reader_never_sees_half_a_commit(engine):
    """Once any part of a commit has been seen, every later read sees its own part whole."""
    async with engine.library() as store:
        memories, hub = [evolve(MEMORY, id=f"memory:{n:020}") for n in range(300)], entity(1)
        keys = [memory.id for memory in memories]
        # Each gives the share of its part that is there.
        readers = {
            "the head": lambda: _share(store.bulk.head(), lambda head: head.revision),
            "the log": lambda: _share(store.bulk.log(1, 1), len),
            "the rows": lambda: _share(store.memories.count(), lambda count: count / len(keys)),
            "the vectors": lambda: _share(store.memories.embeddings(keys), lambda found: len(found) / len(keys)),
            "the mentions": lambda: _share(store.graph.mentions(), lambda found: len(found) / len(keys)),
            "the relations": lambda: _share(store.graph.relations.count(), int),
        }
        ties = {"linked": {Mention(key, hub.id) for key in keys}, "embeddings": dict.fromkeys(keys, embedding([1, 2]))}
        writing = asyncio.ensure_future(write(store, hub, relation(1, hub, hub), *memories, **ties))

        async def watch(first):
            while not (share := await readers[first]()) and not writing.done():
                await asyncio.sleep(0)
            for part, read in readers.items() if share else ():
                assert (share, await read()) == (1, 1), f"{first} showed the commit before {part} did"

        await asyncio.gather(writing, *map(watch, readers))


async def _share(reading, measure):
    return measure(await reading)


async def clear_empties_the_library_before_the_batch_writes(engine):
    async with engine.library() as store:
        records = [make(record_type, 1) for record_type in RECORD_TYPES.values()]
        ties = {"linked": {Mention(MEMORY.id, entity(1).id)}, "embeddings": {MEMORY.id: embedding([1, 2])}}
        await write(store, *records, relation(1, entity(1), entity(1)), last_adr_number=4, **ties)
        batch = await write(store, make(Memory, 1, "again"), clear=True)
        assert [one for kind in RECORD_TYPES for one in await store.records(kind).find()] == [make(Memory, 1, "again")]
        assert (await store.graph.mentions(), await store.graph.relations.count()) == ([], 0)
        assert await store.memories.embeddings([MEMORY.id]) == {}
        assert await store.bulk.head() == Head(2, batch.token, 4)


async def the_log_names_what_each_commit_touched(engine):
    async with engine.library() as store:
        tokens = [
            (await write(store, MEMORY)).token,
            (await write(store, last_adr_number=1)).token,
            (await write(store, deleted={MEMORY.id})).token,
            (await write(store, clear=True)).token,
        ]
        touched = [(MEMORY.id,), (), (MEMORY.id,), None]
        expected = [Commit(n + 1, tokens[n], touched[n]) for n in range(4)]
        assert await store.bulk.log(0, 10) == expected
        assert await store.bulk.log(2, 2) == expected[1:3]
        assert await store.bulk.log(5, 10) == []


async def the_log_keeps_exactly_the_latest_commits(engine):
    """A shorter `LOG_LENGTH` is tried first, which saves time. A driver that does not follow it gets the real one."""
    real, short = LOG_LENGTH, 1_020
    async with engine.library() as store:

        async def kept_after(last):
            for revision in range((await store.bulk.head()).revision, last):
                await store.bulk.commit(Batch(Head(revision), last_adr_number=revision))
            return [commit.revision for commit in await store.bulk.log(0, 2 * real)]

        with ExitStack() as patches:
            for module in [
                one for one in sys.modules.values() if getattr(one, "__dict__", {}).get("LOG_LENGTH") is real
            ]:
                patches.enter_context(mock.patch.object(module, "LOG_LENGTH", short))
            kept = await kept_after(short + 3)
        length = real if len(kept) == short + 3 else short
        kept = await kept_after(length + 3)
        assert (kept[:1], len(kept), kept == sorted(set(kept))) == ([4], length, True)


async def commits_outlive_the_connection(engine):
    async with engine.library() as store:
        batch = await write(store, MEMORY, embeddings={MEMORY.id: embedding([1, 2])})
    async with engine.library() as store:
        assert (list(await store.memories.find()), await store.bulk.head()) == ([MEMORY], batch.head)
        assert await store.memories.embeddings([MEMORY.id]) == {MEMORY.id: embedding([1, 2])}
