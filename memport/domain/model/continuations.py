"""Joins a transcript that lacks its beginning to the turns that are stored, which would else pass for rewound.

A client can go on with a conversation in a new file, and the earlier one may be gone or elsewhere.
"""

from collections.abc import Collection, Sequence

from attrs import evolve, frozen

from memport.domain.model import turns
from memport.domain.model.names import digest
from memport.domain.model.records import Episode

# Its transcripts have no times. A reading is dated by its file, so each seems to begin later.
_UNDATED = "conversation:cursor"
# 1.1.0 kept only the start of a long question.
_COMPARED_CHARS = 60


@frozen
class Aligned:
    # How many turns the conversation had before the transcript's first. They stay as they are.
    turns_before: int
    # The transcript's, as parts with the conversation's own numbers. Its first is among them if any came before.
    parts: list[Episode]


def aligned(head: Episode, stored: Collection[Episode], first: Episode, later: Sequence[Episode]) -> Aligned:
    """`head` and `stored` are the conversation so far, and `first` and `later` a whole reading of a transcript."""
    own = ("content", "occurred_at", "created_at", "updated_at", "author")
    opening = {name: getattr(first, name) for name in own} | {"id": _opening_id(head, first), "turn": 1}
    read = [turns.part_of(head, opening), *later]
    before = _turns_before(head, stored, read)
    by_number, ids = {one.turn: one for one in stored}, {one.id for one in stored}

    def known(turn: Episode) -> Episode:
        # An id comes from the turn's number in its file, so another file may have given it another.
        old = by_number.get(turn.turn)
        if turn.id in ids or not old or _question(old) != _question(turn):
            return turn
        is_opening = any(one.id == _opening_id(head, one) for one in (old, turn))
        return evolve(turn, id=old.id) if is_opening or old.occurred_at == turn.occurred_at else turn

    return Aligned(before, [known(one) for one in moved_on(read if before else later, before)])


def moved_on(parts: Sequence[Episode], count: int) -> list[Episode]:
    return [turns.numbered(one, (one.turn or 1) + count) for one in parts]


def _turns_before(head: Episode, stored: Collection[Episode], read: Sequence[Episode]) -> int:
    first, numbers = read[0], {one.id: one.turn or 1 for one in stored}
    if first.occurred_at <= head.occurred_at or head.source == _UNDATED:
        return 0
    for turn in read:
        if turn.id in numbers:
            return max(numbers[turn.id] - (turn.turn or 1), 0)
    earlier = (one.turn or 1 for one in stored if one.occurred_at < first.occurred_at)
    return max(earlier, default=int(_question(first) not in " ".join(head.content.split())))


def _opening_id(head: Episode, first: Episode) -> str:
    return f"episode:{digest(f'{head.id} {first.occurred_at}')[:20]}"


def _question(turn: Episode) -> str:
    return " ".join(turn.content.partition("\n")[0].split())[:_COMPARED_CHARS]
