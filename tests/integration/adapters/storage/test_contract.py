"""The shipped suite on our own drivers, and on every database of tests/compose.yaml."""

import re

import pytest

from contract_tests import golden, machine
from contract_tests.engine import Engine
from contract_tests.test_driver import TestAnswers  # noqa: F401
from memport.entrypoints.commands.registry import TOOLS
from tests.conftest import EMBEDDED_URL, url_of_store
from tests.support.databases import DATABASES

IN_DOCKER = [pytest.param(name, marks=pytest.mark.docker) for name in DATABASES]


@pytest.fixture(params=["memory", "embedded", *IN_DOCKER])
def store_url(request):
    if request.param in DATABASES:
        return request.getfixturevalue("database_url")(request.param)
    return url_of_store(request)


def test_random_use_gives_the_same_answers_as_the_memory_driver(relay_url, tmp_path):
    machine.compare(["memory://", EMBEDDED_URL, relay_url], tmp_path, examples=2)


@pytest.mark.docker
def test_random_use_gives_the_same_answers_on_all_engines(database_url, tmp_path):
    machine.compare(["memory://", EMBEDDED_URL, *map(database_url, DATABASES)], tmp_path)


@pytest.mark.anyio
@pytest.mark.docker
async def test_the_transcript_has_the_embedded_drivers_bytes_with_the_real_model(database_url, embedder, tmp_path):
    embedded = await golden.transcript(Engine(EMBEDDED_URL, tmp_path), embedder)
    for name in DATABASES:
        assert await golden.transcript(Engine(database_url(name), tmp_path), embedder) == embedded, name


def test_the_transcript_covers_every_tool():
    assert set(re.findall(r"^> \w+: (\w+)", golden.PATH.read_text("utf-8"), re.MULTILINE)) == set(TOOLS)
