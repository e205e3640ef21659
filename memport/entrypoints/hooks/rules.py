"""What a tool call is given, once `quick` could not rule it out. No command or path of it reaches the daemon."""

import marshal
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from memport.adapters.copilots import path_instructions, trigger_copies
from memport.adapters.copilots.hook_events import EVENTS
from memport.adapters.git.repository import real_path, repository_at
from memport.domain.model import file_keys, limits, triggers
from memport.entrypoints.client import protocol
from memport.entrypoints.hooks import daemon, quick, rule_marks, state, workplace
from memport.entrypoints.hooks.daemon import Daemon
from memport.entrypoints.hooks.detaching import in_worker
from memport.entrypoints.hooks.event import Event
from memport.entrypoints.hooks.rule_marks import Mark
from memport.entrypoints.hooks.setup import Setup
from memport.entrypoints.hooks.state import Given
from memport.entrypoints.hooks.tool_calls import ToolCall

# A write to the rules deletes a copy at once. This is for what none tells of, such as a new remote.
_COPY_SECONDS = 600
_HELD = (
    "Not an error: this call was held back once, and nothing was done, so that you first see what the user has stored "
    "about it. If the call agrees with that, make it again as it is. It will not be held back again."
)


class Rules:
    def __init__(self, setup: Setup, event: Event, arguments: list[str], sent: dict[str, Any], started: float) -> None:
        # Codex gives a command's own folder as `cwd`.
        self._event = event._replace(folder=Given.load(setup, event).folder or event.folder)
        self._setup, self._sent, self._started = setup, sent, started
        self._file = trigger_copies.folder(setup.data_dir) / quick.copy_name(arguments, sent)

    def give(self, in_time: Callable[[Callable[[], Any]], Any]) -> None:
        """Prints the answer, if there is one. `in_time` runs what may be slow."""
        # With nothing to remember it by, the call would be held back each time.
        if not self._event.conversation_id:
            return
        own, headers, copy = in_time(self._fetch)
        call = ToolCall(self._sent, copy.root, copy.git_dir)
        due = [
            (
                Mark(Path(copy.mark_file(rule, self._event.agent_id)), rule[1]),
                is_urgent and self._event.moment == "tool",
            )
            for rule, is_urgent in copy.due(call, self._event.agent_id)
        ]
        urgent = [mark for mark, is_urgent in due if is_urgent and not mark.was_put_off]
        others = [mark for mark, _ in due if copy.reads_too and mark not in urgent]
        for marks, holds in ((urgent, True), (others, False)):
            if not (taken := [mark for mark in marks if mark.take(self._event, self._started, again=holds)]):
                continue
            try:
                ids = [mark.record_id for mark in taken[: limits.LIST_ITEMS]]
                sent, occasion = headers | self._loaded(headers, copy.root, call.paths), "held" if holds else "tool"
                found = in_time(partial(workplace.ask, own, self._setup, self._event, "rules", occasion, sent, ids=ids))
            except BaseException:
                for mark in taken:
                    mark.release()
                raise
            for mark in taken:
                mark.finish(
                    self._event, is_given=mark.record_id in found["ids"], waits=mark.record_id in found["waiting"]
                )
            if text := found["text"]:
                print(self._event.refusal(f"{_HELD}\n{text}") if holds else self._event.answer(text), flush=True)
                return

    def keep_quiet(self, seconds: float = _COPY_SECONDS) -> None:
        with suppress(OSError):
            state.make_folder(self._file)
            self._file.write_bytes(marshal.dumps(vars(quick.Copy(time.time() + seconds, "", "", "", False, []))))

    def _fetch(self) -> tuple[Daemon, dict[str, str], quick.Copy]:
        setup, event = self._setup, self._event
        own = daemon.running(setup) or Daemon(*in_worker("start", setup, event))
        headers = workplace.headers(setup, event)
        # The file is there before the daemon is asked, so that a write after its answer deletes it.
        token = os.urandom(16).hex().encode()
        state.make_folder(self._file)
        self._file.write_bytes(token)
        listed = own.send(setup, "triggers", headers, copy=self._file.name)
        folder = real_path(event.folder)
        repository = repository_at(folder)
        root = repository.root if repository else folder
        rules = [(one, triggers.from_root(one["applies_to"], root.as_posix())) for one in listed["rules"]]
        copy = quick.Copy(
            time.time() + _COPY_SECONDS,
            str(root),
            str(repository.git_dir) if repository else "",
            str(rule_marks.folder(setup, event)),
            event.moment == "tool_done" or "tool_done" not in EVENTS[setup.client].values(),
            [(quick.name_of(one["mark"]), one["id"], its, triggers.literals(its)) for one, its in rules],
        )
        if listed["is_watched"]:
            with suppress(OSError), self._file.open("r+b") as file:
                if file.read() == token:
                    file.seek(0)
                    file.write(marshal.dumps(vars(copy)))
        return own, headers, copy

    def _loaded(self, headers: dict[str, str], root: str, paths: list[str]) -> dict[str, str]:
        files = path_instructions.loaded_for(self._setup.client, Path(root), paths)
        keys = [file_keys.of_path(real_path(file)) for file in files]
        keys += [file_keys.of_name(one.relative_to(root).as_posix()) for one in files if one.is_relative_to(root)]
        return {protocol.LOADED_HEADER: " ".join([headers.get(protocol.LOADED_HEADER, ""), *keys]).strip()}
