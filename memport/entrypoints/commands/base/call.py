"""Who is calling, whichever entrypoint they came through, and what their command runs with."""

from collections.abc import Callable, Mapping
from typing import Literal, get_args

from attrs import Factory, evolve, field, frozen

from memport.adapters.importers.reading import Reading
from memport.bootstrap import Memport
from memport.domain.model.deleted_files import FileCheck
from memport.domain.model.errors import Forbidden, InvalidInput, Unauthenticated
from memport.domain.model.projects import Checkout, ProjectScope
from memport.domain.model.snapshot import Snapshot
from memport.domain.model.usage import Listener
from memport.domain.services.accounts.access import Member
from memport.domain.services.accounts.etags import as_seen
from memport.domain.services.accounts.management import COMMAND_LINE, Accounts, workspace_id
from memport.domain.services.library.cancellation import Cancellation
from memport.domain.services.library.journal import Journal, Reversal
from memport.domain.services.library.library import Library
from memport.domain.services.library.missing import MissingLibrary, find_missing
from memport.domain.services.library.screening import Screening
from memport.ports.progress import Progress, no_progress

# Each may do all that the one before may. Members and admins have signed in to the panel; a key makes only a client.
# The owner has the data directory.
Role = Literal["client", "member", "admin", "owner"]
# The tools that a connection lists. It can call the others too. Those for research are all, and `search` and `fetch`.
ToolSet = Literal["all", "core", "research"]


@frozen(kw_only=True)
class Caller:
    """One connection, after its headers and grants have been checked."""

    role: Role = "client"
    library_id: str | None = None
    also_library_ids: tuple[str, ...] = ()
    # Those of them in which it may write.
    write_library_ids: tuple[str, ...] = ()
    # In its own library.
    read_only: bool = False
    author: str | None = None
    apps: bool = False
    tools: ToolSet = "all"
    # The most that the client shows of a reply.
    reply_chars: int | None = None
    # Set when callers may reach no file of the server: the address from which they download instead.
    remote_url: str | None = None
    # Where a person opens a record, if the daemon has pages.
    explorer_url: str | None = None
    # Whether it may have the daemon read a file.
    names_paths: bool = True
    # None if no account limits the caller.
    member: Member | None = field(default=None, eq=False, repr=False)
    # Where it works, if it says.
    checkout: Checkout | None = None
    # The `file_keys` of the files that a hook's client loads by itself.
    loaded_files: frozenset[str] = frozenset()
    # Set if it can tell which of its checkout's files were deleted.
    file_check: FileCheck | None = field(default=None, eq=False)
    # Set if it is a copilot, or a hook of one.
    listener: Listener | None = field(default=None, eq=False)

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

    def require(self, role: Role) -> None:
        if get_args(Role).index(self.role) < get_args(Role).index(role):
            raise (
                Unauthenticated("Run this command on the daemon's machine, with its data directory.")
                if self.role == "client"
                else Forbidden("This is for admins only.")
            )


@frozen
class Call:
    memport: Memport
    caller: Caller
    progress: Progress = no_progress
    cancellation: Cancellation | None = None
    screening: Screening = Factory(Screening)
    # What the caller's form showed, as ID=ETAG with spaces between. A write is refused once any of it has changed.
    seen: str = ""
    # Hears of the commits to the caller's own library.
    journal: Journal | None = None
    # What the command `undo` applies.
    reversal: Reversal | None = None
    # A file that travels beside the command: what an import reads, and where an export goes. Both block.
    upload: Callable[[], Reading] | None = None
    download: Callable[[Snapshot], None] | None = None
    # By library, as `project_choice` has settled them. Any other library is read whole.
    scopes: Mapping[str, ProjectScope] = Factory(dict)
    # By library, the project of the caller's checkout, whichever the call reads.
    homes: Mapping[str, str | None] = Factory(dict)

    @property
    def accounts(self) -> Accounts:
        return as_seen(self.memport.accounts, self.seen)

    @property
    def actor(self) -> str:
        """For the accounts' audit log."""
        return self.caller.author or COMMAND_LINE

    @property
    def library(self) -> Library:
        if self.caller.library_id is None:
            raise InvalidInput(
                "The library-id header is missing. Add it to this server's entry in the client's settings.",
                code="no_library",
            )
        library = self._open(self.caller.library_id)
        library = evolve(library, journal=self.journal) if self.journal else library
        return library.expecting(dict(one.partition("=")[::2] for one in self.seen.split())) if self.seen else library

    @property
    def libraries(self) -> list[Library]:
        """The caller's own library, then those of `also-libraries`."""
        return [self.library, *map(self._open, self.caller.also_library_ids)]

    def _open(self, library_id: str) -> Library:
        library = self.memport.libraries.open(library_id, self.caller.author, self.screening)
        if self.caller.file_check and (home := self.homes.get(library_id)):
            library = evolve(library, file_check=(home, self.caller.file_check))
        return library.within(self.scopes[library_id]) if library_id in self.scopes else library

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
