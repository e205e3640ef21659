"""Sorts the text of an ADR file into an ADR's fields. Nothing is left over."""

import re
from collections import defaultdict

from attrs import Factory, define

from memport.adapters.formats.dates import find_date
from memport.adapters.formats.folding import words_of
from memport.adapters.formats.markdown import Document, Heading, trimmed, without_comments
from memport.adapters.importers.adr import words
from memport.adapters.importers.adr.labels import Labelled, read_labels
from memport.adapters.importers.adr.status import read_status
from memport.domain.model.errors import quoted

PROSE = ("context", "decision", "consequences", "alternatives")
_VALUES = ("status", "date")
_SHORT = (*_VALUES, "title")
_NAMES = words.SECTION_NAMES | words.FIELD_NAMES
_PARTS = re.compile(r"[:/(&–—]| - ")
_LONGEST_NAME = 5


@define
class Sections:
    title: str | None = None
    # By field, with `status` and `date`.
    texts: dict[str, str] = Factory(dict)
    first_lines: dict[str, int] = Factory(dict)
    # The fields that have a heading, or a label that stands for one.
    headed: set[str] = Factory(set)
    # Whether a heading says "Decision" itself, and not only "Solution" or the like.
    has_decision_heading: bool = False
    # A status or a date that stays in the text around it, with its line.
    hints: dict[str, tuple[int, str]] = Factory(dict)
    # Lines that start with "Supersedes" or the like, outside the status. They stay in the text too.
    links: list[tuple[int, str]] = Factory(list)
    # Such lines in the prose, where they may be about something else.
    remarks: list[tuple[int, str]] = Factory(list)
    # The line at which its prose starts, after the title, the status and the like.
    prose_line: int | None = None
    notes: list[tuple[int, str]] = Factory(list)


def sort_sections(document: Document) -> Sections:
    return _Sorter(document).run()


def _name(text: str) -> str:
    return " ".join(words_of(without_comments(text)))


def _field(heading: Heading) -> str | None:
    """The field that a heading names: as a whole, in a part ("Decision: use a queue") or by its first words."""
    if whole := _NAMES.get(_name(heading.text)):
        return whole
    for part in _PARTS.split(without_comments(heading.text)):
        own = words_of(part)
        for length in range(min(len(own), _LONGEST_NAME), 0, -1):
            name = " ".join(own[:length])
            field = _NAMES.get(name)
            is_whole = length == len(own) or own[length] in words.AND
            # "Decision makers" and "How to test" are not the decision, and "Alternative 2" is one of several.
            leads = field in ("consequences", "alternatives") and (name in words.FIELD_NAMES or length > 1)
            if field in PROSE and (is_whole or leads):
                return field
    return "status" if _name(heading.text) in ("status history", "current status") else None


