"""Reading instruction files, notes and repositories."""

import json

import pytest

from memport.adapters.importers.detection import read_path, read_upload
from memport.domain.model.errors import InvalidInput
from tests.integration.adapters.importers.test_file_readers import FOLDER, NOW, UNTIDY, written

INSTRUCTIONS = """# CLAUDE.md

This file provides guidance to Claude Code when working with code in this repository.

@AGENTS.md

## Overview

The shop is a Django application.

<!-- - Use Flask -->

## Git

<rules>
- NEVER push to main
- Write short subjects
  - in the imperative

  ```sh
  # as here
  git commit -m "Add it"
  ```
</rules>

Do not commit:
- secrets of any kind at all
- files that a build generates

## Release steps

1. Tag the commit
2. Publish the wheel
"""
RULES = [
    ("fact", 0.5, "Overview: The shop is a Django application."),
    ("preference", 0.8, "Git: NEVER push to main"),
    (
        "preference",
        0.5,
        'Git: Write short subjects\n- in the imperative\n\n```sh\n# as here\ngit commit -m "Add it"\n```',
    ),
    ("preference", 0.7, "Git: Do not commit: secrets of any kind at all"),
    ("preference", 0.7, "Git: Do not commit: files that a build generates"),
    ("preference", 0.5, "Release steps:\n1. Tag the commit\n2. Publish the wheel"),
]


def memories(path, kind=None):
    return [one for one in read_path(path, NOW, kind).snapshot.records if one.kind == "memory"]


def contents(path, kind=None):
    return [one.content for one in memories(path, kind)]


@pytest.mark.parametrize("encode", [str.encode, UNTIDY["utf-16"], UNTIDY["crlf"]])
def test_each_rule_is_a_memory_that_makes_sense_alone(encode, tmp_path):
    found = memories(written(tmp_path, {"CLAUDE.md": INSTRUCTIONS}, encode) / "CLAUDE.md")
    assert [(one.memory_type, one.importance, one.content) for one in found] == RULES


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (".cursorrules", "Use tabs\nPrefer small files.\nIt helps.", ["Use tabs", "Prefer small files.\nIt helps."]),
        (".cursor/rules/a.mdc", "---\nglobs: *.ts\n---\n- Use strict mode", ["(for *.ts) Use strict mode"]),
        ("AGENTS.md", "-\xa0Use tabs\n-\xa0Never force a push", ["Use tabs", "Never force a push"]),
        (".github/instructions/a.instructions.md", '---\napplyTo: "**"\n---\nBe brief.', ["Be brief."]),
        (".claude/rules/a.md", "## Web\n- Run make\n## API\n- Run make", ["Web: Run make", "API: Run make"]),
        (
            "GEMINI.md",
            "## Never force a push\n## Stack\n- Go\n- Redis",
            ["Never force a push", "Stack:\n- Go\n- Redis"],
        ),
    ],
)
def test_each_tools_file_is_known_alone_and_in_its_folder(name, text, expected, tmp_path):
    written(tmp_path, {name: text})
    assert contents(tmp_path / name) == contents(tmp_path) == expected


def test_claude_codes_notes_keep_their_reasons_and_lose_their_index(tmp_path):
    files = {
        "MEMORY.md": "# Memory\n\n- [Real database](db.md) — no mocks\n- The staging host is slow",
        "db.md": "---\nname: Real database\ntype: feedback\n---\nTests hit Postgres.\n\n**Why:** mocks hid a bug.",
    }
    found = memories(written(tmp_path / ".claude/projects/-shop/memory", files))
    assert [(one.memory_type, one.content) for one in found] == [
        ("fact", "The staging host is slow"),
        ("preference", "Real database: Tests hit Postgres.\n**Why:** mocks hid a bug."),
    ]


def test_a_notes_links_and_tags_are_entities(tmp_path):
    note = (
        '---\ntags: [travel, "#japan"]\nwith: "[[Team]]"\ncreated: 2024-03-01\n---\n## Plan\n\n'
        "[[places/Kyoto#Food|there]] ![[map.png]] [[#Plan]] [cost](../Trip%20budget.md#a) [web](https://x.example/a.md)\n"
        "#to-do/soon, #fff #1a2b3c #123 a#b `#code [[Code]]` [up](#plan)\n\n```\n#fenced [[Fenced]]\n```\n"
    )
    files = {"trips/Spring.md": note, ".obsidian/a.md": "x", ".trash/b.md": "x", "node_modules/c/README.md": "x"}
    records = read_path(written(tmp_path, files), NOW).snapshot.records
    (memory,) = [one for one in records if one.kind == "memory"]
    assert (memory.memory_type, memory.created_at[:10]) == ("reference", "2024-03-01")
    assert memory.content.startswith("Spring\n\n## Plan")
    names = {one.name for one in records if one.kind == "entity"}
    assert names == {"Spring", "travel", "japan", "Team", "Kyoto", "Trip budget", "to-do/soon"}


