"""Correcting, superseding, forgetting and restoring."""

import json

import pytest

pytestmark = pytest.mark.anyio


async def test_an_edited_memory_keeps_its_id_and_is_found_by_its_new_text_only(tools):
    await tools.remember("The mailer sends through Postmark")
    memory = await tools.remember("Deploys run on Jenkins", entity_refs=["Jenkins"])
    await tools.found("Jenkins")
    await tools("update_memory", memory_id=memory, content="Releases use Argo", entity_refs=["Argo"])
    assert await tools.found("Jenkins", min_score=0.4) == []
    assert await tools.found("Argo", limit=1) == [memory]
    assert (await tools("get_entity", name="Jenkins"))["mentioned_by_memories"] == []
    assert (await tools("update_memory", memory_id=memory, content="Releases use Argo")).startswith("No change")

    (version,) = (await tools("get_record", id=memory))["versions"]
    await tools("restore", id=version["id"])
    record = await tools("get_record", id=memory)
    assert (record["content"], [entity["name"] for entity in record["mentioned_entities"]]) == (
        "Deploys run on Jenkins",
        ["Jenkins"],
    )
    assert [one["content"] for one in record["versions"]] == ["Releases use Argo", "Deploys run on Jenkins"]


async def test_superseded_and_expired_memories_leave_every_read_until_restored(tools):
    old = await tools.remember("We run Postgres 15", entity_refs=["db"])
    new = await tools.remember("We run Postgres 16", supersedes=old, entity_refs=["db"])
    brief = await tools.remember("Postgres is down", expires_at="2026-12-20T00:01:00Z", entity_refs=["db"])
    assert set(await tools.found("Postgres")) == {new, brief}
    for _ in range(60):
        tools.harness.memport.ports.clock.now()
    assert await tools.found("Postgres") == await tools.found(None, "recall", kinds="memory") == [new]
    assert [row["id"] for row in (await tools("get_entity", name="db"))["mentioned_by_memories"]] == [new]
    assert (await tools("get_record", id=new))["supersedes"][0]["id"] == old
    assert f"replaced by {new}" in await tools.refusal("save_memory", content="x", supersedes=old)
    for memory in (old, brief):
        await tools("restore", id=memory)
    assert set(await tools.found("Postgres")) == {old, new, brief}
    assert "not archived" in await tools.refusal("restore", id=new)


async def test_a_hard_forget_leaves_no_trace_of_any_kind(tools):
    episode = await tools.id("save_episode", title="secret", content="secret", source="s", entity_refs=["kept"])
    derived = await tools.remember("harmless", source_episode_id=episode)
    assert (await tools("get_record", id=derived))["source_episode"]["id"] == episode
    memory = await tools.remember("secret one", entity_refs=["secret"])
    await tools("update_memory", memory_id=memory, content="secret two")
    for content in ("secret one", "secret two"):
        skill = await tools.id("save_skill", name="s", description="d", content=content)
    await tools("relate_entities", from_entity="kept", to_entity="secret", relation_type="r")
    entity = await tools.id("save_entity", name="secret", summary="secret")
    for record in (episode, memory, skill, entity, await tools.adr("secret")):
        assert await tools("forget", id=record, hard=True) == f"Permanently deleted {record}"
        assert "has no" in await tools.refusal("get_record", id=record)
    bundle = json.dumps(await tools.bundle())
    assert "secret" not in bundle and episode not in bundle and entity not in bundle
    assert {row["excerpt"] for row in await tools("recall", query="secret")} == {"harmless", "kept"}


async def test_every_kind_can_be_archived_and_restored(tools):
    records = [
        await tools.remember("m"),
        await tools.id("save_episode", title="t", content="c", source="s"),
        await tools.id("save_skill", name="s", description="d", content="c"),
        await tools.adr("a"),
        await tools.id("save_entity", name="e"),
    ]
    for record in records:
        await tools("forget", id=record)
    assert await tools("recall") == await tools("recall", query="m") == await tools("list_episodes") == []
    for record in records:
        await tools("restore", id=record)
    assert await tools.found(None, "recall") == records[::-1]
    assert set(await tools.found("m", "recall")) == set(records)


async def test_a_restore_never_makes_two_of_a_name(tools):
    for tool, arguments in (("save_skill", {"description": "d", "content": "c"}), ("save_entity", {"summary": "s"})):
        first = await tools.id(tool, name="same", **arguments)
        await tools("forget", id=first)
        second = await tools.id(tool, name="same", **arguments)
        assert second in await tools.refusal("restore", id=first)


