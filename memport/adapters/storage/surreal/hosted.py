"""A SurrealDB server. All libraries share one WebSocket, and a large commit gets one of its own."""

import asyncio
import re
import ssl
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from surrealdb import ServerError, SurrealError
from websockets import WebSocketException

from memport.adapters.storage.surreal.client import Client, Query
from memport.adapters.storage.surreal.database import Access, Connection, failures
from memport.adapters.storage.surreal.provider import SurrealProvider
from memport.ports import Misconfigured, OutcomeUnknown, StoreConfig, StoreProvider, Unavailable

# The oldest that passes the contract suite. docs/storage.md says what fails before it.
OLDEST_VERSION = (3, 1, 0)

_SIGN_IN_SECONDS = 8
_PONG_SECONDS = 8
# Other calls, and pings, would queue behind such a request while it is sent.
_LARGE_BYTES = 2**20
_LARGE_PONG_SECONDS = 120
_SIGNED_OUT = re.compile("expired|not enough permissions|anonymous access|authentication", re.IGNORECASE)


async def connect(config: StoreConfig) -> StoreProvider:
    provider = SurrealProvider(HostedConnection(config), config)
    try:
        await provider.prepare()
    except BaseException:
        await provider.close()
        raise
    return provider


class _ConnectionLost(Unavailable):
    """The request changed nothing, and is sent once more on a new connection."""


class HostedConnection(Connection):
    def __init__(self, config: StoreConfig) -> None:
        url = urlsplit(config.url)
        self._address = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path.rstrip('/').removesuffix('/rpc')}"
        self._user = unquote(url.username or "") or config.user
        self._password = unquote(url.password or "") or config.password
        self._token = None if url.password else config.token
        self._namespace = config.namespace
        if not self._token and not (self._user and self._password):
            raise Misconfigured("Hosted SurrealDB needs MEM_PORT_DB_USER and MEM_PORT_DB_PASS, or MEM_PORT_DB_TOKEN.")
        self._unreachable = f"Cannot reach SurrealDB at {self._address}. Check that it runs, then try again."
        self._shared: Client | None = None
        self._signing_in: asyncio.Task[Client] | None = None

    async def query(self, text: str, values: dict[str, Any], access: Access) -> dict[str, Any]:
        query = Query(text, values)
        with suppress(_ConnectionLost):
            return await self._ask(query, access)
        return await self._ask(query, access)

    async def _ask(self, query: Query, access: Access) -> dict[str, Any]:
        size = len(query.WS_CBOR_DESCRIPTOR)
        is_large = size > _LARGE_BYTES
        client = await (self._sign_in(_LARGE_PONG_SECONDS) if is_large else self._shared_client())
        try:
            response = await client.ask(query)
        except SurrealError:
            raise _ConnectionLost(self._unreachable) if access == "read" else self._lost_commit(size) from None
        finally:
            if is_large:
                await client.close()
        # A request refused for its session did not run, so even a write is safe to send again.
        if _is_not_allowed(response):
            await client.close()
            raise _ConnectionLost(f"SurrealDB refused the request: {failures(response)[0][:200]}")
        return response

    async def aclose(self) -> None:
        if self._shared is not None:
            await self._shared.close()

    async def _shared_client(self) -> Client:
        if self._shared is None or not self._shared.is_up:
            # Waiting callers share one attempt, so that none queues behind the others' time-outs.
            if self._signing_in is None or self._signing_in.done():
                self._signing_in = asyncio.create_task(self._replace_shared())
            return await asyncio.shield(self._signing_in)
        return self._shared

    async def _replace_shared(self) -> Client:
        # Or the package would warn of one that was never closed.
        await self.aclose()
        self._shared = await self._sign_in(_PONG_SECONDS)
        return self._shared

    async def _sign_in(self, pong_seconds: float) -> Client:
        try:
            async with asyncio.timeout(_SIGN_IN_SECONDS):
                client = await Client.open(self._address, pong_seconds)
                try:
                    self._require_version(str(await client.version()))
                    await self._authenticate(client)
                    await self._require_rights(client)
                except BaseException:
                    await client.close()
                    raise
        except ssl.SSLCertVerificationError as error:
            raise Misconfigured(
                f"The certificate of {self._address} is not trusted ({error.verify_message}). "
                "If a private authority signed it, name that one's certificate in SSL_CERT_FILE."
            ) from None
        except (SurrealError, WebSocketException, OSError, ValueError):
            raise Unavailable(self._unreachable) from None
        return client

    def _require_version(self, version: str) -> None:
        numbers = re.search(r"(\d+)\.(\d+)\.(\d+)", version)
        if numbers is None or tuple(map(int, numbers.groups())) < OLDEST_VERSION:
            oldest = ".".join(map(str, OLDEST_VERSION))
            raise Misconfigured(
                f"The server at {self._address} is {version[:60]}. Upgrade it to SurrealDB {oldest} or later."
            )

    async def _authenticate(self, client: Client) -> None:
        if self._token:
            # The package raises ValueError for text that has not a token's form.
            with suppress(ServerError, ValueError):
                return await client.authenticate(self._token)
        else:
            for namespace in (self._namespace, None):
                with suppress(ServerError):
                    await client.signin({"namespace": namespace, "user": self._user, "pass": self._password})
                    return None
        settings = "MEM_PORT_DB_TOKEN" if self._token else "MEM_PORT_DB_USER and MEM_PORT_DB_PASS"
        raise Misconfigured(
            f"SurrealDB at {self._address} refused {settings}. Give valid credentials of a root user, or of a "
            f"user on the namespace '{self._namespace}': a database user is not enough."
        )

    async def _require_rights(self, client: Client) -> None:
        """Refuses a user who cannot write. Later, the engine would answer as if no row had matched."""
        use = f"USE NS `{self._namespace}`"
        # Replicas that start together can also conflict here, as `USE` makes the namespace.
        if _is_not_allowed(await client.query_raw(f"{use}; INFO FOR NS")):
            raise Misconfigured(
                f"The SurrealDB user is below namespace level. Each library is a database, so it must be a root "
                f"user or an owner of the namespace '{self._namespace}'."
            )
        trial = await client.query_raw(f"{use}; BEGIN; DEFINE DATABASE IF NOT EXISTS memport_trial; CANCEL")
        if _is_not_allowed(trial):
            raise Misconfigured("The SurrealDB user is a VIEWER, and cannot save. Give it the role EDITOR or OWNER.")

    def _lost_commit(self, size: int) -> OutcomeUnknown:
        if size <= _LARGE_BYTES:
            return OutcomeUnknown(f"Lost SurrealDB at {self._address} during a commit.")
        # The server hangs up on a message over its limit, and gives no reason.
        return OutcomeUnknown(
            f"Lost SurrealDB at {self._address} during a commit of {size / 2**20:,.0f} MB. If that is over its "
            "SURREAL_WEBSOCKET_MAX_MESSAGE_SIZE (128 MB unless set), raise the limit or import in parts."
        )


def _is_not_allowed(response: dict[str, Any]) -> bool:
    return any(_SIGNED_OUT.search(message) for message in failures(response))
