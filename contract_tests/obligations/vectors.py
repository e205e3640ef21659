"""Stored vectors, and ranking by them."""

import numpy as np

from contract_tests.samples import embedding, ids, make, write
from memport.ports import RECORD_TYPES, Memory, OneOf, Skill

EAST = np.array([1, 0], np.float32)


async def vectors_come_back_bit_for_bit_in_order(engine):
    async with engine.library() as store:
        stored = embedding(*([n, 1e-40, -0.0, 3e38, 1 / 3] for n in range(12)))
        for kind, record_type in RECORD_TYPES.items():
            record, bare = make(record_type, 1), make(record_type, 2)
            await write(store, record, bare, embeddings={record.id: stored})
            found = await store.records(kind).embeddings([record.id, bare.id])
            assert found == {record.id: stored}
            assert found[record.id].to_bytes() == stored.to_bytes()


async def vectors_are_replaced_whole_or_removed(engine):
    async with engine.library() as store:
        one, two = make(Memory, 1), make(Memory, 2)
        await write(store, one, two, embeddings={one.id: embedding([1, 2], [3, 4]), two.id: embedding([5, 6])})
        wider = embedding([7, 8, 9], model="other")
        await write(store, embeddings={one.id: wider, two.id: None})
        assert await store.memories.embeddings([one.id, two.id]) == {one.id: wider}


async def vectors_outlive_a_put_and_go_with_a_delete(engine):
    async with engine.library() as store:
        memory = make(Memory, 1)
        await write(store, memory, embeddings={memory.id: embedding([1, 2])})
        await write(store, make(Memory, 1, archived=True))
        assert await store.memories.embeddings([memory.id]) == {memory.id: embedding([1, 2])}
        await write(store, deleted={memory.id})
        assert await store.memories.embeddings([memory.id]) == {}


async def nearest_ranks_by_the_best_cosine_then_by_id(engine):
    async with engine.library() as store:
        rows = [[[-1, 0]], [[100, 100]], [[0, 1], [0.5, 0.01]], [[3, 1]], [[3, 1]]]
        memories = [make(Memory, n) for n in range(len(rows))]
        await write(
            store,
            *memories[::-1],
            embeddings={one.id: embedding(*own) for one, own in zip(memories, rows, strict=True)},
        )
        expected = ids(memories[n] for n in (2, 3, 4, 1, 0))
        assert await store.memories.nearest("model", EAST, (), 10) == expected
        assert await store.memories.nearest("model", EAST, (), 2) == expected[:2]


async def nearest_leaves_out_rows_without_a_comparable_vector(engine):
    async with engine.library() as store:
        fit, bare, foreign, wide, skill = *(make(Memory, n) for n in range(4)), make(Skill, 1)
        vectors = {
            fit.id: embedding([0, 1]),
            foreign.id: embedding([1, 0], model="other"),
            wide.id: embedding([1, 0, 0]),
            skill.id: embedding([1, 0]),
        }
        await write(store, fit, bare, foreign, wide, skill, embeddings=vectors)
        assert await store.memories.nearest("model", EAST, (), 10) == [fit.id]


async def nearest_filters_before_it_limits(engine):
    async with engine.library() as store:
        near, far = make(Memory, 1, archived=True), make(Memory, 2)
        await write(store, near, far, embeddings={near.id: embedding([1, 0]), far.id: embedding([0, 1])})
        assert await store.memories.nearest("model", EAST, [OneOf("archived", [False])], 1) == [far.id]
