"""The one policy for work that can lose a race with another writer."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, wait_chain, wait_random

from memport.domain.model.errors import Conflict, Unavailable

T = TypeVar("T")

# The second try comes at once, and later ones after up to 20 ms. The pauses are random, to keep rivals apart.
_PAUSES = wait_chain(*(wait_random(0, step / 500) for step in range(1, 11)))


async def retry_conflicts(attempt: Callable[[], Awaitable[T]], giving_up: Unavailable, tries: int = 60) -> T:
    """Calls `attempt`, an `async def`, again while it raises `Conflict`."""
    # Most calls meet no rival, and tenacity's bookkeeping would add 2% to a save.
    with suppress(Conflict):
        return await attempt()
    retrying = AsyncRetrying(
        retry=retry_if_exception_type(Conflict), stop=stop_after_attempt(tries - 1), wait=_PAUSES, reraise=True
    )
    try:
        return await retrying(attempt)
    except Conflict:
        raise giving_up from None
