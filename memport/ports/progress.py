"""How long work reports to whoever waits for it."""

from collections.abc import Callable

# Called with a stage's name, how much of it is done, and its size, which is 0 if that is not known.
Progress = Callable[[str, int, int], None]


def no_progress(stage: str, done: int, total: int) -> None:
    pass


def counter(progress: Progress, stage: str, total: int) -> Callable[[int], None]:
    """For work that only tells how much more it has done. It starts the stage."""
    done = 0

    def add(count: int) -> None:
        nonlocal done
        done += count
        progress(stage, done, max(done, total))

    add(0)
    return add


def time_left(seconds: float) -> str:
    """No more exact than an estimate is."""
    if seconds < 55:
        return f"about {max(round(seconds / 5), 1) * 5} seconds left"
    minutes = round(seconds / 60)
    if minutes < 100:
        return f"about {minutes} minute{'s' * (minutes != 1)} left"
    return f"about {round(minutes / 60)} hours left"
