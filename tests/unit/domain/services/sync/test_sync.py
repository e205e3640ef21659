"""The rules by which two libraries merge."""

import pytest
from attrs import evolve

from memport import NotFound
from memport.adapters.storage import memory
from memport.domain.model.lineages.lineage import Entry
from memport.domain.services.library import writer
from memport.domain.services.reading import entries
from memport.domain.services.reading.snapshots import read_whole
from memport.domain.services.records.capturing import Captured, capture
from memport.domain.services.sync import neighbours, serving
from memport.domain.services.transfer.importing import import_snapshot
from memport.domain.services.transfer.snapshot_writing import write_whole
from memport.ports.sync import Changeset
from tests.support.machines import DAY, open_machines

pytestmark = pytest.mark.anyio


@pytest.fixture
async def machines(tmp_path):
    async with open_machines(tmp_path, [0, 0, 0, -400 * DAY]) as opened:
        yield opened


@pytest.fixture
def c(machines):
    return machines[2]


@pytest.fixture
def slow(machines):
    """Its clock is over a year behind."""
    return machines[3]


async def met(one, other, **options):
    """The report, after checking that both now agree and that another sync moves nothing."""
    report = await one.sync(other, **options)
    assert await one.snapshot() == await other.snapshot()
    revisions = await one.tools.revision(), await other.tools.revision()
    for again in (await one.sync(other, **options), await other.sync(one)):
        assert (again.pulled, again.pushed, again.notes) == ({}, {}, [])
    assert (await one.tools.revision(), await other.tools.revision()) == revisions
    return report


async def shared(one, *others, content="The queue is RabbitMQ.", **arguments):
    key = await one.tools.remember(content, **arguments)
    for other in others:
        await one.sync(other)
    return key


async def said(machine, key):
    return (await machine.record(key)).content, sorted(one.content for one in await machine.versions(key))


def kinds(report):
    return [note.kind for note in report.notes]


async def as_of_the_first_release(machine):
    """Drops the lineages, which 1.0.0 does not keep."""
    store = await machine.library.store()
    await write_whole(store, await read_whole(store, "main", ""), keep_other_lineages=False)
    assert await store.bulk.lineages.count() == 0


async def test_each_side_gets_what_the_other_saved_and_finds_it(a, b):
    ours, theirs = await a.tools.remember("Deploys run on Friday.", entity_refs=["api"]), await b.tools.adr("Use pg")
    report = await met(a, b)
    assert [move.change for move in report.pushed.values()] == ["added", "added"]
    assert list(report.pulled) == [theirs]
    assert await b.tools.found("Deploys Friday") == [ours]
    assert await b.mentions(ours) == ["api"]


async def test_vectors_travel_and_are_not_computed_again(a, b, monkeypatch):
    key = await a.tools.remember("Deploys run on Friday. " * 300)
    monkeypatch.setattr(b.memport.ports.embedder, "embed_passages", None)
    await met(a, b)
    ours, theirs = [await (await one.library.store()).memories.embeddings([key]) for one in (a, b)]
    assert ours == theirs
    assert len(theirs[key].vectors) > 1


async def test_a_save_writes_no_lineage(a):
    await a.tools.remember("Deploys run on Friday.", entity_refs=["api"])
    assert await (await a.library.store()).bulk.lineages.count() == 0


@pytest.mark.parametrize("edits", [1, 7])
async def test_a_change_on_one_side_wins_whatever_its_clock_says(a, slow, edits):
    key = await shared(a, slow)
    for number in range(edits):
        await slow.tools("update_memory", memory_id=key, content=f"The queue is Kafka {number}.")
    report = await met(a, slow)
    assert (await said(a, key))[0] == f"The queue is Kafka {edits - 1}."
    assert len(await a.versions(key)) == edits
    assert report.notes == []


@pytest.mark.parametrize("order", [1, -1])
async def test_of_two_changes_the_later_stands_and_the_other_is_a_version_that_the_report_names(a, b, order):
    key = await shared(a, b)
    await a.tools("update_memory", memory_id=key, content="The queue is Kafka.")
    await b.tools("update_memory", memory_id=key, content="The queue is NATS.")
    (note,) = (await met(*[a, b][::order])).notes
    (kept,) = [one for one in await a.versions(key) if one.content == "The queue is Kafka."]
    assert (await a.record(key)).content == "The queue is NATS."
    assert (note.kind, note.subject) == ("conflict", key)
    assert kept.id in note.text
    assert ("The other side's" if order == 1 else "This side's") in note.text


