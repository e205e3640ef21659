"""How far a library's embedding has come."""

from attrs import frozen

from memport.ports.progress import time_left


@frozen
class Unembedded:
    # How many records lack any of their vectors.
    records: int
    # In passages, over the whole library.
    done: int
    total: int
    # False where no daemon is there to do it.
    is_under_way: bool
    seconds_left: float | None = None

    @property
    def state(self) -> str:
        done = f"Embedding is {100 * self.done // self.total}% done"
        if not self.is_under_way:
            return f"{done}, and goes on when a daemon runs."
        return f"{done}." if self.seconds_left is None else f"{done}, with {time_left(self.seconds_left)}."
