"""What the usage log keeps of an answer, for how long, and what it shows of it later."""

import re

import pytest
from attrs import evolve

from memport.adapters.storage import memory
from memport.domain.model.deleted_files import FileCheck
from memport.domain.model.errors import NotFound, Unavailable
from memport.domain.model.projects import ProjectScope
from memport.domain.services.usage import log
from tests.support.commands import send
from tests.support.imports import BLOG, SHOP

pytestmark = pytest.mark.anyio

DAY = 86_400
PREFERENCE = {"memory_type": "preference"}


async def stored(memport, library="main"):
    return await (await memport.ports.provider.create(library)).bulk.usage.find()


async def test_each_record_of_a_briefing_has_its_reason(tools, copilot):
    expected = {
        await tools.remember("Indent with tabs", subject="indentation", **PREFERENCE): "preference",
        await tools.remember("Indent with two spaces", subject="indentation"): "newer",
        await tools.remember("Production is in Dublin", importance=0.8): "important",
        await tools.remember("Renew the certificate", memory_type="task"): "task",
        await tools.adr("Queues"): "decision",
        await tools.id("save_episode", title="Outage", content="The disk filled up", source="test"): "episode",
        await tools.remember("The kettle is descaled monthly"): "topic",
        await tools.remember("Lunch is at noon", subject="lunch"): "subject",
    }
    await copilot(topic="kettle descaled monthly")
    assert await copilot.told() == [expected]
    assert {why for key, why in expected.items() if not (await copilot.last_use(key)).given_at} == {"subject"}


async def test_only_what_had_room_and_was_news_is_logged(tools, copilot):
    ids = [await tools.remember(f"Rule {n}: " + f"word{n} " * 25, **PREFERENCE) for n in range(12)]
    briefing = await copilot(max_chars=900)
    (told,) = await copilot.told()
    assert 0 < len(briefing.ids) < len(ids)
    assert {key for key in told if told[key] != "subject"} == {key for key in ids if key in briefing.text}
    assert set(told) == {key for n, key in enumerate(ids) if f"Rule {n}:" in briefing.text}
    fact = await tools.remember("the checkout test is flaky")
    asked = {"prompt": "the checkout test is flaky", "client": "codex"}
    offer = await copilot("offer", **asked)
    await copilot("offer", given=offer.given, **asked)
    assert await copilot.told() == [told, dict.fromkeys(offer.ids, "meaning") | {fact: "words"}]


async def test_a_rule_is_logged_with_the_newer_statement_that_came_along(tools, copilot):
    rule = await tools.remember("Seed with make", subject="seeding", applies_to=["command:make seed"])
    newer = await tools.remember("Seed with just", subject="seeding")
    await copilot("rules", ids=[rule])
    assert await copilot.told() == [{rule: "rule", newer: "newer"}]


async def test_it_holds_no_words_moves_no_revision_and_is_in_no_bundle(memport, tools, copilot):
    record = await tools.remember("zebra crossing quota", subject="okapi", applies_to=["command:gnu"], importance=1)
    before = await tools.revision(), await tools.content()
    await copilot(topic="walrus")
    await copilot("offer", prompt=f"walrus and {record}", client="codex")
    assert not await stored(memport)
    assert len(await copilot.told()) == 2
    assert not re.search("zebra|okapi|gnu |command|walrus", str(await stored(memport)))
    assert (await tools.revision(), await tools.content()) == before


async def test_a_person_leaves_no_note_and_a_read_creates_no_library(memport, tools, copilot):
    await tools.remember("Be brief", **PREFERENCE)
    await send(memport, "get_briefing")
    await tools("recall", query="brief")
    await evolve(copilot, library="unknown")()
    await memport.usage.flush()
    assert (await memport.ports.provider.library_ids(), await stored(memport)) == (["main"], [])


@pytest.mark.parametrize("has_others", [True, False])
@pytest.mark.parametrize("on_another_replica", [False, True])
async def test_a_second_try_takes_the_place_of_the_first(
    memport, replica, clock, shop, copilot, on_another_replica, has_others
):
    stale = await shop.remember("Seed with db/seed.sh", **PREFERENCE)
    others = [{await shop.remember("Prices are in cents", **PREFERENCE): "preference"}] if has_others else []
    second = evolve(copilot, memport=replica()) if on_another_replica else copilot
    assert stale in (await copilot(caller=copilot.caller("same", file_check=FileCheck()))).ids
    await memport.usage.flush(due_only=True)
    await second(caller=copilot.caller("same", file_check=FileCheck([stale])))
    await second.memport.usage.flush(due_only=True)
    assert (await copilot.told(), (await copilot.last_use(stale)).given_at) == (others, None)
    await copilot(caller=copilot.caller(file_check=FileCheck()))
    clock.wait(20)
    await memport.usage.flush(due_only=True)
    assert stale in (await evolve(copilot, memport=replica()).told())[-1]


