"""Lets a reader's loops report progress, so that no callback has to be handed down through every reader."""

import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from memport.ports.progress import Progress, no_progress

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 0.1
_progress: ContextVar[Progress] = ContextVar("progress", default=no_progress)


@contextmanager
def reported_to(progress: Progress) -> Iterator[None]:
    token = _progress.set(progress)
    try:
        yield
    finally:
        _progress.reset(token)


def counted(stage: str, items: Iterable[T]) -> Iterator[T]:
    progress, total, due = _progress.get(), len(items) if isinstance(items, Sized) else 0, 0.0
    for done, item in enumerate(items):
        if time.monotonic() >= due:
            progress(stage, done, total)
            due = time.monotonic() + _SECONDS_BETWEEN_REPORTS
        yield item
