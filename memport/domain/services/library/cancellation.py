"""Stops a call that its caller has given up on, unless it has begun to commit. So a stopped call changed nothing."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from memport.domain.model.errors import Cancelled, Conflict

_STOPPED = "Stopped. Nothing was changed."


class Cancellation:
    def __init__(self) -> None:
        self.has_committed = False
        self._is_requested = False
        self._has_interrupted = False
        self._task: asyncio.Task[Any] | None = None

    def request(self) -> bool:
        """Returns False if it is too late, and the call then runs to its end."""
        self._is_requested = True
        if self._task and not (self.has_committed or self._has_interrupted):
            self._has_interrupted = self._task.cancel()
        return not self.has_committed

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Covers what the current task does inside, and raises `Cancelled` if that is stopped."""
        self.check()
        task = self._task = asyncio.current_task()
        token = _current.set(self)
        try:
            yield
        except asyncio.CancelledError:
            if task and self._has_interrupted and not task.uncancel():
                raise Cancelled(_STOPPED) from None
            raise
        finally:
            self._task = None
            _current.reset(token)

    def check(self) -> None:
        if self._is_requested and not self.has_committed:
            raise Cancelled(_STOPPED)


_current: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)


def current() -> Cancellation | None:
    """A task that the call started in the background inherits the variable, and is not covered."""
    cancellation = _current.get()
    return cancellation if cancellation and cancellation._task is asyncio.current_task() else None


def begin_commit() -> None:
    """Marks the point of no return."""
    if cancellation := current():
        cancellation.check()
        cancellation.has_committed = True


@contextmanager
def attempt() -> Iterator[None]:
    """Around one try at a commit. If a rival wins, the call can be stopped again."""
    cancellation = current() or Cancellation()
    had_committed = cancellation.has_committed
    try:
        yield
    except Conflict:
        cancellation.has_committed = had_committed
        cancellation.check()
        raise
