"""A call is stopped with nothing changed, or it runs to its end."""

import asyncio

import pytest

from memport import Unavailable
from memport.domain.model.errors import Cancelled
from memport.domain.services.library.cancellation import Cancellation
from memport.domain.services.records import memories
from memport.domain.services.transfer.exporting import export
from memport.domain.services.transfer.importing import import_snapshot
from memport.ports import Conflict

pytestmark = pytest.mark.anyio


async def contents(library):
    return sorted(record.content for record in (await export(library)).records)


def copies(tmp_path):
    return sorted(tmp_path.glob("data/backups/automatic/main/*"))


@pytest.fixture
async def incoming(libraries, library):
    await memories.save(library, {"content": "old"})
    await memories.save(libraries.open("source"), {"content": "new"})
    return await export(libraries.open("source"))


async def test_an_overwrite_cancelled_at_any_step_is_stopped_or_told_that_it_is_too_late(library, incoming, tmp_path):
    old, answers = await export(library), []

    async def overwrite(cancellation):
        with cancellation.applied():
            await import_snapshot(library, incoming, mode="overwrite")

    while not answers or answers[-1]:
        cancellation = Cancellation()
        running = asyncio.create_task(overwrite(cancellation))
        for _ in range(2 ** len(answers) - 1):
            await asyncio.sleep(0)
        answers.append(cancellation.request())
        (ending,) = await asyncio.gather(running, return_exceptions=True)
        if answers[-1]:
            assert isinstance(ending, Cancelled)
            assert ((await export(library)).records, copies(tmp_path)) == (old.records, [])
    assert (ending, await contents(library), len(copies(tmp_path))) == (None, ["new"], 1)
    assert len(answers) > 3


@pytest.mark.parametrize(("rival_wins", "left"), [(False, ["late", "old"]), (True, ["old"])])
async def test_a_commit_under_way_ends_and_is_not_tried_again(library, incoming, monkeypatch, rival_wins, left):
    bulk, cancellation = (await library.store()).bulk, Cancellation()
    commit = type(bulk).commit

    async def cancelled_meanwhile(self, batch):
        assert cancellation.request() is False
        await asyncio.sleep(0)
        if rival_wins:
            raise Conflict
        await commit(self, batch)

    async def save():
        with cancellation.applied():
            await memories.save(library, {"content": "late"})

    monkeypatch.setattr(type(bulk), "commit", cancelled_meanwhile)
    (ending,) = await asyncio.gather(save(), return_exceptions=True)
    assert (isinstance(ending, Cancelled), await contents(library)) == (rival_wins, left)


async def test_an_overwrite_that_rivals_defeat_leaves_the_earlier_copies(library, incoming, monkeypatch, tmp_path):
    for _ in range(3):
        await import_snapshot(library, incoming, mode="overwrite")
    earlier, bulk, most = copies(tmp_path), type((await library.store()).bulk), []
    commit = bulk.commit

    async def losing(self, batch):
        most.append(len(copies(tmp_path)))
        if len(most) != 65:
            raise Conflict
        await commit(self, batch)

    monkeypatch.setattr(bulk, "commit", losing)
    with pytest.raises(Unavailable, match="Other replicas"):
        await import_snapshot(library, incoming, mode="overwrite")
    assert copies(tmp_path) == earlier
    await import_snapshot(library, incoming, mode="overwrite")
    assert (copies(tmp_path)[:3], len(copies(tmp_path)), max(most)) == (earlier, 4, 4)


async def test_an_overwrite_that_fails_after_its_commit_keeps_its_copy(library, incoming, monkeypatch, tmp_path):
    monkeypatch.setattr(library.ports.index, "observe", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        await import_snapshot(library, incoming, mode="overwrite")
    assert (await contents(library), '"content":"old"' in copies(tmp_path)[0].read_text()) == (["new"], True)
