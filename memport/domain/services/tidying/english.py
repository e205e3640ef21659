"""The English words that decide whether two statements agree."""

import re


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _numbered(groups: str) -> dict[str, str]:
    """Each word of a group stands for the group's first."""
    return {word: group.split()[0] for group in groups.split(",") for word in group.split()}


def _pairs(pairs: str) -> list[list[frozenset[str]]]:
    return [list(map(_set, pair.split("/"))) for pair in pairs.split(",")]


ARTICLES = _set("a an the our my their its his her your this these those that each every all any both")
BE = _set("is are was were be been being am")
AUXILIARIES = BE | _set("do does did will must should may")
PREPOSITIONS = _set("in on at for to from with by of via through into as per within over under inside across during")
JOINERS = _set("and or")
NEGATIONS = _set("no not never none nothing nobody neither nor without avoid avoids non")
# They add nothing that a rewording must keep.
SMALL = (
    ARTICLES
    | BE
    | PREPOSITIONS
    | JOINERS
    | _set(
        """i we you it they he she me us them there here do does did done has have had having will would shall should
        must can could may might please always also just so but because since then than if when whenever where which
        who what whatever anything while once very still currently out up about too such own now rather
        etc e.g i.e ok fyi"""
    )
)
# Verbs that only tie a thing to its value, and stand in for each other.
LIGHT = _set(
    """use uses used using need needs needed require requires required get gets got go goes going put puts keep keeps
    kept live lives located found stored store stores run runs ran running set sets make makes made take takes happen
    happens write writes written prefer prefers preferred like likes want wants user developer remember note ensure
    sure sit sits held hold holds todo"""
)
# In capitals too, these name nothing.
NO_NAMES = _set("todo note important ui api apis ai url urls id ids")
# After these, a second name is one more, and takes no place of the first.
ADDING = _set(
    """also too additionally another include includes support supports like likes love loves enjoy enjoys know knows
    speak speaks allergic depend depends call calls accept accepts expose exposes emit emits read reads visited
    contains integrates offered available supported offers avoid avoids dislike dislikes hate hates learning add"""
)
BEFORE_A_NAME = _set("with by via through use uses using")
# With one of these, a sentence tells of what may happen, and not of what has.
SUPPOSING = _set("if when whenever unless either")
# Each does the work of a negation.
DENYING = re.compile(
    r"""remove|delete|drop|stop|skip|omit|ban|banned|disallowed|discouraged|deprecated|rarely|seldom|otherwise
    |forbid(?:s|den)?|(?:prohibit|block|reject|prevent)(?:s|ed)?|(?:refus|declin|disabl|ignor|exclud)e[sd]?
    |(?:un|im|in|ir)\w+[ai]ble|un(?!der|i)\w{2,}ed|unless|(?!regard)\w{3,}less""",
    re.VERBOSE,
)
PERSONS = _numbered("i me my we us our, you your, he him his, she her, they them")
# What only one person or team does for a thing.
SOLE = _set("own owns owned owner lead leads maintain maintains maintainer manage manages signs approves responsible")
# What stands before one of these cannot change places with what stands after it.
ORDERING = _set("before after than over not above below until then precedes follows")

