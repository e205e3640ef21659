"""The pages that show what copilots were told, and which records they never were."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve
from starlette.responses import Response

from memport.domain.model.errors import InvalidInput
from memport.domain.model.records import is_id
from memport.domain.services.projects import stops
from memport.domain.services.reading.tables import records_by_id
from memport.domain.services.usage.conversations import Answer, Reader, as_they_are
from memport.domain.services.usage.never_given import never_given
from memport.entrypoints.presenters import told
from memport.entrypoints.web.explorer.pager import PAGE, Paging
from memport.entrypoints.web.explorer.request import ExplorerRequest, View
from memport.ports import Record

_CONVERSATIONS, _PREVIEWED = 10, 5
# What a form on these pages carries along, to come back to the same place.
_PLACE = ("conversation", "record", "offset")


def _reader(request: ExplorerRequest) -> Reader:
    user_id = None if request.user_name is None else request.values["me"].id
    return Reader(request.memport.usage, request.library, user_id)


def place_of(request: ExplorerRequest) -> dict[str, str]:
    return {name: request.query(name) for name in _PLACE}


async def told_page(request: ExplorerRequest, status: int = 200, problem: str | None = None) -> Response:
    library, place = request.library, place_of(request)
    key, record_id = place["conversation"], place["record"].strip()
    if record_id and not is_id(record_id):
        raise InvalidInput("must be a record's id, as its page shows it.", field="record")
    paging = Paging(request, "told", place, size=PAGE if key else _CONVERSATIONS)
    found, total = await _reader(request).conversations(
        paging.size, 0 if key else paging.offset, key=key, record_id=record_id
    )
    if key:
        answers, pager = paging.cut(found[0].answers if found else [])
        shown = [(one, answers) for one in found]
    else:
        shown, pager = [(one, _preview(one.answers)) for one in found], paging.pager(len(found), total)
    given = await as_they_are(library, [entry for _, own in shown for answer in own for entry in answer.entries])
    return request.page(
        "told",
        status,
        library=library.id,
        problem=problem,
        conversations=shown,
        given=given,
        pager=pager,
        place=place | {"record": record_id},
        narrowed_to=next(iter(await records_by_id(await library.store(), [record_id])), None),
        granted=request.grants,
        days=request.memport.usage.days,
        words=told,
    )


def _preview(answers: Sequence[Answer]) -> list[Answer]:
    """The latest, cut to a few records in all. Those that were only named show where there is nothing else."""
    shown, room = [], _PREVIEWED
    for answer in answers:
        if room > 0:
            entries = [one for one in answer.entries if one.reason != "subject"] or answer.entries
            shown.append(evolve(answer, entries=entries[:room]))
            room -= len(entries) or 1
    return shown


async def of_record(request: ExplorerRequest, record: Record) -> dict[str, Any]:
    """What last_given.html shows."""
    last = await _reader(request).last_use(record.id)
    stopped_in = sorted(set((await stops.present_names(await request.library.store(), [record])).values()))
    return {"last": last, "stopped_in": stopped_in, "days": request.memport.usage.days, "clients": told.CLIENTS}


async def never_given_list(request: ExplorerRequest, limit: int, offset: int = 0) -> dict[str, Any]:
    """What never_given_list.html shows."""
    found = await never_given(log := request.memport.usage, request.library, limit, offset)
    return {"found": found, "period": told.period(found, log.days)}


async def never_given_page(request: ExplorerRequest, status: int = 200, problem: str | None = None) -> Response:
    paging = Paging(request, "never-given", {})
    never = await never_given_list(request, paging.size, paging.offset)
    pager = paging.pager(len(never["found"].records), never["found"].total)
    return request.page("never_given", status, library=request.library.id, problem=problem, never=never, pager=pager)


VIEWS: dict[str, View] = {"/told": told_page, "/never-given": never_given_page}
