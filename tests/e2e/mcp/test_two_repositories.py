"""Claude Code and Codex themselves, open at once in two repositories. Only their model is a stand-in."""

import json
import re
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from memport.adapters.copilots.instruction_files import loaded_by
from memport.adapters.git.repository import repository_at
from tests.support.copilots.programs import COPILOTS
from tests.support.parts import free_port, wait_for
from tests.support.repositories import git, repository

pytestmark = pytest.mark.slow

CLIENTS = ("claude-code", "codex")
OWN_FILE = {"claude-code": "CLAUDE.md", "codex": "AGENTS.md"}
# Every text of a project holds its name, which nothing else that a model is sent does.
PROJECTS = ("quokka", "narwhal")
PERSONAL = "The user likes answers without emoji"


def rules_of(project):
    return {
        "CLAUDE.md": f"Never push {project} directly to main",
        "AGENTS.md": f"Always commit the lock file of {project}",
        ".cursor/rules/style.mdc": f"Always indent {project} with tabs",
    }


def nothing():
    return
    yield


@pytest.mark.parametrize("clients", [CLIENTS, CLIENTS[::-1]], ids="+".join)
def test_each_copilot_has_its_own_repositorys_memory_and_the_users(clients, daemon, tmp_path):
    library, copilots = (
        uuid.uuid4().hex,
        dict(zip(PROJECTS, (COPILOTS[one](tmp_path / one) for one in clients), strict=True)),
    )
    for project, copilot in copilots.items():
        # One person's home, and two folders of one name.
        copilot.home = tmp_path / clients[0] / "home"
        copilot.variables["HOME"] = str(copilot.home)
        copilot.connect(daemon.run, "--library-id", library, "--scope", "user", "--hooks", "--capture")
        files = {name: f"- {rule}\n" for name, rule in rules_of(project).items()} | {"src/main.py": ""}
        repository(copilot.project, f"https://me:tr0ub4dor@example.com/acme/{project}.git", files)
        assert daemon.run("import", "--library-id", library, "--in", copilot.project).returncode == 0
    first, second = copilots.values()
    git(first.project, "worktree", "add", "-q", tmp_path / "tree")
    first.project, second.project = tmp_path / "tree", second.project / "src"
    both = threading.Barrier(2, timeout=300)

    def work(project):
        both.wait()
        saved = yield "save_memory", {"content": f"The checkout test of {project} depends on the clock"}
        assert f"in project 'example.com/acme/{project}'" in saved
        assert "ADR-0001" in (yield "save_adr", {"title": f"An outbox for {project}", "context": "c", "decision": "d"})
        if project == PROJECTS[0]:
            personal = {"content": PERSONAL, "memory_type": "preference", "project": "everywhere"}
            assert "to apply everywhere" in (yield "save_memory", personal)
        both.wait()
        assert f"{project} depends on the clock" in (yield "recall", {"query": "why is the checkout test flaky?"})
        briefing = yield "get_briefing", {}
        assert all(text in briefing for text in (PERSONAL, *rules_of(project).values()))
        return f"The retry loop of {project} sleeps too long"

    def follow(script, prompt, project):
        return copilots[project].follow(script(project), prompt)

    with ThreadPoolExecutor() as pool:
        earlier = list(pool.map(partial(follow, work, "Look into the retry loop."), PROJECTS))
        episodes = partial(daemon.wire(library), "list_episodes")
        wait_for(lambda: sum("sleeps too long" in row["content"] for row in episodes()) == 2, "the captures")
        for project in PROJECTS:
            (captured,) = [row for row in episodes() if project in row["content"]]
            assert captured["project"] == f"example.com/acme/{project}"
        prompt = "Does the checkout test depend on the clock?"
        later = list(pool.map(partial(follow, lambda _: nothing(), prompt), PROJECTS))
    for project, other, before, after in zip(PROJECTS, PROJECTS[::-1], earlier, later, strict=True):
        assert other not in json.dumps([before, after])
        sent = json.dumps(after[0])
        unasked = "".join(re.findall("<stored-memory>.*?</stored-memory>", sent))
        assert all(text in unasked for text in (PERSONAL, f"{project} depends on", f"{project} sleeps too long"))
        for name, rule in rules_of(project).items():
            assert (sent.count(rule), rule in unasked) == (1, name != OWN_FILE[copilots[project].name])
    assert "tr0ub4dor" not in json.dumps(daemon.wire(library)("recall", limit=100))


@pytest.mark.parametrize("folder", ["", "sub"])
@pytest.mark.parametrize("way", ["claude-code", "claude-code without CLAUDE.md", "codex"])
def test_the_files_that_a_hook_takes_for_loaded_are_those_that_the_model_is_sent(
    way, folder, daemon, tmp_path, monkeypatch
):
    copilot = COPILOTS[way.split()[0]](tmp_path)
    names = ["AGENTS.md", ".claude/AGENTS.md", "GEMINI.md", ".claude/rules/deep/a.md", ".cursor/rules/a.mdc"]
    names += [] if "without" in way else ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"]
    imports = (
        "See @docs/1.md and `@docs/code.md`\n```\n@docs/fenced.md\n```\n[a](docs/linked.md) @~/a.md or @docs/last.md."
        "\n\n<!-- @docs/comment.md -->\n\n<rules>\n@docs/tagged.md\n</rules>\n\n**@docs/bold.md#top** (@docs/aside.md)"
    )
    notes = f"home/.claude/projects/{re.sub('[^A-Za-z0-9]', '-', str(copilot.project))}/memory"
    files = {
        **{f"{above}{name}": "" for above in ("", "project/", "project/sub/", "project/other/") for name in names},
        **{f"project/{name}": imports for name in ("CLAUDE.md", "AGENTS.md") if name in names},
        **{f"project/docs/{name}.md": "" for name in ("code", "fenced", "linked", "last")},
        **{f"project/docs/{name}.md": "" for name in ("comment", "tagged", "bold", "aside")},
        **{f"project/docs/{number}.md": f"@{number + 1}.md" for number in range(1, 7)},
        **{f"home/{name}.md": "" for name in ("a", "b", ".claude/rules/a", ".codex/AGENTS")},
        "home/.claude/CLAUDE.md": "@~/b.md",
        "project/sub/AGENTS.override.md": "",
        "project/.claude/rules/some.md": "---\npaths:\n  - src/**\n---",
        f"{notes}/MEMORY.md": "- [A note](note.md)",
        f"{notes}/note.md": "",
    }
    copilot.connect(daemon.run, "--library-id", "loaded", "--scope", "user", "--http")
    repository(copilot.project)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n\nThis is file={name}!\n")
    copilot.project /= folder
    sent = re.findall("This is file=(.*?)!", json.dumps(copilot.follow(nothing())[0]))
    monkeypatch.setenv("HOME", str(copilot.home))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)
    taken = loaded_by(copilot.name, copilot.project, repository_at(copilot.project))
    assert {tmp_path / name for name in sent} == {one for one in taken if one.is_relative_to(tmp_path)}


def test_codex_reaches_a_daemon_elsewhere_from_its_first_turn_and_starts_without_one(daemon, tmp_path):
    def saving():
        assert "in project 'example.com/acme/shop'" in (yield "save_memory", {"content": "Carts last a week"})

    codex = COPILOTS["codex"](tmp_path)
    repository(codex.project, "https://example.com/acme/shop")
    for url, script in ((daemon.url, saving), (f"http://127.0.0.1:{free_port()}", nothing)):
        codex.connect(daemon.run, "--library-id", "codex-by-url", "--scope", "user", "--url", url)
        codex.follow(script())
