"""For `pytest --pyargs contract_tests`: the driver under test comes from the environment."""

import os

import pytest


@pytest.fixture
def store_url():
    url = os.environ.get("MEMPORT_CONTRACT_URL")
    if not url:
        pytest.fail("No driver to test. Set MEMPORT_CONTRACT_URL, in which {tmp} stands for a fresh folder.")
    return url
