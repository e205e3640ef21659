"""Hooks in two real repositories, on events as clients send them."""

import json
import os
import shutil
import uuid
from functools import partial

import pytest

from tests.e2e.hooks.test_hooks import Hook, write_transcript
from tests.support.parts import wait_for
from tests.support.repositories import git, repository

SHOP, BLOG = "example.com/acme/shop", "example.com/acme/blog"
PUSH, LOCK, TABS = "Never push directly to main", "Always commit the lock file", "Always indent with tabs"
PERSONAL = "Answer in short sentences"


@pytest.fixture
def library():
    return uuid.uuid4().hex


@pytest.fixture
def shop(tmp_path):
    files = {"CLAUDE.md": f"- {PUSH}\n", "AGENTS.md": f"- {LOCK}\n", ".cursorrules": f"- {TABS}\n", "api/a.py": ""}
    return repository(tmp_path / "a/api", f"git@{SHOP.replace('/', ':', 1)}.git", files)


@pytest.fixture
def blog(tmp_path):
    return repository(tmp_path / "b/api", f"https://{BLOG}")


@pytest.fixture
def run(daemon, tmp_path):
    return partial(daemon.run, HOME=tmp_path / "home", CLAUDE_CONFIG_DIR=None, CODEX_HOME=None, CLAUDE_PROJECT_DIR=None)


@pytest.fixture
def facts(daemon, library):
    """Gives those of three that a text holds."""
    texts = {SHOP: "The shop's checkout test is flaky", BLOG: "The blog's checkout test is flaky", None: PERSONAL}
    for project, text in texts.items():
        daemon.wire(library)("save_memory", content=text, importance=1, project=project)
    return lambda given: {project for project, text in texts.items() if text in given}


def test_a_hook_gives_the_project_of_its_events_folder(run, library, facts, shop, blog):
    assert facts(Hook(run, library)("SessionStart", cwd=str(shop / "api"))) == {SHOP, None}
    assert facts(Hook(run, library)("UserPromptSubmit", cwd=str(blog), prompt="is the checkout test flaky?")) == {BLOG}


@pytest.mark.slow
def test_the_folder_is_the_one_that_the_client_was_opened_in(run, library, facts, shop, blog, tmp_path):
    def start(*flags, event=None, **place):
        return facts(Hook(partial(run, **place), library, *flags)("SessionStart", **event or {}))

    assert start(event={"cwd": str(blog)}, CLAUDE_PROJECT_DIR=shop) == start(cwd=shop) == {SHOP, None}
    assert start(event={"cwd": str(tmp_path)}, cwd=shop) == start(event={"cwd": str(tmp_path / "gone")}) == {None}
    assert start("--project", "blog", cwd=shop) == {BLOG, None}
    cursor = Hook(partial(run, cwd=blog, CLAUDE_PROJECT_DIR=blog), library, client="cursor")
    assert facts(cursor.raw("sessionStart", workspace_roots=[str(shop)]).stdout) == {SHOP, None}


@pytest.mark.slow
def test_a_first_look_that_misses_the_deadline_gives_nothing_and_serves_the_next_prompt(
    run, daemon, library, facts, shop, tmp_path
):
    """A script stands in for a git that waits until the hook has given up."""
    (slow := tmp_path / "bin/git").parent.mkdir()
    slow.write_text(f'#!/bin/sh\nuntil [ -e {tmp_path}/go ]; do sleep 0.1; done\nexec {shutil.which("git")} "$@"\n')
    slow.chmod(0o755)
    hook, prompt = Hook(partial(run, PATH=f"{slow.parent}:{os.defpath}"), library), "is the checkout test flaky?"
    late = hook.once("UserPromptSubmit", cwd=str(shop), prompt=prompt)
    assert late.stdout == "" and "within 4 s" in late.stderr
    (tmp_path / "go").touch()
    wait_for(lambda: any(str(shop) in one.read_text() for one in daemon.data_dir.glob("projects/[!.]*")), "the look")
    (tmp_path / "go").unlink()
    assert facts(hook("UserPromptSubmit", cwd=str(shop), prompt=prompt)) == {SHOP}


@pytest.mark.slow
def test_a_capture_goes_to_its_repository_or_folder(run, daemon, library, shop, tmp_path):
    (notes := tmp_path / "notes").mkdir()
    for folder, answer in ((shop, "A lock."), (notes, "A race.")):
        hook = Hook(run, library, "--capture")
        path = write_transcript(tmp_path / f"{hook.id}.jsonl", hook.id, "Why does the export stall?", answer)
        hook("Stop", cwd=str(folder), transcript_path=path)
    listed = partial(daemon.wire(library), "recall", kinds=["episode"])
    wait_for(lambda: len(listed()) == 2, "the captures")
    assert {row["project"] for row in listed()} == {SHOP, str(notes)}
    briefing = run("brief", "--library-id", library, cwd=notes).stdout
    assert "A race." in briefing and "A lock." not in briefing


@pytest.mark.slow
def test_a_hook_leaves_out_what_its_client_loads_from_this_checkout(run, daemon, library, shop, tmp_path):
    (own := tmp_path / "home/.claude/CLAUDE.md").parent.mkdir(parents=True)
    own.write_text(f"- Always {PERSONAL}\n")
    for source in (shop, own):
        assert run("import", "--library-id", library, "--in", source).returncode == 0
    git(shop, "worktree", "add", "-q", tree := tmp_path / "tree")

    def rules(text):
        assert "more with recall" not in text
        return {rule for rule in (PUSH, LOCK, TABS, PERSONAL) if rule in text}

    def given(client, folder=tree, event="SessionStart", **fields):
        return rules(Hook(run, library, client=client)(event, cwd=str(folder), **fields))

    assert given("claude-code") == given("claude-code", shop / "api") == {LOCK, TABS}
    assert given("codex") == {PUSH, TABS, PERSONAL}
    asking = {"event": "UserPromptSubmit", "prompt": "may I push directly to main?"}
    assert (PUSH in given("claude-code", **asking), PUSH in given("codex", **asking)) == (False, True)
    wire = daemon.wire(library, project=SHOP)
    assert len(rules(wire("get_briefing"))) == len(rules(json.dumps(wire("recall")))) == 4
    (tree / "CLAUDE.md").unlink()
    assert given("claude-code") == {PUSH, TABS}
    wire("update_memory", memory_id=wire("recall", query=LOCK)[0]["id"], content=f"{LOCK}, and say so")
    assert LOCK in given("codex")


@pytest.mark.slow
def test_codex_is_given_the_rules_that_it_cuts_off_a_long_file(run, library, shop):
    filler = "".join(f"Step {number} of the tour is described elsewhere.\n" for number in range(800))
    (shop / "AGENTS.md").write_text(f"- {LOCK}\n\n<!--\n{filler}-->\n\n- Never force\n  a **merge**.\n")
    run("import", "--library-id", library, "--in", shop)
    briefing = Hook(run, library, client="codex")("SessionStart", cwd=str(shop))
    assert "Never force a" in briefing and LOCK not in briefing
