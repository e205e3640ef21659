"""What a library holds after instruction files, notes and repositories are imported, once or again."""

import shutil

import pytest
from attrs import evolve

from memport.adapters.exporters.bundle import bundle_parts
from memport.adapters.importers.detection import read_upload
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.transfer.exporting import export
from memport.domain.services.transfer.importing import import_snapshot
from memport.ports import Episode
from tests.integration.adapters.importers.test_file_readers import NOW, written

pytestmark = pytest.mark.anyio

PUSH, TESTS, TABS = "Never push to main.", "Run the tests before each commit.", "Indent all code with tabs."
LINT = "Run the tests and the linter before each commit."
ADR = "# 1. Queue\n\nDate: 2024-01-02\n\nStatus: {}\n\n## Context\n\nJobs block.\n\n## Decision\n\n{}\n"
SKILL = "---\nname: deploy\ndescription: Ship it\n---\n{}\n"


def rules(*texts):
    return "".join(f"- {text}\n" for text in texts)


def remote(name):
    return {".git/config": f'[remote "origin"]\n\turl = {name}\n'}


@pytest.fixture
def bring(tools, tmp_path):
    """Writes the files, and imports their folder or one path in it. Returns the counts and the notes."""

    async def write_and_import(files, folder="shop", only="", **arguments):
        path = written(tmp_path / folder, files) / only
        reply = await tools.reply("import_library", bundle_path=str(path), **arguments)
        assert not reply.is_error, reply.text
        return reply.data | {"notes": "\n".join(reply.notes)}

    return write_and_import


@pytest.fixture
def held(library):
    """The ids of the records in one state, by their text, which none may share."""

    async def read(state="live", kind="memory"):
        records = [
            one
            for one in (await export(library)).records
            if one.kind == kind and state == ("version" if one.version_of else "archived" if one.archived else "live")
        ]
        ids = {getattr(one, "decision", None) or one.content: one.id for one in records}
        assert len(ids) == len(records)
        return ids

    return read


async def test_an_edited_rule_keeps_its_record_and_order_and_new_rules_touch_no_other(tools, bring, held):
    await bring({"CLAUDE.md": rules(PUSH, TESTS)})
    first, revision = await held(), await tools.revision()
    assert (await bring({"CLAUDE.md": rules(TESTS, PUSH)}))["skipped"] == 2
    assert await tools.revision() == revision

    counts = await bring({"CLAUDE.md": rules(TABS, LINT, PUSH)})
    now = await held()
    assert (counts["created"], counts["updated"], counts["skipped"]) == (1, 1, 1)
    assert (now[LINT], now[PUSH], list(await held("version"))) == (first[TESTS], first[PUSH], [TESTS])

    await bring({"CLAUDE.md": rules(TABS, TESTS, PUSH)})
    assert (await held())[TESTS] == first[TESTS]


async def test_a_rule_that_left_is_archived_with_a_note_and_returns_with_its_line(bring, held):
    await bring({"CLAUDE.md": rules(PUSH, TABS)})
    first = await held()
    assert "no longer there" in (await bring({"CLAUDE.md": rules(PUSH)}, dry_run=True))["notes"]
    assert await held() == first
    assert first[TABS] in (await bring({}))["notes"]
    assert list(await held("archived")) == [TABS]
    await bring({"CLAUDE.md": rules(PUSH, TABS)})
    assert await held() == first


async def test_rules_leave_with_their_file_but_not_when_it_is_merely_unread(bring, held, tmp_path):
    await bring(remote("git@host.example:a/shop") | {"AGENTS.md": rules(PUSH), "api/CLAUDE.md": rules(TABS)})
    await bring({"CLAUDE.local.md": rules(TESTS), ".gitignore": "*.local.md"}, only="CLAUDE.local.md")
    await bring({"docs/a.md": "A note"}, only="docs")
    assert "name it by itself): CLAUDE.local.md" in (await bring({}))["notes"]
    assert not await held("archived")
    shutil.rmtree(tmp_path / "shop/api")
    shutil.rmtree(tmp_path / "shop/docs")
    await bring({})
    assert list(await held("archived")) == [f"(in api/) {TABS}"]


async def test_a_rule_of_two_files_is_stored_once_and_stays_while_either_has_it(bring, held):
    await bring({"CLAUDE.md": f"# CLAUDE.md\n\n{rules(PUSH, TESTS)}"}, only="CLAUDE.md")
    await bring({"AGENTS.md": f"## Git\n\n{rules(PUSH)}"}, only="AGENTS.md")
    assert set(await held()) == {PUSH, TESTS}
    await bring({"CLAUDE.md": rules(TESTS)}, only="CLAUDE.md")
    assert set(await held()) == {PUSH, TESTS}
    await bring({"AGENTS.md": ""}, only="AGENTS.md")
    assert set(await held()) == {TESTS}


async def test_what_the_user_did_in_the_library_lasts(tools, bring, held):
    own = await tools.remember(TABS)
    await bring({"CLAUDE.md": rules(PUSH, TESTS, TABS, "Write in English.")})
    ids = await held()
    assert ids[TABS] == own
    await tools("update_memory", memory_id=ids[PUSH], content="Push only to branches.")
    await tools("forget_memory", memory_id=ids[TESTS])
    await tools.remember("Write in French.", supersedes=ids["Write in English."])
    revision = await tools.revision()
    await bring({})
    await bring({"CLAUDE.md": rules(PUSH, LINT, TABS, "Write in English.")})
    assert await tools.revision() == revision
    assert "was edited in the library" in (await bring({"CLAUDE.md": ""}))["notes"]
    assert set(await held()) == {"Push only to branches.", TABS, "Write in French."}


