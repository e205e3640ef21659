"""Secrets of no fixed shape, known by what stands before them."""

import re
from base64 import b64decode
from collections.abc import Callable

from memport.adapters.secrets.rule import Rule
from memport.adapters.secrets.values import is_literal, is_no_word, is_random

_PASSWORD = r"(?i:pass(?:word|wd|phrase|code)|(?<![a-z])(?:(?<=_)pwd|(?<=;)pwd|(?<=_)pass))"
_TOKEN = r"(?i:token|secret(?:[_ -]?key(?:_base)?)?|(?:api|access|private|account|auth|license)[_ -]?key)"
_PASSWORD_HINTS = ("pass", "pwd")
_TOKEN_HINTS = ("token", "secret", "key")

# In quotes it may hold spaces. Bare, it ends before the punctuation of the sentence or the code around it.
_VALUE = (
    r"""(?P<quote>\\?["'`]|[“‘]|\*\*)?(?P<value>(?(quote)"""
    r"""(?:(?!(?P=quote))[^\s”’]){1,4000}+(?: (?:(?!(?P=quote))[^\s”’]){1,40}+){0,7}+(?=(?P=quote)|[”’])"""
    r"""|(?:[^\s"'`,;.&)\\]|[,.)](?=[^\s"'`,;.)\\])|[;&](?=[\w!@#$%^*]{1,40}+(?![= ]*=)))++))"""
)
_ASSIGNED = (
    rf"""(?:\\?["'`]\]?|\*\*)?(?P<sign>[ \t]{{0,20}}(?:=>|:=|=(?!=)|:(?!:)(?:\*\*(?= ))?)[ \t]{{0,20}}){_VALUE}"""
)
_STATED = (
    r"(?i:(?: (?:for|of|to|on)(?: [\w.@'-]{1,40}){1,4}?)?"
    r"(?: (?:is|was|has been)(?: now| still| set to| changed to| reset to)?| to):?) "
    rf"{_VALUE}"
)


def _is_setting(match: re.Match[str]) -> bool:
    """Whether it stands as in an env file or a connection string, where a plain word is a value too."""
    is_argument = match.string.startswith((",", ")"), match.end())
    return (match["sign"] == "=" and not is_argument) or (match["name"].isupper() and match["sign"] == ": ")


def _is_password(match: re.Match[str]) -> bool:
    value = match["value"]
    if " " in value and re.search(r"(?i)\b(?:pass\w*|must|is|the|enter)\b", value):
        return False
    return is_literal(value) and (is_no_word(value) or is_random(value) or match["quote"] not in (None, "**"))


def _is_assigned_password(match: re.Match[str]) -> bool:
    return _is_password(match) or (not match["quote"] and _is_setting(match) and is_literal(match["value"]))


def _is_token(match: re.Match[str]) -> bool:
    return " " not in match["value"] and is_random(match["value"]) and is_literal(match["value"])


def _is_assigned_token(match: re.Match[str]) -> bool:
    in_env_file = match["name"].isupper() and match["sign"] == "=" and len(match["value"]) >= 8
    return _is_token(match) or (in_env_file and is_literal(match["value"]))


def _is_literal(match: re.Match[str]) -> bool:
    return is_literal(match["value"])


def _is_argument_of(programs: str) -> Callable[[re.Match[str]], bool]:
    def confirms(match: re.Match[str]) -> bool:
        before = match.string[max(0, match.start() - 300) : match.start() + 1].replace("\\\n", " ")
        command = re.split(r"[\n|;`]|&&|\. ", before)[-1]
        return bool(re.search(programs, command)) and _is_literal(match)

    return confirms


def _is_login(match: re.Match[str]) -> bool:
    try:
        return bool(re.fullmatch(r"[ -~]*:[ -~]*", b64decode(match["value"] + "==").decode()))
    except ValueError:
        return False


RULES = (
    Rule("a bearer token", ("bearer",), r"(?i:bearer) +(?P<value>[\w~+/-]+(?:\.[\w~+/-]+)*=*)", _is_token),
    Rule("a password", ("basic",), r"(?i:basic) +(?P<value>[A-Za-z0-9+/]{8,}=*)", _is_login),
    Rule("a token", ("authorization",), rf"(?i:authorization: {{0,3}}(?:token |apikey )?){_VALUE}", _is_token),
    Rule(
        "a password in a URL", ("://",), r"""://[^\s:/?#"'`]{0,100}:(?P<value>[^\s/"'`]{1,200})@[\w\[]""", _is_literal
    ),
    Rule("a password", _PASSWORD_HINTS, rf"(?P<name>{_PASSWORD}){_ASSIGNED}", _is_assigned_password),
    Rule("a password", ("pass",), rf"{_PASSWORD}{_STATED}", _is_password),
    Rule("a password", ("pass",), rf"(?:--(?:[a-z]{{1,20}}-)?password|sshpass -p) +(?!-){_VALUE}", _is_password),
    Rule("a password", ("mysql", "mariadb"), rf" -p{_VALUE}", _is_argument_of("mysql|mariadb")),
    Rule(
        "a password",
        ("curl",),
        r""" (?:-u|--user) ["']?[^\s:]{1,100}+:(?P<value>[^\s"'`]+)""",
        _is_argument_of("curl "),
    ),
    Rule("a key or token", _TOKEN_HINTS, rf"(?P<name>{_TOKEN}){_ASSIGNED}", _is_assigned_token),
    Rule("a key or token", ("_key",), rf"(?<!PUBLIC)(?<!PUBLISHABLE)_KEY{_ASSIGNED}", _is_token),
    Rule("a key or token", _TOKEN_HINTS, rf"{_TOKEN}{_STATED}", _is_token),
    Rule("a key or token", ("--",), rf"--(?:[a-z]{{1,20}}-)?{_TOKEN} +(?!-){_VALUE}", _is_token),
)
