"""Stores that a release left or that should refuse, and servers that a test may crash."""

import shutil
import uuid

import psycopg
import pytest

from memport import MemportError
from memport.adapters.storage import drivers
from memport.ports import StoreConfig
from tests.released.record import FOLDER, engine_at
from tests.support.postgres import Postgres
from tests.support.surreal import SurrealServer


def own_server(engine_name, folder):
    return SurrealServer(folder / "surreal") if engine_name == "hosted" else Postgres()


def released_store(release, form, folder, request):
    """A copy of the release's store if `form` is "embedded" or "postgres", and else an empty one."""
    url = "surrealkv://{tmp}/store"
    if form == "embedded":
        shutil.unpack_archive(FOLDER / release / "store.zip", folder / "store")
    if form == "postgres":
        server, name = request.getfixturevalue("postgres_url"), f"db_{uuid.uuid4().hex[:8]}"
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        url = f"{server.rpartition('/')[0]}/{name}"
        with psycopg.connect(url) as connection:
            connection.execute(b"CREATE EXTENSION vector;" + (FOLDER / release / "postgres.sql").read_bytes())
    return engine_at(url, folder)


async def refusal(url, **config):
    with pytest.raises(MemportError) as caught:
        await drivers.connect(StoreConfig(url, **config))
    assert "secret" not in str(caught.value)
    return str(caught.value)
