"""The provider."""

import asyncio

from attrs import evolve

from contract_tests.samples import make, write
from memport.ports import Memory, User

LOOK_ALIKES = ["a.b", "a_b", "acme", "acme-2", "x" * 300 + "1", "x" * 300 + "2", "東京", "大阪", "../`'\";{s}%s"]


async def libraries_share_nothing(engine):
    async with engine.provider() as provider:
        for library_id in LOOK_ALIKES:
            await write(await provider.create(library_id), make(Memory, 1, library_id))
        for library_id in LOOK_ALIKES:
            store = await provider.open(library_id)
            assert list(await store.memories.find()) == [make(Memory, 1, library_id)]
            assert (await store.bulk.head()).revision == 1
        assert await provider.library_ids() == sorted(LOOK_ALIKES)


async def opening_an_unknown_library_creates_nothing(engine):
    async with engine.provider() as provider:
        assert await provider.open("unknown") is None
        assert await provider.library_ids() == []


async def creating_a_library_is_safe_to_race_and_repeat(engine):
    async with engine.provider() as provider:
        stores = await asyncio.gather(*(provider.create("main") for _ in range(4)))
        await write(stores[0], make(Memory, 1))
        assert [await store.memories.count() for store in (*stores, await provider.create("main"))] == [1] * 5
        assert await provider.library_ids() == ["main"]


async def a_current_library_opens_without_an_upgrade(engine):
    upgraded = []

    async def before_upgrade(store):
        upgraded.append(store)

    async with engine.provider() as provider:
        await provider.create("main")
        assert await provider.open("main", before_upgrade) is not None
        assert upgraded == []


async def prefixes_keep_installations_apart(engine):
    async with engine.provider() as provider:
        await write(await provider.create("main"), make(Memory, 1))
        await provider.control.commit(0, [make(User, 1)])
    async with engine.provider(evolve(engine.config, prefix=engine.config.prefix + "b")) as provider:
        assert (await provider.library_ids(), await provider.control.table(User).count()) == ([], 0)
        assert await (await provider.create("main")).memories.count() == 0
