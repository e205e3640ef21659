"""A request past a limit is refused in a way that its client can read."""

import asyncio
import json

import pytest

from memport.entrypoints.web.admission.guards import TooLarge, refuse_dense_values
from tests.support.daemon import ToolError

HEADERS = {"accept": "application/json, text/event-stream", "content-type": "application/json", "library-id": "large"}


def test_a_client_that_sends_its_whole_body_first_can_read_the_413(daemon):
    with pytest.raises(ToolError, match="over the limit of 64 MB"):
        daemon.wire("large")("save_memory", content="x" * 65 * 2**20)


@pytest.mark.parametrize("route", ["/mcp", "/client", "/import", "/sync/changes"])
def test_a_body_of_very_many_small_values_is_refused_unparsed(daemon, route):
    with daemon.http(headers=HEADERS) as http:
        answer = http.post(route, content=b'{"memories":[' + b"{}," * 10**6 + b"{}]}")
    assert (answer.status_code, "JSON values" in answer.text) == (413, True)


@pytest.mark.parametrize("text", ['{[,:"', '\\",{', "\\\\\\,[", "\\"])
def test_signs_inside_strings_are_no_values(text):
    asyncio.run(refuse_dense_values(json.dumps([text * 500_000, "{" * 500_000]).encode()))
    with pytest.raises(TooLarge):
        asyncio.run(refuse_dense_values(json.dumps([text * 99_999, *[[]] * 500_000]).encode()))
