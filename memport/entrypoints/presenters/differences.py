"""What differs between two texts, word by word."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

# Each is "same", "gone", "new" or "skipped", with its text.
Piece = tuple[str, str]

# With the space before it, so that a run of changed words shows as one. A number such as 2.5 is one word.
_WORD = re.compile(r" ?\w+(?:[.:-]\d+)*|\W")
_CONTEXT_LINES = 3
# Matching takes quadratic time at worst. A longer stretch shows as replaced whole.
_MOST_LINES = 5_000
_MOST_WORDS = 2_000


def differences(old: str, new: str) -> list[Piece]:
    pieces: list[Piece] = []
    for same, before, after in _stretches(old.splitlines(True), new.splitlines(True), _MOST_LINES):
        if same:
            pieces += _abridged(before)
            continue
        words = [_WORD.findall("".join(lines)) for lines in (before, after)]
        for same_words, gone, added in _stretches(words[0], words[1], _MOST_WORDS):
            pieces += [("same", "".join(gone))] if same_words else [("gone", "".join(gone)), ("new", "".join(added))]
    return [piece for piece in pieces if piece[1]]


def _stretches(old: list[str], new: list[str], most: int) -> Iterator[tuple[bool, list[str], list[str]]]:
    """Each with whether its two sides are the same."""
    start = shared_start(old, new)
    end = shared_start(old[start:][::-1], new[start:][::-1])
    before, after = old[start : len(old) - end], new[start : len(new) - end]
    yield True, old[:start], new[:start]
    if max(len(before), len(after)) > most:
        yield False, before, after
    else:
        for change, a, b, c, d in SequenceMatcher(None, before, after).get_opcodes():
            yield change == "equal", before[a:b], after[c:d]
    yield True, old[len(old) - end :], new[len(new) - end :]


def shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    return next((place for place, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def _abridged(lines: list[str]) -> list[Piece]:
    if (hidden := len(lines) - 2 * _CONTEXT_LINES) < _CONTEXT_LINES:
        return [("same", "".join(lines))]
    first, last = "".join(lines[:_CONTEXT_LINES]), "".join(lines[-_CONTEXT_LINES:])
    return [("same", first), ("skipped", f"{hidden:,} unchanged lines"), ("same", last)]
