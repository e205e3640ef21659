"""The one policy for work that can lose a race with another writer."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, wait_chain, wait_random

from memport.domain.model.errors import Conflict, Unavailable

T = TypeVar("T")

# None at first, then up to 20 ms. They are random, so that rivals do not fall into step.
_PAUSES = wait_chain(*(wait_random(0, step / 500) for step in range(11)))


async def retry_conflicts(attempt: Callable[[], Awaitable[T]], giving_up: Unavailable, tries: int = 60) -> T:
    """Calls `attempt`, an `async def`, again while it raises `Conflict`."""
    retrying = AsyncRetrying(
        retry=retry_if_exception_type(Conflict), stop=stop_after_attempt(tries), wait=_PAUSES, reraise=True
    )
    try:
        return await retrying(attempt)
    except Conflict:
        raise giving_up from None
