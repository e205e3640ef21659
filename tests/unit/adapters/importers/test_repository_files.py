"""Which files of a repository are read: as git lists them, less what is excluded, with what instructions include."""

import json
import os

import pytest

import memport
from memport.adapters.copilots.instruction_files import loaded_by
from memport.adapters.copilots.path_instructions import loaded_for
from memport.adapters.importers.detection import read_path
from memport.adapters.importers.project.phrasing import only_refers
from memport.domain.model.errors import InvalidInput
from tests.integration.adapters.importers.test_file_readers import NOW, written
from tests.support.imports import PUSH, SHOP, TABS, TESTS, adr, remote, rules
from tests.support.repositories import git, repository


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


@pytest.fixture
def shop(tmp_path):
    return written(tmp_path / "shop", remote(SHOP))


def names(root, within="", **options):
    """Of the files that are read, each within its repository."""
    parts = read_path(root / within, NOW, "repository", **options).snapshot.parts
    return [name for part in parts for name in sorted(file.name for file in part.origin.files)]


def records(path, kind=None, **options):
    parts = read_path(path, NOW, kind, **options).snapshot.parts
    return [one for part in parts for one in part.records if one.kind != "entity"]


def texts(path, kind=None, **options):
    return [one.main_text for one in records(path, kind, **options)]


def notes(path, **options):
    return "\n".join(read_path(path, NOW, **options).notes)


def test_git_decides_what_is_ignored_and_runs_nothing_that_the_repository_names(tmp_path, home):
    written(home, {".config/git/ignore": "*.mine.md"})
    root = repository(tmp_path / "shop", files={"build/tracked.md": "a"}, commit=False)
    git(root, "add", "-A")
    git(root, "config", "core.fsmonitor", f"touch {tmp_path / 'ran'}")
    kept = ["café.md", "docs/keep.md"]
    ignored = ["a.mine.md", "build/a.md", "docs/a.md", "local.md", "out/keep.md", "out/sub/a.md"]
    settings = {".gitignore": "build/\ndocs/*\nout/\n!keep.md", ".git/info/exclude": "local.md"}
    written(root, dict.fromkeys(kept + ignored, "Text") | settings)
    repository(root / "inner", files={"a.md": "a", "local.md": "b", "b.mine.md": "c"}, commit=False)
    assert names(root) == ["build/tracked.md", *kept, "a.md", "local.md"]
    assert names(root, "docs") == ["docs/keep.md"]
    assert names(root, "out") == ["out/keep.md", "out/sub/a.md"]
    assert "Skipped 5 files and 1 folder (ignored by git)" in notes(root)
    assert not (tmp_path / "ran").exists()


def test_a_folder_with_an_empty_git_folder_is_a_part_of_its_repository(tmp_path):
    root = repository(tmp_path / "shop", files={"web/a.md": "A", ".gitignore": "b.md"}, commit=False)
    (written(root, {"web/b.md": "B"}) / "web/.git").mkdir()
    assert names(root) == names(root, "web") == ["web/a.md"]


