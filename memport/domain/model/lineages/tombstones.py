"""The digests by which a tombstone knows its text again under another id. They are a stored format."""

from attrs import evolve

from memport.domain.model import provenance
from memport.domain.model.lineages.lineage import Entry, Item, Lineage
from memport.domain.model.lineages.parts import short_digest
from memport.domain.model.masking import Masker
from memport.domain.model.records import Entity, Record, Relation

# A mark starts with what it is of: a text, the file that held a record, or the name of an entity that went whole.
_TEXT, _FILE, _NAME = "t", "f", "n"
# In place of those, for an addition that was undone. It is of the state that was added.
_WITHDRAWN = "w"
# In place of those, for what went with its whole project. Its words stay free for other projects.
WITH_ITS_PROJECT = "p" + "0" * 12


def _mark(sort: str, *values: object) -> str:
    return sort + short_digest(*values)[:12]


def text_of(item: Item) -> tuple[str, ...]:
    if isinstance(item, Relation):
        return item.identity
    return item.kind, " ".join(item.main_text.split()), " ".join(item.extra_text.split())


def of_text(item: Item, masker: Masker) -> str:
    """It is of the masked text, so it helps nobody to guess a password, and it fits an import that masks one."""
    return _mark(_TEXT, text_of(masker.cleared(item) if isinstance(item, Record) else item))


def of_file(path: str, rule_key: str) -> str:
    """For a rule, its place in the file too."""
    return _mark(_FILE, path, rule_key)


def of_name(entity: Entity) -> str:
    return _mark(_NAME, entity.name_keys[0])


def of_deleted(item: Item, masker: Masker) -> list[str]:
    found = [of_text(item, masker)]
    if isinstance(item, Record) and not item.version_of:
        found += [of_name(item)] if isinstance(item, Entity) else []
        if known := provenance.of(item):
            found += [of_file(place.path, known.key if known.is_rule else "") for place in known.places[:4]]
    return found


def of_withdrawn(item: Item) -> str:
    descriptors = (item.subject, item.cues) if isinstance(item, Record) else ()
    return _mark(_WITHDRAWN, item.updated_at, *descriptors)


def is_outlived(tombstone: Lineage, entry: Entry) -> bool:
    """Whether it only undid an addition, which someone had changed meanwhile. Their change is not its to take."""
    marks = set(tombstone.said) - tombstone.homes
    if entry.item is None or entry.version_of or tombstone.life != entry.lineage.life + 1:
        return False
    return {mark[0] for mark in marks} == {_WITHDRAWN} and of_withdrawn(entry.item) not in marks


def is_of_whole_entity(tombstone: Lineage) -> bool:
    """If not, whoever deleted it had seen it become a version of another."""
    return any(mark.startswith(_NAME) for mark in tombstone.said) or went_with_its_project(tombstone)


def went_with_its_project(tombstone: Lineage) -> bool:
    return WITH_ITS_PROJECT in tombstone.said


def revived(lineage: Lineage, tombstone: Lineage) -> Lineage:
    """The lineage of a state that takes the tombstone's place."""
    forgotten = tombstone.forgotten + 2 * went_with_its_project(tombstone)
    return evolve(lineage, life=tombstone.life + tombstone.life % 2, forgotten=forgotten)
