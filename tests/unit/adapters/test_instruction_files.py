"""Which files each client is taken to load. test_two_repositories.py holds this to the real Claude Code and Codex."""

import re

import pytest

from memport.adapters.copilots.instruction_files import loaded_by
from memport.adapters.git.repository import repository_at


@pytest.fixture
def loaded(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "shop/.git").mkdir(parents=True)
    (tmp_path / "shop/.git/HEAD").touch()

    def among(client, files, folder="shop"):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        found = loaded_by(client, tmp_path / folder, repository_at(tmp_path / folder))
        return {one.relative_to(tmp_path).as_posix() for one in found if one.is_relative_to(tmp_path)}

    return among


def test_claude_code_loads_agents_md_only_where_there_is_no_claude_md(loaded):
    files = {"shop/AGENTS.md": "", "home/.claude/CLAUDE.md": ""}
    assert loaded("claude-code", files) == set(files)
    assert loaded("claude-code", {"CLAUDE.local.md": ""}) == {"CLAUDE.local.md", "home/.claude/CLAUDE.md"}


def test_a_link_is_followed(loaded, tmp_path):
    (tmp_path / "shop/CLAUDE.md").symlink_to("AGENTS.md")
    assert loaded("claude-code", {"shop/AGENTS.md": ""}) == {"shop/CLAUDE.md", "shop/AGENTS.md"}


def test_odd_imports_are_passed_over(loaded):
    text = f"@CLAUDE.md @ @~nobody-here/a @{'x' * 5_000} @a\0b @docs me@a.md"
    assert loaded("claude-code", {"shop/CLAUDE.md": text, "shop/docs/a.md": "", "shop/a.md": ""}) == {"shop/CLAUDE.md"}


def test_a_file_that_arrives_only_in_part_comes_with_the_lines_that_do_not(loaded, tmp_path):
    def cut_off(client, files):
        loaded(client, files)
        return list(loaded_by(client, tmp_path / "shop/a", repository_at(tmp_path / "shop")).values())

    files = {"shop/AGENTS.md": "x" * 32_760, "shop/a/AGENTS.md": "one\ntwo three\nfour"}
    assert cut_off("codex", files) == ["", "two three\nfour"]
    assert cut_off("codex", {"home/.codex/config.toml": "project_doc_max_bytes = 1_000"}) == ["x" * 32_760]
    notes = f"home/.claude/projects/{re.sub('[^A-Za-z0-9]', '-', str(tmp_path / 'shop'))}/memory/MEMORY.md"
    assert cut_off("claude-code", {notes: "a\n" * 200 + "b"})[-1] == "b"


def test_codex_and_gemini_load_the_names_in_their_settings(loaded):
    files = {"shop/CLAUDE.md": "", "shop/GEMINI.md": "@./more.md", "shop/more.md": ""}
    assert (loaded("codex", files), loaded("gemini", {})) == (set(), {"shop/GEMINI.md", "shop/more.md"})
    settings = {
        "home/.codex/config.toml": "project_doc_fallback_filenames = [\n'CLAUDE.md',\n]",
        "home/.gemini/settings.json": '// mine\n{"context": {"fileName": "CLAUDE.md"}}',
    }
    assert loaded("codex", settings) == loaded("gemini", {}) == {"shop/CLAUDE.md"}


def test_editors_load_only_the_rules_that_always_apply(loaded):
    files = {
        "shop/AGENTS.md": "",
        "shop/api/AGENTS.md": "",
        "shop/.cursor/rules/always.mdc": "---\r\nalwaysApply: true\r\n---\r\n",
        "shop/.cursor/rules/some.mdc": "---\nglobs: *.ts\nalwaysApply: false\n---\nalwaysApply: true",
        "shop/.github/instructions/all.instructions.md": "---\napplyTo: '**'\n---\n",
        "shop/.github/instructions/some.instructions.md": "---\napplyTo: '**/*.ts'\n---\n",
    }
    assert loaded("cursor", files) == {"shop/AGENTS.md", "shop/.cursor/rules/always.mdc"}
    assert loaded("vscode", {}) == {"shop/AGENTS.md", "shop/.github/instructions/all.instructions.md"}
