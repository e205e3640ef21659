"""Mentions and relations."""

from contract_tests.samples import AWKWARD_TEXTS, entity, make, moment, relation, write
from memport.ports import Adr, Episode, Memory, Mention, Mentions, OneOf, Skill

A, B, C = entity(1), entity(2), entity(3)
RECORDS = [make(record_type, 1) for record_type in (Adr, Episode, Memory, Skill)]
MEMORY = RECORDS[2]


async def mentions_are_found_sorted_from_either_end(engine):
    async with engine.library() as store:
        mentions = sorted([*(Mention(record.id, A.id) for record in RECORDS), Mention(MEMORY.id, B.id)])
        await write(store, A, B, C, *RECORDS, linked=set(mentions))
        assert await store.graph.mentions() == await store.graph.mentions([A.id, MEMORY.id]) == mentions
        assert await store.graph.mentions([MEMORY.id]) == [Mention(MEMORY.id, A.id), Mention(MEMORY.id, B.id)]
        assert await store.graph.mentions([B.id, C.id, entity(9).id]) == [Mention(MEMORY.id, B.id)]
        assert await store.graph.mentions([]) == []


async def a_mention_linked_twice_stays_single(engine):
    async with engine.library() as store:
        mention = Mention(MEMORY.id, A.id)
        await write(store, A, MEMORY, linked={mention})
        await write(store, linked={mention})
        assert await store.graph.mentions() == [mention]
        assert await store.memories.count([Mentions(A.id)]) == 1


async def unlinking_comes_before_linking(engine):
    async with engine.library() as store:
        to_a, to_b = Mention(MEMORY.id, A.id), Mention(MEMORY.id, B.id)
        await write(store, A, B, MEMORY, linked={to_a, to_b})
        await write(store, unlinked={to_a, to_b}, linked={to_b})
        assert await store.graph.mentions() == [to_b]
        assert await store.memories.count([Mentions(A.id)]) == 0


async def the_mentions_condition_combines_with_order_and_filters(engine):
    async with engine.library() as store:
        memories = [make(Memory, n, created_at=moment(n), archived=n == 3) for n in range(5)]
        await write(
            store, A, *memories, RECORDS[0], linked={Mention(one.id, A.id) for one in [*memories[:4], RECORDS[0]]}
        )
        where = [Mentions(A.id), OneOf("archived", [False])]
        assert list(await store.memories.find(where, newest="created_at", limit=2)) == [memories[2], memories[1]]
        assert await store.memories.count(where) == 3
        assert list(await store.adrs.find(where)) == [RECORDS[0]]
        assert list(await store.skills.find(where)) == list(await store.memories.find([Mentions(B.id)])) == []


async def relations_keep_every_field_and_are_found_both_ways(engine):
    async with engine.library() as store:
        outgoing = [relation(n, A, B, text=text, everything=True) for n, text in enumerate(AWKWARD_TEXTS)]
        loop = relation(99, C, C)
        await write(store, A, B, C, *outgoing, loop)
        assert list(await store.graph.relations.find([OneOf("from_id", [A.id])])) == outgoing
        assert list(await store.graph.relations.find([OneOf("to_id", [A.id, C.id])])) == [loop]
        assert list(await store.graph.relations.page(outgoing[-1].id, 5)) == [loop]


async def a_relation_is_replaced_or_deleted_by_id(engine):
    async with engine.library() as store:
        await write(store, A, B, relation(1, A, B, everything=True), relation(2, B, A))
        await write(store, relation(1, A, B), deleted={relation(2, B, A).id})
        assert list(await store.graph.relations.find()) == [relation(1, A, B)]


async def edges_outlive_a_put_of_either_end(engine):
    async with engine.library() as store:
        await write(store, A, B, MEMORY, relation(1, A, B), linked={Mention(MEMORY.id, A.id)})
        await write(store, entity(1, "renamed"), make(Memory, 1, "edited"))
        assert await store.graph.mentions([A.id]) == [Mention(MEMORY.id, A.id)]
        assert await store.graph.relations.count() == 1


async def edges_go_with_a_deleted_record_or_entity(engine):
    async with engine.library() as store:
        mentions = {Mention(record.id, one.id) for record in RECORDS[1:3] for one in (A, B)}
        await write(store, A, B, C, *RECORDS, relation(1, A, B), relation(2, C, A), relation(3, B, C), linked=mentions)
        await write(store, deleted={MEMORY.id, A.id})
        assert await store.graph.mentions() == [Mention(RECORDS[1].id, B.id)]
        assert list(await store.graph.relations.find()) == [relation(3, B, C)]
