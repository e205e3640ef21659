"""The gate for secrets and private text."""

import json

import pytest

from memport.adapters.importers.detection import read_path
from memport.domain.services.briefing.prompt_matches import offer
from memport.domain.services.records.capturing import Captured, capture
from memport.domain.services.transfer.importing import import_snapshot
from memport.entrypoints.commands.base.command import Saving
from memport.entrypoints.commands.registry import TOOLS
from tests.support.tools import bundle_of

pytestmark = pytest.mark.anyio

SECRET = "Zr8mWq41tHb6"
TEXT = f"Always export DB_PASSWORD={SECRET} first <private>ask for 1,900</private>"
NOW = "2026-12-20T00:00:00.000000000Z"
SAVES = {
    "save_memory": {"content": TEXT, "entity_refs": [SECRET, "<private>1,900</private>"]},
    "update_memory": {"memory_id": None, "content": TEXT},
    "save_episode": {"title": f"About {SECRET}", "content": TEXT, "source": "s"},
    "save_skill": {"name": "n", "description": "d", "content": "Step.\n" * 1_000 + TEXT, "tags": [SECRET]},
    "save_adr": {"title": "t", "context": "c", "decision": "d", "alternatives": TEXT},
    "update_adr": {"adr_id": "1", "consequences": TEXT},
    "save_entity": {"name": "Staging", "summary": TEXT, "attributes": {"db": {"password": SECRET}}},
    "relate_entities": {"from_entity": "a", "to_entity": "b", "relation_type": "r", "attributes": {"how": [TEXT]}},
}


def test_every_tool_that_saves_text_is_tried_here():
    others = {"forget", "forget_memory", "forget_skill", "forget_adr", "restore", "import_library"}
    # Its own tests try its list of descriptions.
    others.add("describe_memories")
    writing = {name for name, tool in TOOLS.items() if tool.writes} - others
    assert writing == SAVES.keys() and all(issubclass(TOOLS[name], Saving) for name in writing)


@pytest.mark.parametrize("keep_secrets", [False, True])
@pytest.mark.parametrize("tool", SAVES)
async def test_a_save_is_masked_unless_told_otherwise_and_says_so(tools, tool, keep_secrets):
    key, _ = await tools.remember("Plain"), await tools.adr("Plain")
    arguments = {name: value or key for name, value in SAVES[tool].items()}
    reply = await tools.reply(tool, **arguments, keep_secrets=keep_secrets)
    stored, notes = json.dumps(await tools.bundle()), " ".join(reply.notes)
    assert (SECRET in stored, "in place of a password" in notes) == (keep_secrets, not keep_secrets)
    assert "1,900" not in stored and "<private> tags was left out" in notes and SECRET not in notes


@pytest.mark.parametrize(
    ("content", "cause"), [("Up to <private>1,900", "never closed"), ("<private>All of it</private>", "nothing but")]
)
async def test_a_save_that_would_be_cut_or_empty_is_refused(tools, content, cause):
    refusal = await tools.refusal("save_memory", content=content)
    assert refusal.startswith("content has") and cause in refusal


async def test_talk_of_passwords_and_of_the_tag_is_kept_as_it_is(tools):
    text = "The password is stored in the vault. Put figures in `<private>` tags."
    saved = await tools.reply("save_memory", content=text)
    assert not saved.notes and (await tools("get_record", id=saved.text.split()[-1]))["content"] == text


async def test_what_is_stored_already_is_never_given_unasked(tools, library):
    far = "The deploy key for staging is kept here. " * 60
    await tools.planted(content=f"{TEXT}. Or type {SECRET}.", memory_type="preference")
    await tools.planted(content=f"{far}<private>{'deploy key staging 1,900. ' * 80}</private>")
    given = [
        await tools("get_briefing", topic="deploy key staging"),
        *(await tools.reply("save_memory", content=f"{TEXT.replace('first', 'now')}. Or type it.")).notes,
        *(one.excerpt for one in await offer([library], "Always export DB_PASSWORD first")),
    ]
    assert "DB_PASSWORD=[masked]" in given[0] and len(given) > 3
    assert [text for text in given if SECRET in text or "1,900" in text] == []


async def test_an_import_masks_and_counts_and_leaves_the_files_alone(tools, tmp_path):
    (repository := tmp_path / "shop").mkdir()
    (repository / ".git").mkdir()
    (repository / ".git/HEAD").touch()
    texts = {
        "CLAUDE.md": f"- {TEXT}\n- Use tabs\n<private>\n\n- Dismiss [[Quillon]]\n- On Friday\n</private>\n- Be brief\n",
        "db.md": f"---\npassword: {SECRET}\n---\nLog in with {SECRET}. #{SECRET}\n",
        "open.md": "Said openly.\n\n<private>\nQuillon again\n",
    }
    for name, text in texts.items():
        (repository / name).write_text(text)
    reply = await tools.reply("import_library", bundle_path=str(repository))
    stored = json.dumps(await tools.bundle())
    assert reply.data["masked"] == 5 and "open.md: a `<private>` tag is never closed" in reply.notes[0]
    assert [
        word for word in (SECRET[-6:], "1,900", "Quillon", "Friday") if word in stored
    ] == [] and "Be brief" in stored
    assert {name: (repository / name).read_text() for name in texts} == texts
    assert (await tools("import_library", bundle_path=str(repository)))["updated"] == 0


async def test_another_servers_export_is_masked_and_a_bundle_is_not(tools, library, tmp_path):
    line = {"type": "entity", "name": "db", "entityType": "service", "observations": [TEXT]}
    (tmp_path / "memory.jsonl").write_text(json.dumps(line))
    await import_snapshot(library, read_path(tmp_path / "memory.jsonl", NOW).snapshot)
    assert SECRET not in json.dumps(await tools.bundle())
    await tools("import_library", bundle=bundle_of([{"ref": "m", "content": TEXT}]))
    assert TEXT in [one["content"] for one in (await tools.bundle())["memories"]]


async def test_a_capture_is_masked_whatever_the_hook_did_and_counts_it(tools, library):
    key = "episode:" + "a" * 20
    fields = {"id": key, "title": "t", "content": TEXT, "source": "conversation:codex", "occurred_at": NOW}
    await capture(library, Captured(fields))
    episode = await tools("get_record", id=key)
    assert (episode["content"], episode["attributes"]) == ("Always export DB_PASSWORD=[masked] first ", {"masked": 1})
