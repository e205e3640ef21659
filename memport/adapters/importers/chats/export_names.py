"""What the files of ChatGPT's and Claude's exports are called."""

import re
from collections.abc import Collection

from memport.adapters.importers.chats.export_json import ExportFile

_CONTENTS = "conversations|memories|projects"
# Shards are numbered, as are a browser's second downloads.
_NUMBERS = r"(?:[-_ ]?\(?\d{1,9}\)?){0,2}"
_FILE = re.compile(rf"(?:^|/)({_CONTENTS}){_NUMBERS}(?:/[^./][^/]*)?\.json$", re.IGNORECASE)
# Claude's export has a zip, or a few, for each kind of contents.
_PART = re.compile(
    rf"((?:{_CONTENTS}|design_chats|feedback|frames|light_metadata)-\d{{3}})(?: ?\(\d+\)| \d+)?(?:\.zip)?"
)
# After Claude's come its older zips, and the folder and zips in the export of OpenAI's privacy portal.
_HOLDER = re.compile(
    rf"(?:{_CONTENTS})(?:-\d{{3}}\b.*)?|data-.*-batch-\d.*|user online activity|conversations_.*chatgpt.*",
    re.IGNORECASE,
)
_MANIFEST_START = re.compile(r'\s*\{.*"data_files"\s*:\s*\[.*"export_url"', re.DOTALL)
_MANIFEST_CHARS = 4_096


def contents_of(path: str) -> str | None:
    """Which of conversations, memories and projects a JSON file holds. Claude's artifacts may have any name."""
    found = _FILE.search(path.rpartition("/")[2]) or _FILE.search(path)
    return found[1].lower() if found and "/artifacts/" not in f"/{path}" else None


def part_of(name: str) -> str | None:
    """The name that Claude gave a zip, from that of its download or of the folder that it was unzipped to."""
    found = _PART.fullmatch(name)
    return found[1] if found else None


def holds_contents(path: str) -> bool:
    """Whether a zip or a folder is named as one that has conversations, memories or projects in it."""
    return bool(_HOLDER.fullmatch(path.rstrip("/").rpartition("/")[2].removesuffix(".zip")))


def is_manifest(file: ExportFile) -> bool:
    return file.name.lower().endswith(".json") and bool(_MANIFEST_START.match(file.head(_MANIFEST_CHARS)))


def worth_opening(paths: Collection[str], *, any_zip: bool = True) -> set[str]:
    """A folder's path ends in a slash. A zip of another name is an attachment, unless nothing else is an export's."""
    holders = {path for path in paths if path.lower().endswith((".zip", "/")) and "/._" not in f"/{path}"}
    named = {path for path in paths if contents_of(path) or (path in holders and holds_contents(path))}
    return named or {path for path in holders if any_zip and not path.endswith("/")}
