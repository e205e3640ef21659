"""A library that changes between any two reads is still read as it stood at one revision."""

import itertools
import random

import pytest

from contract_tests.samples import lineage, write
from memport.domain.services.reading.consistent_reading import read_consistent
from memport.domain.services.reading.snapshots import read_whole
from memport.domain.services.records import memories
from memport.ports import BaseLibraryStore
from tests.support.random_writes import RandomWriter

pytestmark = pytest.mark.anyio


class Interrupted:
    """Runs `meanwhile` before each call of a sub-store."""

    def __init__(self, inner, meanwhile):
        self._inner, self._meanwhile = inner, meanwhile
        if hasattr(inner, "lineages"):
            self.lineages = Interrupted(inner.lineages, meanwhile)

    def __getattr__(self, name):
        if name == "relations":
            return Interrupted(self._inner.relations, self._meanwhile)

        async def call(*arguments):
            await self._meanwhile()
            return await getattr(self._inner, name)(*arguments)

        return call


def interrupted(store, meanwhile):
    parts = (Interrupted(part, meanwhile) for part in (store.graph, store.bulk))
    return BaseLibraryStore(lambda cls: Interrupted(store.records(cls.kind), meanwhile), *parts)


@pytest.mark.parametrize("seed", range(6))
async def test_random_writes_never_tear_a_reading(libraries, seed):
    machine, r, states = RandomWriter([libraries.open("one"), libraries.open("other")], seed), random.Random(seed), {}
    machine.libraries = machine.libraries[:1]
    await memories.save(machine.libraries[0], {"content": "first"})
    store = await machine.libraries[0].store()

    async def sometimes_write():
        if r.random() < 0.25:
            await machine.step()
        if (head := await store.bulk.head()) not in states:
            states[head] = await read_whole(store, "one", "")

    while len(states) < 25:
        snapshot, head = await read_consistent(interrupted(store, sometimes_write), "one", "")
        assert snapshot == states[head]


@pytest.mark.parametrize("seed", range(3))
async def test_lineages_are_read_at_the_same_revision_as_the_rest(library, tools, seed):
    r, states = random.Random(seed), {}
    subjects = [await tools.remember("first"), "memory:gone", "relates_to:gone"]
    store = await library.store()

    async def sometimes_write():
        if r.random() < 0.25:
            row = lineage(r.choice(subjects), str(r.random()))
            await write(store, lineages={row.id: row})
        states[await store.bulk.head()] = await read_whole(store, "main", "", lineages=True)

    while len(states) < 25:
        snapshot, head = await read_consistent(interrupted(store, sometimes_write), "main", "", lineages=True)
        assert snapshot == states[head]
    assert (len(snapshot.lineages), (await read_consistent(store, "main", ""))[0].lineages) == (3, [])


async def test_a_reading_ends_though_a_commit_comes_between_any_two_reads(library, tools):
    await tools.remember("first", entity_refs=["shared"])
    numbers = itertools.count()
    busy = interrupted(await library.store(), lambda: tools.remember(f"more {next(numbers)}", entity_refs=["shared"]))
    snapshot, head = await read_consistent(busy, "main", "")
    assert len(snapshot.mentions) == len(snapshot.records) - 1 == head.revision > 10
