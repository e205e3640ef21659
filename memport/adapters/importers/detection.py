"""Finds the importer for a file or folder, and has it read."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from attrs import frozen

from memport.adapters.formats.bundle_rows import loosened
from memport.adapters.importers.adrs_and_skills import read_markdown
from memport.adapters.importers.bundle import read_bundle
from memport.adapters.importers.chats.reader import read_chats
from memport.adapters.importers.chats.recognition import is_chats
from memport.adapters.importers.homes import Homes
from memport.adapters.importers.memory_service import read_memory_service
from memport.adapters.importers.project.reader import read_project
from memport.adapters.importers.project.survey import Survey, survey
from memport.adapters.importers.project.tree import Role
from memport.adapters.importers.reading import Reading
from memport.adapters.importers.reference_server import read_reference_server
from memport.adapters.secrets.masker import MASKER
from memport.adapters.system.text import Buffer, read_bytes, to_utf8
from memport.domain.model.errors import InvalidInput, quoted
from memport.ports import Adr, Skill, codec


class Source:
    """What an import was given: a path, or the bytes of an upload. It is read and parsed once, when first asked."""

    def __init__(
        self,
        name: str,
        path: Path | None = None,
        uploaded: Buffer = b"",
        data_dir: Path | None = None,
        exclude: Sequence[str] = (),
    ) -> None:
        self.name = name
        self.path = path
        self.homes = Homes(data_dir)
        self.exclude = exclude
        self._uploaded = uploaded
        self.json_problem: str | None = None

    @cached_property
    def data(self) -> Buffer:
        return to_utf8(read_bytes(self.path) if self.path else self._uploaded, self.name)

    @cached_property
    def document(self) -> dict[str, Any]:
        """The members of its JSON object, unparsed and by loose key. Empty if it is not one."""
        try:
            return loosened(codec.members_of(self.data))
        except (ValueError, RecursionError) as error:
            self.json_problem = str(error)
            return {}

    @cached_property
    def markdown(self) -> Survey:
        """What it looks like, if it is a folder or a Markdown file."""
        return survey(self.path, self.exclude) if self.path else Survey()

    @property
    def local_path(self) -> Path:
        """For an importer that `reads_on_client`, which is never given an upload."""
        assert self.path is not None
        return self.path


@frozen
class Importer:
    # What a user calls it, to settle doubt.
    name: str
    description: str
    recognises: Callable[[Source], bool]
    # Also takes the time now, which dates what has no date of its own.
    read: Callable[[Source, str], Reading]
    # Whether it needs a path. A daemon is then sent its reading, as a bundle, and not the file.
    reads_on_client: bool = False


def _is_reference_server_file(source: Source) -> bool:
    if source.document or not source.json_problem:
        return "type" in source.document
    first = re.match(rb"\s*(\{[^\r\n]*)", source.data[:10_000_000])
    return bool(first and b"formatVersion" not in first[1] and re.search(rb'"type"\s*:', first[1], re.IGNORECASE))


def _read_chats(source: Source, now: str) -> Reading:
    if source.exclude:
        raise InvalidInput("is for Markdown, but these are chats. Name only the wanted ones.", field="exclude")
    return read_chats(source.local_path, now, source.homes)


def _read_adrs_and_skills(source: Source, now: str) -> Reading:
    others = source.markdown.other_files
    try:
        reading = read_markdown(source.local_path, now, source.homes, source.exclude)
    except InvalidInput as error:
        if others and error.facts.get("nothing_found"):
            raise InvalidInput(f"{error}\nIf these are notes, import them as notes.") from None
        raise
    if others:
        reading.notes.append(f"{source.name}: to read its other Markdown too, import it as a repository")
    return reading


def _of_markdown(name: str, description: str, read: Callable[[Path, str, Homes, Sequence[str]], Reading]) -> Importer:
    """The importer of what the survey calls by that name."""
    return Importer(
        name,
        description,
        lambda source: source.markdown.kind == name,
        lambda source, now: read(source.local_path, now, source.homes, source.exclude),
        reads_on_client=True,
    )


# The first that recognises a source reads it. Those that read on the client come first, and do not load the file.
IMPORTERS = [
    Importer(
        "chats",
        "chat transcripts and exports",
        lambda source: is_chats(source.local_path),
        _read_chats,
        reads_on_client=True,
    ),
    _of_markdown("instructions", "instruction files", partial(read_project, only=Role.RULES)),
    _of_markdown("repository", "a repository", read_project),
    _of_markdown("notes", "Markdown notes", partial(read_project, only=Role.NOTE)),
    Importer(
        "markdown",
        "Markdown ADRs or skills",
        lambda source: source.markdown.kind == "markdown",
        _read_adrs_and_skills,
        reads_on_client=True,
    ),
    # These two only narrow the one above, so they are used by name alone.
    _of_markdown("adrs", "", partial(read_markdown, only=Adr.kind)),
    _of_markdown("skills", "", partial(read_markdown, only=Skill.kind)),
    Importer(
        "bundle",
        "a bundle",
        lambda source: "formatversion" in source.document,
        lambda source, now: read_bundle(source.document, now),
    ),
    Importer(
        "mcp-memory-service",
        "an mcp-memory-service export",
        lambda source: {"exportmetadata", "memories"} <= source.document.keys(),
        lambda source, now: read_memory_service(source.data, source.document["memories"], source.name, now),
    ),
    Importer(
        "server-memory",
        "the reference memory server's JSONL",
        _is_reference_server_file,
        lambda source, now: read_reference_server(source.data, source.name, now),
    ),
]


def read_path(
    path: Path, now: str, kind: str | None = None, data_dir: Path | None = None, exclude: Sequence[str] = ()
) -> Reading:
    """The data directory remembers what this machine's clones were called before."""
    return _finished(_read(_at(path, data_dir, exclude), now, kind))


