"""The Markdown files of a vault that are no notes, and that front matter of ours would spoil."""

from functools import cache
from pathlib import Path

from memport.adapters.formats import markdown, obsidian
from memport.adapters.sync.folder import layout


class Vaults:
    def __init__(self, root: Path) -> None:
        self._root = root
        # A drive often leaves `.obsidian` out.
        self._at = cache(lambda folder: obsidian.vault_at(folder) or obsidian.Vault(root))

    def is_template(self, path: str) -> bool:
        file = self._root / path
        return layout.is_visible(path) and self._at(file.parent).is_template(file)


def is_drawing(path: str, start: str) -> bool:
    return "excalidraw" in f"{path} {start}".lower() and obsidian.is_drawing(path, markdown.parse(start))
