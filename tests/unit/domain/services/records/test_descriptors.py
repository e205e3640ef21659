"""A subject, cues and triggers go with a record, and the first two date nothing."""

import json

import pytest

from contract_tests.harness import WordHashes, open_harness
from memport.adapters.exporters.markdown_files import write_markdown
from memport.adapters.importers.detection import read_path
from memport.domain.model.passages import passages
from memport.domain.services.records import browsing
from memport.domain.services.search.recall import RecallFilters
from memport.domain.services.transfer.exporting import export
from tests.support.tools import LONG_AGO, Tools, bundle_of

pytestmark = pytest.mark.anyio

FACT, SECRET = "Staging is restored on Sundays", "Zr8mWq41tHb6"
FOUND_BY = {"subject": "staging refresh", "cues": ["my rows vanished", "when to seed"]}
ALL = FOUND_BY | {"applies_to": ["path:db/seeds/**", "command:make seed"]}
SKILL = {"name": "seed", "description": "d", "content": "c"}


def descriptors_in(row):
    return {name: row[name] for name in ALL if name in row}


async def test_filling_in_keeps_no_version_and_replacing_keeps_one_and_neither_dates_it(tools):
    key = await tools.by("ana").remember(FACT)
    before = await tools("get_record", id=key)
    assert descriptors_in(before) == {}
    assert await tools.by("bo")("update_memory", memory_id=key, **FOUND_BY) == f"Updated memory {key}"
    assert await tools("get_record", id=key) == before | FOUND_BY
    await tools.by("bo")("update_memory", memory_id=key, subject="")
    cleared = await tools("get_record", id=key)
    (version,) = cleared["versions"]
    assert (cleared | {"versions": []}, descriptors_in(version)) == (before | {"cues": FOUND_BY["cues"]}, FOUND_BY)
    await tools.by("bo")("restore", id=version["id"])
    assert await tools("get_record", id=key) | {"versions": []} == before | FOUND_BY


@pytest.mark.parametrize("more", [{"applies_to": ["path:db"]}, {"entity_refs": ["db"]}, {"importance": 1}])
async def test_any_other_change_beside_them_dates_it(tools, more):
    key = await tools.by("ana").remember(FACT)
    await tools.by("bo")("update_memory", memory_id=key, **FOUND_BY, **more)
    row = await tools("get_record", id=key)
    assert (row["author"], row["updated_at"] != row["created_at"], len(row["versions"])) == ("bo", True, 1)


async def test_an_accepted_adr_takes_them_and_a_skill_that_is_saved_again_keeps_them(tools):
    await tools("update_adr", adr_id=await tools.adr("Seeds", status="accepted"), **ALL)
    await tools("save_skill", **SKILL, **ALL)
    await tools("save_skill", **SKILL | {"content": "other steps"})
    shown = [await tools("get_adr", number=1), await tools("get_skill", name="seed")]
    assert [descriptors_in(row) for row in (*shown, *await tools("list_adrs"), *await tools("list_skills"))] == [
        ALL
    ] * 4


@pytest.mark.parametrize(
    ("tool", "fields"),
    [
        ("save_episode", {"title": "t", "content": "c", "source": "s"}),
        ("save_adr", {"title": "t", "context": "c", "decision": "d"}),
    ],
)
async def test_the_same_save_with_other_cues_is_one_record(tools, tool, fields):
    (key,) = {await tools.id(tool, **fields, **more) for more in ({}, {"cues": ["first"]}, FOUND_BY, {})}
    assert descriptors_in(await tools("get_record", id=key)) == FOUND_BY


async def test_they_are_masked_and_stay_fit_for_a_bundle(tools):
    key = await tools.remember(
        FACT,
        subject="staging <private>of the bank</private> refresh",
        cues=[f"is DB_PASSWORD={SECRET} right", "<private>all</private>", f"{'x' * 280} DB_PASSWORD=a8Kq2Z"],
        applies_to=["path:<private>bank</private>", "command:make seed"],
    )
    row = await tools("get_record", id=key)
    assert (row["subject"], row["applies_to"]) == ("staging refresh", ["command:make seed"])
    assert (row["cues"][0], len(row["cues"]), len(row["cues"][1])) == ("is DB_PASSWORD=[masked] right", 2, 300)
    await (copy := tools.in_library("copy"))("import_library", bundle=json.dumps(await tools.bundle()))
    assert descriptors_in(await copy("get_record", id=key)) == descriptors_in(row)


