"""A long import returns once its words are in, and is embedded afterwards."""

import asyncio
import json

import pytest

from benchmarks import corpus
from contract_tests.harness import WordHashes, open_harness
from memport.domain.services.indexing import backlog, vectors
from memport.entrypoints.jobs.embedding import finish_embedding
from memport.ports.models import ModelId
from tests.support.commands import send
from tests.support.tools import Tools, bundle_of

pytestmark = pytest.mark.anyio

FACT = "The office dog is a beagle."
GUIDE = " ".join([*corpus.sentences(20, 100), "Invoices are archived quarterly.", *corpus.sentences(20, 200)])
TEXTS = [*corpus.sentences(20), FACT, GUIDE]
DATES = {"created_at": "2024-01-01T00:00:00Z", "updated_at": "2024-01-01T00:00:00Z"}
BUNDLE = json.dumps(bundle_of([{"ref": f"memory:{at:020}", "content": one, **DATES} for at, one in enumerate(TEXTS)]))
DOG, LONG = (f"memory:{TEXTS.index(one):020}" for one in (FACT, GUIDE))
AS_DAEMON, AS_COMMAND = {"patience_seconds": 1}, {"is_brief": True}
UNEMBEDDED = "For now, words alone find 22 records. Embedding is 0% done"


class Held(WordHashes):
    """Takes a step in the background only when it is let."""

    def __init__(self):
        self.steps, self.reached, self.texts = asyncio.Semaphore(0), asyncio.Event(), []

    async def embed_passages(self, texts, *, in_background=False):
        if in_background:
            self.reached.set()
            await self.steps.acquire()
        self.texts += texts
        return await super().embed_passages(texts)

    async def take_step(self):
        await self.reached.wait()
        self.reached.clear()
        self.steps.release()
        await self.reached.wait()

    def let_go(self):
        for _ in range(100):
            self.steps.release()


