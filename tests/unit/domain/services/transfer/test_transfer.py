"""Export and import."""

import json
import stat
from pathlib import Path

import pytest

from tests.support.parts import SAMPLES

pytestmark = pytest.mark.anyio


def team():
    return json.loads((SAMPLES / "team.memport.json").read_text("utf-8"))


@pytest.fixture
async def filled(tools):
    await tools("import_library", bundle=team())
    return tools


async def test_export_import_export_keeps_records_dates_and_history(filled):
    memory = await filled.remember("first", expires_at="2030-01-01", entity_refs=["PG"])
    await filled("update_memory", memory_id=memory, content="second")
    await filled.remember("third", supersedes=memory)
    await filled("save_entity", name="Postgres", summary="s", attributes={"b": 1e22, "a": None}, merge=["PG"])
    await filled("forget", id=await filled.id("relate_entities", from_entity="a", to_entity="b", relation_type="r"))
    await filled("forget_adr", adr_id=3, hard=True)
    await filled("forget_adr", adr_id=await filled.adr("last"), hard=True)
    copy = filled.in_library("copy")
    await copy("import_library", bundle=await filled.bundle())
    assert await copy.content() == await filled.content()
    assert "ADR-0007" in await copy("save_adr", title="t", context="c", decision="d")


@pytest.mark.parametrize("arguments", [{}, {"on_conflict": "update"}, {"mode": "overwrite", "dry_run": True}])
async def test_importing_again_commits_nothing(filled, arguments):
    before = await filled.revision()
    await filled("import_library", bundle=team(), **arguments)
    assert await filled.revision() == before


async def test_a_dry_run_counts_as_the_import_does_and_creates_nothing(tools):
    counts = await tools("import_library", bundle=team(), dry_run=True)
    assert await tools.revision() is None
    assert (
        await tools("import_library", bundle=team())
        == counts
        == {"created": 55, "updated": 0, "skipped": 0, "conflicts": 0}
    )


async def test_new_adrs_follow_the_last_and_keep_their_chains(tools):
    await tools.adr("Ours")
    await tools("import_library", bundle=team())
    outbox = await tools("get_adr", number=5)
    assert (outbox["title"], outbox["supersedes"]["adr"]) == ("Replace Kafka with a Postgres outbox", "ADR-0003")


async def test_an_overwrite_first_saves_what_it_replaces_and_keeps_a_bounded_number(filled, tmp_path):
    before = await filled.content()
    small = await filled.bundle(memory_types=["task"])
    note = (await filled.reply("import_library", bundle=small, mode="overwrite")).notes[0]
    copy = Path(note.partition("saved in ")[2])
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert await filled("list_adrs") == [] and len(await filled.found("checkout")) == 4
    await filled("import_library", bundle_path=str(copy), mode="overwrite")
    assert await filled.content() == before
    for _ in range(11):
        await filled("import_library", bundle=small, mode="overwrite")
    assert len(list(copy.parent.iterdir())) == 10
    assert "ADR-0006" in await filled("save_adr", title="t", context="c", decision="d")


async def test_an_overwrite_that_cannot_save_a_copy_does_not_happen(filled, tmp_path):
    (tmp_path / "data").mkdir(exist_ok=True)
    (tmp_path / "data" / "backups").write_text("in the way")
    assert "Cannot write" in await filled.refusal("import_library", bundle=team(), mode="overwrite")


@pytest.mark.parametrize(("on_conflict", "winner", "loser"), [("skip", "ours", "theirs"), ("update", "theirs", "ours")])
async def test_the_loser_of_a_conflict_becomes_a_version(tools, on_conflict, winner, loser):
    other, memory = tools.in_library("other"), await tools.remember("common")
    await other("import_library", bundle=await tools.bundle())
    for side, text in ((tools, "ours"), (other, "theirs")):
        await side("update_memory", memory_id=memory, content=text)
        await side("save_skill", name="s", description="d", content=text)
    bundle = await other.bundle()
    await tools("import_library", bundle=bundle, on_conflict=on_conflict)
    (skill,) = await tools("list_skills")
    for record, versions in ((memory, {"common", loser}), (skill["id"], {loser})):
        found = await tools("get_record", id=record)
        assert (found["content"], sorted(one["content"] for one in found["versions"])) == (winner, sorted(versions))
    assert [row["content"] for row in await tools("search_memory", query="x")] == [winner]
    merged = await tools.content()
    await tools("import_library", bundle=bundle, on_conflict=on_conflict)
    assert await tools.content() == merged


