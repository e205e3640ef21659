"""A seeded state machine: whatever is saved, updated, merged, archived, restored or imported, the invariants hold."""

from collections import Counter

import pytest

from memport.domain.model import invariants
from memport.domain.model.records import Entity
from tests.support.random_writes import NAMES, RandomWriter

pytestmark = pytest.mark.anyio

STEPS = 120


def violations(snapshot):
    return invariants.violations({one.id: one for one in snapshot.records}, snapshot.mentions, snapshot.relations)


@pytest.mark.parametrize("seed", range(6))
async def test_the_invariants_hold_after_every_write(libraries, seed):
    machine = RandomWriter([libraries.open("one"), libraries.open("other")], seed, NAMES)
    for number in range(STEPS):
        rule, snapshot = await machine.step()
        assert violations(snapshot) == [], f"after step {number}, {rule}"
    assert len(machine.done) >= len(set(RandomWriter.RULES)) - 1


@pytest.mark.parametrize("seed", range(3))
async def test_an_import_keeps_apart_only_entities_whose_names_are_spelled_differently(libraries, seed):
    machine = RandomWriter([libraries.open("one"), libraries.open("other")], seed, [*NAMES[:3], "PG", "Queue"])
    for number in range(STEPS):
        rule, snapshot = await machine.step()
        live = [one for one in snapshot.records if isinstance(one, Entity) and not one.archived]
        spellings = Counter(entity.name for entity in live)
        assert max(spellings.values(), default=1) == 1, f"after step {number}, {rule}"
        assert [one for one in violations(snapshot) if "live entity" not in one] == [], f"after step {number}, {rule}"
