"""Applies the fix of a finding, if its records are still as they were shown."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from memport.domain.model.errors import InvalidInput
from memport.domain.model.records import MENTIONING_KINDS
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading import lookup
from memport.domain.services.records import entities
from memport.domain.services.tidying import secrets
from memport.domain.services.tidying.findings import Problem
from memport.domain.services.tidying.inheriting import inherit
from memport.ports import RECORD_TYPES, Entity, Memory, kind_of

_KINDS = {"duplicate": MENTIONING_KINDS, "outdated": (Memory.kind,), "look-alike": (Entity.kind,)}


async def apply(library: Library, problem: Problem, keep: str, marks: Mapping[str, str]) -> int:
    """`marks` has the `etag_of` of each record of the finding, and `keep` names one of them.

    Returns how many cues and triggers the record that stays had no room for.
    """
    others = [key for key in marks if key != keep]
    if keep not in marks:
        raise InvalidInput("must be one of the finding's records.", field="keep")
    if problem == "secret":
        await secrets.erase(library.expecting(marks), keep)
        return 0
    if problem == "deleted-file":
        await library.expecting(marks).write(partial(_mark, key=keep, archived=True))
        return 0
    if problem not in _KINDS:
        raise InvalidInput("is fixed by moving the record.", field="problem")
    if not others or kind_of(keep) not in _KINDS[problem] or any(kind_of(key) != kind_of(keep) for key in others):
        raise InvalidInput(f"must be two or more of one kind: {' or '.join(_KINDS[problem])}.", field="records")
    if problem == "look-alike":
        await entities.save(library.expecting(marks), keep, merge=others)
        return 0

    async def work(uow: UnitOfWork) -> int:
        record_type = RECORD_TYPES[kind_of(keep)]
        kept, *rest = [
            uow.note(await lookup.require_live(uow.store, record_type, key, "records")) for key in (keep, *others)
        ]
        if any(record.project != kept.project for record in rest):
            raise InvalidInput("are of different projects, and each needs its own.", field="records")
        for record in rest:
            successor: dict[str, Any] = {"superseded_by": kept.id} if isinstance(record, Memory) else {}
            uow.mark(record, archived=True, **successor)
        return await inherit(uow, kept, rest, say_the_same=problem == "duplicate")

    return await library.expecting(marks).write(work)


async def reaffirm(library: Library, marks: Mapping[str, str]) -> None:
    """A memory that is dated after its file's deletion is given to copilots again."""
    await library.expecting(marks).write(partial(_mark, key=next(iter(marks)), archived=False))


async def _mark(uow: UnitOfWork, key: str, *, archived: bool) -> None:
    uow.mark(uow.note(await lookup.require_live(uow.store, Memory, key, "records")), archived=archived)
