"""A conversation, with only what may be kept of it."""

from contextlib import suppress
from typing import Self

from attrs import Factory, define, evolve, field, frozen

from memport.adapters.formats.dates import read_date
from memport.adapters.importers.chats.cleaning import Hidden, clean, without_injected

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


@define
class Draft:
    """Builds a conversation from the messages that a reader finds, in order."""

    client: str
    id: str = ""
    title: str = ""
    project: str | None = None
    touched: list[str] = Factory(list)
    unread_lines: int = 0
    _turns: list[Turn] = Factory(list)
    # Empty before the first question, and after a wholly private one, whose answer would give it away.
    _question: str = ""
    _answer: list[str] = Factory(list)
    _times: list[str] = Factory(list)
    _hidden: Hidden = Factory(Hidden)

    def ask(self, text: str, at: object = None) -> None:
        """Starts a turn, unless a program wrote the whole message."""
        if without_injected(text).strip():
            self._end_turn()
            self._question = clean(text, self._hidden)
            self.note_time(at)

    def say(self, text: str, at: object = None) -> None:
        if text.strip():
            self._answer.append(text)
            self.note_time(at)

    def call_tool(self) -> None:
        """What was said before a call is narration."""
        self._answer.clear()

    def note_time(self, at: object) -> None:
        if at:
            with suppress(ValueError, OverflowError):
                times = [*self._times, read_date(at)]
                self._times = [min(times), max(times)]

    def conversation(self, undated_at: str) -> Conversation | None:
        """None if nothing was asked."""
        self._end_turn()
        if not self._turns:
            return None
        started_at, last_at = self._times or (undated_at, undated_at)
        return Conversation(
            client=self.client,
            id=self.id,
            title=clean(self.title) or None,
            started_at=started_at,
            last_at=last_at,
            project=self.project,
            turns=tuple(self._turns),
            touched=tuple(filter(None, map(clean, dict.fromkeys(self.touched)))),
            unread_lines=self.unread_lines,
            ends_in_private=not self._question,
            hidden=self._hidden,
        ).without_repeats()

    def _end_turn(self) -> None:
        if self._question:
            self._turns.append(Turn(self._question, clean("\n".join(self._answer), self._hidden)))
        self._answer.clear()
