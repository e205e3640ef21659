"""The storage port. `contract_tests` holds every driver to what these docstrings say.

These hold for every method:
- It sees one library alone, whatever ids, revisions or text another library has.
- It has no size limit of its own: it returns all that was asked for, and takes any number of ids or values.
- Text comes back as it was put, NUL included, and compares exactly and by code point. Ids and timestamps are text.
  Numbers keep their type and bits, and an unset optional stays unset.
- A result belongs to its caller, and a later commit does not change it.
- It raises `Unavailable` in place of an engine's own exception. Once the provider is closed it may also raise
  `ValueError`, as a closed file does, or connect again.
- If it can tell that a row is not as it was put, it raises `Damaged`. `from_checked_row` does that for it.
"""

from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from attrs import field, frozen
from tenacity import AsyncRetrying, RetryError, retry_if_exception_type, stop_after_attempt, wait_chain, wait_fixed

from memport.domain.model.accounts import AccountRecord, Ticket
from memport.domain.model.embedding import Embedding, Vector
from memport.domain.model.errors import Conflict, Misconfigured, OutcomeUnknown, Unavailable
from memport.domain.model.records import (
    RECORD_TYPES,
    Adr,
    Entity,
    Episode,
    LineageRow,
    Memory,
    Mention,
    Record,
    Relation,
    Skill,
)
from memport.domain.model.usage import UsageRow
from memport.ports.batch import Batch, Commit, Head, Rollback
from memport.ports.filters import Filter

T = TypeVar("T")
A = TypeVar("A", bound=AccountRecord)
R_co = TypeVar("R_co", covariant=True)

_PAUSES_BETWEEN_LOOKS = wait_chain(wait_fixed(0.2), wait_fixed(1))


class Table(Protocol[R_co]):
    async def get(self, ids: Sequence[str]) -> Sequence[R_co]:
        """The rows with these distinct ids, in the order asked. Unknown ids are left out."""

    async def find(
        self, where: Filter = (), *, newest: str | None = None, limit: int | None = None, offset: int = 0
    ) -> Sequence[R_co]:
        """Matching rows by ascending id or, given `newest`, by that field and id, descending.

        `newest` names a timestamp or a number that is always set. `offset` and `limit` apply last.
        """

    async def count(self, where: Filter = ()) -> int:
        """How many rows `find` would return."""

    async def page(self, after: str | None, limit: int) -> Sequence[R_co]:
        """The next rows by ascending id, at a cost that does not grow with the table. `after` need not exist."""


class RecordStore(Table[R_co], Protocol[R_co]):
    """The shape of all five record stores. Their writes go through a `Batch`."""

    async def embeddings(self, ids: Sequence[str]) -> dict[str, Embedding]:
        """The stored vectors, bit for bit, of those records that have any."""

    async def nearest(self, model: str, vector: Vector, where: Filter, limit: int) -> list[str]:
        """Ids of matching records by their best row's cosine, descending, then by ascending id.

        Records with no vectors, or with vectors of another model or width, are left out.
        """


class GraphStore(Protocol):
    @property
    def relations(self) -> Table[Relation]: ...

    async def mentions(self, ids: Sequence[str] | None = None) -> list[Mention]:
        """Sorted mentions with one of these records or entities at either end. None asks for all."""


class KeepsLineages(Protocol):
    @property
    def lineages(self) -> Table[LineageRow] | None:
        """What sync remembers of each record and relation, with `get`, `page` and `count`.

        A row outlives its record, and only `clear` removes it. None until a migration that adds the table has run.
        """


class UsageTable(Table[UsageRow], Protocol):
    async def write(self, put: Sequence[UsageRow] = (), delete: Sequence[str] = ()) -> None:
        """Delete (ignoring unknown ids), then insert or replace rows with distinct ids. The head and the log stay.

        It may raise `Conflict` if a rival writes one of the rows meanwhile.
        """


class BulkStore(KeepsLineages, Protocol):
    @property
    def usage(self) -> UsageTable:
        """What copilots were given. No batch touches it, not even with `clear`."""

    async def head(self) -> Head:
        """Where the library stands. A new one has `Head()`."""

    async def log(self, first_revision: int, limit: int) -> list[Commit]:
        """Commits from that revision on, oldest first. Exactly the latest `LOG_LENGTH` are kept."""

    async def commit(self, batch: Batch) -> None:
        """Durably apply the batch, set `batch.head` and log `batch.log_entry`: all of it or none.

        Readers see the head, the log, rows, vectors and edges change at one instant.

        Raises `Conflict` if the revision is not that of `batch.base`, and `OutcomeUnknown` if the engine may have
        committed without saying so. Text with a lone surrogate is not Unicode: refuse the batch, by any exception.
        """


