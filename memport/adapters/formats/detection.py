"""Tells what kind of file or folder an import was given, and reads it."""

import os
import re
from pathlib import Path

import msgspec

from memport.adapters.files import Buffer, read_utf8
from memport.adapters.formats.bundle_reader import read_bundle
from memport.adapters.formats.bundle_rows import loosened
from memport.adapters.formats.markdown_folder import MARKDOWN_SUFFIXES, read_markdown
from memport.adapters.formats.memory_service import read_memory_service
from memport.adapters.formats.reading import Reading
from memport.adapters.formats.reference_server import read_reference_server
from memport.domain.model.errors import InvalidInput

_KNOWN = "a bundle, the reference memory server's JSONL, an mcp-memory-service export, or Markdown ADRs or skills"


def is_markdown(path: Path) -> bool:
    return os.path.isdir(path) or (path.suffix.lower() in MARKDOWN_SUFFIXES and os.path.isfile(path))  # noqa: PTH112, PTH113


def read_path(path: Path, now: str) -> Reading:
    # pathlib raises for a name that is too long or an unknown user, where os.path just finds no file.
    path = Path(os.path.expanduser(path))  # noqa: PTH111
    return read_markdown(path, now) if is_markdown(path) else read_json(read_utf8(path), path.name, now)


def read_json(data: Buffer, name: str, now: str) -> Reading:
    try:
        document = loosened(msgspec.json.decode(data, type=dict[str, msgspec.Raw]))
    except (ValueError, RecursionError) as error:
        if _starts_as_jsonl(data):
            return read_reference_server(data, name, now)
        byte = re.search(r"\(byte (\d+)\)", str(error))
        line = data.count(b"\n", 0, int(byte[1]) if byte else len(data) if "truncated" in str(error) else 0) + 1
        raise InvalidInput(
            f"{name}:{line}: this is not a whole JSON object ({error}). Import reads {_KNOWN}."
        ) from None
    if "formatversion" in document:
        return read_bundle(document, now)
    if "exportmetadata" in document and "memories" in document:
        return read_memory_service(data, document["memories"], name, now)
    if "type" in document:
        return read_reference_server(data, name, now)
    raise InvalidInput(f"{name} has no formatVersion. Import reads {_KNOWN}.")


def _starts_as_jsonl(data: Buffer) -> bool:
    first = re.match(rb"\s*(\{[^\r\n]*)", data[:10_000_000])
    return (
        first is not None
        and b"formatVersion" not in first[1]
        and re.search(rb'"type"\s*:', first[1], re.IGNORECASE) is not None
    )
