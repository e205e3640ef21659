"""Finds keys, tokens and passwords in text, by their shape or by the words before them. Nothing is verified."""

from collections.abc import Iterator

from memport.adapters.secrets import commands, labelled, shaped
from memport.adapters.secrets.rule import Finding
from memport.domain.model.secrets import masked


def mask(text: str) -> str:
    """The text with a marker in place of each secret."""
    return masked(text, find_all)


def find_all(text: str) -> list[Finding]:
    """Implements `FindSecrets`."""
    return list(_findings(text))


def _findings(text: str) -> Iterator[Finding]:
    """Those that overlap are joined, under the kind of the first. A shape comes first, since it says more."""
    lowered = text.lower()
    findings = list(shaped.library_findings(text))
    for rule in (*shaped.RULES, *labelled.RULES, *commands.RULES):
        if any(hint in lowered for hint in rule.hints):
            findings += rule.findings(text)
    current = None
    for found in sorted(findings, key=lambda one: one.start):
        if current and found.start < current.end:
            current = current._replace(end=max(current.end, found.end))
            continue
        if current:
            yield current
        current = found
    if current:
        yield current
