"""Three libraries and a folder change at random under skewed clocks, and sync in random order with interruptions.

MEMPORT_TEST_SYNC_SEEDS=500 runs more seeds than the usual few.
"""

import itertools
import os
import random
import re
from collections import Counter
from contextlib import suppress

import pytest
from attrs import evolve

from memport import InvalidInput, NotFound
from memport.adapters.sync.folder.disk import Disk
from memport.adapters.sync.folder.document import id_in
from memport.domain.model import invariants, turns
from memport.domain.model.lineages.lineage import derived_id
from memport.domain.model.projects import ProjectScope
from memport.domain.model.records import KINDS, Record
from memport.domain.services.projects import markers, moving
from memport.domain.services.records import adrs, entities, episodes, history, memories, skills
from memport.domain.services.transfer.importing import import_snapshot
from tests.support.histories import faults_in
from tests.support.machines import DAY, files, open_machines

pytestmark = pytest.mark.anyio

NAMES = ["pg", "postgres", "queue", "api", "Queue"]
PROJECTS = ["shop", "blog", "store"]
STEPS = 120
TOKEN = re.compile(r"text\d+x")


class Interrupted(Exception):
    pass


def tokens_in(item):
    return set(TOKEN.findall(f"{item.main_text} {item.extra_text}")) if isinstance(item, Record) else set()


