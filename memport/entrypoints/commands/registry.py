"""Every command by its name. Tools are in the order in which clients see them."""

from collections.abc import Mapping
from typing import Any

from memport.domain.model.errors import InvalidInput, quoted
from memport.entrypoints.commands import (
    accounts,
    adrs,
    briefing,
    capturing,
    describing,
    editing,
    entities,
    episodes,
    libraries,
    maintenance,
    memories,
    projects,
    records,
    rules,
    skills,
    sync,
    tidying,
    transfer,
)
from memport.entrypoints.commands.base.command import Command

Registry = Mapping[str, type[Command[Any]]]

_WITH_TOOLS = (briefing, records, memories, episodes, entities, skills, adrs, describing, transfer)

COMMANDS: Registry = {
    one.command_name: one
    for module in (*_WITH_TOOLS, capturing, editing, rules, tidying, sync, libraries, projects, maintenance, accounts)
    for one in vars(module).values()
    if isinstance(one, type) and "command_name" in vars(one) and issubclass(one, Command)
}
TOOLS: Registry = {name: one for name, one in COMMANDS.items() if one.is_tool}


def hidden_tool(name: str) -> InvalidInput:
    """A read-only connection is not shown the tools that write."""
    return InvalidInput(f"Unknown tool {quoted(name)}. This connection is read-only.", code="unknown_tool")
