"""Chains of ADRs and of memories stay true while their members go and come back."""

import pytest

from memport import InvalidInput
from memport.domain.services.records import adrs, history, memories, supersession
from memport.domain.services.transfer.exporting import export
from memport.entrypoints.client.local import LocalClient
from memport.entrypoints.commands.base.call import Call, Caller
from memport.entrypoints.commands.records import Reinstate
from memport.ports import Memory
from tests.support.machines import open_machines
from tests.support.tools import FAR_AHEAD, LONG_AGO

pytestmark = pytest.mark.anyio

KINDS = pytest.mark.parametrize("kind", ["adr", "memory"])


async def chain(tools, kind, length=2):
    ids = []
    for number in range(length):
        older = {"supersedes": ids[-1]} if ids else {}
        save = (
            tools.adr(f"t{number}", status="accepted", **older)
            if kind == "adr"
            else tools.remember(f"m{number}", **older)
        )
        ids.append(await save)
    return ids


async def read(library, key):
    return (await history.details([library], key)).record


async def is_superseded(library, key):
    return supersession.is_superseded(await read(library, key))


async def stranded(library):
    superseded = [one.id for one in (await export(library)).records if supersession.is_superseded(one)]
    return [one.record.id for one in await supersession.stranded_among(library, superseded)]


async def test_a_version_of_a_superseded_memory_leaves_it_superseded(tools, library):
    old = await tools.remember("Postgres 15")
    version = (await memories.update(library, old, {"content": "Postgres 16"})).version
    new = await tools.remember("Postgres 17", supersedes=old)
    reply = await tools.reply("restore", id=version.id)
    assert reply.notes == [f"It is still superseded by 'Postgres 17' ({new})."]
    assert await tools.found("Postgres") == [new]
    record = await read(library, old)
    assert (record.content, record.archived, record.superseded_by) == ("Postgres 15", True, new)


async def test_a_version_neither_lifts_nor_brings_back_the_status_superseded(tools, library):
    old = await tools.adr("old")
    proposal = (await adrs.update(library, old, {"status": "accepted"}, None, None)).version
    new = await tools.adr("new", supersedes=old)
    restored = await history.restore(library, proposal.id)
    assert (restored.standing, restored.successor.id) == ("superseded", new)
    await tools("forget", id=new)
    await adrs.update(library, old, {"status": "accepted"}, None, None)
    superseded = next(one for one in (await history.details([library], old)).versions if one.status == "superseded")
    assert (await tools.reply("restore", id=superseded.id)).notes == ["It is accepted."]


async def test_a_version_of_an_archived_record_brings_it_back_and_says_so(tools, library):
    key = await tools.remember("first")
    version = (await memories.update(library, key, {"content": "second"})).version
    await tools("forget", id=key)
    assert (await tools.reply("restore", id=version.id)).notes == ["It was archived, and is current again."]


@pytest.mark.parametrize(
    ("expiry", "after", "notes"),
    [(FAR_AHEAD, FAR_AHEAD, []), (LONG_AGO, None, ["It had expired, and is current again, with no expiry."])],
)
async def test_a_version_that_has_expired_takes_its_records_expiry(tools, library, expiry, after, notes):
    key = await tools.planted(Memory, content="first", expires_at=LONG_AGO)
    version = (await memories.update(library, key, {"content": "second", "expires_at": expiry})).version
    assert (await tools.reply("restore", id=version.id)).notes == notes
    assert (await read(library, key)).expires_at == after


@KINDS
@pytest.mark.parametrize("hard", [False, True])
async def test_the_reply_of_forget_offers_the_predecessor(tools, library, kind, hard):
    old, new = await chain(tools, kind)
    with pytest.raises(InvalidInput, match="is superseded by") as refused:
        await history.reinstate(library, old)
    assert (refused.value.facts["successor_id"], await stranded(library)) == (new, [])
    (note,) = (await tools.reply("forget", id=new, hard=hard)).notes
    assert f"({old}) is superseded by nothing that stands" in note
    assert note.endswith("call restore with its id.")
    # A memory loses its link to a successor that is deleted, and is then simply archived.
    assert await stranded(library) == ([] if (kind, hard) == ("memory", True) else [old])
    await tools("restore", id=old)
    assert not (await is_superseded(library, old) or (await read(library, old)).archived)


@KINDS
async def test_restoring_the_successor_makes_the_chain_true_again(tools, library, kind):
    old, new = await chain(tools, kind)
    for _ in range(2):
        await tools("forget", id=new)
        assert (await history.reinstate(library, old)).standing == "current"
        (note,) = (await tools.reply("restore", id=new)).notes
        assert note.startswith("It supersedes") and old in note
        assert await is_superseded(library, old)


