"""Lets a record's triggers follow its file's globs, and keeps what the user did to them."""

from collections.abc import Sequence

from memport.domain.model import attributes, limits
from memport.ports import Record

# The keys of a skill's front matter that give triggers. They are kept among its attributes.
_GLOB_FIELDS = ("globs", "applyTo", "paths")


def followed(ours: Record, theirs: Record, given: tuple[str, ...]) -> tuple[str, ...]:
    """The source's, with those that the user added and without those that the user took away from the last `given`."""
    if given == theirs.applies_to:
        return ours.applies_to
    own = [one for one in ours.applies_to if one not in (*given, *theirs.applies_to)]
    kept = [one for one in theirs.applies_to if one in ours.applies_to or one not in given]
    return (*kept[: limits.TRIGGERS - len(own)], *own)


def last_given(states: Sequence[Record]) -> tuple[str, ...]:
    """For a record with no provenance, from its states, the oldest first: those that came when its globs changed."""
    given: tuple[str, ...] = ()
    for before, state in zip([None, *states], states, strict=False):
        if before is None or globs_of(before) != globs_of(state):
            own = set(before.applies_to if before else ()).difference(given)
            given = tuple(one for one in state.applies_to if one not in own) if globs_of(state) else ()
    return given


def globs_of(record: Record) -> list[object]:
    return list(filter(None, map(attributes.load(record.attributes).get, _GLOB_FIELDS)))
