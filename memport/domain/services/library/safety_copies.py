"""Keeps one copy of what a call replaces. Older copies make way for it only once the call has succeeded."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from attrs import define, evolve

from memport.domain.model.errors import MemportError, OutcomeUnknown
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.library import cancellation
from memport.ports import AccountRecord
from memport.ports.system import SafetyCopies


@define
class SafetyCopy:
    _copies: SafetyCopies
    place: str | None = None
    _taken_at: str | None = None

    async def save(self, snapshot: Snapshot, reason: str) -> None:
        """A call that tries again writes over its own copy, whose name holds the time."""
        self._taken_at = self._taken_at or snapshot.taken_at
        saving = asyncio.ensure_future(self._copies.save(evolve(snapshot, taken_at=self._taken_at), reason))
        try:
            await asyncio.shield(saving)
        finally:
            # The file appears even if the call is cancelled, and must then be discarded.
            self.place = await saving

    async def save_accounts(self, accounts: Sequence[AccountRecord], now: str) -> None:
        self.place = await self._copies.save_accounts(accounts, now)


@contextmanager
def safety_copy(copies: SafetyCopies) -> Iterator[SafetyCopy]:
    copy = SafetyCopy(copies)
    try:
        yield copy
    except BaseException as error:
        if copy.place and not _may_have_committed(error):
            copies.discard(copy.place)
        raise
    if copy.place:
        copies.prune_before(copy.place)


def _may_have_committed(error: BaseException) -> bool:
    if isinstance(error, asyncio.CancelledError):
        call = cancellation.current()
        return call is None or call.has_committed
    # Our own errors promise that nothing was changed. Any other can come from after the commit.
    return isinstance(error, OutcomeUnknown) or not isinstance(error, MemportError)
