"""The shipped suite on every database of tests/compose.yaml."""

import pytest

from contract_tests import golden, machine
from contract_tests.engine import Engine
from contract_tests.test_driver import TestAnswers  # noqa: F401
from tests.conftest import EMBEDDED_URL
from tests.support.databases import DATABASES

pytestmark = pytest.mark.docker


@pytest.fixture(params=DATABASES)
def store_url(request, database_url):
    return database_url(request.param)


def test_random_use_gives_the_same_answers_on_all_engines(database_url, tmp_path):
    machine.compare(["memory://", EMBEDDED_URL, *map(database_url, DATABASES)], tmp_path)


@pytest.mark.anyio
async def test_the_transcript_has_the_embedded_drivers_bytes_with_the_real_model(database_url, embedder, tmp_path):
    embedded = await golden.transcript(Engine(EMBEDDED_URL, tmp_path), embedder)
    for name in DATABASES:
        assert await golden.transcript(Engine(database_url(name), tmp_path), embedder) == embedded, name
