"""A core connection: what its tools do for the unlisted ones, what it may name, and its budget."""

import ast
import re

import attrs
import pytest

from contract_tests.harness import open_harness
from memport.domain.model.projects import Checkout
from memport.entrypoints.commands.base.call import Caller
from memport.entrypoints.commands.registry import CORE_TOOLS
from memport.entrypoints.mcp import core, wording
from memport.entrypoints.mcp import tools as mcp
from tests.integration.entrypoints.test_replies import joined
from tests.support import hostile
from tests.support.core import unlisted_names
from tests.support.parts import ROOT
from tests.support.tools import LONG_AGO, Tools

pytestmark = pytest.mark.anyio

SHOP, BLOG = (Checkout(f"example.com/{name}", LONG_AGO) for name in ("shop", "blog"))
ADR = {"title": "Outbox", "context": "Events get lost", "decision": "Use a table"}
SKILL = {"name": "deploy", "description": "Ship it", "content": "make"}


def listed_to(**caller):
    caller = Caller(tools="core", **caller)
    return {name: list(mcp.schema(name, caller)["properties"]) for name in mcp.offered(caller)}


@pytest.fixture
async def hashing(engine, tmp_path):
    """With the stand-in for a model, since the real one would take minutes over the hostile library."""
    async with open_harness(engine, data_dir=tmp_path) as opened:
        yield Tools(opened)


@pytest.fixture
def call(tools):
    """On a core connection. No sentence that a test here meets may name what is unlisted."""

    async def call(tool, arguments=None, /, **caller):
        reply = await tools.harness.call(tool, arguments or {}, tools="core", **caller)
        said = " ".join([reply.text if reply.data is None else "", *reply.notes])
        assert unlisted_names(said, listed_to(**caller)) <= {tool, *(arguments or ())}, said
        return reply

    return call


def test_every_listed_argument_exists_and_every_required_one_is_listed():
    for name, listing in core.LISTINGS.items():
        declared = {*listing.bare.split(), *listing.usual.split(), *listing.reworded}
        required = {one.name for one in attrs.fields(CORE_TOOLS[name]) if one.default is attrs.NOTHING}
        assert required <= declared == set(listed_to()[name]), name


async def test_a_skill_is_read_by_its_name_and_an_adr_by_its_number(tools, call):
    shop = tools.in_project(SHOP.project)
    everywhere, own = await tools.id("save_skill", **SKILL), await shop.id("save_skill", **SKILL)
    adr, numbered = await shop.adr("Outbox"), await shop.id("save_skill", **SKILL | {"name": "404"})
    teams = await tools.in_library("team").id("save_skill", **SKILL | {"name": "plugin:review"})
    for reference, caller, expected in (
        ("deploy", {"checkout": SHOP}, own),
        ("deploy", {"checkout": BLOG}, everywhere),
        ("ADR-0001", {"checkout": SHOP}, adr),
        ("404", {"checkout": SHOP}, numbered),
        ("plugin:review", {"also_library_ids": ("team",)}, teams),
    ):
        assert (await call("get_record", {"id": reference}, **caller)).data["id"] == expected
    assert "has no ADR-0001. recall with kinds ['adr']" in (await call("get_record", {"id": "1"}, checkout=BLOG)).text
    assert "no active skill's name. recall" in (await call("get_record", {"id": "release"})).text
    await tools.in_project(BLOG.project).adr("Static pages")
    assert (await call("get_record", {"id": "1"})).text.endswith(
        "'example.com/shop'. Give the record's id. Rows of recall show ids and projects."
    )
    assert "must start with one of" in await tools.refusal("get_record", id="deploy")


async def test_correcting_a_skill_loses_nothing_that_the_model_did_not_give(tools, call):
    kept = {"tags": ["ops"], "source": "runbook", "applies_to": ["command:make"], "subject": "releases"}
    key = await tools.id("save_skill", **SKILL, **kept, entity_refs=["CI"])
    for _ in range(2):
        await call("save_skill", SKILL | {"content": "make release"})
    stored = await tools("get_record", id=key)
    assert stored.items() >= (kept | {"content": "make release"}).items()
    assert ([one["name"] for one in stored["mentioned_entities"]], len(stored["versions"])) == (["CI"], 1)
    await call("save_skill", SKILL | {"tags": ["new"], "entity_refs": ["CD"]})
    stored = await tools("get_record", id=key)
    assert (stored["tags"], stored["mentioned_entities"][0]["name"]) == (["new"], "CD")


