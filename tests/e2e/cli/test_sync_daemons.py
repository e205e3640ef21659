"""The sync command on real daemons, engines and git clones."""

import json
import os
import signal
import stat
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx2
import pytest

from benchmarks import corpus
from memport.adapters.sync import wire
from memport.adapters.system.http import lines_of
from tests.support.daemon import COMMAND, Daemon, environment, run
from tests.support.machines import edit, file_of, files
from tests.support.panel import SETTINGS, Panel
from tests.support.parts import SAMPLES, free_port, wait_for


def sync(daemon, peer, *flags, library="main", status=0, **settings):
    done = daemon.run("sync", "--library-id", library, "--with", peer, *flags, **settings)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def content(daemon, library="main", key=None):
    headers = {"authorization": f"Bearer {key}"} if key else {}
    text = daemon.get("/export", params={"library-id": library}, headers=headers).text
    # Vectors do not pass through a folder, and an archived record gets none.
    bundle = json.loads(text, object_hook=lambda row: row | {"embedding": None})
    return {name: section for name, section in bundle.items() if name != "exportedAt"}


def authors(daemon, library="main", key=None):
    bundle = content(daemon, library, key)
    return {row["content"]: row.get("author") for row in (*bundle["memories"], *bundle["history"]["memories"])}


def remember(wire, text, **more):
    return wire("save_memory", content=text, **more).split()[2].rstrip(".,")


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("team") / "data", **SETTINGS) as running:
        yield running


@pytest.fixture(scope="module")
def keys(team):
    panel = Panel(team)
    panel.do("workspaces/add", name="crew")
    levels = {"ann": "read-write", "bob": "read-write", "guest": "read-only"}
    return {name: panel.member(name, crew=level) for name, level in levels.items()}


def test_a_laptop_syncs_with_a_team_server_under_its_key(daemon, team, keys):
    here, there = daemon.wire("crew"), team.wire("crew", keys["ann"])
    shared = remember(there, "The queue is RabbitMQ.")
    remember(here, "Deploys run on Friday.")
    assert sync(daemon, team.url, "--key", keys["guest"], library="crew").splitlines() == [
        "Pulled: 1 added.",
        "Pushed: nothing.",
        "The key is read-only, so what changed here stays here: 1.",
    ]
    for one, queue in ((there, "Kafka"), (here, "NATS")):
        one("update_memory", memory_id=shared, content=f"The queue is {queue}.")
        one("save_adr", title=f"Use {queue}", context="c", decision="d")
    planned = sync(daemon, f"{team.url}/mcp", "--dry-run", library="crew", api_key=keys["bob"])
    assert "Would push: 2 added, 1 changed.\n" in planned
    assert "  added    memory 'Deploys run on Friday.'" in planned
    assert len(authors(team, "crew", keys["ann"])) == 2
    report = sync(daemon, team.url, "--key", keys["bob"], library="crew")
    assert "Conflict: memory 'The queue is NATS.' was changed on both sides. This side's change stands" in report
    assert "Renumbered: adr 'ADR-0002 Use NATS' was ADR-0001" in report
    assert content(daemon, "crew") == content(team, "crew", keys["ann"])
    assert authors(daemon, "crew") == {
        "The queue is RabbitMQ.": "ann",
        "The queue is Kafka.": "ann",
        "The queue is NATS.": "bob",
        "Deploys run on Friday.": "bob",
    }
    assert there("search_memory", query="when do we deploy")[0]["content"] == "Deploys run on Friday."


@pytest.mark.slow
def test_a_kept_sync_goes_on_across_restarts_and_time_offline_until_it_is_stopped(tmp_path):
    with (
        Daemon(tmp_path / "server", port=free_port()) as server,
        Daemon(tmp_path / "laptop", sync_seconds=0.2) as laptop,
    ):
        remember(laptop.wire(), "Before.")
        assert "keeps them in step." in sync(laptop, server.url, "--keep", "--key", "mp_stored")
        (stored,) = [
            path for path in laptop.data_dir.rglob("*") if path.is_file() and b"mp_stored" in path.read_bytes()
        ]
        assert stat.S_IMODE(stored.stat().st_mode) == 0o600
        server.stop()
        remember(laptop.wire(), "While offline.")
        wait_for(lambda: "could not sync" in laptop.log, "a failed try")
        status = laptop.run("sync", "--status")
        assert (status.returncode, "Last success: 20" in status.stdout) == (1, True)
        assert f"Cannot reach {server.url}" in status.stdout
        assert "warn sync     'main' syncs with" in laptop.run("doctor").stdout
        laptop.stop(signal.SIGKILL)
        server.start()
        remember(server.wire(), "From the server.")
        laptop.start()
        wait_for(lambda: len(authors(server)) == len(authors(laptop)) == 3, "both to catch up")
        wait_for(lambda: laptop.run("sync", "--status").returncode == 0, "the trouble to clear")
        assert "Stopped syncing 'main'" in laptop.run("sync", "--stop").stdout
        assert not stored.exists()
        assert "mp_stored" not in laptop.log


