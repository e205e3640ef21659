"""Three people change a shared project and their own records at random, and sync that project alone.

Each has another name for it. MEMPORT_TEST_SYNC_SEEDS=500 runs more seeds than the usual few.
"""

import os

import pytest
from attrs import evolve

from memport import NotFound
from memport.domain.model.lineages.tombstones import went_with_its_project
from memport.domain.model.projects import ProjectScope
from memport.domain.services.projects import markers
from memport.domain.services.projects.reorganising import Reorganiser
from memport.domain.services.records import history
from memport.domain.services.sync.project_view import ProjectView
from memport.ports import Entity, Record, Relation
from tests.support.machines import DAY, files, open_machines
from tests.unit.domain.services.sync.test_random_syncs import STEPS, TOKEN, World, tokens_in, violations

pytestmark = pytest.mark.anyio


class Team(World):
    def __init__(self, machines, *rest):
        super().__init__(machines, *rest)
        self.imports = True
        self.names = {machine: f"example.com/fork{number}/shop" for number, machine in enumerate(machines)}
        # Texts that someone has had in the project, and so was free to publish.
        self.shared = set()

    def scope(self):
        return ProjectScope.of(self.maybe("example.com/secret", *[self.names[self.machine]] * 3))

    async def split(self, machine):
        """Its entries inside the project, and the others."""
        entries, name = await machine.entries(), self.names[machine]
        shown = await ProjectView(await machine.library.store(), ProjectScope((name,), name), entries).show(entries)
        return {key: entries[key] for key in shown}, {key: one for key, one in entries.items() if key not in shown}

    async def step(self):
        await super().step()
        self.shared |= self.unread
        for entry in (await self.machine.entries()).values():
            is_own = entry.item and entry.item.project == self.names[self.machine]
            # A description that was written elsewhere is never the project's.
            if is_own and (not isinstance(entry.item, Entity) or self.library.scope.home == entry.item.project):
                self.shared |= tokens_in(entry.item) - (self.texts_before() if entry.item.kind == "entity" else set())

    def texts_before(self):
        return {token for one in self.entries.values() for token in tokens_in(one.item)}

    async def move(self):
        entry = self.entries.get(self.pick())
        if entry is None or entry.version_of or entry.item.kind == "entity" or entry.item.archived:
            raise NotFound
        name = self.names[self.machine]
        await self.machine.move("example.com/secret" if entry.item.project == name else name, entry.id)

    async def rename(self):
        old, self.names[self.machine] = self.names[self.machine], f"example.com/{next(self.numbers)}/shop"
        await self.machine.rename(old, self.names[self.machine])

    async def forget(self):
        """Seldom, and then all its syncs begin anew."""
        if self.random.random() < 0.7:
            raise NotFound
        await Reorganiser(self.machine.library).forget(self.names[self.machine])
        self.machine.bookmarks.clear()

    async def delete(self):
        key = self.pick()
        if key and (markers.is_marker(item := self.entries[key].item) or getattr(item, "relation_type", "r") != "r"):
            raise NotFound
        await history.forget(self.library, key, hard=True)

    async def restore(self):
        await history.restore(self.library, self.pick(self.maybe("memory", "adr", "skill") or "memory", True))

    async def meet(self, machine, other):
        places = [one for one in (machine, other) if one is not self.folder]
        before = [(await self.split(one))[1] for one in places]
        options = {"missing": "archive"} if other is self.folder else {"their_project": self.names[other]}
        try:
            return await machine.sync(other, through=self.failing, project=self.names[machine], **options)
        except NotFound:
            return None
        finally:
            for place, outside in zip(places, before, strict=True):
                after = await place.entries()
                assert {key: unlinked(after[key]) for key in outside if is_own(outside[key])} == {
                    key: unlinked(one) for key, one in outside.items() if is_own(one)
                }

    RULES = (
        *(World.save_memory, World.save_memory, World.save_episode, World.save_skill, World.save_adr),
        *(World.describe, World.describe, World.merge, World.relate, World.relate, World.update_adr),
        *(World.update_memory, World.update_memory, World.update_memory, World.archive, restore, delete),
        *(World.edit_file, World.add_file, World.delete_file, move, move, rename, forget, *[World.sync] * 10),
    )


def is_own(entry):
    """Versions go with their record, two relations become one when their ends do, and what was forgotten returns."""
    return not (entry.version_of or isinstance(entry.item, Relation) or went_with_its_project(entry.lineage))


def unlinked(entry):
    """A link goes with the record that it leads to, and an ADR is superseded from anywhere."""
    record = entry.item
    status = {"status": "", "updated_at": ""} if record and record.kind == "adr" else {}
    return record and (evolve(record, **dict.fromkeys(record.links), **status), bool(entry.lineage.mentioned))


def said(entry):
    record = entry.item
    return record and (record.main_text, record.extra_text, record.archived, getattr(record, "number", None))


@pytest.mark.parametrize("seed", sorted({*range(int(os.environ.get("MEMPORT_TEST_SYNC_SEEDS", "2"))), 29}))
async def test_the_project_converges_and_nothing_else_is_published_or_touched(tmp_path, seed, monkeypatch):
    async with open_machines(tmp_path, [0, -400 * DAY, 3 * DAY]) as machines:
        team = Team(machines, tmp_path / "notes", seed, monkeypatch)
        for _ in range(STEPS):
            await team.step()
        assert await team.settle() == []
        inside = [(await team.split(one))[0] for one in machines]
        whole = [await one.entries() for one in machines]
        assert [violations(await one.snapshot(), True) for one in machines] == [[]] * 3

    published = b"\n".join(path.encode() + data for path, data in files(team.folder).items() if "/project/" not in path)
    assert set(TOKEN.findall(published.decode())) <= team.shared
    assert b"example.com" not in published
    for ours in inside:
        records = {key: one for key, one in ours.items() if isinstance(one.item, Record) and not one.version_of}
        records = {key: one for key, one in records.items() if not one.item.is_bare_name}
        for theirs, everything in zip(inside, whole, strict=True):
            assert records.keys() <= everything.keys()
            # A record can have been merged into one that has since left the project on one machine.
            both = {key for key in records.keys() & theirs.keys() if not theirs[key].version_of}
            assert {key: said(theirs[key]) for key in both} == {key: said(ours[key]) for key in both}
