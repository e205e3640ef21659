"""Whether the databases of tests/compose.yaml can run in Docker here."""

import shutil
import subprocess
from functools import cache

from tests.support.parts import ROOT

COMPOSE_FILE = ROOT / "tests" / "compose.yaml"


@cache
def docker_problem():
    """None if they can."""
    if not shutil.which("docker"):
        return "Docker is not installed"
    pull = ["compose", "--file", COMPOSE_FILE, "pull", "--quiet", "--policy", "missing"]
    for arguments, problem in ((["info"], "no Docker engine answers"), (pull, "Docker answers but cannot pull")):
        try:
            subprocess.run(["docker", *arguments], capture_output=True, check=True, timeout=600)
        except subprocess.SubprocessError:
            return problem
    return None