async def test_the_result_does_not_depend_on_the_order_of_syncs(tmp_path):
    results = []
    for number, route in enumerate(["01 12 01", "12 20 01", "02 01 12", "10 10 21 02 10"]):
        async with open_machines(tmp_path / str(number), [0, -DAY, DAY]) as machines:
            key = await shared(*machines, entity_refs=["api"])
            for index, one in enumerate(machines):
                await one.tools("update_memory", memory_id=key, content=f"Queue {index}.", entity_refs=["pg"])
                await one.tools("save_skill", name="deploy", description="d", content=f"Step {index}.")
            for pair in route.split():
                await machines[int(pair[0])].sync(machines[int(pair[1])])
            first = machines[0]
            (skill,) = await first.live("skill")
            results.append((await said(first, key), await first.mentions(key), await said(first, skill.id)))
    assert results == [results[0]] * 4
    assert results[0][1:] == (["pg"], ("Step 2.", ["Step 0.", "Step 1."]))


async def test_archiving_and_superseding_travel(a, slow):
    archived, superseded = await shared(a, content="One."), await shared(a, slow, content="Two.")
    await slow.tools("forget_memory", memory_id=archived)
    successor = await slow.tools.remember("Three.", supersedes=superseded)
    report = await met(a, slow)
    assert [one.id for one in await a.live("memory")] == [successor]
    assert (await a.record(superseded)).superseded_by == successor
    assert report.pulled[archived].change == "archived"


async def test_a_hard_deletion_beats_an_edit_and_leaves_no_text(a, b, c):
    key = await shared(a, b, c, content="The password is hunter2.")
    await a.tools("forget_memory", memory_id=key, hard=True)
    await b.tools("update_memory", memory_id=key, content="The password is hunter2, as before.")
    await b.sync(c)
    assert {key: move.change for key, move in (await met(a, b)).pushed.items()} == {key: "deleted"}
    await met(c, b)
    for one in (a, b, c):
        store = await one.library.store()
        assert (await one.snapshot()).records == []
        assert "hunter" not in repr(await store.bulk.lineages.page(None, 10))


async def test_words_deleted_with_their_version_do_not_return_from_a_side_that_is_behind(a, b, c):
    key = await shared(a, b, c, content="The password is hunter2.")
    await a.tools("update_memory", memory_id=key, content="The password is in the vault.")
    await a.tools("forget", id=(await a.versions(key))[0].id, hard=True)
    await c.tools("forget_memory", memory_id=key)
    await met(a, b)
    await met(c, a)
    assert await said(c, key) == await said(b, key) == ("The password is in the vault.", [])


async def test_only_an_import_that_revives_brings_a_deleted_record_back_everywhere(a, b):
    key = await shared(a, b)
    before = await a.snapshot()
    await a.tools("forget_memory", memory_id=key, hard=True)
    await met(a, b)
    assert (await import_snapshot(b.library, before)).counts.left_deleted == 1
    await import_snapshot(b.library, before, revive=True)
    await met(a, b)
    assert [one.id for one in await a.live("memory")] == [key]


async def test_a_deleted_conversation_is_not_captured_again_on_another_machine(a, b):
    fields = {"id": f"episode:{'c' * 20}", "title": "t", "content": "c", "source": "conversation:codex"}
    fields["occurred_at"] = a.memport.ports.clock.now()
    await capture(a.library, Captured(fields))
    await met(a, b)
    await capture(a.library, Captured(fields | {"content": "c, and more"}))
    await met(a, b)
    assert await said(b, fields["id"]) == ("c, and more", [])
    await a.tools("forget", id=fields["id"], hard=True)
    await met(a, b)
    assert await capture(b.library, Captured(fields)) == "forgotten"


