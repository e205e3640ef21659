"""Commands that list what could be tidied, and fix or dismiss one finding."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Any

from attrs import Factory, frozen

from memport.domain.model.deleted_files import Fate, Named
from memport.domain.model.errors import InvalidInput
from memport.domain.model.projects import ALL, EVERYWHERE, ProjectScope
from memport.domain.services.library.library import Library
from memport.domain.services.projects.reorganising import Done, Reorganiser, move_records
from memport.domain.services.tidying import dismissals, fixes, homes
from memport.domain.services.tidying.findings import Problem
from memport.domain.services.tidying.survey import misplaced, named_files, survey
from memport.entrypoints.commands.base.arguments import Document, Name, ProjectName, Reference, argument
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, command
from memport.entrypoints.commands.projects import Reorganised, after_moving, existing
from memport.entrypoints.presenters.findings import BROUGHT_BACK, DISMISSED, HEADINGS, finding_row, fixed
from memport.entrypoints.presenters.rows import Row

USUALLY_LISTED, MOST_LISTED = 50, 1_000


@frozen
class Home:
    """All the records that are proposed for one project."""

    project: str
    count: int
    mark: str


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
    homes: list[Home] = Factory(list)
    # How many findings of this part were dismissed.
    dismissed: int = 0


def _part() -> Any:
    return argument("Which part of a large library. The first is the latest changed", 1, bounds=(1, 100_000))


async def _narrowed(call: Call, project: str | None) -> Library:
    if project in (None, ALL):
        return call.library
    return call.library.within(ProjectScope.only(await existing(call, str(project), "project")))


def _etags(records: Sequence[str]) -> dict[str, str]:
    return {key: etag for key, _, etag in (one.partition("@") for one in records)}


def _fates(deleted: dict[str, Any]) -> dict[str, Fate]:
    fates = {}
    for key, value in deleted.items():
        match value:
            case {"path": str(path), "deleted_at": str(at), "commit": str(commit)} if (at + commit).isprintable():
                fates[key] = Fate(path, at, commit[:64])
            case _:
                raise InvalidInput("must give each id a path, deleted_at and commit.", field="deleted")
    return fates


@command("named_files", writes=False)
class NamedFiles(Command[list[Named]]):
    """The files that the memories of one part name, for a client that knows git."""

    is_scoped = False

    project: ProjectName | None = argument("", None)
    part: int = _part()

    async def run(self, call: Call) -> list[Named]:
        return await named_files(await _narrowed(call, self.project), self.part)


@command("tidy", writes=False)
class Tidy(Command[TidyReport]):
    is_scoped = False

    project: ProjectName | None = argument("Only this one's records, and those that are proposed for it", None)
    part: int = _part()
    limit: int = argument("How many findings of each sort", USUALLY_LISTED, bounds=(1, MOST_LISTED))
    deleted: Document | None = argument("By a memory's id, the `Fate` of the deleted file that it is about", None)
    dismissed: bool = argument("Lists the findings that were dismissed, in place of the others", False)

    async def run(self, call: Call) -> TidyReport:
        library, deleted = await _narrowed(call, self.project), _fates(self.deleted or {})
        found = await survey(library, part=self.part, limit=self.limit, deleted=deleted, dismissed=self.dismissed)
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
            homes=[Home(project, len(own), homes.mark_of(own)) for project, own in found.homes.items()],
            dismissed=found.dismissed,
        )


@command("fix", writes=True)
class Fix(Command[str]):
    problem: Problem = argument("")
    keep: Reference = argument("The id of the record that stays")
    records: tuple[Name, ...] = argument("Each record of the finding, as ID@ETAG")

    async def run(self, call: Call) -> str:
        await dismissals.refuse_if_dismissed(call.library, self.problem, etags := _etags(self.records))
        return fixed(self.problem, await fixes.apply(call.library, self.problem, self.keep, etags))


@command("dismiss", writes=True)
class Dismiss(Command[str]):
    """Keeps a finding off the list until the words of its records change."""

    is_scoped = False

    problem: Problem = argument("")
    records: tuple[Name, ...] = argument("Each record of the finding, as ID@ETAG")
    undo: bool = argument("Lists it again", False)

    async def run(self, call: Call) -> str:
        await dismissals.note(call.library, self.problem, _etags(self.records), is_dismissed=not self.undo)
        return BROUGHT_BACK if self.undo else DISMISSED[self.problem]


@command("accept_home", writes=True)
class AcceptHome(Command[Reorganised]):
    """Moves one record, or all that are proposed for the project. Only the latter is backed up first."""

    is_scoped = False

    project: ProjectName = argument("")
    record: Name | None = argument("As ID@ETAG", None)
    mark: Name | None = argument("In its place: that of all the proposals, as they were shown", None)
    part: int = _part()

    async def run(self, call: Call) -> Reorganised:
        library, project = call.library, await existing(call, self.project, "project")
        if project is None or bool(self.record) == bool(self.mark):
            raise InvalidInput("Name a project, and either a record or the mark of its proposals.")
        if self.record:
            key, _, etag = self.record.partition("@")
            await dismissals.refuse_if_dismissed(library, "misplaced", [key])
            done = Done(
                await library.expecting({key: etag}).write(partial(move_records, ids=[key], project=project)), None
            )
        else:
            proposed = await misplaced(library.within(ProjectScope.only(project)), self.part, [])
            homes.require_same(proposed, str(self.mark))
            marks = homes.marks_of(proposed)
            done = await Reorganiser(library.expecting(marks), progress=call.progress).move(list(marks), project)
        return after_moving(call, done, done.result, source=EVERYWHERE, destination=project, dry_run=False)
