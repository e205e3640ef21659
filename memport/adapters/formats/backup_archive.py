"""A backup: one zip file that holds a bundle per library, and the accounts."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from memport.adapters.files import atomic_write
from memport.adapters.formats import structuring
from memport.adapters.formats.bundle_writer import bundle_parts
from memport.adapters.formats.detection import read_upload
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput
from memport.domain.model.names import library_key, storage_name
from memport.domain.model.snapshot import Snapshot
from memport.ports import ACCOUNT_TYPES, AccountRecord, kind_of, to_row

_VERSION = 1
_MANIFEST = "backup.json"


class _Manifest(msgspec.Struct):
    backup_version: int
    # File names, by library id.
    libraries: dict[str, str] = {}
    accounts: list[dict[str, object]] = []


class ZipBackupWriter:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.manifest = _Manifest(_VERSION)

    def add_accounts(self, accounts: Sequence[AccountRecord]) -> None:
        self.manifest.accounts += [to_row(record) for record in accounts]

    def add_library(self, snapshot: Snapshot) -> None:
        name = self.manifest.libraries[snapshot.library_id] = f"{storage_name(snapshot.library_id)}.memport.json"
        with self._archive.open(name, "w", force_zip64=True) as member:
            member.writelines(bundle_parts(snapshot))


@contextmanager
def writing_backup(path: Path) -> Iterator[ZipBackupWriter]:
    with atomic_write(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        writer = ZipBackupWriter(archive)
        yield writer
        archive.writestr(_MANIFEST, msgspec.json.encode(writer.manifest))


class ZipBackupReader:
    def __init__(self, path: Path) -> None:
        self._path = path
        converter = structuring.make_converter()
        try:
            manifest = msgspec.json.decode(self._member(_MANIFEST), type=_Manifest)
            if manifest.backup_version != _VERSION:
                raise InvalidInput(f"{path} was written by a newer memport. Upgrade memport to restore it.")
            self.accounts = [
                converter.structure(row, ACCOUNT_TYPES[kind_of(str(row["id"]))]) for row in manifest.accounts
            ]
        except (ValueError, KeyError, ExceptionGroup, RecursionError):
            raise InvalidInput(f"The {_MANIFEST} in {path} is broken. Use another backup.") from None
        self._names = {library_key(library_id, "a library id"): name for library_id, name in manifest.libraries.items()}

    @property
    def library_ids(self) -> list[str]:
        return list(self._names)

    def library(self, library_id: str, now: str) -> Snapshot:
        return read_upload(self._member(self._names[library_id]), self._names[library_id], now).snapshot

    def _member(self, name: str) -> bytes:
        try:
            with zipfile.ZipFile(self._path) as archive:
                if archive.getinfo(name).file_size > 16 * limits.BUNDLE_BYTES:
                    raise InvalidInput(f"{name} in {self._path} is too large to restore.")
                return archive.read(name)
        except OSError as error:
            raise InvalidInput(f"Cannot read {self._path}: {error.strerror}.") from None
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError):
            raise InvalidInput(
                f"{self._path} is not a whole memport backup. For a single bundle, use import."
            ) from None
