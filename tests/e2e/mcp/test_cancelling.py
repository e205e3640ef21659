"""Giving up on a write: by hanging up, by MCP's notification, and with Ctrl-C."""

import asyncio
import json
import signal
import socket
import subprocess
import uuid
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from benchmarks import corpus
from tests.support.daemon import COMMAND, ToolError, environment, run
from tests.support.parts import wait_for

pytestmark = pytest.mark.slow

# Each takes the model seconds. A save waits for its entities' vectors, and an import for a text that is not too long.
LONG = " ".join(corpus.sentences(2_000))[:140_000]
SLOW_SAVE = {"content": "All of them", "entity_refs": corpus.sentences(500)}


def working(pid):
    """A function that returns once the process has done some more work."""
    process = psutil.Process(pid)
    before = process.cpu_times().user
    return lambda seconds=0.3: wait_for(lambda: process.cpu_times().user > before + seconds, "the work to begin")


def cancelled_calls(daemon, library):
    return sum(library in line and '"cancelled"' in line for line in daemon.log.splitlines())


@pytest.fixture
def library():
    return uuid.uuid4().hex


def test_a_save_whose_caller_hangs_up_and_tries_again_is_stored_once(daemon, library):
    call = {"name": "save_memory", "arguments": SLOW_SAVE}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}).encode()
    address, has_begun = daemon.url.removeprefix("http://"), working(daemon.process.pid)
    head = (
        f"POST /mcp HTTP/1.1\r\nhost: {address}\r\nlibrary-id: {library}\r\ncontent-type: application/json\r\n"
        f"accept: application/json, text/event-stream\r\ncontent-length: {len(body)}\r\n\r\n"
    )
    with socket.create_connection(address.split(":")) as connection:
        connection.sendall(head.encode() + body)
        has_begun()
    daemon.wire(library)("save_memory", **SLOW_SAVE)
    assert (len(daemon.wire(library)("recall", kinds=["memory"])), cancelled_calls(daemon, library)) == (1, 1)


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_save_that_an_mcp_client_cancels_and_tries_again_is_stored_once(daemon, library, mode):
    async with daemon.client(library, mode=mode) as client:
        has_begun = working(daemon.process.pid)
        saving = asyncio.create_task(client.call_tool("save_memory", SLOW_SAVE))
        await asyncio.to_thread(has_begun)
        saving.cancel()
        await asyncio.wait([saving])
        await client.call_tool("save_memory", SLOW_SAVE)
    assert (len(daemon.wire(library)("recall", kinds=["memory"])), cancelled_calls(daemon, library)) == (1, 1)


def test_a_notification_cancels_the_senders_call_and_nobody_elses(daemon, library):
    notification = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    has_begun = working(daemon.process.pid)
    with ThreadPoolExecutor(2) as pool, daemon.http() as http:
        mine, others = (
            pool.submit(daemon.wire(library, user_agent=name), "save_memory", **SLOW_SAVE) for name in ("mine", "other")
        )
        has_begun()
        headers = {"library-id": library, "user-agent": "mine", "accept": "application/json, text/event-stream"}
        assert http.post("/mcp", json=notification, headers=headers).status_code == 202
        with pytest.raises(ToolError, match="Nothing was changed"):
            mine.result()
        saved = others.result().split()[-1]
    assert [row["id"] for row in daemon.wire(library)("recall", kinds=["memory"])] == [saved]


@pytest.mark.parametrize("through_daemon", [True, False])
def test_ctrl_c_stops_an_overwrite(daemon, library, tmp_path, through_daemon):
    data_dir = daemon.data_dir if through_daemon else tmp_path / "data"
    rows = [{"ref": "long", "content": LONG}]
    bundle = tmp_path / "bundle.json"
    bundle.write_text(json.dumps({"formatVersion": 1, "entities": [], "episodes": [], "edges": [], "memories": rows}))
    run(data_dir, "save", "--library-id", library, "old")
    command = [*COMMAND, "import", "--library-id", library, "--in", bundle, "--mode", "overwrite"]
    with subprocess.Popen(command, env=environment(data_dir, port=0), stderr=subprocess.PIPE, text=True) as importing:
        # The copy is made before the embedding, which takes seconds.
        wait_for(lambda: list(data_dir.glob(f"backups/automatic/{library}/*.json")), "the import to begin")
        importing.send_signal(signal.SIGINT)
        assert (importing.stderr.read().splitlines()[-1], importing.wait()) == ("Stopped. Nothing was changed.", 130)
    if through_daemon:
        wait_for(lambda: cancelled_calls(daemon, library), "the daemon to stop")
    found = json.loads(run(data_dir, "search", "--library-id", library, "--json").stdout)
    assert [row["excerpt"] for row in found] == ["old"]
    assert not list(data_dir.glob(f"backups/automatic/{library}/*"))


def test_ctrl_c_after_the_commit_says_that_it_is_too_late(daemon, library, tmp_path):
    # Past 2,000 records, vectors follow the commit.
    bundle = corpus.write_memories(tmp_path / "bundle.json", 8_000)
    command = [*COMMAND, "import", "--library-id", library, "--in", bundle]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment(daemon.data_dir, port=0), **pipes) as importing:
        wait_for(lambda: daemon.wire(library)("recall", limit=1), "the commit")
        importing.send_signal(signal.SIGINT)
        counts, notes = importing.communicate()
    assert (importing.returncode, json.loads(counts)["created"], "too late to stop" in notes) == (0, 8_000, True)
