"""Embeds a library's records in the background, in steps that each commit, so a crash loses one at most."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from memport.domain.model.errors import Unavailable
from memport.domain.services.vectors import VECTORS_PER_COMMIT, KnownVectors, Progress

Step = Callable[[Sequence[str], KnownVectors], Awaitable[None]]

_COMPUTED_PER_COMMIT = 250
_PATIENCE_SECONDS = 25


class Backlog:
    def __init__(self) -> None:
        self._task: asyncio.Task[None] | None = None
        self._done = self._total = 0

    @property
    def is_running(self) -> bool:
        return self._task is not None and not self._task.done()

    def start(self, step: Step, ids: Sequence[str], known: KnownVectors, progress: Progress) -> asyncio.Task[None]:
        async def run() -> None:
            size = VECTORS_PER_COMMIT if known else _COMPUTED_PER_COMMIT
            for start in range(0, len(ids), size):
                self._done, self._total = start, len(ids)
                await step(ids[start : start + size], known or {})
                progress("Indexing", min(start + size, len(ids)), len(ids))

        self._task = asyncio.create_task(run())
        return self._task

    async def finish(self, step: Step, ids: Sequence[str], known: KnownVectors, progress: Progress) -> None:
        """Searches may be waiting for the work too, so it goes on if this caller leaves."""
        await asyncio.shield(self.start(step, ids, known, progress))

    async def wait(self) -> None:
        """For as long as a client will. The work goes on regardless."""
        if task := self._task:
            if not (await asyncio.wait([task], timeout=_PATIENCE_SECONDS))[0]:
                raise Unavailable(
                    f"This library is being embedded: {self._done:,} of {self._total:,} records are done. "
                    "Lists and saves work meanwhile; search again shortly."
                )
            task.result()

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.gather(self._task, return_exceptions=True)
