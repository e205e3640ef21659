"""The real clock and ids."""

import secrets
import string
import time
from random import Random

from memport.domain.model import times

_ID_CHARACTERS = string.ascii_lowercase + string.digits


class SystemClock:
    def __init__(self) -> None:
        self._last = 0

    def now(self) -> str:
        # Never the same twice, so that the order of saves shows in their dates.
        self._last = max(time.time_ns() // 1000, self._last + 1)
        return times.from_nanoseconds(self._last * 1000)


class RandomIds:
    def __init__(self, seed: int | None = None) -> None:
        self._random = Random(secrets.randbits(256) if seed is None else seed)

    def new(self, kind: str) -> str:
        return f"{kind}:{''.join(self._random.choices(_ID_CHARACTERS, k=20))}"