@pytest.mark.parametrize("on_conflict", ["skip", "update"])
async def test_an_import_brings_them_to_a_record_that_lacks_them_and_takes_none_away(tools, on_conflict):
    key, copy = await tools.remember(FACT), tools.in_library("copy")
    plain = await tools.bundle()
    assert descriptors_in(plain["memories"][0]) == {}
    await tools("update_memory", memory_id=key, **FOUND_BY)
    for bundle in (plain, await tools.bundle(), plain):
        await copy("import_library", bundle=json.dumps(bundle), on_conflict=on_conflict)
    assert await copy.content() == await tools.content()

    await copy("update_memory", memory_id=key, subject="ours")
    await copy("import_library", bundle=json.dumps(await tools.bundle()), on_conflict=on_conflict)
    row = await copy("get_record", id=key)
    assert row["subject"] == ("ours" if on_conflict == "skip" else FOUND_BY["subject"])
    assert {one["subject"] for one in (row, *row["versions"])} == {"ours", FOUND_BY["subject"]}


async def test_a_merge_does_not_bring_back_a_trigger_that_was_taken_off(tools):
    key = await tools.remember(FACT, **ALL)
    old = await tools.bundle()
    await tools("update_memory", memory_id=key, applies_to=[])
    await tools("import_library", bundle=json.dumps(old))
    assert descriptors_in(await tools("get_record", id=key)) == FOUND_BY


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"subject": "x" * 301}, "subject has 301 characters"),
        ({"subject": ["a"]}, "subject must be text"),
        ({"cues": list("abcdef")}, "cues has 6 items"),
        ({"applies_to": ["db/seeds"]}, "applies_to takes 'path:'"),
    ],
)
async def test_a_bundle_is_held_to_the_limits_of_a_save(tools, fields, problem):
    bundle = json.dumps(bundle_of([{"ref": "one", "content": FACT} | fields]))
    assert f"memories[0] ('one') is broken: {problem}" in await tools.refusal("import_library", bundle=bundle)


async def test_a_markdown_export_imports_with_them(tools, library, tmp_path):
    await tools.adr("Seeds", **ALL)
    await tools("save_skill", **SKILL, **ALL)
    write_markdown(await export(library), tmp_path / "out")
    read = read_path(tmp_path / "out", LONG_AGO).snapshot.records
    assert [(one.subject, list(one.cues), list(one.applies_to)) for one in read] == [tuple(ALL.values())] * 2


async def test_a_deleted_text_is_looked_for_in_cues_and_a_shared_subject_is_no_copy(tools, library):
    subject = "a subject that is longer than the text"
    key, _ = await tools.remember(FACT, subject=subject), await tools.remember("Other", subject=subject)
    quoting = await tools.remember("Ask first", cues=[f"is it true that {FACT}"])
    assert (await tools.reply("forget", id=key, hard=True)).notes[0].count("memory:") == 1
    await tools("forget", id=quoting)
    archived = await browsing.retired_records(library, RecallFilters(), "true sundays", limit=5)
    assert [one.id for one in archived.records] == [quoting]


class Counting(WordHashes):
    def __init__(self):
        self.texts = []

    async def embed_passages(self, texts, **options):
        self.texts += texts
        return await super().embed_passages(texts)


async def test_only_the_cues_are_embedded_when_they_are_all_that_is_new(engine, tmp_path):
    async with open_harness(engine, model := Counting(), data_dir=tmp_path, wiring={"patience_seconds": 1}) as opened:
        tools = Tools(opened)
        key = await tools.remember(" ".join(f"Sentence number {number}." for number in range(400)))
        await tools("recall", query="number")
        model.texts.clear()
        await tools("update_memory", memory_id=key, **FOUND_BY)
        assert model.texts == ["staging refresh. my rows vanished when to seed", "staging refresh"]
        table = (await opened.memport.ports.provider.open("main")).memories
        (record,), stored = await table.get([key]), (await table.embeddings([key]))[key]
        assert stored.vectors.tolist() == (await WordHashes().embed_passages(passages(record))).tolist()

        await (short := tools.in_library("short")).remember(FACT, **FOUND_BY)
        model.texts.clear()
        await tools.in_library("copy")("import_library", bundle=json.dumps(await short.bundle()))
        assert model.texts == ["staging refresh. my rows vanished when to seed", "staging refresh"]
