"""A record for everywhere that is stopped in one project."""

import pytest

from memport.domain.model.errors import InvalidInput
from memport.domain.services.projects import stops
from memport.domain.services.transfer.exporting import export
from tests.support.commands import send
from tests.support.imports import BLOG, SHOP, Importing, rules
from tests.support.machines import files

pytestmark = pytest.mark.anyio

TEXT = "always deploy on fridays"


async def stop(tools, record_id, within=SHOP, **more):
    await send(tools.harness.memport, "stop_record", id=record_id, within=within, **more)


async def stopped_in(tools, record_id):
    return (await tools("get_record", id=record_id)).get("stopped_in", [])


async def ways_given(tools, record_id):
    async def ask(name, **arguments):
        return await send(tools.harness.memport, name, {"checkout": tools.checkout}, **arguments)

    found = {
        "briefing": "deploy" in (await ask("get_briefing", topic=TEXT)).text,
        "prompt": record_id in (await ask("offer", prompt=TEXT, client="codex")).text,
        "trigger": bool((await ask("triggers")).rules),
        "rule": bool((await ask("rules", ids=[record_id])).ids),
    }
    return {way for way in found if found[way]}


async def test_it_is_given_in_no_way_there_but_is_elsewhere_and_is_still_found(tools, shop, blog):
    await tools.remember("never deploy late", subject="deploy day", importance=1)
    record = await tools.remember(TEXT, subject="deploy day", importance=1, applies_to=["command:make deploy"])
    before, every = await tools("get_record", id=record), {"briefing", "prompt", "trigger", "rule"}
    await stop(tools, record)
    assert (await ways_given(shop, record), await ways_given(blog, record)) == (set(), every)
    assert record in await shop.found(TEXT, "recall")
    assert await tools("get_record", id=record) == before | {"stopped_in": [SHOP]}
    await stop(tools, record, undo=True)
    assert (await ways_given(shop, record), await tools("get_record", id=record)) == (every, before)


async def test_a_conversation_is_stopped_with_its_turns(tools, shop, blog):
    at, whole, turn = "2026-12-01", f"episode:{1:020}", f"episode:{2:020}"
    turns = [{"id": turn, "turn": 2, "content": "Asked: why does ERR_4711 show?", "occurred_at": at}]
    fields = {"title": "Chat", "content": "Asked: hi", "source": "conversation:codex", "occurred_at": at}
    await send(tools.harness.memport, "capture", id=whole, turns=turns, **fields)
    await stop(tools, whole)
    for one, is_given in ((shop, False), (blog, True)):
        asked = {"prompt": "why does ERR_4711 show?", "client": "codex"}
        assert (
            turn in (await send(tools.harness.memport, "offer", {"checkout": one.checkout}, **asked)).ids
        ) == is_given


async def test_only_a_live_record_for_everywhere_is_stopped_and_only_in_one_project(tools, shop):
    own, general, gone = await shop.remember("Ours"), await tools.remember("General"), await tools.remember("Gone")
    await tools("forget", id=gone)
    revision = await tools.revision()
    for record, within in ((own, SHOP), (gone, SHOP), (general, "everywhere"), (general, "all")):
        with pytest.raises(InvalidInput):
            await stop(tools, record, within)
    assert await tools.revision() == revision


async def test_it_follows_a_rename_and_leaves_no_name_after_a_move_or_a_forgetting(tools, shop, blog):
    memport, store = tools.harness.memport, "example.com/acme/store"
    await shop.remember("Ours")
    await blog.remember("Theirs")
    kept, moved = await tools.remember(TEXT, importance=1), await tools.remember("Moves")
    for record in (kept, moved):
        await stop(tools, record)
        await tools("update_memory", memory_id=record, importance=0.95)
    await send(memport, "rename_project", old=SHOP, new=store)
    assert not await ways_given(tools.in_project(store), kept) and not await ways_given(shop, kept)
    await tools("update_memory", memory_id=moved, project=BLOG)
    assert SHOP not in str(await tools("get_record", id=moved))
    await send(memport, "forget_project", name=store)
    assert SHOP not in str(await tools.bundle())


async def test_a_project_that_only_a_stop_names_can_be_forgotten(tools, library):
    record = await tools.remember(TEXT)
    await stops.set_stopped(library, record, SHOP, is_stopped=True)
    await send(tools.harness.memport, "forget_project", name=SHOP)
    left = str(await tools.bundle())
    assert TEXT in left and SHOP not in left


