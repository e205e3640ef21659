"""Tells from the words around a phrase whether it names a time: "in May" does, and "this may break" does not."""

import re
from datetime import datetime

from memport.domain.model.time_words.time_phrases import Phrase

_REACH = 40
# A habit, a number that began earlier, or the name of something.
_OTHER_SENSE_AFTER = re.compile(
    r"\b(?:(?:every|each)(?: other)?(?: \w+ (?:on|in))?|next|half|(?:hundred|thousand|million)(?: and)?"
    r"|versions?:?|ports?(?: between| from)?) $"
)
# "My last week" and "the last Friday" are the last of something else.
_OWNED = re.compile(r"\b(?:the|a|my|your|his|her|its|our|their|very|will|can|should|would) $")
# Elsewhere it is a verb: "tokens last 30 days".
_BEFORE_LAST_DAYS = re.compile(r"(?:^|[,.;:(]|\b(?:in|during|over|for|from|within|of|since)) ?$")
_OF_SOMETHING = re.compile(r" (?:of|in (?:the|each|every) (?:month|quarter|year))\b")
_COUNTED = re.compile(r" (?:(?!(?:was|is|as|has|this|his|does)\b)[a-z]+s|[kmg]i?b|px|bit|byte)\b")
_CLAUSE_END = re.compile(r" ?(?:$|[,.;:?!)\"”]|(?:and|or|to|at|in|with|about|for|when)\b)")
_BEFORE_A_MONTH = re.compile(r"\b(?:in|on|during|throughout) $")
_SURELY_A_MONTH = re.compile(r"\b(?:of|early|mid|late|weeks?)\b|[a-z] [0-9]+(?:st|nd|rd|th)")
# Months that are other words too.
_DOUBTFUL = ("may", "march", "mar", "dec", "sep", "oct", "jan")
# Past that, four digits are more likely a size or a port.
_YEARS_AHEAD = 5


def _before(lowered: str, place: int) -> str:
    """The last few words up to there, with single spaces."""
    return re.sub(r"\s+", " ", lowered[max(place - _REACH, 0) : place])


def names_a_time(phrase: Phrase, text: str, now: datetime) -> bool:
    match, parts = phrase.match, phrase.match.groupdict()
    earlier, later = _before(match.string, match.start()), match.string[match.end() : match.end() + _REACH]
    first_word, ends_clause = match[0].split()[0], bool(_CLAUSE_END.match(later))
    if _OTHER_SENSE_AFTER.search(earlier):
        return False
    if first_word == "last" and not parts.get("week") and _OWNED.search(earlier):
        return False
    if first_word == "last" and "count" in parts and not _BEFORE_LAST_DAYS.search(earlier):
        return False
    if "last" in match[0].split()[:2] and _OF_SOMETHING.match(later):
        return False
    if match[0].isdigit():
        return int(match[0]) <= now.year + _YEARS_AHEAD and not _COUNTED.match(later)
    if parts.get("year"):
        return True
    if parts.get("season") in ("spring", "fall") and parts["which"] == "this":
        return ends_clause
    if match[0] == parts.get("month") and later.startswith(("'s", "’s")):
        return False
    if parts.get("month") in _DOUBTFUL:
        is_capital = text[match.start("month")].isupper() and text[match.start("month") + 1].islower()
        return is_capital or ends_clause or bool(_BEFORE_A_MONTH.search(earlier) or _SURELY_A_MONTH.search(match[0]))
    return True
