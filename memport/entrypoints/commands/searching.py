"""What the three search tools share."""

from typing import Literal

from attrs import frozen

from memport.domain.services.search.searching import search
from memport.entrypoints.commands.arguments import Words, argument, lowest_score, page_offset
from memport.entrypoints.commands.calls import Call
from memport.entrypoints.commands.registry import ReadingTool
from memport.entrypoints.commands.requests import search_notes
from memport.entrypoints.presenters import rows
from memport.entrypoints.presenters.replies import Reply, listing
from memport.ports import Filter


@frozen(kw_only=True)
class SearchTool(ReadingTool):
    query: Words = argument("A question, keywords or an identifier")
    limit: int = argument("", 10, bounds=(1, 100))
    offset: int = page_offset()
    min_score: float | None = lowest_score()
    mode: Literal["hybrid", "semantic"] = argument("semantic ranks by meaning alone", "hybrid")

    async def found(self, call: Call, kind: str, where: Filter, fields: str, later_fields: str) -> Reply:
        found = await search(
            {call.library: {kind: [where]}},
            self.query,
            limit=self.limit,
            offset=self.offset,
            min_score=self.min_score,
            semantic=self.mode == "semantic",
        )
        shown = [
            rows.row(hit.record, fields) | {"score": hit.score} | rows.row(hit.record, later_fields)
            for hit in found.hits
        ]
        return listing(shown, call.caller.reply_chars, offset=self.offset, notes=search_notes(found))
