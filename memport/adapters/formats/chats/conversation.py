"""A conversation, with only what may be kept of it."""

from typing import Self

from attrs import evolve, frozen

from memport.adapters.formats.chats.cleaning import clean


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

    def with_last_answer(self, text: str) -> Self:
        """The conversation with the answer that a hook's event carries, which the transcript may not hold yet."""
        answer, last = clean(text), self.turns[-1]
        # Gemini CLI's event has the turn's narration before the answer.
        if not answer or self.ends_in_private or (last.answer and answer.endswith(last.answer)):
            return self
        return evolve(self, turns=(*self.turns[:-1], Turn(last.question, answer)))
