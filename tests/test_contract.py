"""The shipped suite on our own drivers."""

import re

import pytest

from contract_tests import golden, machine
from contract_tests.engine import Engine
from contract_tests.test_driver import TestAnswers  # noqa: F401
from memport.entrypoints.mcp.tools import TOOLS
from tests.conftest import EMBEDDED_URL


def test_random_use_gives_the_same_answers_as_the_memory_driver(relay_url, tmp_path):
    machine.compare(["memory://", EMBEDDED_URL, relay_url], tmp_path, examples=2)


def test_random_use_gives_the_same_answers_on_all_engines(hosted_url, postgres_url, tmp_path):
    machine.compare(["memory://", EMBEDDED_URL, hosted_url, postgres_url], tmp_path)


@pytest.mark.anyio
async def test_the_transcript_is_the_same_with_the_real_model(server_url, embedder, tmp_path):
    embedded = await golden.transcript(Engine(EMBEDDED_URL, tmp_path), embedder)
    assert await golden.transcript(Engine(server_url, tmp_path), embedder) == embedded


def test_the_transcript_covers_every_tool():
    assert set(re.findall(r"^> \w+: (\w+)", golden.PATH.read_text("utf-8"), re.MULTILINE)) == set(TOOLS)