async def test_forget_says_how_the_predecessor_can_stand_again(tools, call):
    old = await tools.adr("Old")
    (note,) = (await call("forget", {"id": await tools.adr("New", supersedes=old)})).notes
    assert note.endswith("To let it stand again as proposed, call forget with its id and undo: true.")
    assert (await call("forget", {"id": old, "undo": True})).notes == ["It is proposed."]


async def test_forget_can_be_undone_and_brings_back_a_version(tools, call):
    key = await tools.remember("We run Postgres 15")
    await call("update_memory", {"memory_id": key, "content": "We run MySQL"})
    await call("forget", {"id": key})
    assert "forget with undo: true" in (await call("update_memory", {"memory_id": key, "importance": 1})).text
    assert (await call("forget", {"id": key, "undo": True, "hard": True})).is_error
    assert (await call("forget", {"id": key, "undo": True})).text == f"Restored {key}"
    (version,) = (await call("get_record", {"id": key})).data["versions"]
    await call("forget", {"id": version["id"], "undo": True})
    assert [row["excerpt"] for row in await tools("recall")] == [version["excerpt"]] == ["We run Postgres 15"]


async def test_a_row_says_only_what_differs_from_the_callers_own(tools, call):
    await tools.in_project(SHOP.project).remember("Deploy on Fridays", subject="deploy day")
    await tools.by("dev").remember("Be brief", memory_type="preference")
    await tools.in_library("team").in_project(SHOP.project)("save_adr", **ADR)
    adr, preference, fact = (await call("recall", checkout=SHOP, also_library_ids=("team",))).data
    assert list(fact) == ["id", "excerpt", "date", "subject"] and re.fullmatch(r"2026-12-20T\d\d:\d\dZ", fact["date"])
    assert preference.items() >= {"memory_type": "preference", "author": "dev", "project": "everywhere"}.items()
    assert adr.items() >= {"title": "ADR-0001 Outbox", "excerpt": "Use a table", "library": "team"}.items()
    assert [row.get("project") for row in (await call("recall")).data] == [None, SHOP.project]
    asked = {"queries": ["Deploy on Fridays", "Be brief", "zebra"]}
    for number in range(8):
        await tools.remember(f"Note {number}")
    found, usual = await call("recall", asked), await tools("recall", **asked)
    assert [row["id"] for row in found.data] == [row["id"] for row in usual]
    assert [row.get("query") for row in found.data] == [
        row["query"] if row["query"] == "zebra" else None for row in usual
    ]
    assert ({row.get("query") for row in found.data}, found.notes) == ({None, "zebra"}, ["No close match for 'zebra'."])


async def test_programs_can_still_call_what_is_unlisted(tools, call):
    await call("save_adr", ADR | {"tags": ["events"]})
    assert [row["tags"] for row in (await call("list_adrs", {"tag": "events"})).data] == [["events"]]


async def test_errors_and_notes_advise_only_what_is_listed(tools, call):
    """The fixture judges each reply."""
    key, secret = await tools.remember("Staging is wiped on Sundays"), "export DB_PASSWORD=Zr8mWq41tHb6"
    assert "update_memory(" in (await call("save_memory", {"content": "Staging is wiped on Sundays."})).notes[0]
    assert "keep_secrets" in (await call("save_memory", {"content": secret})).notes[0]
    assert "explorer" in (await call("save_skill", SKILL | {"content": secret})).notes[0]
    assert "Give at least one" in (await call("update_memory", {"memory_id": key})).text
    for caller in ({}, {"read_only": True}, {"also_library_ids": ("team",), "write_library_ids": ("team",)}):
        for tool, names in listed_to(**caller).items():
            assert (await call(tool, {"zzz": 1}, **caller)).text.endswith(f"It takes {', '.join(names)}.")
            required = {one.name: "x" for one in attrs.fields(CORE_TOOLS[tool]) if one.default is attrs.NOTHING}
            for name in attrs.fields_dict(CORE_TOOLS[tool]):
                misspelt = await call(tool, required | {f"{name}x": 1}, **caller)
                assert name in names or f"mean {name}?" not in misspelt.text
            for name in names:
                for value in ("7", f"relates_to:{'a' * 20}", -1):
                    await call(tool, required | {name: value}, **caller)


