"""The requests behind `show`, `edit` and `forget --versions`, and the text that an editor gets."""

import pytest

from memport.domain.model.errors import Forbidden, InvalidInput, NotFound
from memport.entrypoints.cli import drafts
from memport.entrypoints.client.local import LocalClient
from memport.entrypoints.commands.calls import Call, Caller

pytestmark = pytest.mark.anyio


@pytest.fixture
def ask(tools):
    def ask(name, *, caller=None, **arguments):
        caller = Caller(**{"library_id": "main"} | (caller or {}))
        return LocalClient(Call(tools.harness.memport, caller)).request(name, arguments)

    return ask


@pytest.mark.parametrize(
    ("tool", "arguments", "texts"),
    [
        ("save_memory", {"content": "a", "expires_at": "2099-01-01"}, {"expires_at": "", "importance": "0"}),
        ("save_memory", {"content": "a", "entity_refs": ["x"]}, {"content": "null", "entities": "y, z\nzz"}),
        ("save_episode", {"title": "t", "content": "c", "source": "s"}, {"title": "u", "entities": "x"}),
        ("save_skill", {"name": "n", "description": "d", "content": "c", "tags": ["t"]}, {"name": "m", "tags": ""}),
        ("save_adr", {"title": "t", "context": "c", "decision": "d"}, {"status": "accepted", "alternatives": "a"}),
        ("save_entity", {"name": "e", "summary": "s"}, {"summary": "", "attributes": '{\n  "a": 1\n}'}),
    ],
)
async def test_an_edit_changes_only_what_was_typed_and_keeps_a_version(tools, ask, tool, arguments, texts):
    record_id = await tools.id(tool, **arguments)
    before = await ask("show", id=record_id)
    changes = {name: drafts.value_of(name, text) for name, text in texts.items()}
    saved = await ask("edit", id=record_id, changes=changes, mark=before["mark"])
    after = await ask("show", id=record_id)
    assert [one["id"] for one in after["versions"]] == [saved["version"]]
    assert drafts.texts_of(after) | {"decided_at": ""} == drafts.texts_of(before) | texts | {"decided_at": ""}


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"content": " "}, "content must not be empty"),
        ({"importance": "2"}, "importance must be from 0 to 1"),
        ({"memory_type": "rumour"}, "memory_type must be one of"),
        ({"title": "t"}, "'title' cannot be edited in this memory"),
    ],
)
async def test_a_bad_edit_names_the_field_and_changes_nothing(tools, ask, changes, complaint):
    memory = await tools.remember("a")
    with pytest.raises(InvalidInput, match=complaint):
        await ask("edit", id=memory, changes={"content": "b"} | changes)
    assert await tools.revision() == 1


async def test_an_edit_follows_grants_freshness_and_the_rules_of_its_kind(tools, ask):
    memory, adr = await tools.remember("a"), await tools.adr("t", status="accepted")
    mark = (await ask("show", id=memory))["mark"]
    version = (await ask("edit", id=memory, changes={"content": "b"}))["version"]
    for arguments, code in (
        ({"id": memory, "changes": {"content": "c"}, "mark": mark}, "stale"),
        ({"id": version, "changes": {}}, "replaced"),
        ({"id": adr, "changes": {"title": "u"}}, "not_a_proposal"),
    ):
        with pytest.raises(InvalidInput) as refused:
            await ask("edit", **arguments)
        assert refused.value.code == code
    for name, more in (("edit", {"changes": {}}), ("delete_versions", {})):
        with pytest.raises(Forbidden):
            await ask(name, caller={"read_only": True}, id=memory, **more)
    with pytest.raises(NotFound, match="Close names: 'main'"):
        await ask("show", caller={"library_id": "mian"}, id=memory)


async def test_versions_can_be_deleted_without_their_record(tools, ask):
    memory = await tools.remember("a")
    for text in "bc":
        await tools("update_memory", memory_id=memory, content=text)
    assert await ask("delete_versions", id=memory) == 2
    assert [one["content"] for one in (await tools.bundle())["memories"]] == ["c"]


def test_any_text_comes_back_from_a_draft():
    texts = {"title": "", "content": "# A\n=====\n\n=== title ===\n  indented \\n", "tags": "a\nb"}
    assert drafts.read(drafts.write("skill:x", texts)) == texts
    with pytest.raises(InvalidInput, match="twice"):
        drafts.read("=== a ===\n=== a ===\n")
