"""The real `mem-port hook`, on events as clients send them. test_copilots.py has the clients themselves."""

import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import uuid

import pytest

from memport.adapters.copilots.hook_command import write_env_file
from tests.support.daemon import COMMAND, Daemon, environment, run
from tests.support.hooks import in_time
from tests.support.parts import wait_for
from tests.support.repositories import repository

RULE = "Never push directly to main."
FACT = "The checkout test is flaky because it depends on the clock."
PROMPT = "why is the checkout test flaky?"


class Hook:
    def __init__(self, run, library, *flags, client="claude-code"):
        self._run, self._arguments, self.id = run, ["hook", client, "--library-id", library, *flags], uuid.uuid4().hex

    def once(self, name, **fields):
        done = self._run(*self._arguments, stdin=json.dumps({"hook_event_name": name, "session_id": self.id} | fields))
        assert done.returncode == 0
        return done

    def raw(self, name, **fields):
        return in_time(lambda: self.once(name, **fields))

    def __call__(self, name, **fields):
        done = self.raw(name, **fields)
        assert not done.stderr
        if not done.stdout:
            return ""
        answer = json.loads(done.stdout)
        context = answer["hookSpecificOutput"]["additionalContext"]
        assert answer == {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}
        # The line at a new task is our own, and so outside the marking.
        context = context.partition("New task? ")[0].strip()
        assert not context or (context.startswith("<stored-memory>") and context.endswith("</stored-memory>"))
        return context


@pytest.fixture(scope="module")
def library(daemon):
    wire = daemon.wire("hooks-заметки")
    wire("save_memory", content=RULE, importance=1)
    for text in (FACT, "Lunch is at noon.", "Continue with the migration after the freeze."):
        wire("save_memory", content=text)
    return "hooks-заметки"


def test_a_start_is_briefed_and_a_prompt_gets_what_clearly_matches_once_until_a_compaction(daemon, library):
    hook = Hook(daemon.run, library)
    briefing = hook("SessionStart", source="startup")
    assert RULE in briefing and FACT not in briefing
    for prompt in ("write a haiku about autumn", "continue", "may I push directly to main?", f"<private>{PROMPT}"):
        assert hook("UserPromptSubmit", prompt=prompt) == ""
    offer = hook("UserPromptSubmit", prompt=f"{PROMPT} \ud83d")
    assert FACT in offer and "Lunch" not in offer
    assert hook("UserPromptSubmit", prompt=PROMPT) == ""
    assert hook("SessionStart", source="compact") == briefing
    assert hook("UserPromptSubmit", prompt="Keep to the style guide.\n" * 1_000 + PROMPT) == offer


def test_gemini_is_briefed_again_once_its_transcript_shows_a_compaction(daemon, library, tmp_path):
    hook, transcript = Hook(daemon.run, library, client="gemini"), tmp_path / "chat.jsonl"
    transcript.write_text("{}\n")
    assert hook("BeforeAgent", prompt=f"<hook_context>{FACT}</hook_context>hi", transcript_path=str(transcript)) == ""
    transcript.write_text('{}\n{"text": "<state_snapshot>"}\n')
    briefed = [RULE in hook("BeforeAgent", prompt="hi", transcript_path=str(transcript)) for _ in range(2)]
    assert briefed == [True, False]


def test_cursor_is_answered_in_its_own_shape_and_not_again_by_claude_codes_hook(daemon, library):
    answer = json.loads(Hook(daemon.run, library, client="cursor").raw("beforeSubmitPrompt", prompt=PROMPT).stdout)
    assert answer.pop("continue") is True and FACT in answer.pop("additional_context") and not answer
    assert Hook(daemon.run, library)("beforeSubmitPrompt", prompt=PROMPT) == ""


def test_cursors_first_prompt_brings_the_briefing_that_its_start_may_have_lost(daemon, library):
    for names in (["sessionStart", "beforeSubmitPrompt"], ["beforeSubmitPrompt"]):
        hook = Hook(daemon.run, library, client="cursor")
        assert all(RULE in hook.raw(name).stdout for name in names)
        assert not hook.raw("beforeSubmitPrompt").stdout


