"""What a hook sends of a conversation after each turn."""

from attrs import frozen

from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput
from memport.domain.model.records import is_id
from memport.domain.services.records.capturing import Captured, Outcome, capture
from memport.entrypoints.commands.base.arguments import Moment, Name, Reference, Text, argument, given_except
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, command


@frozen(kw_only=True)
class _Turn:
    id: Reference = argument("")
    turn: int = argument("", bounds=(2, limits.LARGEST_NUMBER))
    content: Text = argument("")
    occurred_at: Moment = argument("")


@command("capture", writes=True)
class Capture(Command[Outcome]):
    id: Reference = argument("")
    title: Name | None = argument("", None)
    content: Text | None = argument("Its first turn", None)
    source: Name = argument("")
    occurred_at: Moment = argument("")
    turns: tuple[_Turn, ...] = argument("Later ones, in order", ())
    turn_count: int | None = argument("If the whole transcript was read", None, bounds=(1, limits.LARGEST_NUMBER))
    was_captured: bool = argument("", False)

    async def run(self, call: Call) -> Outcome:
        if not all(is_id(key, "episode") for key in (self.id, *(one.id for one in self.turns))):
            raise InvalidInput("must be an episode's.", field="id")
        fields = given_except(self, "turns", "turn_count", "was_captured")
        sent = Captured(fields, list(map(given_except, self.turns)), self.turn_count, self.was_captured)
        return await capture(call.library, sent)