NUMBERS = {
    word: str(number)
    for number, word in enumerate(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
        seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
    )
} | {"thirty": "30", "forty": "40", "fifty": "50", "sixty": "60", "ninety": "90", "hundred": "100", "twice": "2"}
NUMBERS |= {"thousand": "1000", "million": "1000000", "half": "0.5", "dozen": "12", "noon": "12:00", "midnight": "0:00"}
WEEKDAYS = _set("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = _set("january february march april may june july august september october november december")
# By what they measure.
UNITS = {
    unit: measure
    for measure, units in {
        "duration": "ms millisecond s sec second m min minute h hr hour d day week fortnight month year",
        "size": "byte kb kib mb mib mi gb gib gi tb tib",
        "money": "$ € £ ¥ usd eur gbp euro dollar pound cent",
        "share": "% percent",
        "time": "am pm utc cet gmt",
    }.items()
    for unit in units.split()
}
SAME = _numbered(
    """production prod, development dev, database db, repository repo, configuration config, documentation docs,
    environment env, kubernetes k8s, postgresql postgres, javascript js, typescript ts, maximum max, minimum min,
    application app, directory folder dir, before prior, above exceeds exceed exceeding, percent %, dependency dep deps,
    day daily, week weekly, month monthly, year yearly annual annually, night nightly, hour hourly, eur € euro euros,
    usd $ dollar dollars, gbp £, millisecond ms, second sec secs, minute mins"""
)
# Each is respelt before a text is cut into words.
RESPELT = {
    r"\bcan't|\bcannot\b": "do not",
    r"\bwon't": "will not",
    r"n't\b": " not",
    r"\b(?:has|have) to\b": "must",
    r"\bby hand\b": "manually",
    r" & ": " and ",
    r"(?<=\w)'(?:s|re|ve|ll|d|m)\b": "",
    r"\b(?:rather than|instead of)\b": "not",
    r"(?<=\d) ?min\b": " minutes",
    r"(?<=\d)(?<![a-z]\d)s\b": " seconds",
    r"(?<=\d)h\b": " hours",
    r"\bhalf an hour\b": "30 minutes",
    r"(?:(?<=\bto )|(?<=in )|(?<=\bis )|(?<=\bfor )|(?<=\bafter ))an?(?= (?:minute|hour|day|week|month|year)\b)": "1",
    r"\bpull.requests?\b": "PR",
    r"\bend.to.end\b": "e2e",
}
PREFERRING = re.compile(
    r"(\b(?:prefer|favou?r)s?\b[^.;\n]{1,60}? (?=over\b)|\brather (?!than)[^.;\n]{1,60}? (?=than\b))\w+", re.IGNORECASE
)
# Two statements that name different members of one of these are about different things, and can both be true.
SCOPES = [
    _set(group)
    for group in """production staging development local locally ci preview sandbox qa canary,
        ios android web mobile desktop windows linux macos, frontend backend, client server, internal external,
        unit integration e2e smoke, inbound outbound incoming outgoing, read write, upload download, import export,
        request response, minimum maximum, primary replica secondary, personal work, weekday weekend,
        free paid pro enterprise, start end, open close, public private, input output, soft hard,
        spring summer autumn winter,
        son daughter wife husband mother father brother sister""".split(",")  # noqa: SIM905
]
# A statement with one of these is about a part of what one without it is about.
NARROWING = (SCOPES[0] - {"local", "locally"}) | _set("except exempt excluded excluding exception apart besides")
BOUNDING = _set("only solely exclusively alone least most minimum maximum")
# A word on one side of these contradicts one on the other.
OPPOSITES = _pairs(
    """enabled enable on/disabled disable off, allowed permitted/forbidden banned prohibited disallowed,
    must required mandatory/optional, automatically automatic/manually manual, before/after, true/false, first/last,
    above over more/below under less fewer, include includes included/exclude excludes excluded, least/most,
    accept accepts accepted/reject rejects rejected, ascending/descending, tabs/spaces, light/dark, left/right,
    synchronous synchronously/asynchronous asynchronously, oldest earliest/newest latest, visible shown/hidden,
    increase raise/decrease lower, short brief concise terse/long detailed thorough verbose,
    small smaller/large larger big, fast quick/slow, early/late, eager eagerly/lazy lazily, strict/loose lenient,
    high/low, formal/casual, static/dynamic, like likes love loves/dislike dislikes hate hates, uppercase/lowercase"""
)
# These need not contradict, but do not say the same.
UNLIKE = _pairs(
    """must always required only need needs/may can optional sometimes, and/or, all every/some,
    one single/several many multiple, up/down"""
)
ALLOWING, LIMITING = (
    _set("can may allowed permitted optional"),
    _set("only must need needs require requires required mandatory"),
)
# What a subject ends in, by the sort of value that it asks for.
ASPECTS = _numbered(
    """tool tooling service platform provider vendor library framework app application system software technology
    tracker,
    limit cap maximum budget allowance quota threshold, schedule time timing day date cadence frequency interval,
    expiry expiration lifetime ttl retention duration length, location path directory address url,
    owner ownership approver maintainer,
    version, format, language, channel, region, port, size count"""
)
# A subject means the same without these.
VAGUE = _set(
    "policy rule rules convention preference choice approach main current usual behavior behaviour status period"
)
# Where a statement names what has given way, which is the group.
GIVING_WAY = re.compile(
    r"""\b(?:replac(?:ed|es|ing)|dropp(?:ed|ing)|ditched|removed|retired|abandoned|uninstalled|deprecated|stopped|quit
        |cancell?ed|decommissioned|g[ai]ven?\ up|no\ longer|in\ place\ of|used\ to|previously|formerly|(?:up|down)\ from
        |(?:switch|mov|migrat|chang|renam|upgrad|downgrad|rais|lower|increas|reduc)(?:ed|ing)[^.;]{0,60}?\ (?:from|off)
        |(?:took|taken)\ over[^.;]{0,60}?\ from
        |(?:\w+ed|cut|went|rose|fell|grew)\b[^.;]{0,60}?\ from(?=\ \S*\d[^.;]{0,20}\ to\ \S*\d)
    )\b((?:(?!\b(?:with|to|by|for|in|and|as|because|after|since)\b|\.\s)[^;,]){1,60})""",
    re.IGNORECASE | re.VERBOSE,
)
GONE = re.compile(
    r"""((?:(?<!\S)[\w./-]+\ ){1,3}?)(?:(?:has\ )?left|(?:is|are|was|were|has\ been|have\ been)\ (?:now\ )?
        (?:replaced|dropped|removed|deleted|retired|gone|decommissioned|deprecated
        |shut\ down|uninstalled|cancell?ed|no\ longer)
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
# What "is moved" or "must be replaced" is so as a rule, and tells of no change.
HABITUAL = re.compile(r"\b(?:be|is|are|gets?) \w+ed\b|\binstead of\b", re.IGNORECASE)
# Beyond `tells_of_change`, which a search must be surer of.
CHANGED = re.compile(
    r"""\b(?:shortened|lengthened|doubled|halved|tightened|relaxed|loosened|reverted|reversed|revised|transferred|traded
        |(?:cut|pushed|grown|grew)\b[^.;]{0,40}\ to(?=\ \d)
        |from\ now\ on|(?:went|gone)\ (?:up|down|back)|(?:handed|passed)\ (?:over|to)
        |^(?!added)\w{3,}ed(?=\ (?:the|my|our|\w+_\w+|(?-i:[A-Z]\w*))\b)
        |adopted|previously|formerly|takes\ over|replaces|supersedes|switch\ to
        |since\ (?:last|this|the\ (?:move|switch|migration|upgrade))
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
MOVES = _set(
    "moved switched migrated replaced changed rewritten rewrote ported swapped relocated traded bumped converted"
)
UNDONE = _set("todo pending still broken flaky failing blocked unfinished")
DONE = _set("fixed resolved finished completed done shipped solved unblocked landed")

_SURELY_ENGLISH = (SMALL | NEGATIONS | LIGHT) - _set("a i no me do so as am an was will per via also her on in")
_SURELY_ENGLISH |= WEEKDAYS | _set("hour hours day days week weeks month months year years")
_FOREIGN = _set(
    """der das und ist nicht wird werden mit für auf ein eine im um sind nie kein keine von zu bei wir le la les est pas
    une des du dans pour sont avec ne jamais et el los las es una del que por para con se nunca em uma não il di che
    sono het een niet van wordt zijn och är inte på og er ikke nie się na ve bir için dan yang tidak ei ja"""
)


def is_english(words: list[str]) -> bool:
    """A terse note that has no small word at all counts too, unless it has another language's letters."""
    foreign = sum(word in _FOREIGN or (word.isalpha() and not word.isascii()) for word in words)
    return foreign == 0 or foreign < sum(word in _SURELY_ENGLISH for word in words)


def is_surely_english(words: list[str]) -> bool:
    return not _SURELY_ENGLISH.isdisjoint(words)
