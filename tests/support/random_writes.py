"""Seeded writes of every sort."""

import random
from collections import Counter
from contextlib import suppress

import pytest
from attrs import evolve

from memport import InvalidInput, NotFound
from memport.domain.model.records import KINDS
from memport.domain.services.records import adrs, entities, episodes, history, memories, skills
from memport.domain.services.transfer.exporting import export
from memport.domain.services.transfer.importing import import_snapshot

NAMES = ["pg", "postgres", "queue", "api", "disk"]


class RandomWriter:
    """Libraries that change apart, and import each other's and their own earlier exports."""

    def __init__(self, libraries, seed, names=NAMES):
        self.random, self.names = random.Random(seed), names
        self.libraries = libraries
        self.exports, self.done = [], Counter()

    async def step(self):
        self.library = self.random.choice(self.libraries)
        self.state = await export(self.library)
        rule = self.random.choice(self.RULES)
        with suppress(InvalidInput, NotFound):
            await rule(self)
            self.done[rule.__name__] += 1
        return rule.__name__, await export(self.library)

    def some(self, values, most=2):
        return self.random.sample(values, self.random.randint(0, most))

    def maybe(self, *values):
        return self.random.choice([None, *values])

    def text(self):
        return self.random.choice("abc")

    def pick(self, kind=None, **fields):
        everything = [*self.state.records, *self.state.relations]
        fitting = [one for one in everything if kind in (None, one.kind)]
        fitting = [one for one in fitting if all(getattr(one, name) == value for name, value in fields.items())]
        return self.random.choice(fitting).id if fitting else None

    async def save_memory(self):
        fields = {"content": self.text(), "source_episode_id": self.maybe(self.pick("episode"))}
        await memories.save(self.library, fields, self.some(self.names), self.maybe(self.pick("memory")))

    async def save_episode(self):
        await episodes.save(self.library, {"title": self.text(), "content": "c", "source": "s"}, self.some(self.names))

    async def save_skill(self):
        fields = {"name": self.random.choice(self.names[:2]), "description": "d", "content": self.text()}
        await skills.save(self.library, fields, self.some(self.names))

    async def save_adr(self):
        fields = {"title": self.text(), "context": "c", "decision": "d"}
        await adrs.save(self.library, fields, self.maybe(self.pick("adr")), [])

    async def update_memory(self):
        fields = {"content": self.text()} if self.maybe(True) else {}
        await memories.update(self.library, self.pick("memory") or "", fields, self.maybe(self.some(self.names)))

    async def update_adr(self):
        fields = {"status": status} if (status := self.maybe("accepted", "deprecated")) else {}
        await adrs.update(self.library, self.pick("adr") or "", fields, self.maybe(self.pick("adr")), None)

    async def describe(self):
        name, aliases = self.random.choice(self.names), self.some(self.names, 1)
        await entities.save(
            self.library, name, entity_type=self.maybe("tool", "team"), summary=self.maybe(self.text()), aliases=aliases
        )

    async def merge(self):
        await entities.save(self.library, self.random.choice(self.names), merge=[self.random.choice(self.names)])

    async def relate(self):
        source, target = self.random.choices(self.names, k=2)
        await entities.relate(self.library, from_entity=source, to_entity=target, relation_type="r", attributes=None)

    async def archive(self):
        await history.forget(self.library, self.pick(self.maybe(*KINDS)) or "", hard=False)

    async def delete(self):
        await history.forget(self.library, self.pick() or "", hard=True)

    async def restore(self):
        await history.restore(self.library, self.pick(self.maybe("entity", "adr", "skill"), archived=True) or "")

    async def take_export(self):
        self.exports.append(self.state)

    async def import_one(self):
        """An import is never refused, and a second one changes nothing."""
        snapshot = self.random.choice([*self.exports, *[await export(one) for one in self.libraries]])
        how = self.random.choice([{"on_conflict": "skip"}, {"on_conflict": "update"}] * 4 + [{"mode": "overwrite"}])
        results = []
        for _ in range(2):
            try:
                await import_snapshot(self.library, snapshot, **how)
            except (InvalidInput, NotFound) as error:
                pytest.fail(f"An import was refused: {error}")
            results.append(evolve(await export(self.library), taken_at="", embeddings={}))
        assert results[0] == results[1], how

    RULES = (
        *(save_memory, save_episode, save_skill, save_adr, update_memory, update_adr, update_adr, describe, merge),
        *(relate, archive, archive, delete, restore, restore, take_export, import_one, import_one),
    )
