"""What the tools that search or list share."""

from typing import Any, Literal

from attrs import frozen

from memport.domain.services.search import semantic
from memport.domain.services.search.searching import search
from memport.entrypoints.commands.base.arguments import (
    ProjectName,
    Words,
    argument,
    lowest_score,
    page_offset,
    project_to_read,
)
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command
from memport.entrypoints.presenters import rows
from memport.entrypoints.presenters.notes import search_notes
from memport.entrypoints.presenters.results import Rows
from memport.ports import Filter


async def listed(call: Call, found: list[rows.Row], offset: int, notes: list[str] | None = None) -> Rows:
    """Finding nothing would hide a mistyped library, so a note says if there is none of that name."""
    missing = [] if found else await call.within(call.library.id).missing_libraries()
    return Rows(found, offset, notes=[*(one.note for one in missing), *(notes or ())])


@frozen(kw_only=True, slots=False)
class Search(Command[Rows]):
    query: Words = argument("A question, keywords or an identifier")
    limit: int = argument("", 10, bounds=(1, 100))
    offset: int = page_offset()
    min_score: float | None = lowest_score()
    mode: Literal["hybrid", "semantic"] = argument("semantic ranks by meaning alone", "hybrid")
    project: ProjectName | None = project_to_read()

    async def found(self, call: Call, kind: str, where: Filter, fields: str, later_fields: str) -> Rows:
        page: dict[str, Any] = {"limit": self.limit, "offset": self.offset, "min_score": self.min_score}
        where = await call.library.spellings.widened(kind, where)
        if self.mode == "semantic":
            found = await semantic.search(call.library, kind, where, self.query, **page)
        else:
            found = await search({call.library: {kind: [where]}}, [self.query], **page)
        shown = [
            rows.row(hit.record, fields)
            | {"score": hit.score}
            | rows.row(hit.record, f"{later_fields} project subject")
            for hit in found.hits
        ]
        return await listed(call, shown, self.offset, search_notes(found))
