"""Sends the daemon what is new in a transcript."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from memport.adapters.importers.chats.bookmarks import read_on
from memport.adapters.importers.chats.conversation import Conversation
from memport.adapters.importers.chats.episodes import episode_fields, later_turns
from memport.entrypoints.hooks import state, workplace
from memport.entrypoints.hooks.daemon import Daemon
from memport.entrypoints.hooks.event import Event
from memport.entrypoints.hooks.setup import Setup

# Of usual turns, so many are far within the limits of a request.
_TURNS_AT_ONCE = 100


def capture(setup: Setup, event: Event, daemon: Callable[[], Daemon]) -> None:
    path = Path(event.transcript_path)
    # Clients also end what never began, as when they only list their servers.
    if not path.is_file():
        return
    lock = state.place(setup.data_dir, "locks", setup.client)
    state.make_folder(lock)
    # A turn's end and the conversation's come together, and the later reading must be the one that stays.
    with FileLock(lock):
        place = state.conversation_file(setup, "bookmarks", str(path))
        for start in (state.read(place), {}):
            conversation, bookmark = read_on(path, setup.client, start)
            if conversation is None or _is_taken(setup, event, daemon(), conversation):
                state.write(place, bookmark)
                return


def _is_taken(setup: Setup, event: Event, daemon: Daemon, conversation: Conversation) -> bool:
    """Not if the library lacks what came before, as after a restore."""
    conversation = conversation.with_last_answer(event.last_answer) if event.last_answer else conversation
    fields: dict[str, Any] = episode_fields(conversation)
    fields |= {} if conversation.turns_before else {"turn_count": len(conversation.turns)}
    # Never pruned: it tells an episode that was deleted from one that is new.
    mark = state.conversation_file(setup, "captured", fields["id"])
    turns, headers = list(later_turns(conversation)), workplace.project_headers(setup, event)
    # Each request starts with a turn that the daemon has.
    for start in range(0, max(len(turns) - 1, 1), _TURNS_AT_ONCE):
        part = turns[start : start + _TURNS_AT_ONCE + 1]
        if daemon.send(setup, "capture", headers, **fields, turns=part, was_captured=mark.exists()) == "behind":
            return False
        state.write(mark, {})
    return True