async def test_it_goes_into_bundles_and_outlasts_a_change_of_its_source(tools, tmp_path):
    importing, file = Importing(tools), tmp_path / "notes" / "deploy.md"
    file.parent.mkdir()
    file.write_text(rules(TEXT))
    await importing(file.parent)
    await stop(tools, record := await importing.id_of(TEXT, None))
    file.write_text(rules(f"{TEXT} at noon"))
    await importing(file.parent)
    assert (await importing.id_of("at noon", None), await stopped_in(tools, record)) == (record, [SHOP])
    await tools.in_library("copy")("import_library", bundle=await tools.bundle())
    assert await stopped_in(tools.in_library("copy"), record) == [SHOP]


@pytest.mark.parametrize("through_a_folder", [False, True])
async def test_it_syncs_beside_an_edit_and_so_does_its_end(a, b, tmp_path, through_a_folder):
    async def sync():
        for machine, peer in ((a, b), (b, a), (a, b)):
            await machine.sync(tmp_path / "folder" if through_a_folder else peer)

    (tmp_path / "folder").mkdir()
    record = await a.tools.remember(TEXT)
    await sync()
    await stop(a.tools, record)
    await b.tools("update_memory", memory_id=record, content="Edited")
    await sync()
    ours = await a.record(record)
    assert (ours.content, ours.stopped_in, ours) == ("Edited", (SHOP,), await b.record(record))
    await stop(b.tools, record, undo=True)
    await sync()
    assert await stopped_in(a.tools, record) == []


async def test_a_version_leaves_the_stops_as_they_are(tools, shop):
    await shop.remember("of the shop")
    record = await tools.remember(TEXT)
    await tools("update_memory", memory_id=record, content="never deploy")
    await stop(tools, record)
    await tools("restore", id=(await tools("get_record", id=record))["versions"][0]["id"])
    assert await stopped_in(tools, record) == [SHOP]


async def test_the_projects_own_statement_on_its_subject_is_still_given(tools, shop):
    own = await shop.remember(TEXT, subject="deploy day", importance=1, applies_to=["command:make deploy"])
    await stop(tools, await tools.remember("never on fridays", subject="deploy day", importance=1))
    assert await ways_given(shop, own) == {"briefing", "prompt", "trigger", "rule"}
    assert TEXT in await shop("get_briefing")


async def test_forgetting_the_project_keeps_nothing_for_having_been_stopped_there(tools, shop, library):
    kept, bare = [await tools.id("save_entity", name=name) for name in ("Keeper", "Bare")]
    await tools("save_entity", name=kept, summary="For all")
    await shop("save_entity", name="Duplicate", summary="Of the shop")
    await shop.remember("Ours", entity_refs=[bare])
    for record in (kept, bare):
        await stop(tools, record)
    await tools("save_entity", name=kept, merge=["Duplicate"])
    await tools("save_entity", name=kept, entity_type="tool")
    await send(tools.harness.memport, "forget_project", name=SHOP)
    left = str(await export(library))
    assert [text for text in ("For all", "Of the shop", "Bare", SHOP) if text in left] == ["For all"]


@pytest.mark.parametrize("through_a_folder", [False, True])
async def test_a_sync_or_an_export_of_everywhere_alone_names_no_project(a, b, tmp_path, through_a_folder):
    async def sync():
        for machine, peer in ((a, b), (b, a), (a, b)):
            await machine.sync(tmp_path / "folder" if through_a_folder else peer, project="everywhere")

    record = await a.tools.remember(TEXT)
    await sync()
    await stop(a.tools, record)
    await stop(b.tools, record, BLOG)
    await b.tools("update_memory", memory_id=record, content="Edited")
    await sync()
    found = [await one.record(record) for one in (a, b)]
    assert [(one.content, one.stopped_in) for one in found] == [("Edited", (SHOP,)), ("Edited", (BLOG,))]
    sent = files(tmp_path / "folder"), await b.snapshot(), await a.tools.bundle(project="everywhere")
    assert SHOP not in str(sent)
    settled = [await one.tools.revision() for one in (a, b)]
    await sync()
    assert [await one.tools.revision() for one in (a, b)] == settled


async def test_a_move_on_another_machine_ends_it(a, b, tmp_path):
    record = await a.tools.remember(TEXT, importance=1)
    await a.sync(b)
    for project in (SHOP, BLOG):
        await stop(a.tools, record, project)
    await b.move(BLOG, record)
    await a.sync(b)
    assert TEXT in await a.tools.in_project(BLOG)("get_briefing")
    await a.sync(tmp_path / "team", project=BLOG)
    assert SHOP not in str((files(tmp_path / "team"), await a.tools.bundle(project=BLOG)))
