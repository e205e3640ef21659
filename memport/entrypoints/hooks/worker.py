"""Starts the daemon, asks git about a clone or captures a conversation, in a process of its own."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from memport.domain.model.errors import MemportError
from memport.entrypoints.client import protocol
from memport.entrypoints.hooks import daemon, failures, workplace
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


def main(task: str) -> None:
    job = json.load(sys.stdin)
    setup = Setup(**job["setup"])._replace(data_dir=Path(job["setup"]["data_dir"]))
    log = failures.Log(
        setup.data_dir, setup.client, setup.library_id, "capture" if task == "capture" else "give memory"
    )
    answer: dict[str, Any] = {"result": None}
    try:
        if task == "capture":
            from memport.entrypoints.hooks.capturing import capture

            capture(setup, Event(**job["event"]), lambda: _started(setup))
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
