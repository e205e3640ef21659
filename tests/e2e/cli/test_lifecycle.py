"""status, stop and restart, and what happens to a daemon when another version comes."""

import itertools
import json
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

import psutil
import pytest

from memport.domain.model.release import VERSION
from tests.support import installations
from tests.support.daemon import COMMAND, Daemon, Wire, environment, run
from tests.support.hooks import in_time
from tests.support.parts import accepts, free_port, wait_for

slow = pytest.mark.slow


class Machine:
    def __init__(self, folder):
        self.data_dir, self.port = folder / "data", free_port()

    def run(self, *arguments, command=COMMAND, **settings):
        return run(self.data_dir, *arguments, command=command, port=self.port, PYTHONPATH=None, **settings)

    def status(self):
        return json.loads(self.run("status", "--json").stdout)

    @contextmanager
    def bridge(self, command=COMMAND, **settings):
        """Yields a function that saves through it, and returns the answer."""
        variables = environment(self.data_dir, port=self.port, PYTHONPATH=None, **settings)
        arguments = [*command, "stdio", "--library-id", "main"]
        with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=variables, cwd="/") as own:

            def save(content):
                params = {"name": "save_memory", "arguments": {"content": content}}
                own.stdin.write(
                    json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).encode()
                )
                own.stdin.write(b"\n")
                own.stdin.flush()
                return own.stdout.readline().decode()

            yield save

    def start_on_demand(self, command=COMMAND, **settings):
        with self.bridge(command, **settings) as save:
            assert "Saved memory" in save("Staging is wiped on Sundays.")
        return self.status()


@pytest.fixture
def machine(tmp_path):
    yield (own := Machine(tmp_path))
    assert own.run("stop").returncode == 0


@pytest.fixture(scope="module")
def newer(tmp_path_factory):
    return installations.renumbered(tmp_path_factory.mktemp("newer") / "env", "99.0.0")


def test_a_daemon_started_by_hand_is_shown_and_stopped_but_not_restarted(tmp_path):
    with Daemon(tmp_path / "data") as daemon:
        shown = daemon.run("status")
        assert shown.returncode == 0
        assert f"mem-port {VERSION} serves {daemon.url}/mcp" in shown.stdout
        assert f"Process {daemon.process.pid}, started by mem-port serve" in shown.stdout
        refused = daemon.run("restart")
        assert refused.returncode == 1 and "Restart it where it runs" in refused.stderr
        assert daemon.run("stop").stdout == "Stopped the daemon.\n"
        assert daemon.process.wait(60) == 0
    assert (daemon.run("status").returncode, daemon.run("stop").returncode) == (3, 0)


def test_stop_leaves_alone_a_process_that_got_a_dead_daemons_id(machine):
    machine.data_dir.mkdir()
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        left = {"url": f"http://127.0.0.1:{machine.port}", "pid": other.pid, "store": "", "operator_token": "x"}
        (machine.data_dir / "daemon.json").write_text(json.dumps(left))
        assert "No daemon runs" in machine.run("stop").stdout
        other.communicate(b"\n")
    assert other.returncode == 0


@slow
def test_restart_keeps_the_settings_takes_new_ones_and_loses_no_call(machine):
    first = machine.start_on_demand(timezone="Asia/Tokyo")
    answers, done = [], threading.Event()

    def keep_saving():
        with machine.bridge() as save:
            answers.extend(
                save(f"Fact {one}") for one in itertools.takewhile(lambda _: not done.is_set(), range(10**6))
            )

    (saving := threading.Thread(target=keep_saving)).start()
    try:
        wait_for(lambda: answers, "a save")
        for _ in range(3):
            assert "Restarted the daemon" in machine.run("restart", backup_hours=7).stdout
    finally:
        done.set()
        saving.join()
    assert [one for one in answers if "Saved memory" not in one] == []
    assert str(len(answers) + 1) in machine.run("libraries").stdout.split()
    now = machine.status()
    assert now["pid"] != first["pid"] and (now["url"], now["started_by"]) == (first["url"], "demand")
    variables = psutil.Process(now["pid"]).environ()
    assert (variables["MEM_PORT_TIMEZONE"], variables["MEM_PORT_BACKUP_HOURS"]) == ("Asia/Tokyo", "7.0")


@slow
def test_a_copilot_that_starts_while_the_daemon_stops_waits_for_it(machine):
    first = machine.start_on_demand()
    with ThreadPoolExecutor() as threads, Wire(f"{first['url']}/mcp", "main").begun("ping", {}) as finish:
        stopping = threads.submit(machine.run, "stop")
        wait_for(lambda: not accepts(machine.port), "the port to close")
        starting = threads.submit(machine.start_on_demand)
        assert not wait([starting], timeout=5).done
        finish()
        assert stopping.result().returncode == 0 and starting.result()["pid"] != first["pid"]


