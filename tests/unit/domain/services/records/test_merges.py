"""An entity comes back as it was, after a merge or from the archive, whatever happened meanwhile."""

import json

import pytest
from attrs import evolve

from memport.domain.model.projects import ProjectScope
from memport.domain.services.projects import forgetting
from memport.domain.services.records import entities, graph, history, memories
from memport.domain.services.tidying import secrets, versions
from memport.domain.services.transfer.exporting import export
from memport.domain.services.transfer.importing import import_snapshot
from memport.ports import Entity, Mention
from tests.support.graphs import graph_of
from tests.support.machines import open_machines

pytestmark = pytest.mark.anyio


async def mentioners(tools, name):
    return {one["content"] for one in (await tools("get_entity", name=name))["mentioned_by_memories"]}


async def related(tools, name):
    return {one["name"]: one.get("attributes") for one in (await tools("get_entity", name=name))["related_entities"]}


async def relate(tools, source, target, **attributes):
    return await tools.id(
        "relate_entities", from_entity=source, to_entity=target, relation_type="uses", attributes=attributes
    )


async def merge(tools):
    await tools("save_entity", name="Postgres", merge=["PG"])


async def all_text(library):
    snapshot = await export(library)
    return repr([snapshot.records, snapshot.relations])


@pytest.fixture
async def pg(tools):
    await tools("save_entity", name="Postgres", summary="The main store", attributes={"port": 5432})
    return await tools.id(
        "save_entity", name="PG", entity_type="service", summary="Runs on db1", aliases=["psql"], attributes={"v": 16}
    )


async def test_the_keeper_keeps_what_it_gained_since(tools, pg):
    await tools.remember("before", entity_refs=["PG"])
    await merge(tools)
    await tools.remember("since", entity_refs=["PG"])
    await relate(tools, "Postgres", "disk")
    summary = "The main store\nRuns on db1\nBacked up nightly"
    await tools("save_entity", name="Postgres", summary=summary, aliases=["db"], attributes={"v": 17})
    reply = await tools.reply("restore", id=pg)
    assert "has its own mentions and relations back" in reply.notes[0]
    kept = await tools("get_entity", name="Postgres")
    assert (kept["entity_type"], kept["aliases"], kept["attributes"]) == ("concept", ["db"], {"port": 5432, "v": 17})
    assert kept["summary"] == "The main store\nBacked up nightly"
    assert (await mentioners(tools, "Postgres"), await mentioners(tools, "PG")) == ({"since"}, {"before"})
    assert (await related(tools, "Postgres"), await related(tools, "PG")) == ({"disk": None}, {})


async def test_what_the_merging_call_itself_says_is_the_keepers_own(tools, pg):
    await tools("save_entity", name="Postgres", merge=["PG"], entity_type="service")
    await tools("restore", id=pg)
    assert (await tools("get_entity", name="Postgres"))["entity_type"] == "service"


async def test_records_that_were_edited_or_deleted_meanwhile(tools, library, pg):
    edited, relinked, deleted = [await tools.remember(text, entity_refs=["PG"]) for text in ("a", "b", "c")]
    await merge(tools)
    version = (await memories.update(library, edited, {"content": "a2"}, ["Postgres"])).version
    await memories.update(library, relinked, {}, ["Redis"])
    await tools("forget", id=deleted, hard=True)
    await tools("restore", id=pg)
    assert (await mentioners(tools, "PG"), await mentioners(tools, "Postgres")) == ({"a2"}, set())
    await tools("restore", id=version.id)
    assert (await mentioners(tools, "PG"), await mentioners(tools, "Postgres")) == ({"a"}, set())


async def test_relations_that_were_changed_meanwhile(tools, pg):
    disk, cache = await relate(tools, "Postgres", "disk", gb=1), await relate(tools, "Postgres", "cache")
    await relate(tools, "PG", "disk", gb=2, ssd=True)
    await relate(tools, "PG", "cache")
    await merge(tools)
    assert await related(tools, "Postgres") == {"disk": {"gb": 1, "ssd": True}, "cache": None}
    assert await relate(tools, "Postgres", "disk", gb=1, ssd=True, raid=5) == disk
    await tools("forget", id=cache)
    await tools("restore", id=pg)
    assert await related(tools, "Postgres") == {"disk": {"gb": 1, "raid": 5}}
    assert await related(tools, "PG") == {"disk": {"gb": 2, "ssd": True}}


