"""Tells which word each of a query's tokens belongs to."""

import re
from collections.abc import Iterable

from memport.ports import Vector

_WORD = re.compile(r"\w+(?:['’]\w+)*")


def by_word(text: str, offsets: Iterable[tuple[int, int]], vectors: Vector, first: int = 0) -> list[tuple[str, Vector]]:
    """Each token's word and vector, from that character on. Marks, and the model's own tokens, have no word."""
    word_at = {at: word[0] for word in _WORD.finditer(text, first) for at in range(*word.span())}
    # Some tokenizers count the space before a word into its token, so a token goes by its last character.
    return [
        (word_at[end - 1], vector)
        for (start, end), vector in zip(offsets, vectors, strict=True)
        if start < end and end - 1 in word_at
    ]
