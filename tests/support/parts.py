"""Real parts that a machine may lack."""

import os
import socket
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "fixtures"
MODELS = Path(os.environ.get("MEMPORT_TEST_MODELS") or ROOT / ".cache" / "models")
NODE_MODULES = ROOT / "tests" / "node" / "node_modules"


def missing(reason, part=None):
    """Skips. In CI it fails, unless .ci/run found that this machine cannot have the part."""
    is_excused = part in os.environ.get("MEMPORT_TEST_LACKS", "").split()
    (pytest.fail if os.environ.get("CI") and not is_excused else pytest.skip)(reason)


def npm_program(name, title):
    """A program that npm installed. `title` names what is left out without it."""
    if not (program := NODE_MODULES / ".bin" / name).exists():
        missing(f"{title} was left out: it comes from npm, by npm install in tests/node", "npm")
    return program


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, what, seconds=120, pause=0.03):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(pause)
    return result


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
