"""What the tools that forget share."""

from typing import ClassVar

from attrs import frozen

from memport.domain.services.records import history
from memport.entrypoints.commands.base.arguments import argument
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Routed
from memport.entrypoints.presenters.restorations import stranded_rows
from memport.entrypoints.presenters.results import Changed
from memport.ports import Record


@frozen(kw_only=True, slots=False)
class Forgetting(Routed[Changed]):
    # None for any kind.
    kind: ClassVar[type[Record] | None] = None

    hard: bool = argument("Delete for good, with its versions", False, last=True)

    async def run(self, call: Call) -> Changed:
        return (await self.forgotten(call)).advising()

    async def forgotten(self, call: Call) -> Changed:
        field = str(self.id_argument)
        gone = await history.forget(call.library, getattr(self, field), hard=self.hard, field=field, kind=self.kind)
        holder_ids = None if gone.holder_ids is None else list(gone.holder_ids)
        text = f"{'Permanently deleted' if self.hard else 'Archived'} {gone.id}"
        return Changed(text, gone.id, holder_ids=holder_ids, stranded=stranded_rows(gone.stranded))
