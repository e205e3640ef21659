import os
import shutil
import subprocess
from functools import cache

import pytest
from attrs import evolve

from contract_tests.engine import Engine
from contract_tests.rig import rig
from memport.entrypoints.bootstrap import make_embedder
from memport.entrypoints.settings import Settings
from tests.support.daemon import Daemon
from tests.support.parts import MODELS, ROOT, missing
from tests.support.postgres import Postgres
from tests.support.relay import Relay
from tests.support.tools import Tools

EMBEDDED_URL = "surrealkv://{tmp}/store"


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def docker_compose_file():
    return ROOT / "tests" / "compose.yaml"


@cache
def docker_runs():
    return bool(shutil.which("docker")) and subprocess.run(["docker", "info"], capture_output=True).returncode == 0


def pytest_terminal_summary(terminalreporter):
    if not (os.environ.get("MEMPORT_TEST_SURREAL_URL") or docker_runs()):
        terminalreporter.write_line(
            "Left out: a real SurrealDB server. The hosted driver ran through the stand-in relay."
        )


@pytest.fixture(scope="session")
def postgres_url(request):
    if url := os.environ.get("MEMPORT_TEST_POSTGRES_URL"):
        yield url
    elif docker_runs():
        port = request.getfixturevalue("docker_services").port_for("postgres", 5432)
        yield f"postgres://memport:pg-secret@127.0.0.1:{port}/postgres"
    else:
        with Postgres() as server:
            yield server.url


@pytest.fixture(scope="session")
def relay(tmp_path_factory):
    with Relay(tmp_path_factory.mktemp("relay")) as server:
        yield server


@pytest.fixture(scope="session")
def hosted_url(request):
    if url := os.environ.get("MEMPORT_TEST_SURREAL_URL"):
        return url
    if docker_runs():
        return (
            f"ws://root:root-secret@127.0.0.1:{request.getfixturevalue('docker_services').port_for('surrealdb', 8000)}"
        )
    return request.getfixturevalue("relay").url


@pytest.fixture(params=["embedded", "hosted", "postgres"])
def store_url(request):
    return EMBEDDED_URL if request.param == "embedded" else request.getfixturevalue(f"{request.param}_url")


@pytest.fixture(params=["hosted", "postgres"])
def server_url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture(scope="session")
def embedder():
    """The real model."""
    return make_embedder(evolve(Settings.defaults(), model_cache_dir=MODELS))


@pytest.fixture
def engine(tmp_path):
    return Engine(EMBEDDED_URL, tmp_path)


@pytest.fixture
async def tools(engine, embedder, tmp_path):
    async with rig(engine, embedder, data_dir=tmp_path / "data") as opened:
        yield Tools(opened)


@pytest.fixture(scope="session")
def daemon(tmp_path_factory):
    """Shared, so each test uses libraries of its own. Its zone and locale are not the usual ones."""
    with Daemon(tmp_path_factory.mktemp("shared") / "dätä dir", TZ="Asia/Kolkata") as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = os.environ.get("MEMPORT_TEST_BROWSER") or shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        missing("The browser was left out: install Chromium, or name one in MEMPORT_TEST_BROWSER")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def node_modules():
    folder = ROOT / "tests" / "node" / "node_modules"
    if not folder.is_dir():
        missing("The MCP conformance runner and the Apps host were left out: run npm install in tests/node")
    return folder
