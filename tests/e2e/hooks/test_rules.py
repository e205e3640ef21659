"""The tool hook as `connect` installs it, on events as clients send them. test_real_rules.py has the clients."""

import json
import subprocess
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from memport.adapters.copilots.hook_command import HookCommand, env_file_for, write_env_file
from tests.support.daemon import COMMAND, environment
from tests.support.hooks import in_time
from tests.support.repositories import repository

SEEDS, MAKE = "Seeds hold no real names.", "Seeding wipes staging: ask first."


class Conversation:
    def __init__(self, daemon, folder, client="claude-code", url=None):
        self.id = self.library = uuid.uuid4().hex
        self.wire, self.folder, self.client = daemon.wire(self.library), folder, client
        self.wire("save_memory", content=SEEDS, applies_to=["path:db/seeds/**"])
        self.wire("save_memory", content=MAKE, applies_to=["command:make seed"])
        env_file = env_file_for(daemon.data_dir, folder, "mem-port")
        write_env_file(env_file, {"MEM_PORT_DATA_DIR": str(daemon.data_dir), "MEM_PORT_PORT": "0"})
        headers = {"library-id": self.library}
        self._command = HookCommand.of(COMMAND, client, headers, url, env_file, capture=False).for_tools().words

    def run(self, name, variables=(), **fields):
        event = {"hook_event_name": name, "session_id": self.id, "cwd": str(self.folder)} | fields
        variables = environment(None, HOME=self.folder.parent, CLAUDE_PROJECT_DIR=self.folder, **dict(variables))
        options = {"input": json.dumps(event), "env": variables, "capture_output": True, "text": True}
        return in_time(lambda: subprocess.run(self._command, check=True, **options))

    def answer(self, name, tool, given, **fields):
        done = self.run(name, tool_name=tool, tool_input=given, **fields)
        assert not done.stderr
        return json.loads(done.stdout or "{}")

    def __call__(self, tool, value, **fields):
        """Whether it was held back, and what the model is told."""
        given = {"command" if tool == "Bash" else "file_path": value}
        said = self.answer("PreToolUse", tool, given, **fields).get("hookSpecificOutput", {})
        assert said.get("permissionDecision", "deny") == "deny"
        return "permissionDecision" in said, said.get("permissionDecisionReason") or said.get("additionalContext", "")


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return repository(tmp_path_factory.mktemp("rules") / "shop", files={"db/seeds/users.sql": ""})


def test_a_rule_is_given_once_and_holds_back_only_a_call_that_it_must_precede(daemon, shop):
    hook = Conversation(daemon, shop)
    is_held, said = hook("Read", "db/seeds/users.sql")
    assert not is_held and said.startswith("<stored-memory>") and SEEDS in said and MAKE not in said
    is_held, said = hook("Bash", "cd db && make seed")
    assert is_held and MAKE in said
    assert hook("Bash", "make seed > db/seeds/log") == (False, "")

    done = hook.run("PreToolUse", {"PYTHONPROFILEIMPORTTIME": 1}, tool_name="Bash", tool_input={"command": "make seed"})
    loaded = {line.rpartition("| ")[2].strip() for line in done.stderr.partition("| site")[2].splitlines()}
    assert not done.stdout and {one for one in loaded if not one.startswith("memport")} <= {"", "gc", "_json"}

    hook.run("SessionStart", source="compact")
    is_held, said = hook("Write", "db/seeds/new.sql")
    assert is_held and SEEDS in said


def test_a_change_by_any_copilot_holds_at_once_and_a_deletion_leaves_no_text(daemon, shop):
    hook = Conversation(daemon, shop)
    assert hook("Bash", "zebra-deploy") == (False, "")
    hook.wire("save_memory", content="Not on Fridays.", applies_to=["command:zebra-deploy"])
    assert "Not on Fridays." in hook("Bash", "zebra-deploy")[1]

    def kept():
        return b"".join(one.read_bytes() for one in (daemon.data_dir / "hooks").rglob("*") if one.is_file())

    assert b"zebra" in kept() and b"Fridays" not in kept()
    hook.wire("forget", id=hook.wire("search_memory", query="Fridays")[0]["id"], hard=True)
    assert b"zebra" not in kept()
    assert hook("Bash", "zebra-deploy", agent_id="new") == (False, "")


@pytest.mark.slow
def test_calls_of_one_turn_are_all_held_and_a_subagent_is_told_too(daemon, shop, tmp_path):
    hook, transcript = Conversation(daemon, shop), tmp_path / "chat.jsonl"
    with ThreadPoolExecutor() as pool:
        assert sum(SEEDS in said for _, said in pool.map(hook, ["Read"] * 3, ["db/seeds/users.sql"] * 3)) == 1
    lines = [("turn", "a"), (None, "a"), ("turn", "b"), (None, "b"), ("next", "c")]
    transcript.write_text("".join(json.dumps({"message": {"id": turn, "call": call}}) + "\n" for turn, call in lines))
    held = [hook("Bash", "make seed", tool_use_id=call, transcript_path=str(transcript))[0] for call in "abc"]
    assert held == [True, True, False]
    assert [hook("Bash", "make seed", agent_id="sub")[0] for _ in range(2)] == [True, False]


@pytest.mark.slow
def test_many_rules_hold_a_call_back_once_and_the_rest_follow(daemon, shop):
    hook = Conversation(daemon, shop)
    texts = [f"Rule {number}: {'правило ' * 250}end." for number in range(3)]
    for text in texts:
        hook.wire("save_memory", content=text, applies_to=["command:deploy"])
    (first, said), (second, rest) = hook("Bash", "deploy"), hook("Bash", "deploy")
    assert (first, second) == (True, False) and len(said.encode()) < 10_000
    assert said.index(texts[2]) < said.index(texts[1]) and "1 more" in said and texts[0] in rest


@pytest.mark.slow
def test_with_a_daemon_elsewhere_no_copy_is_trusted(daemon, shop, tmp_path):
    hook = Conversation(daemon, shop, url=daemon.url)
    write_env_file(tmp_path / "hooks/own.env", {"MEM_PORT_DATA_DIR": str(tmp_path)})
    hook._command = [*hook._command[:-1], tmp_path / "hooks/own.env"]
    assert hook("Bash", "deploy") == (False, "")
    hook.wire("save_memory", content="Not on Fridays.", applies_to=["command:deploy"])
    assert hook("Bash", "deploy")[0]


@pytest.mark.slow
def test_gemini_and_cursor_get_a_reads_rule_after_it_and_refuse_in_their_own_shapes(daemon, shop):
    read, run = {"file_path": "db/seeds/users.sql"}, {"command": "make seed"}
    gemini, cursor = Conversation(daemon, shop, "gemini"), Conversation(daemon, shop, "cursor")
    assert gemini.answer("BeforeTool", "read_file", read) == cursor.answer("preToolUse", "Read", read) == {}
    assert SEEDS in gemini.answer("AfterTool", "read_file", read)["hookSpecificOutput"]["additionalContext"]
    assert SEEDS in cursor.answer("postToolUse", "Read", read)["additional_context"]
    refusal = gemini.answer("BeforeTool", "run_shell_command", run)
    assert refusal["decision"] == "deny" and MAKE in refusal["reason"]
    for _ in range(2):
        refusal = cursor.answer("preToolUse", "Shell", run)
        assert refusal["permission"] == "deny" and MAKE in refusal["agent_message"]
        assert not cursor.run("preCompact").stdout