class LibraryStore(Protocol):
    """One library. A driver uses `BaseLibraryStore`, or subclasses this and sets the seven sub-stores."""

    entities: RecordStore[Entity]
    episodes: RecordStore[Episode]
    memories: RecordStore[Memory]
    skills: RecordStore[Skill]
    adrs: RecordStore[Adr]
    graph: GraphStore
    bulk: BulkStore

    def records(self, kind: str) -> RecordStore[Any]:
        """The record store of one of `RECORD_TYPES`."""
        store: RecordStore[Record] = getattr(self, RECORD_TYPES[kind].plural)
        return store

    async def transaction(self, work: Callable[[Batch], Awaitable[T]]) -> T:
        """Commit what `work` buffers, unless it raises or the library has changed since it began."""
        batch = Batch(await self.bulk.head())
        try:
            result = await work(batch)
        except Rollback as rollback:
            return cast(T, rollback.payload)
        if not batch.is_empty:
            await _commit_once(self.bulk, batch)
        return result


class BaseLibraryStore(LibraryStore):
    """Makes the five record stores from one function of the record type, so that a driver names no kind."""

    entities: RecordStore[Entity]
    episodes: RecordStore[Episode]
    memories: RecordStore[Memory]
    skills: RecordStore[Skill]
    adrs: RecordStore[Adr]

    def __init__(self, records: Callable[[type[Any]], RecordStore[Any]], graph: GraphStore, bulk: BulkStore) -> None:
        _require_part(bulk, "lineages")
        _require_part(bulk, "usage")
        for record_type in RECORD_TYPES.values():
            setattr(self, record_type.plural, records(record_type))
        self.graph = graph
        self.bulk = bulk


async def _commit_once(bulk: BulkStore, batch: Batch) -> None:
    """Commit, and if the outcome is unknown, look in the log before sending the batch again."""

    async def is_committed() -> bool:
        if logged := await bulk.log(batch.head.revision, 1):
            return logged[0].token == batch.token
        # The revision check makes a second sending harmless, even if the first is still on its way.
        await bulk.commit(batch)
        return True

    try:
        await bulk.commit(batch)
    except OutcomeUnknown as lost:
        looking = AsyncRetrying(
            retry=retry_if_exception_type((Unavailable, Conflict)),
            stop=stop_after_attempt(3),
            wait=_PAUSES_BETWEEN_LOOKS,
        )
        try:
            if not await looking(is_committed):
                raise Conflict("Another writer committed first.") from None
        except RetryError:
            raise OutcomeUnknown(f"{lost} The change may or may not be stored: look before you repeat it.") from None


class KeepsTickets(Protocol):
    @property
    def tickets(self) -> Table[Ticket]:
        """Invitations, connected apps and failed sign-ins. `commit` treats them like the accounts' other rows."""


class ControlStore(KeepsTickets, Protocol):
    """Accounts, kept apart from every library under a revision of their own."""

    def table(self, record_type: type[A]) -> Table[A]:
        """The rows of one of `ACCOUNT_TYPES`."""

    async def revision(self) -> int:
        """How many commits the accounts have had."""

    async def commit(self, revision: int, put: Sequence[AccountRecord] = (), delete: Sequence[str] = ()) -> None:
        """Delete (ignoring unknown ids), then put, and advance the revision. Raises as `BulkStore.commit` does."""


BeforeUpgrade = Callable[[LibraryStore], Awaitable[None]]


class UnlistsLibraries(Protocol):
    async def unlist(self, library_id: str, revision: int) -> None:
        """Make `open` and `library_ids` pass over the library for as long as it stands at that revision.

        Its head and log stay, and a store that is open on it goes on working. So a commit lists it again, whether it
        comes before this call or after, and no write is ever hidden. `create` lists it again too.
        """


class StoreProvider(UnlistsLibraries, Protocol):
    """One installation on one engine. Another `prefix` is another installation, and shares nothing.

    Library ids arrive in their one spelling, and may hold any printable text.
    """

    @property
    def control(self) -> ControlStore: ...

    async def open(self, library_id: str, before_upgrade: BeforeUpgrade | None = None) -> LibraryStore | None:
        """The library, or None, creating nothing, if there is none.

        An older schema is upgraded, after `before_upgrade` has had the chance to read it. A newer one
        raises `Misconfigured` and stays untouched.
        """

    async def create(self, library_id: str) -> LibraryStore:
        """Open the library, making it first if need be. Safe when replicas race. A newer schema is refused."""

    async def library_ids(self) -> list[str]:
        """The libraries that were created, in order. The accounts are not one."""

    async def close(self) -> None:
        """Let go of connections and locks. What was committed stays."""


def require_whole_port(provider: StoreProvider) -> None:
    _require_part(provider, "unlist")
    _require_part(provider.control, "tickets")


def _require_part(owner: object, name: str) -> None:
    if not hasattr(owner, name):
        owner_name = f"{type(owner).__module__}.{type(owner).__name__}"
        raise Misconfigured(f"This store's driver is incomplete: {owner_name} has no `{name}`. Upgrade the driver.")


@frozen
class StoreConfig:
    """What a driver's `async def connect(config) -> StoreProvider` is given."""

    url: str = field(repr=False)
    namespace: str = "memport"
    prefix: str = ""
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)
    pool_size: int = 10
    # The installation's data directory, where it has one.
    data_dir: Path | None = None
