"""Tells the daemon a conversation's project, which files its client has loaded there, and which are deleted."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from memport.adapters.copilots.instruction_files import loaded_by
from memport.adapters.git.checkouts import checkout_at, folder_checkout, remembered_checkout
from memport.adapters.git.repository import Repository, repository_at
from memport.domain.model import file_keys
from memport.domain.model.deleted_files import Named
from memport.domain.model.errors import MemportError
from memport.domain.model.projects import EVERYWHERE, Checkout
from memport.entrypoints.client import protocol
from memport.entrypoints.hooks.daemon import Daemon
from memport.entrypoints.hooks.detaching import in_worker
from memport.entrypoints.hooks.event import Event
from memport.entrypoints.hooks.setup import Setup

# Within what proxies allow a header.
_MOST_KEYS = 300


def project_headers(setup: Setup, event: Event) -> dict[str, str]:
    """Slow for a clone that is new here, since git is asked."""
    if setup.project or not event.folder:
        return protocol.checkout_headers(Checkout(setup.project or EVERYWHERE))
    folder = Path(event.folder)
    return protocol.checkout_headers(checkout_at(folder, setup.data_dir) or folder_checkout(folder))


def headers(setup: Setup, event: Event) -> dict[str, str]:
    if not event.folder:
        return project_headers(setup, event)
    folder = Path(os.path.realpath(event.folder))
    repository = repository_at(folder)
    if setup.project or not repository:
        # This repository's names mean nothing in another project.
        return project_headers(setup, event) | _loaded(setup.client, folder, repository, None)
    known = remembered_checkout(repository, setup.data_dir)
    # The worker finishes a first look that the deadline would cut short at every prompt.
    project: dict[str, str] = protocol.checkout_headers(known) or in_worker("look", setup, event)
    return project | _loaded(setup.client, folder, repository, repository.root)


def ask(
    own: Daemon, setup: Setup, event: Event, command: str, occasion: str, sent: dict[str, str], /, **arguments: Any
) -> Any:
    """For a command that gives memory unasked. It is sent again if any of that is about a deleted file."""
    sent = sent | protocol.listener_headers(
        setup.client, event.conversation_id, occasion, is_subagent=bool(event.agent_id)
    )
    repository = event.folder and not setup.project and repository_at(Path(event.folder))
    if not repository:
        return own.send(setup, command, sent, **arguments)
    answer = own.send(setup, command, sent | protocol.outdated_headers(), **arguments)
    if not answer.get("named"):
        return answer
    from memport.adapters.git.deletions import Deletions

    def refresh() -> None:
        with suppress(MemportError, OSError):
            in_worker("deletions", setup, event)

    outdated = Deletions(repository, setup.data_dir).outdated(map(Named._make, answer["named"]), refresh)
    return own.send(setup, command, sent | protocol.outdated_headers(outdated), **arguments) if outdated else answer


def refresh_deletions(setup: Setup, event: Event) -> None:
    from memport.adapters.git.deletions import Deletions

    if repository := repository_at(Path(event.folder)):
        Deletions(repository, setup.data_dir).refresh()


def _loaded(client: str, folder: Path, repository: Repository | None, root: Path | None) -> dict[str, str]:
    keys: set[str] = set()
    with suppress(OSError, RuntimeError):
        for file, cut_off in loaded_by(client, folder, repository).items():
            # A file whose keys do not all fit counts as not loaded.
            if cut_off.count("\n") < _MOST_KEYS and len(more := keys.union(_keys(file, cut_off, root))) <= _MOST_KEYS:
                keys = more
    return {protocol.LOADED_HEADER: " ".join(keys)} if keys else {}


def _keys(file: Path, cut_off: str, root: Path | None) -> Iterator[str]:
    yield file_keys.of_path(file)
    if root and file.is_relative_to(root):
        yield file_keys.of_name(file.relative_to(root).as_posix())
    before = ""
    for line in filter(str.strip, cut_off.splitlines()):
        yield file_keys.of_ending(before := before[-200:] + line)
