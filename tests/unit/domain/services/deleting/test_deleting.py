"""What is deleted for good stays deleted."""

import json

import pytest

from contract_tests.harness import open_harness
from memport.adapters.backups.deletion_log import DeletionFiles
from memport.domain.services.accounts.access import Access
from memport.ports import ApiKey, Grant
from tests.support.commands import operate
from tests.support.machines import open_machines
from tests.support.tools import Tools, bundle_of

pytestmark = pytest.mark.anyio

GONE = "The quince harvest is on Tuesday"


@pytest.fixture
async def tools(engine, embedder, tmp_path):
    wiring = {"deletions": DeletionFiles(tmp_path / "log", tmp_path / "due")}
    async with open_harness(engine, embedder, data_dir=tmp_path, wiring=wiring) as harness:
        yield Tools(harness)


async def holds(tools, word="quince"):
    return word in json.dumps(await tools.bundle())


async def delete_all(tools, word="quince"):
    for row in await tools("recall", limit=100):
        if word in json.dumps(await tools("get_record", id=row["id"])) and row["kind"] != "entity":
            await tools("forget", id=row["id"], hard=True)
    assert not await holds(tools, word)


def transcript(*questions):
    lines = ({"type": "user", "sessionId": "s", "message": {"role": "user", "content": one}} for one in questions)
    return "".join(json.dumps(line) + "\n" for line in lines)


SOURCES = {
    "notes/plan.md": (GONE, f"{GONE}, or later"),
    "CLAUDE.md": (f"- {GONE}\n- Use tabs\n", f"- Use tabs\n- {GONE}\n- Be brief\n"),
    "skills/pick/SKILL.md": (f"---\nname: pick\ndescription: Picking\n---\n{GONE}\n",) * 2,
    "adr/0001-pick.md": tuple(f"# Pick\n\n## Context\n\nc{more}\n\n## Decision\n\n{GONE}\n" for more in ("", " too")),
    "memory.jsonl": (json.dumps({"type": "entity", "name": "Farm", "entityType": "t", "observations": [GONE]}),) * 2,
    "old.json": (json.dumps(bundle_of([{"ref": "m1", "content": GONE}])),) * 2,
    "chat.jsonl": (transcript(GONE), transcript(GONE, "And then?")),
}


@pytest.mark.parametrize("name", SOURCES)
async def test_no_import_brings_it_back_even_from_an_edited_source_unless_told_to(tools, tmp_path, name):
    (path := tmp_path / "source" / name).parent.mkdir(parents=True)
    source = {"bundle_path": str(path.parent if "/" in name else path)}
    path.write_text(SOURCES[name][0])
    await tools("import_library", **source)
    await delete_all(tools)
    for text, how in zip(SOURCES[name], ({}, {"mode": "overwrite"}), strict=True):
        path.write_text(text)
        assert (await tools("import_library", **source, **how))["left_deleted"] == 1
        assert not await holds(tools)
    assert "left_deleted" not in await tools("import_library", **source, revive=True) and await holds(tools)
    assert "left_deleted" not in await tools("import_library", **source)


@pytest.mark.parametrize("how", [{}, {"on_conflict": "update"}, {"mode": "overwrite"}], ids=str)
async def test_an_older_export_brings_back_no_record_no_edge_and_no_deleted_version(tools, how):
    episode = await tools.id("save_episode", title="t", content=GONE, source="s", entity_refs=["Orchard"])
    kept = await tools.remember("Pears keep", source_episode_id=episode)
    edited = await tools.remember(f"{GONE}, says Mum")
    relation = await tools.id("relate_entities", from_entity="a", to_entity="b", relation_type="quince")
    entity = await tools.id("save_entity", name="Shed", attributes={"holds": "quince", "size": 3})
    old = await tools.bundle()
    await tools("update_memory", memory_id=edited, content="The harvest is soon")
    await tools("save_entity", name="Shed", attributes={"holds": None})
    versions = [(await tools("get_record", id=key))["versions"][0]["id"] for key in (edited, entity)]
    for key in (episode, relation, *versions):
        await tools("forget", id=key, hard=True)
    assert (await tools("import_library", bundle=old, **how))["left_deleted"] == 4
    assert not await holds(tools)
    assert [(await tools("get_record", id=key))["content"] for key in (kept, edited)] == [
        "Pears keep",
        "The harvest is soon",
    ]


async def test_the_same_words_can_be_saved_anew_and_then_travel(tools):
    await tools("forget", id=await tools.remember(GONE), hard=True)
    key = await tools.remember(GONE)
    assert "left_deleted" not in await tools("import_library", bundle=await tools.bundle(), mode="overwrite")
    assert await tools.found(GONE) == [key]


async def test_another_projects_skill_of_that_name_is_not_taken_for_the_deleted_one(tools, tmp_path):
    for project, text in (("one", GONE), ("two", "Run the tests")):
        (path := tmp_path / project / "deploy" / "SKILL.md").parent.mkdir(parents=True)
        path.write_text(f"---\nname: deploy\ndescription: d\n---\n{text}\n")
    await tools("import_library", bundle_path=str(tmp_path / "one"))
    await delete_all(tools)
    assert (await tools("import_library", bundle_path=str(tmp_path / "two")))["created"] == 1
    await tools("import_library", bundle_path=str(tmp_path / "one"))
    assert not await holds(tools)


