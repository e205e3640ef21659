"""The command. Whatever happens, it exits with 0 in time: any other status can block the user's prompt."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NoReturn

from memport.adapters.copilots.hook_events import AT_A_TOOL, CAPTURING, DEADLINE_SECONDS, EVENTS
from memport.config import sources
from memport.domain.model.errors import InvalidInput, MemportError, quoted
from memport.entrypoints.hooks import context_text, event, failures, setup
from memport.entrypoints.hooks.deadline import Deadline, Late
from memport.entrypoints.hooks.detaching import in_worker
from memport.entrypoints.hooks.setup import Setup
from memport.entrypoints.hooks.state import Given

if TYPE_CHECKING:
    from memport.entrypoints.hooks.rules import Rules

# After two failures in a row, so that a daemon that is out of reach does not slow every tool call.
_QUIET_SECONDS = 30

# Each with the name of its value, if it takes one, and its meaning. click takes too long to import, so it gives only
# the help, from this table.
FLAGS = {
    "library-id": ("TEXT", f"The library.  [default: MEM_PORT_LIBRARY_ID, or {sources.USUAL_LIBRARY}]"),
    "also-libraries": ("IDS", "Further libraries to read, with commas between."),
    "project": ("NAME", "A project's name, everywhere, or all.  [default: that of the conversation's folder]"),
    "capture": (None, "Keep each conversation as an episode. MEM_PORT_CAPTURE does so too."),
    "env-file": ("PATH", "Take all settings from this file."),
    "url": ("TEXT", "The address of a daemon elsewhere."),
    "key": ("TEXT", "Your key for it. MEM_PORT_API_KEY keeps it out of a settings file."),
    "port": ("TEXT", "The daemon's port.  [default: 8787]"),
    "data-dir": ("TEXT", "The data directory."),
}


def main(arguments: list[str], sent: dict[str, Any] | str, started: float) -> NoReturn:
    """`sent` is what `quick.read_event` gave."""
    try:
        _serve(parsed(arguments), arguments, sent, started)
    except BaseException as error:
        with suppress(BaseException):
            _report(_log_of_a_bad_command(arguments), error)
    # Work that has missed its deadline is still running.
    os._exit(0)


def parsed(arguments: list[str]) -> Setup:
    flags, words = _split(arguments)
    client = " ".join(words).lower()
    if client not in EVENTS:
        raise InvalidInput(f"CLIENT must be one of {', '.join(EVENTS)}, not {quoted(client)}.")
    # As from a variable that is not set. The usual library might be the wrong one.
    if flags.get("--library-id") == "":
        raise InvalidInput("--library-id is empty. Name a library, or leave the flag out.")
    variables = setup.environment(
        flags.get("--env-file"), api_key=flags.get("--key"), port=flags.get("--port"), data_dir=flags.get("--data-dir")
    )
    return setup.load(
        client,
        flags.get("--library-id"),
        flags.get("--also-libraries"),
        flags.get("--project"),
        "--capture" in flags,
        flags.get("--url"),
        variables,
    )


def _split(arguments: list[str]) -> tuple[dict[str, str], list[str]]:
    """The flags with their values, and the other words. A flag may be cut short where that is clear."""
    flags, words, rest = {}, [], iter(arguments)
    for word in rest:
        if not word.startswith("-"):
            words.append(word)
            continue
        typed, equals, value = word.partition("=")
        meant = [name for name in FLAGS if f"--{name}".startswith(typed)]
        if len(meant) != 1:
            raise InvalidInput(f"option {typed} not recognized. See mem-port hook --help.")
        takes_value = bool(FLAGS[meant[0]][0])
        given = next(rest, None) if takes_value and not equals else value
        if given is None or (equals and not takes_value):
            raise InvalidInput(f"option {typed} takes {'a' if takes_value else 'no'} value. See mem-port hook --help.")
        flags[f"--{meant[0]}"] = given
    return flags, words


def _serve(own: Setup, arguments: list[str], sent: dict[str, Any] | str, started: float) -> None:
    log = failures.Log(own.data_dir, own.client, own.library_id, "give memory")
    failures.Log(own.data_dir, own.client, "", "start").clear()
    try:
        if isinstance(sent, str):
            raise InvalidInput(sent)
        given = event.parse(own.client, sent)
        own = own._replace(client=given.client)
        if given.moment is None:
            if "tool_name" in sent:
                _rules(own, given, arguments, sent, started).keep_quiet()
            return
        deadline = Deadline(DEADLINE_SECONDS[given.moment], started)
        if given.moment in AT_A_TOOL:
            log = log._replace(task="give rules")
            _give_rules(_rules(own, given, arguments, sent, started), log, deadline)
        elif given.moment == "compaction":
            context_text.begin_anew(own, given)
        elif given.moment not in CAPTURING:
            _give_memory(own, given, deadline)
            log.clear()
        elif own.captures and given.transcript_path:
            log = log._replace(task="capture")
            # The worker goes on, and keeps the log itself.
            with suppress(Late):
                deadline.run(lambda: in_worker("capture", own, given))
    except Exception as error:
        _report(log, error)


def _give_memory(own: Setup, given: event.Event, deadline: Deadline) -> None:
    """What has come by the deadline, or before an error, is given all the same."""
    answers: list[tuple[str, Given]] = []
    try:
        deadline.run(lambda: answers.extend(context_text.answers(own, given)))
    finally:
        if answers:
            text, had = answers[-1]
            if text:
                print(given.answer(text), flush=True)
            had.save(own, given)


def _rules(own: Setup, given: event.Event, arguments: list[str], sent: dict[str, Any], started: float) -> "Rules":
    """A prompt does not wait for this import."""
    from memport.entrypoints.hooks.rules import Rules

    return Rules(own, given, arguments, sent, started)


def _give_rules(rules: "Rules", log: failures.Log, deadline: Deadline) -> None:
    try:
        rules.give(deadline.run)
    except MemportError:
        if log.has_entry:
            rules.keep_quiet(_QUIET_SECONDS)
        raise
    log.clear()


def _report(log: failures.Log, error: BaseException) -> None:
    print(f"mem-port: {log.note(error)}", file=sys.stderr, flush=True)


def _log_of_a_bad_command(arguments: Sequence[str]) -> failures.Log:
    """In the data directory that it seems to mean."""
    flags = dict(pairwise(arguments))
    client = next((one for one in arguments if one.lower() in EVENTS), "").lower()
    for env_file in (flags.get("--env-file"), None):
        with suppress(Exception):
            values, _ = sources.gather(setup.environment(env_file, data_dir=flags.get("--data-dir")))
            return failures.Log(values["data_dir"], client, "", "start")
    values, _ = sources.gather({**os.environ, f"{sources.PREFIX}ENV_FILE": os.devnull})
    return failures.Log(values["data_dir"], client, "", "start")
