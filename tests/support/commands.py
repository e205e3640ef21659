"""Sending commands in this process, as the machine's owner."""

from memport.entrypoints.cli.recovery import repair_lines
from memport.entrypoints.commands import maintenance


async def operate(memport, name, /, **arguments):
    """The command's result, as JSON values."""
    defaults = {"backup": {"out": None}, "repair": {"backup": None}}.get(name, {})
    return await maintenance.OPERATIONS[name](memport, lambda *_: None, **defaults | arguments)


async def repair_report(memport):
    """What `mem-port repair` prints."""
    return list(repair_lines(await operate(memport, "repair")))