def test_vscode_is_answered_once_though_it_runs_claude_codes_hooks_too(daemon, library):
    hooks = [Hook(daemon.run, library), Hook(daemon.run, library, client="vscode")]
    common = {"session_id": hooks[0].id, "transcript_path": "/storage/GitHub.copilot-chat/transcripts/one.jsonl"}
    events = [("SessionStart", "", RULE), ("UserPromptSubmit", f"From now on, always ask: {PROMPT}", FACT)]
    for second, (name, prompt, wanted) in enumerate(events):
        said = [hook.raw(name, prompt=prompt, timestamp=f"2026-12-20T10:00:0{second}Z", **common) for hook in hooks]
        assert wanted in said[0].stdout and said[1].stdout == said[1].stderr == ""
        hooks.reverse()


def with_imports(daemon, event, **settings):
    """The answer of a hook that has no flags, and what it imported."""
    start = [sys.executable, "-P", "-X", "importtime", "-c", "from memport.entrypoints.cli.main import main; main()"]
    done = in_time(lambda: daemon.run("hook", "claude-code", command=start, stdin=json.dumps(event), **settings))
    return done.stdout, {line.rpartition("| ")[2].strip() for line in done.stderr.partition("| site")[2].splitlines()}


def test_a_prompt_takes_its_library_from_the_settings_and_loads_nothing_slow(daemon, library, tmp_path):
    shop = repository(tmp_path / "shop", "https://example.com/shop", {"CLAUDE.md": "See @README.md"})
    write_env_file(env_file := tmp_path / "hooks/own.env", {"MEM_PORT_LIBRARY_ID": library})
    event = {"hook_event_name": "UserPromptSubmit", "prompt": PROMPT, "cwd": str(shop)}
    assert FACT in with_imports(daemon, event, library_id=library)[0]
    said, loaded = with_imports(daemon, event, env_file=env_file)
    assert FACT in said and "json" in loaded
    assert not loaded & {"numpy", "click", "ssl", "attrs", "asyncio", "httpx2", "importlib.metadata"}
    assert not loaded & {"dotenv", "socket", "threading", "hashlib", "subprocess", "encodings.idna", "platformdirs"}
    daemon.wire("personal")("save_memory", content="The checkout test is flaky on Mondays.")
    assert "on Mondays" in with_imports(daemon, event)[0]


def test_a_setting_turns_capture_on_and_without_it_a_turns_end_loads_next_to_nothing(daemon, tmp_path):
    path = write_transcript(tmp_path / "chat.jsonl", "one", "Why?", "A race.")
    event = {"hook_event_name": "Stop", "session_id": "one", "transcript_path": path}
    write_env_file(env_file := tmp_path / "hooks/own.env", {"MEM_PORT_CAPTURE": "On"})
    for settings in ({}, {"capture": "false", "env_file": env_file}):
        loaded = with_imports(daemon, event, library_id="switched", **settings)[1]
        assert "gc" in loaded and {one for one in loaded if not one.startswith("memport")} <= {"", "gc", "_json"}
    with_imports(daemon, event, library_id="switched", env_file=env_file)
    assert wait_for(lambda: daemon.wire("switched")("list_episodes"), "the capture")


@pytest.mark.parametrize(
    ("arguments", "event", "reason"),
    [
        ("claude-code --library-id=", "{}", "--library-id is empty"),
        ("claude-code --library-id", "{}", "--library-id takes a value"),
        ("claude-code --capture=no", "{}", "--capture takes no value"),
        ("emacs --library-id x", "{}", "not 'emacs'"),
        ("codex --library-id x --loud", "{}", "--loud not recognized"),
        ("codex --library-id x --env-file gone", "{}", "There is no file at"),
        ("codex --library-id x", "[" * 100_000, "not a JSON object"),
        ("codex --library-id x --url nonsense", '{"hook_event_name": "SessionStart"}', "--url must look like"),
    ],
    ids=range(8),
)
def test_bad_use_exits_with_0_and_is_noted(arguments, event, reason, tmp_path):
    done = run(tmp_path, "hook", *arguments.split(), stdin=event, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "") and reason in done.stderr
    (noted,) = (tmp_path / "hooks/failures").iterdir()
    assert reason in json.loads(noted.read_text())["reason"]


