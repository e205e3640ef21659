"""A record's fields as one text for an editor: each under a heading line, with nothing to escape."""

import json
import re
from collections.abc import Mapping
from typing import Any

from memport.domain.model.errors import InvalidInput, quoted
from memport.entrypoints.commands.base.fields import MENTIONS
from memport.entrypoints.commands.editing import changeable

_MENTIONS_HEADING = "entities"
_FIRST_HEADING = re.compile(r"^(={3,}) \w+ \1[ \t]*$", re.MULTILINE)


def field_name(heading: str) -> str:
    return MENTIONS if heading == _MENTIONS_HEADING else heading


def texts_of(record: Mapping[str, Any]) -> dict[str, str]:
    """The editable fields of a shown record, by heading."""
    values = {**record, MENTIONS: [entity["name"] for entity in record.get("mentioned_entities", ())]}
    return {
        _MENTIONS_HEADING if name == MENTIONS else name: _text(values.get(name)) for name in changeable(record["kind"])
    }


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return json.dumps(value, indent=2, ensure_ascii=False) if value else ""
    return "\n".join(value) if isinstance(value, list) else "" if value is None else str(value)


def write(record_id: str, texts: Mapping[str, str]) -> str:
    # Longer than any run in the texts, so that no line of theirs is a heading.
    bar = "=" * max([3, *(len(run) + 1 for text in texts.values() for run in re.findall("^=+", text, re.MULTILINE))])
    advice = (
        f"Editing {record_id}. Save and close to apply. All above the first heading is ignored.\n"
        "A list has one item a line. A field whose heading you remove stays as it is.\n\n"
    )
    return advice + "".join(f"{bar} {name} {bar}\n{text}\n\n" for name, text in texts.items())


def read(draft: str) -> dict[str, str]:
    draft = draft.replace("\r\n", "\n")
    first = _FIRST_HEADING.search(draft)
    if first is None:
        raise InvalidInput("The text has no heading, such as === content ===, so nothing was changed.")
    _, *parts = re.split(rf"^{first[1]} (\w+) {first[1]}[ \t]*$", draft, flags=re.MULTILINE)
    names = parts[::2]
    for name in (name for name in names if names.count(name) > 1):
        raise InvalidInput(f"The heading {quoted(name)} is there twice. Remove one.")
    return {name: text.strip("\n") for name, text in zip(names, parts[1::2], strict=True)}
