"""How long work reports to whoever waits for it."""

from collections.abc import Callable

# Called with a stage's name, how much of it is done, and its size.
Progress = Callable[[str, int, int], None]


def no_progress(stage: str, done: int, total: int) -> None:
    pass
