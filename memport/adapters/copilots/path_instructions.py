"""The instruction files that a client puts before its model by itself, once a tool touches a file that they are for."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from memport.adapters.copilots.instruction_files import with_imports
from memport.adapters.copilots.locations import at_home

# Of each client, in the project's root and in each folder on the way to the file.
_FILES = {
    "claude-code": ("CLAUDE.md", "CLAUDE.local.md", ".claude/rules/**/*.md"),
    "gemini": ("GEMINI.md",),
    "cursor": ("AGENTS.md", ".cursor/rules/**/*.mdc"),
    "vscode": (".github/instructions/**/*.instructions.md",),
}
# Their keys must fit in a header.
_MOST_FILES = 200


def loaded_for(client: str, root: Path, paths: Sequence[str]) -> list[Path]:
    """A rule from such a file has that file's globs, so where the rule matches, the client loads the file."""
    folders = dict.fromkeys(root / above for path in paths for above in PurePosixPath(path).parents)
    found = [file for folder in folders for name in _FILES.get(client, ()) for file in folder.glob(name)]
    found = with_imports(client, found, root)
    if paths and client == "claude-code":
        found += with_imports(client, list(at_home("rules", ".claude", "CLAUDE_CONFIG_DIR")().rglob("*.md")), None)
    return found[:_MOST_FILES]
