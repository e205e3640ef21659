"""What dispatch applies to every command, whichever entrypoint sent it."""

import logging
from pathlib import Path
from typing import get_args

import pytest

from memport.domain.model.errors import Cancelled, Forbidden, InvalidInput, MemportError, Unauthenticated
from memport.domain.services.library.cancellation import Cancellation
from memport.entrypoints.commands.base.call import Call, Caller, Role
from memport.entrypoints.commands.dispatch import dispatch
from memport.entrypoints.commands.memories import SaveMemory
from memport.entrypoints.commands.registry import COMMANDS, TOOLS
from tests.support.commands import send

pytestmark = pytest.mark.anyio

ROLES = get_args(Role)
# Written out, so that a command cannot become open to more callers unnoticed.
BEYOND_CLIENTS = {
    "member": "issue_key revoke_key revoke_app",
    "admin": "add_workspace describe_workspace remove_workspace add_user change_user remove_user invite "
    "cancel_invitation grant revoke list_accounts",
    "owner": "sync libraries reindex delete_library rename_library backup restore_backup verify repair purge "
    "condition languages",
}
CLIENTS_READING = {
    "offer",
    "triggers",
    "rules",
    "tidy",
    "named_files",
    "never_given",
    "missing_libraries",
    "sync_differences",
    "projects",
}
CLIENTS_WRITING = {"capture", "fix", "add_record", "edit_record", "delete_versions", "sync_changes", "reinstate"}
CLIENTS_WRITING |= {"move_records", "rename_project", "forget_project", "accept_home", "still_imported", "undo"}
CLIENTS_WRITING |= {"stop_record", "dismiss"}


@pytest.fixture
def memport(tools):
    return tools.harness.memport


async def test_a_lesser_role_is_refused_before_its_arguments_are_read(memport):
    for role, names in BEYOND_CLIENTS.items():
        for name in names.split():
            for lesser in ROLES[: ROLES.index(role)]:
                with pytest.raises(Unauthenticated if lesser == "client" else Forbidden):
                    await send(memport, name, {"role": lesser}, nonsense=1)
            with pytest.raises(InvalidInput, match="not an argument"):
                await send(memport, name, {"role": role}, nonsense=1)
    listed = {*" ".join(BEYOND_CLIENTS.values()).split(), *CLIENTS_READING, *CLIENTS_WRITING, *TOOLS}
    assert listed == COMMANDS.keys()


async def test_a_read_only_caller_gets_only_the_commands_that_read(memport):
    for name in CLIENTS_READING | CLIENTS_WRITING:
        with pytest.raises(Forbidden if name in CLIENTS_WRITING else InvalidInput):
            await send(memport, name, {"role": "client", "read_only": True}, nonsense=1)


@pytest.mark.parametrize(
    ("name", "arguments"), [("issue_key", {}), ("revoke_key", {"key": "mp_0"}), ("revoke_app", {"connection": "c"})]
)
async def test_a_member_reaches_nobody_elses_keys_or_apps(memport, name, arguments):
    for user in ("dev", "ops"):
        await send(memport, "add_user", name=user)
    with pytest.raises(Forbidden):
        await send(memport, name, {"role": "member", "author": "dev"}, user="ops", **arguments)


async def test_copilots_reach_only_tools(tools):
    assert await tools.refusal("libraries") == "Unknown tool 'libraries'."


async def test_each_command_leaves_one_line_and_one_count_without_the_callers_text(memport, caplog, monkeypatch):
    counted = []
    memport.observers.append(lambda name, outcome, _: counted.append((name, outcome)))
    monkeypatch.setattr(SaveMemory, "run", lambda *_: {}["hunter2"])
    with caplog.at_level(logging.INFO, "memport"):
        await send(memport, "libraries")
        for name, problem in (("hunter2", "Unknown tool"), ("save_memory", "failed unexpectedly")):
            with pytest.raises(MemportError, match=problem):
                await send(memport, name, content="hunter2")
    assert counted == [("libraries", "ok"), ("unknown", "refused"), ("save_memory", "failed")]
    lines = [one.fields for one in caplog.records]
    assert [(one["tool"], one["outcome"]) for one in lines if "tool" in one] == counted
    assert "hunter2" not in str(lines)


async def test_a_cancelled_command_changes_nothing(memport, tools):
    (cancellation := Cancellation()).request()
    with pytest.raises(Cancelled):
        call = Call(memport, Caller(library_id="main"), cancellation=cancellation)
        await dispatch(call, "save_memory", {"content": "x"})
    assert await tools.revision() is None


async def test_only_the_owner_is_told_which_path_failed(memport, monkeypatch):
    monkeypatch.setattr(SaveMemory, "run", lambda *_: Path("/no/such/file").read_bytes())
    for role, problem in (("owner", "/no/such/file"), ("client", "^memport failed unexpectedly")):
        with pytest.raises(MemportError, match=problem):
            await send(memport, "save_memory", {"role": role}, content="x")
