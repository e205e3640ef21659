import pytest

from tests.support.daemon import Daemon
from tests.support.panel import SETTINGS, Panel


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("team") / "data", **SETTINGS) as running:
        yield running


@pytest.fixture(scope="module")
def panel(team):
    """An admin's browser, without the browser."""
    return Panel(team)