async def test_the_traces_of_a_merge_are_not_shown_and_cannot_be_restored(tools, library, pg):
    await relate(tools, "Postgres", "disk")
    absorbed = [await relate(tools, "PG", other) for other in ("disk", "Postgres")]
    keeper = (await entities.save(library, "Postgres", merge=["PG"])).entity
    assert await graph.archived_edges(library, keeper) == []
    for key in absorbed:
        assert "restore the duplicate" in await tools.refusal("restore", id=key)


async def test_an_earlier_version_of_a_duplicate_brings_it_back_in_those_words(tools, library, pg):
    await tools.remember("own", entity_refs=["PG"])
    await tools("save_entity", name="PG", summary="Runs on db2")
    (version,) = (await history.details([library], pg)).versions
    await merge(tools)
    assert await tools.id("restore", id=version.id) == pg
    assert ((await tools("get_entity", name="PG"))["summary"], await mentioners(tools, "PG")) == (
        "Runs on db1",
        {"own"},
    )
    assert (await tools("get_entity", name="Postgres"))["summary"] == "The main store"
    assert "Runs on db2" in [one.summary for one in (await history.details([library], pg)).versions]


@pytest.mark.parametrize("name", ["Postgres", "postgres"])
async def test_namesakes_that_an_import_kept_apart_come_apart_again(tools, libraries, library, name):
    source = libraries.open("source")
    first = (await entities.save(source, "Postgres", entity_type="tool")).entity
    snapshot = await export(source)
    second = evolve(first, id="entity:" + "b" * 20, name=name, entity_type="team", created_at=snapshot.taken_at)
    await import_snapshot(library, evolve(snapshot, records=[first, second]))
    await tools.remember("of the team", entity_refs=[second.id])
    before = await graph_of(library)
    await tools("save_entity", name=first.id, merge=[second.id])
    await tools("restore", id=second.id)
    assert await graph_of(library) == before


async def test_a_merge_of_1_1_0_gives_back_the_names_and_says_so(tools, library, pg):
    memory = await tools.remember("moved", entity_refs=["PG"])
    keeper, duplicate = [
        (await graph.of_reference(library, one, "name", depth=1, limit=1, offset=0)).entity
        for one in ("Postgres", "PG")
    ]

    async def merge_as_released(uow):
        await uow.revise(keeper, entities.folded(keeper, [duplicate], ()))
        uow.batch.put(evolve(duplicate, archived=True, version_of=keeper.id))
        uow.batch.unlinked.add(Mention(memory, pg))
        uow.link(memory, [keeper.id])

    await library.write(merge_as_released)
    assert "could not be split off whole" in (await tools.reply("restore", id=pg)).notes[0]
    assert (await mentioners(tools, "Postgres"), await mentioners(tools, "psql")) == ({"moved"}, set())


@pytest.mark.parametrize("spoilt", [{"duplicate": 3}, {"mentions": ["x"]}, {"starts": [{}]}, {"place": "first"}])
async def test_a_note_that_was_spoilt_by_hand_counts_as_none(tools, libraries, library, pg, spoilt):
    await merge(tools)
    snapshot, other = await export(library), libraries.open("other")
    notes = [evolve(one, attributes=json.dumps(json.loads(one.attributes) | spoilt)) for one in snapshot.relations]
    await import_snapshot(other, evolve(snapshot, relations=notes))
    assert not (await history.restore(other, pg)).is_whole


async def test_deleting_a_relation_deletes_the_one_that_it_took_in(tools, library, pg):
    kept = await relate(tools, "Postgres", "disk", mount="plain")
    await relate(tools, "PG", "disk", mount="lost to the keeper", label="copied")
    await merge(tools)
    await tools("forget", id=kept, hard=True)
    stored = await all_text(library)
    assert [text for text in ("lost to the keeper", "copied") if text in stored] == []
    await tools("restore", id=pg)
    assert await related(tools, "PG") == {}


@pytest.mark.parametrize("all_versions", [False, True])
async def test_deleting_a_duplicate_leaves_nothing_that_only_it_said(tools, library, pg, all_versions):
    await relate(tools, "Postgres", "disk", mount="plain")
    await relate(tools, "PG", "disk", mount="lost to the keeper")
    await relate(tools, "PG", "Postgres", why="joined the two")
    keeper = (await entities.save(library, "Postgres", merge=["PG"])).entity
    await (versions.delete_all(library, keeper.id) if all_versions else tools("forget", id=pg, hard=True))
    stored = await all_text(library)
    assert [text for text in ("lost to the keeper", "joined the two", pg) if text in stored] == []
    assert await related(tools, "Postgres") == {"disk": {"mount": "plain"}}


