"""A memory that is in a period by its episode's date is shown with that date, and listed by it."""

import pytest

from contract_tests.engine import Engine
from contract_tests.harness import open_harness
from memport.domain.model import times
from memport.domain.services.records import browsing
from memport.domain.services.search.recall import RecallFilters
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio

MARCH = {"since": "2024-03-01", "until": "2024-03-31"}
BOUNDS = RecallFilters(since=times.parse("2024-03-01"), until=times.parse("2024-03-31"))


async def episode_on(tools, day, title="t"):
    return await tools.id("save_episode", title=title, content="c", source="s", occurred_at=day)


async def test_pages_are_in_the_order_of_the_dates_that_matched_on_every_store(store_url, tmp_path):
    async with open_harness(Engine(store_url, tmp_path)) as harness:
        tools, library, shown = Tools(harness), harness.memport.libraries.open("main"), {}
        for n, day in enumerate(["2024-03-20", "2024-03-05", "2024-03-05", "2024-03-05", "2024-03-12"]):
            shown[episode := await episode_on(tools, day, f"t{n}")] = day
            shown |= {await tools.remember(f"fact {n} {m}", source_episode_id=episode): day for m in range(n % 3)}
        own = await tools.planted(content="own", created_at=times.parse("2024-03-08"), source_episode_id=episode)
        await tools.remember("outside", source_episode_id=await episode_on(tools, "2024-04-02"))
        expected = sorted(((day, key) for key, day in (shown | {own: "2024-03-08"}).items()), reverse=True)
        for offset in range(len(expected) + 1):
            page = await browsing.current_records(library, BOUNDS, limit=2, offset=offset)
            listed = [(page.episode_dates.get(one.id, one.date)[:10], one.id) for one in page.records]
            assert (listed, page.total) == (expected[offset : offset + 2], len(expected))
            rows = await tools("recall", **MARCH, limit=2, offset=offset)
            assert [(row.get("episode_date", row["date"])[:10], row["id"]) for row in rows] == listed
        assert (await browsing.counts(library, BOUNDS))["memory"] == 5


async def test_a_row_has_its_episodes_date_only_where_that_is_what_matched(tools, library):
    memory = await tools.remember("Invoices go out", source_episode_id=await episode_on(tools, "2024-03-05"))
    for asked, has_it in [
        ({"query": "invoices", **MARCH}, True),
        ({"query": "invoices in March 2024"}, True),
        ({"until": "2024-03-31"}, True),
        ({"query": "invoices"}, False),
        ({"since": "2024-03-01"}, False),
        ({"since": "0001-01-01", "until": "9999-12-31"}, False),
    ]:
        (row,) = await tools("recall", kinds=["memory"], **asked)
        assert row.get("episode_date") == ("2024-03-05T00:00:00.000Z" if has_it else None), asked
    await tools("forget", id=memory)
    archived = await browsing.retired_records(library, BOUNDS, limit=9)
    assert archived.episode_dates == {memory: times.parse("2024-03-05")}
