"""Connections to Postgres. psycopg's exceptions stop here."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Self, TypeVar

import psycopg
from psycopg import AsyncConnection, sql
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row
from psycopg_pool import AsyncConnectionPool, PoolTimeout

from memport.ports import Misconfigured, OutcomeUnknown, StoreConfig, Unavailable

T = TypeVar("T")
Session = AsyncConnection[DictRow]

_WAIT_SECONDS = 5
# A silent peer is noticed in seconds, not after the system's hours.
_DEFAULTS = {"connect_timeout": _WAIT_SECONDS, "keepalives_idle": 5, "tcp_user_timeout": 15_000}


class Pool:
    def __init__(self, options: dict[str, Any], size: int) -> None:
        self._options = options
        self._address = f"{options.get('host', 'localhost')}:{options.get('port', 5432)}"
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
        try:
            given = conninfo_to_dict(user=config.user, password=config.password) | conninfo_to_dict(config.url)
        except psycopg.Error:
            given = None
        # libpq's own complaints quote the URL, and an unescaped '@' would leave the password in the host.
        if given is None or "@" in str(given.get("host")) or not str(given.get("port", 0))[:1].isdigit():
            raise Misconfigured(
                "The database URL must look like postgres://user:password@host:5432/database, "
                "with special characters percent-encoded."
            )
        # Its warnings repeat what the failed call reports.
        logging.getLogger("psycopg.pool").setLevel(logging.ERROR)
        pool = cls({**_DEFAULTS, **given, "client_encoding": "UTF8"}, config.pool_size)
        try:
            await (await AsyncConnection.connect(**pool._options)).close()
        except psycopg.Error as error:
            raise Misconfigured(f"Cannot connect to Postgres at {pool._address}: {pool._reason(error)}") from None
        await pool._pool.open()
        return pool

    async def rows(self, query: sql.Composed | sql.SQL, values: Sequence[Any] = ()) -> list[DictRow]:
        async def fetch(session: Session) -> list[DictRow]:
            return await (await session.execute(query, values, binary=True)).fetchall()

        return await self._run(fetch)

    async def transaction(self, work: Callable[[Session], Awaitable[T]]) -> T:
        async def commit(session: Session) -> T:
            committing = False
            try:
                async with session.transaction():
                    result = await work(session)
                    committing = True
            except psycopg.Error:
                if committing and session.broken:
                    raise OutcomeUnknown(f"Lost Postgres at {self._address} during a commit.") from None
                raise
            return result

        return await self._run(commit)

    async def close(self) -> None:
        await self._pool.close()

    async def _run(self, work: Callable[[Session], Awaitable[T]]) -> T:
        """After a restart every pooled connection is dead, and each is found out by using it."""
        for _ in range(self._pool.max_size + 1):
            session = None
            try:
                async with self._pool.connection() as session:
                    return await work(session)
            except PoolTimeout:
                break
            except psycopg.Error as error:
                if session is None or not session.closed:
                    raise Unavailable(f"Postgres refused the request: {self._reason(error)}") from None
        raise Unavailable(f"Cannot reach Postgres at {self._address}. Check that it runs, then try again.")

    def _reason(self, error: psycopg.Error) -> str:
        reason = str(error.diag.message_primary or error).partition("\n")[0]
        password = self._options.get("password")
        return reason.replace(password, "***") if password else reason
