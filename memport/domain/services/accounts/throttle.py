"""Slows the guessing of passwords. It treats every name alike, whether or not a user has it."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from typing import TypeVar

from attrs import Factory, asdict, define, frozen

from memport.domain.model import times
from memport.domain.model.errors import Forbidden
from memport.domain.model.names import digest
from memport.domain.services.accounts.management import Accounts, Edit
from memport.domain.services.accounts.tickets import data_of, make_ticket, ticket_id
from memport.ports import OneOf, Ticket

T = TypeVar("T")

_PURPOSE = "failed sign-ins"
_FREE_FOR_A_NAME = 5
_FREE_FOR_ALL_NAMES = 25
_LONGEST_WAIT_SECONDS = 300
_FORGIVEN_AFTER_SECONDS = 3_600
_MOST_TRACKED = 10_000


class Throttled(Forbidden):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"Too many failed sign-ins. Try again in {seconds} second{'s' * (seconds != 1)}.")
        self.seconds = seconds


@frozen
class Attempt:
    # Whose count it raises: a network's, or a known browser's.
    source: str
    # What is being guessed. It is never stored.
    target: str
    address: str
    # Empty unless a user has the name, since people type passwords into the name field.
    user_name: str


@frozen
class Failures:
    """Of one name, from one source."""

    count: int
    last_at: str
    address: str
    user_name: str


@define
class _Tally:
    """One source's failures."""

    salt: str = Factory(lambda: secrets.token_hex(16))
    by_target: dict[str, Failures] = Factory(dict)

    def slot(self, attempt: Attempt) -> str:
        """Too short to recover a mistyped password from, and salted so that nobody can pick two names that share it."""
        return digest(self.salt + attempt.target)[:4]


class Throttle:
    """Replicas share the counts as tickets."""

    def __init__(self, accounts: Accounts, most_tracked: int = _MOST_TRACKED) -> None:
        self._accounts = accounts
        self._most_tracked = most_tracked
        # A flood of guesses then competes with other changes to the accounts as one writer.
        self._turn = asyncio.Lock()

    async def count(self, attempt: Attempt) -> None:
        """Counts it as failed before its password is checked, so that parallel guesses gain nothing."""

        def add(tally: _Tally, now: str) -> None:
            everyone, own = tally.by_target.values(), tally.by_target.get(tally.slot(attempt))
            # One forgetful colleague must not use up the tries of a whole office.
            total = sum(min(one.count, _FREE_FOR_A_NAME) for one in everyone)
            wait = max(
                _wait(own.count - _FREE_FOR_A_NAME, own.last_at, now) if own else 0,
                _wait(total - _FREE_FOR_ALL_NAMES, max((one.last_at for one in everyone), default=now), now),
            )
            if wait > 0:
                raise Throttled(int(wait) + 1)
            count = own.count + 1 if own else 1
            tally.by_target[tally.slot(attempt)] = Failures(count, now, attempt.address, attempt.user_name)

        await self._change(attempt.source, add)

    async def forgive(self, attempt: Attempt) -> int:
        """Clears the count of that name alone, and returns how many failures came before this success."""

        def clear(tally: _Tally, now: str) -> int:
            own = tally.by_target.pop(tally.slot(attempt), None)
            return own.count - 1 if own else 0

        return await self._change(attempt.source, clear)

    async def recent(self, limit: int) -> list[Failures]:
        """The failures that still count, newest first."""
        now = self._accounts.clock.now()
        tickets = await self._newest(limit)
        found = [one for ticket in tickets for one in _tally(ticket, now).by_target.values()]
        return sorted(found, key=lambda one: one.last_at, reverse=True)[:limit]

    async def _change(self, source: str, change: Callable[[_Tally, str], T]) -> T:
        tickets = self._accounts.tickets

        async def work(edit: Edit) -> T:
            stored = await tickets.find(_PURPOSE, source, edit.now)
            tally = _tally(stored, edit.now)
            result = change(tally, edit.now)
            if tally.by_target:
                oldest = [] if stored else await self._newest(10, offset=self._most_tracked - 1)
                edit.delete += sorted({*(one.id for one in oldest), *await tickets.lapsed_ids(edit.now)})
                edit.put.append(make_ticket(_PURPOSE, source, edit.now, _FORGIVEN_AFTER_SECONDS, **asdict(tally)))
            else:
                edit.delete.append(ticket_id(_PURPOSE, source))
            return result

        async with self._turn:
            return await self._accounts.edit("", work)

    async def _newest(self, limit: int, offset: int = 0) -> Sequence[Ticket]:
        where = [OneOf("purpose", [_PURPOSE])]
        return await self._accounts.tickets.table.find(where, newest="created_at", limit=limit, offset=offset)


def _tally(ticket: Ticket | None, now: str) -> _Tally:
    if ticket is None:
        return _Tally()
    data = data_of(ticket)
    stored = {slot: Failures(**fields) for slot, fields in data["by_target"].items()}
    recent = {
        slot: one for slot, one in stored.items() if times.seconds_between(one.last_at, now) < _FORGIVEN_AFTER_SECONDS
    }
    return _Tally(data["salt"], recent)


def _wait(past_the_free: int, last_at: str, now: str) -> float:
    if past_the_free < 0:
        return 0
    return min(_LONGEST_WAIT_SECONDS, 5 << min(past_the_free, 10)) - times.seconds_between(last_at, now)
