"""A memory about a deleted file, at each place that gives memory unasked, and in tidy."""

import json
import uuid
from functools import partial

import pytest

from memport.entrypoints.client.protocol import PROTOCOL
from tests.e2e.hooks.test_hooks import Hook
from tests.support.parts import wait_for
from tests.support.repositories import git, repository

SHOP = "example.com/acme/shop"
STALE, LIVE = "The nightly export is started by jobs/größe.sh", "Invoices are rounded in src/app.py"
RULE = "Give jobs/größe.sh a date"
GENERAL = "A script such as jobs/größe.sh needs a shebang"


@pytest.mark.slow
def test_it_is_given_only_when_asked_for_and_tidy_archives_it(daemon, tmp_path):
    shop = repository(tmp_path / "shop", f"https://{SHOP}", {"jobs/größe.sh": "export", "src/app.py": ""})
    library = uuid.uuid4().hex
    wire = daemon.wire(library, project=SHOP)
    run = partial(daemon.run, cwd=shop, HOME=tmp_path, CLAUDE_CONFIG_DIR=None, CLAUDE_PROJECT_DIR=None)
    for text, project in ((STALE, None), (LIVE, None), (GENERAL, "everywhere")):
        wire("save_memory", content=text, importance=1, project=project)

    wire("save_memory", content=RULE, applies_to=["command:make export"])

    def given(text):
        return {one for one in (STALE, LIVE, GENERAL) if one in text}

    def offered():
        done = Hook(run, library).raw("UserPromptSubmit", cwd=str(shop), prompt="What starts the nightly export?")
        return STALE in json.loads(done.stdout or '{"hookSpecificOutput": {}}')["hookSpecificOutput"].get(
            "additionalContext", ""
        )

    def is_held():
        call = {"cwd": str(shop), "tool_name": "Bash", "tool_input": {"command": "make export"}}
        return RULE in str(json.loads(Hook(run, library).raw("PreToolUse", **call).stdout or "{}"))

    assert offered() and is_held()
    git(shop, "rm", "-q", "jobs/größe.sh")
    git(shop, "commit", "-qm", "Drop the export")
    reason = f"jobs/größe.sh', which commit {git(shop, 'rev-parse', 'HEAD')[:12]} deleted"
    # On a busy machine, the first hook gives up waiting for git.
    wait_for(lambda: not offered(), "the hook's worker")
    assert not is_held()
    assert given(Hook(run, library)("SessionStart", cwd=str(shop))) == {LIVE, GENERAL}
    assert given(run("brief", "--library-id", library).stdout) == {LIVE, GENERAL}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_briefing", "arguments": {}}}
    result = json.loads(run("stdio", "--library-id", library, stdin=json.dumps(call) + "\n").stdout)["result"]
    assert given(result["content"][0]["text"]) == {LIVE, GENERAL} and not result.get("_meta")
    assert STALE in str(wire("recall", query="nightly export"))
    # The answers that a hook and the bridge dropped are not among what the copilots were told.
    told = daemon.get("/explore/told", params={"library": library}).text.split('class="card conversation"')
    assert [given(one) for one in told[1:3]] == [{LIVE, GENERAL}] * 2 and STALE in told[-1]

    with daemon.http() as http:
        page = http.get("/explore/tidy", params={"library": library})
    assert reason.replace("'", "&#39;") in page.text
    report = json.loads(run("library", "tidy", "--library-id", library, "--json", cwd=tmp_path).stdout)
    rule, finding = (one for one in report["findings"] if reason in one["reason"])
    (record,) = finding["records"]
    fix = {"problem": finding["problem"], "keep": record["id"], "records": [f"{record['id']}@{record['mark']}"]}
    with daemon.http(headers={"library-id": library}) as http:
        http.post("/client", json={"protocol": PROTOCOL, "command": "fix", "arguments": fix}).raise_for_status()
    assert STALE not in str(wire("recall", query="nightly export"))

    (record,) = rule["records"]
    holds = {"problem": rule["problem"], "records": [f"{record['id']}@{record['mark']}"]}
    assert RULE not in run("brief", "--library-id", library).stdout
    with daemon.http(headers={"library-id": library}) as http:
        http.post("/client", json={"protocol": PROTOCOL, "command": "dismiss", "arguments": holds}).raise_for_status()
    assert RULE in run("brief", "--library-id", library).stdout
