"""Says when the embedded engine should be reopened to give memory back.

It sizes its write buffer and read cache from the machine's memory, takes no setting for either, and empties them only
when it closes. No reply shows how much a scan has cached, so it is the process's own size that is watched.
"""

import ctypes
import sys
import time

import psutil

# Every fourth reopening compacts the store, so a larger store is allowed more.
_LEAST_BYTES, _MOST_BYTES, _BYTES_PER_STORED_BYTE = 16 * 2**20, 96 * 2**20, 0.25
# Busy clients read the same blocks over and over. An engine that is reopened as soon as it has cached those spends its
# time compacting, so one that was opened lately is allowed more.
_BUSY_BYTES, _BUSY_SECONDS = 48 * 2**20, 60
# Growth before the engine has worked this long is something else's, such as the model's.
_LEAST_WORK_SECONDS = 0.2
_SECONDS_BETWEEN_LOOKS = 0.1


class Growth:
    """Since one opening of the engine."""

    def __init__(self, stored_bytes: int, compacted_bytes: int, *, serves_clients: bool) -> None:
        # Opening may compact the store, which takes as much memory as the store is large.
        _return_freed_memory()
        self.work_seconds = 0.0
        self._allowed = min(max(stored_bytes * _BYTES_PER_STORED_BYTE, _LEAST_BYTES), _MOST_BYTES)
        self._busy_until = time.monotonic() + (_BUSY_SECONDS if serves_clients else 0)
        self._process = psutil.Process()
        self._least = self._process.memory_info().rss
        self._next_look = 0.0
        # What a compaction has read stays in the cache, though its files are gone.
        self._starts_too_large = compacted_bytes >= _LEAST_BYTES

    def is_too_much(self) -> bool:
        if self._starts_too_large or time.monotonic() < self._next_look:
            return self._starts_too_large
        self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        resident = self._process.memory_info().rss
        if resident < self._least or self.work_seconds < _LEAST_WORK_SECONDS:
            self._least = resident
        is_busy = time.monotonic() < self._busy_until
        return resident - self._least >= max(self._allowed, _BUSY_BYTES if is_busy else 0)


def _return_freed_memory() -> None:
    """Asks glibc to give freed pages back to the system, which it does not do by itself."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