async def test_an_overwrite_deletes_nothing_on_the_other_side_and_forgets_no_deletion(a, b):
    kept, secret = await shared(a, content="One."), await shared(a, b, content="Two.")
    await a.tools("forget_memory", memory_id=secret, hard=True)
    await import_snapshot(a.library, evolve(await a.snapshot(), records=[]), mode="overwrite")
    await met(a, b)
    assert [one.id for one in await a.live("memory")] == [kept]


async def test_a_restored_backup_is_behind_and_reverts_nothing(a, b):
    key = await shared(a, b)
    await a.tools("update_memory", memory_id=key, content="The queue is Kafka.")
    backup = await read_whole(await a.library.store(), "main", "", lineages=True)
    await a.tools("update_memory", memory_id=key, content="The queue is NATS.")
    await met(a, b)
    await import_snapshot(a.library, backup, mode="overwrite", is_backup=True)
    assert (await met(b, a)).notes == []
    assert await said(a, key) == ("The queue is NATS.", ["The queue is Kafka.", "The queue is RabbitMQ."])


async def test_an_entity_made_on_both_sides_is_one_with_all_that_each_said(a, b):
    await a.tools("save_entity", name="Redis", summary="A cache.")
    await b.tools("save_entity", name="redis", entity_type="tool", summary="Runs on port 6379.", aliases=["the cache"])
    keys = [await one.tools.remember(f"Fact {number}.", entity_refs=["Redis"]) for number, one in enumerate((a, b))]
    for one in (a, b):
        await one.tools("relate_entities", from_entity="Redis", to_entity="api", relation_type="serves")
    assert kinds(await met(a, b)) == ["merged", "merged"]
    (redis,) = [one for one in await a.live("entity") if one.name != "api"]
    assert (redis.name, redis.entity_type, redis.aliases) == ("Redis", "tool", ("the cache",))
    assert redis.summary == "A cache.\nRuns on port 6379."
    assert [await a.mentions(key) for key in keys] == [["Redis"], ["Redis"]]
    assert [one.from_id for one in (await a.snapshot()).relations] == [redis.id]


async def test_namesakes_that_a_library_keeps_apart_stay_apart(a, b, c):
    await c.tools("save_entity", name="Mercury", entity_type="planet")
    (planet,) = await c.live("entity")
    both = [planet, evolve(planet, id=f"entity:{'m' * 20}", name="mercury", entity_type="metal")]
    await import_snapshot(a.library, evolve(await c.snapshot(), records=both))
    await met(a, b)
    assert len(await b.live("entity")) == 2


async def test_of_two_skills_of_one_name_the_later_is_active(a, b):
    for one, content in ((a, "Run make."), (b, "Run just.")):
        await one.tools("save_skill", name="deploy", description="d", content=content)
    assert kinds(await met(a, b)) == ["conflict"]
    (skill,) = await a.live("skill")
    assert await said(a, skill.id) == ("Run just.", ["Run make."])


async def test_deleting_a_skill_spares_a_namesake_that_was_merged_into_it_elsewhere(a, b, c):
    await b.tools("save_skill", name="deploy", description="d", content="Run make.")
    await a.tools("save_skill", name="deploy", description="d", content="Use the password hunter2.")
    await a.sync(c)
    await c.sync(b)
    await a.tools("forget", id=(await a.live("skill"))[0].id, hard=True)
    await met(a, b)
    assert [one.content for one in (await a.snapshot()).records if not one.archived] == ["Run make."]


async def test_an_adr_number_taken_twice_stays_with_the_older_and_the_report_says_so(a, b, c):
    older, younger, third = await a.tools.adr("Use pg"), await b.tools.adr("Use Kafka"), await b.tools.adr("Use Go")
    await c.sync(b)
    (note,) = (await met(a, b)).notes
    assert [one.subject for one in (await met(c, a)).notes] == [younger]
    assert [(await b.record(key)).number for key in (older, third, younger)] == [1, 2, 3]
    assert (note.kind, note.subject) == ("renumbered", younger)
    assert "ADR-0003 Use Kafka' was ADR-0001" in note.text
    assert (await b.record(await b.tools.adr("Use Rust"))).number == 4


