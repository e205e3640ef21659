"""The records that a query names outright: by id, by an ADR's label, or by being a skill's name."""

import re

from memport.domain.model.records import is_id
from memport.ports import Adr, Filter, OneOf, Skill, kind_of

_ID = re.compile(r"\b[a-z]+:[a-z0-9]{20}\b")
_LABEL = re.compile(r"\badr[-_ ]?#?(\d{1,9})\b", re.IGNORECASE | re.ASCII)
_WRAPPING = "\"'`“”?.!, \t\r\n"


def ids_in(text: str) -> list[str]:
    return list(dict.fromkeys(filter(is_id, _ID.findall(text.lower()))))


def naming(text: str, kind: str) -> list[Filter]:
    """Filters for those of that kind."""
    filters: list[Filter] = []
    if ids := [found for found in ids_in(text) if kind_of(found) == kind]:
        filters.append([OneOf("id", ids)])
    if kind == Adr.kind and (numbers := _LABEL.findall(text)):
        filters.append([OneOf("number", [int(number) for number in numbers])])
    if kind == Skill.kind:
        name = text.strip(_WRAPPING)
        filters.append([OneOf("name", list({text.strip(), name, name.lower()}))])
    return filters