class World:
    """Every text is written once, so each can be followed to the end."""

    def __init__(self, machines, folder, seed, monkeypatch):
        self.machines, self.folder, self.random = machines, folder, random.Random(seed)
        self.numbers, self.done, self.fuse = itertools.count(), Counter(), None
        # The records that each text has been in, and the ids and texts that someone deleted for good.
        self.homes, self.deleted_ids, self.deleted_texts = {}, set(), set()
        self.wholes = {}
        # Texts in files that no library has read yet. A person who overwrites or deletes those loses them.
        self.unread = set()
        self.imports, self.imported, self.written_again = seed % 4 == 3, set(), set()
        for name in ("write", "remove"):
            monkeypatch.setattr(Disk, name, self.failing(getattr(Disk, name)))
        monkeypatch.setattr(Disk, "let_settle", lambda *_: None)
        monkeypatch.setattr(os, "fsync", lambda _: None)

    async def step(self):
        self.machine = self.random.choice(self.machines)
        self.library, self.entries = self.machine.library.within(self.scope()), await self.machine.entries()
        rule = self.random.choice(self.RULES)
        with suppress(InvalidInput, NotFound):
            await rule(self)
            self.done[rule.__name__] += 1
        for machine in self.machines:
            for entry in (await machine.entries()).values():
                for token in tokens_in(entry.item):
                    self.homes.setdefault(token, set()).add(entry.version_of or entry.id)
                    self.unread.discard(token)
            assert violations(await machine.snapshot(), self.imports) == [], rule.__name__

    def scope(self):
        return ProjectScope.of(self.maybe("shop", *PROJECTS))

    def burn(self):
        if self.fuse is not None:
            self.fuse -= 1
            if self.fuse < 0:
                raise Interrupted

    def failing(self, step):
        """The step, or the peer, with a chance to be cut short before and after each call."""
        if callable(step):
            return lambda *arguments: (self.burn(), step(*arguments), self.burn())[1]
        take = step.take

        async def failing_take(changeset):
            self.burn()
            return (await take(changeset), self.burn())[0]

        step.take = failing_take
        return step

    def text(self):
        return f"text{next(self.numbers)}x"

    def some(self, most=2):
        return self.random.sample(NAMES, self.random.randint(0, most))

    def maybe(self, *values):
        return self.random.choice([None, *values])

    def pick(self, kind=None, archived=None):
        items = [one.item for _, one in sorted(self.entries.items()) if one.item]
        fitting = [one.id for one in items if kind in (None, one.kind) and archived in (None, one.archived)]
        return self.random.choice(fitting) if fitting else ""

    async def save_memory(self):
        fields = {"content": self.text(), "source_episode_id": self.maybe(self.pick("episode", False)) or None}
        await memories.save(self.library, fields, self.some(), self.maybe(self.pick("memory", False)))

    async def save_episode(self):
        await episodes.save(self.library, {"title": "t", "content": self.text(), "source": "s"}, self.some())

    async def add_turn(self):
        whole = self.entries.get(self.pick("episode", False))
        if whole is None or whole.whole_id:
            raise NotFound
        fields = {"turn": next(self.numbers) + 2, "content": self.text(), "occurred_at": whole.item.occurred_at}

        async def work(uow):
            uow.add(turns.part_of(whole.item, uow.draft() | fields | {"id": derived_id("episode", fields)}))

        await self.library.write(work)
        self.wholes[derived_id("episode", fields)] = whole.id

    async def save_skill(self):
        fields = {"name": self.random.choice(NAMES[:2]), "description": "d", "content": self.text()}
        await skills.save(self.library, fields, self.some())

    async def save_adr(self):
        fields = {"title": "t", "context": "c", "decision": self.text()}
        await adrs.save(self.library, fields, self.maybe(self.pick("adr", False)), [])

    async def update_memory(self):
        fields = self.random.choice([{"content": self.text()}] * 3 + [{}, {"importance": self.random.random()}])
        older = self.maybe(None, None, self.pick("memory", False))
        await memories.update(self.library, self.pick("memory", False), fields, self.maybe(self.some()), older)

    async def give_subject(self):
        fields = self.random.choice([{"subject": self.maybe(*NAMES)}, {"cues": tuple(self.some())}])
        await memories.update(self.library, self.pick("memory", False), fields)

    async def update_adr(self):
        fields = self.random.choice([{}, {"status": "accepted"}, {"status": "deprecated"}, {"decision": self.text()}])
        await adrs.update(self.library, self.pick("adr", False), fields, self.maybe(self.pick("adr", False)), None)

    async def describe(self):
        fields = {
            "entity_type": self.maybe("tool", "team"),
            "summary": self.maybe(self.text()),
            "aliases": self.some(1),
        }
        await entities.save(self.library, self.random.choice(NAMES), **fields)

    async def merge(self):
        await entities.save(self.library, self.random.choice(NAMES), merge=[self.random.choice(NAMES)])

    async def relate(self):
        source, target = self.random.choices(NAMES, k=2)
        attributes = self.maybe({"weight": self.random.randint(1, 3)})
        await entities.relate(
            self.library, from_entity=source, to_entity=target, relation_type="r", attributes=attributes
        )

    async def move(self):
        entry, project = self.entries.get(self.pick()), self.maybe(*PROJECTS)
        if entry is None or entry.version_of or markers.is_marker(entry.item):
            raise NotFound
        await self.library.write(lambda uow: moving.move(uow, [entry.item], project))

    async def rename(self):
        (old, new), is_chosen = self.random.sample(PROJECTS, 2), self.random.random() < 0.5
        await self.library.write(lambda uow: moving.rename(uow, old, new, is_chosen=is_chosen))

    async def archive(self):
        await history.forget(self.library, self.pick(self.maybe(*KINDS), False), hard=False)

    async def restore(self):
        await history.restore(self.library, self.pick(self.maybe("entity", "adr", "skill", "episode"), True))

    async def import_one(self):
        """It revives what was deleted."""
        if not self.imports:
            raise NotFound
        snapshot = await self.random.choice(self.machines).snapshot()
        await import_snapshot(self.library, snapshot, on_conflict=self.random.choice(["skip", "update"]), revive=True)
        self.imported |= {one.id for one in (*snapshot.records, *snapshot.relations)}
        self.written_again |= {token for one in snapshot.records for token in tokens_in(one)}

    async def delete(self):
        await history.forget(self.library, self.pick(), hard=True)
        left = await self.machine.entries()
        gone = [one for key, one in self.entries.items() if one.item and not left[key].item]
        self.deleted_ids |= {one.id for one in gone}
        still_said = {token for one in left.values() for token in tokens_in(one.item)}
        self.deleted_texts |= {token for one in gone for token in tokens_in(one.item)} - still_said

    def note(self):
        paths = sorted(path for path in self.folder.glob("*/*.md") if TOKEN.search(path.read_text()))
        if not paths:
            raise NotFound
        return self.random.choice(paths)

    def overwrite(self, path):
        """What the file says, less any text that no library has read, is safe."""
        for token in set(TOKEN.findall(path.read_text())) & self.unread:
            del self.homes[token]

    async def edit_file(self):
        path = self.note()
        old, token = path.read_text(), self.text()
        self.homes[token] = {id_in(old)} if id_in(old) else set(self.homes[TOKEN.search(old)[0]])
        self.overwrite(path)
        self.unread.add(token)
        path.write_text(TOKEN.sub(token, old))

    async def add_file(self):
        self.unread.add(token := self.text())
        self.homes[token] = set()
        folder = self.folder / self.random.choice(["memories", "episodes", "adrs", "skills"])
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"note {next(self.numbers)}.md").write_text(f"---\nentities: {self.some()}\n---\n{token}\n")

    async def move_by_hand(self):
        path = self.note()
        text = re.sub("^project: .*\n", "", path.read_text(), flags=re.MULTILINE)
        path.write_text(text.replace("---\n", f"---\nproject: {self.random.choice(['everywhere', *PROJECTS])}\n", 1))

    async def give_subject_by_hand(self):
        path = self.note()
        text = re.sub("^subject: .*\n", "", path.read_text(), flags=re.MULTILINE)
        path.write_text(text.replace("---\n", f"---\nsubject: {self.random.choice(NAMES)}\n", 1))

    async def rename_file(self):
        path = self.note()
        path.rename(path.with_name(f"renamed {next(self.numbers)}.md"))

    async def delete_file(self):
        path = self.note()
        self.overwrite(path)
        path.unlink()

    async def sync(self):
        other = self.random.choice(
            [self.folder, self.folder, *(one for one in self.machines if one is not self.machine)]
        )
        self.fuse = self.maybe(None, self.random.randint(0, 8))
        try:
            await self.meet(self.machine, other)
        except Interrupted:
            self.done["interrupted"] += 1
        self.fuse = None

    async def meet(self, machine, other):
        options = {"missing": "archive"} if other is self.folder else {}
        try:
            return await machine.sync(other, through=self.failing, **options)
        except NotFound:
            return None

    async def settle(self):
        pairs = [(one, other) for one in self.machines for other in (*self.machines, self.folder) if one is not other]
        for _ in range(4):
            before = [await one.tools.revision() for one in self.machines], files(self.folder)
            self.random.shuffle(pairs)
            reports = [await self.meet(*pair) for pair in pairs]
            if before == ([await one.tools.revision() for one in self.machines], files(self.folder)):
                return [note for report in reports for note in report.notes]
        pytest.fail("The syncs never came to rest.")

    RULES = (
        *(save_memory, save_memory, save_episode, save_skill, save_adr, describe, merge, relate, relate),
        *(update_memory, update_memory, update_memory, update_adr, update_adr, archive, restore, delete, delete),
        *(edit_file, edit_file, add_file, rename_file, delete_file, import_one, *[sync] * 12),
        *(move, move, rename, move_by_hand, give_subject, give_subject, give_subject_by_hand, add_turn, add_turn),
    )


