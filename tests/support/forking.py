"""Forks `mem-port` from a process that has its imports and the model, which are most of a command's or a start's time.

It is the real `main`, in a process of its own. Benchmarks never fork, since they measure starts and memory.
"""

import multiprocessing.connection
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["tests.support.preloaded"])
# Starting a process reads the exit status of the others, and a status can be read only once.
_reading_statuses = threading.Lock()
# What is read as Python starts or imports, which is too early for a fork to change it.
_READ_EARLY = ("PYTHON", "LANG", "LC_", "TMP", "HF_HUB_")
_forkable = None


def _read_early(env):
    return {name: value for name, value in env.items() if name.startswith(_READ_EARLY)}


def allow():
    global _forkable
    _forkable = _read_early(os.environ) if sys.platform == "linux" else None


def suits(arguments, env):
    """A hook imports next to nothing, and its tests are there to show that."""
    return arguments[:1] != ["hook"] and _read_early(env) == _forkable


class Forked:
    """As much of Popen as tests use. `files` are the paths of its input, output and errors."""

    def __init__(self, command, env, cwd, files):
        self._process = _context.Process(target=_main, args=(command, env, cwd, files), daemon=True)
        with _reading_statuses:
            self._process.start()
        self.pid = self._process.pid

    def poll(self):
        with _reading_statuses:
            return self._process.exitcode

    def wait(self, timeout=None):
        assert multiprocessing.connection.wait([self._process.sentinel], timeout), "The process did not end"
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def run(command, *, env, input, cwd, timeout):
    """As `subprocess.run` does, capturing text."""
    with tempfile.TemporaryDirectory() as folder:
        given, *written = files = [Path(folder, name) for name in ("input", "output", "errors")]
        given.write_text(input, "utf-8")
        process = Forked(command, env, cwd, files)
        try:
            status = process.wait(timeout)
        finally:
            process.kill()
        return subprocess.CompletedProcess(command, status, *(path.read_text("utf-8") for path in written))


def _main(command, env, cwd, files):
    from memport.entrypoints.cli.main import main

    for number, (path, mode) in enumerate(zip(files, ("rb", "ab", "ab"), strict=True)):
        with Path(path).open(mode) as file:
            os.dup2(file.fileno(), number)
    sys.argv, sys.stdin = command, os.fdopen(0, errors=sys.__stdin__.errors)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    os.chdir(cwd)
    main()
