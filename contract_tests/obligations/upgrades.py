"""Schemas from earlier and later releases."""

import asyncio
from contextlib import contextmanager
from unittest import mock

import pytest

from contract_tests.samples import make, write
from memport.ports import Memory, Misconfigured, User, upgrades

MEMORY = make(Memory, 1)


@contextmanager
def _later_release(versions=1):
    """The driver then acts as if it had further migrations, which do nothing."""
    with mock.patch.object(upgrades, "target_version", side_effect=lambda schema: schema.latest + versions) as asked:
        yield asked


async def _store_a_memory(engine):
    with _later_release(0) as asked:
        async with engine.library() as store:
            await write(store, MEMORY)
    assert asked.called, "The driver must pass its schema to memport.ports.upgrade"


async def _no_upgrade(store):
    pytest.fail("The library was upgraded again")


async def an_older_library_is_upgraded_once_after_it_has_been_read(engine):
    seen = []

    async def read(store):
        seen.append(list(await store.memories.find()))

    await _store_a_memory(engine)
    with _later_release():
        for before_upgrade in (read, _no_upgrade):
            async with engine.provider() as provider:
                assert list(await (await provider.open("main", before_upgrade)).memories.find()) == [MEMORY]
    assert seen == [[MEMORY]]


async def an_upgrade_does_not_happen_if_reading_first_fails(engine):
    async def fail(store):
        raise KeyError

    await _store_a_memory(engine)
    async with engine.provider() as provider:
        with _later_release(), pytest.raises(KeyError):
            await provider.open("main", fail)
    async with engine.provider() as provider:
        assert await (await provider.open("main", _no_upgrade)).memories.count() == 1


async def upgrades_are_safe_to_race(engine):
    await _store_a_memory(engine)
    async with engine.provider() as provider:
        with _later_release():
            stores = await asyncio.gather(*(provider.open("main", lambda _: asyncio.sleep(0.01)) for _ in range(3)))
        assert [await store.memories.count() for store in stores] == [1] * 3


async def an_upgrade_never_undoes_that_of_a_later_release(engine):
    async def upgrade_further(store):
        with _later_release(2):
            await provider.open("main")

    await _store_a_memory(engine)
    async with engine.provider() as provider:
        with _later_release(), pytest.raises(Misconfigured):
            await provider.open("main", upgrade_further)


async def a_newer_library_is_refused_untouched(engine):
    await _store_a_memory(engine)
    async with engine.provider() as provider:
        with _later_release():
            await provider.open("main")
    async with engine.provider() as provider:
        for reach in (provider.open, provider.create):
            with pytest.raises(Misconfigured):
                await reach("main")
        with _later_release():
            assert list(await (await provider.open("main", _no_upgrade)).memories.find()) == [MEMORY]


async def newer_accounts_are_refused_at_connection_untouched(engine):
    await _store_a_memory(engine)
    with _later_release():
        async with engine.provider() as provider:
            await provider.control.commit(0, [make(User, 1)])
    with pytest.raises(Misconfigured):
        await (await engine.connect(engine.config)).close()
    with _later_release():
        async with engine.provider() as provider:
            assert list(await provider.control.table(User).find()) == [make(User, 1)]
