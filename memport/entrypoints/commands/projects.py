"""Commands on projects as wholes."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from attrs import Factory, define, frozen

from memport.bootstrap import pairings
from memport.domain.model import projects, times
from memport.domain.model.errors import InvalidInput, NotFound, quoted
from memport.domain.model.lineages.lineage import Item
from memport.domain.model.projects import ALL, EVERYWHERE
from memport.domain.model.records import KINDS
from memport.domain.services.projects import markers, resolving, stops, summaries
from memport.domain.services.projects.moving import Moved
from memport.domain.services.projects.reorganising import Done, Reorganiser
from memport.entrypoints.commands.base.arguments import ProjectName, Reference, argument
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, command
from memport.entrypoints.commands.libraries import ending_syncs
from memport.entrypoints.jobs import sync_scopes
from memport.entrypoints.presenters.rows import Row
from memport.ports import Relation


@command("projects", writes=False)
class ListProjects(Command[list[Row]]):
    names: tuple[ProjectName, ...] = argument("Those that the caller's clones go by", ())

    async def run(self, call: Call) -> list[Row]:
        library = call.library
        renamings = await markers.renamings(await library.store(), self.names)
        found = await summaries.of_all(library)
        if (own := library.scope.home) and own not in (one.project for one in found):
            found.insert(-1, summaries.Summary(own, dict.fromkeys(KINDS, 0), 0, None))
        return [
            {
                "project": projects.label(one.project),
                **one.counts,
                "archived": one.archived,
                "updated_at": one.changed_at and times.display(one.changed_at),
                "is_current": one.project is not None and one.project == own,
                "former_names": sorted(old for old, renaming in renamings.items() if renaming.project == one.project),
            }
            for one in found
        ]


@frozen
class Renumbering:
    id: str
    title: str
    old: int
    new: int


@frozen
class Named:
    id: str
    name: str


@define(kw_only=True)
class Reorganised:
    # Each is a project's full name, or everywhere.
    source: str | None
    destination: str | None = None
    # By kind, archived ones too.
    counts: dict[str, int]
    dry_run: bool
    # A path or, on a shared daemon, a file's name in its backups.
    backup: str | None
    is_merge: bool = False
    renumbered: list[Renumbering] = Factory(list)
    # Skills that became a version of a later one of their name.
    displaced: list[Named] = Factory(list)
    # Entities that others use, and those of them that may still hold its words.
    shared_entities: int = 0
    doubtful_entities: list[Named] = Factory(list)
    # The peers whose syncs end, and those that will get the deletion.
    ended_syncs: list[str] = Factory(list)
    other_syncs: list[str] = Factory(list)


def _reorganised(call: Call, done: Done[Any], items: Sequence[Item], **fields: Any) -> Reorganised:
    counts = Counter(one.kind for one in items if not markers.is_bookkeeping(one))
    copy = done.safety_copy
    return Reorganised(
        counts={kind: counts[kind] for kind in (*KINDS, Relation.kind)},
        backup=Path(copy).name if copy and call.caller.remote_url else copy,
        **fields,
    )


def after_moving(call: Call, done: Done[Any], moved: Moved, **fields: Any) -> Reorganised:
    return _reorganised(
        call,
        done,
        moved.items,
        renumbered=[Renumbering(adr.id, adr.title, old, adr.number) for adr, old in moved.renumbered],
        displaced=[Named(skill.id, skill.name) for skill in moved.displaced],
        **fields,
    )


async def existing(call: Call, typed: str, field: str) -> str | None:
    """The project that is meant, where None is everywhere."""
    if typed == ALL:
        raise InvalidInput(f"cannot be {ALL!r}. Name one project.", field=field)
    return (
        None if typed == EVERYWHERE else await resolving.require([call.library], typed, call.library.scope.home, field)
    )


async def destination(call: Call, typed: str, field: str) -> str | None:
    """A full name can start a project. Any other that is unknown is taken for a slip."""
    try:
        return await existing(call, typed, field)
    except NotFound as miss:
        if projects.is_path(typed) or projects.is_commit(typed) or ("/" in typed and "." in typed.partition("/")[0]):
            return typed
        advice = "For a new one, give its full name, such as example.com/acme/shop."
        raise NotFound(f"{miss.message} {advice}", code=miss.code, field=field, **miss.facts) from None


async def _one_project(call: Call, typed: str, field: str, advice: str) -> str:
    """Not by a name that it has given up, which after a merge would take another project's records along."""
    if (project := await existing(call, typed, field)) is None:
        raise InvalidInput(f"must be a project, not {EVERYWHERE!r}. {advice}", field=field)
    if typed != project and await markers.renamings(await call.library.store(), [typed]):
        raise InvalidInput(
            f"{quoted(typed, projects.NAME_CHARS)} has become {quoted(project, projects.NAME_CHARS)}. "
            "If that is meant, name it.",
            field=field,
        )
    return project