async def test_superseding_each_other_leaves_one_standing(a, b):
    adrs, memories = (
        [await a.tools.adr("One"), await a.tools.adr("Two")],
        [await shared(a, content="One"), await shared(a, b)],
    )
    for one, order in ((a, 1), (b, -1)):
        await one.tools("update_adr", **dict(zip(("adr_id", "supersedes"), adrs[::order], strict=True)))
        await one.tools("update_memory", **dict(zip(("memory_id", "supersedes"), memories[::order], strict=True)))
    await met(a, b)
    assert [one.id for one in await a.live("adr") if one.status != "superseded"] == [adrs[1]]
    assert [one.id for one in await a.live("memory")] == [memories[1]]


async def test_a_removed_mention_stays_removed_though_the_other_side_edited_later(a, b):
    key = await shared(a, b, entity_refs=["api", "pg"])
    await a.tools("update_memory", memory_id=key, entity_refs=["api"])
    await b.tools("update_memory", memory_id=key, content="The queue is NATS.", entity_refs=["api", "pg", "nats"])
    await met(a, b)
    assert await a.mentions(key) == ["api", "nats"]


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("remover", [0, 1])
async def test_a_removed_relation_stays_removed_though_it_was_merged_with_a_double(a, b, c, hard, remover):
    await shared(a, b, c, entity_refs=["api", "pg"])
    relating = {"from_entity": "api", "to_entity": "pg", "relation_type": "uses"}
    keys = [await one.tools.id("relate_entities", **relating) for one in (a, b)]
    await c.sync(a, read_only=True)
    await c.sync(b, read_only=True)
    await (a, b)[remover].tools("forget", id=keys[remover], hard=hard)
    await met((a, b)[remover], c)
    assert [one for one in (await c.snapshot()).relations if not one.archived] == []


async def test_what_names_a_deleted_record_loses_only_the_link(a, b):
    episode = await a.tools.id("save_episode", title="t", content="c", source="s", entity_refs=["api"])
    await met(a, b)
    for key in (episode, (await a.live("entity"))[0].id):
        await a.tools("forget", id=key, hard=True)
    key = await b.tools.remember("A fact.", source_episode_id=episode, entity_refs=["api", "pg"])
    await b.tools("relate_entities", from_entity="api", to_entity="pg", relation_type="uses")
    await met(a, b)
    assert (await a.record(key)).source_episode_id is None
    assert (await a.mentions(key), (await a.snapshot()).relations) == (["pg"], [])


async def test_a_dry_run_reports_what_the_sync_then_does_and_changes_nothing(a, b):
    key = await shared(a, b)
    for one in (a, b):
        await one.tools("update_memory", memory_id=key, content=f"The queue is {id(one)}.")
        await one.tools.adr("A decision")
    before = await a.snapshot(), await b.snapshot(), dict(a.bookmarks)
    planned = await a.sync(b, dry_run=True)
    assert (await a.snapshot(), await b.snapshot(), a.bookmarks) == before
    assert planned == await met(a, b)
    assert sorted(kinds(planned)) == ["conflict", "renumbered"]


async def test_a_read_only_peer_is_only_pulled_from_until_it_takes_writes(a, b):
    ours, theirs = await a.tools.remember("Ours."), await b.tools.remember("Theirs.")
    report = await a.sync(b, read_only=True)
    assert (list(report.pulled), report.pushed, report.held_back) == ([theirs], {}, 1)
    assert await b.record(ours) is None
    assert list((await met(a, b)).pushed) == [ours]


async def by(machine, author, tool, **arguments):
    reply = await machine.tools.harness.call(tool, arguments, author=author)
    assert not reply.is_error, reply.text


async def test_authors_are_kept_and_a_members_writes_are_the_members(a, b):
    await by(b, "ann", "save_memory", content="From Ann.")
    await by(b, "ann", "save_memory", content="Also from Ann.")
    await met(a, b, member="bob")
    edited, archived = sorted(await a.live("memory"), key=lambda one: one.created_at)
    await by(a, "ann", "save_memory", content="Forged.")
    await by(a, "ann", "update_memory", memory_id=edited.id, content="Forged too.")
    await a.tools("forget_memory", memory_id=archived.id)
    await a.tools.remember("Unsigned.")
    await met(a, b, member="bob")
    assert {one.content: one.author for one in (await b.snapshot()).records} == {
        "From Ann.": "ann",
        "Also from Ann.": "ann",
        "Forged.": "bob",
        "Forged too.": "bob",
        "Unsigned.": "bob",
    }


