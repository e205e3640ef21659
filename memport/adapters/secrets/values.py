"""Tells a secret's value from a placeholder, a name in code or a plain word."""

import re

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
