"""The table that sync needs."""

import pytest

from contract_tests.samples import LONE_SURROGATE, entity, lineage, make, put_lineages, relation, write
from memport.ports import Batch, Conflict, Head, Memory

MEMORY = make(Memory, 1)


async def _all(store):
    return list(await store.bulk.lineages.page(None, 100))


async def lineages_come_back_exactly_in_the_order_asked(engine):
    texts = ["", "\x00\x01\x02", '{"b": 1e22, "a": -0.0}', "é e\u0301 🚨 ' \\", "memory:one", "long " * 20_000]
    rows = [lineage(f"memory:{n}", text) for n, text in enumerate(texts)][::-1]
    async with engine.library() as store:
        await put_lineages(store, *rows, items=[MEMORY])
    async with engine.provider() as provider:
        table = (await provider.open("main")).bulk.lineages
        assert list(await table.get([lineage("memory:none").id, MEMORY.id, *(row.id for row in rows)])) == rows
        assert (list(await table.get([])), await table.count()) == ([], len(rows))


async def lineages_are_paged_by_code_point(engine):
    subjects = [f"{kind}:{key}" for kind in ("adr", "memory", "relates_to") for key in ("10", "9", "B", "_", "a")]
    rows = [lineage(subject) for subject in subjects]
    async with engine.library() as store:
        await put_lineages(store, *reversed(rows))
        assert list(await store.bulk.lineages.page(None, 4)) == rows[:4]
        for place, row in enumerate(rows, 1):
            assert list(await store.bulk.lineages.page(row.id, 4)) == rows[place : place + 4]
        assert list(await store.bulk.lineages.page(lineage("entity:none").id, 2)) == rows[5:7]


async def a_lineage_is_replaced_by_its_id_and_the_log_names_its_subject(engine):
    async with engine.library() as store:
        await put_lineages(store, lineage(entity(1).id), lineage(MEMORY.id))
        await put_lineages(store, lineage(MEMORY.id, "again"))
        assert await _all(store) == [lineage(entity(1).id), lineage(MEMORY.id, "again")]
        assert [commit.ids for commit in await store.bulk.log(2, 1)] == [(MEMORY.id,)]


async def a_lineage_outlives_its_record_or_relation(engine):
    items = [entity(1), MEMORY, relation(1, entity(1), entity(1))]
    rows = [lineage(item.id) for item in items]
    async with engine.library() as store:
        await put_lineages(store, *rows, items=items)
        await put_lineages(store, lineage(MEMORY.id, "deleted"), deleted={entity(1).id, MEMORY.id})
        assert await _all(store) == [rows[0], lineage(MEMORY.id, "deleted"), rows[2]]


async def clear_empties_the_lineages_before_the_batch_writes(engine):
    async with engine.library() as store:
        await put_lineages(store, lineage("memory:a"), lineage("memory:b"))
        await put_lineages(store, lineage("memory:b", "again"), clear=True)
        assert await _all(store) == [lineage("memory:b", "again")]
        await write(store, clear=True)
        assert await _all(store) == []


async def lineages_commit_with_their_batch_or_not_at_all(engine):
    kept, refused = lineage(MEMORY.id), lineage(MEMORY.id, "refused")
    async with engine.library() as store:
        first = await put_lineages(store, kept)
        with pytest.raises(Conflict):
            await store.bulk.commit(Batch(Head(), lineages={refused.id: refused}))
        for row, item in (
            (lineage(MEMORY.id, LONE_SURROGATE), MEMORY),
            (refused, make(Memory, 1, content=LONE_SURROGATE)),
        ):
            with pytest.raises(Exception):  # noqa: B017, since any refusal will do.
                await put_lineages(store, row, items=[item], clear=True)
        assert (await _all(store), await store.memories.count(), await store.bulk.head()) == ([kept], 0, first.head)


async def lineages_belong_to_their_own_library_alone(engine):
    async with engine.provider() as provider:
        one, other = await provider.create("one"), await provider.create("other")
        await put_lineages(one, lineage(MEMORY.id, "one"))
        assert (list(await other.bulk.lineages.get([lineage(MEMORY.id).id])), await _all(other)) == ([], [])
        await put_lineages(other, lineage(MEMORY.id, "other"), clear=True)
        assert (await _all(one), await _all(other)) == ([lineage(MEMORY.id, "one")], [lineage(MEMORY.id, "other")])


async def thousands_of_lineages_are_written_and_read_whole(engine):
    rows = [lineage(f"memory:{n:020}") for n in range(2_100)]
    async with engine.library() as store:
        await put_lineages(store, *rows)
        table = store.bulk.lineages
        # Not a bare comparison, whose report on thousands of rows would take minutes.
        is_whole = list(await table.get([row.id for row in rows])) == list(await table.page(None, 3_000)) == rows
        assert is_whole and await table.count() == len(rows)