async def test_twins_taken_ids_and_names_that_differ_in_case_all_stay_distinct(tools):
    taken = await tools.remember("already here")
    memories = [{"ref": taken, "content": "other"}, {"ref": "1", "content": "twin"}, {"ref": "2", "content": "twin"}]
    entities = [{"ref": "a", "name": "go"}, {"ref": "b", "name": "Go"}]
    bundle = {"formatVersion": 1, "entities": entities, "episodes": [], "memories": memories, "edges": []}
    assert [(await tools("import_library", bundle=bundle))["created"] for _ in range(2)] == [5, 0]
    assert (await tools("get_record", id=taken))["content"] == "already here"
    assert [(await tools("get_entity", name=name))["name"] for name in ("go", "Go")] == ["go", "Go"]


@pytest.mark.parametrize("vector", [None, [0.1] * 3, [0] * 384, ["x"], [[1]], [1e300] * 384])
async def test_a_row_with_no_usable_vector_is_embedded(tools, vector):
    bundle = {
        "formatVersion": 1,
        "entities": [],
        "episodes": [],
        "edges": [],
        "memories": [{"ref": "m", "content": "a beagle", "embedding": vector}],
    }
    await tools("import_library", bundle=bundle)
    assert (await tools("search_memory", query="a beagle"))[0]["score"] == pytest.approx(1)


async def test_filters_narrow_every_kind_and_bring_mentioned_entities(filled):
    decisions = await filled.bundle(memory_types=["decision"])
    assert [len(decisions[key]) for key in ("memories", "entities", "episodes", "skills", "adrs")] == [4, 4, 0, 0, 0]
    kafka = await filled.bundle(entity_ids=[(await filled("get_entity", name="Kafka"))["id"]])
    assert [len(kafka[key]) for key in ("memories", "episodes", "skills", "adrs")] == [0, 1, 0, 2]
    fresh = filled.in_library("fresh")
    assert not (await fresh.reply("import_library", bundle=kafka)).notes


async def test_since_exports_what_was_saved_or_changed(tools):
    edited = await tools.remember("old", entity_refs=["brought"])
    await tools.adr("old", entity_refs=["left"])
    newest = await tools.remember("new")
    await tools("update_memory", memory_id=edited, importance=1)
    since = await tools.bundle(since=(await tools("get_record", id=newest))["created_at"])
    assert {row["ref"] for row in since["memories"]} == {newest, edited} and since["adrs"] == []
    assert [row["name"] for row in since["entities"]] == ["brought"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda bundle: bundle.update(formatVersion=2), "formatVersion is 2, and this memport reads 1"),
        (lambda bundle: bundle.pop("memories"), "memories is broken: it must be a list"),
        (
            lambda bundle: bundle["memories"][24].pop("content"),
            "memories[24] ('memory:zrhxicapo9jkh9yl7pj5') is broken: content is required",
        ),
        (lambda bundle: bundle["memories"][3].update(importance=7), "importance must be from 0 to 1"),
        (lambda bundle: bundle["adrs"][1].update(decided_at="03/04/2025"), "could be day first or month first"),
        (
            lambda bundle: bundle["skills"].append(bundle["skills"][0]),
            "skills[5] ('skill:45h4u6lxwsimhfq7ewr8') is broken: another",
        ),
        (lambda bundle: bundle["edges"][9].update(toRef="entity:gone"), "edges[9] is broken: toRef 'entity:gone'"),
    ],
)
async def test_a_broken_bundle_is_named_by_record_and_changes_nothing(tools, damage, message):
    await tools.remember("kept")
    damage(bundle := team())
    assert message in await tools.refusal("import_library", bundle=bundle, mode="overwrite")
