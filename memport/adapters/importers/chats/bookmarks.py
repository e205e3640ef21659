"""Reads a growing transcript from its last turn on, so that a capture costs that turn. Its imports stay light."""

import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

from attrs import Factory, asdict, define, evolve

from memport.adapters.importers.chats.conversation import Conversation
from memport.adapters.importers.chats.draft import Draft
from memport.adapters.importers.chats.transcript_files import Piece, earlier_pieces, is_compressed, lines_in
from memport.adapters.importers.chats.transcripts import conversation_in, read_lines, read_transcript, reading
from memport.domain.model import times

# So much of the start, and of what was the end, must be unchanged. A rewrite that moves anything shows in the second.
_COMPARED_BYTES = 2**16
_NAMES = ("id", "project", "title")


@define
class _Bookmark:
    """It holds only numbers, since it outlives a conversation that is deleted."""

    # Of the file, when it was read.
    size: int = 0
    # Where the last turn starts.
    offset: int = 0
    turns_before: int = 0
    # The turns that first held a secret, and how many those hold. They are read again, to mask it in later ones.
    secret_spans: list[list[int]] = Factory(list)
    secrets: int = 0
    # The line that gave each of the names.
    name_spans: dict[str, list[int]] = Factory(dict)
    nanoseconds: list[int] = Factory(list)


def read_on(path: Path, client: str, bookmark: dict[str, Any]) -> tuple[Conversation | None, dict[str, Any]]:
    """The last turn of the reading that gave the bookmark and all later ones, and the next bookmark.

    The turns replace all from `turns_before` on. That is 0 wherever a part could differ from a whole reading.
    `unread_lines` counts those of the part, and the other fields are the whole conversation's.
    """
    with reading(path, client):
        size = path.stat().st_size
        if not _has_offsets(path):
            return read_transcript(path, client), {}
        earlier, is_whole = earlier_pieces(path)
        pieces, ends = [*earlier, Piece(path)], _ends(path, size)
        start = sum(piece.size for piece in earlier)
        mark = _usable(bookmark, path, f"{client} {start}")
        if not (mark and (draft := _read_part(pieces, client, mark))):
            mark, draft = _Bookmark(), Draft(client, unread_lines=int(not is_whole))
            # A rollout's own first line names it, so that goes before the files that it continues.
            own_first = islice(lines_in(pieces, start), 1 if earlier else 0)
            _read(chain(own_first, lines_in(pieces)), draft, mark)
        if not (conversation := conversation_in(path, draft)):
            return None, {}
        following = _moved_on(evolve(mark, size=size), draft)
        fields = {**asdict(following), "digest": _digest(following, f"{client} {start}", ends)} if following else {}
        return evolve(conversation, turns_before=mark.turns_before), fields


def _has_offsets(path: Path) -> bool:
    """Whether it is lines of UTF-8, as a client writes them."""
    with path.open("rb") as file:
        line = file.readline(_COMPARED_BYTES)
    is_utf8 = json.detect_encoding(line).startswith("utf-8")
    return is_utf8 and b"\r" not in line.rstrip() and path.suffix != ".json" and not is_compressed(path)


def _usable(fields: dict[str, Any], path: Path, source: str) -> _Bookmark | None:
    try:
        mark = _Bookmark(**{name: value for name, value in fields.items() if name != "digest"})
        is_prefix = 0 < mark.size <= path.stat().st_size
        return mark if is_prefix and fields.get("digest") == _digest(mark, source, _ends(path, mark.size)) else None
    except TypeError:
        return None


def _ends(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        start = file.read(min(size, _COMPARED_BYTES))
        file.seek(max(len(start), size - _COMPARED_BYTES))
        return start + file.read(size - file.tell())


def _digest(mark: _Bookmark, source: str, ends: bytes) -> int:
    """Of the bookmark too, so that a damaged one is not used."""
    # A guess at a secret could be tried against a digest of the text around it.
    compared = json.dumps([len(line) for line in ends.split(b"\n")]).encode() if mark.secrets else ends
    return zlib.crc32(json.dumps([source, asdict(mark)], sort_keys=True).encode() + compared)


def _read_part(pieces: list[Piece], client: str, mark: _Bookmark) -> Draft | None:
    """None if earlier turns are changed by it, or needed to understand it."""
    draft = Draft(client, time_range=[times.from_nanoseconds(one) for one in mark.nanoseconds])
    for name, span in mark.name_spans.items():
        setattr(draft, name, getattr(_read_again(pieces, span, Draft(client)), name))
    for span in mark.secret_spans:
        _read_again(pieces, span, Draft(client, hidden=draft.hidden))
    if draft.hidden.secret_count != mark.secrets:
        return None
    identity = (draft.id, draft.project)
    _read(lines_in(pieces, mark.offset), draft, mark)
    if draft.looks_back or identity != (draft.id, draft.project):
        return None
    hides_more = draft.hidden.private_parts or draft.hidden.secret_count != mark.secrets
    return None if hides_more or not any(turn.is_kept for turn in draft.turns) else draft


def _read_again(pieces: list[Piece], span: list[int], draft: Draft) -> Draft:
    read_lines((line for _, _, line in lines_in(pieces, *span)), draft)
    draft.end()
    return draft


def _read(lines: Iterable[tuple[int, int, str]], draft: Draft, mark: _Bookmark) -> None:
    def noted() -> Iterator[str]:
        for start, end, line in lines:
            draft.offset, before = start, [getattr(draft, name) for name in _NAMES]
            yield line
            for name, value in zip(_NAMES, before, strict=True):
                if getattr(draft, name) != value:
                    mark.name_spans[name] = [start, end]

    read_lines(noted(), draft)
    draft.end()


def _moved_on(mark: _Bookmark, draft: Draft) -> _Bookmark | None:
    """None if the next reading must be whole. A secret of the last turn may yet leave it, as narration."""
    *before, last = (turn for turn in draft.turns if turn.is_kept)
    if draft.hidden.private_parts or last.secrets_before != draft.hidden.secret_count:
        return None
    # One line may hold several turns.
    if before and before[-1].offset >= last.offset:
        return None
    pairs = pairwise(draft.turns)
    spans = [[turn.offset, after.offset] for turn, after in pairs if after.secrets_before > turn.secrets_before]
    return evolve(
        mark,
        offset=last.offset,
        turns_before=mark.turns_before + len(before),
        secret_spans=mark.secret_spans + spans,
        secrets=last.secrets_before,
        nanoseconds=[times.to_nanoseconds(one) for one in draft.time_range],
    )