class Impostor(BaseHTTPRequestHandler):
    """Stands in for a web server, a proxy or a later release, by the first part of the path."""

    ANSWERS = {  # noqa: RUF012
        "page": (200, b"<html>Welcome</html>"),
        "older": (404, b"Not Found"),
        "moved": (307, b""),
        "newer": (200, json.dumps({"protocol": wire.PROTOCOL + 1}).encode()),
    }

    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        status, body = self.ANSWERS[self.path.split("/")[1]]
        self.send_response(status)
        self.send_header("location", "/page/sync/differences")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def operate(daemon, peer, library, **job):
    return daemon.as_owner("sync", library_id=library, peer=peer, their_library_id=library, **job).json()


def test_a_wrong_address_or_key_is_a_clear_error_and_changes_nothing(daemon, team, keys):
    remember(daemon.wire("lonely"), "A fact.")
    before = content(daemon, "lonely")
    with HTTPServer(("127.0.0.1", 0), Impostor) as impostor:
        threading.Thread(target=impostor.serve_forever, args=(0.01,), daemon=True).start()
        base = f"http://127.0.0.1:{impostor.server_port}"
        for peer, key, words in [
            (f"http://127.0.0.1:{free_port()}", None, "Cannot reach"),
            (f"{base}/page", None, "no message of memport's sync"),
            (f"{base}/older", None, "answered 404. Is it the address of a memport daemon"),
            (f"{base}/moved", None, "answered 307"),
            (f"{base}/newer", None, "One side runs a newer memport"),
            (team.url, None, "refused: A valid key is required"),
            (team.url, "clé\n", "holds characters that no key has"),
            (team.url, keys["bob"], "refused: This key has no access to that workspace"),
        ]:
            assert words in operate(daemon, peer, "lonely", key=key)["error"]
        impostor.shutdown()
    assert content(daemon, "lonely") == before
    assert "lonely" not in daemon.run("sync", "--status").stdout


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--with", "desktop:8787"], "--with must be a folder, or a URL such as"),
        (["--with", "https://me:secret@desktop"], "--with must hold no password"),
        (["--with", "notes", "--key", "k"], "--key is only for a daemon"),
        (["--with", "no/such/notes"], "--with: there is no folder"),
    ],
)
def test_a_wrong_flag_is_named(daemon, tmp_path, flags, words):
    done = daemon.run("sync", "--library-id", "main", *flags, cwd=tmp_path)
    assert (done.returncode, words in done.stderr, list(tmp_path.iterdir())) == (1, True, []), done.stderr


ID = f"memory:{'a' * 20}"
ROW = {"ref": ID, "content": "c", "created_at": "2026-12-20", "updated_at": "2026-12-20"}
ENTRY = {"id": ID, "lineage": {"changed": 1}, "row": ROW}


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (ENTRY | {"id": "memory:../x"}, "is no id"),
        (ENTRY | {"id": f"memory:{'b' * 20}"}, "its id is malformed"),
        (ENTRY | {"row": ROW | {"importance": 9}}, "importance must be from 0 to 1"),
        (ENTRY | {"row": ROW | {"versionOfRef": f"adr:{'a' * 20}"}}, "version_of must be the id of a memory"),
        (ENTRY | {"row": ROW | {"colour": "red"}}, "newer memport: its sync has the field 'colour'"),
        (ENTRY | {"lineage": {"changed": 1, "colour": 1}}, "newer memport"),
        (ENTRY | {"lineage": {"changed": "soon"}}, "wrong changed"),
        (ENTRY | {"lineage": {"changed": 1, "life": 1}}, "both deleted and present"),
        (ENTRY | {"vectors": {"model": "m", "width": 1, "data": "AADAfw=="}}, "not numbers"),
    ],
)
def test_a_bad_push_is_refused_whole(daemon, entry, words):
    good = ENTRY | {"id": f"memory:{'c' * 20}", "row": ROW | {"ref": f"memory:{'c' * 20}"}}
    with daemon.http(params={"library-id": "pushed"}) as http:
        push = {"protocol": wire.PROTOCOL, "parcel": {"entries": [good, entry], "last_adr_number": 0}}
        answer = http.post("/sync/changes", json=push)
    assert (answer.status_code, words in answer.json()["error"]) == (400, True), answer.text
    assert content(daemon, "pushed")["memories"] == []


