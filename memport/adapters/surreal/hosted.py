"""A SurrealDB server, over one WebSocket that all libraries share."""

import asyncio
import re
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from surrealdb.connections.async_ws import AsyncWsSurrealConnection
from surrealdb.errors import ConnectionUnavailableError, SurrealError, TransportTimeoutError

from memport.adapters.surreal.database import failures
from memport.adapters.surreal.provider import SurrealProvider
from memport.ports import Misconfigured, OutcomeUnknown, StoreConfig, StoreProvider, Unavailable

_SIGN_IN_SECONDS = 5
_BROKEN = (ConnectionUnavailableError, TransportTimeoutError, TimeoutError, OSError)
_SIGNED_OUT = re.compile("expired|not enough permissions|anonymous access|authentication", re.IGNORECASE)


async def connect(config: StoreConfig) -> StoreProvider:
    return await SurrealProvider.start(HostedConnection(config), config)


class _SingleUseClient(AsyncWsSurrealConnection):
    """The SDK's client reconnects silently and signed out. This one stays down, to be replaced."""

    async def connect(self, url: str | None = None) -> None:
        if self.recv_task is None:
            await super().connect(url)

    @property
    def is_up(self) -> bool:
        return self.recv_task is not None and not self.recv_task.done()


class HostedConnection:
    remembered: dict[tuple[str, str], Any] | None = None

    def __init__(self, config: StoreConfig) -> None:
        url = urlsplit(config.url)
        self._address = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path.rstrip('/').removesuffix('/rpc')}"
        self._user = unquote(url.username or "") or config.user
        self._password = unquote(url.password or "") or config.password
        self._token = None if url.password else config.token
        self._namespace = config.namespace
        if not self._token and not (self._user and self._password):
            raise Misconfigured("Hosted SurrealDB needs MEM_PORT_DB_USER and MEM_PORT_DB_PASS, or MEM_PORT_DB_TOKEN.")
        self._client: _SingleUseClient | None = None
        self._signing_in: asyncio.Task[_SingleUseClient] | None = None

    async def query(self, text: str, values: dict[str, Any], *, writes: bool) -> dict[str, Any]:
        for last_try in (False, True):
            client = await self._signed_in_client()
            try:
                response = await client.query_raw(text, values)
            except (SurrealError, *_BROKEN):
                await self._drop(client)
                if writes:
                    raise OutcomeUnknown(f"Lost SurrealDB at {self._address} during a commit.") from None
                continue
            # A request refused for its session did not run, so even a write is safe to send again.
            if last_try or not any(_SIGNED_OUT.search(message) for message in failures(response)):
                return response
            await self._drop(client)
        raise self._unreachable()

    async def close(self) -> None:
        if self._client is not None:
            await self._drop(self._client)

    async def _drop(self, client: _SingleUseClient) -> None:
        if self._client is client:
            self._client = None
        with suppress(SurrealError, *_BROKEN):
            await asyncio.wait_for(client.close(), 1)

    async def _signed_in_client(self) -> _SingleUseClient:
        if self._client is not None and self._client.is_up:
            return self._client
        # Waiting callers share one attempt, so that none queues behind the others' time-outs.
        if self._signing_in is None or self._signing_in.done():
            self._signing_in = asyncio.create_task(self._sign_in())
        return await asyncio.shield(self._signing_in)

    async def _sign_in(self) -> _SingleUseClient:
        await self.close()
        client = _SingleUseClient(self._address, streaming=False, ping_interval=5, ping_timeout=20)
        try:
            async with asyncio.timeout(_SIGN_IN_SECONDS):
                self._require_version(await client.version())
                await self._authenticate(client)
                await self._require_namespace_rights(client)
            self._client = client
        except (SurrealError, *_BROKEN):
            raise self._unreachable() from None
        finally:
            if self._client is not client:
                await self._drop(client)
        return client

    def _require_version(self, version: str) -> None:
        major = re.search(r"(\d+)\.", version)
        if major is None or int(major[1]) < 3:
            raise Misconfigured(f"The server at {self._address} is {version}. Upgrade it to SurrealDB 3.0 or later.")

    async def _authenticate(self, client: _SingleUseClient) -> None:
        user: dict[str, Any] = {"username": self._user, "password": self._password}
        for credentials in (user | {"namespace": self._namespace}, user):
            try:
                await (client.authenticate(self._token) if self._token else client.signin(credentials))
            except _BROKEN:
                raise
            except SurrealError:
                continue
            return
        settings = "MEM_PORT_DB_TOKEN" if self._token else "MEM_PORT_DB_USER and MEM_PORT_DB_PASS"
        raise Misconfigured(
            f"SurrealDB at {self._address} refused {settings}. Give valid credentials of a root user, or of a "
            f"user on the namespace '{self._namespace}': a database user is not enough."
        )

    async def _require_namespace_rights(self, client: _SingleUseClient) -> None:
        if failures(await client.query_raw(f"USE NS `{self._namespace}`; INFO FOR NS")):
            raise Misconfigured(
                f"The SurrealDB user is below namespace level. Each library is a database, so it must be a root "
                f"user or an owner of the namespace '{self._namespace}'."
            )

    def _unreachable(self) -> Unavailable:
        return Unavailable(f"Cannot reach SurrealDB at {self._address}. Check that it runs, then try again.")
