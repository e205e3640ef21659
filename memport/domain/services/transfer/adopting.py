"""Before a merge, brings to an import's project what the library holds of it for want of one, so nothing doubles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from memport.domain.model import provenance
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects.earlier_imports import is_provisional
from memport.domain.services.projects.rehoming import Rehoming
from memport.domain.services.transfer.destinations import Destination, Moves
from memport.domain.services.transfer.file_matching import folder_of, is_same_file, skill_id
from memport.domain.services.transfer.source_places import SourcePlaces
from memport.ports import Adr, Record, Skill


def adopt(uow: UnitOfWork, target: Snapshot, incoming: Snapshot, destination: Destination) -> list[Record]:
    """Returns the records that moved. What the user has moved stays."""
    rehoming = Rehoming(uow, target)
    if incoming.origin:
        _by_their_files(rehoming, target, SourcePlaces(target, incoming, destination), destination)
    elif not incoming.folder and (incoming.tracks_source or destination.is_chosen):
        _by_their_ids(rehoming, target, incoming, destination)
    if incoming.folder and destination.project:
        for record in loose_among(target.records, incoming.records, destination.moves):
            rehoming.move(record, destination.project)
    rehoming.finish()
    return list(rehoming.arrivals.values())


def _by_their_files(rehoming: Rehoming, target: Snapshot, places: SourcePlaces, destination: Destination) -> None:
    """From one project to another nothing moves: one set of files can be imported into both."""
    project = destination.project
    for record in (one for one in target.records if one.project != project and one.id in places.known):
        known = places.known[record.id]
        is_waiting = is_provisional(record.project) or not (record.project or known.placed_in)
        would_double = destination.is_chosen and None in (record.project, project)
        if (is_waiting or would_double) and not destination.moves.is_moved(record):
            rehoming.split(record, lambda place, own=record.project: project if places.was_read(place) else own)  # type: ignore[misc]


def _by_their_ids(rehoming: Rehoming, target: Snapshot, incoming: Snapshot, destination: Destination) -> None:
    theirs = {one.id: one.project for one in incoming.records if not one.version_of}
    for record in (one for one in target.records if one.id in theirs and not one.owner_id):
        project, known = theirs[record.id], provenance.of(record)
        is_waiting = not (record.project or (known and known.placed_in))
        is_sent = destination.is_chosen and (incoming.tracks_source or None in (record.project, project))
        is_entity = record.kind == "entity"
        if (
            project != record.project
            and (is_waiting or is_sent)
            and not (is_entity or destination.moves.is_moved(record))
        ):
            rehoming.move(record, project)


def is_loose(record: Record) -> bool:
    """Whether it was imported from a folder of ADRs or skills, with no project and nothing to name its file."""
    if not isinstance(record, Adr | Skill) or record.project or record.version_of or record.source == "manual":
        return False
    return not (provenance.of(record) or (isinstance(record, Skill) and record.id == skill_id(record.name, None)))


def loose_among(stored: Sequence[Record], read: Sequence[Record], moves: Moves) -> Iterator[Record]:
    """Those that came from these files. A folder's go together or not at all, since many share a first ADR."""
    files = defaultdict(list)
    for record in read:
        if isinstance(record, Adr | Skill):
            files[_title(record)].append(record)
    folders: dict[str, list[Adr | Skill]] = defaultdict(list)
    for record in stored if files else ():
        if isinstance(record, Adr | Skill) and is_loose(record) and not moves.is_moved(record):
            folders[folder_of(record) if isinstance(record, Adr) else record.id].append(record)
    claimed: set[str] = set()
    for records in sorted(folders.values(), key=len, reverse=True):
        own = {file.id for one in records for file in files[_title(one)] if is_same_file(one, file)} - claimed
        if 2 * len(own) > len(records):
            claimed |= own
            yield from records


def _title(record: Adr | Skill) -> tuple[str, str]:
    return record.kind, (record.title if isinstance(record, Adr) else record.name).casefold()