@KINDS
async def test_it_does_so_from_another_machine_too(tmp_path, kind):
    async with open_machines(tmp_path, [0, 0]) as (first, second):
        old, new = await chain(first.tools, kind)
        await first.tools("forget", id=new)
        await first.tools("restore", id=old)
        await first.sync(second)
        await second.tools("restore", id=new)
        await first.sync(second)
        assert await is_superseded(first.library, old)
        assert await first.snapshot() == await second.snapshot()


@KINDS
async def test_deleting_the_middle_of_a_chain_joins_its_ends(tools, library, kind):
    first, middle, last = await chain(tools, kind, 3)
    assert (await tools.reply("forget", id=middle, hard=True)).notes == []
    assert (await supersession.successor_of(await library.store(), await read(library, first), FAR_AHEAD)).id == last


@KINDS
async def test_only_the_next_in_line_is_offered_and_a_whole_chain_comes_back(tools, library, kind):
    first, middle, last = await chain(tools, kind, 3)
    for gone, offered in ((last, middle), (middle, first)):
        await tools("forget", id=gone)
        assert await stranded(library) == [offered]
        await history.reinstate(library, offered)
    assert first in [one.id for one in (await history.restore(library, last)).superseded]
    assert await is_superseded(library, first) and await is_superseded(library, middle)


async def test_an_archived_middle_adr_leaves_the_first_superseded_by_the_last(tools, library):
    first, middle, last = await chain(tools, "adr", 3)
    assert (await tools.reply("forget", id=middle)).notes == []
    assert "superseded by ADR-0003" in await tools.refusal("restore", id=first)
    assert "superseded by ADR-0003" in await tools.refusal("update_adr", adr_id=first, status="accepted")
    assert [one.record.id for one in (await history.forget(library, last, hard=False)).stranded] == [first]


async def test_one_of_two_successors_is_enough_and_a_deprecated_one_is_not(tools, library):
    old, one = await chain(tools, "adr")
    other = await tools.adr("other", supersedes=old)
    assert (await tools.reply("forget", id=one)).notes == []
    (note,) = (await tools.reply("update_adr", adr_id=other, status="deprecated")).notes
    assert note.startswith(f"ADR-0001 ({old}) is superseded by nothing that stands. To let it stand again as accepted")
    assert (await supersession.stranded_around(library, await read(library, old)))[0].status == "accepted"


@pytest.mark.parametrize("dated", [{}, {"decided_at": "2024-03-01"}])
@pytest.mark.parametrize(
    "statuses", ["proposed", "accepted", "proposed accepted", "proposed deprecated", "proposed accepted deprecated"]
)
async def test_an_adr_stands_again_with_the_status_that_it_had(tools, library, statuses, dated):
    first, *later = statuses.split()
    old = await tools.adr("old", status=first, **dated)
    await tools("update_adr", adr_id=old, tags=["edited"])
    for status in later:
        await tools("update_adr", adr_id=old, status=status)
    new = await tools.adr("new", supersedes=old)
    await tools("update_adr", adr_id=old, tags=["edited while superseded"])
    for _ in range(2):
        await tools("forget", id=new)
        assert (await history.reinstate(library, old)).record.status == statuses.split()[-1]
        await tools("restore", id=new)


async def test_a_successor_that_has_expired_does_not_stand(tools, library):
    old, new = await chain(tools, "memory")
    await memories.update(library, new, {"expires_at": LONG_AGO})
    assert await stranded(library) == [old]


async def test_a_memory_that_was_reworded_while_it_stood_in_is_not_superseded_again(tools, library):
    old, new = await chain(tools, "memory")
    await tools("forget", id=new)
    await tools("restore", id=old)
    await tools("update_memory", memory_id=old, content="newer than either")
    assert (await history.restore(library, new)).superseded == []


async def test_restore_undoes_a_mistaken_supersession_for_good_and_says_that_both_stand(tools, library):
    old, new = await chain(tools, "memory")
    assert f"beside 'm1' ({new})" in (await tools.reply("restore", id=old)).notes[0]
    await tools("forget", id=new)
    await tools("restore", id=new)
    assert not await is_superseded(library, old)


@pytest.fixture
def page(tools):
    """Sends commands as a page does."""
    return LocalClient(Call(tools.harness.memport, Caller(library_id="main")))


async def test_only_what_is_superseded_is_reinstated(tools, page):
    for key in (await tools.adr("standing"), await tools.remember("current"), await tools.id("save_entity", name="e")):
        with pytest.raises(InvalidInput, match="is not superseded"):
            await page.send(Reinstate, id=key)


async def test_a_form_is_told_of_those_further_down_the_chain(tools, library):
    first, second = await chain(tools, "adr")
    await tools("update_adr", adr_id=second, status="deprecated")
    await tools("restore", id=first)
    assert [
        one.id for one in await supersession.unmarked_below(await library.store(), await read(library, second))
    ] == [first]
    await tools.adr("third", supersedes="2")
    assert await is_superseded(library, first)
