"""Commits, the revision and the log."""

import asyncio

import pytest
from attrs import evolve

from contract_tests.samples import embedding, entity, make, relation, write
from memport.ports import RECORD_TYPES, Batch, Commit, Conflict, Head, Memory, Mention, Rollback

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


async def a_commit_that_fails_midway_leaves_nothing(engine):
    async with engine.library() as store:
        first = await write(store, MEMORY)
        unstorable = make(Memory, 3, content="half a pair: \ud800")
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
    async with engine.library() as store:
        writing = asyncio.ensure_future(write(store, *(evolve(MEMORY, id=f"memory:{n:020}") for n in range(600))))
        seen = set()
        while not writing.done():
            seen.add(await store.memories.count())
            await asyncio.sleep(0)
        await writing
        assert seen <= {0, 600}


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


async def commits_outlive_the_connection(engine):
    async with engine.library() as store:
        batch = await write(store, MEMORY, embeddings={MEMORY.id: embedding([1, 2])})
    async with engine.library() as store:
        assert (list(await store.memories.find()), await store.bulk.head()) == ([MEMORY], batch.head)
        assert await store.memories.embeddings([MEMORY.id]) == {MEMORY.id: embedding([1, 2])}
