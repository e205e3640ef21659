"""A backup: every library and the accounts, as one file. Readers and writers block, so call them in a thread."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from memport.domain.model.accounts import AccountRecord
from memport.domain.model.snapshot import Snapshot
from memport.ports.batch import Head


class BackupReader(Protocol):
    @property
    def name(self) -> str:
        """How a person finds it."""

    @property
    def taken_at(self) -> str: ...

    @property
    def accounts(self) -> Sequence[AccountRecord]: ...

    @property
    def library_ids(self) -> Sequence[str]: ...

    @property
    def heads(self) -> Mapping[str, Head]:
        """Where each library stood, and under `SYSTEM_LIBRARY` the accounts. A backup of 1.0.0 does not say."""

    def library(self, library_id: str, now: str) -> Snapshot:
        """Raises `InvalidInput` if its part of the file is broken."""

    def is_intact(self) -> bool:
        """Whether every part matches its checksum."""


class BackupWriter(Protocol):
    def add_accounts(self, accounts: Sequence[AccountRecord], revision: int | None = None) -> None: ...

    def add_library(self, snapshot: Snapshot, head: Head) -> None: ...

    def copy_library(self, earlier: BackupReader, library_id: str) -> None:
        """Take the library as it is in an earlier, intact backup."""


class BackupSeries(Protocol):
    """The backups that the daemon makes by itself."""

    def newest_first(self) -> Sequence[BackupReader]:
        """Those that can be opened."""

    def adding(self, now: str) -> AbstractAsyncContextManager[BackupWriter]:
        """Older backups make way only once the new one is whole, durable and read back."""
