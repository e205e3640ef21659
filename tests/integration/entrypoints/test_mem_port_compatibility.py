"""What mem-port's clients rely on."""

import json
import re
from datetime import datetime

import pytest

from tests.support.parts import SAMPLES

ID = re.compile(r"(?:memory|episode|skill|adr|entity|relates_to):[a-z0-9]{20}")
CALLS = [json.loads(line) for line in (SAMPLES / "mem-port-calls.jsonl").read_text("utf-8").splitlines()]

# The departures of docs/from-mem-port.md, by call.
NOW_SUCCEED = {45, 47, 49, 51, 96, 97, 98, 102}
NOW_FAIL = {104, 111, 113, 114}
REPEATED_RELATIONS = {46, 48, 50, 52}
# Calls 96 and 97 have saved two more episodes, and a filter now narrows every kind.
OTHER_COUNTS = {
    119: "15 entities, 7 episodes, 25 memories, 5 skills, 5 ADRs",
    120: "4 entities, 0 episodes, 4 memories, 0 skills, 0 ADRs",
    121: "0 entities, 0 episodes, 0 memories, 0 skills, 0 ADRs",
}
ARCHIVED = {"memory:jzb062cv3nx3nvmgpma6", "skill:zndf2r1ee1dj9qvz63x1", "adr:a3j4j8vem389qaj7zn5r"}
# mem-port gives these in the order of its random ids.
UNORDERED = ("mentioned_by_", "mentioned_entities", "related_entities")


def assert_same(theirs, ours, ids, key=""):
    if isinstance(theirs, dict):
        assert list(ours)[: len(theirs)] == list(theirs)
        for name, value in theirs.items():
            assert_same(value, ours[name], ids, name)
    elif isinstance(theirs, list):
        if key.startswith(UNORDERED):
            by_name = "mentioned_by" not in key
            theirs = sorted(
                (row for row in theirs if row["id"] not in ARCHIVED),
                key=lambda row: row["name"] if by_name else ids[row["id"]],
            )
            ours = sorted(ours, key=lambda row: row["name" if by_name else "id"])
        for one, other in zip(theirs, ours, strict=True):
            assert_same(one, other, ids)
    elif key == "score":
        assert ours == pytest.approx(theirs, abs=0.001)
    elif key.endswith("_at") and theirs.startswith("2026-12-25T04:56"):
        assert datetime.fromisoformat(ours).tzinfo
    elif isinstance(theirs, str):
        assert ID.sub("ID", ours) == ID.sub("ID", theirs)
        for one, other in zip(ID.findall(theirs), ID.findall(ours), strict=True):
            assert ids.setdefault(one, other) == other
    else:
        assert (ours, type(ours)) == (theirs, type(theirs))


def test_replaying_its_calls_gives_its_answers(daemon):
    wire, ids, bundle = daemon.wire("team"), {}, None
    for number, call in enumerate(CALLS):
        arguments = json.loads(ID.sub(lambda found: ids[found[0]], json.dumps(call["arguments"])))
        arguments |= {"mode": "semantic"} if call["tool"].startswith("search_") else {}
        arguments |= {"bundle_path": bundle} if "DATA_DIR" in arguments.get("bundle_path", "") else {}
        result = wire.request("tools/call", {"name": call["tool"], "arguments": arguments})
        text, expected = result["content"][0]["text"], call.get("text")
        assert result["isError"] == (number in NOW_FAIL or (call["isError"] and number not in NOW_SUCCEED)), (
            number,
            text,
        )
        if result["isError"] or number in NOW_SUCCEED:
            continue
        if number in OTHER_COUNTS:
            exports = re.escape(str(daemon.data_dir / "exports"))
            assert re.fullmatch(rf"Exported {OTHER_COUNTS[number]} to {exports}/team-\d{{13}}\.memport\.json", text)
            bundle = bundle or text.partition(" to ")[2]
        elif expected[0] in "[{":
            assert text == json.dumps(json.loads(text), indent=2, ensure_ascii=False)
            assert_same(json.loads(expected.replace(": 55", ": 57")), json.loads(text), ids)
        else:
            assert_same(expected.replace("Created", "Updated") if number in REPEATED_RELATIONS else expected, text, ids)


def test_every_argument_of_its_tools_is_still_offered(daemon):
    ours = {tool["name"]: tool["inputSchema"] for tool in daemon.wire().request("tools/list", {})["tools"]}
    for name, theirs in json.loads((SAMPLES / "mem-port-arguments.json").read_text()).items():
        assert ours[name].get("required") == theirs.get("required")
        for argument, schema in theirs["properties"].items():
            offered = ours[name]["properties"][argument]
            assert offered["type"] == schema.get("type", "string")
            assert offered.get("enum") == schema.get("enum")
            assert [offered[bound] for bound in ("minimum", "maximum") if bound in schema] == [
                schema[bound] for bound in ("minimum", "maximum") if bound in schema
            ]


@pytest.mark.anyio
async def test_its_bundle_imports_and_exports_with_all_that_it_held(tools):
    theirs = json.loads((SAMPLES / "team.memport.json").read_text("utf-8"))
    assert (await tools("import_library", bundle=theirs))["created"] == 55
    ours = await tools.bundle()
    for section in ("entities", "episodes", "memories", "skills", "adrs"):
        by_ref = {row["ref"]: row for row in ours[section]}
        assert [{key: by_ref[row["ref"]][key] for key in row} for row in theirs[section]] == theirs[section]
    edges = [sorted((edge["type"], edge["fromRef"], edge["toRef"]) for edge in one["edges"]) for one in (theirs, ours)]
    assert edges[0] == edges[1]
    assert ours["embeddingProvider"] == theirs["embeddingProvider"]
    assert (await tools("search_adrs", query="why don't we use Kafka?"))[0]["adr"] == "ADR-0004"
    first_two = await tools("recall", query="why don't we use Kafka?", limit=2)
    assert sorted(row["excerpt"][:17] for row in first_two) == ["Kafka costs a day", "Kafka costs too m"]
    assert len((await tools("get_record", id="skill:eycoz0m2l70ki6x3dc0w"))["versions"]) == 1
