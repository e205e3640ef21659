"""Secrets of no fixed shape, known by what stands before them."""

import re
from base64 import b64decode

from memport.adapters.secrets.rule import Rule
from memport.adapters.secrets.values import has_literal, is_common, is_literal, is_no_word, is_random

_PASSWORD = (
    # The first two letters of all that follows. They spare most places in a text the rest, which is slow.
    r"(?=[PpRrSsKkDdBbMm][AaWwSsEeTtBbIiOo])"
    r"(?:(?i:pass(?:word|wd|phrase|code)|(?:require|store|key|db)pass|(?:bind|root)pw|masterauth"
    r"|(?<![a-z])(?:(?<=[_;.])pwd|(?<=[_.])pass|pw|psk)(?![a-z]))"
    # In capitals, PWD is a folder and PASS a test's result.
    r"|(?<![A-Za-z])(?:[Pp]wd|pass(?=[\"']?[:=]))|(?<=[a-z])P(?:wd|ass)(?![A-Za-z]))"
)
_TOKEN = r"(?i:token|secret(?:[_ -]?key(?:_base)?)?|(?:api|access|private|account|auth|license)[_ -]?key)"
_PASSWORD_HINTS = ("pass", "pw", "psk", "masterauth")
_TOKEN_HINTS = ("token", "secret", "key")

# In quotes it may hold spaces. Bare, it ends before the punctuation of the sentence or the code around it.
VALUE = (
    r"""(?:[NEbr](?=["']))?(?P<quote>\\?["'`]|[“‘]|\*\*)?(?P<value>(?(quote)"""
    r"""(?:(?!(?P=quote))[^\s”’]){1,4000}+(?: (?:(?!(?P=quote))[^\s”’]){1,40}+){0,7}+(?=(?P=quote)|[”’])"""
    r"""|(?:[^\s"'`,;.&)\\]|[,.)](?=[^\s"'`,;.)\]\\])|[;&](?=[\w!@#$%^*]{1,40}+(?![= ]*=)))++))"""
)
_ASSIGNED = (
    rf"""(?:\\?["'`]\]?|\*\*)?(?P<sign>[ \t]{{0,20}}(?:=>|:=|=(?!=)|:(?!:)(?:\*\*(?= ))?)[ \t]{{0,20}}){VALUE}"""
)
_STATED = (
    r"(?i:(?: (?:for|of|to|on)(?: [\w.@'-]{1,40}){1,4}?)?"
    r"(?: (?:is|was|has been)(?: now| still| set to| changed to| reset to)?| to):?) "
    rf"{VALUE}"
)
_FLAG = r"(?<![\w-])--?(?:[a-z]{1,20}-){0,3}(?:[a-z]{0,12}pass(?:word|wd|phrase)?|pwd?)"
# A name and its value as two fields: of Kubernetes, XML, JSON, Terraform or a command. Or as a call's arguments.
_APART = (
    r"""(?:["']?[\s,{]{1,40}(?:type\s{0,20}=\s?string\s{1,20})?["']?(?i:(?:Parameter)?value|default)["']?\s{0,20}[:=]\s?"""
    r"""|["']? (?:--type \w{1,20} )?(?:--value|--body|--secret-string|-b)[ =]"""
    r"""|["']\s?,\s?(?=["'][^\n"']{1,200}["']\s?\))|\(\s?(?=["'][^\n"']{1,200}["']\s?\))"""
    r"""|["']\)?\)\.(?:fill|type|send_?[kK]eys)\((?=["'])"""
    r"""|: ?(?:str|string|String) = |:-| FOR \S{1,100} = )"""
)
_ELEMENT = r"""(?: [^<>\n]{0,100})?>\s{0,20}(?:<!\[CDATA\[)?(?P<value>[^\s<>]{1,200}?)(?:]]>)?\s{0,20}</"""
_IDENTIFIED = r"(?i:identified (?:with \S{1,40} )?by (?:password )?)"
# As in "the login is admin / hunter2".
_ACCOUNT = (
    r"(?i:\b(?:log ?in|sign in|cred(?:ential)?s|user(?:name)? ?/ ?pass(?:word)?)(?: [\w.'-]{1,30}){0,5}?"
    r"(?::| is| are| with| as)) `?[\w.@-]{2,60}`? / "
)
# What is said of a password, and is none.
_QUALITY = re.compile(
    r"(?i)\w+(?:ed|ing|ly|[ai]ble|ive|al|ous|ic|ent|ory|less|te)|wrong|weak|strong|blank|(?:in)?(?:valid|correct|secure)"
    r"|secret|safe|stale|random|public|default|fine|gone|lost|forgotten|hidden|unknown|unique|short|simple|complex"
)


