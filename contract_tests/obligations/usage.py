"""The log of what copilots were given."""

import asyncio
from contextlib import suppress

from attrs import evolve

from contract_tests.samples import AWKWARD_TEXTS, make, moment, write
from memport.ports import Between, Conflict, Memory, OneOf, Overlaps, UsageRow

ONE = UsageRow(id="usage:1", sort="answer", used_at=moment(2), conversation="c", record_ids=("memory:a", "memory:b"))
OTHER = UsageRow(id="usage:memory-a", sort="given", used_at=moment(1), user_id="user:a", project="shop", data="[]")


async def usage_rows_come_back_exactly_and_are_found_by_their_fields(engine):
    odd = [make(UsageRow, number, text, everything=True) for number, text in enumerate(AWKWARD_TEXTS)]
    async with engine.provider() as provider:
        await (await provider.create("main")).bulk.usage.write([ONE, OTHER, *odd])
    async with engine.provider() as provider:
        table = (await provider.open("main")).bulk.usage
        assert list(await table.get([OTHER.id, "usage:none", *(row.id for row in odd)])) == [OTHER, *odd]
        await table.write(delete=["usage:none", *(row.id for row in odd)])
        assert list(await table.find(newest="used_at")) == list(await table.page(None, 5)) == [ONE, OTHER]
        assert list(await table.find(newest="used_at", limit=1, offset=1)) == [OTHER]
        assert list(await table.find([Between("used_at", until=moment(1))])) == [OTHER]
        assert list(await table.find([Overlaps("record_ids", ["memory:b"]), OneOf("project", [None])])) == [ONE]
        assert list(await table.find([OneOf("conversation", ["c", "d"]), OneOf("sort", ["answer"])])) == [ONE]
        assert await table.count([OneOf("user_id", ["user:a"])]) == 1


async def a_usage_row_is_replaced_whole_even_when_writers_race(engine):
    async def put(*rows):
        with suppress(Conflict):
            await store.bulk.usage.write(rows)

    async with engine.library() as store:
        await asyncio.gather(*(put(*rows) for rows in [(ONE, OTHER), (OTHER, ONE)] * 4))
        await store.bulk.usage.write([later := evolve(OTHER, used_at=moment(3), project=None)], [OTHER.id])
        assert list(await store.bulk.usage.find(newest="used_at")) == [later, ONE]


async def usage_moves_no_revision_outlives_a_clearing_and_belongs_to_its_library_alone(engine):
    async with engine.provider() as provider:
        store, other = await provider.create("main"), await provider.create("other")
        head = (await write(store, make(Memory, 1))).head
        await store.bulk.usage.write([ONE])
        assert (await store.bulk.head(), len(await store.bulk.log(1, 5))) == (head, 1)
        assert (await provider.control.revision(), await other.bulk.usage.count()) == (0, 0)
        await other.bulk.usage.write(delete=[ONE.id])
        await write(store, clear=True)
        assert list(await store.bulk.usage.find()) == [ONE]