class _Sorter:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._examples = document.examples()
        self._sections = Sections()
        # A line that is None has been read, and belongs in no text.
        self._lines: list[str | None] = list(document.lines)
        # The field that starts at each line, and the starts of the sections whose names we do not know.
        self._starts: dict[int, str] = {}
        self._unknown: set[int] = set()

    def run(self) -> Sections:
        self._sort_headings(self._take_title(self._headings()))
        if "decision" not in self._sections.headed:
            self._sort_labelled_paragraphs()
        self._collect()
        sections = self._sections
        if title := sections.texts.pop("title", None):
            sections.title = title.strip()
        return sections

    def _headings(self) -> list[Heading]:
        """The headings, less those that are a field's value: `## Status: Accepted`, or a status above a rule."""
        found: list[Heading] = []
        for heading in self._document.headings():
            is_underlined = heading.end - heading.start > 1
            labelled = (one for index in range(heading.start, heading.end) for one in self._labels(index))
            is_labelled = any(
                words.FIELD_NAMES.get(one.label) in _VALUES and one.is_whole_line and one.value for one in labelled
            )
            is_under_its_label = (
                is_underlined
                and found
                and _field(found[-1]) in _VALUES
                and found[-1].end - found[-1].start == 1
                and not _field(heading)
            )
            if heading.level == 1 or not (is_labelled or is_under_its_label):
                found.append(heading)
        return found

    def _labels(self, index: int) -> list[Labelled]:
        return [] if index in self._examples else read_labels(self._document.lines, index)

    def _drop(self, heading: Heading) -> None:
        self._lines[heading.start : heading.end] = [None] * (heading.end - heading.start)

    def _take_title(self, headings: list[Heading]) -> list[Heading]:
        if not headings:
            return []
        first, *rest = headings
        stands_above_the_rest = rest and first.level == 1 and all(one.level > 1 for one in rest)
        is_a_section = _name(first.text) in words.FIELD_NAMES or (
            first.level > 1 and (_name(first.text) in _NAMES or "title" in self._document.front_matter.fields)
        )
        if is_a_section and not stands_above_the_rest:
            return headings
        self._sections.title = first.text
        self._drop(first)
        return rest

    def _sort_headings(self, headings: list[Heading]) -> None:
        ends = [*(heading.start for heading in headings[1:]), len(self._lines)]
        fields = [self._field_of(heading, end) for heading, end in zip(headings, ends, strict=False)]
        top = min((one.level for one, field in zip(headings, fields, strict=True) if field in PROSE), default=2)
        field = "context"
        for heading, known, end in zip(headings, fields, ends, strict=False):
            # MADR nests the consequences in the decision. Any other lower heading belongs to its section.
            is_nested = (known, field) == ("consequences", "decision")
            is_in_header = not self._sections.headed.intersection(PROSE) and (known in _SHORT or field in _SHORT)
            if known and (heading.level <= top or is_nested or is_in_header or not self._starts):
                if _name(heading.text) in words.FIELD_NAMES and known not in self._sections.headed:
                    self._drop(heading)
                field = self._start(heading.start, known)
                parts = _PARTS.split(heading.text.replace(" and ", "&"))
                if any(words.FIELD_NAMES.get(_name(part)) == "decision" for part in parts):
                    self._sections.has_decision_heading = True
            elif heading.level <= top:
                field = self._starts[heading.start] = "context" if field in _SHORT else field
                self._unknown.add(heading.start)
                self._sections.notes.append(
                    (heading.start + 1, f"kept the section {quoted(heading.text)} under {field}")
                )
                self._read_as_label(heading, end)

    def _field_of(self, heading: Heading, end: int) -> str | None:
        field, text = _field(heading), trimmed(self._document.lines[heading.end : end])
        if field == "title" and (self._sections.title or "\n" in text):
            return None
        # "Data" is also a word of English.
        if field == "date" and _name(heading.text) != "date" and ("\n" in text or not find_date(text)):
            return None
        return field

    def _start(self, index: int, field: str) -> str:
        self._starts[index] = field
        self._sections.headed.add(field)
        if field in PROSE:
            self._sections.prose_line = min(self._sections.prose_line or index + 1, index + 1)
        return field

    def _read_as_label(self, heading: Heading, end: int) -> None:
        """Reads a section such as "Changelog" or "Superseded by" as a label and its value."""
        name, text = _name(heading.text), trimmed(self._document.lines[heading.end : end])
        self._hint(heading.start, Labelled(name, text))
        if name.partition(" ")[0] in words.VERBS and len(name.split()) <= 2 and text:
            self._sections.links.append((heading.start + 1, f"{heading.text}: {text}"))

    def _sort_labelled_paragraphs(self) -> None:
        """Some files have no headings, only lines such as `**Decision**` or `Decision: use a queue`."""
        for index, line in enumerate(self._document.lines):
            if index in self._examples or index in self._starts or self._lines[index] is None or line[:1] in " \t|#":
                continue
            labelled = next((one for one in self._labels(index) if one.is_whole_line), Labelled(_name(line), ""))
            field = words.FIELD_NAMES.get(labelled.label)
            if field and field not in self._sections.headed and (field in PROSE or not labelled.value):
                if field in ("date", "title") or (not labelled.value and re.search(r"\d", line[3:])):
                    continue
                self._lines[index] = labelled.value or None
                self._start(index, field)

    def _collect(self) -> None:
        gathered: dict[str, list[str]] = defaultdict(list)
        section, is_unknown = None, False
        for index, line in enumerate(self._lines):
            if index in self._starts:
                if section is None and re.fullmatch(r"\s*+[|+][-+|:\s]*+", "\n".join(gathered["context"])):
                    # Only the frame is left of a table whose rows were all read.
                    gathered["context"].clear()
                section, is_unknown = self._starts[index], index in self._unknown
            if line is None:
                continue
            field, is_in_header = section or "context", section in (None, "status", "date")
            for labelled in self._labels(index) if section != "alternatives" or is_unknown else ():
                if is_in_header and (own := self._short_field(labelled, section)):
                    field, line = own, labelled.value
                elif is_in_header or is_unknown or labelled.label in words.FIELD_NAMES:
                    self._hint(index, labelled)
            if field != "status" and (is_in_header or is_unknown):
                self._find_links(index, line)
            elif (
                field != "status" and index not in self._examples and words.VERBS.intersection(words_of(line[:60])[:3])
            ):
                self._sections.remarks.append((index + 1, line))
            gathered[field].append(line)
            if line.strip():
                self._sections.first_lines.setdefault(field, index + 1)
        self._sections.texts = {field: text for field, own in gathered.items() if (text := trimmed(own))}

    def _short_field(self, labelled: Labelled, section: str | None) -> str | None:
        """The field that takes the line out of the text, if one does."""
        field = words.FIELD_NAMES.get(labelled.label) if labelled.is_whole_line and labelled.value else None
        if field == "date":
            return field if labelled.label == "date" or find_date(labelled.value) else None
        if field == "title":
            return None if self._sections.title or "title" in self._sections.first_lines or section else field
        return field if field == "status" else None

    def _hint(self, index: int, labelled: Labelled) -> None:
        field = words.FIELD_NAMES.get(labelled.label) or words.HINT_NAMES.get(labelled.label)
        is_in_header = index < next(iter(self._starts), index + 1)
        if field == "status":
            fits = read_status(labelled.value).value is not None or (is_in_header and labelled.label == "status")
        else:
            fits = field == "date" and find_date(labelled.value) is not None
        if field and fits:
            # A field's own name goes before a label such as "Updated".
            key = field if labelled.label in words.FIELD_NAMES else f"other {field}"
            self._sections.hints.setdefault(key, (index + 1, labelled.value))

    def _find_links(self, index: int, line: str) -> None:
        if index in self._examples or line.startswith("#"):
            return
        labelled = [one for one in self._labels(index) if one.label.partition(" ")[0] in words.VERBS and one.value]
        if labelled and len(labelled[0].label.split()) <= 2:
            self._sections.links += [(index + 1, f"{one.label}: {one.value}") for one in labelled]
        elif words.VERBS.intersection(words_of(line)[:3]):
            self._sections.links.append((index + 1, "\n".join([line, *self._list_under(index)])))

    def _list_under(self, index: int) -> list[str]:
        """The items of the list that a line ending in a colon starts."""
        lines, end = self._document.lines, index + 1
        if not lines[index].rstrip("*_ ").endswith(":"):
            return []
        while end < len(lines) and re.match(r"\s*+([-*+] [^:]*+(://.*)?)?$", lines[end]):
            end += 1
        return lines[index + 1 : end]
