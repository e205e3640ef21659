"""Fits a briefing into a size."""

from collections.abc import Callable, Iterator, Sequence

from memport.domain.services.briefing.sections import VITAL, Briefing, Name, Section
from memport.domain.services.library.library import Library
from memport.domain.services.search.recall import Recalled
from memport.entrypoints.presenters import stored_text
from memport.entrypoints.presenters.results import Context
from memport.ports import Adr

# Each section's heading, and its share of the room while all have more to show.
_SECTIONS: dict[Name, tuple[str, int]] = {
    "standing": ("Standing preferences and important facts", 5),
    "topic": ("About the topic", 4),
    "tasks": ("Open tasks", 2),
    "decisions": ("Live decisions", 2),
    "episodes": ("Recent episodes", 3),
}
_TABLE = "Subjects on which more is stored. Before a task, give recall queries about those that it may touch"
# The table of subjects has this share of the room if it needs it, and all that the sections leave.
_TABLE_SHARE = 0.35
# Vital records are placed before all others, in up to this share of the room.
_VITAL_SHARE = 0.7
_LINE_CHARS, SHORTEST_LINE = 320, 60
_SUBJECT_CHARS, _FIRST_CHARS, USUAL_SUBJECT = 60, 40, 20


def fitted(found: Briefing, library: Library, most_chars: int, most_bytes: int) -> Context:
    return within_bytes(lambda chars: _Page(found, library, chars).filled(), most_chars, most_bytes)


def within_bytes(write: Callable[[int], Context], chars: int, most_bytes: int) -> Context:
    """What `write` makes of so many characters, or of fewer. Clients cut by bytes."""
    while (size := len((context := write(chars)).text.encode())) > most_bytes and chars:
        chars = min(chars, len(context.text)) * most_bytes // size
    return context


class _Page:
    def __init__(self, found: Briefing, library: Library, most_chars: int) -> None:
        self._sections, self._subjects = found.sections, found.subjects
        # In a very small briefing, the records matter more.
        self._opening = [line for line in stored_text.project_line(library.scope) if len(line) < most_chars // 5]
        self._room = most_chars - len(stored_text.marked(self._opening))
        self._library = library
        # In a small briefing, no one record takes all.
        self._line_chars = max(min(_LINE_CHARS, self._room // 3), SHORTEST_LINE)
        self._lines: dict[Name, list[str]] = {section.name: [] for section in found.sections}
        self._shown: dict[tuple[str, str], Recalled] = {}

    def filled(self) -> Context:
        kept_free, for_table = self._room * (1 - _VITAL_SHARE), int(self._room * _TABLE_SHARE)
        for section in self._sections:
            for thread in section.threads:
                if any(one.record.prominence >= VITAL for one in thread) and self._room > kept_free:
                    self._add(section, thread)
        for_table = sum(len(line) + 1 for line in self._table(min(for_table, self._room * 2 // 3))[0])
        self._room -= for_table
        waiting = {section.name: (section, iter(section.threads)) for section in self._sections}
        while waiting:
            name = min(waiting, key=lambda one: sum(map(len, self._lines[one])) / _SECTIONS[one][1])
            section, threads = waiting[name]
            if (following := next(threads, None)) is None or not self._add(section, following):
                del waiting[name]
        lines = [
            line
            for section in self._sections
            if (own := self._lines[section.name])
            for line in (self._heading(section), *own)
        ]
        table, listed_ids = self._table(self._room + for_table)
        text = stored_text.marked([*self._opening, *lines, *table])
        uncut = [stored_text.mark(one) for one in self._shown.values() if not stored_text.is_cut(one, self._line_chars)]
        return Context(text, [record_id for _, record_id in self._shown], given=uncut, listed_ids=listed_ids)

    def _add(self, section: Section, thread: Sequence[Recalled]) -> bool:
        """Whether all of it is on the page now. The newest come first, so that none is there without them."""
        own = self._lines[section.name]
        for one in (one for one in thread if not self._is_shown(one)):
            line = stored_text.line(one, self._library, self._line_chars)
            needed = len(line) + 1 + (0 if own else len(self._heading(section)) + 1)
            if needed > self._room:
                return False
            self._room -= needed
            self._shown[one.key] = one
            own.append(line)
        return True

    def _is_shown(self, one: Recalled) -> bool:
        return one.key in self._shown

    def _heading(self, section: Section) -> str:
        members = {one.key for thread in section.threads for one in thread}
        left_out = section.others + len(members - self._shown.keys())
        is_counted = left_out and section.name != "episodes"
        return _SECTIONS[section.name][0] + (f" ({left_out:,} more with recall):" if is_counted else ":")

    def _table(self, room: int) -> tuple[list[str], list[str]]:
        """Its heading and its one line, or nothing. And the ids of the records that only it tells of."""
        entries, shown = list(self._entries()), []
        total = self._subjects.others + len(entries)
        room -= len(f"{_TABLE} ({total:,} more are not listed):") + 2
        for entry in dict.fromkeys(text for text, _ in entries):
            if (room := room - len(entry) - 2) < 0:
                break
            shown.append(entry)
        more = f" ({total - len(shown):,} more are not listed)" if total > len(shown) else ""
        listed = set(shown)
        ids = [one.record.id for text, one in entries if text in listed and not self._is_shown(one)]
        return [f"{_TABLE}{more}:", "; ".join(shown)] if shown else [], ids

    def _entries(self) -> Iterator[tuple[str, Recalled]]:
        """The subjects of records that are shown whole come last."""
        for one in sorted(self._subjects.items, key=self._is_shown):
            record = one.record
            if record.subject or not self._is_shown(one):
                named = record.subject or (record.title if isinstance(record, Adr) else record.heading)
                text = stored_text.inert(named or record.main_text, _SUBJECT_CHARS if named else _FIRST_CHARS)
                yield text.replace(";", ","), one