async def test_skip_only_adds(bring, held):
    await bring({"CLAUDE.md": rules(PUSH, TESTS)})
    await bring({"CLAUDE.md": rules(LINT, TABS)}, on_conflict="skip")
    assert (set(await held()), await held("version")) == ({PUSH, TESTS, TABS}, {})


async def test_an_edited_note_follows_its_links_and_keeps_the_users(tools, bring, held):
    await bring({"Trip.md": "See [[Kyoto]]. #travel"}, "vault")
    (note,) = (await held()).values()
    await tools("update_memory", memory_id=note, entity_refs=["Trip", "Kyoto", "travel", "Budget"])
    await bring({"Trip.md": "All is new: [[Osaka]]"}, "vault")
    record = await tools("get_record", id=note)
    assert record["content"] == "Trip\n\nAll is new: [[Osaka]]"
    assert {one["name"] for one in record["mentioned_entities"]} == {"Trip", "Osaka", "Budget"}


@pytest.mark.parametrize(
    ("git", "git_of_copy"), [({}, {}), (remote("git@host.example:a/shop.git"), remote("https://host.example/a/shop"))]
)
async def test_a_part_the_whole_and_a_copy_double_nothing(git, git_of_copy, tools, bring, held):
    files = {"CLAUDE.md": rules(PUSH, TESTS, TABS), "docs/a.md": "On queues", "README.md": "# Shop"}
    await bring(git | files, only="CLAUDE.md")
    await bring({}, only="docs")
    assert (await bring({}))["created"] == 1
    first, revision = await held(), await tools.revision()
    await bring(git_of_copy | files, "elsewhere")
    assert await tools.revision() == revision
    await bring({"CLAUDE.md": rules(PUSH, LINT, TABS)}, "elsewhere")
    await bring({"README.md": "# A new name"}, "elsewhere")
    now = await held()
    assert (set(now.values()), now[LINT], now["# A new name"]) == (set(first.values()), first[TESTS], first["# Shop"])


async def test_two_folders_do_not_overwrite_each_other(bring, held):
    for name, own in (("shop", TESTS), ("blog", LINT)) * 2:
        await bring({"CLAUDE.md": rules(PUSH, own), "README.md": f"# The {name}"}, name)
    await bring({"CLAUDE.md": rules("Never push to main or next.", LINT)}, "blog")
    assert set(await held()) == {PUSH, TESTS, LINT, "Never push to main or next.", "# The shop", "# The blog"}
    assert not await held("version")


async def test_a_repositorys_adrs_and_skills_update_but_a_plain_folders_do_not(tools, bring, held):
    adr, skill = "docs/adr/0001-queue.md", ".claude/skills/deploy/SKILL.md"
    files = remote("git@host.example:a/shop") | {adr: ADR.format("Proposed", "Redis."), skill: SKILL.format("Merge.")}
    await bring(files, only="docs/adr")
    await bring({}, only=".claude/skills")
    ids, revision = [*(await held(kind="adr")).values(), *(await held(kind="skill")).values()], await tools.revision()
    await bring({})
    await bring({adr: ADR.format("Accepted", "Redis.")}, only="docs/adr")
    assert await tools.revision() == revision
    assert (await bring({skill: SKILL.format("Tag.")}))["updated"] == 2
    assert (await tools("get_adr", number=1))["status"] == "accepted"
    await bring({adr: ADR.format("Accepted", "A table.")})
    assert await held(kind="adr") | await held(kind="skill") == {"A table.": ids[0], "Tag.": ids[1]}
    revision = await tools.revision()
    await bring({}, only="docs/adr", on_conflict="update")
    await bring({})
    assert await tools.revision() == revision


async def test_records_with_ids_of_their_own_follow_their_source_by_id(tools, library, held):
    chat = Episode(
        id=f"episode:{'a' * 20}", title="t", content="", source="chat", occurred_at=NOW, created_at=NOW, updated_at=NOW
    )

    async def bring_chat(content):
        sent = b"".join(bundle_parts(Snapshot("", NOW, [evolve(chat, content=content)], tracks_source=True)))
        return (await import_snapshot(library, read_upload(sent, "chats", NOW).snapshot)).counts.updated

    assert [await bring_chat(content) for content in ("Asked", "Asked", "Answered")] == [0, 0, 1]
    assert (await held(kind="episode"), list(await held("version", "episode"))) == ({"Answered": chat.id}, ["Asked"])
    await tools("forget", id=chat.id)
    assert (await bring_chat("Thanked"), await held(kind="episode")) == (0, {})


async def test_a_synced_folder_in_a_repository_is_not_read_as_notes(bring):
    synced = {"memory/.memport/format": "2\n", "memory/memories/push-k3v9x0.md": PUSH}
    counts = await bring({"CLAUDE.md": rules(PUSH)} | synced)
    assert counts["created"] == 1
    assert "sync brings the records): memory/" in counts["notes"]