def _is_setting(match: re.Match[str]) -> bool:
    """Whether it stands as in an env file or a connection string, where a plain word is a value too."""
    is_argument = match.string.startswith((",", ")"), match.end())
    is_last = re.match(r"[ \t]*(?:\n|$)", match.string[match.end() : match.end() + 20])
    # A line of YAML or INI. In code, the value would be a variable's name.
    is_phrase = is_last and len(match["value"]) >= 10 and re.fullmatch(r"[a-z]+(?:-[a-z]+)*", match["value"])
    is_in_env_file = (match["sign"] == "=" and not is_argument) or (match["name"].isupper() and match["sign"] == ": ")
    return is_in_env_file or bool(is_phrase and not _QUALITY.fullmatch(match["value"]))


def _is_password(match: re.Match[str]) -> bool:
    value = match["value"]
    if " " in value and re.search(r"(?i)\b(?:pass\w*|must|is|the|enter)\b", value):
        return False
    return is_literal(value) and (is_no_word(value) or is_random(value) or match["quote"] not in (None, "**"))


def _is_chosen(match: re.Match[str]) -> bool:
    """Whether it could be nothing but a password, where only a space parts it from the word before."""
    value = match["value"]
    has_letters = len(re.findall(r"[A-Za-z]", value)) >= 3 and len(value) >= 6
    is_code = re.search(r"^[/\\]|[()<>|]|=\w*$|\w@[\w-]+\.[a-z]{2,}$", value)
    return _is_password(match) and has_letters and not is_code and (is_no_word(value) or is_random(value))


def _is_stated_password(match: re.Match[str]) -> bool:
    """A plain word counts if it ends the sentence, and is no usual one."""
    value = match["value"]
    is_last = re.match(r"[.,;!)]?[ \t]*(?:\n|$)|[.,;!] ", match.string[match.end() : match.end() + 20])
    is_odd = len(value) >= 6 and not (is_common(value) or _QUALITY.fullmatch(value.rpartition("-")[2]))
    is_said = " to " not in match[0].partition(value)[0][-4:] and (value.islower() or "-" in value)
    return _is_password(match) or bool(is_last and is_odd and is_said and is_literal(value))


def _is_flag_value(match: re.Match[str]) -> bool:
    return _is_password(match) or (has_literal(match) and len(match["value"]) >= 8 and not is_common(match["value"]))


