"""Keeps glibc from holding on to memory that is free. Other systems' allocators are left as they are."""

import ctypes
import sys

_M_ARENA_MAX = -8


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def share_one_heap() -> None:
    """Call it before any thread starts.

    Each thread would get a heap of its own. The engine fills whichever it runs on with its cache, and what lives
    longer is left scattered over them all, a little more at each reopening.
    """
    _call("mallopt", _M_ARENA_MAX, 1)


def return_freed_memory() -> None:
    _call("malloc_trim", 0)
