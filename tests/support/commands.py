"""Sending commands by name, in this process."""

import json

from memport.entrypoints.cli.store.recovery import repair_lines
from memport.entrypoints.commands.base.call import Call, Caller
from memport.entrypoints.commands.dispatch import dispatch
from memport.entrypoints.presenters.results import to_json


async def send(memport, name, /, caller=None, **arguments):
    """As the machine's owner in the library `main`, unless `caller` says otherwise."""
    return await dispatch(
        Call(memport, Caller(**{"role": "owner", "library_id": "main"} | (caller or {}))), name, arguments
    )


async def operate(memport, name, /, **arguments):
    """The same, with the result as JSON values."""
    return json.loads(to_json(await send(memport, name, **arguments)))


async def repair_report(memport):
    """What `mem-port repair` prints."""
    return list(repair_lines(await send(memport, "repair")))
