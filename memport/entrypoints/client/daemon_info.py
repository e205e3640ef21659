"""The file through which commands find a running daemon, and prove that they own its data directory."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from memport.adapters.system.files import atomic_write
from memport.config.settings import Settings, store_mark
from memport.domain.model.errors import Unavailable
from memport.domain.model.names import digest

OWNER_TOKEN = "owner.token"


class DaemonCard(msgspec.Struct):
    url: str
    pid: int
    store: str
    operator_token: str


def _path(settings: Settings) -> Path:
    return settings.data_dir / "daemon.json"


def instance_mark(operator_token: str) -> str:
    """A hash of the token. /healthz shows it, so the token never goes to whatever took a dead daemon's port."""
    return digest(operator_token)[:16]


def read_card(settings: Settings) -> DaemonCard | None:
    try:
        return msgspec.json.decode(_path(settings).read_bytes(), type=DaemonCard)
    except (OSError, ValueError):
        return None


def read_lasting_token(settings: Settings) -> str | None:
    with suppress(OSError, ValueError):
        return (settings.data_dir / OWNER_TOKEN).read_text("ascii").strip() or None
    return None


def lasting_token(settings: Settings) -> str | None:
    """For a client's settings, where the system cannot tell whose a connection is. Deleting its file revokes it."""
    if read_lasting_token(settings) is None:
        with suppress(Unavailable), atomic_write(settings.data_dir / OWNER_TOKEN) as file:
            file.write(f"{secrets.token_urlsafe(32)}\n".encode())
    return read_lasting_token(settings)


@contextmanager
def published(settings: Settings, operator_token: str) -> Iterator[None]:
    card = DaemonCard(settings.local_url, os.getpid(), store_mark(settings), operator_token)
    # A replica on a hosted engine may have no writable disk, and needs none.
    with suppress(Unavailable), atomic_write(_path(settings)) as file:
        file.write(msgspec.json.encode(card))
    try:
        yield
    finally:
        if read_card(settings) == card:
            _path(settings).unlink()
