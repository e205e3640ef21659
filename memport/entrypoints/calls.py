"""Who is calling, whichever entrypoint they came through, and the log line that each call leaves."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from attrs import frozen

from memport.domain.model.errors import Forbidden, InvalidInput, MemportError, Unavailable
from memport.domain.services.library import Library
from memport.entrypoints.bootstrap import Memport

log = logging.getLogger("memport.calls")

# Told of each call's name, outcome and seconds.
Observer = Callable[[str, str, float], None]


@frozen(kw_only=True)
class Caller:
    """One connection, after its headers and grants have been checked."""

    library_id: str | None
    also_library_ids: tuple[str, ...] = ()
    read_only: bool = False
    author: str | None = None
    apps: bool = False
    # The most that the client shows of a reply.
    reply_chars: int | None = None
    # Set when callers may reach no file of the server: the address from which they download instead.
    remote_url: str | None = None


@frozen
class Call:
    memport: Memport
    caller: Caller

    @property
    def library(self) -> Library:
        if self.caller.library_id is None:
            raise InvalidInput(
                "The library-id header is missing. Add it to this server's entry in the client's settings.",
                code="no_library",
            )
        return self.memport.libraries.open(self.caller.library_id, self.caller.author)

    @property
    def libraries(self) -> list[Library]:
        """The caller's own library, then those of `also-libraries`."""
        return [self.library, *map(self.memport.libraries.open, self.caller.also_library_ids)]

    def require_writable(self) -> None:
        if self.caller.read_only:
            raise Forbidden("This connection is read-only.", code="read_only")


@contextmanager
def observed(call: Call, name: str, observer: Observer | None) -> Iterator[None]:
    """Logs a call, without its content. `name` must be ours, never a caller's text."""
    started, outcome = time.perf_counter(), "failed"
    try:
        yield
        outcome = "ok"
    except MemportError as error:
        outcome = "unavailable" if isinstance(error, Unavailable) else "refused"
        raise
    except asyncio.CancelledError:
        outcome = "cancelled"
        raise
    finally:
        seconds = time.perf_counter() - started
        fields = {
            "tool": name,
            "library": call.caller.library_id,
            "duration_ms": round(seconds * 1000, 1),
            "outcome": outcome,
        }
        log.info("call", extra={"fields": fields})
        if observer:
            observer(name, outcome, seconds)
