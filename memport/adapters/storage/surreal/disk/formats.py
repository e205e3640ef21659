"""As much of SurrealKV 0.21's file formats as it takes to tell damage from a crash. Numbers are big-endian."""

import os
import re
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Self

from attrs import frozen

MANIFEST = f"manifest/{0:020}.manifest"
# Each kind of numbered file, by its folder.
_SUFFIXES = {"sstables": "sst", "vlog": "vlog", "wal": "wal"}
FOLDERS = ("manifest", *_SUFFIXES)

Bytes = bytes | bytearray


def file_name(folder: str, number: int) -> str:
    return f"{folder}/{number:020}.{_SUFFIXES[folder]}"


def numbers_in(directory: Path, folder: str) -> list[int]:
    try:
        names = os.listdir(directory / folder)  # noqa: PTH208  Runs at every commit, and is faster.
    except (FileNotFoundError, NotADirectoryError):
        return []
    return sorted(int(name[:20]) for name in names if name[:20].isdecimal() and name[21:] == _SUFFIXES[folder])


def content(path: Path) -> bytes:
    """A missing file has none. It is not mapped into memory, since a bad sector would then kill the process."""
    return path.read_bytes() if path.is_file() else b""


@frozen
class Manifest:
    """Lists the tables. It has no checksum."""

    next_table: int
    # Write-ahead logs before this one are in the tables already.
    first_log: int
    last_sequence: int
    levels: list[list[int]]

    @property
    def tables(self) -> list[int]:
        return [table for level in self.levels for table in level]

    @classmethod
    def parse(cls, data: bytes) -> Self | None:
        with suppress(struct.error):
            _, next_table, first_log, last_sequence, depth = struct.unpack_from(">HQQQB", data)
            levels, offset = [], 27
            for _ in range(depth):
                (count,) = struct.unpack_from(">I", data, offset)
                levels.append(list(struct.unpack_from(f">{count}Q", data, offset + 4)))
                offset += 4 + 8 * count
            manifest = cls(next_table, first_log, last_sequence, levels)
            if manifest.encode() == data and len(set(manifest.tables)) == len(manifest.tables):
                return manifest
        return None

    def encode(self) -> bytes:
        header = struct.pack(">HQQQB", 1, self.next_table, self.first_log, self.last_sequence, len(self.levels))
        levels = (struct.pack(f">I{len(level)}Q", len(level), *level) for level in self.levels)
        return header + b"".join(levels) + bytes(4)


# A write-ahead log holds one record for each transaction, in fragments that do not cross a block's end.
_BLOCK = 32 * 1024
FRAGMENT_HEADER = struct.Struct(">IHB")
_WHOLE, _FIRST, _MIDDLE, _LAST = range(1, 5)
_FRAGMENT_TYPE = re.compile(b"[\x01-\x04]")


def after_padding(offset: int) -> int:
    room = -offset % _BLOCK
    return offset + room if room < FRAGMENT_HEADER.size else offset


def count_log_records(file: BinaryIO, offset: int) -> tuple[int, int]:
    """How many records are complete from that offset on, and where the last of them ends. It checks nothing."""
    count, end, size = 0, offset, os.fstat(file.fileno()).st_size
    while (offset := after_padding(offset)) + FRAGMENT_HEADER.size <= size:
        file.seek(offset)
        _, length, part = FRAGMENT_HEADER.unpack(file.read(FRAGMENT_HEADER.size))
        offset += FRAGMENT_HEADER.size + length
        if offset <= size and part in (_WHOLE, _LAST):
            count, end = count + 1, offset
    return count, end


def fragment_at(log: Bytes, offset: int) -> tuple[int, bytes] | None:
    """Its type and payload, if a fragment with the right checksum starts there."""
    start = offset + FRAGMENT_HEADER.size
    if start > len(log):
        return None
    crc, length, part = FRAGMENT_HEADER.unpack_from(log, offset)
    if not _WHOLE <= part <= _LAST or offset % _BLOCK + FRAGMENT_HEADER.size + length > _BLOCK:
        return None
    return (part, bytes(log[start : start + length])) if zlib.crc32(log[start - 1 : start + length]) == crc else None


