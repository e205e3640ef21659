"""Whether a statement says that something has changed. The words are English; other texts go by their vectors alone."""

import re

_CHANGE = re.compile(
    r"""\b(?:
        now | nowadays | these\ days | no\ longer | any\ ?more | instead | going\ forward | as\ of | used\ to
        | (?:switch|chang|mov|migrat|replac|upgrad|downgrad|renam|relocat|reschedul|postpon|rais|lower|increas|reduc
            |dropp|stopp|swapp|port|ditch|cancell?|retir|extend|bump|promot|updat)ed
        | (?:switch|mov|migrat)ing\ (?:to|from|over) | pushed\ (?:back|to) | rewrote | rewritten | quit
        | g(?:ave|iven)\ up | (?:took|taken)\ over | (?:my|our|a|the)\ new
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)


def tells_of_change(text: str) -> bool:
    return _CHANGE.search(text) is not None
