"""A client and a daemon of different versions. The daemon is a stand-in that gives one answer."""

import json

import httpx2
import pytest

from memport.domain.model.errors import InvalidInput, Unavailable
from memport.entrypoints.client import protocol
from memport.entrypoints.client.remote import DaemonClient
from memport.entrypoints.commands.memories import SaveMemory

pytestmark = pytest.mark.anyio

# As 1.1.0 answers any request that it does not know.
_MESSAGE = "The running daemon is of another version. Restart it."
FROM_1_1 = {
    "error": _MESSAGE,
    "details": {"class": "NotFound", "message": _MESSAGE, "code": "not_found", "field": None, "facts": {}},
}


async def save_at(status, answer, **arguments):
    """The result, and the request that was sent."""
    sent = []

    def daemon(request):
        sent.append(json.loads(request.content))
        return httpx2.Response(status, json=answer)

    async with httpx2.AsyncClient(base_url="http://127.0.0.1", transport=httpx2.MockTransport(daemon)) as http:
        return await DaemonClient(http).send(SaveMemory, content="x", **arguments), sent[0]


async def test_only_given_arguments_are_sent_and_a_newer_daemons_fields_are_ignored():
    answer = {"text": "Saved", "id": "memory:x", "from_a_later_version": 1}
    saved, sent = await save_at(200, answer, importance=None, keep_secrets=False)
    assert (saved.id, sent["arguments"]) == ("memory:x", {"content": "x"})


@pytest.mark.parametrize(
    ("status", "answer"),
    [
        (404, FROM_1_1),
        (400, protocol.dump_error(InvalidInput("Unknown tool.", code="unknown_tool"))),
        (400, protocol.dump_error(InvalidInput("No such.", code="unknown_argument", name="importance"))),
    ],
)
async def test_a_daemon_that_lacks_what_is_asked_is_to_be_restarted_or_upgraded(status, answer):
    with pytest.raises(Unavailable, match=r"The daemon is older.*restart.*upgrade"):
        await save_at(status, answer, importance=1)


async def test_a_mistyped_argument_is_not_blamed_on_the_daemon():
    answer = protocol.dump_error(InvalidInput("No such.", code="unknown_argument", name="importanse"))
    with pytest.raises(InvalidInput, match="No such"):
        await save_at(400, answer, importanse=1)


@pytest.mark.parametrize(
    ("request_", "advice"),
    [
        ({"method": "save", "arguments": {}}, "Upgrade memport on this machine"),
        ({"protocol": protocol.PROTOCOL - 1, "command": "recall", "arguments": {}}, "Upgrade memport on this machine"),
        ({"protocol": protocol.PROTOCOL + 1, "command": "recall", "arguments": {}}, "The daemon is older"),
    ],
)
def test_a_daemon_says_which_side_to_upgrade(request_, advice):
    with pytest.raises(Unavailable, match=advice):
        protocol.read_request(json.dumps(request_).encode())
