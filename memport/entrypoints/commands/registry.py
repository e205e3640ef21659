"""Every command by its name. Tools are in the order in which clients see them."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

from memport.domain.model.errors import InvalidInput, quoted
from memport.entrypoints.commands import (
    accounts,
    adrs,
    briefing,
    capturing,
    core,
    describing,
    editing,
    entities,
    episodes,
    libraries,
    maintenance,
    memories,
    projects,
    records,
    research,
    rules,
    skills,
    sync,
    tidying,
    transfer,
    undoing,
    usage,
)
from memport.entrypoints.commands.base.command import Command

Registry = Mapping[str, type[Command[Any]]]

_WITH_TOOLS = (briefing, records, memories, episodes, entities, skills, adrs, describing, transfer, research)


def _declared_in(*modules: ModuleType) -> Registry:
    return {
        one.command_name: one
        for module in modules
        for one in vars(module).values()
        if isinstance(one, type) and "command_name" in vars(one) and issubclass(one, Command)
    }


COMMANDS = _declared_in(
    *_WITH_TOOLS, capturing, editing, undoing, rules, usage, tidying, sync, libraries, projects, maintenance, accounts
)
TOOLS: Registry = {name: one for name, one in COMMANDS.items() if one.is_tool}
RESEARCH_TOOLS = _declared_in(research)
# All that a core connection can call.
CORE_TOOLS: Registry = {**TOOLS, **_declared_in(core)}


def hidden_tool(name: str) -> InvalidInput:
    """A read-only connection is not shown the tools that write."""
    return InvalidInput(f"Unknown tool {quoted(name)}. This connection is read-only.", code="unknown_tool")
