"""Finds keys, tokens and passwords in text, by their shape or by the words before them. Nothing is verified."""

from memport.adapters.secrets import commands, labelled, shaped
from memport.adapters.secrets.rule import Finding
from memport.domain.model.secrets import masked


def mask(text: str) -> str:
    """The text with a marker in place of each secret."""
    return masked(text, find_all)


def find_all(text: str) -> list[Finding]:
    """Implements `FindSecrets`. Those that overlap are joined, under the kind of the first."""
    lowered = text.lower()
    # A shape comes first, since it says more.
    findings = list(shaped.library_findings(text))
    for rule in (*shaped.RULES, *labelled.RULES, *commands.RULES):
        if any(hint in lowered for hint in rule.hints):
            findings += rule.findings(text)
    joined: list[Finding] = []
    for found in sorted(findings, key=lambda one: one.start):
        if joined and found.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, found.end))
        else:
            joined.append(found)
    return joined