@pytest.mark.parametrize("is_indexed", [True, False])
async def test_the_reply_names_the_other_records_that_hold_the_text(tools, is_indexed):
    key, twin, archived = [await tools.planted(content=GONE) for _ in range(3)]
    quoting = await tools.id("save_episode", title="t", content=f"She said: {GONE.upper()}s.", source="s")
    await tools.planted(content="The quince harvest is on Friday")
    await tools("forget", id=archived)
    if is_indexed:
        await tools("recall", query="harvest")
    (note,) = (await tools.reply("forget", id=key, hard=True)).notes
    assert note == f"The same text is still in {', '.join(sorted([twin, archived, quoting]))}."


@pytest.mark.parametrize("is_library_lost", [False, True])
async def test_a_restore_leaves_it_out_and_counts_it(tools, is_library_lost):
    memport, key, twin = tools.harness.memport, await tools.remember(GONE), await tools.planted(content="Twins")
    double = await tools.planted(content="Twins")
    path = (await operate(memport, "backup"))["path"]
    for one in (key, double):
        await tools("forget", id=one, hard=True)
    if is_library_lost:
        await operate(memport, "delete_library", library_id="main")
    for _ in range(2):
        assert (await operate(memport, "restore_backup", path=path, overwrite=True))["restored"]["left_deleted"] == 2
        assert [row["id"] for row in await tools("recall")] == [twin]
    await operate(memport, "restore_backup", path=path, overwrite=True, revive=True)
    assert (await operate(memport, "restore_backup", path=path, overwrite=True))["restored"]["left_deleted"] == 0
    assert await holds(tools)


async def test_a_new_library_of_a_deleted_ones_name_keeps_what_it_saved_itself(tools):
    memport = tools.harness.memport
    await tools("forget", id=await tools.remember(GONE), hard=True)
    await operate(memport, "delete_library", library_id="main")
    await tools.remember(GONE)
    path = (await operate(memport, "backup"))["path"]
    await operate(memport, "delete_library", library_id="main")
    assert (await operate(memport, "restore_backup", path=path, overwrite=True))["restored"][
        "left_deleted"
    ] == 0 and await holds(tools)


async def test_what_a_restore_revives_outlasts_the_next_sync(tmp_path):
    async with open_machines(tmp_path, [0, 0]) as (a, b):
        gone, edited = await a.tools.remember(GONE), await a.tools.remember("Plums are ripe")
        path = (await operate(a.memport, "backup"))["path"]
        await a.tools("update_memory", memory_id=edited, content="Something is ripe")
        for key in (gone, (await a.versions(edited))[0].id):
            await a.tools("forget", id=key, hard=True)
        await a.sync(b)
        await operate(a.memport, "restore_backup", path=path, overwrite=True, revive=True)
        await a.sync(b)
        assert {one.content for one in await b.live("memory")} == {GONE, "Plums are ripe"}


@pytest.mark.parametrize("through_folder", [False, True])
async def test_a_machine_that_never_had_the_record_knows_its_text_too(tmp_path, through_folder):
    async with open_machines(tmp_path, [0, 0]) as (a, b):
        await a.tools.remember("Pears keep")
        await a.tools("forget", id=await a.tools.remember(GONE), hard=True)
        for one, other in [(a, tmp_path / "notes"), (b, tmp_path / "notes")] if through_folder else [(a, b)]:
            await one.sync(other)
        imported = await b.tools("import_library", bundle=bundle_of([{"ref": "m", "content": GONE}]))
        assert (imported["created"], imported["left_deleted"]) == (0, 1)


async def test_a_restore_gives_back_no_access_that_was_taken_away(tools):
    memport, keys = tools.harness.memport, {}
    accounts = memport.accounts
    await accounts.add_workspace("test", "main")
    for name in ("stays", "removed", "revoked", "ungranted"):
        await accounts.add_user("test", name)
        await accounts.grant("test", name, "main")
        keys[name] = await accounts.issue_key("test", name)
    await accounts.change_user("test", "stays", password="the first password")
    path = (await operate(memport, "backup"))["path"]
    await accounts.remove_user("test", "removed")
    await accounts.revoke_key("test", keys["revoked"])
    await accounts.revoke("test", "ungranted", "main")
    password_hash = (await accounts.change_user("test", "stays", password="the second password")).password_hash

    async def with_access():
        users = [await accounts.user(name) for name in keys]
        held = {user.name: await accounts.held_by(user, Grant, ApiKey) for user in users if not user.disabled}
        return [name for name, own in held.items() if len(own) == 2 and not own[1].revoked_at]

    assert (await operate(memport, "restore_backup", path=path, overwrite=True))["restored"]["left_withdrawn"] == 6
    assert (await with_access(), (await accounts.user("stays")).password_hash) == (["stays"], password_hash)
    await operate(memport, "restore_backup", path=path, overwrite=True, revive=True)
    assert await with_access() == list(keys) and await Access(accounts).admit(keys["removed"])
