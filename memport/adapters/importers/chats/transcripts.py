"""Reads a client's transcript, a line at a time. A hook loads this, so its imports stay light."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO

from memport.adapters.importers.chats import claude_code, codex, cursor, gemini, vscode
from memport.adapters.importers.chats.conversation import Conversation
from memport.adapters.importers.chats.draft import Draft
from memport.adapters.importers.chats.loose_json import Json, parsed
from memport.adapters.importers.chats.transcript_files import (
    LINE_BYTES,
    check_size,
    earlier_pieces,
    lines_in,
    open_transcript,
)
from memport.adapters.system.text import as_text
from memport.domain.model import times
from memport.domain.model.errors import InvalidInput, quoted

_READERS = {
    "claude-code": claude_code.read,
    "codex": codex.read,
    "gemini": gemini.read,
    "cursor": cursor.read,
    "vscode": vscode.read,
}
_OPENING_LINES = 20


def read_transcript(path: Path, client: str) -> Conversation | None:
    """None if it holds no question."""
    draft = Draft(client)
    with reading(path, client):
        check_size(path)
        earlier, is_whole = earlier_pieces(path)
        draft.unread_lines += not is_whole
        with open_transcript(path) as file, as_text(file) as text:
            own = _lines(text, path, client)
            # The first line names the conversation, so it goes before those that it continues.
            read_lines(chain(islice(own, 1), (line for _, _, line in lines_in(earlier)), own), draft)
        return conversation_in(path, draft)


def read_opening(path: Path, client: str) -> Draft:
    """As far as tells its id and its folder."""
    draft = Draft(client)
    with suppress(OSError, InvalidInput), open_transcript(path) as file, as_text(file) as text:
        read_lines(islice(_lines(text, path, client), _OPENING_LINES), draft)
    if client == "gemini":
        draft.project = _gemini_project(path)
    return draft


@contextmanager
def reading(path: Path, client: str) -> Iterator[None]:
    """Names what is wrong with the client or the file."""
    if client not in _READERS:
        raise InvalidInput(f"must be one of {', '.join(_READERS)}, not {quoted(client)}.", field="client")
    try:
        # Opening a pipe would wait for ever.
        if not path.is_file():
            raise InvalidInput(f"There is no transcript at {quoted(str(path), 300)}. Check the path.")
        yield
    except OSError as error:
        raise InvalidInput(f"Cannot read {quoted(str(path), 300)}: {error.strerror}.") from None


def read_lines(lines: Iterable[str], draft: Draft) -> None:
    _READERS[draft.client](_objects(lines, draft), draft)


def conversation_in(path: Path, draft: Draft) -> Conversation | None:
    """The file's name and time stand in for an id and times that it does not give."""
    draft.id = draft.id or Path(path.name.removesuffix(".zst")).stem
    if draft.client == "gemini":
        draft.project = _gemini_project(path)
    return draft.conversation(times.from_nanoseconds(path.stat().st_mtime_ns))


def _lines(text: IO[str], path: Path, client: str) -> Iterator[str]:
    is_one_object = client == "gemini" and path.suffix == ".json"
    return iter([text.read()]) if is_one_object else iter(partial(text.readline, LINE_BYTES), "")


def _objects(lines: Iterable[str], draft: Draft) -> Iterator[Json]:
    for line in lines:
        if line.isspace():
            continue
        if isinstance(value := parsed(line), dict):
            yield value
        elif line:
            draft.unread_lines += 1


def _gemini_project(transcript: Path) -> str | None:
    """Gemini CLI names the project in a file beside its folder of chats."""
    with suppress(OSError, ValueError):
        return (transcript.absolute().parent.parent / ".project_root").read_text("utf-8").strip() or None
    return None
