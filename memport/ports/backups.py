"""A backup: every library and the accounts, as one file. These methods block, so call them in a thread."""

from collections.abc import Sequence
from typing import Protocol

from memport.domain.model.accounts import AccountRecord
from memport.domain.model.snapshot import Snapshot


class BackupWriter(Protocol):
    def add_accounts(self, accounts: Sequence[AccountRecord]) -> None: ...

    def add_library(self, snapshot: Snapshot) -> None: ...


class BackupReader(Protocol):
    @property
    def accounts(self) -> Sequence[AccountRecord]: ...

    @property
    def library_ids(self) -> Sequence[str]: ...

    def library(self, library_id: str, now: str) -> Snapshot:
        """Raises `InvalidInput` if its part of the file is broken."""
