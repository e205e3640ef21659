"""What a start and a prompt are given."""

import mmap
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memport.entrypoints.hooks import daemon, rule_marks, state, workplace
from memport.entrypoints.hooks.daemon import Daemon
from memport.entrypoints.hooks.detaching import in_worker
from memport.entrypoints.hooks.event import Event
from memport.entrypoints.hooks.setup import Setup
from memport.entrypoints.hooks.state import Given

# Gemini CLI has no event after a compaction, but its summary starts so.
_GEMINI_SUMMARY = b"<state_snapshot>"
# Past this, Codex cuts out the middle. The daemon leaves room in it for a briefing and an offer, but not for any notes.
_MOST_BYTES = 10_000


def answers(setup: Setup, event: Event) -> Iterator[tuple[str, Given]]:
    """Each is fuller than the last: a text, perhaps empty, and what the conversation has had once that is given."""
    given, texts, notes = Given.load(setup, event), [], []
    if event.stamp and event.stamp == given.stamp:
        yield "", given
        return
    is_compacted, seen_bytes = _compaction(event, given)
    if event.moment == "start" or is_compacted:
        # When it resumes, Gemini CLI drops what hooks gave.
        if event.source == "resume" and event.client != "gemini":
            given = given._replace(lacks_briefing=True, seen_bytes=seen_bytes, task="")
            given.save(setup, event)
        else:
            given = begin_anew(setup, event, seen_bytes)
        state.prune(setup.data_dir)
    if not (given.lacks_briefing or event.question):
        yield "", given
        return
    own = daemon.running(setup) or Daemon(*in_worker("start", setup, event))
    ids, headers = list(given.ids), workplace.headers(setup, event)
    # Cursor may drop what a start gives, and does not tell. So its first prompt brings the briefing too.
    may_be_lost = event.client == "cursor" and event.moment == "start"
    had = Given((), may_be_lost, seen_bytes, given.task, compacted_at=given.compacted_at, stamp=event.stamp)
    if given.lacks_briefing:
        occasion = "compaction" if given.compacted_at and event.source != "resume" else "start"
        briefing = workplace.ask(own, setup, event, "get_briefing", occasion, headers)
        texts, notes = ([], []) if briefing["is_empty"] else ([briefing["text"]], briefing["notes"])
        ids += briefing["given"]
        # The offer may be late, and the usage log already has the briefing as given.
        yield _joined(texts, notes), had._replace(ids=tuple(ids))
    if event.question:
        conversation = {"client": setup.client, "conversation_id": event.conversation_id, "task": given.task}
        conversation |= {"compacted_at": given.compacted_at} if given.compacted_at else {}
        marks = [*ids, *rule_marks.given_ids(setup, event)][-1_000:]
        offer = workplace.ask(
            own, setup, event, "offer", "prompt", headers, prompt=event.question, given=marks, **conversation
        )
        if offer["text"]:
            texts, notes = [*texts, offer["text"]], notes if texts else offer["notes"]
        yield _joined(texts, notes), had._replace(ids=(*ids, *offer["given"]), task=offer["task"])


def _joined(texts: list[str], notes: list[str]) -> str:
    for note in notes:
        texts = [*texts, note] if len("\n".join([*texts, note]).encode()) <= _MOST_BYTES else texts
    return "\n".join(texts)


def begin_anew(setup: Setup, event: Event, seen_bytes: int = 0) -> Given:
    """The model has lost all that it was given."""
    rule_marks.forget(setup, event)
    # At any other start, the model still has all its turns, or there are none.
    is_compaction = event.moment != "start" or event.source == "compact"
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()) if is_compaction else ""
    (given := Given((), True, seen_bytes, compacted_at=now)).save(setup, event)
    return given


def _compaction(event: Event, given: Given) -> tuple[bool, int]:
    """Whether the transcript shows a new one, and the transcript's size."""
    if event.client == "gemini" and event.transcript_path:
        with (
            suppress(OSError, ValueError),
            Path(event.transcript_path).open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text,
        ):
            return text.find(_GEMINI_SUMMARY, given.seen_bytes) >= 0, len(text)
    return False, given.seen_bytes
