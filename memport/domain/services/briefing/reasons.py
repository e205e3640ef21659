"""Says in a word how a record matched a prompt. The ranking weighs all signs together, so this is the plainest one."""

from collections.abc import Sequence

from attrs import frozen

from memport.domain.model.usage import Reason
from memport.domain.services.search.named import naming
from memport.domain.services.search.recall import Recalled
from memport.ports import Record, meets, to_row
from memport.ports.index import Analyzer

# Of the prompt's terms, or else so many of them.
_SHARE, _MANY = 0.5, 4


@frozen
class MatchedByCue(Recalled):
    """Its subject or cues are closer to the prompt than its text is."""


def reasons(analyzer: Analyzer, prompt: str, found: Sequence[Recalled]) -> dict[tuple[str, str], Reason]:
    """By each one's key."""
    terms = set(analyzer.terms(prompt)) if found else set()

    def reason(one: Recalled) -> Reason:
        if any(_leads(other, one) for other in found):
            return "newer"
        if _is_named(one.record, prompt):
            return "named"
        shared = terms.intersection(analyzer.terms(f"{one.record.heading or ''} {one.excerpt}"))
        if len(shared) >= min(_SHARE * len(terms), _MANY):
            return "words"
        return "cue" if isinstance(one, MatchedByCue) else "meaning"

    return {one.key: reason(one) for one in found}


def _leads(match: Recalled, other: Recalled) -> bool:
    """The newer statements that come with a match are handed its very confidence."""
    is_older = match.stated_at and other.stated_at and match.stated_at < other.stated_at
    return bool(is_older) and match.confidence == other.confidence


def _is_named(record: Record, prompt: str) -> bool:
    return any(all(meets(to_row(record), one, ()) for one in where) for where in naming(prompt, record.kind))
