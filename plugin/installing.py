"""Installs the program from the plugin's folder, in a process that outlives the copilot."""

from __future__ import annotations

import fcntl
import os
import platform
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import place

FOLDER, READY = Path(place.FOLDER), Path(place.READY)
PYTHON, LOG, FAILURE = FOLDER / "env/bin/python", FOLDER / "install.log", FOLDER / "failure"
_COMMAND, _LINK = PYTHON.with_name("mem-port"), Path.home() / ".local/bin/mem-port"
# There while packages may be missing, though memport itself is not.
_UNFINISHED = FOLDER / "unfinished"
# The wheel stays, since the command that adds an extra names it.
_WHEELS = FOLDER / "wheel"
_SOURCE = Path(__file__).resolve().parents[1]
_RETRY_SECONDS = 60
_NO_UV = "It needs uv, or a python3 with pip or venv. On Debian and Ubuntu, install the package python3-venv."


class Failed(Exception):
    pass


def begin() -> None:
    """Returns at once. After a failure it tries again, but not at every prompt."""
    FOLDER.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (FAILURE.exists() and FAILURE.stat().st_mtime > time.time() - _RETRY_SECONDS):
        # A client waits until all who hold a hook's streams have closed them. Installers read settings from the folder.
        none = subprocess.DEVNULL
        command = [sys.executable, "-B", __file__]
        subprocess.Popen(command, stdin=none, stdout=none, stderr=none, cwd=FOLDER, start_new_session=True)


def installed_version() -> str | None:
    """None unless it starts."""
    if not PYTHON.exists():
        return None
    asking = "from memport.domain.model.release import VERSION; print(VERSION)"
    return (
        subprocess.run([PYTHON, "-I", "-c", asking], capture_output=True, text=True, check=False).stdout.strip() or None
    )


def _order(version: str) -> tuple[list[int], bool, str]:
    release, rest = re.split(r"(?<=\d)(?=\.?[a-z]|$)", version, maxsplit=1)
    return [int(part) for part in release.split(".")], not rest, rest


def _run(*command: str | Path) -> None:
    with LOG.open("ab") as log:
        if subprocess.run(command, stdout=log, stderr=log, check=False).returncode:
            lines = LOG.read_text(errors="replace").strip().splitlines()
            raise Failed(" ".join(" ".join(lines[-3:]).split())[-300:])


def _uv() -> str | Path:
    """It finds a Python that the program runs on, or fetches one."""
    own = FOLDER / "uv/bin/uv"
    ways = (
        [[sys.executable, "-m", "pip", "install", "--upgrade", "--target", str(own.parents[1]), "uv"]],
        [[sys.executable, "-m", "venv", str(own.parents[1])], [str(own.with_name("pip")), "install", "uv"]],
    )
    if found := shutil.which("uv") or shutil.which(own):
        return found
    for module, commands in zip(("pip", "ensurepip"), ways):
        if not subprocess.run([sys.executable, "-c", f"import {module}"], capture_output=True, check=False).returncode:
            for command in commands:
                _run(*command)
            return own
    raise Failed(_NO_UV)


def _pythons() -> str:
    """Those for which the engine and the model's runtime have wheels."""
    is_old_mac = sys.platform == "darwin" and (
        platform.machine() != "arm64" or int(platform.mac_ver()[0].partition(".")[0]) < 14
    )
    return ">=3.11,<3.14" if is_old_mac else ">=3.11,<3.15"


def command() -> Path:
    """Where the person finds it: on their path, if that has a place for it and no other mem-port."""
    is_on_path = str(_LINK.parent) in os.get_exec_path() and _LINK.parent.is_dir()
    is_free = not (shutil.which("mem-port") or _LINK.is_symlink())
    return _LINK if is_on_path and (is_free or _LINK.resolve() == _COMMAND.resolve()) else _COMMAND


def _put_packages(uv: str | Path) -> None:
    """Hooks wait for the last step, so all that is slow or needs the network comes before it."""
    install = (uv, "pip", "install", "--compile-bytecode", "--python", PYTHON)
    _run(*install, "-r", _SOURCE / "pyproject.toml", "--extra", "postgres")
    shutil.rmtree(_WHEELS, ignore_errors=True)
    _run(uv, "build", "--quiet", "--wheel", "--python", PYTHON, "--out-dir", _WHEELS, _SOURCE)
    with Path(place.IN_USE).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        _run(*install, "--no-deps", "--no-index", "--reinstall", *_WHEELS.glob("*.whl"))


def _install() -> None:
    present = installed_version()
    if present is None or _UNFINISHED.exists() or _order(present) < _order(place.VERSION):
        uv = _uv()
        _UNFINISHED.touch()
        if present is None:
            _run(uv, "venv", "--clear", "--python", _pythons(), "--no-project", PYTHON.parents[1])
        _put_packages(uv)
        _UNFINISHED.unlink()
    if not command().exists():
        with suppress(OSError):
            command().symlink_to(_COMMAND)
    # It fetches the model. If that fails the program says why, each time that it is used.
    with LOG.open("ab") as log:
        subprocess.run([PYTHON, "-P", "-m", "memport", "plugin", "prepare"], stdout=log, stderr=log, check=False)


def main() -> None:
    with (FOLDER / "install.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        LOG.write_bytes(b"")
        # So that it trusts the authorities that the system does, such as a company's.
        os.environ.setdefault("UV_NATIVE_TLS", "1")
        try:
            _install()
        except (Failed, OSError) as error:
            if any(FOLDER.glob("ready-*")):
                # The earlier version's hook tells it.
                with (FOLDER / "notices").open("a") as notices:
                    notices.write(f"mem-port could not update itself, and will try again. {error}\n")
            FAILURE.write_text(str(error))
        else:
            FAILURE.unlink(missing_ok=True)
            READY.touch()


if __name__ == "__main__":
    main()