def test_all_advice_holds_on_core_and_names_only_what_is_listed():
    for code, text in (wording._ADVICE | wording._CORE_ADVICE).items():
        # Only a connection that lists `library` can meet the errors that name it.
        listed = listed_to(also_library_ids=("team",), write_library_ids=("team",))
        assert not unlisted_names(re.sub(r"{.*?}", "", text), listed), code


def test_the_plugins_skill_names_only_what_is_listed():
    assert not unlisted_names((ROOT / "skills/memory/SKILL.md").read_text("utf-8"), listed_to())


def test_no_sentence_that_a_core_tool_can_reach_names_what_is_unlisted():
    """For a note or an error that no test here provokes."""
    listed = listed_to(also_library_ids=("team",), write_library_ids=("team",))
    modules = {CORE_TOOLS[name].__module__.rpartition(".")[2] for name in listed} | {"records", "skills"}
    folder = ROOT / "memport/entrypoints"
    paths = [folder / f"commands/{name}.py" for name in modules]
    paths += [*folder.glob("commands/base/*.py"), *folder.glob("presenters/*.py"), *folder.glob("mcp/*.py")]
    found = set()
    for path in paths:
        tree = ast.parse(path.read_text("utf-8"))
        docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        texts = [node for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        # A list of fields has no capital and no punctuation.
        said = [one.value for one in texts if id(one) not in docstrings and re.search(r"[A-Z].* |[.,:] ", one.value)]
        found |= {text for text in said if unlisted_names(text, listed)}
    replaced = {wording._ADVICE[code] for code in wording._CORE_ADVICE if code in wording._ADVICE}
    # The other is what core's results page is served without.
    assert found <= {*replaced, '"get_adr", arguments: { number: +'}
    assert unlisted_names("Use list_adrs with min_score, or restore.", listed) == {"list_adrs", "min_score", "restore"}


@pytest.mark.parametrize(
    ("count", "reply_chars"),
    [(60, 45_000), pytest.param(2_000, None, marks=pytest.mark.slow), pytest.param(60, 3_000, marks=pytest.mark.slow)],
)
async def test_every_reply_keeps_its_budget_and_its_advice_gets_all_the_rest(count, reply_chars, hashing):
    tools = hashing
    await hostile.plant(library := tools.harness.memport.libraries.open("main"), count)
    await library.indexer.reindex()

    async def call(tool, arguments):
        reply = await tools.harness.call(tool, arguments, tools="core", reply_chars=reply_chars)
        assert not reply.is_error and "cut to fit" not in " ".join(reply.notes), reply.text
        assert max(len(form.encode()) for form in hostile.passed_on(reply)) <= min(reply_chars or 20_000, 20_000), tool
        return reply

    async def read(key, **like):
        return joined([page.data for page in await hostile.followed(call, "get_record", id=key)], like)

    skill = await read("long", content="", tags=[])
    assert (skill["content"], len(skill["tags"])) == (hostile.TEXT, count)
    memory = await read(f"memory:{0:020}", content="", mentioned_entities=[], versions=[], older_version_ids=[])
    assert (memory["content"], len(memory["mentioned_entities"])) == (hostile.TEXT, count)
    assert len({one["id"] for one in memory["versions"]} | set(memory["older_version_ids"])) == count
    chat = await read(f"episode:{0:020}", content="", memories=[])
    assert chat["content"].count("Asked: ") - 1 == len({one["id"] for one in chat["memories"]}) == count
    assert len((await read(f"entity:{0:020}", relations=[]))["relations"]) == count
    listed = await hostile.followed(call, "recall", kinds=["memory"], limit=min(count // 6, 100))
    ids = [row["id"] for page in listed for row in page.data]
    assert len(ids) == len(set(ids)) == count + 1
    ranked = await tools.found("語語語", "recall", limit=50, max_chars=10**6)
    found = await hostile.followed(call, "recall", query="語語語", limit=50)
    assert [row["id"] for page in found for row in page.data][:50] == ranked
    for tool, arguments in hostile.default_calls():
        await call(tool, arguments)
    assert {tool for tool, _ in hostile.default_calls()} == set(core.LISTINGS)
