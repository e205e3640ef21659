"""Builds a conversation from the messages that a reader finds, in order."""

from contextlib import suppress
from enum import Enum, auto

from attrs import Factory, define, frozen

from memport.adapters.formats.dates import read_date
from memport.adapters.importers.chats.cleaning import Hidden, clean, without_injected
from memport.adapters.importers.chats.conversation import Conversation, Remark, Turn
from memport.domain.model import times

# A turn that has been silent for so long ended without a sign, as when its client was closed.
_ABANDONED_SECONDS = 600
# After a hook, less than this only acknowledges it: "Notes saved".
_CONCLUSION_CHARS = 200


class _Reply(Enum):
    """What the model's next words respond to."""

    QUESTION = auto()
    HOOK = auto()
    PROGRAM = auto()
    # Wholly private words, which the answer would give away.
    PRIVATE = auto()


@frozen
class Place:
    """Where a prompt went, so that a rewind can take it out again."""

    turn: int
    # How many remarks and answers the turn had before. None if the prompt began it.
    before: tuple[int, int] | None = None


@define
class DraftTurn:
    # Empty if it was wholly private. The turn is then left out.
    question: str
    at: str
    # Where its first line starts in the transcript, and how many secrets were known there.
    offset: int
    secrets_before: int
    remarks: list[Remark] = Factory(list)
    answers: list[str] = Factory(list)
    after_hook: str = ""
    touched: list[str] = Factory(list)
    is_rewound: bool = False

    @property
    def is_kept(self) -> bool:
        return bool(self.question) and not self.is_rewound

    def finished(self) -> Turn:
        answer = "\n\n".join(filter(None, [*self.answers, self.after_hook]))
        touched = tuple(filter(None, map(clean, dict.fromkeys(self.touched))))
        return Turn(self.question, answer, self.at, tuple(self.remarks), touched)


