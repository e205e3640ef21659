"""What a library notes of its projects: former names, spent ADR numbers, 1.1.0's sources and dismissed findings.

Each note is an archived entity of its project. So no search sees it, and bundles, backups, sync and a later rename
carry it along. Their ids, types and attributes are a stored format.
"""

from collections.abc import Collection, Iterable

from attrs import evolve, frozen

from memport.domain.model import attributes
from memport.domain.model.merges.notes import is_trace
from memport.domain.model.names import digest
from memport.domain.model.records import DESCRIBED_IN
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.ports import Adr, Entity, LibraryStore, OneOf, Record, Relation

_FORMER_NAME, _ADR_NUMBERS = "former project name", "spent ADR numbers"
_SOURCE = "earlier source"
# `tidying/dismissals.py` writes these.
DISMISSAL = "dismissed finding"
TYPES = (_FORMER_NAME, _ADR_NUMBERS, _SOURCE, DISMISSAL)


@frozen
class Renaming:
    project: str
    at: str
    # If not, a checkout's remote was seen to change.
    is_chosen: bool
    # Whether the project had records of its own by then.
    is_merge: bool = False


def is_marker(item: object) -> bool:
    return isinstance(item, Entity) and item.archived and item.entity_type in TYPES


def is_dismissal(item: object) -> bool:
    return isinstance(item, Entity) and item.archived and item.entity_type == DISMISSAL


def is_private(item: object) -> bool:
    """Whether it is a marker about this library itself. The others are about a project's records, and go with them."""
    return is_marker(item) and not (spent_adr_number(item) or is_dismissal(item))


def outdates(marker: Record, other: Record) -> bool:
    """Of two states of one marker, as when a bundle is merged."""
    if is_dismissal(marker):
        return marker.updated_at > other.updated_at
    return spent_adr_number(marker) > spent_adr_number(other)


def is_bookkeeping(item: object) -> bool:
    """A marker, the loop by which a project sees an entity, or the trace of a merge. People are shown none."""
    return is_marker(item) or (isinstance(item, Relation) and (item.relation_type == DESCRIBED_IN or is_trace(item)))


def note_description(uow: UnitOfWork, entity_id: str, project: str | None, why: str = attributes.NONE) -> None:
    """Makes the project see the entity, though none of its records need mention it."""
    loop = Relation(from_id=entity_id, to_id=entity_id, relation_type=DESCRIBED_IN, **uow.stamp(Relation.kind))
    uow.batch.put(evolve(loop, archived=True, project=project, attributes=why))


def id_of(name: str) -> str:
    return f"{Entity.kind}:{digest(f'{_FORMER_NAME} {name}')[:20]}"


async def renamings(store: LibraryStore, names: Collection[str]) -> dict[str, Renaming]:
    """For those of the names that a project has given up."""
    found = await store.entities.get(sorted({id_of(name) for name in names}))
    return {marker.name: renaming for marker in found if (renaming := renaming_in(marker))}


def renaming_in(item: object) -> Renaming | None:
    """None for anything but the note of a name that is still given up."""
    if not (isinstance(item, Entity) and item.project not in (None, item.name) and item.id == id_of(item.name)):
        return None
    noted = attributes.load(item.attributes)
    return Renaming(str(item.project), item.updated_at, bool(noted.get("chosen")), bool(noted.get("merged")))


async def former_names(store: LibraryStore, project: str) -> list[str]:
    found = await store.entities.find([OneOf("project", [project]), OneOf("entity_type", [_FORMER_NAME])])
    return [marker.name for marker in found]


def note_renaming(uow: UnitOfWork, old: str, new: str, *, is_chosen: bool, is_merge: bool = False) -> None:
    marker = Entity(name=old, entity_type=_FORMER_NAME, archived=True, **uow.draft())
    noted = {"chosen": is_chosen} | ({"merged": True} if is_merge else {})
    uow.batch.put(evolve(marker, id=id_of(old), project=new, attributes=attributes.encode(noted)))


def take_back(uow: UnitOfWork, name: str) -> None:
    """The name is a project's own again. Its note stays, so that this outranks the renaming in a sync."""
    note_renaming(uow, name, name, is_chosen=True)


def renamings_among(records: Iterable[Record]) -> dict[str, Renaming]:
    """The same as `renamings`, for a library that has been read."""
    return {
        one.name: Renaming(one.project, one.updated_at, bool(attributes.load(one.attributes).get("chosen")))
        for one in records
        if isinstance(one, Entity) and one.entity_type == _FORMER_NAME and one.project not in (None, one.name)
        if one.project and one.archived
    }


def source_marker(mark: str, project: str | None, at: str, *, is_folder: bool) -> Entity:
    """Says where the records wait that 1.1.0 imported from the source of that mark, the last of them dated `at`."""
    return Entity(
        id=_source_id(mark),
        name=mark,
        entity_type=_SOURCE,
        archived=True,
        project=project,
        attributes=attributes.encode({"folder": is_folder}),
        created_at=at,
        updated_at=at,
    )


async def source_markers(store: LibraryStore, marks: Collection[str]) -> list[Entity]:
    return list(await store.entities.get(sorted(map(_source_id, marks)))) if marks else []


def _source_id(mark: str) -> str:
    return f"{Entity.kind}:{digest(f'{_SOURCE} {mark}')[:20]}"


def take_back_dropped(uow: UnitOfWork, replaced: Iterable[object]) -> None:
    """For an overwrite that undoes a renaming, whose note a peer would otherwise bring back."""
    in_use = {record.project for record in uow.batch.records.values()}
    for one in replaced:
        if isinstance(one, Entity) and renaming_in(one) and one.name in in_use and one.id not in uow.batch.records:
            take_back(uow, one.name)


async def last_adr_number(uow: UnitOfWork, project: str | None) -> int:
    """The highest that the project has given out. Everywhere's is the library's own counter."""
    if project is None:
        return uow.batch.last_adr_number
    holders = await adr_number_holders(uow.store, project)
    return max([0, *(one.number if isinstance(one, Adr) else spent_adr_number(one) for one in holders)])


async def adr_number_holders(store: LibraryStore, project: str) -> list[Adr | Entity]:
    """The records of which one holds that number."""
    highest = await store.adrs.find([OneOf("project", [project])], newest="number", limit=1)
    return [*highest, *await _adr_markers(store, project)]


def spent_adr_number(item: object) -> int:
    """The number that it notes as given out in its project. 0 for anything but such a note."""
    number = attributes.load(item.attributes).get("last") if isinstance(item, Entity) and is_marker(item) else 0
    return number if isinstance(number, int) else 0


async def spend_adr_number(uow: UnitOfWork, project: str | None, number: int) -> None:
    """For an ADR that leaves the project, so that what refers to its number never means another."""
    if project is None:
        return
    markers = await _adr_markers(uow.store, project)
    if number > max(map(spent_adr_number, markers), default=0):
        markers = markers or [Entity(name=project, entity_type=_ADR_NUMBERS, archived=True, **uow.stamp(Entity.kind))]
        uow.batch.put(
            evolve(markers[0], project=project, attributes=attributes.encode({"last": number}), updated_at=uow.now)
        )


async def _adr_markers(store: LibraryStore, project: str) -> list[Entity]:
    return list(await store.entities.find([OneOf("project", [project]), OneOf("entity_type", [_ADR_NUMBERS])]))
