"""Sorts the text of a Nygard or MADR file into an ADR's fields. Nothing is left over."""

import re
from collections import defaultdict

from attrs import Factory, define

from memport.adapters.formats.markdown import Document, Heading, trimmed
from memport.domain.model.errors import quoted

# Headings that say no more than the field's name does, and so are dropped.
_PLAIN = {
    "status": "status",
    "date": "date",
    "context": "context",
    "context and problem statement": "context",
    "decision": "decision",
    "decision outcome": "decision",
    "consequences": "consequences",
    "alternatives": "alternatives",
    "alternatives considered": "alternatives",
    "considered options": "alternatives",
}
_KEPT = {
    r"background|problem( statement)?|motivation|decision drivers|forces|requirements": "context",
    r"decisions|solution|proposal|outcome|rationale|confirmation|validation": "decision",
    r"(positive|negative) consequences|consequence|implications|trade-?offs": "consequences",
    r"pros and cons.*|options( considered)?|(considered|rejected) alternatives": "alternatives",
}
_LABELLED = re.compile(r"[-*+|\s]*[*_]*(status|date)[*_]*\s*[:|][*_\s]*(.*?)[|\s]*", re.IGNORECASE)


@define
class Sections:
    title: str | None = None
    # By field, with `status` and `date`.
    texts: dict[str, str] = Factory(dict)
    first_lines: dict[str, int] = Factory(dict)
    notes: list[tuple[int, str]] = Factory(list)


def _name(heading: Heading) -> str:
    words = re.sub(r"<!--.*?-->|[*_:]|^[\d.\s]+", "", heading.text.lower())
    return " ".join(words.split())


def _field(heading: Heading) -> str | None:
    name = _name(heading)
    return _PLAIN.get(name) or next((field for names, field in _KEPT.items() if re.fullmatch(names, name)), None)


def sort_sections(document: Document) -> Sections:
    sections, headings = Sections(), document.headings()
    lines: list[str | None] = list(document.lines)
    stands_above_the_rest = len(headings) > 1 and all(one.level > 1 for one in headings[1:]) and headings[0].level == 1
    if headings and (stands_above_the_rest or _name(headings[0]) not in _PLAIN):
        title = headings.pop(0)
        sections.title = title.text
        lines[title.start : title.end] = [None] * (title.end - title.start)
    top = min((heading.level for heading in headings if _field(heading)), default=2)
    starts: dict[int, str] = {}
    field = "context"
    for heading in headings:
        known = _field(heading)
        # MADR nests the consequences in the decision. Any other lower heading belongs to its section.
        if known and (heading.level <= top or (known, field) == ("consequences", "decision")):
            if _name(heading) in _PLAIN and known not in starts.values():
                lines[heading.start : heading.end] = [None] * (heading.end - heading.start)
            field = starts[heading.start] = known
        elif heading.level <= top:
            field = starts[heading.start] = "context" if field in ("status", "date") else field
            sections.notes.append((heading.start + 1, f"kept the section {quoted(heading.text)} under {field}"))
    _collect(sections, lines, starts)
    return sections


def _collect(sections: Sections, lines: list[str | None], starts: dict[int, str]) -> None:
    gathered = defaultdict(list)
    section = None
    for index, line in enumerate(lines):
        section = starts.get(index, section)
        if line is None:
            continue
        field = section or "context"
        if section in (None, "status") and (labelled := _LABELLED.fullmatch(line[:500])) and len(line) <= 500:
            field, line = labelled[1].lower(), labelled[2]
        gathered[field].append(line)
        if line.strip():
            sections.first_lines.setdefault(field, index + 1)
    sections.texts = {field: text for field, own in gathered.items() if (text := trimmed(own))}
