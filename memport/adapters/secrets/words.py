"""Tells usual English words from those that give something away."""

import re
from functools import cache

from stop_words import get_stop_words

# What the package's list lacks of everyday talk and of talk at work.
_EVERYDAY = """add agree answer bad break bring build busy buy care change check choose clear close code company
    data day deal decide detail draft early easy email error even family feel file fine finish fix follow friend
    function happen happy hard hear help high hold hour house idea important issue job keep late learn leave level life
    limit line list live low manager matter maximum meet meeting mention message minimum minute money month morning
    move name need night note offer pay people person plan price private project question read real reason remember
    reply result review run secret send server service set share short side sign start state stay step stop system
    talk task team tell test time today tomorrow true understand update user value version wait week word write wrong
    year yesterday"""


@cache
def _common() -> frozenset[str]:
    return frozenset([*get_stop_words("english"), *_EVERYDAY.split()])


def is_common(word: str) -> bool:
    word = word.lower()
    stem = re.sub(r"(?:'s|e?s|ed|ing|ly|er)$", "", word)
    # As in leaving and stopped.
    stems = (stem, f"{stem}e", re.sub(r"(.)\1$", r"\1", stem)) if stem != word and len(stem) > 2 else ()
    return not _common().isdisjoint((word, *stems))
