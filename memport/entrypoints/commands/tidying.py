"""Commands that list what could be tidied, and fix one finding."""

import asyncio

from attrs import frozen

from memport.domain.model.errors import InvalidInput
from memport.domain.services.tidying import fixes
from memport.domain.services.tidying.findings import Problem
from memport.domain.services.tidying.survey import survey
from memport.entrypoints.commands.base.arguments import Name, Reference, argument
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, command
from memport.entrypoints.presenters.findings import DONE, HEADINGS, finding_row
from memport.entrypoints.presenters.rows import Row

USUALLY_LISTED, MOST_LISTED = 50, 1_000


@frozen
class TidyReport:
    findings: list[Row]
    totals: dict[str, int]
    looked_at: int
    total: int
    part: int
    parts: int
    notes: list[str]
    can_fix: bool


@command("tidy", writes=False)
class Tidy(Command[TidyReport]):
    part: int = argument("Which part of a large library. The first is the latest changed", 1, bounds=(1, 100_000))
    limit: int = argument("How many findings of each sort", USUALLY_LISTED, bounds=(1, MOST_LISTED))

    async def run(self, call: Call) -> TidyReport:
        found = await survey(call.library, part=self.part, limit=self.limit)
        if self.part > found.parts:
            raise InvalidInput(f"must be at most {found.parts} for this library.", field="part")
        return TidyReport(
            await asyncio.to_thread(lambda: list(map(finding_row, found.findings))),
            {problem: found.totals[problem] for problem in HEADINGS},
            found.looked_at,
            found.total,
            self.part,
            found.parts,
            list(found.notes),
            can_fix=not call.caller.read_only,
        )


@command("fix", writes=True)
class Fix(Command[str]):
    problem: Problem = argument("")
    keep: Reference = argument("The id of the record that stays")
    records: tuple[Name, ...] = argument("Each record of the finding, as ID@ETAG")

    async def run(self, call: Call) -> str:
        etags = {key: etag for key, _, etag in (one.partition("@") for one in self.records)}
        await fixes.apply(call.library, self.problem, self.keep, etags)
        return DONE[self.problem]