@define
class Draft:
    client: str
    id: str = ""
    title: str = ""
    project: str | None = None
    unread_lines: int = 0
    # Where the line being read starts.
    offset: int = 0
    # Whether the lines refer to something before the first. If they are only a part, the whole must then be read.
    looks_back: bool = False
    turns: list[DraftTurn] = Factory(list)
    hidden: Hidden = Factory(Hidden)
    # The earliest and the latest.
    time_range: list[str] = Factory(list)
    _first_time: str = ""
    _last_time: str = ""
    # What the model has said since its last call, what that responds to, and in which turn.
    _said: list[str] = Factory(list)
    _reply: _Reply = _Reply.QUESTION
    _answering: int = -1
    _is_stopped: bool = False
    _has_ended: bool = False
    _answer_so_far: str | None = None

    def ask(self, text: str, at: object = None) -> Place | None:
        """Starts a turn, unless a program wrote the whole message."""
        self.settle()
        if not without_injected(text).strip():
            return None
        secrets = self.hidden.secret_count
        self.turns.append(DraftTurn(clean(text, self.hidden), self.note_time(at), self.offset, secrets))
        self._reply = _Reply.QUESTION if self.turns[-1].question else _Reply.PRIVATE
        self._answering, self._is_stopped = -1, False
        return Place(len(self.turns) - 1)

    def hear(self, text: str, at: object = None) -> Place | None:
        """A prompt that joins the turn if that is still worked on, and else starts one."""
        previous, now = self._last_time, _time(at)
        is_abandoned = bool(previous and now) and times.seconds_between(previous, now) > _ABANDONED_SECONDS
        if self._is_stopped or is_abandoned or self._is_answered() or self._reply is not _Reply.QUESTION:
            return self.ask(text, at)
        return self.interject(text, at)

    def interject(self, text: str, at: object = None) -> Place | None:
        """A prompt that came while the turn was worked on. The answer is to both."""
        if not self.turns or not self.turns[-1].is_kept:
            is_private = self._reply is _Reply.PRIVATE
            if (place := self.ask(text, at)) and is_private:
                self._reply = _Reply.PRIVATE
            return place
        self.settle()
        if not without_injected(text).strip():
            return None
        place = self.place()
        self.remark(text, at=at)
        return place

    def place(self) -> Place | None:
        """Where the next remark goes."""
        self.settle()
        if not self.turns:
            return None
        return Place(len(self.turns) - 1, (len(self.turns[-1].remarks), len(self.turns[-1].answers)))

    def remark(self, words: str, prompted_by: str = "", at: object = None) -> None:
        """Adds to the turn what the person said while it was under way."""
        if not self.turns or not without_injected(words).strip():
            return
        if self._reply is not _Reply.QUESTION or self._answering != -1:
            self.settle()
        self.note_time(at)
        remark = Remark(clean(words, self.hidden), clean(prompted_by, self.hidden))
        if remark.words:
            self.turns[-1].remarks.append(remark)
        self._turn_to(_Reply.QUESTION if remark.words else _Reply.PRIVATE)

    def say(self, text: str, at: object = None) -> None:
        if text.strip():
            self._said.append(text)
            self.note_time(at)

    def call_tool(self) -> None:
        """What was said before a call is narration."""
        self._said.clear()

    def touch(self, *paths: str) -> None:
        if self.turns:
            self.turns[self._answering].touched += paths

    def settle(self) -> None:
        """What the model has said so far is an answer, and what it says next cannot replace it."""
        said, self._said = "\n".join(self._said), []
        if not said or not self.turns or self._reply is _Reply.PRIVATE:
            return
        turn, answer = self.turns[self._answering], clean(said, self.hidden)
        if self._reply is _Reply.QUESTION:
            turn.answers.append(answer)
        elif self._reply is _Reply.HOOK and len(answer) >= _CONCLUSION_CHARS:
            turn.after_hook = answer

    def stop(self) -> None:
        """The turn was interrupted or failed, so the next prompt starts another."""
        self._is_stopped = True

    def after_hook(self) -> None:
        """A hook makes the model go on."""
        self.settle()
        if self._reply is _Reply.QUESTION and self._is_answered():
            self._reply = _Reply.HOOK

    def after_task(self, turn: int = -1) -> None:
        """Work in the background reports. What the model makes of it is added to the turn that started the work."""
        self.settle()
        if self._is_answered() or self._is_stopped:
            self._turn_to(_Reply.QUESTION, turn)

    def after_program(self) -> None:
        """A schedule or a program asks something of its own, and the answer is to no question of the person's."""
        self.settle()
        if self._is_answered() or self._is_stopped:
            self._turn_to(_Reply.PROGRAM)

    def rewind(self, place: Place) -> None:
        """Drops a prompt and all that followed. What those hid stays hidden."""
        self.settle()
        self.stop()
        for turn in self.turns[place.turn + bool(place.before) :]:
            turn.is_rewound = True
        if place.before:
            turn, (remarks, answers) = self.turns[place.turn], place.before
            turn.remarks, turn.answers, turn.after_hook = turn.remarks[:remarks], turn.answers[:answers], ""

    def note_time(self, at: object) -> str:
        """The time as it is stored. Empty if it is none."""
        if time := _time(at):
            self._first_time, self._last_time = self._first_time or time, time
            # A client writes an earlier message again with its first time.
            self.looks_back |= time < self._first_time
            self.time_range = [min([*self.time_range, time]), max([*self.time_range, time])]
        return time

    def end(self) -> None:
        """There are no more lines."""
        if self._has_ended:
            return
        self._has_ended = True
        if self.turns and self._reply is _Reply.QUESTION:
            last = self.turns[-1]
            if last.is_kept and last is self.turns[self._answering] and not last.after_hook:
                self._answer_so_far = "\n\n".join(filter(None, last.answers))
        self.settle()

    def conversation(self, undated_at: str) -> Conversation | None:
        """None if nothing was asked."""
        self.end()
        if not (turns := tuple(turn.finished() for turn in self.turns if turn.is_kept)):
            return None
        started_at, last_at = self.time_range or (undated_at, undated_at)
        return Conversation(
            client=self.client,
            id=self.id,
            title=clean(self.title) or None,
            started_at=started_at,
            last_at=last_at,
            project=self.project,
            turns=turns,
            unread_lines=self.unread_lines,
            answer_so_far=self._answer_so_far,
            hidden=self.hidden,
        ).without_repeats()

    def _turn_to(self, reply: _Reply, turn: int = -1) -> None:
        if self._reply is not _Reply.PRIVATE:
            self._reply, self._answering = reply, turn

    def _is_answered(self) -> bool:
        return bool(self._said or (self.turns and self.turns[-1].answers) or self._answering != -1)


def _time(at: object) -> str:
    if at:
        with suppress(ValueError, OverflowError):
            return read_date(at)
    return ""