async def test_the_adr_life_cycle(tools):
    await tools.adr("First")
    await tools("update_adr", adr_id="ADR-0001", decision="amended", status="accepted")
    first = await tools("get_adr", number=1)
    assert (first["decision"], first["status"], first["decided_at"] > first["created_at"]) == (
        "amended",
        "accepted",
        True,
    )
    assert "only a proposal can be amended" in await tools.refusal("update_adr", adr_id=1, decision="again")
    assert "give the newer ADR supersedes" in await tools.refusal("update_adr", adr_id=1, status="superseded")
    await tools.adr("Second", supersedes=first["id"])
    await tools.adr("Third")
    await tools("update_adr", adr_id="3", supersedes="adr-2")
    for newer, older in ((1, 3), (1, 1)):
        assert "cycle" in await tools.refusal("update_adr", adr_id=newer, supersedes=older)
    assert "superseded by ADR-0002" in await tools.refusal("update_adr", adr_id=1, status="accepted")
    await tools("update_adr", adr_id=3, status="deprecated")
    assert "cannot become accepted" in await tools.refusal("update_adr", adr_id=3, status="accepted")

    await tools("forget_adr", adr_id=2, hard=True)
    assert (await tools("get_adr", number=3))["supersedes"]["id"] == first["id"]
    await tools("forget_adr", adr_id=3, hard=True)
    assert (await tools("get_adr", number=1))["superseded_by"] == []
    assert "ADR-0004" in await tools("save_adr", title="t", context="c", decision="d")


async def test_names_fold_by_case_spacing_and_unicode_form_but_not_by_accent(tools):
    await tools.remember("x", entity_refs=["José  Pérez", "jose\u0301 pe\u0301rez ", "JOSÉ PÉREZ", "Jose Perez"])
    assert sorted(row["name"] for row in (await tools.bundle())["entities"]) == ["Jose Perez", "José  Pérez"]
    assert "Close names: 'Jose Perez'" in await tools.refusal("get_entity", name="Perez")


async def test_a_merge_moves_every_edge_and_loses_no_word(tools):
    memories = [
        await tools.remember("a", entity_refs=["PG", "Postgres"]),
        await tools.remember("b", entity_refs=["PG"]),
    ]
    duplicate = await tools.id(
        "save_entity", name="PG", entity_type="database", summary="Old", attributes={"port": 1, "v": 15}
    )
    for source, target, given in (
        ("api", "PG", {"a": 1}),
        ("api", "Postgres", {"b": 2}),
        ("PG", "disk", None),
        ("PG", "Postgres", None),
    ):
        await tools("relate_entities", from_entity=source, to_entity=target, relation_type="uses", attributes=given)
    assert "already has that name" in await tools.refusal("save_entity", name="Postgres", aliases=["pg"])
    assert "merge: no entity is called" in await tools.refusal("save_entity", name="Postgres", merge=["PGG"])
    await tools("save_entity", name="Postgres", attributes={"v": 16, "port": None}, merge=["pg"])
    merged = await tools("get_entity", name="PG")
    assert merged == await tools("get_entity", id=duplicate)
    assert [merged[key] for key in ("name", "entity_type", "summary", "aliases", "attributes")] == [
        "Postgres",
        "database",
        "Old",
        ["PG"],
        {"v": 16},
    ]
    assert [row["id"] for row in merged["mentioned_by_memories"]] == memories[::-1]
    assert [(row["name"], row["attributes"]) for row in merged["related_from"]] == [("api", {"a": 1, "b": 2})]
    assert [row["name"] for row in merged["related_entities"]] == ["disk"]
    assert {"port": 1, "v": 15} in [
        one["attributes"] for one in (await tools("get_record", id=merged["id"]))["versions"]
    ]


async def test_depth_follows_relations_both_ways_once(tools):
    for source, target in ("ab", "cb", "cd", "da", "de"):
        await tools("relate_entities", from_entity=source, to_entity=target, relation_type="r")
    further = (await tools("get_entity", name="a", depth=2))["further_relations"]
    assert [row["from"]["name"] + row["to"]["name"] for row in further] == ["cb", "cd", "de"]
    assert "further_relations" not in await tools("get_entity", name="a")