def violations(snapshot, namesakes):
    records = {one.id: one for one in snapshot.records}
    numbers = Counter((one.project, one.number) for one in snapshot.records if one.kind == "adr" and not one.version_of)
    doubles = Counter(one.identity for one in snapshot.relations)
    return [
        *invariants.violations(records, snapshot.mentions, snapshot.relations, entities_may_share_names=namesakes),
        *(f"{one} is there twice" for one, count in (numbers + doubles).items() if count > 1),
    ]


def undated(entry):
    """A file does not say when a person edited it."""
    is_by_hand = entry.item and entry.lineage.by_hand
    return evolve(entry.item, created_at="", updated_at="") if is_by_hand else entry.item, entry.lineage.mentioned


@pytest.mark.parametrize("seed", range(int(os.environ.get("MEMPORT_TEST_SYNC_SEEDS", "4"))))
async def test_all_converge_and_lose_no_text_and_nothing_deleted_returns(tmp_path, seed, monkeypatch):
    async with open_machines(tmp_path, [0, -400 * DAY, 3 * DAY, 0]) as (*machines, newcomer):
        world = World(machines, tmp_path / "notes", seed, monkeypatch)
        for _ in range(STEPS):
            await world.step()
        assert await world.settle() == []
        await newcomer.sync(world.folder)
        first, *others = [await one.snapshot() for one in machines]
        entries, arrived = await machines[0].entries(), await newcomer.entries()

    assert others == [first, first]
    assert {key: undated(one) for key, one in arrived.items()} == {key: undated(one) for key, one in entries.items()}
    assert violations(first, world.imports) == []
    versions = [one for one in first.records if one.version_of and one.kind != "entity"]
    assert [one for one in versions if one.project != entries[one.version_of].item.project] == []
    assert len(world.done) >= len(set(World.RULES)) * 2 // 3

    said = {token for record in first.records for token in tokens_in(record)}
    kept = {
        token
        for token, homes in world.homes.items()
        if world.deleted_ids.isdisjoint({*homes, *map(world.wholes.get, homes)})
    }
    assert kept - world.deleted_texts - said == set()

    assert [key for key in world.deleted_ids - world.imported if entries[key].item] == []
    # A merge copies a duplicate's text into another record, which deleting that duplicate then leaves.
    copied = world.written_again | {token for token, homes in world.homes.items() if len(homes) > 1}
    assert (world.deleted_texts - copied) & said == set()
    in_folder = {token for path, data in files(world.folder).items() for token in TOKEN.findall(data.decode())}
    assert in_folder == said


@pytest.mark.parametrize("seed", [*range(12), 675, 1_176, 1_391, 3_525])
async def test_no_change_of_a_field_is_lost_and_no_deleted_text_returns(tmp_path, seed):
    """benchmarks.histories runs thousands. The high seeds are cases that few others reach."""
    assert await faults_in(seed, tmp_path) == []
