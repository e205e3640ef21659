"""The briefing as a tool."""

from attrs import frozen

from memport.entrypoints.commands.briefing import BriefingRequest
from memport.entrypoints.commands.calls import Call
from memport.entrypoints.commands.registry import Tool
from memport.entrypoints.presenters.replies import Reply


@frozen(kw_only=True)
class GetBriefing(BriefingRequest, Tool):
    """Call this first: standing preferences, important facts, open tasks, live decisions and recent episodes."""

    tool_name = "get_briefing"
    reads_only = True

    async def run(self, call: Call) -> Reply:
        return Reply((await self.execute(call)).text)
