"""A SurrealDB server. All libraries share one WebSocket, and a large commit gets one of its own."""

import asyncio
import re
import ssl
from typing import Any
from urllib.parse import unquote, urlsplit

from websockets import WebSocketException

from memport.adapters.storage.surreal import rpc
from memport.adapters.storage.surreal.database import Access, Place, failures
from memport.adapters.storage.surreal.provider import SurrealProvider
from memport.adapters.storage.surreal.rpc import Disconnected, RpcSocket
from memport.ports import Damaged, Misconfigured, OutcomeUnknown, StoreConfig, StoreProvider, Unavailable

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
        self._shared: RpcSocket | None = None
        self._signing_in: asyncio.Task[RpcSocket] | None = None

    async def query(self, text: str, values: dict[str, Any], access: Access) -> dict[str, Any]:
        request_id, request = rpc.encode("query", text, values)
        is_large = len(request) > _LARGE_BYTES
        for last_try in (False, True):
            socket = await (self._sign_in(_LARGE_PONG_SECONDS) if is_large else self._shared_socket())
            try:
                response = await socket.send(request_id, request)
            except Disconnected:
                if access != "read":
                    raise self._lost_commit(len(request)) from None
                continue
            finally:
                if is_large:
                    await socket.close()
            # A request refused for its session did not run, so even a write is safe to send again.
            if last_try or not _is_not_allowed(response):
                return response
            await socket.close()
        raise self._unreachable()

    def acknowledge(self, place: Place, revision: int) -> None:
        """A server's files are its own to watch."""

    def note_damage(self, damage: Damaged) -> None:
        pass

    async def close(self) -> None:
        if self._shared is not None:
            await self._shared.close()

    async def _shared_socket(self) -> RpcSocket:
        if self._shared is None or not self._shared.is_up:
            # Waiting callers share one attempt, so that none queues behind the others' time-outs.
            if self._signing_in is None or self._signing_in.done():
                self._signing_in = asyncio.create_task(self._replace_shared())
            return await asyncio.shield(self._signing_in)
        return self._shared

    async def _replace_shared(self) -> RpcSocket:
        self._shared = await self._sign_in(_PONG_SECONDS)
        return self._shared

    async def _sign_in(self, pong_seconds: float) -> RpcSocket:
        try:
            async with asyncio.timeout(_SIGN_IN_SECONDS):
                socket = await RpcSocket.open(self._address, pong_seconds)
                try:
                    self._require_version(str((await socket.ask("version")).get("result")))
                    await self._authenticate(socket)
                    await self._require_rights(socket)
                except BaseException:
                    await socket.close()
                    raise
        except ssl.SSLCertVerificationError as error:
            raise Misconfigured(
                f"The certificate of {self._address} is not trusted ({error.verify_message}). "
                "If a private authority signed it, name that one's certificate in SSL_CERT_FILE."
            ) from None
        except (Disconnected, WebSocketException, OSError, ValueError):
            raise self._unreachable() from None
        return socket

    def _require_version(self, version: str) -> None:
        numbers = re.search(r"(\d+)\.(\d+)\.(\d+)", version)
        if numbers is None or tuple(map(int, numbers.groups())) < OLDEST_VERSION:
            oldest = ".".join(map(str, OLDEST_VERSION))
            raise Misconfigured(
                f"The server at {self._address} is {version[:60]}. Upgrade it to SurrealDB {oldest} or later."
            )

    async def _authenticate(self, socket: RpcSocket) -> None:
        user = {"user": self._user, "pass": self._password}
        attempts = [("signin", user | {"ns": self._namespace}), ("signin", user)]
        for method, credentials in [("authenticate", self._token)] if self._token else attempts:
            if not (await socket.ask(method, credentials)).get("error"):
                return
        settings = "MEM_PORT_DB_TOKEN" if self._token else "MEM_PORT_DB_USER and MEM_PORT_DB_PASS"
        raise Misconfigured(
            f"SurrealDB at {self._address} refused {settings}. Give valid credentials of a root user, or of a "
            f"user on the namespace '{self._namespace}': a database user is not enough."
        )

    async def _require_rights(self, socket: RpcSocket) -> None:
        """Refuses a user who cannot write. Later, the engine would answer as if no row had matched."""
        use = f"USE NS `{self._namespace}`"
        # Replicas that start together can also conflict here, as `USE` makes the namespace.
        if _is_not_allowed(await socket.ask("query", f"{use}; INFO FOR NS")):
            raise Misconfigured(
                f"The SurrealDB user is below namespace level. Each library is a database, so it must be a root "
                f"user or an owner of the namespace '{self._namespace}'."
            )
        trial = await socket.ask("query", f"{use}; BEGIN; DEFINE DATABASE IF NOT EXISTS memport_trial; CANCEL")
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

    def _unreachable(self) -> Unavailable:
        return Unavailable(f"Cannot reach SurrealDB at {self._address}. Check that it runs, then try again.")


def _is_not_allowed(response: dict[str, Any]) -> bool:
    return any(_SIGNED_OUT.search(message) for message in failures(response))