@pytest.fixture(autouse=True)
def small_limits(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(vectors, "_MUCH_CHARS", 1_000)
    monkeypatch.setattr(backlog, "_AWAITED_PASSAGES", 15)
    monkeypatch.setattr(backlog, "_PASSAGES_PER_COMMIT", 8)


async def imported(opened, library="main"):
    tools = Tools(opened, library)
    return tools, (await tools.reply("import_library", bundle=BUNDLE)).notes


async def test_every_way_of_reading_answers_from_words_meanwhile(engine):
    async with open_harness(engine, Held(), wiring=AS_DAEMON) as opened:
        tools, notes = await imported(opened)
        assert notes == [f"{UNEMBEDDED}."]
        for tool, arguments in (("recall", {}), ("search_memory", {}), ("search_memory", {"mode": "semantic"})):
            reply = await tools.reply(tool, query="office beagle", min_score=0.4, **arguments)
            assert ([row["id"] for row in reply.data], reply.notes) == ([DOG], notes)
        (row, *_) = await tools("recall", query="invoices archived quarterly")
        assert (row["id"], "Invoices are archived" in row["excerpt"]) == (LONG, True)
        assert len(await tools("recall", limit=50)) == len(TEXTS)
        briefing = await tools.reply("get_briefing", topic="office beagle")
        assert (FACT in briefing.text, briefing.notes) == (True, notes)
        offer = await send(opened.memport, "offer", prompt="Is the office dog a beagle?", client="codex")
        assert (offer.ids, offer.notes) == ([DOG], notes)


async def test_a_record_with_no_vector_is_not_outranked_by_embedded_ones_that_say_less(engine):
    async with open_harness(engine, Held(), wiring=AS_DAEMON) as opened:
        for text in ("The office is a shed.", "The dog is a pest.", "Lunch is a joy."):
            await Tools(opened).remember(text)
        tools, _ = await imported(opened)
        assert (await tools.found("office dog beagle"))[0] == DOG


async def test_saves_are_embedded_at_once_and_no_search_waits_even_for_the_end(engine):
    async with open_harness(engine, model := Held(), wiring=AS_DAEMON) as opened:
        tools, _ = await imported(opened)
        saved = await tools.remember("The office dog is a poodle.")
        assert "embedding" in next(one for one in (await tools.bundle())["memories"] if one["ref"] == saved)
        for _ in range(3):
            await model.take_step()
        (note,) = (await asyncio.wait_for(tools.reply("recall", query="beagle"), 5)).notes
        assert note.startswith("For now, words alone find 1 record. Embedding is ")
        assert note.endswith("% done, with about 5 seconds left.")


async def test_it_ends_as_an_import_that_waited_and_an_earlier_export_imports_to_the_same(engine):
    async with open_harness(engine, model := Held(), wiring=AS_DAEMON) as opened:
        tools, _ = await imported(opened)
        await model.take_step()
        early = await tools.bundle()
        assert sum("embedding" in one for one in early["memories"]) == 8
        model.let_go()
        await opened.memport.libraries.open("main").indexer.reindex()
        assert len(model.texts) == len(set(model.texts))
        outcome = await tools.content(), await tools("search_memory", query="dog invoices")
    async with open_harness(engine) as opened:
        waited, notes = await imported(opened, "waited")
        await (copy := waited.in_library("copy"))("import_library", bundle=json.dumps(early))
        assert notes == []
        for one in (waited, copy):
            assert (await one.content(), await one("search_memory", query="dog invoices")) == outcome


async def test_a_command_leaves_it_to_the_next_daemon(engine, tmp_path):
    folder = {"index_folder": tmp_path / "index"}
    async with open_harness(engine, model := Held(), wiring=AS_COMMAND | folder) as opened:
        tools, notes = await imported(opened)
        assert notes == [f"{UNEMBEDDED}, and goes on when a daemon runs. To finish it now, run: mem-port reindex"]
        reply = await tools.reply("recall", query="beagle")
        assert (reply.data[0]["id"], reply.notes, model.reached.is_set()) == (DOG, notes, False)
        assert "were not compared. This needs the library to be embedded" in repr(await send(opened.memport, "tidy"))
    async with open_harness(engine, wiring=AS_DAEMON | folder) as opened:
        await finish_embedding(opened.memport)
        assert all("embedding" in one for one in (await Tools(opened).bundle())["memories"])
        assert opened.memport.ports.index.unfinished() == []


async def test_a_small_import_returns_embedded(engine):
    async with open_harness(engine, Held(), wiring=AS_DAEMON) as opened:
        tools = Tools(opened)
        reply = await tools.reply("import_library", bundle=json.dumps(bundle_of([{"ref": "a", "content": FACT}])))
        assert (reply.notes, "embedding" in (await tools.bundle())["memories"][0]) == ([], True)


async def test_vectors_that_came_with_it_are_kept(engine, monkeypatch):
    monkeypatch.setattr("memport.domain.services.library.writer.VECTORS_PER_COMMIT", 5)
    async with open_harness(engine) as opened:
        whole = await (await imported(opened, "source"))[0].bundle()
    async with open_harness(engine, Held(), wiring=AS_DAEMON) as opened:
        reply = await Tools(opened).reply("import_library", bundle=json.dumps(whole))
        assert reply.notes[0].startswith("For now, words alone find 1 record.")
        assert (await Tools(opened).bundle())["memories"] == whole["memories"]


async def test_a_change_of_model_is_worked_off_in_the_same_way(engine):
    class Other(Held):
        async def model(self):
            return ModelId("other", 16)

    async with open_harness(engine) as opened:
        await imported(opened)
    async with open_harness(engine, model := Other(), wiring=AS_DAEMON) as opened:
        reply = await Tools(opened).reply("search_memory", query="beagle")
        assert (reply.data[0]["id"], reply.notes) == (DOG, [f"{UNEMBEDDED}."])
        model.let_go()
        await opened.memport.libraries.open("main").indexer.reindex()
        assert not (await Tools(opened).reply("search_memory", query="office dog beagle")).notes
