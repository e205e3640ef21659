"""Architecture decision records: their numbers, life cycle and supersede chains."""

import re
from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from memport.domain.model.errors import InvalidInput, NotFound, quoted
from memport.domain.model.projects import ProjectScope
from memport.domain.services.library import integrity
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects import markers
from memport.domain.services.reading import lookup, scopes
from memport.domain.services.reading.conditions import one_of, tagged
from memport.domain.services.reading.lookup import Saved
from memport.domain.services.records import entities, repeated_saves, supersession
from memport.ports import Adr, Entity, LibraryStore, OneOf
from memport.ports.filters import LIVE

_NUMBER = re.compile(r"(?:adr[-_ ]?)?#?(\d{1,9})", re.IGNORECASE | re.ASCII)
WORDING = ("title", "context", "decision", "consequences", "alternatives")
_NEXT_STATUSES = {
    "proposed": ("accepted", "deprecated"),
    "accepted": ("deprecated",),
    "deprecated": (),
    # Only once no live ADR supersedes it.
    "superseded": ("accepted", "deprecated"),
}


def is_number(reference: str) -> bool:
    return _NUMBER.fullmatch(reference.strip()) is not None


@frozen
class AdrDetails:
    adr: Adr
    predecessor: Adr | None
    successors: Sequence[Adr]
    entities: Sequence[Entity]


async def find(store: LibraryStore, scope: ProjectScope, reference: str, field: str) -> Adr:
    """The ADR with that id, number, or label such as ADR-0003."""
    number = _NUMBER.fullmatch(reference.strip())
    if number is None:
        if not reference.startswith("adr:"):
            raise InvalidInput(
                f"must be an ADR's id, number or label (ADR-0003), not {quoted(reference)}.",
                code="wrong_kind",
                field=field,
            )
        return await lookup.require(store, Adr, reference, field)
    numbered = await store.adrs.find([OneOf("number", [int(number[1])])])
    if adr := scopes.meant(scope, [one for one in numbered if one.version_of is None], field):
        return adr
    raise NotFound(
        f"this {'project' if scope.reads else 'library'} has no ADR-{int(number[1]):04}.",
        code="unknown_adr",
        field=field,
        number=int(number[1]),
    )


async def details(library: Library, reference: str, field: str) -> AdrDetails:
    store = await library.store()
    adr = await find(store, library.scope, reference, field)
    older = await store.adrs.get([adr.supersedes] if adr.supersedes else [])
    return AdrDetails(
        adr, next(iter(older), None), await _successors(store, adr), await lookup.mentioned_entities(store, adr.id)
    )


@frozen
class AdrDirectory:
    """Finds the ADR that a text refers to."""

    adrs: Sequence[Adr] = ()

    def find(self, number: int, file_title: str = "") -> Adr | None:
        """A file's title counts for more than its number, since an import renumbers an ADR whose number is taken."""
        numbered = [adr for adr in self.adrs if adr.number == number]
        wanted = _letters(file_title)
        titled = (adr for adr in (*numbered, *self.adrs) if wanted and _letters(adr.title) == wanted)
        return next(titled, numbered[0] if numbered else None)


def _letters(title: str) -> str:
    return re.sub(r"[\W_]+", "", title.casefold())


async def directory(store: LibraryStore, project: str | None = None) -> AdrDirectory:
    """For a text of that project, whose own ADRs come before everywhere's."""
    adrs = await store.adrs.find(scopes.in_scope(ProjectScope.of(project)), newest="number")
    return AdrDirectory(sorted((adr for adr in adrs if adr.version_of is None), key=lambda adr: adr.project is None))


def next_statuses(adr: Adr) -> tuple[str, ...]:
    """Those to offer. One that is superseded is first let stand again."""
    return () if adr.archived or adr.status == "superseded" else _NEXT_STATUSES[adr.status]


async def _successors(store: LibraryStore, adr: Adr) -> list[Adr]:
    found = await lookup.linking_to(store, "adr", "supersedes", [adr.id])
    return sorted((one for one in found if one.version_of is None), key=lambda one: one.number)


