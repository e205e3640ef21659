"""The exports that copilots ask for. They are bounded, so that a client which only reads cannot fill the disk."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from memport.adapters.exporters.bundle import write_bundle
from memport.adapters.formats import strict
from memport.adapters.importers.detection import read_path
from memport.adapters.system.files import has_room, require_room
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput, Unavailable
from memport.domain.model.snapshot import Snapshot

FOLDER, LEDGER = "exports", "exports.json"
_one_at_a_time = threading.Lock()


def add_export(snapshot: Snapshot, path: Path, ledger: Path) -> None:
    """Writes the bundle, and deletes older ones. Only those in the ledger go: a person's own lie beside them."""
    with _one_at_a_time:
        write_bundle(snapshot, path)
        earlier = [entry for entry in _read(ledger) if entry[1] != path.name and (path.parent / entry[1]).exists()]
        kept, size = [(snapshot.library_id, path.name)], path.stat().st_size
        for library_id, name in earlier:
            size += (path.parent / name).stat().st_size
            is_past_own = sum(one == library_id for one, _ in kept) >= limits.EXPORTS_OF_A_LIBRARY
            if is_past_own or len(kept) >= limits.EXPORTS or size > limits.EXPORT_BYTES or not has_room(path):
                size -= (path.parent / name).stat().st_size
                (path.parent / name).unlink()
            else:
                kept.append((library_id, name))
        try:
            require_room(path)
            strict.write_file(ledger, kept)
        except Unavailable:
            path.unlink()
            raise


def library_ids(data_dir: Path) -> set[str]:
    return {library_id for library_id, _ in _read(data_dir / LEDGER)}


def made_by_people(data_dir: Path) -> list[Path]:
    ours = {name for _, name in _read(data_dir / LEDGER)}
    return sorted(path for path in (data_dir / FOLDER).glob("[!.]*") if path.name not in ours)


def drafts(data_dir: Path) -> list[Path]:
    """A crash can leave one."""
    return sorted((data_dir / FOLDER).glob(".memport-*.part"))


def revise(data_dir: Path, library_id: str, cleared: Callable[[Snapshot], tuple[Snapshot, int]] | None) -> None:
    """Writes again each export of the library from which `cleared` takes anything. With none, deletes them."""
    with _one_at_a_time:
        for path in (data_dir / FOLDER / name for one, name in _read(data_dir / LEDGER) if one == library_id):
            if cleared is None:
                path.unlink(missing_ok=True)
                continue
            # One that is gone, or that someone has changed, is no longer ours.
            with suppress(InvalidInput):
                snapshot, count = cleared(read_path(path, "", "bundle").snapshot)
                if count:
                    write_bundle(snapshot, path)


def _read(ledger: Path) -> list[tuple[str, str]]:
    """Library ids and file names, the newest first."""
    entries = strict.read_file(ledger, list[tuple[str, str]]) or []
    return [entry for entry in entries if Path(entry[1]).name == entry[1] and entry[1].endswith(".memport.json")]