def _is_directive_value(match: re.Match[str]) -> bool:
    """As in SQL, .netrc, redis.conf and a Dockerfile's ENV."""
    line = match.string[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
    is_last = re.match(r"[;`]?[ \t]*(?:\n|$)", match.string[match.end() : match.end() + 20])
    starts_setting = re.search(r"(?:^\s*|\b(?:ENV|setx?|setenv) |\blogin \S+ +|\bconfig set )[\w.-]*$", line)
    is_setting = is_last and starts_setting and not match["name"].istitle() and _is_flag_value(match)
    is_quoted = match["quote"] in ("'", '"') and _is_password(match) and not is_common(match["value"])
    is_jotted = is_last and match["name"].lower() in ("pw", "pwd") and _is_flag_value(match)
    return _is_chosen(match) or bool(is_setting or is_quoted or is_jotted)


def _is_paired_password(match: re.Match[str]) -> bool:
    is_prompt = match["value"].rstrip().endswith(":")
    return not is_prompt and (_is_password(match) or (not match["quote"] and has_literal(match)))


def _is_paired_sql_password(match: re.Match[str]) -> bool:
    return has_literal(match) and (match["quote"] in ("'", '"') or "IDENTIFIED" in match[0] or _is_chosen(match))


def _is_assigned_password(match: re.Match[str]) -> bool:
    # Words with dots between them name an attribute only if one of them says what that holds.
    if re.fullmatch(r"[a-z]{4,}(?:\.[a-z]{4,}){2,}", match["value"]):
        return not re.search("pass|secret|self|this|conf|env|cred|value|data|text|hash|setting|user", match["value"])
    return _is_password(match) or (not match["quote"] and _is_setting(match) and has_literal(match))


def _is_token(match: re.Match[str]) -> bool:
    return " " not in match["value"] and is_random(match["value"]) and has_literal(match)


def _is_assigned_token(match: re.Match[str]) -> bool:
    in_env_file = match["name"].isupper() and match["sign"] == "=" and len(match["value"]) >= 8
    return _is_token(match) or (in_env_file and has_literal(match))


def _is_login(match: re.Match[str]) -> bool:
    try:
        return bool(re.fullmatch(r"[ -~]*:[ -~]*", b64decode(match["value"] + "==").decode()))
    except ValueError:
        return False


RULES = (
    Rule("a bearer token", ("bearer",), r"(?i:bearer) +(?P<value>[\w~+/-]+(?:\.[\w~+/-]+)*=*)", _is_token),
    Rule("a password", ("basic",), r"(?i:basic) +(?P<value>[A-Za-z0-9+/]{8,}=*)", _is_login),
    Rule("a token", ("authorization",), rf"(?i:authorization: {{0,3}}(?:token |apikey )?){VALUE}", _is_token),
    Rule(
        "a password in a URL", ("://",), r"""://[^\s:/?#"'`]{0,100}:(?P<value>[^\s/"'`]{1,200})@[\w\[]""", has_literal
    ),
    Rule("a password", _PASSWORD_HINTS, rf"(?P<name>{_PASSWORD}){_ASSIGNED}", _is_assigned_password),
    Rule("a password", _PASSWORD_HINTS, rf"{_PASSWORD}{_STATED}", _is_stated_password),
    Rule("a password", _PASSWORD_HINTS, rf"{_FLAG} +(?!-){VALUE}", _is_flag_value),
    Rule("a password", _PASSWORD_HINTS, rf"(?P<name>{_PASSWORD}) {{1,20}}(?![-=:]){VALUE}", _is_directive_value),
    Rule("a password", _PASSWORD_HINTS, rf"{_PASSWORD}{_APART}{VALUE}", _is_paired_password),
    Rule("a key or token", _TOKEN_HINTS, rf"{_TOKEN}{_APART}{VALUE}", _is_token),
    Rule("a password", _PASSWORD_HINTS, rf"{_PASSWORD}{_ELEMENT}", has_literal),
    Rule("a key or token", _TOKEN_HINTS, rf"{_TOKEN}{_ELEMENT}", _is_token),
    Rule("a password", ("identified",), rf"{_IDENTIFIED}{VALUE}", _is_paired_sql_password),
    Rule("a password", ("login", "cred", "user", "sign in", "log in"), rf"{_ACCOUNT}{VALUE}", _is_chosen),
    Rule("a key or token", _TOKEN_HINTS, rf"(?P<name>{_TOKEN}){_ASSIGNED}", _is_assigned_token),
    Rule("a key or token", ("_key", "_auth"), rf"(?<!PUBLIC)(?<!PUBLISHABLE)_(?:KEY|AUTH){_ASSIGNED}", _is_token),
    Rule("a key or token", _TOKEN_HINTS, rf"{_TOKEN}{_STATED}", _is_token),
    Rule("a key or token", ("--",), rf"--(?:[a-z]{{1,20}}-)?{_TOKEN} +(?!-){VALUE}", _is_token),
)
