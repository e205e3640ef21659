import gc
import os
import shutil

import pytest
from attrs import evolve

from contract_tests.engine import Engine
from contract_tests.harness import open_harness
from contract_tests.obligations import LARGE
from memport.bootstrap import make_embedder
from memport.config.settings import Settings
from tests.support import forking
from tests.support.daemon import Daemon
from tests.support.machines import open_machines
from tests.support.parts import MODELS, missing
from tests.support.relay import Relay
from tests.support.surreal import SurrealServer
from tests.support.tools import Tools

pytest_plugins = ["tests.support.databases"]

EMBEDDED_URL = "surrealkv://{tmp}/store"
SLOW_FIXTURES = {"database_url", "surreal_server", "tls_server", "browser", "other_model"}
# Among them are those that mostly wait, since at the end of a run nothing is left to do meanwhile.
LONGEST = [
    f"test_{name}.py"
    for name in (
        *("contract_on_servers", "replicas", "containers", "durability", "contract", "hosted_surreal", "drivers"),
        *("sync_daemons", "copilots", "postgres", "damage", "planted_faults"),
        *("search", "random_syncs", "random_teams", "file_readers", "sync_folder", "access"),
    )
]


def slow(*values):
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


def url_of_store(request):
    """For a fixture whose parameter names a store."""
    in_process = {"memory": "memory://", "embedded": EMBEDDED_URL}
    return in_process.get(request.param) or request.getfixturevalue(f"{request.param}_url")


def _is_long_obligation(item):
    """A large one on any store, or one that puts thousands of questions to the embedded engine."""
    given = item.callspec.params if hasattr(item, "callspec") else {}
    store, name = given.get("store_url"), given.get("obligation", "")
    return (store and name in LARGE) or (store == "embedded" and name.startswith("every_read"))


def pytest_configure():
    forking.allow()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # Workers take whole files. One that began a long file last would end minutes after the others.
    items.sort(key=lambda item: LONGEST.index(item.path.name) if item.path.name in LONGEST else len(LONGEST))
    for item in items:
        has_slow_part = SLOW_FIXTURES.intersection(item.fixturenames) or item.get_closest_marker("docker")
        if has_slow_part or _is_long_obligation(item):
            item.add_marker(pytest.mark.slow)
        if "other_model" in item.fixturenames:
            item.add_marker(pytest.mark.torch)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    # The modules and tests live to the end, so searching them for garbage only takes time.
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_terminal_summary(terminalreporter, config):
    if config.option.markexpr == "not slow":
        terminalreporter.write_line(
            "Left to -m slow: real copilots and servers, a browser, other models, and long runs."
        )


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def tls_server(tmp_path_factory):
    with SurrealServer(tmp_path_factory.mktemp("surreal-tls"), tls=True) as server:
        yield server


@pytest.fixture
def wss_url(tls_server, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tls_server.trusted))
    return tls_server.url


@pytest.fixture(scope="session")
def relay_url(tmp_path_factory):
    """The stand-in for a server, which lets the quick tests reach the hosted driver."""
    with Relay(tmp_path_factory.mktemp("relay")) as server:
        yield server.url


@pytest.fixture(params=["memory", "embedded", "relay", *slow("hosted", "postgres")])
def store_url(request):
    return url_of_store(request)


@pytest.fixture(params=slow("hosted", "postgres"))
def server_url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture(scope="session")
def embedder():
    """The real model."""
    return make_embedder(evolve(Settings.defaults(), model_cache_dir=MODELS))


@pytest.fixture
def engine(tmp_path):
    return Engine("memory://", tmp_path)


@pytest.fixture
def embedded_engine(tmp_path):
    return Engine(EMBEDDED_URL, tmp_path)


@pytest.fixture
async def tools(engine, embedder, tmp_path):
    async with open_harness(engine, embedder, data_dir=tmp_path / "data") as opened:
        yield Tools(opened)


@pytest.fixture
async def machines(tmp_path):
    async with open_machines(tmp_path, [0, 0]) as opened:
        yield opened


@pytest.fixture
def a(machines):
    return machines[0]


@pytest.fixture
def b(machines):
    return machines[1]


@pytest.fixture(scope="session")
def daemon(tmp_path_factory):
    """Shared, so each test uses libraries of its own. Its zone and locale are not the usual ones."""
    with Daemon(tmp_path_factory.mktemp("shared") / "dätä dir", TZ="Asia/Kolkata") as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    program = os.environ.get("MEMPORT_TEST_BROWSER") or shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        missing("The browser was left out: install Chromium, or name one in MEMPORT_TEST_BROWSER")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """It fails the test on a script error, or on anything that the content security policy blocks."""
    page, problems = browser.new_page(), []
    page.on("dialog", lambda dialog: dialog.accept())
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: "Content Security" in message.text and problems.append(message.text))
    yield page
    page.close()
    assert problems == []