@pytest.mark.anyio
async def test_a_report_of_several_megabytes_arrives_whole():
    report = b"x" * 3_000_000

    async def blocks():
        for block in (b"{}\n{", b"}\n" + report[:5], report[5:] + b"\n"):
            yield block

    assert [line async for line in lines_of(httpx2.Response(200, content=blocks()))] == [b"{}", b"{}", report]


@pytest.mark.slow
def test_a_folder_syncs_with_no_daemon_and_says_what_it_left_alone(tmp_path):
    def command(*flags):
        return run(tmp_path / "data", "sync", "--library-id", "main", "--with", "notes", *flags, cwd=tmp_path)

    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "fact.md").write_text("The queue is Kafka.")
    (tmp_path / "notes" / "torn.md").write_text("<<<<<<< HEAD\n")
    done = command()
    assert (done.returncode, done.stdout.splitlines()[::2]) == (
        1,
        ["Pulled: 1 added.", "Left alone: torn.md has a conflict marker on line 1. Resolve it."],
    )
    (tmp_path / "notes" / "torn.md").unlink()
    (tmp_path / "notes" / "fact.md").rename(tmp_path / "notes" / ".fact.md.icloud")
    done = command()
    assert (done.returncode, done.stdout.splitlines()[::2]) == (
        0,
        ["Pulled: nothing.", "Waiting: fact.md is not downloaded yet."],
    )
    (tmp_path / "notes").rename(tmp_path / "unmounted")
    assert "notes is missing: 1 of its 1 records are gone. Nothing was changed. If they" in command().stderr


