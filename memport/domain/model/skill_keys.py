"""The keys of a skill's front matter. Each is an attribute, and one more says how they were typed: a stored format."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve

from memport.domain.model import attributes, provenance
from memport.domain.model.lineages.parts import PROVENANCE
from memport.domain.model.records import Record, Skill

# Each key in order, with its lines less their values. Comments and blank lines have an empty key.
Layout = list[tuple[str, str]]

LAYOUT = "memport_layout"
# The argument that replaces a skill's keys, with what `as_attributes` gives.
FRONT_MATTER = "front_matter"
# Keys whose values are the record's fields of those names.
FIELDS = ("name", "description", "tags", "source")
IMPORTED, SAVED = "import", "manual"
# Goes before a key that has the name of one of our attributes.
_ASIDE = "memport_key_"
_OURS = (LAYOUT, PROVENANCE)
# 1.1.0 read these into the record, and did not keep them.
_NOT_KEPT_BEFORE = (LAYOUT, "created", "entities", "saved-by", "tags")


def keys_of(skill: Skill) -> dict[str, Any]:
    own = attributes.load(provenance.stamped(skill, None).attributes)
    return {key.removeprefix(_ASIDE): value for key, value in own.items() if key != LAYOUT}


def as_attributes(keys: Mapping[str, Any], layout: Layout) -> dict[str, Any]:
    named = {_ASIDE * (key in _OURS or key.startswith(_ASIDE)) + key: value for key, value in keys.items()}
    return named | ({LAYOUT: [list(one) for one in layout]} if layout else {})


def layout_in(own: Mapping[str, Any]) -> Layout:
    """A bundle can hold anything there."""
    rows = own[LAYOUT] if isinstance(own.get(LAYOUT), list) else []
    return [(row[0], row[1]) for row in rows if isinstance(row, list) and list(map(type, row)) == [str, str]]


def layout_of(skill: Skill) -> Layout:
    """With every key that the skill has, and with nothing typed for those that its stored layout lacks."""
    layout, keys = layout_in(attributes.load(skill.attributes)), keys_of(skill)
    # Where no layout tells, as in what 1.1.0 imported, a file's tags and source were keys of it.
    if not layout and (keys or skill.source == IMPORTED or provenance.of(skill)):
        layout = [("name", ""), ("description", ""), *[("tags", "")] * bool(skill.tags)]
        layout += [("source", "")] * (skill.source not in (IMPORTED, SAVED))
    listed = dict(layout)
    if "description" not in listed:
        layout.insert(1 + next((at for at, (key, _) in enumerate(layout) if key == "name"), -1), ("description", ""))
    first = [("name", "")] * ("name" not in listed)
    return [*first, *layout, *((key, "") for key in keys if key not in listed and key not in FIELDS[:2])]


def fields_in_file(skill: Skill) -> list[str]:
    """Those of its fields that are keys of its file."""
    return [key for key, _ in layout_of(skill) if key in FIELDS]


def revised(old: Skill, fields: Mapping[str, Any]) -> Skill:
    """The skill with these fields. Its keys stay, unless `FRONT_MATTER` is among them."""
    new = evolve(old, **{name: value for name, value in fields.items() if name != FRONT_MATTER})
    if FRONT_MATTER in fields:
        new = _with_keys(new, fields[FRONT_MATTER] or {}, layout_of(old))
    if fields_in_file(new) == fields_in_file(old):
        return new
    # A tag that is given later is no key of the file, which the Agent Skills specification would refuse.
    return evolve(
        new, attributes=attributes.encode(attributes.load(new.attributes) | as_attributes({}, layout_of(old)))
    )


def _with_keys(skill: Skill, given: Mapping[str, Any], before: Layout) -> Skill:
    """The keys that are fields keep their places."""
    layout = layout_in(given)
    for at, row in enumerate(before):
        if row[0] in FIELDS:
            layout.insert(at, row)
    kept = {key: value for key, value in keys_of(skill).items() if key in FIELDS}
    is_bare = layout == [("name", ""), ("description", "")]
    own = dict(given) | as_attributes(kept, [] if is_bare else layout)
    return provenance.stamped(evolve(skill, attributes=attributes.encode(own)), provenance.of(skill))


def as_read_before(read: Record) -> Record:
    """What 1.1.0 stored of the same file."""
    if not isinstance(read, Skill):
        return read
    own = {key: value for key, value in attributes.load(read.attributes).items() if key not in _NOT_KEPT_BEFORE}
    return evolve(read, attributes=attributes.encode(own))


def completed(stored: Record, read: Record) -> Record:
    """The stored skill with what 1.1.0 did not keep of its file, if its keys are still the file's."""
    if not isinstance(stored, Skill):
        return stored
    if provenance.stamped(stored, None).attributes != provenance.stamped(as_read_before(read), None).attributes:
        return stored
    return provenance.stamped(evolve(stored, attributes=read.attributes), provenance.of(stored))
