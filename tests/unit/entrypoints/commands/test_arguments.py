"""Arguments are read as meant, or refused by name with nothing changed."""

import asyncio

import attrs
import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from contract_tests.harness import open_harness
from memport.domain.model import limits, times
from memport.entrypoints.commands.registry import TOOLS
from tests.support.strategies import json_values
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio


async def test_loosely_typed_values_are_read_as_meant(tools):
    memory = await tools.remember("x", memory_type="Fact", importance="0.7", entity_refs=None, source_episode_id="")
    assert [(row["memory_type"], row["importance"]) for row in await tools("search_memory", query="x", limit="5")] == [
        ("fact", 0.7)
    ]
    assert await tools("forget_memory", memory_id=memory, hard="false") == f"Archived {memory}"
    for tags in ('["ci"]', "ci", ["ci", " "]):
        await tools("save_skill", name="s", description="d", content="c", tags=tags)
        assert (await tools("get_skill", name="s"))["tags"] == ["ci"]
    await tools("relate_entities", from_entity="a", to_entity="b", relation_type="r", attributes='{"n": 1}')
    assert (await tools("get_entity", name="a"))["related_entities"][0]["attributes"] == {"n": 1}


async def test_what_a_client_adds_to_every_call_is_ignored(tools):
    added = {"wait_for_previous": True, "toolCallId": "1", "task_progress": "- [ ] x", "_meta": {}}
    assert [await tools.remember("x", **added)] == await tools.found("x", **added)
    assert "Did you mean limit" in await tools.refusal("recall", limt=1, **added)


async def test_empty_values_among_placeholders_erase_nothing(tools):
    await tools.adr("t", consequences="lag", tags=["a"], entity_refs=["e"])
    memory = await tools.remember("x", entity_refs=["e"])
    await tools("save_entity", name="e", summary="kept")
    for tool, arguments in (
        ("update_adr", {"adr_id": 1, "status": "accepted", "title": "", "consequences": "", "tags": []}),
        ("update_memory", {"memory_id": memory, "importance": 1, "expires_at": "null", "entity_refs": []}),
        ("save_entity", {"name": "e", "entity_type": "tool", "summary": "", "aliases": []}),
    ):
        assert (await tools.reply(tool, **arguments)).notes[0].startswith("Left unchanged")
    adr, entity = await tools("get_adr", number=1), await tools("get_entity", name="e")
    assert (adr["status"], adr["consequences"], adr["tags"]) == ("accepted", "lag", ["a"])
    assert (entity["summary"], len(entity["mentioned_by_memories"])) == ("kept", 1)


async def test_an_empty_value_sent_alone_clears_and_says_so(tools):
    await tools.adr("t", consequences="lag", tags=["a"])
    for field, empty in (("consequences", ""), ("tags", [])):
        reply = await tools.reply("update_adr", adr_id=1, title=None, **{field: empty})
        assert reply.notes == [f"Cleared, as sent empty: {field}."]
        assert (await tools("get_adr", number=1))[field] == empty


@pytest.mark.parametrize("null", ["null", "undefined"])
async def test_a_null_spelled_out_means_not_given_unless_it_is_what_is_sought(tools, null):
    other = await tools.remember("other", expires_at=null, entity_refs=null, supersedes=null, importance=null)
    word = await tools.remember(null, entity_refs=[null])
    await tools("save_skill", name="s", description="d", content="c", tags=null)
    assert [row["tags"] for row in await tools("list_skills", tag=null, limit=null)] == [[]]
    assert [row["id"] for row in (await tools("get_entity", name=null))["mentioned_by_memories"]] == [word]
    assert all("score" in row for row in await tools("recall", query=null))
    assert await tools.found(null, "recall", entity=null, kinds=["memory"]) == [word, other]


