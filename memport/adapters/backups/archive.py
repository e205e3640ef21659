"""A backup: one zip file that holds a bundle per library, its lineages beside it, and the accounts."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import Factory, define

from memport.adapters.exporters.bundle import bundle_parts
from memport.adapters.formats import strict, structuring
from memport.adapters.importers.detection import read_upload
from memport.adapters.system.files import atomic_write
from memport.domain.model import limits, times
from memport.domain.model.errors import InvalidInput
from memport.domain.model.names import library_key, storage_name
from memport.domain.model.snapshot import Snapshot
from memport.ports import ACCOUNT_TYPES, SYSTEM_LIBRARY, AccountRecord, Head, LineageRow, codec, kind_of, to_row
from memport.ports.backups import BackupReader

_VERSION = 1
_MANIFEST = "backup.json"
# At this level deflate shrinks nothing more than 230 times, so a file that claims more is not one of ours.
_LEVEL, _MOST_SHRINKING = 1, 300
_BLOCK = 2**20


@define
class _Manifest:
    backup_version: int
    # File names, by library id.
    libraries: dict[str, str] = Factory(dict)
    accounts: list[dict[str, Any]] = Factory(list)
    # 1.0.0 neither writes nor reads the rest.
    store: str = ""
    taken_at: str | None = None
    heads: dict[str, Head] = Factory(dict)
    # File names, for the libraries that have any.
    lineages: dict[str, str] = Factory(dict)


class ZipBackupWriter:
    def __init__(self, archive: zipfile.ZipFile, now: str | None, store: str) -> None:
        self._archive = archive
        self.manifest = _Manifest(_VERSION, store=store, taken_at=now)

    def add_accounts(self, accounts: Sequence[AccountRecord], revision: int | None = None) -> None:
        self.manifest.accounts += [to_row(record) for record in accounts]
        if revision is not None:
            self.manifest.heads[SYSTEM_LIBRARY] = Head(revision)

    def add_library(self, snapshot: Snapshot, head: Head) -> None:
        texts = {row.subject_id: row.text for row in snapshot.lineages}
        self._add(snapshot.library_id, head, bundle_parts(snapshot), [codec.to_json(texts)] if texts else None)

    def copy_library(self, earlier: BackupReader, library_id: str) -> None:
        assert isinstance(earlier, ZipBackupReader)
        self._add(library_id, earlier.heads[library_id], *earlier.blocks_of(library_id))

    def _add(self, library_id: str, head: Head, bundle: Iterable[bytes], lineages: Iterable[bytes] | None) -> None:
        self.manifest.heads[library_id] = head
        self.manifest.libraries[library_id] = self._write(f"{storage_name(library_id)}.memport.json", bundle)
        if lineages:
            self.manifest.lineages[library_id] = self._write(f"{storage_name(library_id)}.lineages.json", lineages)

    def _write(self, name: str, parts: Iterable[bytes]) -> str:
        with self._archive.open(name, "w", force_zip64=True) as member:
            member.writelines(parts)
        return name


@contextmanager
def writing_backup(path: Path, now: str | None = None, store: str = "") -> Iterator[ZipBackupWriter]:
    with atomic_write(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=_LEVEL) as archive:
        writer = ZipBackupWriter(archive, now, store)
        yield writer
        archive.writestr(_MANIFEST, codec.to_json(strict.unstructure(writer.manifest)))


def _by_library(names: dict[str, str]) -> dict[str, str]:
    return {library_key(library_id, "a library id"): name for library_id, name in names.items()}


class ZipBackupReader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.name = str(path)
        converter = structuring.make_converter()
        self._refuse_bomb([_MANIFEST])
        try:
            manifest = strict.structure(codec.from_json(self._member(_MANIFEST)), _Manifest)
            if manifest.backup_version != _VERSION:
                raise InvalidInput(f"{path} was written by a newer memport. Upgrade memport to restore it.")
            self.accounts = [
                converter.structure(row, ACCOUNT_TYPES[kind_of(str(row["id"]))]) for row in manifest.accounts
            ]
            self.taken_at = times.parse(manifest.taken_at or times.from_nanoseconds(path.stat().st_mtime_ns))
        except (ValueError, KeyError, ExceptionGroup, RecursionError):
            raise InvalidInput(f"The {_MANIFEST} in {path} is broken. Use another backup.") from None
        self.store, self.heads = manifest.store, manifest.heads
        self._names, self._lineage_names = _by_library(manifest.libraries), _by_library(manifest.lineages)
        self._all_names = [*self._names.values(), *self._lineage_names.values()]
        self._refuse_bomb(self._all_names)

    @property
    def library_ids(self) -> list[str]:
        return list(self._names)

    def library(self, library_id: str, now: str) -> Snapshot:
        snapshot = read_upload(self._member(self._names[library_id]), self._names[library_id], now).snapshot
        if name := self._lineage_names.get(library_id):
            try:
                texts = strict.structure(codec.from_json(self._member(name)), dict[str, str])
                if "" in texts:
                    raise ValueError("a lineage with no subject")
            except (ValueError, RecursionError):
                raise InvalidInput(f"The {name} in {self._path} is broken. Use another backup.") from None
            snapshot.lineages = [LineageRow(LineageRow.id_for(key), text) for key, text in texts.items()]
        return snapshot

    def blocks_of(self, library_id: str) -> tuple[Iterator[bytes], Iterator[bytes] | None]:
        """Of its bundle, and of its lineages if it has any."""
        lineages = self._lineage_names.get(library_id)
        return self._blocks(self._names[library_id]), self._blocks(lineages) if lineages else None

    def is_intact(self) -> bool:
        try:
            for name in self._all_names:
                for _ in self._blocks(name):
                    pass
        except InvalidInput:
            return False
        return True

    def _refuse_bomb(self, names: Sequence[str]) -> None:
        with self._opened() as archive:
            members = [archive.getinfo(name) for name in names]
            most = _MOST_SHRINKING * self._path.stat().st_size
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise InvalidInput(f"{self._path} is not packed as a memport backup is. Use the original file.")
        if (size := sum(member.file_size for member in members)) > most:
            raise InvalidInput(
                f"{self._path} would unpack to {size // 2**20:,} MB, more than a memport backup of its size can hold. "
                "Use the original file."
            )
        if any(member.file_size > 16 * limits.BUNDLE_BYTES for member in members):
            raise InvalidInput(f"A library in {self._path} is too large to restore.")

    def _member(self, name: str) -> bytearray:
        data = bytearray()
        for block in self._blocks(name):
            data += block
        return data

    def _blocks(self, name: str) -> Iterator[bytes]:
        """In blocks, since asked for all at once zipfile unpacks past the size that the member declares."""
        with self._opened() as archive, archive.open(name) as member:
            while block := member.read(_BLOCK):
                yield block

    @contextmanager
    def _opened(self) -> Iterator[zipfile.ZipFile]:
        try:
            with zipfile.ZipFile(self._path) as archive:
                yield archive
        except OSError as error:
            raise InvalidInput(f"Cannot read {self._path}: {error.strerror or 'it is broken'}.") from None
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError):
            raise InvalidInput(
                f"{self._path} is not a whole memport backup. For a single bundle, use import."
            ) from None
