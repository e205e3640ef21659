"""What the `surrealdb` package cannot do. When one of these fails on a new release, the code that names it can go."""

import asyncio
import subprocess
import sys
from urllib.parse import urlsplit

import cbor2
import pytest
import websockets
from surrealdb import AsyncSurreal, ConnectionUnavailableError, TransportTimeoutError
from surrealdb.connections import async_ws
from surrealdb.data import cbor as package_codec

from memport.adapters.storage.surreal import client
from memport.adapters.storage.surreal.client import Client
from memport.adapters.storage.surreal.database import failures
from tests.support.socks import SocksProxy

pytestmark = pytest.mark.anyio

ROOT_USER = {"user": "root", "pass": "root-secret"}
ROWS = [{"id": str(number), "content": "text", "importance": 0.5} for number in range(100)]


@pytest.fixture
def address(relay_url, monkeypatch):
    # For the package, which has no other way to leave a proxy out.
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return f"ws://127.0.0.1:{urlsplit(relay_url).port}"


def package_client(address):
    return AsyncSurreal(address, streaming=False)


def python_calls(function, value):
    events = []
    sys.setprofile(lambda _frame, event, _argument: events.append(event))
    try:
        function(value)
    finally:
        sys.setprofile(None)
    return events.count("call")


async def test_the_package_gives_up_on_a_slow_request(address, monkeypatch):
    """Its limit is a constant of the module, which is shortened here."""
    assert async_ws._RPC_RECV_TIMEOUT == 30
    async with package_client(address) as theirs, await Client.open(address, 60) as ours:
        await theirs.signin(ROOT_USER)
        await ours.signin(ROOT_USER)
        monkeypatch.setattr(async_ws, "_RPC_RECV_TIMEOUT", 0.01)
        with pytest.raises(TransportTimeoutError):
            await theirs.query_raw("SLEEP 500ms")
        assert not failures(await ours.query_raw("SLEEP 100ms"))


async def test_the_package_reconnects_signed_out(address):
    async with package_client(address) as theirs, await Client.open(address, 60) as ours:
        for one in (theirs, ours):
            await one.signin(ROOT_USER)
            assert not failures(await one.query_raw("INFO FOR ROOT"))
            one.socket.transport.abort()
            await one.recv_task
        assert "Not enough permissions" in failures(await theirs.query_raw("INFO FOR ROOT"))[0]
        with pytest.raises(ConnectionUnavailableError):
            await ours.query_raw("INFO FOR ROOT")


async def test_the_package_sends_loopback_through_a_proxy(address, monkeypatch):
    with SocksProxy(urlsplit(address).port) as proxy:
        monkeypatch.setenv("ws_proxy", f"socks5h://127.0.0.1:{proxy.port}")
        monkeypatch.setenv("no_proxy", "")
        async with package_client(address):
            assert proxy.connections == 1
        async with await Client.open(address, 60):
            assert proxy.connections == 1
        # The relay now stands in for a server on another machine.
        monkeypatch.setattr(client, "_is_loopback", lambda _: False)
        async with await Client.open(address, 60) as ours:
            assert (await ours.version()).startswith("surrealdb-") and proxy.connections == 2


async def test_the_package_leaves_an_unreadable_request_waiting(monkeypatch):
    async def refuse_one_of_two(socket):
        """A stand-in for a server, which cannot read the first request and so knows no id for it."""
        await socket.recv()
        second = cbor2.loads(await socket.recv())
        await socket.send(cbor2.dumps({"error": {"code": -32700, "message": "Parse error"}}))
        await socket.send(cbor2.dumps({"id": second["id"], "result": []}))
        await socket.wait_closed()

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    async with websockets.serve(refuse_one_of_two, "127.0.0.1", 0, subprotocols=["cbor"]) as server:
        address = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with package_client(address) as theirs:
            first, second = (asyncio.create_task(theirs.query_raw(text)) for text in "12")
            await second
            assert not first.done()
            first.cancel()
        async with await Client.open(address, 60) as ours:
            outcomes = await asyncio.gather(*map(ours.query_raw, "12"), return_exceptions=True)
            assert isinstance(outcomes[0], ConnectionUnavailableError) and not ours.is_up


def test_the_packages_codec_runs_in_python():
    """Counted in calls, since a time would depend on the machine."""
    reply = cbor2.dumps(ROWS)
    assert min(python_calls(package_codec.encode, ROWS), python_calls(package_codec.decode, reply)) > 10 * len(ROWS)
    assert max(python_calls(cbor2.dumps, ROWS), python_calls(cbor2.loads, reply)) < len(ROWS)


def test_the_package_loads_its_http_clients_even_for_the_embedded_engine():
    def loaded_by(module):
        program = f"import sys, {module}; print(*sorted({{'aiohttp', 'requests'}} & sys.modules.keys()))"
        return subprocess.check_output([sys.executable, "-c", program], text=True).split()

    assert loaded_by("surrealdb.connections.async_embedded") == ["aiohttp", "requests"]
    assert loaded_by("memport.adapters.storage.surreal.embedded") == []
