"""Connections to Postgres. psycopg's exceptions stop here."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, Self, TypeVar

import psycopg
from psycopg import AsyncConnection, errors, sql
from psycopg.rows import DictRow, dict_row
from psycopg_pool import AsyncConnectionPool
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt

from memport.adapters.storage.postgres.url import connection_options
from memport.adapters.storage.postgres.watchdog import Probe, Watchdog
from memport.ports import Misconfigured, OutcomeUnknown, StoreConfig, Unavailable

T = TypeVar("T")
Session = AsyncConnection[DictRow]

# How long a call may take on a server that is alive: an ordinary one, and an import or an upgrade.
CALL_SECONDS = 55
BULK_SECONDS = 3_600

_WAIT_SECONDS = 5
# A silent peer is noticed in seconds, not after the system's hours.
_DEFAULTS = {"connect_timeout": _WAIT_SECONDS, "keepalives_idle": 5, "tcp_user_timeout": 15_000}
# Set in each transaction, since a pooler does not keep a session's settings. The revision check needs to see rivals'
# commits, whatever the server's default level. The time-outs free the locks of a replica that is lost in a commit:
# during a COPY its session does not count as idle, and only TCP's probes notice.
_BEGIN = (
    "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '30s'; "
    "SET LOCAL tcp_keepalives_idle = '4s'; SET LOCAL tcp_keepalives_interval = '2s'; SET LOCAL tcp_user_timeout = '10s'"
)


class _TryAnother(Unavailable):
    """The work changed nothing, and may succeed on another connection."""


class Pool:
    def __init__(self, options: dict[str, Any], size: int) -> None:
        self._options = options
        self._address = f"{options.get('host', 'localhost')}:{options.get('port', 5432)}"
        self._probe = Probe(options)
        self._pool: AsyncConnectionPool[Session] = AsyncConnectionPool(
            # A prepared statement would fail once a migration adds a column, and behind some poolers.
            kwargs=options | {"autocommit": True, "row_factory": dict_row, "prepare_threshold": None},
            min_size=1,
            max_size=size,
            timeout=_WAIT_SECONDS,
            # Giving up early stops the back-off from growing: the next call tries afresh.
            reconnect_timeout=1,
            open=False,
        )

    @classmethod
    async def open(cls, config: StoreConfig) -> Self:
        # Its warnings repeat what the failed call reports.
        logging.getLogger("psycopg.pool").setLevel(logging.ERROR)
        pool = cls({**_DEFAULTS, **connection_options(config), "client_encoding": "UTF8"}, config.pool_size)
        try:
            await (await AsyncConnection.connect(**pool._options)).close()
        except psycopg.Error as error:
            attempt = getattr(error, "pgconn", None)
            lacks_password = attempt is not None and attempt.needs_password
            reason = "it asks for a password. Set MEM_PORT_DB_PASS." if lacks_password else pool._reason(error)
            raise Misconfigured(f"Cannot connect to Postgres at {pool._address}: {reason}") from None
        await pool._pool.open()
        return pool

    async def rows(self, query: sql.Composed | sql.SQL, values: Sequence[Any] = ()) -> list[DictRow]:
        async def fetch(session: Session) -> list[DictRow]:
            return await (await session.execute(query, values, binary=True)).fetchall()

        return await self._run(fetch, CALL_SECONDS)

    async def transaction(self, work: Callable[[Session], Awaitable[T]], seconds: float | None = None) -> T:
        async def commit(session: Session) -> T:
            try:
                await session.execute(_BEGIN)
                result = await work(session)
            except BaseException:
                with suppress(psycopg.Error):
                    await session.rollback()
                raise
            try:
                await session.commit()
            except psycopg.Error:
                if session.broken:
                    raise OutcomeUnknown(f"Lost Postgres at {self._address} during a commit.") from None
                raise
            return result

        return await self._run(commit, seconds or CALL_SECONDS)

    async def close(self) -> None:
        await self._pool.close()

    async def _run(self, work: Callable[[Session], Awaitable[T]], seconds: float) -> T:
        """Runs the work on a pooled connection, and on the next if that one is stale.

        After a restart or a failover every pooled connection is stale, and each is found out by using it.
        """
        # The first try is made directly, since tenacity would add half to the cost of a small read.
        with suppress(_TryAnother):
            return await self._run_once(work, seconds)
        tries = stop_after_attempt(self._pool.max_size)
        retrying = AsyncRetrying(retry=retry_if_exception_type(_TryAnother), stop=tries, reraise=True)
        return await retrying(self._run_once, work, seconds)

    async def _run_once(self, work: Callable[[Session], Awaitable[T]], seconds: float) -> T:
        unreachable = f"Cannot reach Postgres at {self._address}. Check that it runs, then try again."
        try:
            session = await self._pool.getconn()
        except psycopg.Error:
            raise Unavailable(unreachable) from None
        watchdog = Watchdog(session, seconds, self._probe.is_alive)
        try:
            with watchdog:
                return await work(session)
        except errors.ReadOnlySqlTransaction:
            # This connection stays read-only even when a new one would not be.
            await session.close()
            raise _TryAnother(
                f"Postgres at {self._address} is read-only now. Nothing was saved; try again shortly."
            ) from None
        except psycopg.Error as error:
            if watchdog.has_cut:
                raise Unavailable(f"Postgres at {self._address} does not answer. Check it, then try again.") from None
            if session.closed:
                raise _TryAnother(unreachable) from None
            lost_a_race = isinstance(error, (errors.SerializationFailure, errors.DeadlockDetected))
            failure = _TryAnother if lost_a_race else Unavailable
            raise failure(f"Postgres refused the request: {self._reason(error)}") from None
        finally:
            await self._pool.putconn(session)

    def _reason(self, error: psycopg.Error) -> str:
        reason = str(error.diag.message_primary or error).partition("\n")[0]
        password = self._options.get("password")
        return reason.replace(password, "***") if password else reason
