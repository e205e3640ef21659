"""The commands behind `edit` and `forget --versions`, and the text that an editor gets."""

from functools import partial

import pytest

from memport.domain.model.errors import Forbidden, InvalidInput
from memport.entrypoints.cli.library import drafts
from tests.support.commands import send

pytestmark = pytest.mark.anyio


@pytest.fixture
def ask(tools):
    return partial(send, tools.harness.memport)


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
    before = await ask("get_record", id=record_id)
    typed = {drafts.field_name(heading): text for heading, text in texts.items()}
    saved = await ask("edit_record", id=record_id, texts=typed, etag=before.etag)
    after = (await ask("get_record", id=record_id)).row
    assert [one["id"] for one in after["versions"]] == [saved.version_id]
    assert drafts.texts_of(after) | {"decided_at": ""} == drafts.texts_of(before.row) | texts | {"decided_at": ""}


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
        await ask("edit_record", id=memory, texts={"content": "b"} | changes)
    assert await tools.revision() == 1


async def test_an_edit_follows_grants_freshness_and_the_rules_of_its_kind(tools, ask):
    memory, adr = await tools.remember("a"), await tools.adr("t", status="accepted")
    mark = (await ask("get_record", id=memory)).etag
    version = (await ask("edit_record", id=memory, texts={"content": "b"})).version_id
    for arguments, code in (
        ({"id": memory, "texts": {"content": "c"}, "etag": mark}, "stale"),
        ({"id": version, "texts": {}}, "replaced"),
        ({"id": adr, "texts": {"title": "u"}}, "not_a_proposal"),
    ):
        with pytest.raises(InvalidInput) as refused:
            await ask("edit_record", **arguments)
        assert refused.value.code == code
    for name, more in (("edit_record", {"texts": {}}), ("delete_versions", {})):
        with pytest.raises(Forbidden):
            await ask(name, caller={"read_only": True}, id=memory, **more)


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