async def test_a_store_that_fails_fails_no_call_and_loses_no_note(tools, copilot, monkeypatch):
    async def fail(*_, **__):
        raise Unavailable("The disk is full.")

    record = await tools.remember("Be brief", **PREFERENCE)
    with monkeypatch.context() as broken:
        broken.setattr(memory.Usage, "write", fail)
        assert (await copilot()).ids == [record] and await copilot.told() == []
    assert await copilot.told() == [{record: "preference"}]


async def test_it_is_bounded_in_time_and_size_and_goes_when_turned_off(
    memport, replica, clock, tools, copilot, monkeypatch
):
    monkeypatch.setattr(log, "MOST_ANSWERS", 20)
    record = await tools.remember("Be brief", **PREFERENCE)
    for number in range(30):
        await evolve(copilot, conversation=str(number))()
    await memport.usage.flush()
    assert len(await copilot.conversations(limit=50)) == 20
    assert len(await copilot.conversations(offset=15)) == len(await copilot.conversations(offset=15, record_id=record))
    assert len(await stored(memport)) == 2 * 20 + 2
    clock.wait(31 * DAY)
    assert (await copilot.conversations(), (await copilot.last_use(record)).given_at) == ([], None)
    await memport.usage.prune_all()
    assert await stored(memport) == []
    await copilot()
    assert await copilot.told()
    off = replica(usage_log_days=0)
    await off.usage.prune_all()
    await evolve(copilot, memport=off)()
    await off.usage.flush()
    assert await stored(memport) == []


async def test_it_follows_a_librarys_rename_and_deletion(memport, tools, copilot):
    record, renamed = await tools.remember("Be brief", **PREFERENCE), evolve(copilot, library="new")
    await copilot()
    await send(memport, "rename_library", old_id="main", new_id="new")
    assert (await renamed.told(), await stored(memport)) == ([{record: "preference"}], [])
    assert (await renamed.last_use(record)).given_at
    await renamed()
    await send(memport, "delete_library", library_id="new")
    await memport.usage.flush()
    assert await stored(memport, "new") == []


async def test_conversations_go_by_their_project_through_its_rename_and_with_it(memport, shop, blog, copilot):
    ours, theirs = [await one.remember(f"Be brief in {one.checkout.project}", **PREFERENCE) for one in (shop, blog)]
    await copilot()
    await evolve(copilot, project=BLOG, conversation="two")()
    await send(memport, "rename_project", old=SHOP, new=(store := "example.com/acme/store"))
    assert [one.project for one in await copilot.conversations()] == [BLOG, store]
    assert [one.project for one in await copilot.conversations(ProjectScope.only(store))] == [store]
    assert [one.project for one in await copilot.conversations(record_id=theirs)] == [BLOG]
    await send(memport, "forget_project", name=store)
    assert SHOP not in str(await stored(memport)) and not await copilot.conversations(record_id=ours)


@pytest.mark.parametrize("typed", [SHOP, "shop"])
async def test_a_project_that_saved_nothing_can_be_forgotten_from_the_log(memport, tools, copilot, typed):
    await tools.remember("Be brief", **PREFERENCE)
    await evolve(copilot, project=BLOG, conversation="two")()
    await copilot()
    assert (await send(memport, "forget_project", name=typed, dry_run=True)).source == SHOP
    assert len(await copilot.conversations()) == 2
    await send(memport, "forget_project", name=typed)
    assert SHOP not in str(await stored(memport)) and [one.project for one in await copilot.conversations()] == [BLOG]
    with pytest.raises(NotFound, match="there is no project"):
        await send(memport, "forget_project", name=typed)


async def test_each_library_logs_its_own_records(tools, copilot):
    ours, theirs = [await tools.in_library(one).remember(f"Be {one}", **PREFERENCE) for one in ("main", "team")]
    await copilot(caller=copilot.caller(also_library_ids=("team",)))
    team = evolve(copilot, library="team")
    assert (await copilot.told(), await team.told()) == ([{ours: "preference"}], [{theirs: "preference"}])
    assert (await copilot.conversations())[0].answers[0].library_ids == ["team"]


async def test_it_shows_what_has_become_of_a_record_since(memport, tools, copilot):
    names = ("same", "edited", "archived", "superseded", "deleted", "moved", "reweighed")
    ids = {name: await tools.remember(f"To be {name}", **PREFERENCE) for name in names}
    await tools("update_memory", memory_id=ids["edited"], content="As it was given")
    await copilot()
    for text in ("Then this", "And now this"):
        await tools("update_memory", memory_id=ids["edited"], content=text)
    await tools("forget", id=ids["archived"])
    await tools.remember("In its place", supersedes=ids["superseded"])
    await tools("forget", id=ids["deleted"], hard=True)
    await tools("update_memory", memory_id=ids["moved"], project=BLOG)
    await tools("update_memory", memory_id=ids["reweighed"], importance=0.9)
    found = await copilot.given()
    given = {name: found[key] for name, key in ids.items()}
    assert [name for name, one in given.items() if one.is_changed] == ["edited"]
    assert (given["edited"].version.content, given["deleted"].record) == ("As it was given", None)
    assert given["archived"].record.archived and given["superseded"].record.superseded_by
