"""The findings that someone has said no to.

Each is a marker whose id is a digest of the finding's records and their masked words. So it holds none of their text,
every machine derives the same one, and it no longer fits once those words change. The id is a stored format.
"""

from collections.abc import Collection, Mapping, Sequence

from attrs import evolve, frozen

from memport.domain.model import attributes
from memport.domain.model.errors import InvalidInput
from memport.domain.model.lineages import tombstones
from memport.domain.model.lineages.lineage import Item, derived_id, kept_wording
from memport.domain.model.masking import Masker
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects.markers import DISMISSAL
from memport.domain.services.reading import lookup
from memport.domain.services.reading.scopes import shows, users_of
from memport.domain.services.reading.tables import items_by_id
from memport.domain.services.tidying import fixes
from memport.domain.services.tidying.findings import Finding, Problem
from memport.ports import Entity, LibraryStore, OneOf

_OF_ONE = ("secret", "deleted-file", "misplaced")


@frozen
class Dismissals:
    _ids: frozenset[str]
    _masker: Masker

    @classmethod
    async def of(cls, library: Library) -> "Dismissals":
        markers = await (await library.store()).entities.find([OneOf("entity_type", [DISMISSAL])])
        return cls(frozenset(one.id for one in markers if _stands(one)), library.ports.masker)

    def __contains__(self, finding: object) -> bool:
        if not (self._ids and isinstance(finding, Finding)):
            return False
        return _id_of(finding.problem, finding.items, self._masker) in self._ids

    def split(self, findings: Sequence[Finding]) -> tuple[list[Finding], list[Finding]]:
        """Those that stand, and those that were dismissed."""
        sides: tuple[list[Finding], list[Finding]] = [], []
        for finding in findings:
            sides[finding in self].append(finding)
        return sides


async def note(library: Library, problem: Problem, marks: Mapping[str, str], *, is_dismissed: bool) -> None:
    """`marks` has the `etag_of` of each record of the finding.

    The marker of one that is brought back stays and says so, and thus outranks the dismissal in a sync.
    """
    if not marks or (len(marks) == 1) != (problem in _OF_ONE):
        wanted = "one record" if problem in _OF_ONE else "two or more records"
        raise InvalidInput(f"must be the finding's {wanted}.", field="records")
    if problem == "deleted-file":
        if not is_dismissed:
            raise InvalidInput("is not possible for a memory about a deleted file.", field="undo")
        # Only hiding the finding would leave the memory withheld from copilots, and nobody the wiser.
        return await fixes.reaffirm(library, marks)

    async def work(uow: UnitOfWork) -> None:
        items = [await lookup.require_any(uow.store, key, "records") for key in marks]
        key = _id_of(problem, items, library.ports.masker)
        old = next(iter(await uow.store.entities.get([key])), None)
        if is_dismissed == bool(old and _stands(old)):
            return
        # Its name tells it from other markers where a bundle is merged.
        marker = old or Entity(name=key.partition(":")[2], entity_type=DISMISSAL, archived=True, **uow.draft())
        noted, project = attributes.encode({"dismissed": is_dismissed}), await _home(uow.store, items)
        uow.batch.put(evolve(marker, id=key, attributes=noted, project=project, updated_at=uow.now))

    return await library.expecting(marks).write(work)


async def refuse_if_dismissed(library: Library, problem: Problem, ids: Collection[str]) -> None:
    """For a fix that was chosen from an earlier list."""
    items = list((await items_by_id(await library.store(), ids)).values())
    if Finding(problem, items, "") in await Dismissals.of(library):
        raise InvalidInput("That finding was dismissed after you looked at it. Nothing was changed.", code="stale")


def _stands(marker: Entity) -> bool:
    return attributes.load(marker.attributes).get("dismissed") is True


def _id_of(problem: Problem, items: Sequence[Item], masker: Masker) -> str:
    if problem == "secret":
        # Masked, one secret reads like the next. So the date stands for it.
        known = [(one.id, one.updated_at, kept_wording(masker.cleared(one))) for one in items]
        return derived_id(Entity.kind, DISMISSAL, problem, known)
    # A sync of one project can give an entity another id, but never another name.
    said = [
        one.name_keys[:1] if isinstance(one, Entity) else (one.id, *tombstones.text_of(one))
        for one in map(masker.cleared, items)
    ]
    # Two that were kept as no duplicates are not offered as outdated instead.
    return derived_id(Entity.kind, DISMISSAL, "duplicate" if problem == "outdated" else problem, sorted(said))


async def _home(store: LibraryStore, items: Sequence[Item]) -> str | None:
    """The project whose own sync carries it. For entities that were first named in two, one that uses both."""
    if len({one.project for one in items}) == 1:
        return items[0].project
    users = await users_of(store, [one.id for one in items])
    seers = [{one.project, *(user.project for user in users[one.id] if shows(user))} for one in items]
    return min(filter(None, set.intersection(*seers)), default=None)
