"""Builds a conversation from the messages that a reader finds, in order."""

from contextlib import suppress

from attrs import Factory, define

from memport.adapters.formats.dates import read_date
from memport.adapters.importers.chats.cleaning import clean, without_injected
from memport.adapters.importers.chats.conversation import Conversation, Turn
from memport.adapters.importers.chats.hiding import Hidden

# The question of a turn in which only a file or an image was sent.
NO_WORDS = "[an attachment]"


@define
class Draft:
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