async def test_deleting_a_duplicate_after_a_split_names_the_version_that_still_holds_its_words(tools, library, pg):
    await tools("save_entity", name="PG", summary="Runs on db1 in the basement")
    await merge(tools)
    keeper = (await history.restore(library, pg)).split_from
    merged = (await history.details([library], keeper.id)).versions[0]
    assert (await history.forget(library, pg, hard=True)).holder_ids == [merged.id]


async def test_deleting_the_keeper_leaves_no_relation(tools, library, pg):
    await relate(tools, "PG", "Postgres")
    await tools("forget", id=(await entities.save(library, "Postgres", merge=["PG"])).entity.id, hard=True)
    assert (await export(library)).relations == []


async def test_a_secret_that_is_masked_does_not_come_back_with_the_duplicate(tools, library, pg):
    secret = {"login": "DB_PASSWORD=Zr8mWq41tHb6"}
    await tools("save_entity", name="PG", attributes=secret, keep_secrets=True)
    await tools.remember("own", entity_refs=["PG"])
    kept = await relate(tools, "Postgres", "disk")
    await tools(
        "relate_entities",
        from_entity="PG",
        to_entity="disk",
        relation_type="uses",
        attributes=secret,
        keep_secrets=True,
    )
    keeper = (await entities.save(library, "Postgres", merge=["PG"])).entity
    for key in (kept, keeper.id):
        await secrets.erase(library, key)
    assert "Zr8mWq41tHb6" not in await all_text(library)
    renewed = next(one for one in (await history.details([library], keeper.id)).versions if one.name == "PG")
    assert (await history.restore(library, renewed.id)).is_whole
    assert (await mentioners(tools, "PG"), list((await related(tools, "PG"))["disk"])) == ({"own"}, ["login"])
    assert (await tools("get_entity", name="Postgres"))["attributes"] == {"port": 5432}


async def test_a_backup_of_the_merged_entity_can_be_split_again(tools, library, pg):
    await tools.remember("own", entity_refs=["PG"])
    await merge(tools)
    merged = await tools.bundle()
    await tools("restore", id=pg)
    split = await graph_of(library)
    await tools("import_library", bundle=merged, mode="overwrite")
    assert await mentioners(tools, "Postgres") == {"own"}
    await tools("restore", id=pg)
    assert await graph_of(library) == split


@pytest.fixture
async def across_projects(library):
    shop, blog = (library.within(ProjectScope.of(one)) for one in ("shop", "blog"))
    await entities.save(shop, "Postgres", summary="Holds orders")
    duplicate = (await entities.save(blog, "PG", summary="Holds posts")).entity
    await entities.save(library, "Postgres", merge=["PG"])
    assert ("blog", "Postgres") in (await graph_of(library))["seen"]
    return duplicate.id, blog


@pytest.mark.parametrize("described_since", [False, True])
async def test_a_project_sees_the_keeper_only_if_it_has_described_it_since(library, across_projects, described_since):
    duplicate_id, blog = across_projects
    if described_since:
        await entities.save(blog, "Postgres", attributes={"replica": True})
    await history.restore(library, duplicate_id)
    assert (("blog", "Postgres") in (await graph_of(library))["seen"]) == described_since


async def test_forgetting_a_project_after_a_split_takes_its_words_out_of_the_keepers_versions(library, across_projects):
    await history.restore(library, across_projects[0])
    await library.write(lambda uow: forgetting.forget(uow, "blog"))
    assert "Holds posts" not in await all_text(library)
    assert "Holds orders" in await all_text(library)


async def test_a_teammate_who_syncs_one_project_can_split_and_learns_nothing_of_another(tmp_path):
    async with open_machines(tmp_path, [0, 0]) as (ours, theirs):
        shop = ours.tools.in_project("shop")
        await shop("save_entity", name="Postgres", summary="Holds orders")
        pg = await shop.id("save_entity", name="PG", summary="Runs on db1")
        await shop.remember("own", entity_refs=["PG"])
        private = await ours.tools.in_project("blog").remember("private", entity_refs=["PG"])
        await merge(shop)
        for machine in (ours, theirs):
            await machine.sync(tmp_path / "notes", project="shop")
        assert private not in await all_text(theirs.library)
        await theirs.tools("restore", id=pg)
        for machine in (theirs, ours):
            await machine.sync(tmp_path / "notes", project="shop")
            assert await mentioners(machine.tools.in_project("shop"), "PG") == {"own"}
            assert (await machine.tools("get_entity", name="Postgres"))["summary"] == "Holds orders"


