"""The shipped suite on the drivers that need no server."""

import re

import pytest

from contract_tests import golden, machine
from contract_tests.test_driver import TestAnswers  # noqa: F401
from memport.entrypoints.commands.registry import TOOLS
from tests.conftest import EMBEDDED_URL, url_of_store


@pytest.fixture(params=["memory", "embedded"])
def store_url(request):
    return url_of_store(request)


def test_random_use_gives_the_same_answers_as_the_memory_driver(relay_url, tmp_path):
    machine.compare(["memory://", EMBEDDED_URL, relay_url], tmp_path, examples=2)


def test_the_transcript_covers_every_tool():
    assert set(re.findall(r"^> \w+: (\w+)", golden.PATH.read_text("utf-8"), re.MULTILINE)) == set(TOOLS)
