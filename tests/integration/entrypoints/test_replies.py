"""Replies in the shapes and sizes that clients accept."""

import json

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from contract_tests.harness import open_harness
from memport.entrypoints.presenters import replies
from tests.support.daemon import ToolError
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio

texts = st.builds(str.__mul__, st.sampled_from(["a", "東", "👩🏽‍💻", '"\\', "\n", "\0"]), st.integers(0, 3_000))
items = st.lists(texts | st.fixed_dictionaries({"id": st.just("x"), "content": texts}), max_size=4)
values = texts | items | st.builds(list.__mul__, st.just([{"a": [1]}]), st.integers(0, 500)) | st.integers()


def joined(pages, like):
    """As the manual says: texts and lists go on, and another value may come as JSON text."""
    record = {}
    for page in pages:
        for name, value in page.items():
            record[name] = record[name] + value if name in record and name not in ("id", "page", "pages") else value
    return {
        name: json.loads(record[name]) if isinstance(record[name], str) and not isinstance(value, str) else record[name]
        for name, value in like.items()
    }


@seed(3)
@settings(max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(
    st.dictionaries(st.sampled_from("abcdef"), values | st.dictionaries(st.just("k"), texts)), st.integers(2_000, 9_000)
)
def test_pages_fit_and_together_are_the_record(fields, budget):
    record = replies.whole({"id": "skill:1", **fields}, ["A note. " * 20])
    count = replies.paged(record, budget, 1).data.get("pages", 1)
    pages = [replies.paged(record, budget, number) for number in range(1, count + 1)]
    assert max(page.size for page in pages) <= budget
    assert joined([page.data for page in pages], record.data) == record.data


async def test_no_reply_passes_the_clients_limit_and_none_is_cut_unannounced(engine, tmp_path):
    long, names = "語" * 9_000, [f"{number} {'名' * 990}" for number in range(12)]
    async with open_harness(engine, data_dir=tmp_path) as opened:
        tools = Tools(opened)
        memory = await tools.remember(long, entity_refs=names)
        await tools("update_memory", memory_id=memory, content=f"{long}.")
        await tools("save_skill", name=names[0], description=long, content=long, tags=names, source=names[0])
        await tools("save_adr", title=long, context=long, decision=long, tags=names, source=names[0])
        await tools("save_episode", title=long, content=long, source=names[0])
        await tools("save_entity", name=names[0], summary=long, attributes={"a": long})
        for tool, arguments in (
            ("recall", {"max_chars": 10**6}),
            *((f"search_{kind}", {"query": "語"}) for kind in ("memory", "skills", "adrs")),
            *((f"list_{kind}", {}) for kind in ("episodes", "skills", "adrs")),
            ("get_record", {"id": memory}),
            ("get_skill", {"name": names[0]}),
            ("get_adr", {"number": 1}),
            ("get_entity", {"name": names[0]}),
        ):
            reply = await opened.call(tool, arguments, reply_chars=2_000)
            structured = json.dumps(reply.structured, ensure_ascii=False, separators=(",", ":"))
            assert max(reply.size, len(structured.encode())) <= 2_000, tool
            assert json.loads(reply.text) and reply.notes, tool
        assert (await tools("get_skill", name=names[0]))["content"] == long
        assert "page must be at most 1" in await tools.refusal("get_record", id=await tools.remember("x"), page=2)


def test_long_notes_are_cut_after_the_result():
    reply = replies.within(replies.whole({"created": 1}, ["語" * 900, "more"]), 2_000)
    assert (reply.size <= 2_000, reply.data, reply.notes[-1][-24:]) == (
        True,
        {"created": 1},
        "(cut to fit this client)",
    )


def test_json_replies_carry_an_object_with_their_notes_and_the_header_sets_the_limit(daemon):
    def result(tool, headers=None, **arguments):
        return daemon.wire("shapes", **headers or {}).request("tools/call", {"name": tool, "arguments": arguments})

    missing = "Library 'shapes' does not exist yet: the first save creates it."
    assert result("list_skills")["structuredContent"] == {"results": [], "notes": [missing]}
    assert "structuredContent" not in result("save_skill", name="s", description="d", content="word " * 600)
    whole = result("get_skill", name="s")
    assert [whole["structuredContent"]] == [json.loads(block["text"]) for block in whole["content"]]
    last = result("get_skill", {"reply_chars": "2000", "mcp_apps": "on"}, name="s", page=2)
    page, note = (block["text"] for block in last["content"])
    assert last["structuredContent"] == json.loads(page) | {"notes": [note]}
    assert note == "This is page 2 of 2. It is the last." and last["_meta"]["mem-port/view"]["title"] == "Skill"
    for value, message in (("10", "at least 2,000"), ("many", "a whole number")):
        with pytest.raises(ToolError, match=f"The reply-chars header must be {message}"):
            result("list_skills", {"reply_chars": value})
