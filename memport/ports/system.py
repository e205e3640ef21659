"""Time, ids, safety copies, the log of deletions and password hashes."""

from collections.abc import Sequence
from typing import Protocol

from memport.domain.model.accounts import AccountRecord
from memport.domain.model.records import LineageRow
from memport.domain.model.snapshot import Snapshot


class Clock(Protocol):
    def now(self) -> str:
        """A timestamp later than every one given before."""


class IdSource(Protocol):
    def new(self, kind: str) -> str:
        """A new id: `kind:` and 20 of `[a-z0-9]`."""


class SafetyCopies(Protocol):
    async def save(self, snapshot: Snapshot, reason: str) -> str:
        """Durably keep what is about to be replaced, and say where."""

    async def save_accounts(self, accounts: Sequence[AccountRecord], now: str) -> str:
        """The same for the accounts."""

    def discard(self, place: str) -> None: ...

    def prune_before(self, place: str) -> None:
        """Delete the oldest copies of the same library, or of the accounts, past those that are kept."""


class DeletionLog(Protocol):
    """Kept outside the store, so that a deletion outlives damage to it. It holds no text."""

    async def note(self, library_id: str, tombstones: Sequence[LineageRow]) -> None:
        """After a commit that deleted text for good, or revived some. It never fails."""

    def read(self, library_id: str) -> Sequence[LineageRow]:
        """The latest row of each subject. It blocks."""


class Passwords(Protocol):
    async def hash(self, password: str) -> str: ...

    async def verify(self, password: str, password_hash: str | None) -> bool:
        """Whether the password matches. With no hash it is false, and takes just as long."""
