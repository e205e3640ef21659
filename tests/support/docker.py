"""Docker and Compose, for containers that a test makes and removes."""

import json
import os
import subprocess
import uuid
from functools import cache

import httpx2

from tests.support.parts import ROOT, free_port, missing, wait_for

DEPLOYMENTS = ROOT / "deployments"


def docker(*arguments, check=True, **options):
    command = ["docker", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=1_800, check=False, **options)
    assert not (check and done.returncode), f"{' '.join(command)}\n{done.stdout}{done.stderr}"
    return done


@cache
def docker_problem():
    """Why nothing can run in containers here, or None."""
    for arguments, problem in (
        (["info"], "no Docker engine answers"),
        (["compose", "version"], "Docker lacks Compose 2, which scripts/set-up-docker gets"),
    ):
        try:
            if docker(*arguments, check=False).returncode:
                return problem
        except FileNotFoundError:
            return "Docker is not installed"
    return None


def require_docker(what):
    if problem := docker_problem():
        missing(f"{what}: {problem}", "docker")


def unique_name():
    return f"memport-test-{uuid.uuid4().hex[:8]}"


def inspect(name):
    return json.loads(docker("inspect", name).stdout)[0]


def url_of(container):
    """Docker picks another port at each start."""
    return f"http://{docker('port', container, 8787).stdout.split()[0]}"


def readiness(url):
    """The status of /readyz, or None if nothing answers."""
    try:
        return httpx2.get(f"{url}/readyz", trust_env=False, verify=False, timeout=60).status_code
    except httpx2.TransportError:
        return None


def wait_until_healthy(container):
    def is_healthy():
        state = inspect(container)["State"]
        assert state["Running"], docker("logs", container).stderr
        return state["Health"]["Status"] == "healthy"

    wait_for(is_healthy, f"{container} to be healthy", 300, pause=0.5)


class Compose:
    """A project of its own, which is removed with all its volumes on leaving."""

    def __init__(self, *files, **variables):
        self.name, self.files, port = unique_name(), files, free_port()
        self.url = f"http://127.0.0.1:{port}"
        # Spelled out, so that nothing comes from the shell or from a .env beside the files.
        self.variables = {"HOST_PORT": str(port), "PUBLIC_URL": "", "TRUSTED_PROXIES": "", "DB_STORE": ""} | variables

    def __call__(self, *arguments, **options):
        files = [word for file in self.files for word in ("--file", file)]
        return docker(
            "compose", "--project-name", self.name, *files, *arguments, env=os.environ | self.variables, **options
        )

    def up(self):
        self("up", "--build", "--wait")

    def container(self, service, number=1):
        return f"{self.name}-{service}-{number}"

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if failure:
            print(self("logs", "--tail", 30, check=False).stdout)
        self("down", "--volumes", "--rmi", "local", "--remove-orphans", "--timeout", 0)