@frozen
class LogRecord:
    payload: bytes
    end: int
    # Whether bytes that could not be read come before it. The engine drops such a record, and all that follow.
    follows_damage: bool


def log_records(log: Bytes) -> Iterator[LogRecord]:
    """Every record that is intact, even after one that is not."""
    offset, damaged = 0, False
    parts: list[bytes] = []
    while (offset := after_padding(offset)) < len(log):
        if (fragment := fragment_at(log, offset)) is None:
            candidate = _FRAGMENT_TYPE.search(log, offset + FRAGMENT_HEADER.size)
            offset = candidate.end() - FRAGMENT_HEADER.size if candidate else len(log)
            parts, damaged = [], True
            continue
        part, payload = fragment
        offset += FRAGMENT_HEADER.size + len(payload)
        if part in (_WHOLE, _FIRST):
            parts = [payload]
        elif parts:
            parts.append(payload)
        if parts and part in (_WHOLE, _LAST):
            yield LogRecord(b"".join(parts), offset, damaged)
            parts = []


def write_log(file: BinaryIO, payloads: Iterable[bytes]) -> None:
    for payload in payloads:
        done = 0
        while done < len(payload):
            file.write(bytes(after_padding(file.tell()) - file.tell()))
            piece = payload[done : done + _BLOCK - file.tell() % _BLOCK - FRAGMENT_HEADER.size]
            is_first, done = not done, done + len(piece)
            part = ((_MIDDLE, _LAST), (_FIRST, _WHOLE))[is_first][done == len(payload)]
            file.write(FRAGMENT_HEADER.pack(zlib.crc32(bytes([part]) + piece), len(piece), part) + piece)


# A value log holds the values over 4 kB: two lengths, the key, the value, and a checksum that the engine never checks.
VALUES_START = 31
_VALUE_HEADER = struct.Struct(">II")
_KEY_START = re.compile(rb"/[*!]")
_RECORD_KEY = re.compile(rb"/\*.{4}\*.{4}\*([a-z_]+)\0\*\x03([a-z0-9_:]+)\0", re.DOTALL)


def value_log_header(number: int) -> bytes:
    return struct.pack(">4sHIQQBI", b"VLOG", 1, number, 0, 2**28, 0, 0)


@frozen
class BadValue:
    offset: int
    record_id: str | None
    # Whether it has its full length. A crash can cut a value short, but cannot change one.
    is_complete: bool


def _value_end(values: Bytes, offset: int) -> tuple[int, bool]:
    """Where the entry claims to end, and whether its checksum is right."""
    if offset + _VALUE_HEADER.size > len(values):
        return len(values) + 1, False
    key_length, value_length = _VALUE_HEADER.unpack_from(values, offset)
    start = offset + _VALUE_HEADER.size
    end = start + key_length + value_length + 4
    fits = key_length and end <= len(values) and _KEY_START.match(values, start)
    return end, bool(fits) and zlib.crc32(values[start : end - 4]).to_bytes(4) == values[end - 4 : end]


def bad_values(values: Bytes, offset: int = VALUES_START) -> Iterator[BadValue]:
    while offset < len(values):
        end, is_intact = _value_end(values, offset)
        if not is_intact:
            is_complete = end == len(values) or _value_end(values, end)[1]
            key = _RECORD_KEY.match(values, offset + _VALUE_HEADER.size)
            yield BadValue(offset, key and b":".join(key.groups()).decode().removeprefix("embedding:"), is_complete)
            if not is_complete:
                keys = _KEY_START.finditer(values, offset + _VALUE_HEADER.size + 1)
                starts = [key.start() - _VALUE_HEADER.size for key in keys]
                end = next((start for start in starts if _value_end(values, start)[1]), len(values))
        offset = end
