"""Makes a copy of damaged files that the engine will open, with as much in it as can be read."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from memport.adapters.storage.surreal.disk import formats
from memport.adapters.storage.surreal.disk.checksums import FileSum, with_bit_restored
from memport.adapters.storage.surreal.disk.formats import FRAGMENT_HEADER, MANIFEST, Manifest
from memport.adapters.storage.surreal.disk.witness import Seal
from memport.ports import Unavailable

# The engine leaves levels this deep alone however large they are. A compaction would stop it at the first bad block.
_EMPTY_LEVELS = 4
_PROBE = "import sys, surrealdb_embedded as it; it.SyncEmbeddedDB('surrealkv://' + sys.argv[1])"
_PROBE_SECONDS = 120


def readable_copy(directory: Path, copy: Path, seal: Seal) -> bool:
    """Returns whether tables or transactions were left out, so that a record can be absent though no read fails."""
    for folder in formats.FOLDERS:
        (copy / folder).mkdir(parents=True)
    manifest = _trusted_manifest(directory, seal)
    present = formats.numbers_in(directory, "sstables")
    wanted = manifest.tables if manifest and set(manifest.tables) <= set(present) else present
    last_sequences = {}
    for table in wanted:
        name = formats.file_name("sstables", table)
        sealed = seal.files.get(name)
        _copy(directory / name, copy / name, sealed)
        is_intact = sealed and not any(sealed.bad_pieces(copy / name))
        if (last_sequence := _last_sequence(copy, table)) is not None:
            last_sequences[table] = last_sequence
        elif is_intact:
            raise Unavailable(f"{name} is intact, and the engine could not be run on it. Nothing was changed.")
    for number in formats.numbers_in(directory, "vlog"):
        name = formats.file_name("vlog", number)
        _copy(directory / name, copy / name, seal.files.get(name))
        _fence_bad_values(copy / name, number)
    first_log = manifest.first_log if manifest else 0
    logs = [number for number in formats.numbers_in(directory, "wal") if number >= first_log]
    whole_logs = [_copy_log(directory, copy, number) for number in logs]
    newest_first = sorted(last_sequences, key=lambda table: (last_sequences[table], table), reverse=True)
    levels = [list[int]()] * _EMPTY_LEVELS + [[table] for table in newest_first]
    made = Manifest(max(present, default=0) + 1, min(logs, default=0), max(last_sequences.values(), default=0), levels)
    (copy / MANIFEST).write_bytes(made.encode())
    return not (manifest and set(manifest.tables) <= last_sequences.keys() and all(whole_logs))


def _trusted_manifest(directory: Path, seal: Seal) -> Manifest | None:
    """The sealed one, unless the tables show that the engine has written a later one."""
    sealed = Manifest.parse(seal.manifest)
    if sealed and max(formats.numbers_in(directory, "sstables"), default=0) < sealed.next_table:
        return sealed
    with suppress(OSError):
        return Manifest.parse((directory / MANIFEST).read_bytes())
    return None


def _copy(source: Path, target: Path, sealed: FileSum | None) -> None:
    """Copies the file, with zeros for what the disk cannot read, and puts back single flipped bits."""
    with target.open("wb") as copy, source.open("rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        for offset in range(0, size, 2**16):
            try:
                file.seek(offset)
                block = file.read(2**16)
            except OSError:
                block = bytes(min(2**16, size - offset))
            copy.write(block)
    if sealed and target.stat().st_size >= sealed.size:
        with target.open("r+b") as mended:
            for offset, piece, crc in sealed.bad_pieces(target):
                mended.seek(offset)
                mended.write(with_bit_restored(piece, crc) or piece)


def _last_sequence(copy: Path, table: int) -> int | None:
    """The table's last sequence number, or None if the engine cannot load it.

    The engine names that number when it refuses a manifest with the wrong one. It runs in a process of its own, since
    a garbled table can make it abort.
    """
    name = formats.file_name("sstables", table)
    with tempfile.TemporaryDirectory(dir=copy.parent) as folder:
        for part in ("manifest", "sstables"):
            Path(folder, part).mkdir()
        Path(folder, MANIFEST).write_bytes(Manifest(table + 1, 0, 2**63, [[table]]).encode())
        shutil.move(copy / name, Path(folder, name))
        try:
            probe = subprocess.run([sys.executable, "-c", _PROBE, folder], capture_output=True, timeout=_PROBE_SECONDS)
        except subprocess.TimeoutExpired:
            return None
        if not (found := re.search(rb"computed from tables=(\d+)", probe.stderr)):
            return None
        shutil.move(Path(folder, name), copy / name)
        return int(found[1])


def _fence_bad_values(path: Path, number: int) -> None:
    """Zeroes the lengths of each changed value. The engine does check those, and so refuses to read it."""
    offsets = [value.offset for value in formats.bad_values(path.read_bytes())]
    with path.open("r+b") as file:
        file.write(formats.value_log_header(number))
        for offset in offsets:
            file.seek(offset)
            file.write(bytes(8))


def _copy_log(directory: Path, copy: Path, number: int) -> bool:
    """Copies the records that are intact, and says whether none was skipped between them."""
    name = formats.file_name("wal", number)
    _copy(directory / name, copy / name, None)
    log = _with_bits_restored(bytearray((copy / name).read_bytes()))
    records = list(formats.log_records(log))
    with (copy / name).open("wb") as file:
        formats.write_log(file, (record.payload for record in records))
    return not any(record.follows_damage for record in records)


def _with_bits_restored(log: bytearray) -> bytes:
    """Mends each fragment that is one bit from right, up to the first that is further off."""
    offset = 0
    while (offset := formats.after_padding(offset)) + FRAGMENT_HEADER.size <= len(log):
        if formats.fragment_at(log, offset) is None and not _restore_fragment(log, offset):
            break
        offset += FRAGMENT_HEADER.size + FRAGMENT_HEADER.unpack_from(log, offset)[1]
    return bytes(log)


def _restore_fragment(log: bytearray, offset: int) -> bool:
    for bit in range(8 * FRAGMENT_HEADER.size):
        log[offset + bit // 8] ^= 1 << bit % 8
        if formats.fragment_at(log, offset):
            return True
        log[offset + bit // 8] ^= 1 << bit % 8
    crc, length, _ = FRAGMENT_HEADER.unpack_from(log, offset)
    covered = slice(offset + FRAGMENT_HEADER.size - 1, offset + FRAGMENT_HEADER.size + length)
    log[covered] = with_bit_restored(bytes(log[covered]), crc) or log[covered]
    return formats.fragment_at(log, offset) is not None
