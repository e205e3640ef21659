"""What a tool hook asks: the triggers in force, and then the rules that a call has matched."""

from attrs import frozen

from memport.adapters.copilots import trigger_copies
from memport.domain.model.names import short_digest
from memport.domain.services.briefing import rules
from memport.entrypoints.commands.base.arguments import Reference, argument
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, command
from memport.entrypoints.commands.base.telling import note_answer, told_of
from memport.entrypoints.presenters import rules_page
from memport.entrypoints.presenters.rules_page import RulesPage


@frozen
class Triggered:
    id: str
    # The same for the same words, so that a copy is no news and an edit is.
    mark: str
    applies_to: list[str]


@frozen
class Triggers:
    rules: list[Triggered]
    # Whether any change to them will delete the hook's copy.
    is_watched: bool


@command("triggers", writes=False)
class ListTriggers(Command[Triggers]):
    copy: str = argument("The name of the file in which the hook would keep them", "")

    async def run(self, call: Call) -> Triggers:
        settings, found = call.memport.settings, await rules.in_force(call.libraries)
        return Triggers(
            [Triggered(one.record.id, short_digest(one.excerpt), list(one.record.applies_to)) for one in found],
            # Other daemons can write to a database.
            settings.is_exclusive and trigger_copies.exists(settings.data_dir, self.copy),
        )


@command("rules", writes=False)
class GiveRules(Command[RulesPage]):
    ids: tuple[Reference, ...] = argument("")

    async def run(self, call: Call) -> RulesPage:
        libraries = [library.without_files(call.caller.loaded_files) for library in call.libraries]
        page = rules_page.fitted(found := await rules.to_give(libraries, self.ids), call.library)
        note_answer(
            call, told_of(found, page.ids, {one.key: "rule" for one in found if one.record.id in self.ids}, "newer")
        )
        return page
