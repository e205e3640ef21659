"""Writes the usage logs after the calls have been answered, and keeps them within their bounds."""

import asyncio

from memport.bootstrap import Memport

_SECONDS_BETWEEN_WRITES = 2
# The first calls after a start come first.
_FIRST_PRUNING_SECONDS, _SECONDS_BETWEEN_PRUNINGS = 60, 3_600


async def keep_writing_usage(memport: Memport) -> None:
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_WRITES)
        await memport.usage.flush(due_only=True)


async def keep_pruning_usage(memport: Memport) -> None:
    await asyncio.sleep(_FIRST_PRUNING_SECONDS)
    while True:
        await memport.usage.prune_all()
        await asyncio.sleep(_SECONDS_BETWEEN_PRUNINGS)
