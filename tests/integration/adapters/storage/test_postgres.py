"""Postgres as hosting services set it up: behind a pooler, with other defaults, and failing over."""

import asyncio
import sys
import uuid

import psycopg
import pytest

from contract_tests import golden
from contract_tests.engine import Engine
from contract_tests.harness import open_harness
from memport.adapters.storage.postgres import pool
from memport.adapters.storage.postgres.url import connection_options
from memport.adapters.system import event_loop
from memport.ports import Misconfigured, StoreConfig, storage_name
from tests.support.postgres import Postgres
from tests.support.stores import refusal
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio


@pytest.fixture
def own_database(postgres_url):
    """A function that sets one of its defaults, and its URL."""
    name = f"db_{uuid.uuid4().hex[:8]}"
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield (
            lambda setting: connection.execute(f"ALTER DATABASE {name} SET {setting}"),
            f"{postgres_url.rpartition('/')[0]}/{name}",
        )


@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        ("?pgbouncer=true", {}),
        ("?schema=public&connection_limit=1&pool_timeout=0&sslmode=require", {"sslmode": "require"}),
        ("?sslmode=no-verify&supa=base-pooler.x", {"sslmode": "require"}),
        ("?ssl=true&application_name=a@b", {"sslmode": "require", "application_name": "a@b"}),
    ],
)
def test_other_clients_parameters_are_read_or_left_out(tail, expected):
    options = connection_options(StoreConfig(f"postgres://me:se?cret@host/db{tail}"))
    assert options == {"user": "me", "password": "se?cret", "host": "host", "dbname": "db"} | expected


@pytest.mark.parametrize("name", ["sslmod", "sslaccept", "chanel_binding"])
def test_a_parameter_that_may_be_meant_to_protect_is_never_ignored(name):
    with pytest.raises(Misconfigured, match=f"the parameter {name}, which Postgres does not know. Did you mean"):
        connection_options(StoreConfig(f"postgres://host/db?{name}=require"))


def test_windows_gets_a_loop_that_psycopg_accepts(monkeypatch):
    """Windows is not here: this takes its branch, with a default loop that fails as its Proactor would."""

    async def kind_of_loop():
        return type(asyncio.get_running_loop())

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(asyncio.events, "new_event_loop", lambda: pytest.fail("The default loop was used"))
    assert event_loop.run(kind_of_loop()) is asyncio.SelectorEventLoop


async def test_it_finds_pgvector_in_any_schema_or_says_how_to_add_it(postgres_url, tmp_path):
    name = f"db_{uuid.uuid4().hex[:8]}"
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute(f"CREATE ROLE {name} LOGIN PASSWORD 'own-secret'")
        connection.execute(f"CREATE DATABASE {name} OWNER {name}")
        url = f"postgres://{name}:own-secret@{connection.info.host}:{connection.info.port}/{name}"
    assert "run CREATE EXTENSION vector in this database as a superuser" in await refusal(url)
    assert "password authentication failed" in await refusal(url.replace("own-", "wrong-"))
    with psycopg.connect(postgres_url, dbname=name, autocommit=True) as connection:
        connection.execute(f'CREATE SCHEMA "Ext" AUTHORIZATION {name}; CREATE EXTENSION vector SCHEMA "Ext"')
    async with open_harness(Engine(url, tmp_path), index_memory_mb=0) as opened:
        assert [await Tools(opened).remember("found")] == await Tools(opened).found("found")


@pytest.mark.parametrize("level", ["repeatable read", "serializable"])
async def test_replicas_race_safely_under_any_default_isolation_level(own_database, level, tmp_path):
    set_default, url = own_database
    set_default(f"default_transaction_isolation = '{level}'")
    engine = Engine(url, tmp_path)

    async def replica(seed):
        async with open_harness(engine, seed=seed) as opened:
            for number in range(8):
                await Tools(opened).adr(f"raced {seed} {number}")

    await asyncio.gather(*map(replica, range(3)))
    async with open_harness(engine) as opened:
        assert [row["number"] for row in await Tools(opened)("list_adrs", limit=50)] == list(range(24, 0, -1))


async def test_writes_recover_after_a_time_of_being_read_only(own_database, tmp_path):
    set_default, url = own_database
    engine = Engine(url, tmp_path)
    async with open_harness(engine) as opened:
        before = await Tools(opened).remember("before")
    set_default("default_transaction_read_only = on")
    async with open_harness(engine, seed=2) as opened:
        tools = Tools(opened)
        assert await asyncio.gather(*(tools.found("before") for _ in range(8))) == [[before]] * 8
        assert "is read-only now. Nothing was saved" in await tools.refusal("save_memory", content="refused")
        set_default("default_transaction_read_only = off")
        await tools.remember("after")
        assert {row["excerpt"] for row in await tools("recall")} == {"before", "after"}


async def test_a_slow_call_is_waited_for_up_to_its_deadline(postgres_url, tmp_path, monkeypatch):
    engine = Engine(postgres_url, tmp_path)
    async with open_harness(engine) as opened, await psycopg.AsyncConnection.connect(postgres_url) as rival:
        tools, lock = Tools(opened), f"LOCK {storage_name('main', f'memport.{engine.config.prefix}')}.head"
        await tools.remember("before")
        await rival.execute(lock)
        saving = asyncio.create_task(tools.remember("waited for"))
        # Past the first probe of the server.
        await asyncio.sleep(3)
        await rival.rollback()
        await saving
        monkeypatch.setattr(pool, "CALL_SECONDS", 3)
        await rival.execute(f"{lock} IN EXCLUSIVE MODE")
        assert "does not answer" in await tools.refusal("save_memory", content="refused")
        await rival.rollback()
        assert [row["excerpt"] for row in await tools("recall")] == ["waited for", "before"]


@pytest.mark.slow
async def test_it_works_behind_pgbouncer_and_notices_a_paused_server_there(tmp_path):
    with Postgres() as server, server.pooled() as url:
        engine = Engine(f"{url}?pgbouncer=true", tmp_path)
        assert await golden.transcript(engine) == golden.PATH.read_bytes().decode()
        async with open_harness(engine, seed=2) as opened:
            server.pause()
            assert "does not answer" in (await Tools(opened).reply("list_adrs")).text
            server.resume()
            assert await Tools(opened)("list_adrs")
