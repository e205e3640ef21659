"""With no keys, only the daemon's own system user gets in."""

import json
import os
import socket
import sys
from contextlib import contextmanager

import httpx2
import pytest

from memport.adapters.system import socket_owners
from tests.support.daemon import Daemon
from tests.support.hooks import in_time
from tests.support.parts import missing

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
ACCEPT = {"accept": "application/json, text/event-stream", "library-id": "owned"}
PROXIED = {"x-forwarded-for": "127.0.0.1"}


@contextmanager
def as_another_user():
    """A socket belongs to whoever makes it."""
    if sys.platform != "linux" or os.geteuid():
        missing("Another user's connection was left out: making one takes root, on Linux", "root")
    os.seteuid(65534)
    try:
        yield
    finally:
        os.seteuid(0)


@contextmanager
def strangers_client(daemon):
    with daemon.http(headers=ACCEPT) as http:
        http.get("/healthz", headers={"connection": "close"})
        with as_another_user():
            # This opens the connection that later calls use.
            assert http.get("/healthz").is_success
        yield http


def import_path(http, path):
    call = {"name": "import_library", "arguments": {"bundle_path": str(path)}}
    return http.post("/mcp", json=PING | {"method": "tools/call", "params": call}).json()["result"]


def test_another_user_is_refused_everywhere_and_told_how_to_share(daemon):
    with strangers_client(daemon) as http:
        routes = ["POST /mcp", "POST /client", "GET /export", "POST /sync/differences", "GET /explore", "GET /metrics"]
        for route in routes:
            answer = http.request(*route.split(), json=PING)
            assert (answer.status_code, "MEM_PORT_AUTH=required" in answer.text) == (403, True), route
    with daemon.http(headers=ACCEPT) as http:
        assert http.post("/mcp", json=PING).is_success


def test_with_keys_off_on_purpose_anyone_gets_in_and_only_the_owner_names_a_path(tmp_path):
    (tmp_path / "note.md").write_text("The owner's note")
    with Daemon(tmp_path / "data", auth="off", db_url="memory://") as daemon:
        with strangers_client(daemon) as http:
            assert http.post("/mcp", json=PING).is_success
            assert "but for its owner" in import_path(http, tmp_path / "note.md")["content"][0]["text"]
        with daemon.http(headers=ACCEPT) as http:
            assert import_path(http, tmp_path / "note.md")["structuredContent"]["created"]


def test_where_the_system_cannot_tell_the_data_directorys_token_lets_a_client_or_a_browser_in(daemon):
    token = (daemon.data_dir / "owner.token").read_text().strip()
    with daemon.http(headers=ACCEPT | PROXIED, follow_redirects=True) as http:
        for wrong in ({}, {"authorization": "Bearer wrong"}):
            refused = http.post("/mcp", json=PING, headers=wrong)
            assert (refused.status_code, "owner.token" in refused.text) == (403, True)
        assert http.post("/mcp", json=PING, headers={"authorization": f"Bearer {token}"}).is_success
        assert http.get("/explore", params={"token": "wrong"}).status_code == 403
        opened = http.get("/explore", params={"token": token})
        assert opened.is_success and token not in str(opened.url)


@pytest.mark.slow
def test_connect_and_hooks_use_the_token_where_it_is_needed(tmp_path):
    """The stand-in for WSL is a system that can tell nothing."""
    start = "import memport.adapters.system.socket_owners as o; o.whose = lambda *_: 'unknown'; import memport.__main__"
    command = [sys.executable, "-c", start]
    home = {"HOME": tmp_path, "CLAUDE_CONFIG_DIR": None}
    with Daemon(tmp_path / "data", command=command) as daemon:
        daemon.run("save", "--library-id", "main", "--type", "preference", "Use tabs")
        (tmp_path / ".claude.json").write_text("{}")
        assert (
            "is connected"
            in daemon.run("connect", "claude-code", "--library-id", "main", "--http", "--write", **home).stdout
        )
        event = json.dumps({"hook_event_name": "SessionStart", "session_id": "s"})
        briefed = in_time(lambda: daemon.run("hook", "claude-code", "--library-id", "main", stdin=event))
        assert "Use tabs" in briefed.stdout
    (entry,) = json.loads((tmp_path / ".claude.json").read_text())["mcpServers"].values()
    assert (tmp_path / ".claude.json").stat().st_mode & 0o077 == 0
    with Daemon(tmp_path / "data", command=command) as daemon:
        assert httpx2.post(
            f"{daemon.url}/mcp", json=PING, headers=ACCEPT | entry["headers"], trust_env=False
        ).is_success


@pytest.mark.parametrize("ask", [socket_owners.whose, socket_owners.by_process], ids=["this system", "as on Windows"])
def test_a_socket_is_ours_only_while_we_hold_it(ask):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = listener.getsockname()
        with socket.create_connection(server) as client:
            ends = client.getsockname(), server
            assert ask(*ends) == "owner"
        # The kernel gives a closed socket to root.
        assert ask(*ends) == ask(server, (server[0], 1)) == "unknown"


@pytest.mark.skipif(sys.platform != "linux", reason="These are Linux's means")
@pytest.mark.parametrize("ask", [socket_owners.asked_of_the_kernel, socket_owners.read_in_the_table])
@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_INET6], ids=["IPv4", "IPv4 on an IPv6 socket"])
def test_both_of_linuxs_means_find_the_clients_own_socket(ask, family):
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.socket(family) as client:
        host, port = listener.getsockname()
        client.connect((host if family == socket.AF_INET else f"::ffff:{host}", port))
        assert ask((host, client.getsockname()[1]), (host, port)) == (os.geteuid(), os.fstat(client.fileno()).st_ino)
