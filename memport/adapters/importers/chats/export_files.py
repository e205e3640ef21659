"""Finds the files of ChatGPT's or Claude's export, in folders, in zips and in the zips within those."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from attrs import Factory, define

from memport.adapters.importers.chats.export_json import FIX, ZIP_ERRORS, ExportFile
from memport.adapters.importers.chats.export_names import holds_contents, is_manifest, part_of, worth_opening
from memport.adapters.importers.chats.loose_json import objects_in, string
from memport.adapters.importers.reading import Reading
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput

_NOT_READ = "not the export's conversations, memories or projects"
# What a zip leaves when it is unzipped in place.
_UNZIPPED = {"conversations-000": "conversations.json", "memories-000": "memories", "projects-000": "projects"}
# Even an empty member takes memory to list.
_LEAST_MEMBER_BYTES = 4_096


def is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


def projects_beside(path: Path) -> list[ExportFile]:
    """They name the projects in a file of memories that is imported alone."""
    folder = path.absolute().parent
    folder = folder.parent if folder.name == "memories" else folder
    return [ExportFile.at(file) for file in (*folder.glob("projects.json"), *folder.glob("projects/*.json"))]


@define
class Export:
    """One walk through an export. It tells the reading of each file that it leaves."""

    _reading: Reading
    # The zips that a manifest lists, and the names of the files, folders and zips that were read.
    _listed: list[str] = Factory(list)
    _met: set[str] = Factory(set)
    # How many more bytes the present zip may unpack to.
    _room: int = 0

    def files(self, path: Path) -> Iterator[ExportFile]:
        """Each can be read until the next is asked for. The path is a folder, a manifest, a zip or one JSON file."""
        if path.is_dir():
            yield from self._among(path.iterdir())
        elif is_zip(path):
            yield from self._from_zip(path)
        elif is_manifest(ExportFile.at(path)):
            yield from self._from_manifest(path)
        else:
            yield ExportFile.at(path)
        for name in dict.fromkeys(self._listed):
            if holds_contents(name) and not self._met & {part_of(name), name, _UNZIPPED.get(part_of(name) or "")}:
                self._reading.leave(name, "in the manifest, but not downloaded to its folder")

    def _from_zip(self, path: Path) -> Iterator[ExportFile]:
        """One of Claude's zips stands for all that lie beside it."""
        others = [one for one in _parts_in(path.parent) if one != path] if part_of(path.name) else []
        if _copies_among([path, *others]):
            for other in others:
                self._reading.leave(other.name, "perhaps of another export: give each export a folder of its own")
        elif others:
            self._reading.notes.append(f"{path.name}: read with the export's other zips beside it")
            manifests = (one for one in path.parent.glob("*manifest*.json") if is_manifest(ExportFile.at(one)))
            yield from self._among([path, *others, *manifests])
            return
        yield from self._in_entry(path, path.name)

    def _from_manifest(self, path: Path) -> Iterator[ExportFile]:
        """Its links work once, and only in a browser. So what was downloaded beside it is read."""
        self._read_manifest(ExportFile.at(path))
        listed = set(map(part_of, self._listed))
        parts = [one for one in _parts_in(path.parent) if part_of(one.name) in listed]
        if copies := _copies_among(parts):
            raise InvalidInput(
                f"{' and '.join(copies)} both lie beside {path.name}, and may be of two exports. "
                "Move this export's zips to a folder of their own, and import that."
            )
        missing = listed - {part_of(one.name) for one in parts}
        unzipped = {name for part, name in _UNZIPPED.items() if part in missing}
        yield from self._among(
            {*parts, *(one for one in path.parent.iterdir() if one.name in {*unzipped, *self._listed})}
        )

    def _read_manifest(self, file: ExportFile) -> None:
        for manifest in objects_in(list(file.items())):
            self._listed += (string(one.get("filename")) for one in objects_in(manifest.get("data_files")))

    def _among(self, paths: Iterable[Path], above: str = "") -> Iterator[ExportFile]:
        # By stem, so that a second download comes after the first, and outranks it.
        ordered = sorted(paths, key=lambda one: (one.stem, one.name))
        entries = {above + one.name + "/" * one.is_dir(): one for one in ordered}
        wanted = worth_opening(entries, any_zip=not above)
        for name, entry in entries.items():
            # A link could lead round in a circle, and opening a pipe would wait for ever.
            if name in wanted and above.count("/") <= limits.ZIP_DEPTH and (entry.is_file() or entry.is_dir()):
                yield from self._in_entry(entry, name)
            elif entry.is_file() and is_manifest(ExportFile.at(entry)):
                self._read_manifest(ExportFile.at(entry, name))
            else:
                self._reading.leave(name, _NOT_READ)

    def _in_entry(self, path: Path, name: str) -> Iterator[ExportFile]:
        self._meet(name)
        if path.is_dir():
            yield from self._among(path.iterdir(), name)
        elif name.lower().endswith(".json"):
            yield ExportFile.at(path, name)
        else:
            self._room = max(limits.BUNDLE_BYTES, limits.ZIP_RATIO * path.stat().st_size)
            with path.open("rb") as file:
                yield from self._in_zip(file, name, 1)

    def _in_zip(self, file: IO[bytes], name: str, depth: int) -> Iterator[ExportFile]:
        try:
            archive = zipfile.ZipFile(file)
        except (*ZIP_ERRORS, ValueError):
            raise InvalidInput(f"{name} is a damaged or unfinished zip. {FIX}") from None
        with archive:
            members = {one.filename.replace("\\", "/"): one for one in archive.infolist()}
            members = {path: members[path] for path in sorted(members) if not path.endswith("/")}
            wanted = worth_opening(members)
            self._take_room(name, len(members) * _LEAST_MEMBER_BYTES + sum(members[one].file_size for one in wanted))
            for path, member in members.items():
                inner = ExportFile(f"{name}/{path}", partial(archive.open, member))
                if path in wanted:
                    yield from self._in_member(inner, depth)
                elif member.file_size < limits.TEXT_CHARS and is_manifest(inner):
                    self._read_manifest(inner)
                else:
                    self._reading.leave(path, _NOT_READ)

    def _in_member(self, member: ExportFile, depth: int) -> Iterator[ExportFile]:
        self._meet(member.name)
        if member.name.lower().endswith(".json"):
            yield member
        elif depth == limits.ZIP_DEPTH:
            self._reading.leave(member.name, f"more than {limits.ZIP_DEPTH} zips deep: unzip the outer one")
        else:
            # A zip is read from its end, and each step back in a packed member unpacks it again from its start.
            with tempfile.TemporaryFile() as copy:
                try:
                    with member.open() as packed:
                        shutil.copyfileobj(packed, copy)
                except ZIP_ERRORS as error:
                    raise InvalidInput(f"{member.name} cannot be unzipped ({error}). {FIX}") from None
                except OSError as error:
                    raise InvalidInput(f"Cannot unzip {member.name} to a temporary file: {error.strerror}.") from None
                yield from self._in_zip(copy, member.name, depth + 1)

    def _take_room(self, name: str, size: int) -> None:
        """zipfile stops a member at its declared size, so this comes before any is unpacked."""
        self._room -= size
        if self._room < 0:
            raise InvalidInput(
                f"{name} unpacks to over {limits.BUNDLE_BYTES // 2**20:,} MB and over {limits.ZIP_RATIO} times the "
                "size of the zip. If it is a real export, unzip it and import the folder."
            )

    def _meet(self, path: str) -> None:
        """Inside a part, conversations.json says nothing of the first part."""
        names = path.split("/")
        self._met.update([*filter(None, map(part_of, names))] or names)


def _parts_in(folder: Path) -> list[Path]:
    """Claude's zips, and the folders of those that are only there unzipped."""
    parts = {one.name: one for one in sorted(folder.iterdir()) if part_of(one.name)}
    return [one for name, one in parts.items() if f"{name}.zip" not in parts]


def _copies_among(parts: list[Path]) -> tuple[str, str] | None:
    """Two downloads of one name."""
    first: dict[str | None, str] = {}
    for one in parts:
        if (other := first.setdefault(part_of(one.name), one.name)) != one.name:
            return other, one.name
    return None
