"""The databases that tests share: in containers where Docker runs, and else from local programs."""

import os

import pytest
import yaml

from tests.support.docker import docker, docker_problem, require_docker, unique_name
from tests.support.parts import ROOT
from tests.support.postgres import Postgres
from tests.support.surreal import SurrealServer

COMPOSE_FILE = ROOT / "tests" / "compose.yaml"
DATABASES = {
    name: service
    for name, service in yaml.safe_load(COMPOSE_FILE.read_text())["services"].items()
    if "x-memport-url" in service
}
_GIVEN_URLS = {"postgres": "MEMPORT_TEST_POSTGRES_URL", "surrealdb": "MEMPORT_TEST_SURREAL_URL"}
_LOCAL_SERVERS = {"postgres": lambda _: Postgres(), "surrealdb": SurrealServer}


@pytest.fixture(scope="session")
def docker_compose_file():
    return COMPOSE_FILE


@pytest.fixture(scope="session")
def docker_compose_project_name():
    """It cleans up too, since pytest-docker would not after a start that fails."""
    name = unique_name()
    yield name
    docker("compose", "--file", COMPOSE_FILE, "--project-name", name, "down", "--volumes", "--timeout", 0)


@pytest.fixture(scope="session")
def docker_cleanup():
    return []


@pytest.fixture(scope="session")
def database_url(request, tmp_path_factory):
    """Gives the URL of a database, by its name in tests/compose.yaml, and starts it at its first use."""
    urls = {name: os.environ.get(variable) for name, variable in _GIVEN_URLS.items()}

    def start(name):
        if docker_problem() and name in _LOCAL_SERVERS:
            server = _LOCAL_SERVERS[name](tmp_path_factory.mktemp(name)).__enter__()
            request.addfinalizer(server.__exit__)
            return server.url
        require_docker(f"The database {name} was left out")
        port = int(DATABASES[name]["ports"][0].rpartition(":")[2])
        published = request.getfixturevalue("docker_services").port_for(name, port)
        return DATABASES[name]["x-memport-url"].replace("{port}", str(published))

    def url(name):
        urls[name] = urls.get(name) or start(name)
        return urls[name]

    return url


@pytest.fixture(scope="session")
def postgres_url(database_url):
    return database_url("postgres")


@pytest.fixture(scope="session")
def hosted_url(database_url):
    """A real SurrealDB server."""
    return database_url("surrealdb")
