"""What narrows and orders `recall`, and time words as arguments. The clock starts on Sunday 20 December 2026."""

import pytest

from contract_tests.harness import open_harness
from memport.config.settings import Settings
from memport.domain.model.errors import Misconfigured
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio


async def episode(tools, occurred_at):
    return await tools.id("save_episode", title="deploy", content="c", source="s", occurred_at=occurred_at)


async def test_since_and_until_take_words_in_the_set_zone_and_say_how_they_were_read(engine, tmp_path):
    async with open_harness(engine, data_dir=tmp_path, timezone="Asia/Tokyo") as opened:
        tools = Tools(opened)
        inside, _ = await episode(tools, "2026-12-18T15:00Z"), await episode(tools, "2026-12-19T15:00Z")
        note = '"yesterday" was read as 2026-12-19 (Asia/Tokyo).'
        for tool in ("recall", "list_episodes"):
            reply = await tools.reply(tool, since="yesterday", until="yesterday")
            assert ([row["id"] for row in reply.data], reply.notes) == ([inside], [note])
            assert not (await tools.reply(tool, since="2026-12-19")).notes
            assert (await tools.refusal(tool, until="soon")).startswith("until must be a date such as")
        assert (await tools.reply("export_library", since="yesterday")).notes == [note]
        assert (await tools.bundle(since="this evening"))["episodes"] == []


async def test_recall_lists_by_the_last_change(tools):
    edited, other = await tools.remember("first"), await tools.remember("second")
    old = await episode(tools, "2020-01-01")
    await tools("update_memory", memory_id=edited, content="first, edited")
    by_date, by_change = await tools("recall"), await tools("recall", order="changed")
    assert [row["id"] for row in by_date] == [other, edited, old] and "updated_at" not in by_date[0]
    assert [row["id"] for row in by_change] == [edited, old, other]
    for query in (None, "deploy"):
        assert set(await tools.found(query, "recall", order="changed", since=by_change[1]["updated_at"])) == {
            edited,
            old,
        }


async def test_recall_filters_by_author_and_score(tools):
    for author in ("writer", "reviewer", None):
        await tools.harness.call("save_memory", {"content": f"note from {author}"}, author=author)
    for query in (None, "note"):
        assert [row["author"] for row in await tools("recall", query=query, author="writer")] == ["writer"]
    assert [row["author"] for row in await tools("recall", query="note from reviewer", min_score=0.99)] == ["reviewer"]


def test_a_bad_zone_is_refused():
    assert Settings.load({"MEM_PORT_TIMEZONE": "Europe/Paris"}).timezone == "Europe/Paris"
    for name in ("Paris", "Europe", "../zone"):
        with pytest.raises(Misconfigured, match="MEM_PORT_TIMEZONE must be an IANA time zone"):
            Settings.load({"MEM_PORT_TIMEZONE": name})
