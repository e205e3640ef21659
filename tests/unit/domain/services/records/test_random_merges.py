"""Random graphs are merged at random and split again. MEMPORT_TEST_MERGE_SEEDS=500 runs more seeds than usual."""

import os
from contextlib import suppress
from random import Random

import pytest

from memport import InvalidInput, NotFound
from memport.domain.model.merges.notes import is_trace
from memport.domain.services.records import entities, history
from memport.domain.services.transfer.exporting import export
from memport.domain.services.transfer.importing import import_snapshot
from tests.support.graphs import NAMES, graph_of, grow, loosely, some_merges
from tests.support.machines import DAY, open_machines

pytestmark = pytest.mark.anyio

SEEDS = int(os.environ.get("MEMPORT_TEST_MERGE_SEEDS", "20"))


async def merge_all(library, merges):
    for keeper, duplicates in merges:
        await entities.save(library, keeper, merge=duplicates)


def merged_ids(ids, merges, random):
    found = [ids[name] for _, duplicates in merges for name in duplicates]
    return random.sample(found, len(found))


@pytest.mark.parametrize("seed", range(SEEDS))
async def test_restoring_every_duplicate_in_any_order_gives_back_the_same_graph(library, seed):
    random = Random(seed)
    ids = await grow(library, random)
    before = await graph_of(library)
    for _ in range(2):
        await merge_all(library, merges := some_merges(random))
        assert await graph_of(library) != before
        for key in merged_ids(ids, merges, random):
            assert (await history.restore(library, key)).is_whole
        assert await graph_of(library) == before


@pytest.mark.parametrize("seed", range(SEEDS))
async def test_restoring_one_duplicate_is_as_if_only_the_others_had_been_merged(libraries, library, seed):
    random, other = Random(seed), libraries.open("other")
    ids, merges = await grow(library, random), some_merges(random)
    await import_snapshot(other, await export(library))
    name = random.choice([name for _, duplicates in merges for name in duplicates])
    await merge_all(library, merges)
    await history.restore(library, ids[name])
    await merge_all(other, [(keeper, [one for one in duplicates if one != name]) for keeper, duplicates in merges])
    assert loosely(await graph_of(library)) == loosely(await graph_of(other))


@pytest.mark.parametrize("seed", range(SEEDS // 5))
async def test_a_bundle_of_a_merged_graph_can_be_split(tools, libraries, library, seed):
    random, other = Random(seed), libraries.open("other")
    ids, merges = await grow(library, random), some_merges(random)
    before = await graph_of(library)
    await merge_all(library, merges)
    await tools.in_library("other")("import_library", bundle=await tools.bundle())
    for key in merged_ids(ids, merges, random):
        await history.restore(other, key)
    assert await graph_of(other) == before


@pytest.mark.parametrize("seed", range(SEEDS // 4))
async def test_one_machine_merges_and_either_restores(tmp_path, seed):
    random = Random(seed)
    async with open_machines(tmp_path, [0, random.choice([-400, 3]) * DAY]) as machines:
        first, second = machines

        async def sync():
            for machine, peer in [(one, tmp_path / "notes") for one in (*machines, first)] if seed % 2 else [machines]:
                await machine.sync(peer)
            assert await first.snapshot() == await second.snapshot()

        ids = await grow(first.library, random)
        before = await graph_of(first.library)
        await sync()
        for _ in range(2):
            await merge_all(first.library, merges := some_merges(random))
            await sync()
            for key in merged_ids(ids, merges, random):
                await history.restore(random.choice(machines).library, key)
                await sync()
            assert await graph_of(first.library) == before


@pytest.mark.parametrize("seed", range(SEEDS // 5))
async def test_machines_that_merge_and_restore_at_once_converge_and_every_record_keeps_a_mention(tmp_path, seed):
    random = Random(seed)
    async with open_machines(tmp_path, [0, random.choice([0, -400, 3]) * DAY]) as machines:
        first, second = machines
        ids = await grow(first.library, random)
        mentioning = {one.record_id for one in (await graph_of(first.library))["mentions"]}
        for step in range(16):
            if step % 4 == 0:
                await first.sync(second)
            library, (keeper, duplicate) = random.choice(machines).library, random.sample(NAMES, 2)
            with suppress(InvalidInput, NotFound):
                is_merge = random.random() < 0.5
                await (
                    merge_all(library, [(keeper, [duplicate])]) if is_merge else history.restore(library, ids[keeper])
                )
        for _ in range(2):
            await first.sync(second)
        assert await first.snapshot() == await second.snapshot()
        assert [one for one in (await first.snapshot()).relations if is_trace(one) and not one.archived] == []
        assert {one.record_id for one in (await graph_of(first.library))["mentions"]} == mentioning
