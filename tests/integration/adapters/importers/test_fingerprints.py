"""A folder's fingerprint changes with all that an import of it could read otherwise."""

import os

import pytest

from memport.adapters.importers.fingerprints import fingerprint
from tests.support.repositories import git, repository


def write(path, text="Text."):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def edit_unseen(path):
    """With the same size and time."""
    before = path.stat()
    path.write_text(path.read_text().swapcase())
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.fixture
def home(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    for name in ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"):
        monkeypatch.delenv(name, raising=False)
    return home


def test_a_repositorys_follows_its_files_ignore_rules_and_branches(tmp_path, home):
    files = {"docs/a.md": "Text.", "style.txt": "Rules.", ".gitignore": "build/\n"}
    root = repository(tmp_path / "api", "https://example.com/team/api.git", files)
    write(root / "build/out/page.md")
    write(tmp_path / "shared/SKILL.md")
    (root / "docs/skill").symlink_to(tmp_path / "shared")
    seen = [fingerprint(root / "docs", tmp_path / "data")]
    write(root / "build/out/other.md")
    assert seen == [fingerprint(root / "docs", tmp_path / "data")] != [None]
    for change in (
        lambda: edit_unseen(root / "docs/a.md"),
        lambda: edit_unseen(root / "style.txt"),
        lambda: edit_unseen(tmp_path / "shared/SKILL.md"),
        lambda: write(root / "notes/deep/b.md"),
        lambda: write(home / ".config/git/ignore", "b.md\n"),
        lambda: git(root, "checkout", "-b", "draft"),
        lambda: git(root, "commit", "--allow-empty", "-m", "More"),
        lambda: git(root, "remote", "set-url", "origin", "https://example.com/team/web.git"),
        lambda: write(root / ".obsidian/templates.json", "{}"),
        (root / "docs/a.md").unlink,
    ):
        change()
        seen.append(fingerprint(root / "docs", tmp_path / "data"))
    assert len(set(seen) - {None}) == len(seen)
    ignored = fingerprint(root / "build", tmp_path / "data")
    edit_unseen(root / "build/out/page.md")
    assert fingerprint(root / "build", tmp_path / "data") != ignored


def test_there_is_none_where_other_files_could_decide(tmp_path, home):
    places = [home / ".claude/rules/a.md", tmp_path / "copy/projects/-srv-api/memory/a.md", tmp_path / "notes/a.md"]
    for path in places:
        write(path)
    folders = [home / ".claude/rules", home, tmp_path / "copy", tmp_path / "notes/a.md", tmp_path / "notes"]
    assert [bool(fingerprint(one, tmp_path / "data")) for one in folders] == [False, False, False, False, True]
