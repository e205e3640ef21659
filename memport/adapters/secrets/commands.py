"""Passwords that are known by their place: in a program's command line, a call in code, or a file's line."""

import re
from collections.abc import Callable

from memport.adapters.secrets.labelled import VALUE
from memport.adapters.secrets.rule import Rule
from memport.adapters.secrets.values import has_literal, is_no_word

_WORD = r"""(?:"[^"\n]{1,100}"|'[^'\n]{1,100}'|[^\s-]\S{0,99})"""
_BARE = r"""(?P<value>[^\s"'`]{1,200})"""
_STRING = r"""(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[$\w.]{1,60})"""
_QUOTED = r"""(?P<quote>["'])(?P<value>(?:(?!(?P=quote)).){1,200})(?P=quote)"""


def _is_no_word(match: re.Match[str]) -> bool:
    return has_literal(match) and (is_no_word(match["value"]) or "-" in match["value"])


def _is_argument_of(programs: str) -> Callable[[re.Match[str]], bool]:
    def confirms(match: re.Match[str]) -> bool:
        before = match.string[max(0, match.start() - 300) : match.start() + 1].replace("\\\n", " ")
        command = re.split(r"[\n|;`]|&&|\. ", before)[-1]
        # In `docker run -p 3306:3306 mysql` and the like, a program's name is only an image's.
        is_ports = re.fullmatch(r"[\d.]+(?::\d+)+", match["value"])
        return bool(re.search(rf"(?<![\w-])(?:{programs})(?![\w:./])", command)) and has_literal(match) and not is_ports

    return confirms


def _flag(flag: str, programs: str, value: str = VALUE) -> Rule:
    """`programs` is a pattern of alternatives, each of which starts with a plain word."""
    hints = tuple(re.split(r"[^\w -]", program)[0] for program in re.split(r"\|(?![^(]*\))", programs))
    return Rule("a password", hints, rf" (?:{flag})(?!-){value}", _is_argument_of(programs))


def _after(hint: str, words: str, value: str = VALUE) -> Rule:
    return Rule("a password", tuple(hint.split("|")), words + value, has_literal)


_USER_AND_PASSWORD = r"""["']?[^\s:,%/]{1,100}+[:,%]""" + _BARE
_CALLS = (
    r"(?i:login|auth|authenticate|credentials?|getConnection|authentication|authTokens?\.basic|PDO|"
    r"simple_bind(?:_s)?|createUser|UsernamePassword\w{0,20})"
)

RULES = (
    _flag("-p", r"mysql\w*|mariadb[\w-]*|7za?|unrar|rar"),
    _flag("-p[ =] *", r"login|mongo\w*|cqlsh|cypher-shell|rabbitmqadmin|influx|beeline|mysqlsh|nuget|twine|sqlite3"),
    _flag("-P *", r"sqlcmd|bcp|isql|zip|unzip|mosquitto_[ps]ub|ipmitool|ssh-keygen|mssql-cli|tsql"),
    _flag("-N +", "ssh-keygen"),
    _flag("-w +", r"ldap\w+|security add-[\w-]+"),
    _flag("-a +", "redis-cli|redis-benchmark|valkey-cli|keydb-cli"),
    _flag("-k +", "openssl"),
    _flag("-s +", "slappasswd"),
    _flag("(?:-[uU] *|--(?:proxy-)?user(?:name)?[ =])", "curl|lftp|etcdctl|smbclient|rpcclient", _USER_AND_PASSWORD),
    _flag("(?:-a +|--auth[ =])", "https?|xh", _USER_AND_PASSWORD),
    _after("creds|basic-auth", r"--(?:[a-z]{1,10}-)?(?:creds|basic-auth)[ =]", _USER_AND_PASSWORD),
    _after("sshpass", "sshpass -p *"),
    _after("pass:", r"-(?:pass(?:in|out|word)?) [\"']?pass:", _BARE),
    _after(
        "htpasswd|mosquitto_passwd",
        rf"_?passwd(?: -c)? -(?=[a-zA-Z]*b)[a-zA-Z]+(?: -\w+(?: \d+)?)*(?: {_WORD}){{1,2}} (?![|>&])",
    ),
    _after("rabbitmqctl", rf"rabbitmqctl (?:add_user|change_password|authenticate_user) {_WORD} "),
    _after("wpa_passphrase", rf"wpa_passphrase {_WORD} "),
    _after("set-initial-password", "set-initial-password "),
    _after("net user", rf"net user {_WORD} (?![/*])"),
    _after("/user:", rf"/user:{_WORD} (?![/*])"),
    _after(
        "sqlplus|jdbc:oracle|expdp|impdp",
        r"(?:(?:sqlplus|expdp|impdp)(?: -\w+)* |jdbc:oracle:\w+:)\w+/",
        r"""(?P<value>[^\s@]{1,200})""",
    ),
    _after("neo4j_auth", r"NEO4J_AUTH(?:=|: )[\"']?\w+/", _BARE),
    _after("securestring", r"(?i:ConvertTo-SecureString (?:-(?:String|AsPlainText|Force) ){0,3})", _QUOTED),
    _after("setuser", r"(?i:ACL SETUSER)[^\n>]{1,100} [\"']?>", _BARE),
    _after(
        "chpasswd",
        r"""(?:echo|printf) ["']?[\w.-]{1,40}:""",
        r"""(?P<value>[^\s"']{1,200})["']? ?\| ?(?:sudo )?chpasswd""",
    ),
    _after(
        "-stdin|sudo -s|passphrase-fd",
        r"(?:echo(?: -n)?|printf(?: ['\"]?%s['\"]?)?) ",
        rf"{VALUE}[\"']? ?\|[^\n|]{{0,200}}?(?:(?:password|passwd -)-stdin|sudo -S|--passphrase-fd)",
    ),
    # A line of .pgpass, and an address as Go's MySQL driver takes it.
    _after(
        ":",
        r"(?<![\w:.*-])[\w.*-]{1,100}:(?:\d{4,5}|\*):[\w*-]{1,63}:[A-Za-z_*][\w.@-]{0,62}:",
        r"(?P<value>[^\s`\"']{1,200})",
    ),
    _after("@tcp(|@unix(|@/", r"(?<![\w.-])[\w.-]{1,60}:", r"""(?P<value>[^\s"'`]{1,200}?)@(?:(?:tcp|unix)\(|/)"""),
    Rule(
        "a password", ("auth ",), r"(?:(?m:^)|> |`)AUTH (?:\w{1,40} )?" + _BARE + r"(?=`|[ \t]*(?:\n|$))", _is_no_word
    ),
    # The last of a call's arguments, after the user's name.
    _after(
        "login|auth|credential|getconnection|pdo|simple_bind|user",
        rf"{_CALLS}(?:\s?[=:]\s?)?[(\[]\s{{0,20}}(?:{_STRING},\s{{0,20}}){{1,2}}",
        rf"{_QUOTED}(?=(?:\.toCharArray\(\))?\s{{0,20}}[)\]]|,\s?[\[{{$])",
    ),
    _after("mysql", rf"mysqli?(?:_connect)?\(\s{{0,20}}(?:{_STRING},\s{{0,20}}){{2}}", _QUOTED),
)
