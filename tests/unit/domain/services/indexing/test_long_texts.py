"""A daemon acknowledges a long save first, and embeds the rest of it afterwards."""

import asyncio

import pytest

from benchmarks import corpus
from contract_tests.harness import WordHashes, open_harness
from memport.domain.model.passages import passages
from memport.domain.services.indexing import backlog
from memport.ports.progress import no_progress
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio

FACT = "The office dog is a beagle."
LONG = " ".join([*corpus.sentences(40), FACT, *corpus.sentences(40, 100)])
AS_DAEMON = {"patience_seconds": 1}


class Gated(WordHashes):
    """Holds back any work on more than one passage."""

    def __init__(self):
        self.gate, self.reached = asyncio.Event(), asyncio.Event()

    async def embed_passages(self, texts, **options):
        if len(texts) > 1:
            self.reached.set()
            await self.gate.wait()
        return await super().embed_passages(texts)


async def is_whole(tools, memory_id):
    table = (await tools.harness.memport.ports.provider.open("main")).memories
    (record,), stored = await table.get([memory_id]), (await table.embeddings([memory_id]))[memory_id]
    return stored.vectors.tolist() == (await WordHashes().embed_passages(passages(record))).tolist()


async def test_the_next_search_waits_for_a_text_of_ordinary_length(engine):
    async with open_harness(engine, model := Gated(), wiring=AS_DAEMON) as opened:
        tools = Tools(opened)
        memory = await tools.remember(LONG)
        searching = asyncio.ensure_future(tools.reply("recall", query="beagle"))
        assert not (await asyncio.wait([searching], timeout=0.05))[0] and not await is_whole(tools, memory)
        model.gate.set()
        reply = await searching
        assert (reply.data[0]["id"], reply.notes, await is_whole(tools, memory)) == (memory, [], True)


async def test_a_huge_text_is_found_by_its_words_at_once_and_finished_after_a_restart(engine, monkeypatch):
    monkeypatch.setattr(backlog, "_AWAITED_PASSAGES", 2)
    monkeypatch.setattr(backlog, "_PASSAGES_PER_COMMIT", 4)
    async with open_harness(engine, Gated(), wiring=AS_DAEMON) as opened:
        tools = Tools(opened)
        await tools.remember("Lunch is at noon.")
        memory = await tools.remember(LONG)
        reply = await tools.reply("recall", query="beagle")
        assert (reply.data[0]["id"], FACT in reply.data[0]["excerpt"]) == (memory, True)
        assert [note[:48] for note in reply.notes] == ["For now, words alone find 1 record. Embedding is"]
    async with open_harness(engine, wiring=AS_DAEMON) as opened:
        await Tools(opened).found("beagle")
        await opened.memport.libraries.open("main").indexer.backlog.finish(no_progress)
        assert not (await Tools(opened).reply("recall", query="beagle")).notes
        assert await is_whole(Tools(opened), memory)


@pytest.mark.parametrize("change", ["edit", "delete"])
async def test_a_change_meanwhile_never_gets_the_old_texts_vectors(engine, change):
    async with open_harness(engine, model := Gated(), wiring=AS_DAEMON) as opened:
        tools = Tools(opened)
        memory = await tools.remember(LONG)
        await model.reached.wait()
        if change == "edit":
            await tools("update_memory", memory_id=memory, content=LONG.replace("OPS", "DEV"))
        else:
            await tools("forget", id=memory, hard=True)
        model.gate.set()
        await tools.found("beagle")
        await opened.memport.libraries.open("main").indexer.backlog.finish(no_progress)
        table = (await opened.memport.ports.provider.open("main")).memories
        assert await is_whole(tools, memory) if change == "edit" else not await table.embeddings([memory])
