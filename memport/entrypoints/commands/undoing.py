"""The command that undoes what a page has just done."""

from memport.domain.model.errors import InvalidInput
from memport.domain.services.records import undoing
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, command


@command("undo", writes=True)
class Undo(Command[None]):
    """What it puts back is no argument, since a caller could then store any text under any author."""

    is_scoped = False

    async def run(self, call: Call) -> None:
        if call.reversal is None:
            raise InvalidInput("Only a page can undo its own change. Restore the record instead.")
        await undoing.undo(call.library, call.reversal)
