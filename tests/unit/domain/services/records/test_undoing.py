"""An action is undone whole, or not at all."""

from collections import Counter
from contextlib import suppress
from functools import partial

import pytest
from attrs import astuple, evolve

from memport import InvalidInput, NotFound
from memport.domain.model.projects import ProjectScope
from memport.domain.model.records import KINDS
from memport.domain.services.library.journal import Journal
from memport.domain.services.projects import stops
from memport.domain.services.projects.reorganising import Reorganiser, move_records
from memport.domain.services.records import adrs, entities, episodes, history, memories
from memport.domain.services.records.undoing import undo
from memport.domain.services.tidying import secrets
from memport.domain.services.transfer.exporting import export
from memport.domain.services.transfer.importing import import_snapshot
from tests.support.machines import edit, file_of, open_machines
from tests.support.random_writes import RandomWriter

pytestmark = pytest.mark.anyio

SHOP, BLOG = "example.com/acme/shop", "example.com/acme/blog"
ADR = {"title": "t", "context": "c", "decision": "d"}


async def state_of(library):
    return evolve(await export(library), taken_at="", embeddings={})


async def noted(library, action):
    """The action's result, and what undoes it."""
    journal = Journal()
    return await action(evolve(library, journal=journal)), journal.reversal()


class Undoer(RandomWriter):
    async def move(self):
        ids, project = [self.pick(self.random.choice(KINDS)) or ""], self.maybe(SHOP, BLOG)
        await self.library.write(partial(move_records, ids=ids, project=project))

    async def stop(self):
        await stops.set_stopped(self.library, self.pick("memory") or "", SHOP, is_stopped=bool(self.maybe(True)))

    RULES = (*(one for one in RandomWriter.RULES if one.__name__ not in ("import_one", "delete")), move, move, stop)

    async def act(self):
        (plain,), journal, rule = self.libraries, Journal(), self.random.choice(self.RULES)
        self.state = await state_of(plain)
        self.library = evolve(plain, journal=journal).within(ProjectScope.of(self.maybe(SHOP)))
        with suppress(InvalidInput, NotFound):
            await rule(self)
        return rule.__name__, journal.reversal()


@pytest.mark.parametrize("seed", range(3))
async def test_any_action_is_undone_to_the_same_library_and_done_again(library, seed):
    writer, undone = Undoer([library], seed), Counter()
    for _ in range(110):
        rule, reversal = await writer.act()
        before, after = writer.state, await state_of(library)
        assert (reversal is None) == (before == after), rule
        if reversal:
            _, redoing = await noted(library, partial(undo, reversal=reversal))
            assert await state_of(library) == before, rule
            await undo(library, redoing)
            assert await state_of(library) == after, rule
            undone[rule] += 1
    assert len(undone) >= 11


@pytest.mark.parametrize("through_a_folder", [False, True])
@pytest.mark.parametrize("seed", range(2))
async def test_an_undo_reaches_a_machine_that_had_the_change(tmp_path, seed, through_a_folder):
    async with open_machines(tmp_path, [0, 0]) as (a, b):

        async def sync():
            for one, other in [(one, tmp_path / "notes") for one in (a, b, a)] if through_a_folder else [(a, b)]:
                await one.sync(other)

        async def agree(expected, rule):
            await sync()
            for machine in (a, b):
                found = await machine.snapshot()
                # A machine that had the undone words keeps them as a version.
                copies = {key for key, entry in (await machine.entries()).items() if entry.lineage.is_copy}
                for part in ("records", "mentions", "relations"):
                    differing = set(getattr(found, part)) ^ set(getattr(expected, part))
                    assert [one for one in differing if astuple(one)[0] not in copies] == [], rule

        await a.tools.remember("first")
        writer, undone = Undoer([a.library], seed), 0
        for _ in range(35):
            rule, reversal = await writer.act()
            after = await a.snapshot()
            await sync()
            # A sync may rearrange versions, and that is a later change.
            if reversal and await a.snapshot() == after:
                undone += 1
                _, redoing = await noted(a.library, partial(undo, reversal=reversal))
                await agree(writer.state, f"undoing {rule}")
                await undo(a.library, redoing)
                await agree(after, f"redoing {rule}")
        assert undone >= 12


async def test_a_search_follows_an_undo(tools, library):
    memory = await tools.remember("We run Postgres")
    _, reversal = await noted(library, lambda own: memories.update(own, memory, {"content": "Carts last a week"}))
    await undo(library, reversal)
    for mode in ("hybrid", "semantic"):
        (row,) = await tools("search_memory", query="We run Postgres", mode=mode)
        assert (row["content"], row["score"]) == ("We run Postgres", pytest.approx(1))


async def test_the_words_of_an_undone_addition_can_be_imported(tools, libraries, library):
    await tools.in_library("other").remember("We run Postgres")
    _, reversal = await noted(library, lambda own: memories.save(own, {"content": "We run Postgres"}))
    await undo(library, reversal)
    await import_snapshot(library, evolve(await export(libraries.open("other")), taken_at="2000"))
    assert len(await tools.found("Postgres")) == 1


async def refused(library, reversal):
    before = await state_of(library)
    with pytest.raises(InvalidInput, match="since") as refusal:
        await undo(library, reversal)
    assert await state_of(library) == before
    return str(refusal.value)


