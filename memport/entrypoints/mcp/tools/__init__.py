"""Every tool, in the order in which clients see them."""

from memport.entrypoints.commands import adrs, entities, episodes, memories, records, skills, transfer
from memport.entrypoints.commands.registry import Tool
from memport.entrypoints.mcp.tools import briefing

TOOLS: dict[str, type[Tool]] = {
    tool.tool_name: tool
    for module in (briefing, records, memories, episodes, entities, skills, adrs, transfer)
    for tool in vars(module).values()
    if isinstance(tool, type) and issubclass(tool, Tool) and "tool_name" in vars(tool)
}
