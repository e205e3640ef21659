"""Finds the importer for a file or folder, and has it read."""

import os
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from attrs import frozen

from memport.adapters.files import Buffer, read_utf8
from memport.adapters.formats.bundle_reader import read_bundle
from memport.adapters.formats.bundle_rows import loosened
from memport.adapters.formats.markdown_folder import MARKDOWN_SUFFIXES, read_markdown
from memport.adapters.formats.memory_service import read_memory_service
from memport.adapters.formats.reading import Reading
from memport.adapters.formats.reference_server import read_reference_server
from memport.domain.model.errors import InvalidInput


class Source:
    """What an import was given: a path, or the bytes of an upload. It is read and parsed once, when first asked."""

    def __init__(self, name: str, path: Path | None = None, uploaded: Buffer = b"") -> None:
        self.name = name
        self.path = path
        self._uploaded = uploaded
        self.json_problem: str | None = None

    @cached_property
    def data(self) -> Buffer:
        return read_utf8(self.path) if self.path else self._uploaded

    @cached_property
    def document(self) -> dict[str, Any]:
        """The members of its JSON object, undecoded and by loose key. Empty if it is not one."""
        try:
            return loosened(msgspec.json.decode(self.data, type=dict[str, msgspec.Raw]))
        except (ValueError, RecursionError) as error:
            self.json_problem = str(error)
            return {}


@frozen
class Importer:
    description: str
    recognises: Callable[[Source], bool]
    # Also takes the time now, which dates what has no date of its own.
    read: Callable[[Source, str], Reading]


def is_markdown(path: Path) -> bool:
    return os.path.isdir(path) or (path.suffix.lower() in MARKDOWN_SUFFIXES and os.path.isfile(path))  # noqa: PTH112, PTH113


def _is_reference_server_file(source: Source) -> bool:
    if source.document or not source.json_problem:
        return "type" in source.document
    first = re.match(rb"\s*(\{[^\r\n]*)", source.data[:10_000_000])
    return bool(first and b"formatVersion" not in first[1] and re.search(rb'"type"\s*:', first[1], re.IGNORECASE))


# The first that recognises a source reads it.
IMPORTERS = [
    Importer(
        "Markdown ADRs or skills",
        lambda source: source.path is not None and is_markdown(source.path),
        lambda source, now: read_markdown(source.path or Path(), now),
    ),
    Importer(
        "a bundle",
        lambda source: "formatversion" in source.document,
        lambda source, now: read_bundle(source.document, now),
    ),
    Importer(
        "an mcp-memory-service export",
        lambda source: {"exportmetadata", "memories"} <= source.document.keys(),
        lambda source, now: read_memory_service(source.data, source.document["memories"], source.name, now),
    ),
    Importer(
        "the reference memory server's JSONL",
        _is_reference_server_file,
        lambda source, now: read_reference_server(source.data, source.name, now),
    ),
]


def read_path(path: Path, now: str) -> Reading:
    # pathlib raises for a name that is too long or an unknown user, where os.path just finds no file.
    path = Path(os.path.expanduser(path))  # noqa: PTH111
    return _read(Source(path.name, path), now)


def read_upload(data: Buffer, name: str, now: str) -> Reading:
    return _read(Source(name, uploaded=data), now)


def _read(source: Source, now: str) -> Reading:
    for importer in IMPORTERS:
        if importer.recognises(source):
            return importer.read(source, now)
    *others, last = (importer.description for importer in IMPORTERS)
    known = f"Import reads {', '.join(others)}, or {last}."
    if source.json_problem is None:
        raise InvalidInput(f"{source.name} has no formatVersion. {known}", code="unknown_format")
    byte = re.search(r"\(byte (\d+)\)", source.json_problem)
    end = int(byte[1]) if byte else len(source.data) if "truncated" in source.json_problem else 0
    line = source.data.count(b"\n", 0, end) + 1
    raise InvalidInput(
        f"{source.name}:{line}: this is not a whole JSON object ({source.json_problem}). {known}", code="unknown_format"
    )
