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
    # Whether its last question was wholly private. That turn is not among `turns`.
    ends_in_private: bool = False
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
        # Gemini CLI's event has the turn's narration before the answer.
        if not answer or self.ends_in_private or (last.answer and self.hidden.masked(answer).endswith(last.answer)):
            return self
        return evolve(self, turns=(*self.turns[:-1], evolve(last, answer=answer))).without_repeats()


@define
class Draft:
    """Builds a conversation from the messages that a reader finds, in order."""

    client: str
    id: str = ""
    title: str = ""
    project: str | None = None
    unread_lines: int = 0
    _turns: list[Turn] = Factory(list)
    # Empty before the first question, and after a wholly private one, whose answer would give it away.
    _question: str = ""
    _asked_at: str = ""
    _answer: list[str] = Factory(list)
    _remarks: list[Remark] = Factory(list)
    _touched: list[str] = Factory(list)
    _times: list[str] = Factory(list)
    _hidden: Hidden = Factory(Hidden)

    def ask(self, text: str, at: object = None) -> None:
        """Starts a turn, unless a program wrote the whole message."""
        if without_injected(text).strip():
            self._end_turn()
            self._question, self._asked_at = clean(text, self._hidden), self.note_time(at)

    def remark(self, words: str, prompted_by: str = "", at: object = None) -> None:
        """Adds to the turn what the person said while it was under way."""
        prompted_by = clean(prompted_by, self._hidden)
        if words := clean(words, self._hidden):
            self._remarks.append(Remark(words, prompted_by))
            self.note_time(at)

    def touch(self, *paths: str) -> None:
        self._touched += paths

    def say(self, text: str, at: object = None) -> None:
        if text.strip():
            self._answer.append(text)
            self.note_time(at)

    def call_tool(self) -> None:
        """What was said before a call is narration."""
        self._answer.clear()

    def note_time(self, at: object) -> str:
        """The time as it is stored. Empty if it is none."""
        if at:
            with suppress(ValueError, OverflowError):
                times = [*self._times, read_date(at)]
                self._times = [min(times), max(times)]
                return times[-1]
        return ""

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
            unread_lines=self.unread_lines,
            ends_in_private=not self._question,
            hidden=self._hidden,
        ).without_repeats()

    def _end_turn(self) -> None:
        if self._question:
            answer = clean("\n".join(self._answer), self._hidden)
            touched = tuple(filter(None, map(clean, dict.fromkeys(self._touched))))
            self._turns.append(Turn(self._question, answer, self._asked_at, tuple(self._remarks), touched))
        self._answer, self._remarks, self._touched = [], [], []
