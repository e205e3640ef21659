"""The command that connects this machine's copilots to a library, where keys are off."""

import os
import shlex
import shutil
from urllib.parse import urlsplit

from memport.adapters.copilots.catalog import own_command
from memport.adapters.system.http import is_loopback
from memport.config.settings import Settings
from memport.config.sources import PREFIX


def program() -> str:
    """By its path if it is not on the PATH, as after a plugin installed it."""
    return "mem-port" if shutil.which("mem-port") else shlex.join(own_command())


def setup_command(settings: Settings, url: str, library_id: str) -> str:
    """`url` is the address under which the browser knows this daemon."""
    usual, address = Settings.defaults(), urlsplit(url)
    is_here = is_loopback(settings.host) and is_loopback(address.hostname or "")
    # Copilots start their own daemon when it has stopped. Flags can tell them its place, but no other setting.
    if is_here and address.port == settings.port and _has_only_a_place(settings):
        flags = ["--local", *(["--port", str(settings.port)] if settings.port != usual.port else [])]
    else:
        flags = ["--url", url]
    flags += ["--data-dir", str(settings.data_dir)] if is_here and settings.data_dir != usual.data_dir else []
    return f"{program()} {shlex.join(['setup', '--library-id', library_id, *flags])}"


def _has_only_a_place(settings: Settings) -> bool:
    place = {"PORT": settings.port, "DATA_DIR": settings.data_dir, "ENV_FILE": os.devnull}
    placed = Settings.load({PREFIX + name: str(value) for name, value in place.items()})
    return placed.as_environment() == settings.as_environment()