def read_upload(data: Buffer, name: str, now: str, kind: str | None = None) -> Reading:
    return _finished(_read(Source(name, uploaded=data), now, kind))


def read_for_upload(
    path: Path, now: str, kind: str | None = None, data_dir: Path | None = None, exclude: Sequence[str] = ()
) -> Reading | None:
    """The reading that a client sends to a daemon, or None if it should send the file as it is."""
    source = _at(path, data_dir, exclude)
    for importer in IMPORTERS if kind is None else [_named(kind, source)]:
        if importer.reads_on_client and (kind or importer.recognises(source)):
            return _finished(importer.read(source, now))
    return None


def _at(path: Path, data_dir: Path | None, exclude: Sequence[str]) -> Source:
    # pathlib raises for a name that is too long or an unknown user, where os.path just finds no file.
    path = Path(os.path.expanduser(path))  # noqa: PTH111
    return Source(path.name or str(path), path, data_dir=data_dir, exclude=exclude)


def _named(kind: str, source: Source) -> Importer:
    """The importer of that name, if it can be given the source."""
    importer = next((one for one in IMPORTERS if one.name == kind.strip().lower()), None)
    if importer is None:
        names = ", ".join(one.name for one in IMPORTERS)
        raise InvalidInput(f"must be one of {names}, not {quoted(kind)}.", code="bad_argument", field="kind")
    if source.path is None:
        if importer.reads_on_client:
            raise _unfitting(f"cannot be {importer.name} for an upload, since that is read from a path")
    elif not os.path.exists(source.path):  # noqa: PTH110
        raise InvalidInput(f"There is no file at {quoted(str(source.path), 300)}. Check the path.")
    elif source.path.is_dir() and not importer.reads_on_client:
        raise _unfitting(f"is {importer.name}, which is one file, but {source.name} is a folder")
    return importer


def _unfitting(problem: str) -> InvalidInput:
    return InvalidInput(f"{problem}. Name another kind, or none.", code="unknown_format", field="kind")


def _finished(reading: Reading) -> Reading:
    """Every import passes here, on the machine that reads it. Only a library's own export is carried as it is."""
    reading.note_files_left()
    if not reading.snapshot.is_export:
        reading.mask(MASKER)
    return reading


def read_document(document: Mapping[str, Any], now: str) -> Reading:
    """A bundle that is parsed already."""
    return _finished(read_bundle(document, now))


def _read(source: Source, now: str, kind: str | None) -> Reading:
    named = None if kind is None else _named(kind, source)
    if named and named.reads_on_client:
        return named.read(source, now)
    for importer in [named] if named else IMPORTERS:
        if (source.path or not importer.reads_on_client) and importer.recognises(source):
            return importer.read(source, now)
    if named:
        why = f" ({source.json_problem})" if source.json_problem else ""
        raise _unfitting(f"is {named.name}, but {source.name} is not {named.description}{why}")
    *others, last = (importer.description for importer in IMPORTERS if importer.description)
    known = f"Import reads {', '.join(others)}, or {last}."
    if source.json_problem is None:
        raise InvalidInput(f"{source.name} has no formatVersion. {known}", code="unknown_format")
    byte = re.search(r"\(byte (\d+)\)", source.json_problem)
    end = int(byte[1]) if byte else len(source.data) if "truncated" in source.json_problem else 0
    line = source.data.count(b"\n", 0, end) + 1
    raise InvalidInput(
        f"{source.name}:{line}: this is not a whole JSON object ({source.json_problem}). {known}", code="unknown_format"
    )
