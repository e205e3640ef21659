"""Filters and searches ignore case and accents, and keep the marks that spell."""

import unicodedata

import pytest

from contract_tests.engine import Engine
from contract_tests.harness import open_harness
from memport.adapters.index.terms import StemmingAnalyzer
from memport.domain.model.folding import folded, has_words
from memport.domain.services.reading import tables
from memport.domain.services.records import browsing
from memport.domain.services.search.recall import RecallFilters
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio

ALIKE = [
    ("José", "jose"),
    ("José", unicodedata.normalize("NFD", "JOSÉ")),
    ("Tomás Ibáñez", "tomás  ibanez"),
    ("Straße", "STRASSE"),
    ("İzmir", "izmir"),
    ("Işık", "ISIK"),
    ("Łódź", "lodz"),
    ("Søren", "soren"),
    ("cœur", "COEUR"),
    ("Nguyễn", "nguyen"),
    ("Οδός", "ΟΔΟΣ"),
    ("ёлка", "ЕЛКА"),
    ("за́мок", "замок"),
    ("Йорк", unicodedata.normalize("NFD", "йорк")),
    ("がっこう", unicodedata.normalize("NFD", "がっこう")),
    ("ガス", "ｶﾞｽ"),
    ("שָׁלוֹם", "שלום"),
    ("O’Brien", "o'brien"),
]
APART = [("война", "воина"), ("їсти", "істи"), ("किताब", "कातिब"), ("कुल", "कल"), ("がっこう", "かっこう"), ("ไม้", "ไม่")]


@pytest.mark.parametrize(("one", "other", "is_same"), [(*p, True) for p in ALIKE] + [(*p, False) for p in APART])
def test_filters_and_the_index_agree_on_what_is_one_word(one, other, is_same):
    assert (folded(one) == folded(other), has_words(one, other), has_words(other, one)) == (is_same,) * 3
    for language in ("english", "none"):
        terms = StemmingAnalyzer(language).terms
        assert (terms(one) == terms(other)) == is_same


def ids(rows):
    return sorted(row["id"] for row in rows)


@pytest.mark.parametrize(
    ("stored", "typed"), [("José", "JOSE"), ("Jose", "josé"), ("İzmir", "izmir"), ("Weiß", "weiss")]
)
async def test_every_filter_finds_a_value_in_another_spelling(tools, library, stored, typed):
    await tools.by("other").remember("other", entity_refs=["Other"], project="example.com/acme/other")
    memory = await tools.by(stored).remember(f"On {stored}", entity_refs=[stored], project=f"example.com/a/{stored}")
    for filters in ({"author": typed}, {"entity": typed}, {"project": typed}):
        for query in ({}, {"query": "on"}):
            assert ids(await tools("recall", kinds=["memory"], **filters, **query)) == [memory], filters
    assert (await tools("get_entity", name=typed))["name"] == stored
    episode = await tools.id("save_episode", title="t", content="c", source=stored)
    skill = await tools.id("save_skill", name="s", description="d", content="c", tags=["x", stored])
    adr, thing = await tools.adr("t", tags=[stored]), await tools.id("save_entity", name="Thing", entity_type=stored)
    assert ids(await tools("list_episodes", source=typed)) == [episode]
    assert await tools.found("d", "search_skills", tags=[typed]) == [skill]
    assert await tools.found("d", "search_adrs", tags=[typed], mode="semantic") == [adr]
    for subtype, expected in [(typed, thing), ("PROPOSED", adr)]:
        listed = await browsing.current_records(library, RecallFilters(subtype=subtype), limit=9)
        assert [one.id for one in listed.records] == [expected]
    await tools("forget", id=memory)
    assert (await browsing.retired_records(library, RecallFilters(author=typed), typed, limit=9)).total == 1


async def test_a_rare_author_is_found_on_every_store_as_is_one_who_comes_later(store_url, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_PAGE", 2)
    async with open_harness(Engine(store_url, tmp_path)) as harness:
        tools = Tools(harness)
        assert await tools("recall", author="zoe") == []
        saved = {name: await tools.by(name).remember(f"By {name}") for name in ("Ann", "Bo", "Cy", "Di", "Zoë", None)}
        harness.memport.libraries.forget_all()
        for name in filter(None, saved):
            assert ids(await tools("recall", author=name.upper())) == [saved[name]]
        later = await tools.by("ZOE").remember("Later")
        assert ids(await tools("recall", author="zoe")) == sorted([saved["Zoë"], later])


async def test_a_name_that_fits_several_entities_means_all_in_a_filter_and_none_by_guess(tools):
    saved = {name: await tools.remember(f"On {name}", entity_refs=[name]) for name in ("Hà", "Hạ")}
    assert "could be 'Hà' or 'Hạ'" in await tools.refusal("get_entity", name="ha")
    assert "no entity is called" in await tools.refusal("save_entity", name="Hà", merge=["Hã"])
    saved["Ha"] = await tools.remember("On Ha", entity_refs=["Ha"])
    assert len(await tools("recall", kinds=["entity"])) == 3
    assert [(await tools("get_entity", name=name))["name"] for name in ("ha", "HÀ")] == ["Ha", "Hà"]
    by_id = (await tools("get_entity", name="Ha"))["id"]
    for typed, names in [("ha", ["Ha", "Hà", "Hạ"]), ("hà", ["Ha", "Hà"]), (by_id, ["Ha"])]:
        reply = await tools.reply("recall", entity=typed, kinds=["memory"])
        assert ids(reply.data) == sorted(saved[name] for name in names)
        assert ("That name fits" in " ".join(reply.notes)) == (len(names) > 1)


async def test_another_projects_spelling_is_not_found(tools):
    await tools.remember("theirs", entity_refs=["José"], project="example.com/acme/blog")
    await tools.remember("ours", project="example.com/acme/shop")
    assert "no entity is called 'jose'." in await tools.refusal("recall", entity="jose", project="shop")


async def test_a_search_for_an_id_says_why_its_record_is_left_out(tools):
    old, gone = await tools.remember("Postgres 15"), await tools.remember("Redis")
    new = await tools.remember("Postgres 16", supersedes=old)
    expired = await tools.remember("Freeze", expires_at="2020-01-01")
    await tools("forget", id=gone)
    for key, reason in [(old, f"is superseded by {new}"), (gone, "is archived"), (expired, "has expired")]:
        reply = await tools.reply("recall", query=f"what was {key.upper()}?")
        assert key not in ids(reply.data) and f"{key} {reason}" in reply.notes[0]
    reply = await tools.reply("recall", query=new.upper())
    assert reply.data[0]["id"] == new and "leave it out" not in " ".join(reply.notes)


async def test_skills_and_adrs_are_listed_and_got_in_another_spelling(tools):
    fields = {"tags": ["Sécurité"], "source": "Claude"}
    skill = await tools.id("save_skill", name="Déployer", description="d", content="c", **fields)
    for tool, expected in [("list_skills", skill), ("list_adrs", await tools.adr("t", **fields))]:
        assert ids(await tools(tool, tag="securite", source="CLAUDE")) == [expected]
    assert (await tools("get_skill", name="DEPLOYER"))["id"] == skill
    other = await tools.id("save_skill", name="deployer", description="d", content="other")
    assert (await tools("get_skill", name="deployer"))["id"] == other != skill
    assert "could be 'Déployer' or 'deployer'" in await tools.refusal("get_skill", name="DEPLOYER")
