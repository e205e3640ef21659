"""A long tool call's progress, from the daemon's route through the bridge."""

import json

import httpx2
import pytest
from starlette.responses import JSONResponse

from memport.config.settings import Settings
from memport.entrypoints.cli.setup import bridge
from memport.entrypoints.web.rpc import mcp_progress

pytestmark = pytest.mark.anyio

ANSWER = {"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": "two\nlines"}]}}


@pytest.mark.parametrize(
    ("params", "token"), [({"_meta": {"progressToken": 0}}, 0), ({"_meta": {"progressToken": {}}}, None), ({}, None)]
)
def test_only_a_token_asks_for_progress(params, token):
    assert mcp_progress.progress_token(json.dumps({"params": params}).encode()) == token


@pytest.mark.parametrize(("steps", "form"), [(0, "application/json"), (2, "text/event-stream")])
async def test_only_a_call_with_progress_is_answered_as_a_stream_which_the_bridge_passes_on(monkeypatch, steps, form):
    async def app(scope, receive, send):
        async def respond(send):
            for done in range(steps):
                stream.progress("Reading files", done, 9)
            await JSONResponse(ANSWER)(scope, receive, send)

        stream = mcp_progress.ProgressStream("t", send)
        await stream.answer(respond)

    monkeypatch.setattr(mcp_progress, "_FIRST_SECONDS", 0)
    monkeypatch.setattr(bridge, "_write", (written := []).append)
    relay = bridge.Bridge(Settings.defaults(), None, {})
    async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://daemon") as relay._client:
        assert (await relay._client.post("/mcp")).headers["content-type"] == form
        assert (await relay._exchange(b"", {})).json() == ANSWER
    assert [one["params"] for one in written] == [
        {"progressToken": "t", "progress": done + 1, "message": f"Reading files: {done} of 9"} for done in range(steps)
    ]
