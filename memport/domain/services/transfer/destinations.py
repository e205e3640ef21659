"""Which project each part of an import goes to."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from attrs import Factory, evolve, frozen

from memport.domain.model import provenance
from memport.domain.model.lineages import parts
from memport.domain.model.projects import ProjectScope
from memport.domain.model.provenance import Provenance, project_digest
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.deleting.deleted import lineages_in, without
from memport.domain.services.projects import markers
from memport.domain.services.projects.markers import Renaming
from memport.domain.services.projects.rehoming import was_moved
from memport.ports import Record


@frozen(slots=False)
class Moves:
    """What a library tells of how its records came to their projects."""

    renamings: Mapping[str, Renaming] = Factory(dict)
    # Of the records whose project has ever changed.
    ids: frozenset[str] = frozenset()

    @classmethod
    def of(cls, whole: Snapshot) -> "Moves":
        lineages = lineages_in(row for row in whole.lineages if f'"{parts.PROJECT}"' in row.text)
        moved = frozenset(key for key, lineage in lineages.items() if was_moved(lineage))
        return cls(markers.renamings_among(whole.records), moved)

    @cached_property
    def _former(self) -> dict[str | None, list[str]]:
        names: dict[str | None, list[str]] = defaultdict(list)
        for name, renaming in self.renamings.items():
            names[renaming.project].append(name)
        return dict(names)

    def names_of(self, project: str | None) -> list[str | None]:
        return [project, *self._former.get(project, ())]

    def was_put_in(self, known: Provenance, project: str | None) -> bool:
        return (known.placed_in or project_digest(None)) in map(project_digest, self.names_of(project))

    def is_moved(self, record: Record) -> bool:
        """Whether someone took it from where it first went."""
        known = provenance.of(record)
        if known and known.placed_in:
            return not self.was_put_in(known, record.project)
        return record.id in self.ids or bool(known and record.project)

    def may_have_left(self, record: Record, project: str | None) -> bool:
        """For one that is in another project, and not just under this one's new name."""
        return project not in self.names_of(record.project) and self.is_moved(record)


@frozen
class Destination:
    """Of one part of an import. A bundle's records and conversations name their own projects, unless it `is_chosen`."""

    project: str | None = None
    is_chosen: bool = False
    # Former names that the project reads in place. What they hold is not stored a second time.
    inherited: tuple[str, ...] = ()
    # The digests by which provenance can name the part's repository.
    marks: frozenset[str] = frozenset()
    moves: Moves = Factory(Moves)

    def placed_in(self, project: str | None) -> str:
        return project_digest(project) if project or self.is_chosen else ""


def directed(
    part: Snapshot, target: Snapshot, scopes: Mapping[str, ProjectScope], chosen: ProjectScope | None, moves: Moves
) -> tuple[Snapshot, Destination]:
    """The part with its records in the library's projects. `scopes` are those of its checkouts, by name."""
    checkout = part.checkouts[0] if part.folder and part.checkouts else None
    own = scopes[checkout.project] if checkout else ProjectScope.of(None)
    if not (chosen or checkout) and (earlier := _chosen_before(part, target, moves)):
        chosen = ProjectScope.of(earlier)
    renamed = (name for name, one in moves.renamings.items() if one.project == own.home and not one.is_chosen)
    marks = {*checkout.marks, *map(project_digest, [checkout.project, *renamed])} if checkout else set()
    scope = chosen or own
    inherited = tuple(name for name in scope.reads if name and name != scope.home)
    destination = Destination(scope.home, chosen is not None, inherited, frozenset(marks), moves)
    if chosen:
        others = (one for one in part.records if markers.is_marker(one) and one.project != chosen.home)
        part = without(part, {one.id for one in others if not markers.is_dismissal(one)})
    # A name that the library uses again is a project of its own.
    in_use = {one.project for one in target.records if not one.archived} if moves.renamings else set()

    def home(name: str | None) -> str | None:
        if chosen or name in scopes:
            return (chosen or scopes[str(name)]).home
        return moves.renamings[name].project if name and name in moves.renamings and name not in in_use else name

    return evolve(
        part,
        records=[
            one if home(one.project) == one.project else evolve(one, project=home(one.project)) for one in part.records
        ],
        relations=[evolve(one, project=home(one.project)) for one in part.relations],
        last_adr_number=0 if chosen and chosen.home else part.last_adr_number,
    ), destination


def _chosen_before(part: Snapshot, target: Snapshot, moves: Moves) -> str | None:
    """The one project to which most files of a folder outside any repository were sent before."""
    paths = {file.path for file in part.origin.files} if part.origin else set()
    sent = {
        (record.project, place.path)
        for record in (target.records if paths else ())
        if not record.version_of and (known := provenance.of(record)) and known.placed_in and not moves.is_moved(record)
        for place in known.places
        if place.path in paths
    }
    counts = Counter(project for project, _ in sent)
    return next((project for project, count in counts.items() if len(counts) == 1 and 2 * count >= len(paths)), None)
