"""Tells a secret's value from a placeholder, a name in code or a usual English word."""

import re
from functools import cache

from stop_words import get_stop_words

_PLACEHOLDER = re.compile(
    r"""
    ^(?:\$[A-Za-z_]+\d?$ | \$[A-Z_][A-Z\d_]+\b | \$[({] | \$\w+[.:\[-] | \$\d$ | [<{\[(] | %[\w(]+[%)]?s?$ | \#\{)
    | ^&(?:mut|str|\[|')
    | \$\{ | \{\{ | \*\*\* | \.\.\. | … | ••• | (?i:xxxx | your[-_ ] | ^your | ^example | ^redacted | placeholder)
    """,
    re.VERBOSE,
)
_REFERENCE = re.compile(
    r"""
    ^(?:[A-Za-z_][\w.:]*[(\[<](?:\W|[A-Za-z_.]*(?:\W|$))       # a call, a subscript or a generic type
    | [A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_][A-Za-z_\d]{0,30})+(?<!\d\d)!?$  # an attribute, a file or a host
    | [A-Z][A-Z\d]*(?:_[A-Z\d]+)+$                             # a variable's name
    | (?:~|\.\.?)/ | (?:/[a-z_.-]+\d?){2} | [A-Z]:\\ | [a-z]+:// | arn:
    | (?:memory|episode|skill|adr|entity):[a-z\d]{20}$)
    """,
    re.VERBOSE,
)
_TERM = re.compile(
    r"""
    true|false|none|null|nil|undefined|empty|unset|required|optional|string|bool|boolean|text|value|hidden|stdin
    |(?:[a-z]+[-_ /])*(?:my|the|new|old|db|user)?(?:password|passwd|pass|pwd|secret|token|key)s?(?:[-_ /][a-z]+)*
    |!secret|!vault|change[-_]?me|1password|\d+(?:-[a-z]+)+
    |(?:sha|base|md|argon|pbkdf|aes|utf|oauth|[hre]s|rsa|ed)-?\d+(?:id)?(?:-[a-z]+\d*)*
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Longer values are judged by their start.
_JUDGED_CHARS = 100
# What the package's list lacks of everyday talk and of talk at work.
_EVERYDAY = """add agree answer bad break bring build busy buy care change check choose clear close code company
    data day deal decide detail draft early easy email error even family feel file fine finish fix follow friend
    function happen happy hard hear help high hold hour house idea important issue job keep late learn leave level life
    limit line list live low manager matter maximum meet meeting mention message minimum minute money month morning
    move name need night note offer pay people person plan price private project question read real reason remember
    reply result review run secret send server service set share short side sign start state stay step stop system
    talk task team tell test time today tomorrow true understand update user value version wait week word write wrong
    year yesterday"""


def is_literal(value: str) -> bool:
    """Whether it is a value itself, and does not stand for one or describe one."""
    value = value[:_JUDGED_CHARS]
    return len(value) >= 4 and not (_PLACEHOLDER.search(value) or _REFERENCE.match(value) or _TERM.fullmatch(value))


def is_no_word(value: str) -> bool:
    """Whether it has a digit or a sign that a word of a sentence would not have."""
    return bool(re.search(r"[\d@#$%^&+=]|[!*?]\w", value))


def is_random(value: str) -> bool:
    """Whether it looks generated: letters and digits, or the two cases, change places often."""
    value = value[:_JUDGED_CHARS]
    if len(value) < 8 or "xxxx" in value.lower():
        return False
    changes = len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])", value))
    return changes >= 3 or len(re.findall(r"[a-z][A-Z](?![a-z]{2})", value)) + changes >= 3


@cache
def _common() -> frozenset[str]:
    return frozenset([*get_stop_words("english"), *_EVERYDAY.split()])


def is_common(word: str) -> bool:
    word = word.lower()
    stem = re.sub(r"(?:'s|e?s|ed|ing|ly|er)$", "", word)
    # As in leaving and stopped.
    stems = (stem, f"{stem}e", re.sub(r"(.)\1$", r"\1", stem)) if stem != word and len(stem) > 2 else ()
    return not _common().isdisjoint((word, *stems))


def has_literal(match: re.Match[str]) -> bool:
    return is_literal(match["value"])
