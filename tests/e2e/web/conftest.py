import pytest

from tests.support.daemon import Daemon
from tests.support.explorer import Explorer
from tests.support.panel import SETTINGS, Panel


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("team") / "data", **SETTINGS) as running:
        yield running


@pytest.fixture(scope="module")
def panel(team):
    """An admin's browser, without the browser."""
    return Panel(team)


@pytest.fixture
def explorer(daemon, request):
    """A library of the test's own, with one memory."""
    explorer = Explorer(daemon, f"{request.path.stem.removeprefix('test_')}-{request.node.name[5:45]}")
    explorer.memory = explorer.save("save_memory", content="We run Postgres 15", entity_refs=["db", "database"])
    with explorer.http:
        yield explorer
