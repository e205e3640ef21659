"""Finds fields that are written as `Label: value`, or in a table."""

import re

from attrs import frozen

from memport.adapters.formats.dates import find_date
from memport.adapters.formats.folding import words_of
from memport.adapters.importers.adr import words

_RULE = re.compile(r"[|: \t]*+-[-|: \t]*+")
_BETWEEN_FIELDS = re.compile(r"\||·|•|<br ?/?>|(?<=[ ,;])(?=\*\*[^*:\n]{1,30}(?::\*\*|\*\*:))")
_LONGEST_LABEL = 60
# Labels whose value may be on the next line.
_ON_A_LINE_ABOVE = {name for name, field in words.FIELD_NAMES.items() if field in ("status", "date")}


@frozen
class Labelled:
    # Folded.
    label: str
    value: str
    # Whether the line says nothing else.
    is_whole_line: bool = False


def read_labels(lines: list[str], index: int) -> list[Labelled]:
    """The fields on a line. Those of a table's head have their values in its first row."""
    line = lines[index]
    cells = _cells(line)
    rule, row = [*lines[index + 1 : index + 3], "", ""][:2]
    if "|" in line and "|" in rule and _RULE.fullmatch(rule) and not (len(cells) == 2 and _is_value(cells[1])):
        return [Labelled(_name(head), value) for head, value in zip(cells, _cells(row), strict=False)]
    if len(cells) > 1 and ":" not in cells[0].rstrip("*_: ") and (cells[1] or line.lstrip()[0] == "|"):
        return [Labelled(_name(cells[0]), " | ".join(cells[1:]), is_whole_line=True)]
    if _name(line[:_LONGEST_LABEL]) in _ON_A_LINE_ABOVE and not re.search(r"\d", line) and line[0] != "#":
        return [Labelled(_name(line), rule if rule.strip() else row)]
    parts = [found for part in _BETWEEN_FIELDS.split(line) if (found := _labelled(part))]
    if len(parts) > 1:
        return parts
    whole = _labelled(line)
    return [Labelled(whole.label, whole.value.rstrip("| \t"), is_whole_line=True)] if whole else []


def _labelled(text: str) -> Labelled | None:
    label, colon, value = text.partition(":")
    if not colon and text.count("**") >= 2 and text.lstrip("-+> \t").startswith("**"):
        _, label, value = text.split("**", 2)
    elif not colon:
        label, *values = re.split(" [-–—=] ", text.lstrip("-*+ "), maxsplit=1)
        return Labelled(_name(label), values[0].strip('" ')) if values and len(label) <= _LONGEST_LABEL else None
    if label.startswith("_") and label.count("_") == 1:
        value = value.rstrip().removesuffix("_")
    # Emphasis that opens before the label closes after the colon.
    value = value.lstrip("*_") if label.count("**") % 2 or value[:3].strip("*_")[:1] in ("", " ") else value
    return Labelled(_name(label), value.strip()) if len(label) <= _LONGEST_LABEL else None


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().removeprefix("|").removesuffix("|").split("|")]


def _name(label: str) -> str:
    return " ".join(words_of(re.sub(r"</?\w+>", "", label)))


def _is_value(cell: str) -> bool:
    return find_date(cell) is not None or any(word in words.STATUSES for word in words_of(cell))
