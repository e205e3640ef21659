"""A record is called never given only once it has had its chance."""

import pytest

from contract_tests.harness import Harness
from memport.domain.model import file_keys
from memport.domain.services.usage.never_given import DAYS_OF_USE
from tests.support.commands import send
from tests.support.imports import SHOP, Importing, remote, rules
from tests.support.tools import bundle_of

pytestmark = pytest.mark.anyio


@pytest.fixture
def work(memport, clock, copilot):
    async def for_days(count, **caller):
        for _ in range(count):
            clock.wait(86_400)
            await copilot(caller=copilot.caller(**caller))
            await memport.usage.flush()

    return for_days


async def listed(memport, **arguments):
    return [row["id"] for row in (await send(memport, "never_given", limit=100, **arguments)).records]


async def test_what_was_neither_given_nor_recalled_is_listed_after_a_week_of_use(
    memport, replica, clock, tools, shop, blog, copilot, work
):
    unused = [await tools.remember("Lunch is at noon"), await shop.remember("The kettle leaks")]
    await shop.remember("Be brief", memory_type="preference")
    await blog.remember("Nobody worked here")
    recalled, read = await shop.remember("Invoices go out on Fridays"), await shop.remember("The van is blue")
    edited = await shop.remember("To be edited")
    await work(DAYS_OF_USE - 1)
    other, caller = Harness(replica()), copilot.caller()
    del caller["library_id"]
    await other.call("recall", {"query": "Invoices go out on Fridays", "limit": 1}, tools="core", **caller)
    await other.call("get_record", {"id": read}, **caller)
    await other.memport.usage.flush()
    await tools("update_memory", memory_id=edited, content="Edited lately")
    # Days without a copilot are no chance.
    clock.wait(10 * 86_400)
    early = await send(memport, "never_given")
    assert early.total == 0 and "too early" in early.period
    await work(1)
    assert await listed(memport) == unused and (await copilot.last_use(recalled)).recalled_at
    assert (await listed(memport, project="everywhere"), await listed(memport, project=SHOP)) == (
        [unused[0]],
        [unused[1]],
    )
    assert "since 2026-12-21" in (await send(memport, "never_given")).period
    await tools("forget", id=unused[0])
    assert await listed(memport) == unused[1:]
    assert "is off" in (off := await send(replica(usage_log_days=0), "never_given")).period and not off.total


async def test_a_record_that_arrives_with_an_old_date_has_had_no_chance(memport, tools, work):
    first = await tools.remember("Lunch is at noon")
    await work(DAYS_OF_USE)
    old = {"ref": "memory:old", "content": "From another tool", "createdAt": "2020-01-01"}
    await tools("import_library", bundle=bundle_of([old]))
    assert await listed(memport) == [first]
    await work(DAYS_OF_USE)
    assert len(await listed(memport)) == 2
    await tools("import_library", bundle=await tools.bundle(), mode="overwrite")
    assert await listed(memport) == []


async def test_what_a_client_loads_by_itself_and_conversations_are_left_out(memport, tools, work, tmp_path):
    for name, text in (remote(SHOP) | {"CLAUDE.md": rules("Never push to main.")}).items():
        (path := tmp_path / "shop" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    await Importing(tools)(tmp_path / "shop")
    for number in range(5):
        fields = {"title": "Chat", "content": f"Asked: {number}", "occurred_at": "2026-12-01"}
        await send(memport, "capture", id=f"episode:{number:020}", source="conversation:codex", **fields)
    unused = await tools.remember("Lunch is at noon")
    await work(DAYS_OF_USE, loaded_files=frozenset([file_keys.of_name("CLAUDE.md")]))
    assert await listed(memport) == [unused]
