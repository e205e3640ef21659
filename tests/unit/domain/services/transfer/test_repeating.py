"""When the log shows that an import still has nothing to do."""

import pytest
from attrs import frozen

from contract_tests.harness import open_harness
from memport.adapters.importers.detection import read_path
from memport.domain.services.indexing import vectors
from memport.domain.services.transfer.importing import import_snapshot
from memport.domain.services.transfer.repeating import still_holds
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio


@frozen
class Done:
    tools: Tools
    note_id: str
    checkpoint: object

    async def holds(self, library="main"):
        return await still_holds(await self.tools.harness.memport.libraries.open(library).store(), self.checkpoint)


@pytest.fixture
async def done(engine, tmp_path, monkeypatch):
    """As a command leaves it, with the embedding still to come."""
    monkeypatch.setattr(vectors, "_MUCH_CHARS", 0)
    (tmp_path / "Deploys.md").write_text("They run on Fridays, after [[Lunch]].")
    async with open_harness(engine, wiring={"is_brief": True}) as opened:
        tools, library = Tools(opened), opened.memport.libraries.open("main")
        snapshot = read_path(tmp_path, library.ports.clock.now()).snapshot
        assert (await import_snapshot(library, snapshot)).checkpoint is None
        again = await import_snapshot(library, snapshot, dry_run=True)
        yield Done(tools, (await tools.found("Fridays"))[0], again.checkpoint)


async def test_embedding_and_other_work_leave_it_true_for_its_own_library_alone(done):
    assert await done.tools.harness.memport.libraries.open("main").indexer.reindex() == 3
    await done.tools.remember("Lunch is at noon.", entity_refs=["Lunch"])
    await done.tools("save_episode", title="A meeting", content="We met.", source="calendar")
    for number in range(5):
        await done.tools.in_library("other").remember(f"Fact {number}")
    assert [await done.holds(name) for name in ("main", "other", "unknown")] == [True, False, False]


@pytest.mark.parametrize(
    "calls",
    [
        [("update_memory", "memory_id", {"content": "They run on Mondays."})],
        [("forget", "id", {})],
        [("forget", "id", {"hard": True})],
        [("forget", "id", {}), ("restore", "id", {})],
        [("save_memory", "supersedes", {"content": "They run on Mondays."})],
    ],
)
async def test_any_change_to_an_imported_record_ends_it(done, calls):
    for tool, id_argument, arguments in calls:
        await done.tools(tool, **{id_argument: done.note_id}, **arguments)
    assert not await done.holds()


async def test_a_change_to_an_entity_ends_it(done):
    await done.tools("forget", id=(await done.tools("recall", query="Lunch", kinds=["entity"]))[0]["id"])
    assert not await done.holds()