@pytest.mark.parametrize("both", ["merge", "restore"])
async def test_two_machines_that_do_the_same_converge_on_the_same_graph(tmp_path, both):
    async with open_machines(tmp_path, [0, 0]) as machines:
        first, second = machines
        pg = await first.tools.id("save_entity", name="PG", summary="Runs on db1")
        await first.tools.remember("own", entity_refs=["PG"])
        for name in ("Postgres", "PG"):
            await relate(first.tools, name, "disk", **{name: 1})
        before = await graph_of(first.library)
        await first.sync(second)
        for machine in machines if both == "merge" else [first]:
            await merge(machine.tools)
        await first.sync(second)
        for machine in machines if both == "restore" else [second]:
            await machine.tools("restore", id=pg)
        await first.sync(second)
        assert await graph_of(first.library) == await graph_of(second.library) == before


async def test_a_sync_keeps_the_mention_of_a_record_that_once_named_the_duplicate(tmp_path):
    async with open_machines(tmp_path, [0, 0]) as (first, second):
        corrected = await first.tools.remember("corrected", entity_refs=["PG"])
        await first.tools("update_memory", memory_id=corrected, entity_refs=["Postgres"])
        await merge(first.tools)
        await first.sync(second)
        assert await first.mentions(corrected) == await second.mentions(corrected) == ["Postgres"]


@pytest.mark.parametrize("kind", ["memory", "skill", "adr"])
async def test_an_edit_keeps_the_mention_of_an_entity_that_is_archived(tools, library, pg, kind):
    both, shown = {"entity_refs": ["PG", "Postgres"]}, {"entity_refs": ["Postgres"]}
    skill = {"name": "s", "description": "d"}
    match kind:
        case "memory":
            key = await tools.remember("first", **both)
            edit = "update_memory", {"memory_id": key, "content": "second"}
        case "skill":
            key = await tools.id("save_skill", content="first", **skill, **both)
            edit = "save_skill", skill | {"content": "second"}
        case _:
            key = await tools.adr("first", **both)
            edit = "update_adr", {"adr_id": key, "title": "second"}
    await tools("forget", id=pg)
    await tools(edit[0], **edit[1], **shown)
    await tools("restore", id=pg)
    assert [one.name for one in (await history.details([library], key)).entities] == ["PG", "Postgres"]


@pytest.mark.parametrize("way_out", ["archived", "merged, and its keeper archived"])
async def test_an_entity_takes_in_its_names_that_were_mentioned_while_it_was_away(tools, library, pg, way_out):
    await tools.remember("before", entity_refs=["PG"])
    await relate(tools, "PG", "disk", gb=1)
    away = pg if way_out == "archived" else await tools.id("save_entity", name="Postgres", merge=["PG"])
    await tools("forget", id=away)
    await tools.remember("meanwhile", entity_refs=["PG", "psql"])
    await relate(tools, "PG", "disk", ssd=True)
    assert sum("is now merged into it" in note for note in (await tools.reply("restore", id=pg)).notes) == 2
    assert (await tools("get_entity", name="psql"))["id"] == pg
    assert await mentioners(tools, "PG") == {"before", "meanwhile"}
    assert await related(tools, "PG") == {"disk": {"gb": 1, "ssd": True}}
    assert len((await graph_of(library))["relations"]) == 1


async def test_a_namesake_that_somebody_described_is_not_taken_in(tools, pg):
    await tools("forget", id=pg)
    await tools.planted(Entity, name="PG", summary="A film rating")
    assert "already has that name" in await tools.refusal("restore", id=pg)


async def merged_and_split(keepers_tools, shop, library):
    await keepers_tools("save_entity", name="Postgres", summary="The database")
    duplicate = await shop.id("save_entity", name="Tills", summary="Holds the takings")
    await shop.remember("Ours", entity_refs=[duplicate])
    await entities.save(library, "Postgres", merge=[duplicate])
    await history.restore(library, duplicate)


async def test_a_keeper_for_everywhere_loses_the_words_of_a_forgotten_project_after_a_split(tools, shop, library):
    await merged_and_split(tools, shop, library)
    await library.write(lambda uow: forgetting.forget(uow, shop.checkout.project))
    assert {(one.name, one.summary, one.aliases) for one in (await export(library)).records} == {
        ("Postgres", "The database", ())
    }


async def test_a_projects_export_does_not_name_the_entity_that_its_own_was_split_off(blog, shop, library):
    await merged_and_split(blog, shop, library)
    bundle = await shop.bundle(project=shop.checkout.project)
    assert [one["name"] for one in bundle["entities"]] == ["Tills"]
    assert bundle["history"]["edges"] == []
