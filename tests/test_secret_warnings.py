"""An explicit save that seems to hold a secret is kept, with a warning whose advice works."""

import re
import shlex

import pytest

TEXT = "The staging password is tr0ub4dor&3"


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("save_memory", {"content": TEXT}),
        ("save_episode", {"title": "t", "content": TEXT, "source": "s"}),
        ("save_skill", {"name": "n", "description": "d", "content": "Step.\n" * 1_000 + TEXT}),
        ("save_adr", {"title": "t", "context": "c", "decision": TEXT}),
        ("save_entity", {"name": "Staging", "attributes": {"password": "tr0ub4dor&3"}}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_every_kind_of_save_warns_and_names_the_record(tools, tool, arguments):
    (warning,) = (await tools.reply(tool, **arguments)).notes
    assert "seems to hold a secret" in warning and "tr0ub4dor" not in warning
    record_id = re.search(r"forget\(id='(.*)', hard=true\)", warning)[1]
    assert "tr0ub4dor" in str(await tools("get_record", id=record_id))


@pytest.mark.anyio
async def test_talk_of_passwords_gets_none_until_an_update_brings_one(tools):
    saved = await tools.reply("save_memory", content="The staging password is stored in the vault.")
    assert not saved.notes
    memory_id = saved.text.split()[-1]
    assert memory_id in (await tools.reply("update_memory", memory_id=memory_id, content=TEXT)).notes[0]


def test_the_command_that_the_warning_gives_deletes_it(daemon):
    said = daemon.run("save", "--library-id", "my secrets", TEXT).stdout
    assert "Permanently deleted" in daemon.run(*shlex.split(said.partition("run: mem-port ")[2])).stdout
    assert daemon.wire("my secrets")("recall") == []