class Clone:
    def __init__(self, daemon, path, origin):
        self.daemon, self.path = daemon, path
        path.mkdir()
        self.git("clone", origin, ".")

    def git(self, *arguments):
        identity = {f"GIT_{role}_{part}": "test" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
        env = {"PATH": os.environ["PATH"], "HOME": str(self.path.parent), "GIT_CONFIG_NOSYSTEM": "1", **identity}
        done = subprocess.run(
            ["git", *map(str, arguments)], cwd=self.path, env=env, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr

    def commit(self):
        sync(self.daemon, self.path / "memory")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", "Memory")

    def share(self):
        """The manual's recipe. A git conflict fails it."""
        self.commit()
        self.git("pull", "--no-rebase", "--no-edit")
        self.commit()
        self.git("push")


def killed_in_mid_sync(daemon, victim, peer, has_begun):
    """Whether the sync was cut short, and not merely followed by the kill."""
    env = environment(daemon.data_dir, **daemon.settings)
    command = [*COMMAND, "sync", "--library-id", "main", "--with", str(peer)]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as running:
        wait_for(has_begun, "the sync to begin")
        victim.stop(signal.SIGKILL)
        _, errors = running.communicate()
    assert "Traceback" not in errors
    victim.start()
    return running.returncode == 1


@pytest.mark.slow
def test_three_engines_converge_through_git_and_each_other_despite_kills(tmp_path, postgres_url, hosted_url):
    prefix = f"s{os.getpid()}_"
    subprocess.run(["git", "init", "--quiet", "--bare", tmp_path / "origin"], check=True)
    with (
        Daemon(tmp_path / "embedded") as embedded,
        Daemon(tmp_path / "postgres", db_url=postgres_url, db_prefix=prefix) as postgres,
        Daemon(tmp_path / "hosted", db_url=hosted_url, db_prefix=prefix, port=free_port()) as hosted,
    ):
        for bundle in (SAMPLES / "team.memport.json", corpus.write_memories(tmp_path / "bundle.json", 400)):
            assert embedded.run("import", "--library-id", "main", "--in", bundle).returncode == 0
        secret, edited, by_hand = (remember(embedded.wire(), text) for text in ("hunter2", "Use npm.", "Use tabs."))
        one = Clone(embedded, tmp_path / "one", tmp_path / "origin")
        folder = one.path / "memory"
        assert killed_in_mid_sync(embedded, embedded, folder, lambda: any(folder.glob("memories/*.md")))
        one.commit()
        one.git("push")
        other = Clone(postgres, tmp_path / "other", tmp_path / "origin")
        other.commit()

        for number, clone in enumerate((one, other)):
            writing = clone.daemon.wire()
            remember(writing, f"Fact {number} about Valkey.", entity_refs=["Valkey"])
            writing("save_adr", title=f"Decision {number}", context="c", decision="d")
            writing("save_skill", name="release", description="d", content=f"Step {number}.")
        embedded.wire()("forget_memory", memory_id=secret, hard=True)
        embedded.wire()("update_memory", memory_id=edited, content="Use pnpm.")
        edit(file_of(other.path / "memory", by_hand), "Use tabs.", "Use spaces.")
        for clone in (one, other, one):
            clone.share()

        def is_asked_again():
            return hosted.log.count("sync_differences") > asked

        for victim in (hosted, postgres):
            asked = hosted.log.count("sync_differences")
            assert killed_in_mid_sync(postgres, victim, hosted.url, is_asked_again)
        remember(hosted.wire(), "From the server.")
        for daemon in (postgres, embedded, postgres):
            sync(daemon, hosted.url)
        for clone in (one, other, one):
            clone.share()

        assert content(embedded) == content(postgres) == content(hosted)
        assert files(one.path) == files(other.path)
        said = authors(hosted)
        assert {"Use npm.", "Use pnpm.", "Use tabs.", "Use spaces.", "From the server."} <= said.keys()
        assert len(said) > 400
        assert "hunter2" not in repr((said, files(one.path)))
        assert hosted.wire()("get_skill", name="release")["content"] == "Step 1."
        for daemon in (embedded, postgres, hosted):
            assert daemon.run("verify").returncode == 0


def test_a_peer_that_is_too_old_is_told_to_upgrade(daemon):
    question = {"protocol": wire.PROTOCOL - 1, "cursor": None, "marks": {}, "is_whole": True}
    with daemon.http(params={"library-id": "old-peer"}) as http:
        answer = http.post("/sync/differences", json=question)
    assert (answer.status_code, answer.json()["details"]["code"]) == (400, "older_peer")


@pytest.mark.slow
def test_one_project_syncs_with_a_daemon_through_a_renaming_until_it_is_forgotten(daemon, team, keys):
    def project(*words):
        done = daemon.run("project", *words, "--yes", "--library-id", "one")
        assert done.returncode == 0, done.stderr
        return done.stdout

    Panel(team).do("workspaces/add", name="one")
    key, shop = Panel(team).member("cy", one="read-write"), "example.com/acme/shop"
    here, there = daemon.wire("one"), team.wire("one", key)
    for one, side in ((here, "laptop"), (there, "server")):
        remember(one, f"Only the {side} has this.")
    remember(there, "The queue is NATS.", project=shop)
    flags = {"library": "one", "api_key": key}
    assert "no project 'typo'" in sync(daemon, team.url, "--project", "typo", status=1, **flags)
    assert sync(daemon, team.url, "--project", "shop", "--keep", **flags).splitlines()[:3] == [
        f"Syncing only the project '{shop}'.",
        "Pulled: 1 added.",
        "Pushed: nothing.",
    ]
    project("rename", "shop", "store")
    remember(here, "Deploys run on Friday.", project="store")
    sync(daemon, team.url, "--project", "store", library="one")
    sync(daemon, team.url, "--project", "store", "--stop", library="one")
    sync(daemon, team.url, "--project", "store", "--keep", **flags)
    assert {row["content"]: row.get("project") for row in content(team, "one", key)["memories"]} == {
        "Only the server has this.": None,
        "The queue is NATS.": shop,
        "Deploys run on Friday.": shop,
    }
    (line,) = daemon.run("sync", "--status", "--library-id", "one").stdout.splitlines()
    assert "in the background" in line and line.endswith("Only the project 'store'.")
    assert f"Its sync with {team.url}" in project("forget", "store")
    assert "Nothing is synced" in daemon.run("sync", "--status", "--library-id", "one").stdout
    assert (len(authors(team, "one", key)), list(authors(daemon, "one"))) == (3, ["Only the laptop has this."])
