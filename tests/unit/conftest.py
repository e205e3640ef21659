"""The domain's rules, on the memory driver with a fake embedder. Nothing here starts a process or loads a model."""

import pytest

from contract_tests.harness import WordHashes


@pytest.fixture
def embedder():
    return WordHashes()


@pytest.fixture
def libraries(tools):
    return tools.harness.memport.libraries


@pytest.fixture
def library(libraries):
    return libraries.open("main")