def nested(depth):
    return {"a": nested(depth - 1)} if depth > 1 else {}


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("save_memory", {}, "content is required"),
        ("save_memory", {"content": " \n"}, "content must not be empty"),
        ("save_memory", {"content": ["x"]}, "content must be text"),
        ("save_memory", {"content": "x", "importance": 5}, "importance must be from 0 to 1"),
        ("save_memory", {"content": "x", "importance": True}, "importance must be a number"),
        ("save_memory", {"content": "x", "type": "fact"}, "'type' is not an argument"),
        ("save_memory", {"content": "x", "entity_ref": []}, "Did you mean entity_refs"),
        ("save_memory", {"content": "x", "entity_refs": [{}]}, "entity_refs must be text"),
        (
            "save_memory",
            {"content": "x", "source_episode_id": "episode:nope"},
            "source_episode_id: this library has no",
        ),
        ("save_memory", {"content": "x" * (limits.TEXT_CHARS + 1)}, "content has 1,000,001 characters, over the limit"),
        ("save_memory", {"content": "x", "entity_refs": ["a"] * 1001}, "entity_refs has 1,001 items, over the limit"),
        ("save_entity", {"name": "x" * 1001}, "name has 1,001 characters"),
        ("save_entity", {"name": "x", "attributes": nested(33)}, "attributes nests deeper than the limit of 32"),
        ("save_entity", {"name": "x", "attributes": {"a": "x" * 100_000}}, "attributes is over the limit"),
        ("save_entity", {"name": "x", "attributes": {"a": float("inf")}}, "attributes must hold only JSON"),
        ("search_memory", {"query": "x", "limit": 2.5}, "limit must be a whole number"),
        ("search_memory", {"query": "x" * 10_001}, "query has 10,001 characters"),
        ("list_episodes", {"since": "01/02/2026"}, "since must be a date such as 2026-12-14"),
        ("list_episodes", {"until": "2026-02-30"}, "until must be a date"),
        ("recall", {"kinds": ["note"]}, "kinds must be one of memory, episode, skill, adr, entity"),
        ("recall", {"kinds": ["adr"], "memory_types": ["fact"]}, "Add 'memory' to kinds"),
        ("get_record", {"id": "nonsense"}, "id must start with one of"),
        ("update_memory", {"memory_id": "memory:x"}, "Give at least one of"),
        ("import_library", {"bundle_path": "x" * 5000}, "bundle_path: "),
        ("import_library", {"bundle_path": "~nobody-at-all/\0"}, "bundle_path: "),
    ],
)
async def test_a_wrong_argument_is_named_and_creates_no_library(tools, tool, arguments, message):
    assert message in await tools.refusal(tool, **arguments)
    assert await tools.revision() is None


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2026-12-14", "2026-12-14T00:00:00.000Z"),
        ("2026-12-14T10:00:00+01:00", "2026-12-14T09:00:00.000Z"),
        ("2026-12-14t23:30-0530", "2026-12-15T05:00:00.000Z"),
        ("2026-12-14 10:00:00.12345678 UTC", "2026-12-14T10:00:00.12345678Z"),
        ("0001-01-01", "0001-01-01T00:00:00.000Z"),
    ],
)
def test_dates_become_utc(written, meant):
    assert times.display(times.parse(written)) == meant


@pytest.mark.slow
def test_no_arguments_crash_a_tool_or_half_change_a_library(engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    opening = open_harness(engine)
    with asyncio.Runner() as runner:
        tools = Tools(runner.run(opening.__aenter__()))
        ids = [
            runner.run(one)
            for one in (tools.remember("x", entity_refs=["x"]), tools.adr("x"), tools.id("save_entity", name="x"))
        ]
        values = st.sampled_from([*ids, "x", 1, "accepted", "2026-01-01", ["x"]]) | json_values

        @seed(7)
        @settings(max_examples=700, deadline=None, database=None, suppress_health_check=list(HealthCheck))
        @given(st.sampled_from(list(TOOLS)), st.data())
        def call(tool, data):
            fields = attrs.fields(TOOLS[tool])
            required = {field.name: values for field in fields if field.default is attrs.NOTHING}
            optional = data.draw(st.lists(st.sampled_from([field.name for field in fields]), max_size=2))
            arguments = data.draw(st.fixed_dictionaries(required | dict.fromkeys(optional, values)))
            if isinstance(arguments.get("bundle_path"), str):
                arguments["bundle_path"] = f"{tmp_path}/absent/{arguments['bundle_path']}x"
            before = runner.run(tools.revision())
            reply = runner.run(tools.reply(tool, **arguments))
            assert runner.run(tools.revision()) - before in (
                (0,) if reply.is_error or not TOOLS[tool].writes else (0, 1)
            )
            reply.text.encode()

        try:
            call()
        finally:
            runner.run(opening.__aexit__(None, None, None))
