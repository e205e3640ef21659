"""Runs a command or the daemon on an event loop that every driver accepts."""

import asyncio
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

_WAKE_SECONDS = 0.25


def run(work: Coroutine[Any, Any, T]) -> T:
    """On Windows the default is the Proactor loop, which psycopg refuses. Elsewhere this is the default."""
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        if sys.platform == "win32":
            _keep_waking(runner.get_loop())
        return runner.run(work)


def _keep_waking(loop: asyncio.AbstractEventLoop) -> None:
    """There, a selector loop notices Ctrl-C only when something else wakes it."""
    loop.call_later(_WAKE_SECONDS, _keep_waking, loop)
