"""Who is calling, whichever entrypoint they came through, and the log line that each call leaves."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from attrs import evolve, field, frozen

from memport.bootstrap import Memport
from memport.domain.model.errors import Forbidden, InvalidInput, MemportError, Unavailable
from memport.domain.services.accounts.access import Member
from memport.domain.services.accounts.management import workspace_id
from memport.domain.services.library.library import Library
from memport.domain.services.library.missing import MissingLibrary, find_missing
from memport.domain.services.library.screening import Screening

log = logging.getLogger("memport.calls")

# Told of each call's name, outcome and seconds.
Observer = Callable[[str, str, float], None]


@frozen(kw_only=True)
class Caller:
    """One connection, after its headers and grants have been checked."""

    library_id: str | None
    also_library_ids: tuple[str, ...] = ()
    # Those of them in which it may write.
    write_library_ids: tuple[str, ...] = ()
    # In its own library.
    read_only: bool = False
    author: str | None = None
    apps: bool = False
    # The most that the client shows of a reply.
    reply_chars: int | None = None
    # Set when callers may reach no file of the server: the address from which they download instead.
    remote_url: str | None = None
    # Whether it may have the daemon read a file.
    names_paths: bool = True
    # None if no account limits the caller.
    member: Member | None = field(default=None, eq=False, repr=False)

    @property
    def library_ids(self) -> tuple[str, ...]:
        return (self.library_id, *self.also_library_ids) if self.library_id else self.also_library_ids

    @property
    def writable_ids(self) -> tuple[str, ...]:
        return (
            (self.library_id, *self.write_library_ids)
            if self.library_id and not self.read_only
            else self.write_library_ids
        )

    def may_see(self, library_id: str) -> bool:
        """Whether it may learn that the library exists."""
        return self.member is None or workspace_id(library_id) in self.member.grants


@frozen
class Call:
    memport: Memport
    caller: Caller
    screening: Screening = field(factory=Screening)

    def screened(self, *, keep_secrets: bool) -> "Call":
        """The same call, for one save. Its `screening` then tells what was masked."""
        return evolve(self, screening=Screening(keep_secrets))

    @property
    def library(self) -> Library:
        if self.caller.library_id is None:
            raise InvalidInput(
                "The library-id header is missing. Add it to this server's entry in the client's settings.",
                code="no_library",
            )
        return self.memport.libraries.open(self.caller.library_id, self.caller.author, self.screening)

    @property
    def libraries(self) -> list[Library]:
        """The caller's own library, then those of `also-libraries`."""
        return [self.library, *map(self.memport.libraries.open, self.caller.also_library_ids)]

    def within(self, library_id: str) -> "Call":
        """The same call, with one of its libraries as its own and only one."""
        read_only = library_id not in self.caller.writable_ids
        caller = evolve(
            self.caller, library_id=library_id, also_library_ids=(), write_library_ids=(), read_only=read_only
        )
        return evolve(self, caller=caller)

    async def missing_libraries(self) -> list[MissingLibrary]:
        """Those of `libraries` that do not exist, each with the close names that the caller may know of."""
        return await find_missing(self.libraries, self.caller.may_see)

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