@slow
def test_serve_takes_over_from_a_daemon_that_was_started_on_demand(machine):
    machine.start_on_demand()
    with Daemon(machine.data_dir, port=machine.port) as daemon:
        assert machine.status()["started_by"] == "hand"
        assert len(daemon.wire()("recall")) == 1


@slow
def test_two_versions_do_not_take_turns(machine, newer):
    machine.start_on_demand(timezone="Asia/Tokyo")
    found = machine.run("search", "--library-id", "main", "--query", "staging", command=newer)
    assert "Sundays" in found.stdout, found.stderr
    replaced = machine.status()
    assert replaced["version"] == "99.0.0"
    assert psutil.Process(replaced["pid"]).environ()["MEM_PORT_TIMEZONE"] == "Asia/Tokyo"

    assert machine.start_on_demand() == replaced
    refused = machine.run("serve")
    assert refused.returncode == 1 and "A newer mem-port, 99.0.0" in refused.stderr
    machine.run("stop")
    assert machine.start_on_demand()["version"] == "99.0.0"


@slow
def test_an_older_daemon_that_someone_else_looks_after_is_left_with_advice(machine, newer):
    with Daemon(machine.data_dir, port=machine.port) as daemon:
        machine.start_on_demand(newer)
        assert daemon.process.poll() is None
        assert "Stop it where it runs" in machine.run("status", command=newer).stdout
        assert "Stop it where it runs" in machine.run("libraries", command=newer).stderr


@slow
def test_an_older_service_is_left_with_the_command_that_upgrades_it(machine, newer, tmp_path):
    """systemctl is a stand-in, which says that the service runs."""
    (tmp_path / "systemctl").write_text("#!/bin/sh\n")
    (tmp_path / "systemctl").chmod(0o755)
    systemd = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "XDG_CONFIG_HOME": tmp_path}
    machine.run("service", "install", **systemd)
    # Started afresh, since the system shows a fork with its parent's variables.
    with Daemon(machine.data_dir, port=machine.port, command=[*COMMAND]) as daemon:
        assert "run: mem-port service install" in machine.run("libraries", command=newer, **systemd).stderr
        assert "started as a service" in machine.run("status", **systemd).stdout
        assert daemon.process.poll() is None


@slow
def test_a_daemon_that_was_started_on_demand_does_not_outlive_its_program(machine, tmp_path):
    command = installations.renumbered(tmp_path / "env", VERSION)
    job = tmp_path / "env/code/memport/entrypoints/jobs/uninstalled.py"
    job.write_text(job.read_text().replace("_LOOKS = 30", "_LOOKS = 0.1"))
    machine.start_on_demand(command)
    shutil.rmtree(tmp_path / "env")
    wait_for(lambda: not (machine.data_dir / "daemon.json").exists(), "the daemon to stop")
    assert machine.start_on_demand()["running"]
    assert "Sundays" in machine.run("search", "--library-id", "main").stdout


@slow
def test_an_older_daemon_of_a_shared_database_is_left_with_advice(machine, newer, postgres_url):
    database = {"db_url": postgres_url, "db_namespace": f"lifecycle{machine.port}"}
    first = machine.start_on_demand(**database)
    assert machine.start_on_demand(newer, **database) == first
    assert "Upgrade all daemons of its database together" in machine.run("status", command=newer).stdout
    assert "mem-port 99.0.0 serves" in machine.run("restart", command=newer).stdout
    assert len(Wire(f"{first['url']}/mcp", "main")("recall")) == 1


@slow
def test_a_hook_replaces_the_daemon_of_the_last_release_and_a_call_under_way_is_answered(machine, tmp_path):
    old = machine.start_on_demand(installations.released(tmp_path / "old"))
    assert old["version"] == "1.1.0"
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "a", "prompt": "When is staging wiped?"})
    wire, body = Wire(f"{old['url']}/mcp", "main"), {"name": "save_memory", "arguments": {"content": "We use tabs."}}
    with wire.begun("tools/call", body) as finish:
        machine.run("hook", "claude-code", "--library-id", "main", stdin=event)
        wait_for(lambda: not _listens(old["pid"]) and accepts(machine.port), "the new daemon to take the port")
        assert "Saved memory" in finish()
    assert wait_for(lambda: machine.status()["version"], "an answer") == VERSION
    event = event.replace('"a"', '"b"')
    assert "Sundays" in in_time(lambda: machine.run("hook", "claude-code", "--library-id", "main", stdin=event)).stdout
    assert len(Wire(f"{old['url']}/mcp", "main")("recall")) == 2


def _listens(pid):
    return any(one.status == psutil.CONN_LISTEN for one in psutil.Process(pid).net_connections())
