"""Stores that should refuse, and servers that a test may crash."""

import pytest

from memport import MemportError
from memport.adapters import drivers
from memport.ports import StoreConfig
from tests.support.postgres import Postgres
from tests.support.surreal import SurrealServer


def own_server(engine_name, folder):
    return SurrealServer(folder / "surreal") if engine_name == "hosted" else Postgres()


async def refusal(url, **config):
    with pytest.raises(MemportError) as caught:
        await drivers.connect(StoreConfig(url, **config))
    assert "secret" not in str(caught.value)
    return str(caught.value)
