"""Progress in words, with the time that its stage has left."""

import time
from collections.abc import Callable

from memport.ports.progress import Progress, time_left

# An estimate goes by the latest steps, since the first are often quicker, and waits until it has some to go by.
_LEAST_SECONDS, _LATEST_SECONDS = 1, 30


class Stages:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._stage = ""
        # When the stage had come how far.
        self._steps: list[tuple[float, int]] = []

    def line(self, stage: str, done: int, total: int) -> str:
        now = self._clock()
        if stage != self._stage or done < self._steps[-1][1]:
            self._stage, self._steps = stage, []
        self._steps.append((now, done))
        while len(self._steps) > 2 and now - self._steps[1][0] >= _LATEST_SECONDS:
            del self._steps[0]
        (since, before), text = self._steps[0], f"{stage}: {done:,}" + (f" of {total:,}" if total else "")
        if before < done < total and now - since >= _LEAST_SECONDS:
            return f"{text}, {time_left((now - since) * (total - done) / (done - before))}"
        return text


def sparse_lines(
    write: Callable[[str], None], first_seconds: float, most_seconds: float, clock: Callable[[], float] = time.monotonic
) -> Progress:
    """Quick work writes nothing. The pauses grow as work goes on."""
    stages, pause = Stages(clock), first_seconds
    due = clock() + pause

    def show(stage: str, done: int, total: int) -> None:
        nonlocal due, pause
        line = stages.line(stage, done, total)
        if clock() >= due:
            write(line)
            due, pause = clock() + pause, min(pause * 1.25, most_seconds)

    return show
