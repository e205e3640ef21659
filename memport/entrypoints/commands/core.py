"""The tools that do more, or say less, on a core connection, where they stand in for those that it does not list."""

from contextlib import suppress

from attrs import evolve, fields

from memport.domain.model.errors import InvalidInput, NotFound, quoted
from memport.domain.model.records import is_id
from memport.domain.services.records import adrs, graph, history, skills
from memport.domain.services.records.history import RecordDetails
from memport.entrypoints.commands.base.arguments import argument, given_except
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import tool
from memport.entrypoints.commands.records import Forget, GetRecord, Recall, restore
from memport.entrypoints.commands.skills import SaveSkill, skill_saved
from memport.entrypoints.presenters import lean
from memport.entrypoints.presenters.results import Changed, Details, LeanRows, Rows
from memport.ports import Entity


@tool("recall", writes=False)
class CoreRecall(Recall):
    async def run(self, call: Call) -> Rows:
        is_list = not (self.query or self.queries)
        # One more row tells whether a list goes on.
        found, notes = await self.found(call, self.limit + is_list)
        missed = {one.query for one in found.search.answers if not one.is_close} if found.search else set()
        own, with_change = call.library, self.order == "changed"
        shown = [lean.recalled(one, own, missed, with_change=with_change) for one in found.results[: self.limit]]
        return LeanRows(shown, self.offset, self.max_chars, has_more=len(found.results) > self.limit, notes=notes)


@tool("get_record", writes=False)
class CoreGetRecord(GetRecord):
    """It takes a skill's name too, and gives an entity's relations."""

    async def run(self, call: Call) -> Details:
        details = await self._details(call)
        record, holder = details.record, call.within(details.library_id).library
        edges = await graph.own_edges(holder, record) if isinstance(record, Entity) else []
        whole = self.shown(details)
        return evolve(whole, row=lean.with_ties(whole.row, details, edges, call.library))

    async def _details(self, call: Call) -> RecordDetails:
        try:
            return await history.details(call.libraries, self.id)
        except (NotFound, InvalidInput):
            if is_id(self.id):
                raise
            for library in call.libraries:
                with suppress(NotFound):
                    return await history.details([library], (await skills.by_name(library, self.id, "id")).skill.id)
            if adrs.is_number(self.id):
                raise
        raise NotFound(
            f"{quoted(self.id)} is no record's id, and no active skill's name.",
            code="unknown_skill",
            field="id",
            name=self.id,
        )


@tool("save_skill", writes=True)
class CoreSaveSkill(SaveSkill):
    """A correction keeps the tags, source and mentions that it does not give, since a model is not shown them all."""

    async def run(self, call: Call) -> Changed:
        unset = [one.name for one in fields(SaveSkill) if getattr(self, one.name) == one.default]
        saved = await skills.save(call.library, given_except(self, "entity_refs", *unset), self.entity_refs or None)
        return await skill_saved(saved, call.library)


@tool("forget", writes=True, destructive=True)
class CoreForget(Forget):
    undo: bool = argument("Bring back an archived record, or a version", False)

    async def run(self, call: Call) -> Changed:
        if self.undo and self.hard:
            raise InvalidInput("cannot go with hard, which deletes for good. Give one of them.", field="undo")
        changed = await (restore(call.library, self.id) if self.undo else self.forgotten(call))
        return changed.advising("call forget with its id and undo: true.")
