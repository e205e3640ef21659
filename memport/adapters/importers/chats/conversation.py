"""A conversation, with only what may be kept of it."""

from typing import Self

from attrs import evolve, field, frozen

from memport.adapters.importers.chats.cleaning import Hidden, clean

# The question of a turn in which only a file or an image was sent.
NO_WORDS = "[an attachment]"


@frozen
class Remark:
    """What the person said while a turn was under way."""

    words: str
    # The copilot's question, if the words answer one.
    prompted_by: str = ""


@frozen
class Turn:
    question: str
    # The final answer. Empty if the turn was interrupted or is still under way.
    answer: str = ""
    # When it was asked. Empty if the client does not say.
    at: str = ""
    remarks: tuple[Remark, ...] = ()
    # The edited files, as the client named them.
    touched: tuple[str, ...] = ()

    def without(self, hidden: Hidden) -> Self:
        return evolve(
            self,
            question=hidden.masked(self.question),
            answer=hidden.answer(self.answer),
            remarks=tuple(Remark(hidden.masked(one.words), hidden.answer(one.prompted_by)) for one in self.remarks),
            touched=tuple(map(hidden.masked, self.touched)),
        )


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
    # How many came before `turns`, where only the end of a transcript was read.
    turns_before: int = 0
    # How many lines of its transcript were torn or not understood.
    unread_lines: int = 0
    # What the model's latest words are added to. None if they answer no question in `turns`, or an earlier one.
    answer_so_far: str | None = field(default="", eq=False, repr=False)
    hidden: Hidden = field(factory=Hidden, eq=False, repr=False)

    def without_repeats(self) -> Self:
        """The conversation with what one message hides taken out of all."""
        if self.hidden.is_empty:
            return self
        # A client's model makes the title from the questions, and may put what they hide in other words.
        return evolve(self, title=None, turns=tuple(one.without(self.hidden) for one in self.turns))

    def with_last_answer(self, text: str) -> Self:
        """The conversation with the answer that a hook's event carries, which the transcript may not hold yet."""
        answer, last = clean(text, self.hidden), self.turns[-1]
        if not answer or self.answer_so_far is None:
            return self
        shown = self.hidden.masked(answer)
        # Gemini CLI's event has the turn's narration before the answer.
        if last.answer and (shown.endswith(last.answer) or last.answer.endswith(shown)):
            return self
        answer = f"{self.answer_so_far}\n\n{answer}".lstrip()
        return evolve(self, turns=(*self.turns[:-1], evolve(last, answer=answer))).without_repeats()
