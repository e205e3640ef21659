"""What an Obsidian vault's settings say about its files, and what a reader sees of its drawings."""

import json
import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from memport.adapters.formats.markdown import Document
from memport.adapters.system.text import read_text
from memport.domain.model.errors import InvalidInput

_FOLDER = ".obsidian"
_PERIODIC = "plugins/periodic-notes/data.json"
# Each setting as its file and its keys.
_TEMPLATES = (
    ("templates.json", "folder"),
    ("plugins/templater-obsidian/data.json", "templates_folder"),
    ("daily-notes.json", "template"),
    ("zk-prefixer.json", "template"),
    *((_PERIODIC, period, "template") for period in ("daily", "weekly", "monthly", "quarterly", "yearly")),
)
_DATE_FORMATS = (("daily-notes.json", "format"), (_PERIODIC, "daily", "format"), ("zk-prefixer.json", "format"))

_DRAWING_HINT = re.compile(r"^==⚠ +Switch to EXCALIDRAW VIEW.*", re.MULTILINE)
_DRAWING_DATA = re.compile(r"(?:^%%\n+)?^##? (?:Excalidraw Data|Text Elements|Drawing(?=\n+```))$", re.MULTILINE)
_DRAWING_PART = re.compile(
    r"^##? (Excalidraw Data|Text Elements|Element Links|Embedded [Ff]iles|Drawing)$", re.MULTILINE
)
_ELEMENT_ID = re.compile(r"(?:^| )\^[\w!-]{1,30}$|^%%$", re.MULTILINE)
_TLDRAW_DATA = re.compile(r"^```json !!!_START_OF_TLDRAW_DATA.*?(?:^```|\Z)", re.MULTILINE | re.DOTALL)
_PASTED_IMAGE = re.compile(r"data:[\w/+.-]{1,60};base64,[A-Za-z0-9+/=]{100,}")


def is_vault(folder: Path) -> bool:
    return os.path.isdir(folder / _FOLDER)  # noqa: PTH112


class Vault:
    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def date_formats(self) -> list[str]:
        """Those in which it names daily notes and the like, in Moment.js's notation."""
        return list(filter(None, (self._setting(*one) for one in _DATE_FORMATS)))

    def is_template(self, path: Path) -> bool:
        """Whether a file or folder of the vault is named as a template in its settings, or lies in `Templates`."""
        parts = path.relative_to(self.root).as_posix().casefold().removesuffix(".md").split("/")
        folders = parts[:-1] if path.suffix else parts
        return "templates" in folders or any(parts[: len(one)] == one for one in self._templates)

    @cached_property
    def _templates(self) -> list[list[str]]:
        names = (self._setting(*one).casefold().strip("/").removesuffix(".md") for one in _TEMPLATES)
        return [name.split("/") for name in names if name]

    def _setting(self, file: str, *keys: str) -> str:
        """Empty if it is not set. Obsidian too takes a broken file for none."""
        with suppress(InvalidInput, ValueError, RecursionError, LookupError, TypeError):
            value = json.loads(read_text(self.root / _FOLDER / file))
            for key in keys:
                value = value[key]
            return value.strip() if isinstance(value, str) else ""
        return ""


def vault_at(folder: Path) -> Vault | None:
    """The one that the folder is, or lies in."""
    return next((Vault(one) for one in (folder, *folder.parents) if is_vault(one)), None)


def is_drawing(name: str, document: Document) -> bool:
    """Whether it is a drawing of the Excalidraw plugin, which keeps its shapes and images in a Markdown file."""
    return name.lower().endswith(".excalidraw.md") or "excalidraw-plugin" in document.front_matter.fields


def without_data(text: str, is_excalidraws: bool) -> str:
    """Less the shapes of drawings, and images that are pasted in as base64."""
    text = words_of_drawing(text) if is_excalidraws else text
    return _PASTED_IMAGE.sub("", _TLDRAW_DATA.sub("", text))


def words_of_drawing(body: str) -> str:
    """The note on the drawing's back, and then the texts on its canvas."""
    data = _DRAWING_DATA.search(body)
    back, rest = (body[: data.start()], body[data.start() :]) if data else (body, "")
    _, *parts = _DRAWING_PART.split(rest)
    texts = [text for heading, text in zip(parts[::2], parts[1::2], strict=True) if heading == "Text Elements"]
    shown = [_DRAWING_HINT.sub("", back), *(one for text in texts for one in _ELEMENT_ID.split(text))]
    return "\n\n".join(filter(None, map(str.strip, shown)))
