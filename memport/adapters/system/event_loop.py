"""Runs a command or the daemon on an event loop that every driver accepts."""

import asyncio
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

_WAKE_SECONDS = 0.25


def run(work: Coroutine[Any, Any, T]) -> T:
    """Runs the work on a selector loop. Windows defaults to the Proactor loop, which psycopg refuses."""
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        if sys.platform == "win32":
            _keep_waking(runner.get_loop())
        return runner.run(work)


def _keep_waking(loop: asyncio.AbstractEventLoop) -> None:
    """Wakes the loop often. On Windows, a selector loop notices Ctrl-C only when something wakes it."""
    loop.call_later(_WAKE_SECONDS, _keep_waking, loop)
