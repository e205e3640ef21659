"""A save that is sent again is harmless."""

import asyncio

import pytest
from attrs import evolve

from contract_tests.harness import Harness
from memport.domain.services.library.registry import LibraryRegistry
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio

SAVES = {
    "save_memory": {"content": "We run Postgres 17", "importance": 0.8, "entity_refs": ["Postgres"]},
    "save_episode": {"title": "Outage", "content": "The disk was full", "source": "s", "entity_refs": ["db"]},
    "save_adr": {"title": "Queues", "context": "c", "decision": "d", "tags": ["infra"]},
    "save_skill": {"name": "deploy", "description": "d", "content": "c", "entity_refs": ["ci"]},
    "save_entity": {"name": "Postgres", "summary": "Our database"},
}


def wait(tools, minutes):
    for _ in range(minutes * 60):
        tools.harness.memport.ports.clock.now()


@pytest.mark.parametrize("tool", SAVES)
async def test_the_same_save_within_ten_minutes_returns_the_same_record_and_writes_nothing(tools, tool):
    first, revision = await tools.id(tool, **SAVES[tool]), await tools.revision()
    wait(tools, 9)
    assert (await tools.id(tool, **SAVES[tool]), await tools.revision()) == (first, revision)


@pytest.mark.parametrize("tool", SAVES)
async def test_it_holds_for_two_at_once_on_two_replicas(tools, tool):
    memport = tools.harness.memport
    await tools.remember("The library exists")
    replica = Tools(Harness(evolve(memport, libraries=LibraryRegistry(memport.ports, 8))))
    ids = await asyncio.gather(*(one.id(tool, **SAVES[tool]) for one in (tools, replica, tools, replica)))
    assert (len(set(ids)), await tools.revision()) == (1, 2)


@pytest.mark.parametrize("tool", ["save_episode", "save_adr"])
async def test_a_later_one_or_another_authors_is_new(tools, tool):
    ids = {await tools.id(tool, **SAVES[tool]), await tools.by("other").id(tool, **SAVES[tool])}
    wait(tools, 11)
    assert len(ids | {await tools.id(tool, **SAVES[tool])}) == 3


async def test_a_save_that_supersedes_can_be_sent_again(tools):
    old, older_adr = await tools.remember("We run Postgres 16"), await tools.adr("Kafka")
    memories = {await tools.remember("We run Postgres 17", supersedes=old) for _ in range(2)}
    adrs = {await tools.adr("An outbox", supersedes=older_adr) for _ in range(2)}
    await tools("update_memory", memory_id=min(memories), supersedes=old)
    assert (len(memories), len(adrs), await tools.revision()) == (1, 1, 4)


async def test_a_memory_that_is_saved_again_later_is_one_record_said_anew(tools):
    key = await tools.remember("My editor is Vim", importance=0.9, entity_refs=["me"], expires_at="2026-12-01")
    before, other = await tools("get_record", id=key), await tools.remember("My editor is Zed")
    wait(tools, 11)
    assert await tools.by("other").remember("My editor is Vim", entity_refs=["Vim"]) == key
    after = await tools("get_record", id=key)
    assert (after["importance"], after["author"], after.get("expires_at")) == (0.9, "other", None)
    assert after["created_at"] == before["created_at"] and len(after["mentioned_entities"]) == 2
    assert [row["id"] for row in await tools("recall", kinds=["memory"], order="changed")] == [key, other]


async def test_the_same_words_from_another_episode_are_another_memory(tools):
    episodes = [await tools.id("save_episode", title=title, content="c", source="s") for title in "ab"]
    ids = [await tools.remember("It rained", source_episode_id=one) for one in (*episodes, *episodes)]
    assert ids[:2] == ids[2:] and ids[0] != ids[1]


async def test_what_was_archived_is_saved_anew(tools):
    key = await tools.remember("It rained")
    await tools("forget", id=key)
    assert await tools.remember("It rained") != key