async def test_what_was_changed_linked_or_deleted_since_is_not_undone(tools, library):
    memory = await tools.remember("one", entity_refs=["db"])
    _, editing = await noted(library, lambda own: memories.update(own, memory, {"content": "two"}))
    await tools("update_memory", memory_id=memory, importance=1)
    assert "changed" in await refused(library, editing)

    saved, editing = await noted(library, lambda own: memories.update(own, memory, {"content": "three"}))
    await tools("forget", id=saved.version.id, hard=True)
    assert "deleted" in await refused(library, editing)

    _, unlinking = await noted(library, lambda own: memories.update(own, memory, {}, []))
    await tools("forget", id=(await tools("get_entity", name="db"))["id"], hard=True)
    assert "deleted" in await refused(library, unlinking)

    fields = {"title": "t", "content": "c", "source": "s"}
    episode, adding = await noted(library, lambda own: episodes.save(own, fields, []))
    await tools.remember("from it", source_episode_id=episode.id)
    assert "linked" in await refused(library, adding)


async def test_a_name_that_came_along_stays_for_a_record_that_has_used_it_since(tools, library):
    _, reversal = await noted(library, lambda own: memories.save(own, {"content": "mine"}, ["db", "disk"]))
    other = await tools.remember("theirs", entity_refs=["db"])
    await undo(library, reversal)
    state = await state_of(library)
    assert sorted(one.main_text for one in state.records) == ["db", "theirs"]
    assert [one.record_id for one in state.mentions] == [other]


async def test_nothing_comes_back_to_a_number_or_a_pair_that_was_taken_since(tools, library):
    _, adding = await noted(library, lambda own: adrs.save(own, ADR, None, []))
    _, redoing = await noted(library, partial(undo, reversal=adding))
    await tools.adr("another")
    assert "number 1" in await refused(library, redoing)

    ends = {"from_entity": "api", "to_entity": "db", "relation_type": "uses"}
    for name in ("api", "db"):
        await tools("save_entity", name=name)
    _, relating = await noted(library, lambda own: entities.relate(own, **ends, attributes=None))
    _, redoing = await noted(library, partial(undo, reversal=relating))
    await tools("relate_entities", **ends)
    assert "added" in await refused(library, redoing)


async def test_what_goes_for_good_leaves_nothing_to_undo_it_with(tools, library):
    relation = await tools.id("relate_entities", from_entity="a", to_entity="b", relation_type="r")
    for key in (await tools.remember("private"), relation):
        assert (await noted(library, partial(history.forget, reference=key, hard=True)))[1] is None
    secret = await tools.planted(content="DB_PASSWORD=Zr8mWq41tHb6")
    assert (await noted(library, lambda own: secrets.erase(own, secret)))[1] is None


async def test_a_merge_is_not_undone_over_a_later_edit_of_a_mention(tools, library):
    memory = await tools.remember("About the database", entity_refs=["pg"])
    _, merging = await noted(library, lambda own: entities.save(own, "Postgres", merge=["pg"]))
    await memories.update(library, memory, {"content": "About cats"}, [])
    assert f"{memory} has been changed" in await refused(library, merging)


@pytest.mark.parametrize(
    "action",
    [
        lambda own: memories.save(own, {"content": "mine"}, ["pg"]),
        lambda own: entities.relate(own, from_entity="api", to_entity="pg", relation_type="uses", attributes=None),
    ],
)
async def test_no_edge_comes_back_to_an_entity_that_was_merged_since(tools, library, action):
    await tools("save_entity", name="pg")
    _, adding = await noted(library, action)
    _, redoing = await noted(library, partial(undo, reversal=adding))
    await entities.save(library, "Postgres", merge=["pg"])
    assert "merged" in await refused(library, redoing)


async def test_nothing_goes_back_to_a_project_that_was_renamed_since(shop, library):
    _, memory = await shop.remember("Stays"), await shop.remember("Moves")
    _, moving = await noted(library, lambda own: memories.update(own, memory, {"project": None}))
    await Reorganiser(library).rename(SHOP, BLOG)
    assert "renamed" in await refused(library, moving)


@pytest.mark.parametrize("project", [None, SHOP])
@pytest.mark.parametrize("through_a_folder", [False, True])
@pytest.mark.parametrize("undoer_first", [False, True])
async def test_an_undone_addition_stays_where_a_peer_had_changed_it(tmp_path, project, through_a_folder, undoer_first):
    async with open_machines(tmp_path, [0, 0]) as (a, b):

        async def sync(*order):
            for one in (*order, *order):
                await one.sync(tmp_path / "notes" if through_a_folder else {a: b, b: a}[one], project=project)

        home = a.library.within(ProjectScope.of(SHOP))
        (saved, adding), (_, adding_more) = [
            await noted(home, partial(memories.save, fields={"content": text}, entity_refs=[text]))
            for text in ("db", "untouched")
        ]
        await sync(a, b)
        await b.tools("update_memory", memory_id=saved.memory.id, content="their words", entity_refs=["db", "new"])
        await b.tools("save_entity", name="db", summary="their summary")
        for reversal in (adding, adding_more):
            await undo(home, reversal)
        await sync(*((a, b) if undoer_first else (b, a)))
        for machine in (a, b):
            assert [one.content for one in await machine.live("memory")] == ["their words"]
            assert {one.name: one.summary for one in await machine.live("entity")} == {
                "db": "their summary",
                "new": None,
            }
            assert await machine.mentions(saved.memory.id) == ["db", "new"]


async def test_an_undone_addition_stays_where_its_file_was_edited(tmp_path):
    async with open_machines(tmp_path, [0]) as (a,):
        saved, adding = await noted(a.library, partial(memories.save, fields={"content": "as added"}))
        await a.sync(notes := tmp_path / "notes")
        edit(file_of(notes, saved.memory.id), "\nas added", "\nby hand")
        await undo(a.library, adding)
        await a.sync(notes)
        assert [one.content for one in await a.live("memory")] == ["by hand"]