def test_a_repository_is_read_within_its_ignore_files_and_its_own_folder(tmp_path):
    files = {
        ".git/HEAD": "",
        ".gitignore": "build/\n*.draft.md\n\\\n",
        "AGENTS.md": "- Use tabs",
        "build/a.md": "ignored",
        "docs/.gitignore": "/private.md\n!kept.draft.md",
        "docs/private.md": "ignored",
        "docs/other.draft.md": "ignored",
        "docs/kept.draft.md": "kept",
        ".github/ISSUE_TEMPLATE/bug.md": "ignored",
    }
    root = written(
        tmp_path / "shop", files | {name: FOLDER[name] for name in FOLDER if "outbox" in name or "SKILL" in name}
    )
    outside = written(tmp_path / "outside", {"secret.md": "outside"})
    (root / "latin.md").write_bytes(b"caf\xe9")
    for link, target in {
        "CLAUDE.md": "AGENTS.md",
        "out": outside,
        "out.md": outside / "secret.md",
        "loop": ".",
    }.items():
        (root / link).symlink_to(target)
    reading = read_path(root, NOW)
    assert contents(root) == ["Use tabs", "kept.draft\n\nkept"]
    assert {"adr", "skill"} < {one.kind for one in reading.snapshot.records}
    assert "Skipped 1 file and 1 folder (linked from outside the folder): out/, out.md" in reading.notes
    assert (
        "Skipped 2 files and 1 folder (ignored by git): build/, docs/other.draft.md, docs/private.md" in reading.notes
    )
    assert any(note.startswith("latin.md:1: skipped") and "Save the file as UTF-8" in note for note in reading.notes)


def test_a_kind_settles_doubt(tmp_path):
    written(tmp_path, FOLDER)
    for kind, record_kinds in {None: {"adr", "skill"}, "adrs": {"adr"}, "skills": {"skill"}}.items():
        assert {one.kind for one in read_path(tmp_path, NOW, kind).snapshot.records} == record_kinds
    assert [one.memory_type for one in memories(tmp_path / "adr/0003-outbox.md", "notes")] == ["reference"]
    assert contents(written(tmp_path, {"team.txt": "- Use tabs"}) / "team.txt", "instructions") == ["Use tabs"]


@pytest.mark.parametrize(
    ("name", "kind", "message"),
    [
        ("a.md", "diary", "kind must be one of .*notes.*, not 'diary'"),
        ("a.md", "bundle", "a.md is not a bundle"),
        ("a.md", "repository", "a.md is a file"),
        ("a.json", "notes", "needs Markdown or text"),
        ("", "bundle", "is a folder"),
        ("", "skills", "holds no SKILL.md"),
        ("missing", "notes", "There is no file"),
    ],
)
def test_a_kind_that_is_unknown_or_does_not_fit_is_refused(name, kind, message, tmp_path):
    with pytest.raises(InvalidInput, match=message):
        read_path(written(tmp_path, {"a.md": "Hello", "a.json": "{}"}) / name, NOW, kind)


def test_an_upload_cannot_be_a_kind_that_needs_a_path():
    with pytest.raises(InvalidInput, match="read from a path"):
        read_upload(b"- Use tabs", "CLAUDE.md", NOW, "instructions")


def test_the_command_follows_a_file_through_the_daemon(daemon, tmp_path):
    def bring(text):
        path = written(tmp_path, {"team.txt": text}) / "team.txt"
        done = daemon.run("import", "--library-id", "followed-rules", "--in", path, "--as", "instructions")
        return json.loads(done.stdout), done.stderr

    assert bring("- Run the tests first\n- Use tabs")[0]["created"] == 2
    counts, notes = bring("- Run all the tests first")
    assert (counts["created"], counts["updated"]) == (0, 2)
    assert "'Use tabs'" in notes