async def save(library: Library, fields: dict[str, Any], supersedes: str | None, entity_refs: Sequence[str]) -> Adr:
    fields, entity_refs = await library.admit_with_mentions(fields, entity_refs)

    def drafted(uow: UnitOfWork) -> Adr:
        defaults: dict[str, Any] = {"number": 0, "decided_at": uow.now}
        return Adr(**uow.draft() | defaults | fields)

    async def earlier(uow: UnitOfWork) -> Adr | None:
        new = drafted(uow)
        for old in await repeated_saves.saying_the_same(library, uow, new):
            older = supersedes and await find(uow.store, uow.scope, supersedes, "supersedes")
            same = evolve(
                new, supersedes=older.id if older else None, decided_at=fields.get("decided_at", old.decided_at)
            )
            # It may have been accepted or superseded since.
            decided = ("number", "status") if old.updated_at != old.created_at else ("number",)
            is_repeat = repeated_saves.is_recent(uow, old, old.created_at) and repeated_saves.is_same(
                old, same, *decided
            )
            if is_repeat and await repeated_saves.mentions_all(uow, old, entity_refs):
                return old
        return None

    async def work(uow: UnitOfWork) -> Adr:
        adr = evolve(drafted(uow), id=uow.new_id(Adr.kind), number=await _next_number(uow))
        if supersedes:
            adr = await _supersede(uow, adr, supersedes)
        uow.link(adr.id, await entities.resolve(uow, entity_refs))
        return uow.add(adr)

    return await repeated_saves.save_once(library, fields, work, earlier)


async def _next_number(uow: UnitOfWork) -> int:
    home = uow.scope.home
    if home is None:
        uow.batch.last_adr_number += 1
        return uow.batch.last_adr_number
    # A project that still reads the records of a former name goes on with their numbers.
    return 1 + max([await markers.last_adr_number(uow, project) for project in uow.scope.reads if project])


async def update(
    library: Library, reference: str, fields: dict[str, Any], supersedes: str | None, entity_refs: Sequence[str] | None
) -> Saved[Adr]:
    fields, entity_refs = await library.admit_with_mentions(fields, entity_refs)

    async def work(uow: UnitOfWork) -> Saved[Adr]:
        old = await find(uow.store, uow.scope, reference, "adr_id")
        lookup.refuse_archived(old, "adr_id")
        new = evolve(old, **fields)
        _refuse_rewording(old, new)
        if new.status != old.status:
            await _refuse_wrong_transition(uow, old, new.status)
            if old.status == "proposed" and new.decided_at == old.created_at:
                new = evolve(new, decided_at=uow.now)
        if supersedes:
            new = await _supersede(uow, new, supersedes)
            await integrity.refuse_cycle(uow, new)
        return await entities.revise_with_mentions(uow, old, new, entity_refs)

    return await library.write(work)


async def _supersede(uow: UnitOfWork, adr: Adr, reference: str) -> Adr:
    # A number means one of the ADR's own project, wherever the caller is.
    scope = uow.scope if uow.scope.home == adr.project else ProjectScope.of(adr.project)
    named = await find(uow.store, scope, reference.strip(), "supersedes")
    if named.version_of:
        lookup.refuse_archived(named, "supersedes")
    old = uow.note(named)
    if adr.supersedes not in (None, old.id):
        raise InvalidInput(
            f"{adr.label} already supersedes {adr.supersedes}. Save a new ADR instead.",
            code="already_supersedes",
            field="supersedes",
        )
    new = evolve(adr, supersedes=old.id)
    await supersession.supersede_adrs(uow, new)
    return new


def _refuse_rewording(old: Adr, new: Adr) -> None:
    changed = [field for field in WORDING if getattr(old, field) != getattr(new, field)]
    if changed and old.status != "proposed":
        raise InvalidInput(
            f"{old.label} is {old.status}, and only a proposal can be amended.",
            code="not_a_proposal",
            field=changed[0],
            number=old.number,
        )


async def _refuse_wrong_transition(uow: UnitOfWork, adr: Adr, status: str) -> None:
    if status == "superseded":
        raise InvalidInput(
            f"only a newer ADR can supersede {adr.label}.", code="needs_successor", field="status", number=adr.number
        )
    if adr.status == "superseded" and isinstance(
        successor := await supersession.successor_of(uow.store, adr, uow.now), Adr
    ):
        raise InvalidInput(
            f"{adr.label} is superseded by {successor.label}. Update that one instead.",
            code="superseded",
            field="status",
            successor_id=successor.id,
        )
    if status not in (allowed := _NEXT_STATUSES[adr.status]):
        options = f"It can become {' or '.join(allowed)}." if allowed else "Save a new ADR instead."
        raise InvalidInput(
            f"{adr.label} is {adr.status} and cannot become {status}. {options}",
            code="wrong_transition",
            field="status",
            allowed=list(allowed),
        )


async def newest(
    library: Library, *, status: str | None, tag: str | None, source: str | None, limit: int, offset: int
) -> Sequence[Adr]:
    where = [
        LIVE,
        *one_of("status", status),
        *tagged([tag]),
        *one_of("source", source),
        *scopes.in_scope(library.scope),
    ]
    where = await library.spellings.widened(Adr.kind, where)
    return await (await library.store()).adrs.find(where, newest="number", limit=limit, offset=offset)
