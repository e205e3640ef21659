"""What a person does about what copilots are told."""

from attrs import frozen

from memport.domain.model import projects
from memport.domain.model.errors import InvalidInput
from memport.domain.services.projects import stops
from memport.domain.services.usage.never_given import never_given
from memport.entrypoints.commands.base.arguments import ProjectName, Reference, argument
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, command
from memport.entrypoints.presenters import rows, told
from memport.entrypoints.presenters.results import Changed
from memport.entrypoints.presenters.rows import Row

_TEXT_CHARS = 120


@command("stop_record", writes=True)
class StopRecord(Command[Changed]):
    id: Reference = argument("A record for everywhere")
    within: ProjectName = argument("A project's full name. It need have no record of its own")
    undo: bool = argument("", False)

    async def run(self, call: Call) -> Changed:
        if not (project := projects.stored_name(self.within, "within")):
            raise InvalidInput("must be one project. To stop a record in all, archive it.", field="within")
        record = await stops.set_stopped(call.library, self.id, project, is_stopped=not self.undo)
        return Changed(f"{'Resumed' if self.undo else 'Stopped'} {record.id} in {project}", record.id)


@frozen
class Unused:
    total: int
    # What the list stands for, or why it is empty.
    period: str
    records: list[Row]


@command("never_given", writes=False)
class ListNeverGiven(Command[Unused]):
    project: ProjectName | None = argument("", None)
    limit: int = argument("", 10, bounds=(1, 1_000))

    async def run(self, call: Call) -> Unused:
        library, log = call.library, call.memport.usage
        scope = projects.ProjectScope.only(library.scope.home) if library.scope.reads else library.scope
        found = await never_given(log, library.within(scope), self.limit)
        shown = [
            rows.row(one, "id project updated_at") | {"text": rows.one_line(one.heading or one.main_text, _TEXT_CHARS)}
            for one in found.records
        ]
        return Unused(found.total, told.period(found, log.days), shown)
