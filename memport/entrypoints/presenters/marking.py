"""A text on one line, with the words marked that another lacks."""

import re
from collections.abc import Iterator
from itertools import groupby

from memport.entrypoints.presenters.differences import differences
from memport.entrypoints.presenters.rows import Row

_WORD = re.compile(r"\w+(?:[.:/'\u2019]\w+)*[+#]*")
_SPACE = re.compile(r"\s+")
_AROUND_CHARS = 50

# Some text, and whether it differs.
Piece = tuple[str, bool]


def marked(text: str, rival: str, most_chars: int) -> list[Row]:
    """A long text is cut down to what differs, with some words around that."""
    is_long = text != rival and max(len(text), len(rival)) > most_chars
    shown, room = [], most_chars
    for words, differs in (
        _by_place(text, rival) if is_long else _by_word(text[: 2 * most_chars], rival[: 2 * most_chars])
    ):
        line = _SPACE.sub(" ", words)
        shown.append((line if len(line) <= room else line[:room] + "…", differs))
        if (room := room - len(line)) < 0:
            break
    runs = groupby((piece for piece in shown if piece[0]), lambda piece: piece[1])
    return [{"text": "".join(words for words, _ in run), "differs": differs} for differs, run in runs]


def _by_word(text: str, rival: str) -> Iterator[Piece]:
    """A word that has only moved, as many do in a rewording, is no difference."""
    theirs, end, last_differs = set(_WORD.findall(rival.casefold())), 0, False
    for word in _WORD.finditer(text):
        between, differs = text[end : word.start()], word[0].casefold() not in theirs
        yield between, differs and last_differs and between in (" ", "-")
        yield word[0], differs
        end, last_differs = word.end(), differs
    yield text[end:], False


def _by_place(text: str, rival: str) -> Iterator[Piece]:
    for is_same, pieces in groupby(differences(rival, text), lambda piece: piece[0] in ("same", "skipped")):
        words = "".join("… " if change == "skipped" else own for change, own in pieces if change != "gone")
        if not is_same:
            before, own, after = words.partition(words.strip() or " ")
            yield from ((before, False), (own, any(map(str.isalnum, own))), (after, False))
        elif len(words) > 3 * _AROUND_CHARS:
            yield f"{words[:_AROUND_CHARS].rpartition(' ')[0]} … {words[-_AROUND_CHARS:].partition(' ')[2]}", False
        else:
            yield words, False
