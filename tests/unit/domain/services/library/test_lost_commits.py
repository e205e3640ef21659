"""A commit whose answer is lost is settled by the log."""

import pytest
from tenacity import wait_none

from contract_tests.samples import make, write
from memport.adapters.storage import memory
from memport.ports import Conflict, Memory, OutcomeUnknown, Unavailable
from memport.ports import store as port

pytestmark = pytest.mark.anyio

OURS, RIVALS = make(Memory, 1), make(Memory, 2)


@pytest.fixture
async def store(libraries, monkeypatch):
    monkeypatch.setattr(port, "_PAUSES_BETWEEN_LOOKS", wait_none())
    return await libraries.ports.provider.create("main")


async def save_with_lost_answer(store, monkeypatch, meanwhile):
    """`meanwhile` is what happens in the engine while the connection is down."""
    commit = memory.Bulk.commit

    async def lost(bulk, batch):
        monkeypatch.setattr(memory.Bulk, "commit", commit)
        await meanwhile(batch)
        raise OutcomeUnknown("The connection broke.")

    async def work(batch):
        batch.put(OURS)

    monkeypatch.setattr(memory.Bulk, "commit", lost)
    await store.transaction(work)


@pytest.mark.parametrize("arrived", [True, False])
async def test_it_is_stored_once_whether_or_not_it_arrived(store, monkeypatch, arrived):
    await save_with_lost_answer(store, monkeypatch, store.bulk.commit if arrived else lambda _: store.bulk.head())
    assert (await store.memories.find(), (await store.bulk.head()).revision) == ([OURS], 1)


async def test_it_conflicts_if_a_rival_took_its_revision(store, monkeypatch):
    with pytest.raises(Conflict):
        await save_with_lost_answer(store, monkeypatch, lambda _: write(store, RIVALS))
    assert await store.memories.find() == [RIVALS]


async def test_it_stays_unknown_after_three_failed_looks(store, monkeypatch):
    looks = []

    async def down(*arguments):
        looks.append(arguments)
        raise Unavailable("The store is down.")

    monkeypatch.setattr(memory.Bulk, "log", down)
    with pytest.raises(OutcomeUnknown, match=r"The connection broke\. The change may or may not be stored"):
        await save_with_lost_answer(store, monkeypatch, store.bulk.commit)
    assert len(looks) == 3
