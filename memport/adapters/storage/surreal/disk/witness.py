"""What the store has acknowledged, kept outside the engine's files.

The file's first line is a seal of the engine's files, and each further line notes a commit. Every line is JSON
with a checksum. This is a stored format.

The witness may know too little, after a power cut or on a full disk, and never too much: so it needs no sync of its
own at a commit, and raises no false alarm.
"""

import json
import logging
import os
import time
import uuid
import zlib
from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, Self

from attrs import Factory, asdict, astuple, define, frozen

from memport.adapters.storage.surreal.database import Place
from memport.adapters.storage.surreal.disk import formats
from memport.adapters.storage.surreal.disk.checksums import FileSum

log = logging.getLogger("memport")

NAME = "memport.witness"


@frozen
class Acknowledged:
    place: Place
    revision: int
    seconds: int
    # How many records each write-ahead log durably held by then, by its number.
    log_records: dict[int, int]


@define
class Seal:
    store_id: str = Factory(lambda: uuid.uuid4().hex)
    serial: int = 0
    manifest: bytes = b""
    # The tables and value logs, by name.
    files: dict[str, FileSum] = Factory(dict)
    # Each place's latest commit, and the commits that are only in a write-ahead log.
    commits: list[Acknowledged] = Factory(list)


class Witness:
    def __init__(self, directory: Path, spare: Path | None, seal: Seal) -> None:
        self._directory = directory
        # A copy of the seal outside the store's folder, which notices the loss of the whole folder.
        self.spare = spare
        self.seal = seal
        self.is_rolled_back = False
        self._file: BinaryIO | None = None
        # By a log's number: how many records it holds, and where they end.
        self._counted: dict[int, tuple[int, int]] = {}

    @classmethod
    def load(cls, directory: Path, spare: Path | None) -> Self:
        """A store that has no witness, such as one from 1.0.0, gets one that knows nothing."""
        own, other = _read(directory / NAME), spare and _read(spare)
        exists = (directory / NAME).exists()
        if own is None and exists:
            log.warning("%s is damaged, and is written anew.", directory / NAME)
        if own is None and not exists and (directory / formats.MANIFEST).exists():
            # Another store may have been put here, of which the spare knows nothing.
            other = None
        is_rolled_back = bool(own and other and own.store_id == other.store_id and own.serial < other.serial)
        witness = cls(directory, spare, (other if is_rolled_back else own or other) or Seal())
        witness.is_rolled_back = is_rolled_back
        return witness

    @property
    def revisions(self) -> dict[Place, int]:
        revisions: dict[Place, int] = {}
        for commit in self.seal.commits:
            revisions[commit.place] = max(commit.revision, revisions.get(commit.place, 0))
        return revisions

    def note(self, place: Place, revision: int, unfinished: int) -> None:
        """Notes a durable commit. Each of `unfinished` other requests may have logged a record that is not durable."""
        with suppress(OSError):
            counts = {number: self._count(number) - unfinished for number in formats.numbers_in(self._directory, "wal")}
            self.seal.commits.append(Acknowledged(place, revision, int(time.time()), counts))
            self._file = self._file or (self._directory / NAME).open("ab", buffering=0)
            self._file.write(b"\n" + _line(astuple(self.seal.commits[-1])))

    def _count(self, number: int) -> int:
        count, end = self._counted.get(number, (0, 0))
        with (self._directory / formats.file_name("wal", number)).open("rb", buffering=0) as file:
            more, end = formats.count_log_records(file, end)
        self._counted[number] = count + more, end
        return count + more

    def renew(self) -> None:
        """Seals the engine's files as they are now. Call it only once they have passed inspection."""
        self.close()
        # A table can vanish under a compaction, or the disk be full. The old seal then still holds.
        with suppress(OSError):
            data = (self._directory / formats.MANIFEST).read_bytes()
            manifest = formats.Manifest.parse(data)
            if manifest is None or (data == self.seal.manifest and _read(self._directory / NAME)):
                return
            names = [formats.file_name("sstables", table) for table in manifest.tables]
            names += [formats.file_name("vlog", number) for number in formats.numbers_in(self._directory, "vlog")]
            files = {name: self.seal.files.get(name, FileSum()).extended(self._directory / name) for name in names}
            latest = self.revisions
            commits = [
                commit
                for commit in self.seal.commits
                if commit.revision == latest[commit.place] or max(commit.log_records, default=-1) >= manifest.first_log
            ]
            seal = Seal(self.seal.store_id, self.seal.serial + 1, data, files, commits)
            _write(self._directory / NAME, seal)
            self.seal = seal
            if self.spare:
                _write(self.spare, seal)

    def take_over_from(self, earlier: "Witness") -> None:
        """For a closed copy of the earlier one's store, so that the spare goes on knowing it."""
        commits = [Acknowledged(place, revision, int(time.time()), {}) for place, revision in earlier.revisions.items()]
        self.seal = Seal(earlier.seal.store_id, earlier.seal.serial, b"", self.seal.files, commits)
        self.renew()

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._file, self._counted = None, {}


def _line(value: object) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
    return b"%08x %b" % (zlib.crc32(text), text)


def _parse(line: bytes) -> Any:
    """The line's value, or None if its checksum is wrong."""
    return json.loads(line[9:]) if line[9:] and line[:9] == b"%08x " % zlib.crc32(line[9:]) else None


def _read(path: Path) -> Seal | None:
    try:
        seal, *later = map(_parse, path.read_bytes().split(b"\n"))
        files = {name: FileSum(file["size"], tuple(file["crcs"])) for name, file in seal["files"].items()}
        commits = [
            Acknowledged(tuple(place), revision, seconds, {int(number): count for number, count in counts.items()})
            for place, revision, seconds, counts in [*seal["commits"], *filter(None, later)]
        ]
        return Seal(seal["store_id"], seal["serial"], b64decode(seal["manifest"]), files, commits)
    except (OSError, ValueError, TypeError, KeyError):
        return None


def _write(path: Path, seal: Seal) -> None:
    fields = asdict(seal) | {"manifest": b64encode(seal.manifest).decode(), "commits": list(map(astuple, seal.commits))}
    draft = path.with_name(f"{path.name}.part")
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(_line(fields))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