@pytest.mark.slow
def test_a_daemon_that_hangs_delays_the_briefing_to_the_next_prompt_and_doctor_shows_it(daemon, library, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        hook = Hook(lambda *given, **more: run(tmp_path, *given, **more), library, "--url", url)
        assert hook.once("SessionStart").stdout == ""
    assert "claude-code hook could not give memory" in (said := run(tmp_path, "doctor").stdout)
    assert "did not answer within 8 s" in said
    with Daemon(tmp_path / "remote", port=url.rpartition(":")[2]) as remote:
        remote.wire(library)("save_memory", content=RULE, importance=1)
        assert RULE in hook("UserPromptSubmit", prompt="hello")
    assert "hook could not" not in run(tmp_path, "doctor").stdout


@pytest.mark.slow
def test_a_prompt_brings_the_briefing_though_its_search_is_late(tmp_path):
    """The stand-in for a search that waits for vectors never ends."""
    stall = "import asyncio, memport.entrypoints.commands.briefing as b; b.offer = lambda *_: asyncio.Future()"
    with Daemon(tmp_path / "data", command=[sys.executable, "-c", f"{stall}; import memport.__main__"]) as daemon:
        daemon.wire()("save_memory", content=RULE, importance=1)
        hook = Hook(daemon.run, "main", client="cursor")
        assert RULE in hook.raw("beforeSubmitPrompt", prompt=PROMPT).stdout
        assert "cursor hook could not give memory" in daemon.run("doctor", HOME=tmp_path).stdout
        assert not hook.raw("beforeSubmitPrompt").stdout


def test_an_input_that_is_never_closed_holds_nothing_up(daemon, library):
    command = [*COMMAND, "hook", "codex", "--library-id", library]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

    def start():
        with subprocess.Popen(command, env=environment(daemon.data_dir, port=0), text=True, **pipes) as hook:
            print('{"hook_event_name": "SessionStart"}', end="", file=hook.stdin, flush=True)
            return subprocess.CompletedProcess(command, hook.wait(), hook.stdout.read(), hook.stderr.read())

    assert RULE in in_time(start).stdout


@pytest.mark.slow
def test_it_starts_the_daemon_with_the_settings_of_connect_whatever_the_project_holds(tmp_path):
    data, project = tmp_path / "data", tmp_path / "project"
    project.mkdir()
    assert run(data, "save", "--library-id", "x", "--importance", 1, RULE).returncode == 0
    run(data, "connect", "claude-code", "--library-id", "x", "--hooks", "--write", cwd=project, HOME=tmp_path)
    (entry,) = json.loads((project / ".claude/settings.json").read_text())["hooks"]["SessionStart"][0]["hooks"]
    (project / "json.py").write_text("raise SystemExit(2)")
    (project / ".env").write_text("MEM_PORT_DATA_DIR=elsewhere")
    variables = {name: value for name, value in os.environ.items() if name == "PYTHONPATH"} | {"PORT": "1"}

    def briefing():
        event = b'{"hook_event_name": "SessionStart"}'
        done = subprocess.run(
            entry["command"], shell=True, input=event, cwd=project, env=variables, capture_output=True
        )
        return RULE.encode() in done.stdout

    try:
        wait_for(briefing, "a briefing")
    finally:
        os.kill(json.loads((data / "daemon.json").read_text())["pid"], signal.SIGTERM)
    assert not (project / "elsewhere").exists()


def write_transcript(path, conversation_id, *texts):
    stamp = {"sessionId": conversation_id, "timestamp": "2026-12-20T10:00:00Z"}
    roles = ["user", "assistant"] * len(texts)
    lines = (
        stamp | {"type": role, "message": {"role": role, "content": text}}
        for role, text in zip(roles, texts, strict=False)
    )
    path.write_text("\n".join(map(json.dumps, lines)))
    return str(path)


def test_capture_is_asked_for_keeps_up_masks_and_respects_a_deletion(daemon, tmp_path):
    hook, wire = Hook(daemon.run, "captures", "--capture"), daemon.wire("captures")
    asked = ["Why does the nightly export stall? My password is tr0ub4dor&3 <private>for the divorce</private>"]
    path = write_transcript(tmp_path / "chat.jsonl", hook.id, *asked)
    Hook(daemon.run, "captures")("Stop", transcript_path=path)
    hook("SessionEnd", transcript_path=None)
    assert wire("list_episodes") == []
    assert hook("Stop", transcript_path=path, last_assistant_message="A lock is never released.") == ""
    (episode,) = wait_for(lambda: wire("list_episodes"), "the capture")
    assert "A lock is never released." in episode["content"]
    assert "tr0ub4dor" not in str(episode) and "divorce" not in str(episode)
    assert hook("UserPromptSubmit", prompt="why does the nightly export stall?") == ""
    assert "A lock" in Hook(daemon.run, "captures")("UserPromptSubmit", prompt="why does the nightly export stall?")
    wait_for(lambda: list((daemon.data_dir / "hooks/captured").glob("*")), "its mark")
    wire("forget", id=episode["id"], hard=True)
    write_transcript(tmp_path / "chat.jsonl", hook.id, *asked, "A lock.", "Fix it.", "Fixed.")
    captures = daemon.log.count('tool="capture"')
    hook("Stop", transcript_path=path)
    wait_for(lambda: daemon.log.count('tool="capture"') > captures, "the next capture")
    assert wire("list_episodes") == []


def test_capture_sends_the_new_turns_and_all_again_if_the_library_lacks_the_rest(daemon, tmp_path):
    hook, wire = Hook(daemon.run, "turns", "--capture"), daemon.wire("turns")

    def captured(count):
        texts = (text for number in range(1, count + 1) for text in (f"Step {number}?", f"Did {number}."))
        hook("Stop", transcript_path=write_transcript(tmp_path / "chat.jsonl", hook.id, *texts))
        wait_for(lambda: f"Did {count}." in str(wire("list_episodes")), "the capture")
        return wire("get_record", id=wire("list_episodes")[0]["id"])["content"].count("Concluded: ")

    assert captured(2) == 2
    daemon.run("export", "--library-id", "turns", "--out", early := tmp_path / "early.json")
    assert captured(4) == 4
    daemon.run("import", "--library-id", "turns", "--in", early, "--mode", "overwrite")
    assert "Did 4." not in str(wire("list_episodes")) and captured(5) == 5


@pytest.mark.anyio
async def test_the_briefing_is_also_a_tool_a_prompt_a_resource_and_a_command(daemon, library):
    async with daemon.client("hooks-own", also_libraries=library.encode()) as client:
        (prompt,) = [one for one in (await client.list_prompts()).prompts if one.name == "briefing"]
        (resource,) = [one for one in (await client.list_resources()).resources if one.name == "briefing"]
        plain = (await client.read_resource(resource.uri)).contents[0].text
        about = (await client.get_prompt(prompt.name, {"topic": PROMPT})).messages[0].content.text
        assert (await client.call_tool("get_briefing", {"topic": PROMPT})).content[0].text == about
    assert RULE in plain and FACT not in plain and RULE in about and FACT in about
    flags = ("--also-libraries", library, "--project", "all")
    assert daemon.run("brief", "--library-id", "hooks-own", *flags, PROMPT).stdout.strip() == about


def test_transcripts_import_through_the_daemon_once_and_follow_their_conversation(daemon, tmp_path):
    def imported(*texts):
        write_transcript(tmp_path / "chat.jsonl", "one", *texts)
        counts = json.loads(daemon.run("import", "--library-id", "chats", "--in", tmp_path).stdout)
        return counts["created"], counts["updated"]

    assert [imported("Why?", "A race."), imported("Why?", "A race.", "Fix it.", "Fixed.")] == [(1, 0), (0, 1)]
    (episode,) = daemon.wire("chats")("list_episodes")
    assert episode["content"].endswith("Concluded: Fixed.")
    assert daemon.wire("chats")("get_record", id=episode["id"])["turns"] == 2


def test_a_daemon_on_another_store_is_refused_unless_the_hook_names_it(daemon, library, tmp_path):
    def elsewhere(*arguments, **more):
        return run(tmp_path, *arguments, port=daemon.url.rpartition(":")[2], **more)

    refused = Hook(elsewhere, library).raw("SessionStart")
    assert refused.stdout == "" and "serves another store" in refused.stderr
    assert "hook could not give memory" in (doctor := elsewhere("doctor")).stdout and doctor.returncode == 1
    assert "serves another store" in elsewhere("search", "--library-id", library).stderr
    assert RULE in Hook(elsewhere, library, "--url", daemon.url)("SessionStart")


def test_connect_aims_hooks_at_the_daemon_that_commands_reach(daemon, library, tmp_path):
    home = {"HOME": tmp_path, "XDG_DATA_HOME": tmp_path, "port": daemon.url.rpartition(":")[2], "cwd": tmp_path}
    run(None, "connect", "claude-code", "--library-id", library, "--hooks", "--write", **home)
    (settings,) = tmp_path.glob(".claude/settings*.json")
    line = json.loads(settings.read_text())["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    done = in_time(lambda: run(None, command=shlex.split(line), stdin='{"hook_event_name": "SessionStart"}', **home))
    assert RULE in done.stdout
