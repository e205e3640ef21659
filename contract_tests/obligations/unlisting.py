"""The method that deleting and renaming a library need."""

from contextlib import asynccontextmanager

from contract_tests.samples import make, write
from memport.ports import Memory


@asynccontextmanager
async def _emptied(engine):
    """The provider, and the library `gone` at revision 2, beside `kept` at the same."""
    async with engine.provider() as provider:
        for library_id in ("kept", "gone"):
            store = await provider.create(library_id)
            await write(store, make(Memory, 1))
            await write(store, clear=True)
        yield provider, store


async def an_unlisted_library_is_unknown_until_it_is_created_again(engine):
    async with _emptied(engine) as (provider, store):
        head = await store.bulk.head()
        await provider.unlist("gone", 2)
        await provider.unlist("unknown", 0)
    async with engine.provider() as provider:
        assert (await provider.open("gone"), await provider.library_ids()) == (None, ["kept"])
        assert await provider.open("kept") is not None
        assert await (await provider.create("gone")).bulk.head() == head
        assert await provider.library_ids() == ["gone", "kept"]


async def a_commit_lists_an_unlisted_library_again_whichever_comes_first(engine):
    async with _emptied(engine) as (provider, store):
        await provider.unlist("gone", 2)
        await write(store, make(Memory, 2))
        assert await provider.library_ids() == ["gone", "kept"]
        await provider.unlist("gone", 2)
        assert await provider.library_ids() == ["gone", "kept"]
        assert list(await (await provider.open("gone")).memories.find()) == [make(Memory, 2)]
        await provider.unlist("gone", 3)
        assert await provider.library_ids() == ["kept"]
