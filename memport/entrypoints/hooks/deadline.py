"""Stops waiting for work once a hook's time is up."""

import _thread
import time
from collections.abc import Callable
from typing import Any, TypeVar

from memport.domain.model.errors import Unavailable

T = TypeVar("T")


class Late(Unavailable):
    pass


class Deadline:
    def __init__(self, seconds: float, started: float) -> None:
        """The seconds count from `started`, a value of `time.time()`."""
        self._seconds, self._end = seconds, time.monotonic() + seconds - max(time.time() - started, 0)

    def run(self, work: Callable[[], T]) -> T:
        """Work that is late goes on in its thread."""
        outcome: dict[str, Any] = {}

        def keep_outcome() -> None:
            try:
                outcome["result"] = work()
            except Exception as error:
                outcome["error"] = error
            done.release()

        # `threading` takes a millisecond to import.
        (done := _thread.allocate_lock()).acquire()
        _thread.start_new_thread(keep_outcome, ())
        done.acquire(timeout=max(self._end - time.monotonic(), 0))
        if "error" in outcome:
            raise outcome["error"]
        if "result" not in outcome:
            raise Late(f"The daemon did not answer within {self._seconds} s.")
        result: T = outcome["result"]
        return result