async def test_a_member_cannot_change_only_the_author(a):
    await by(a, "bob", "save_memory", content="A blunder.")
    (entry,) = (await a.entries()).values()
    blamed = evolve(entry.item, author="ann")
    for lineage in (evolve(entry.lineage, vouched=9), evolve(entry.lineage, changed=entry.lineage.changed + 1)):
        await serving.take(a.library, Changeset([Entry(entry.id, blamed, lineage)]), "bob")
        assert (await a.record(entry.id)).author == "bob"


async def test_copies_made_by_export_and_import_before_lineages_sync_by_their_history(a, slow):
    names = ("edited there", "archived there", "edited here", "edited on both", "untouched")
    keys = {name: await a.tools.remember(name, entity_refs=["api", "pg"]) for name in names}
    await import_snapshot(slow.library, await a.snapshot())
    await slow.tools("update_memory", memory_id=keys["edited there"], content="new there", entity_refs=["api"])
    await slow.tools("forget_memory", memory_id=keys["archived there"])
    await a.tools("update_memory", memory_id=keys["edited here"], content="new here")
    for one, content in ((a, "both here"), (slow, "both there")):
        await one.tools("update_memory", memory_id=keys["edited on both"], content=content)
        await one.tools.remember("typed on both")
        await as_of_the_first_release(one)
    report = await met(a, slow)
    live = sorted(one.content for one in await a.live("memory"))
    assert live == ["both here", "new here", "new there", "typed on both", "untouched"]
    assert await said(a, keys["edited there"]) == ("new there", ["edited there"])
    assert await a.mentions(keys["edited there"]) == ["api"]
    assert "both there" in (await said(a, keys["edited on both"]))[1]
    assert [note.subject for note in report.notes if note.kind == "conflict"] == [keys["edited on both"]]


async def test_a_later_sync_reads_only_what_changed(a, b, monkeypatch):
    key = await shared(a, b)
    await a.tools("update_memory", memory_id=key, content="The queue is Kafka.")
    theirs = await b.tools.remember("Deploys run on Friday.", entity_refs=["api"])
    for module in (entries, neighbours):
        monkeypatch.setattr(module, "read_all", None)
    report = await a.sync(b)
    assert (list(report.pushed), theirs in report.pulled) == ([key], True)


async def test_a_log_that_has_moved_on_costs_a_whole_comparison_and_nothing_else(a, b, monkeypatch):
    await shared(a, b)
    monkeypatch.setattr(memory, "LOG_LENGTH", 1)
    for number in range(3):
        await b.tools.remember(f"Fact {number}.")
    assert len((await met(a, b)).pulled) == 3


async def test_a_library_that_neither_side_has_is_an_error(a, b):
    with pytest.raises(NotFound, match="here or there"):
        await a.sync(b)
    assert await a.memport.ports.provider.library_ids() == await b.memport.ports.provider.library_ids() == []


@pytest.mark.parametrize("pulls", [False, True])
async def test_what_a_first_sync_carried_is_not_compared_again(a, b, pulls, monkeypatch):
    monkeypatch.setattr(writer, "VECTORS_PER_COMMIT", 1)
    for text in ("Pears keep.", "Plums do not.", "Figs dry."):
        await a.tools.remember(text)
    answers, differences = [], serving.differences

    async def noted(library, cursor, marks, *rest, **options):
        answer = await differences(library, cursor, marks, *rest, **options)
        answers.append(len(marks) + len(answer[0].changeset.entries))
        return answer

    monkeypatch.setattr(serving, "differences", noted)
    for _ in range(2):
        await (b.sync(a) if pulls else a.sync(b))
    assert answers == [3, 0, 0]
    assert await a.snapshot() == await b.snapshot()


async def test_what_the_peer_saves_while_it_takes_ours_is_not_passed_over(a, b, monkeypatch):
    await a.tools.remember("Pears keep.")
    take = serving.take

    async def after_a_save(*arguments, **options):
        await b.tools.remember("Plums do not.")
        return await take(*arguments, **options)

    monkeypatch.setattr(serving, "take", after_a_save)
    await a.sync(b)
    assert len(await a.live("memory")) == 2
