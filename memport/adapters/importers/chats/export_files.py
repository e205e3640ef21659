"""Finds the files of ChatGPT's or Claude's export, in a zip or a folder, and streams the list that each holds."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

import ijson
from attrs import frozen

from memport.adapters.system.text import as_text
from memport.domain.model.errors import InvalidInput

# Shards are numbered, as are a browser's second downloads.
_NAME = re.compile(r"(?:conversations|memories)(?:[-_ ]\(?\d+\)?)?\.json", re.IGNORECASE)
# RuntimeError is how zipfile says that a member is encrypted, or packed in a way that it lacks.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
# A browser that cuts a text within an emoji leaves half of its escape. Group 1 is what only looks like that.
_HALF_PAIR = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)
_PAIR_CHARS = 12
_FIX = "Download or copy it again. Nothing was imported."


@frozen
class ExportFile:
    name: str
    open: Callable[[], IO[bytes]]

    def items(self, prefix: str = "item") -> Iterator[object]:
        """The members of its list, one in memory at a time. With an empty prefix, the whole of it."""
        count = 0
        try:
            with self.open() as file, as_text(file, "strict") as text:
                for item in ijson.items(_Utf8(text), prefix):
                    count += 1
                    yield item
        except UnicodeError:
            raise InvalidInput(f"{self.name} is neither UTF-8 nor UTF-16. {_FIX}") from None
        except (ijson.JSONError, ArithmeticError, ValueError) as error:
            # The parser's own message quotes the text, which may hold a secret.
            problem = "ends too soon" if "EOF" in str(error).partition("\n")[0] else "is not valid JSON"
            raise InvalidInput(f"{self.name} {problem}, after {count:,} whole entries. {_FIX}") from None
        except _ZIP_ERRORS as error:
            raise InvalidInput(f"{self.name} cannot be unzipped ({error}). {_FIX}") from None
        except OSError as error:
            raise InvalidInput(f"Cannot read {self.name}: {error.strerror or error}.") from None


@frozen
class Export:
    # Of conversations and of memories.
    files: list[ExportFile]
    # They name the projects that Claude has memories of.
    projects: list[ExportFile]


@frozen
class _Utf8:
    """The parser takes UTF-8 alone, with no byte order mark and no half of a surrogate pair."""

    text: IO[str]

    def read(self, size: int) -> bytes:
        pieces = [self.text.read(size)]
        # No escape may be cut in two.
        while "\\" in pieces[-1][-_PAIR_CHARS:]:
            pieces.append(self.text.read(8 * _PAIR_CHARS))
        text = "".join(pieces)
        return (_HALF_PAIR.sub(r"\1", text) if "\\ud" in text or "\\uD" in text else text).encode()


def is_export_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


@contextmanager
def open_export(path: Path) -> Iterator[Export]:
    """The path is a zip, a folder, or one file of an export under any name."""
    if path.is_dir():
        yield Export([_on_disk(file) for file in sorted(path.iterdir()) if is_export_name(file.name)], _projects(path))
    elif is_zip(path):
        try:
            archive = zipfile.ZipFile(path)
        except (*_ZIP_ERRORS, ValueError):
            raise InvalidInput(f"{path.name} is a damaged or unfinished zip. {_FIX}") from None
        with archive:
            members = {
                name: ExportFile(f"{path.name}/{name}", partial(archive.open, name))
                for name in sorted(archive.namelist())
            }
            yield Export(
                [file for name, file in members.items() if is_export_name(re.split(r"[/\\]", name)[-1])],
                [file for name, file in members.items() if re.search(r"(?:^|/)projects(?:/[^./]+)?\.json$", name)],
            )
    else:
        yield Export([_on_disk(path)], _projects(path.parent))


def _projects(folder: Path) -> list[ExportFile]:
    return [_on_disk(file) for file in (*folder.glob("projects.json"), *folder.glob("projects/*.json"))]


def _on_disk(path: Path) -> ExportFile:
    return ExportFile(path.name, lambda: path.open("rb"))