def test_without_git_the_ignore_files_decide_and_the_report_says_so(shop, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    written(shop, {".git/objects/a": "", ".gitignore": "b.md", "a.md": "A", "b.md": "B"})
    assert names(shop) == ["a.md"]
    assert "git is missing" in notes(shop)


def test_each_file_that_is_left_is_counted_once(shop):
    left = ["a.py", "b.py", "c.rst", "requirements-dev.txt", "CHANGELOG.md", ".claude/commands/a.md", "tests/out.txt"]
    files = dict.fromkeys([*left, ".idea/a.md", "vendor/a.md"], "Text") | {"sums.txt": "1,2\n3,4", "empty.md": ""}
    reading = read_path(written(shop, files | {"notes.txt": "Ask Globex about it."}), NOW)
    assert reading.left_out == len(files) == sum(int(note.split()[1]) for note in reading.notes)
    assert texts(shop) == texts(shop / "notes.txt") == ["notes\n\nAsk Globex about it."]


RULE_FILES = """
    CLAUDE.MD Agents.md web/claude.md AGENTS.override.md .devin/rules/a.md .trae/rules/a.md .agent/rules/a.MD
    .roo/rules-code/a.txt .clinerules/a.txt .junie/guidelines/a.md .kilocode/rules/a.md .aiassistant/rules/a.md
    .github/instructions/a.md .rules .goosehints .augment-guidelines .roorules-code
"""


def test_every_clients_files_hold_rules_and_a_page_about_one_does_not(shop):
    pages = ["docs/agents.md", "providers/gemini.md", "providers/other.md"]
    files = {name: f"- Keep {name} short" for name in [*RULE_FILES.split(), *pages, ".clinerules/workflows/a.md"]}
    files[".kiro/steering/a.md"] = '---\ninclusion: fileMatch\nfileMatchPattern: "*.ts"\n---\nUse strict mode'
    found = records(written(shop, files))
    assert {one.content.split()[-2] for one in found if one.memory_type == "reference"} == set(pages)
    assert len(found) == len(files) - 1
    assert ("path:*.ts",) in [one.applies_to for one in found]


def test_references_are_followed_inside_the_repository(shop, tmp_path):
    unread = ["code.md", "fenced.md", "comment.md", "acme.md", "secret.md", "../outside.md"]
    claude = (
        "See @AGENTS.md.\n\n- Style: @.team/my\\ style.md#top\n\n@secret.md @../outside.md @gone.md @link.md\n\n"
        "Never write `@code.md` to ops@acme.md or @alice.\n\n<!-- @comment.md -->\n\n~~~\n@fenced.md\n~~~"
    )
    files = {"CLAUDE.md": claude, "AGENTS.md": rules(PUSH), ".gitignore": "secret.md"}
    written(shop, files | {".team/my style.md": f"{TABS}\n\n@../CLAUDE.md"} | dict.fromkeys(unread, rules(TESTS)))
    (shop / "link.md").symlink_to(tmp_path / "outside.md")
    for found in (texts(shop / "CLAUDE.md"), texts(shop, "instructions")):
        assert sorted(one.split()[0] for one in found) == ["Indent", "Never", "Never"]
        assert {PUSH, TABS} < set(found)
    assert [line.partition("since ")[2] for line in notes(shop / "CLAUDE.md").split("\n")] == [
        *("it is ignored by git", "it lies outside the project", "there is no such file", "it lies outside the project")
    ]


def test_references_go_as_deep_as_in_claude_code(shop):
    written(shop, {"CLAUDE.md": "@1.md"} | {f"{at}.md": f"Use step {at}.\n\n@{at + 1}.md" for at in range(1, 6)})
    assert texts(shop / "CLAUDE.md") == [f"Use step {at}." for at in range(1, 5)]
    assert "4.md: '@5.md' was not followed, since it is more than 4" in notes(shop / "CLAUDE.md")


def test_an_included_file_applies_where_its_includer_does_and_the_hook_knows_that_it_is_loaded(shop):
    files = {"web/CLAUDE.md": "@../docs/web.md @../README.md @../docs/adr/0001-queue.md", "docs/web.md": rules(TABS)}
    written(shop, files | {"README.md": "# Shop"} | adr(1, "Queue", "Redis."))
    for path in (shop, shop / "web/CLAUDE.md"):
        rule, readme, decision = records(path)
        assert (rule.content, rule.applies_to) == (f"(in web/) {TABS}", ("path:web/**",))
        assert (readme.memory_type, decision.kind) == ("reference", "adr")
    assert shop / "docs/web.md" in loaded_for("claude-code", shop, ["web/a.ts"])


def test_the_hook_takes_for_loaded_only_what_the_client_follows(shop):
    written(shop, {"a.md": "", "b.md": "", "c.md": ""})
    written(shop, dict.fromkeys(["CLAUDE.md", "GEMINI.md"], "**@a.md** and @b.md (@c.md)"))
    found = {client: {one.stem for one in loaded_by(client, shop, None)} for client in ("claude-code", "gemini")}
    assert found == {"claude-code": {"CLAUDE", "a", "b"}, "gemini": {"GEMINI", "b"}}


def test_the_users_own_claude_file_includes_from_anywhere(home, shop):
    written(shop, {"mine.md": rules(TABS)})
    written(home, {".claude/CLAUDE.md": f"@~/style.md\n@{shop}/mine.md", "style.md": rules(PUSH)})
    written(home, {".gemini/GEMINI.md": "@~/style.md\n@./more.md", ".gemini/more.md": rules(TESTS)})
    found = records(home / ".claude/CLAUDE.md")
    assert sorted((one.content, one.project) for one in found) == [(TABS, None), (PUSH, None)]
    assert texts(home / ".gemini/GEMINI.md") == [TESTS]


@pytest.mark.parametrize(
    ("text", "is_no_rule"),
    [
        ("Please follow the rules in @AGENTS.md.", True),
        ("See @README for a project overview and @package.json for the commands.", True),
        ("git workflow @docs/git.md", True),
        ("Siehe @AGENTS.md", True),
        ("Never edit @docs/generated.md", False),
        ("Update @TODO.md", False),
        ("Read @docs/db.md before you write a migration.", False),
        ("See @docs/db.md. Migrations run in one transaction.", False),
        ("See @alice", False),
    ],
)
def test_a_line_that_only_refers_is_no_rule(text, is_no_rule):
    assert only_refers(text) is is_no_rule


@pytest.mark.parametrize("text", ["See @a.md\n\n- {}", "@a.md\n@b.md\n{}", "{}\nSee @a.md", "- {}\n@a.md"])
def test_a_reference_joins_no_rule_beside_it(text, shop):
    assert texts(written(shop, {"CLAUDE.md": text.format(PUSH)})) == [PUSH]


def test_exclusions_are_gitignore_patterns_from_the_named_folder(shop):
    files = ["a.md", "drafts/a.md", "docs/a.md", "docs/b.md", "inner/drafts/a.md", "inner/b.md"]
    written(shop, dict.fromkeys(files, "Text") | {"inner/.git/HEAD": "", "CLAUDE.md": "@drafts/a.md"})
    exclude = ["drafts/", "docs/*", "!docs/b.md", "./a.md"]
    assert names(shop, exclude=exclude) == ["CLAUDE.md", "docs/b.md", "b.md"]
    assert "Skipped 2 files and 2 folders (excluded)" in notes(shop, exclude=exclude)
    written(shop, adr(1, "Queue", "Redis.") | adr(2, "Theme", "Dark."))
    assert [one.title for one in records(shop / "docs/adr", exclude=["/0001-*"])] == ["Theme"]
    with pytest.raises(InvalidInput, match="exclude has '#a', which is no gitignore pattern"):
        read_path(shop, NOW, exclude=["#a"])


@pytest.mark.anyio
async def test_an_excluded_files_rules_stay_as_they_were(daemon, shop):
    written(shop, {"CLAUDE.md": rules(PUSH), "web/CLAUDE.md": rules(TABS)})
    async with memport.open("excluding", url=daemon.url) as library:
        assert (await library.import_file(shop))["created"] == 2
        written(shop, {"web/CLAUDE.md": rules(TESTS), "a.md": "Text"})
        arguments = ("--library-id", "excluding", "--in", shop, "--exclude", "web/", "--exclude", "a.md")
        for counts in (
            json.loads(daemon.run("import", *arguments).stdout),
            await library.import_file(shop, exclude=["web", "a.*"]),
        ):
            assert (counts["created"], counts["updated"]) == (0, 0)
        assert "Skipped 1 file and 1 folder (excluded): web/, a.md" in counts["notes"]
        counts = await library.import_file(shop, exclude="a.md")
        assert (counts["created"], counts["updated"]) == (1, 1)


@pytest.mark.parametrize(
    "text",
    [
        "# <ADR NUMBER>. <ADR TITLE>\n\n## Status\n\nAccepted\n\n## Context\n\n<context>\n\n## Decision\n\n<decision>",
        '# {short title}\n\n## Context\n\n{Why}\n\n## Decision Outcome\n\nChosen option: "{option 1}"',
        "# Title\n\n## Status\n\nProposed\n\n## Decision\n\nWhat do we propose?",
    ],
)
def test_an_adrs_template_is_left_out_whatever_its_name(text, shop):
    written(shop, {"docs/adr/EMPTY-ADR.md": text} | adr(1, "Title", "Use <b>bold</b> type."))
    assert [one.title for one in records(shop)] == [one.title for one in records(shop / "docs/adr")] == ["Title"]


def test_bullets_from_a_web_page_or_a_word_processor_give_the_same_rules(tmp_path):
    clean = "## Git\n\n- Use short subjects\n  - in the imperative\n- `make` builds it\n\n1. Never force a push"
    saved = [clean, clean.replace(" ", "\xa0"), clean.replace("- ", "•\t")]
    found = [texts(written(tmp_path, {"CLAUDE.md": text}) / "CLAUDE.md") for text in saved]
    assert len(found[0]) == 3
    assert found[0] == found[1] == found[2]
