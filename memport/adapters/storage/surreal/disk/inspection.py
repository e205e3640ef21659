"""Compares the engine's files with the witness, and with their own checksums. It changes nothing."""

import errno
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from memport.adapters.storage.surreal.disk import formats
from memport.adapters.storage.surreal.disk.checksums import FileSum
from memport.adapters.storage.surreal.disk.formats import MANIFEST, Manifest
from memport.adapters.storage.surreal.disk.witness import Acknowledged, Witness
from memport.ports import SYSTEM_LIBRARY

_MOST_NAMED = 5
_NOT_DAMAGE = (errno.EACCES, errno.EPERM, errno.EMFILE, errno.ENFILE, errno.ENOMEM)


def faults(directory: Path, witness: Witness, *, thorough: bool) -> list[str]:
    """A clause for each fault, saying what is missing. Unless thorough, it does not read the sealed files."""
    while True:
        before = _manifest_bytes(directory)
        try:
            found = list(_faults(directory, witness, before, thorough))
        except OSError as error:
            if error.errno in _NOT_DAMAGE:
                raise
            found = [f"{error.filename or 'a file'} cannot be read ({error.strerror})"]
        # An open engine may have moved on meanwhile.
        if not found or _manifest_bytes(directory) == before:
            return found


def _manifest_bytes(directory: Path) -> bytes | None:
    try:
        return (directory / MANIFEST).read_bytes()
    except OSError as error:
        if error.errno in _NOT_DAMAGE:
            raise
        return None


def _faults(directory: Path, witness: Witness, data: bytes | None, thorough: bool) -> Iterator[str]:
    seal = witness.seal
    everything = f"it held {name_libraries([place[2] for place in witness.revisions]) or 'your libraries'}"
    if witness.is_rolled_back:
        yield f"its folder is an older copy, without the latest changes (to keep it as it is, delete {witness.spare})"
        return
    if data is None and not any(formats.numbers_in(directory, folder) for folder in ("sstables", "vlog")):
        if seal.manifest and not formats.numbers_in(directory, "wal"):
            anew = f"delete {witness.spare} and the folder" if witness.spare else "delete the folder"
            yield f"all its files are missing, and {everything} (to start empty, {anew})"
        if not (seal.manifest and formats.numbers_in(directory, "wal")):
            return
    manifest = Manifest.parse(data or b"")
    if manifest is None or not _follows(manifest, Manifest.parse(seal.manifest)):
        yield f"{MANIFEST}, which lists its tables, is {'missing' if data is None else 'changed'}, and {everything}"
        return
    for table in manifest.tables:
        name = formats.file_name("sstables", table)
        if state := _state(directory / name, seal.files.get(name, FileSum()), thorough):
            yield f"{name} is {state}, so any record may be missing"
    logs = formats.numbers_in(directory, "wal")
    yield from _value_log_faults(directory, seal.files, bool(logs) or data != seal.manifest, thorough)
    if thorough:
        for number in sorted({*logs, *(number for commit in seal.commits for number in commit.log_records)}):
            if number >= manifest.first_log:
                yield from _log_faults(directory, number, seal.commits, has_witness=bool(seal.manifest))


def _follows(manifest: Manifest, sealed: Manifest | None) -> bool:
    """Whether the engine can have made this manifest from the sealed one: it does so only to change the tables."""
    return sealed in (None, manifest) or (
        sealed is not None
        and set(manifest.tables) != set(sealed.tables)
        and manifest.next_table >= sealed.next_table
        and manifest.first_log >= sealed.first_log
    )


def _state(path: Path, sealed: FileSum, thorough: bool) -> str | None:
    if not path.is_file():
        return "missing"
    if path.stat().st_size < sealed.size:
        return "cut short"
    return "changed" if thorough and any(sealed.bad_pieces(path)) else None


def _value_log_faults(directory: Path, sealed: dict[str, FileSum], was_opened: bool, thorough: bool) -> Iterator[str]:
    present = [formats.file_name("vlog", number) for number in formats.numbers_in(directory, "vlog")]
    for name in sorted({*present, *(name for name in sealed if name.startswith("vlog"))}):
        # The engine deletes the oldest once no table needs them. If one was needed, reading from it fails.
        if was_opened and present and name < present[0]:
            continue
        known = sealed.get(name, FileSum())
        state = _state(directory / name, known, thorough)
        if not (state or (thorough and (directory / name).stat().st_size > known.size)):
            continue
        start = formats.VALUES_START if state else max(known.size, formats.VALUES_START)
        bad = [one for one in formats.bad_values(formats.content(directory / name), start) if state or one.is_complete]
        records = _some([value.record_id for value in bad if value.record_id])
        if state in ("missing", "cut short") or (state and not records):
            yield f"{name} is {state}, so long records may be missing{records and f', such as {records}'}"
        elif bad:
            yield f"{name} is changed, in {records or 'a long record'}"


def _log_faults(directory: Path, number: int, commits: list[Acknowledged], *, has_witness: bool) -> Iterator[str]:
    name = formats.file_name("wal", number)
    # Taken first, since an open engine goes on appending.
    commits = list(commits)
    damage = [record.follows_damage for record in formats.log_records(formats.content(directory / name))]
    intact = damage.count(False)
    if lost := [commit for commit in commits if commit.log_records.get(number, 0) > intact]:
        counts = Counter(commit.place[2] for commit in lost)
        changes = _some([f"{count:,} to {name_libraries([library])}" for library, count in counts.items()])
        since = time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(lost[0].seconds))
        state = "changed or cut short" if (directory / name).exists() else "missing"
        yield f"{name} is {state}, which loses the changes saved from {since} on: {changes}"
    elif any(damage) and not has_witness:
        yield f"{name} is changed, which loses the last {damage.count(True) + 1:,} changes or more"


def trim_torn_logs(directory: Path) -> None:
    """Cuts off a record that a crash left unfinished. The engine would append after it, and later drop all that."""
    for number in formats.numbers_in(directory, "wal"):
        path = directory / formats.file_name("wal", number)
        intact = takewhile(lambda record: not record.follows_damage, formats.log_records(formats.content(path)))
        end = max((record.end for record in intact), default=0)
        if end < path.stat().st_size:
            with path.open("r+b") as file:
                file.truncate(end)


def name_libraries(library_ids: Sequence[str]) -> str:
    return _some(["the accounts" if one == SYSTEM_LIBRARY else repr(one[:80]) for one in sorted(set(library_ids))])


def _some(items: Sequence[str]) -> str:
    items = list(dict.fromkeys(items))
    more = f" and {len(items) - _MOST_NAMED:,} more" if len(items) > _MOST_NAMED else ""
    return ", ".join(items[:_MOST_NAMED]) + more
