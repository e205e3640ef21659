"""A conversation, with only what may be kept of it."""

from typing import Self

from attrs import evolve, field, frozen

from memport.adapters.importers.chats.cleaning import clean
from memport.adapters.importers.chats.hiding import Hidden


@frozen
class Turn:
    question: str
    # The final answer. Empty if the turn was interrupted or is still under way.
    answer: str = ""


@frozen(kw_only=True)
class Conversation:
    """Its texts are already cleaned and masked, and it has at least one turn."""

    client: str
    id: str
    title: str | None = None
    started_at: str
    last_at: str
    project: str | None = None
    turns: tuple[Turn, ...]
    # The edited files, as the client named them.
    touched: tuple[str, ...] = ()
    # How many lines of its transcript were torn or not understood.
    unread_lines: int = 0
    # Whether its last question was wholly private. That turn is not among `turns`.
    ends_in_private: bool = False
    hidden: Hidden = field(factory=Hidden, eq=False, repr=False)

    def without_repeats(self) -> Self:
        """The conversation with what one message hides taken out of all."""
        hidden = self.hidden
        if hidden.is_empty:
            return self
        turns = tuple(Turn(hidden.masked(one.question), hidden.answer(one.answer)) for one in self.turns)
        # A client's model makes the title from the questions, and may put what they hide in other words.
        return evolve(self, title=None, turns=turns, touched=tuple(map(hidden.masked, self.touched)))

    def with_last_answer(self, text: str) -> Self:
        """The conversation with the answer that a hook's event carries, which the transcript may not hold yet."""
        answer, last = clean(text, self.hidden), self.turns[-1]
        # Gemini CLI's event has the turn's narration before the answer.
        if not answer or self.ends_in_private or (last.answer and self.hidden.masked(answer).endswith(last.answer)):
            return self
        return evolve(self, turns=(*self.turns[:-1], Turn(last.question, answer))).without_repeats()
