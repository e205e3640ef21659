"""What a record remembers of the source that it follows. It is kept among the record's attributes."""

import json
import re
from typing import TypeVar

from attrs import asdict, evolve, frozen
from cattrs import Converter
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from memport.domain.model import attributes
from memport.domain.model.lineages.parts import PROVENANCE
from memport.domain.model.names import digest, short_digest
from memport.domain.model.projects import label
from memport.domain.model.records import Adr, Record
from memport.domain.model.snapshot import SourceRoot

R = TypeVar("R", bound=Record)

_DIGEST_CHARS = 16
# The library decides these, or they change whenever a file is copied.
_NOT_SAID = {"id", "created_at", "updated_at", "author", "archived", "version_of", "superseded_by", "number", "project"}
_NOT_SAID |= {"stopped_in"}
# These follow the source by themselves, so that a change to them undoes no edit of the text.
_NOT_SAID |= {"applies_to"}


@frozen
class Place:
    """A file that holds the record. The fields are those of `SourceFile`."""

    root: SourceRoot
    file: str
    path: str
    included_by: tuple[str, ...] = ()

    @property
    def notes_slug(self) -> str | None:
        """If it is among Claude Code's own notes, the slug of the folder that they are about."""
        found = re.search(r"(?:^|/)projects/([A-Za-z]?-[^/]*)/memory/[^/]+$", self.file)
        return found[1] if found else None

    @property
    def is_personal(self) -> bool:
        """Whether it is about a repository and yet not shared through it, as `CLAUDE.local.md` is."""
        return ".local." in self.file or self.notes_slug is not None


@frozen
class Sighting:
    """The `Revision` in which a source first said what it does."""

    clone: str
    branch: str
    is_main: bool
    position: str
    # Set while the main line's commits lack it: the digest of their file then, or empty if they had none.
    drafted_on: str | None = None


@frozen
class Provenance:
    # Digests of all that the source last said, and of its text alone. Edits in the library change neither.
    said: str
    text: str
    key: str = ""
    is_rule: bool = False
    places: tuple[Place, ...] = ()
    # The names of the entities that the source mentioned, so that others can be told for the user's.
    entities: tuple[str, ...] = ()
    # When an import found the rule gone from all its files.
    left_at: str | None = None
    # The `project_digest` of where it was put, so that a move by the user shows. Empty if it went everywhere for
    # want of a project, and None from before there were projects.
    placed_in: str | None = None
    seen: Sighting | None = None
    # Those that the source gave, so that others can be told for the user's.
    triggers: tuple[str, ...] = ()


_CONVERTER = Converter(detailed_validation=False, omit_if_default=True)
# The name under which 1.1.0 stored it.
_ROOT = override(rename="project")
_CONVERTER.register_structure_hook(Place, make_dict_structure_fn(Place, _CONVERTER, root=_ROOT))
_CONVERTER.register_unstructure_hook(
    Place, make_dict_unstructure_fn(Place, _CONVERTER, _cattrs_omit_if_default=True, root=_ROOT)
)


def of(record: Record) -> Provenance | None:
    if PROVENANCE not in record.attributes:
        return None
    try:
        return _CONVERTER.structure(attributes.load(record.attributes)[PROVENANCE], Provenance)
    except (KeyError, TypeError, AttributeError):
        # Attributes are free-form, so this one can be somebody else's.
        return None


def stamped(record: R, provenance: Provenance | None) -> R:
    """The record with this provenance in place of its own."""
    own = attributes.load(record.attributes)
    if of(record):
        del own[PROVENANCE]
    if provenance:
        own[PROVENANCE] = _CONVERTER.unstructure(provenance)
    return evolve(record, attributes=attributes.encode(own))


def project_digest(project: str | None) -> str:
    """A record can move on to a project that must not learn this one's name."""
    return short_digest(label(project))


def text_digest(record: Record) -> str:
    return record.content_hash[:_DIGEST_CHARS]


def said_digest(record: Record) -> str:
    """Fields at their defaults are left out, so that a field added in a later release changes no digest."""
    said = asdict(
        stamped(record, None), filter=lambda field, value: field.name not in _NOT_SAID and value != field.default
    )
    if is_undated(record):
        del said[record.date_field]
    return digest(json.dumps(said, sort_keys=True))[:_DIGEST_CHARS]


def is_undated(record: Record) -> bool:
    """Whether it is an ADR that is dated only by its file's last change."""
    return isinstance(record, Adr) and record.decided_at == record.updated_at
