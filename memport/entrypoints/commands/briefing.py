"""The requests behind memory that arrives unasked: a briefing, an offer for a prompt, and a capture."""

from collections.abc import Sequence

from attrs import asdict, frozen

from memport.adapters.importers.chats.summary import stable_id
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput
from memport.domain.model.records import is_id
from memport.domain.services.briefing.prompt_matches import offer
from memport.domain.services.briefing.sections import Section, Subject, sections
from memport.domain.services.records import conversations
from memport.domain.services.records.conversations import Outcome
from memport.domain.services.search.recall import Recalled
from memport.entrypoints.commands.arguments import Moment, Name, Reference, Text, Words, argument
from memport.entrypoints.commands.calls import Call
from memport.entrypoints.presenters import stored_text

# Each section's heading, and its share of the room while all have more to show.
_SECTIONS: dict[Subject, tuple[str, int]] = {
    "standing": ("Standing preferences and important facts", 5),
    "topic": ("About the topic", 4),
    "tasks": ("Open tasks", 2),
    "decisions": ("Live decisions", 2),
    "episodes": ("Recent episodes", 3),
}
# Records of this importance are placed before all others, in up to this share of the room.
_VITAL, _VITAL_SHARE = 0.9, 0.7
_LINE_CHARS, _OFFERED_LINE_CHARS, _SHORTEST_LINE = 320, 700, 60
# Of a client's limit, kept free for notes.
_NOTE_BYTES = 500
_FEWEST_CHARS = 200
_NOTHING = "Nothing is stored for a briefing yet."


@frozen
class Context:
    """Text for a model, and the records that it shows."""

    text: str
    ids: list[str]


@frozen(kw_only=True)
class BriefingRequest:
    topic: Words | None = argument("The task at hand, to add what matches it", None)
    max_chars: int = argument("Size budget", 4_000, bounds=(_FEWEST_CHARS, limits.REPLY_CHARS))

    async def execute(self, call: Call) -> Context:
        found = await sections(call.libraries, self.topic, self.max_chars // _SHORTEST_LINE)
        if not any(section.items for section in found):
            return Context(" ".join([_NOTHING, *(one.note for one in await call.missing_libraries())]), [])
        most_bytes = (call.caller.reply_chars or 4 * self.max_chars + _NOTE_BYTES) - _NOTE_BYTES
        context = _Page(found, call.library.id, self.max_chars).filled()
        while (size := len(context.text.encode())) > most_bytes:
            context = _Page(found, call.library.id, len(context.text) * most_bytes // size).filled()
        return context


class _Page:
    def __init__(self, found: Sequence[Section], library_id: str, most_chars: int) -> None:
        self._found = found
        self._room = most_chars - len(stored_text.marked([]))
        self._library_id = library_id
        # In a small briefing, no one record takes all.
        self._line_chars = max(min(_LINE_CHARS, self._room // 3), _SHORTEST_LINE)
        self._lines: dict[Subject, list[str]] = {section.subject: [] for section in found}
        self._shown: dict[tuple[str, str], None] = {}

    def filled(self) -> Context:
        kept_free = self._room * (1 - _VITAL_SHARE)
        for section in self._found:
            for one in section.items:
                if one.record.prominence >= _VITAL and self._room > kept_free:
                    self._add(section, one)
        waiting = {section.subject: (section, iter(section.items)) for section in self._found}
        while waiting:
            subject = min(waiting, key=lambda one: sum(map(len, self._lines[one])) / _SECTIONS[one][1])
            section, items = waiting[subject]
            if (following := next(items, None)) is None or not self._add(section, following):
                del waiting[subject]
        lines = [
            line
            for section in self._found
            if (own := self._lines[section.subject])
            for line in (_heading(section, self._left_out(section)), *own)
        ]
        return Context(stored_text.marked(lines), [record_id for _, record_id in self._shown])

    def _add(self, section: Section, one: Recalled) -> bool:
        """Whether it is on the page now."""
        if (one.library_id, one.record.id) in self._shown:
            return True
        line, own = stored_text.line(one, self._library_id, self._line_chars), self._lines[section.subject]
        needed = len(line) + 1 + (0 if own else len(_heading(section, self._left_out(section))) + 1)
        if needed > self._room:
            return False
        self._room -= needed
        self._shown[one.library_id, one.record.id] = None
        own.append(line)
        return True

    def _left_out(self, section: Section) -> int:
        return section.others + sum((one.library_id, one.record.id) not in self._shown for one in section.items)


def _heading(section: Section, left_out: int) -> str:
    is_counted = left_out and section.subject != "episodes"
    return _SECTIONS[section.subject][0] + (f" ({left_out:,} more with recall):" if is_counted else ":")


@frozen(kw_only=True)
class OfferRequest:
    prompt: Words = argument("", verbatim=True)
    given: tuple[Reference, ...] = argument("The ids that the conversation has had already", ())
    client: Name = argument("")
    conversation_id: Name | None = argument("Its own capture is no news to it", None)

    async def execute(self, call: Call) -> Context:
        found = await offer(call.libraries, self.prompt, stable_id("episode", self.client, self.conversation_id or ""))
        new = [one for one in found if one.record.id not in self.given]
        lines = [stored_text.line(one, call.library.id, _OFFERED_LINE_CHARS) for one in new]
        return Context(stored_text.marked(lines) if lines else "", [one.record.id for one in new])


@frozen(kw_only=True)
class CaptureRequest:
    id: Reference = argument("")
    title: Name = argument("", verbatim=True)
    content: Text = argument("")
    source: Name = argument("")
    occurred_at: Moment = argument("")
    was_captured: bool = argument("", False)

    async def execute(self, call: Call) -> Outcome:
        call.require_writable()
        if not is_id(self.id, "episode"):
            raise InvalidInput("must be an episode's.", field="id")
        fields = asdict(self, filter=lambda field, _: field.name != "was_captured")
        return await conversations.capture(call.library, fields, was_captured=self.was_captured)
