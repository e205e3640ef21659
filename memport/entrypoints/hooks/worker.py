"""Starts the daemon, asks git about a clone or captures a conversation, in a process of its own."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from memport.domain.model.errors import MemportError
from memport.entrypoints.client import protocol
from memport.entrypoints.hooks import daemon, failures, state, workplace
from memport.entrypoints.hooks.daemon import Daemon
from memport.entrypoints.hooks.event import Event
from memport.entrypoints.hooks.setup import Setup


def _started(setup: Setup) -> Daemon:
    if running := daemon.running(setup):
        return running
    from memport.adapters.system import event_loop
    from memport.config.settings import Settings
    from memport.entrypoints.client.starting import ensure_daemon

    address = event_loop.run(ensure_daemon(Settings.load(), None))
    return Daemon(address.url, address.token)


def _capture(setup: Setup, event: Event) -> None:
    from memport.adapters.importers.chats.episodes import episode_fields, later_turns
    from memport.adapters.importers.chats.transcripts import read_transcript

    path = Path(event.transcript_path)
    # Clients also end what never began, as when they only list their servers.
    if not path.is_file():
        return
    lock = state.place(setup.data_dir, "locks", setup.client)
    state.make_folder(lock)
    # A turn's end and the conversation's come together, and the later reading must be the one that stays.
    with FileLock(lock):
        if not (conversation := read_transcript(path, setup.client)):
            return
        conversation = conversation.with_last_answer(event.last_answer) if event.last_answer else conversation
        fields = episode_fields(conversation) | {
            "turns": list(later_turns(conversation)),
            "turn_count": len(conversation.turns),
        }
        # Never pruned: it tells an episode that was deleted from one that is new.
        mark = state.conversation_file(setup, "captured", str(fields["id"]))
        _started(setup).send(
            setup, "capture", workplace.project_headers(setup, event), **fields, was_captured=mark.exists()
        )
        state.write(mark, {})


def main(task: str) -> None:
    job = json.load(sys.stdin)
    setup = Setup(**job["setup"])._replace(data_dir=Path(job["setup"]["data_dir"]))
    log = failures.Log(
        setup.data_dir, setup.client, setup.library_id, "capture" if task == "capture" else "give memory"
    )
    answer: dict[str, Any] = {"result": None}
    try:
        if task == "capture":
            _capture(setup, Event(**job["event"]))
            log.clear()
        elif task == "deletions":
            workplace.refresh_deletions(setup, Event(**job["event"]))
        elif task == "look":
            answer["result"] = workplace.project_headers(setup, Event(**job["event"]))
        else:
            answer["result"] = _started(setup)
    except Exception as error:
        answer = protocol.dump_error(MemportError(log.note(error)))
    with suppress(OSError):
        os.write(1, json.dumps(answer).encode())


if __name__ == "__main__":
    main(sys.argv[1])
