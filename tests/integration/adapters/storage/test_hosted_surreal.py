"""What only a real SurrealDB server shows: its users, its certificate, its limits and slow commits."""

import asyncio

import pytest

from contract_tests import golden
from contract_tests.engine import Engine
from contract_tests.harness import open_harness
from memport.adapters.storage import drivers
from memport.adapters.storage.surreal.client import Client
from memport.adapters.storage.surreal.hosted import OLDEST_VERSION
from memport.ports import StoreConfig, storage_name
from tests.support.relay import Relay
from tests.support.stores import refusal
from tests.support.surreal import SERVICE, SurrealServer, as_root
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def surreal_server(tmp_path_factory):
    with SurrealServer(tmp_path_factory.mktemp("surreal"), SURREAL_WEBSOCKET_MAX_MESSAGE_SIZE="4MiB") as server:
        server.add_users()
        yield server


async def test_the_server_is_the_version_that_the_compose_files_pin(surreal_server):
    async with await Client.open(f"ws://127.0.0.1:{surreal_server.port}", 60) as client:
        assert await client.version() == f"surrealdb-{SERVICE['image'].rpartition(':v')[2].rstrip('}')}"


async def test_start_up_checks_credentials_level_and_role(surreal_server, tmp_path):
    url = f"ws://127.0.0.1:{surreal_server.port}/rpc"

    async def token_of(user, **level):
        async with await Client.open(url.removesuffix("/rpc"), 60) as client:
            tokens = await client.signin({"namespace": "memport", "user": user, "pass": f"{user}-secret", **level})
        return tokens.access

    for config in ({"user": "team", "password": "team-secret"}, {"token": await token_of("team")}):
        await (await drivers.connect(StoreConfig(url, prefix="checks", **config))).close()
    async with open_harness(Engine(url.replace("//", "//editor:editor-secret@"), tmp_path)) as opened:
        assert [await Tools(opened).remember("kept")] == await Tools(opened).found("kept")
    assert "refused MEM_PORT_DB_USER" in await refusal(url, user="root", password="wrong-secret")
    for token in ("a.secret.token", "no secret token"):
        assert "refused MEM_PORT_DB_TOKEN" in await refusal(url, token=token)
    assert "a database user is not enough" in await refusal(url, user="narrow", password="narrow-secret")
    assert "below namespace level" in await refusal(url, token=await token_of("narrow", database="one"))
    for user in ("viewer", "watcher"):
        assert "is a VIEWER" in await refusal(url, prefix="checks", user=user, password=f"{user}-secret")
    assert "memport_trial" not in (await as_root(surreal_server.port, "USE NS memport; INFO FOR NS"))["databases"]


@pytest.mark.parametrize("version", ["2.3.10", "3.0.5", "3.0.0-beta.1"])
async def test_an_older_server_is_refused_at_start(version, tmp_path):
    """The relay stands in for one, and only claims the version."""
    with Relay(tmp_path, claimed_version=f"surrealdb-{version}") as old:
        oldest = ".".join(map(str, OLDEST_VERSION))
        assert f"is surrealdb-{version}. Upgrade it to SurrealDB {oldest} or later" in await refusal(old.url)


async def test_a_certificate_that_is_not_trusted_is_named(tls_server):
    assert "is not trusted" in await refusal(tls_server.url)


async def test_every_tool_answers_over_tls(wss_url, tmp_path):
    assert await golden.transcript(Engine(wss_url, tmp_path)) == golden.PATH.read_bytes().decode()


async def test_it_signs_in_again_when_its_session_expires(surreal_server, tmp_path):
    async with open_harness(Engine(f"ws://brief:brief-secret@127.0.0.1:{surreal_server.port}", tmp_path)) as opened:
        connection = opened.memport.ports.provider._connection
        first, socket = await Tools(opened).remember("before"), connection._shared
        await asyncio.sleep(3.2)
        assert await Tools(opened).found(None, "recall") == [first]
        assert connection._shared is not socket


async def test_a_commit_of_over_30_seconds_lands_once_and_other_calls_go_on(surreal_server, tmp_path):
    engine = Engine(surreal_server.url, tmp_path)
    async with open_harness(engine) as opened:
        tools, connection = Tools(opened), opened.memport.ports.provider._connection
        before, socket = await tools.remember("before"), connection._shared
        slowly = "DEFINE EVENT slowly ON episode THEN sleep(32s)"
        await as_root(surreal_server.port, f"USE NS memport DB {storage_name('main', engine.config.prefix)}; {slowly}")
        saving = asyncio.create_task(tools("save_episode", title="slow", content="c", source="s"))
        answered = 0
        while not (await asyncio.wait([saving], timeout=1))[0]:
            assert await tools.found("before") == [before]
            await tools.in_library("other").remember("meanwhile")
            answered += not saving.done()
        await saving
        assert answered and connection._shared is socket
        assert [row["title"] for row in await tools("list_episodes")] == ["slow"]


async def test_a_commit_over_the_servers_limit_is_refused_by_name_and_spares_other_calls(surreal_server, tmp_path):
    def bundle(megabytes):
        memories = [{"ref": str(number), "content": f"{number} " + "x" * 2**20} for number in range(megabytes)]
        return {"formatVersion": 1, "entities": [], "episodes": [], "edges": [], "memories": memories}

    async with open_harness(Engine(surreal_server.url, tmp_path)) as opened:
        tools, connection = Tools(opened), opened.memport.ports.provider._connection
        assert (await tools("import_library", bundle=bundle(2)))["created"] == 2
        socket = connection._shared
        assert "SURREAL_WEBSOCKET_MAX_MESSAGE_SIZE" in await tools.refusal("import_library", bundle=bundle(9))
        assert connection._shared is socket