@command("move_records", writes=True)
class MoveRecords(Command[Reorganised]):
    ids: tuple[Reference, ...] = argument("", ())
    source: ProjectName | None = argument("In place of ids: all of this project, or of everywhere", None)
    to: ProjectName = argument("")
    new: bool = argument("Takes `to` as it is typed, though it is unknown or was renamed", False)
    dry_run: bool = argument("", False)

    async def run(self, call: Call) -> Reorganised:
        if bool(self.ids) == bool(self.source):
            raise InvalidInput("Name either records by their ids, or the project to move all from.")
        reorganiser, source = Reorganiser(call.library, self.dry_run, call.progress), None
        project = projects.stored_name(self.to, "to") if self.new else await destination(call, self.to, "to")
        if self.source:
            source = await existing(call, self.source, "source")
            done = await reorganiser.move_all(source, project)
        else:
            done = await reorganiser.move(self.ids, project)
        names = {"source": self.source and projects.label(source), "destination": projects.label(project)}
        return after_moving(call, done, done.result, dry_run=self.dry_run, **names)


@command("rename_project", writes=True)
class RenameProject(Command[Reorganised]):
    old: ProjectName = argument("")
    new: ProjectName = argument("")
    dry_run: bool = argument("", False)

    async def run(self, call: Call) -> Reorganised:
        library, advice = call.library, "To move records there or from there, run: mem-port project move"
        old = await _one_project(call, self.old, "OLD", advice)
        if self.new in (ALL, EVERYWHERE):
            raise InvalidInput(f"cannot be {self.new!r}. {advice}", field="NEW")
        found = await resolving.find([library], self.new, library.scope.home, "NEW")
        # Its own ending, or a name that it had, is meant as typed.
        if (new := self.new if found in (None, old) else str(found)) == old:
            raise InvalidInput("is the name that it has already.", field="NEW")
        done = await Reorganiser(library, self.dry_run, call.progress).rename(old, new)
        fields = {"source": old, "destination": new, "is_merge": done.result.is_merge}
        return after_moving(call, done, done.result.moved, dry_run=self.dry_run, **fields)


@command("forget_project", writes=True)
class ForgetProject(Command[Reorganised]):
    name: ProjectName = argument("")
    dry_run: bool = argument("", False)

    async def run(self, call: Call) -> Reorganised:
        library, known = call.library, pairings(call.memport.settings)
        project = await self._project(call)
        syncs = await sync_scopes.pairings_of(known, library)
        ending = [one for one in syncs if syncs[one] == project]
        names = [project, *await markers.former_names(await library.store(), project)]
        async with nullcontext() if self.dry_run else ending_syncs(known, ending):
            done = await Reorganiser(library, self.dry_run, call.progress).forget(project)
        if not self.dry_run:
            await call.memport.usage.forget_projects(library.id, names)
        # Only the owner may learn the daemon's paths.
        peers = {one: one.peer if call.caller.role == "owner" else "a peer of the daemon" for one in syncs}
        return _reorganised(
            call,
            done,
            done.result.items,
            source=project,
            dry_run=self.dry_run,
            shared_entities=len(done.result.shared),
            doubtful_entities=[Named(one.id, one.name) for one in done.result.doubtful],
            ended_syncs=[peers[one] for one in ending],
            other_syncs=[peers[one] for one in syncs if syncs[one] is None],
        )

    async def _project(self, call: Call) -> str:
        """One that saved nothing can still be named by the usage log and by stops."""
        try:
            return await _one_project(call, self.name, "NAME", "To empty a library, run: mem-port library delete")
        except NotFound:
            if await stops.stopped_in(await call.library.store(), [self.name]):
                return self.name
            if logged := projects.meant_by(self.name, await call.memport.usage.projects(call.library.id), "NAME"):
                return logged
            raise
