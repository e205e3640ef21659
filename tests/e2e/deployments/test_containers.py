"""Our image, alone and in the Compose files, with real copilots as its clients."""

import json
import re
from contextlib import ExitStack
from functools import partial

import httpx2
import pytest
import yaml

from memport.domain.model.release import VERSION
from tests.support import images
from tests.support.copilots.programs import ClaudeCode, Codex
from tests.support.daemon import Wire, run
from tests.support.docker import (
    DEPLOYMENTS,
    Compose,
    docker,
    inspect,
    readiness,
    require_docker,
    unique_name,
    url_of,
    wait_until_healthy,
)
from tests.support.panel import PASSWORD, Panel
from tests.support.parts import ROOT, wait_for

pytestmark = pytest.mark.docker

FACT, QUESTION = "Staging is wiped on Sundays", "when is the test database reset?"
# As awkward as a password manager makes them.
PASSWORDS = {"DB_PASSWORD": "p@ss/w:rd#$1 %41'\"", "ADMIN_PASSWORD": PASSWORD}
each_database = pytest.mark.parametrize("database", ["postgres", "surrealdb"])


@pytest.fixture(scope="module", autouse=True)
def image():
    require_docker("Our image and Compose files were left out")
    with images.built(ROOT) as tag:
        yield tag


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The folder and the image of 1.1.0."""
    source = images.unpack_release(tmp_path_factory.mktemp("release"))
    with images.built(source) as tag:
        yield source, tag


@pytest.fixture
def volume():
    yield (name := unique_name())
    docker("volume", "rm", "--force", name)


@pytest.fixture
def start(volume):
    """Runs a container with a read-only root, and removes it before the volume."""
    with ExitStack() as containers:

        def start(*arguments):
            name = unique_name()
            containers.callback(docker, "rm", "--force", "--volumes", name)
            docker("run", "--detach", "--name", name, "--read-only", *arguments)
            return name

        yield start


class Site:
    def __init__(self, url):
        self.url = url

    def http(self):
        return httpx2.Client(base_url=self.url, trust_env=False, timeout=120)

    def wait_until_ready(self):
        """For 1.1.0, whose own health check would take half a minute to say."""
        wait_for(lambda: readiness(self.url) == 200, "the daemon to be ready", pause=0.5)

    def add_member(self):
        """An admin signs in to do it. Returns the member's key."""
        panel = Panel(self, "admin")
        panel.do("workspaces/add", name="team")
        return panel.member("dev", team="read-write")

    def save(self, key, text):
        Wire(f"{self.url}/mcp", "team", key)("save_memory", content=text)

    def recall(self, key):
        return [row["content"] for row in Wire(f"{self.url}/mcp", "team", key)("search_memory", query=QUESTION)]

    def version(self):
        return self.http().get("/healthz").json()["version"]


def log_of(container):
    return docker("logs", container).stderr.splitlines()


def stop_cleanly(container):
    docker("stop", container)
    assert inspect(container)["State"]["ExitCode"] == 0
    assert json.loads(log_of(container)[-1])["message"] == "Stopped"


def test_the_image_is_under_600_mb_and_holds_no_setting_of_its_build(image):
    described = inspect(image)
    assert described["Size"] < 600 * 10**6
    history = docker("history", "--no-trunc", image).stdout
    assert not re.search(r"PIP_CERT|SSL_CERT|PIP_INDEX|HF_", json.dumps(described["Config"]) + history)


def test_it_serves_with_no_network_no_root_and_a_read_only_root_file_system(image, start, volume):
    container = start("--network=none", f"--volume={volume}:/data", "--cap-drop=ALL", image)
    wait_until_healthy(container)
    inside = partial(docker, "exec", container)
    assert inside("id", "-u").stdout == "10001\n"
    inside("mem-port", "save", "--library-id=main", FACT)
    assert FACT in inside("mem-port", "search", "--library-id=main", QUESTION).stdout
    inside("mem-port", "export", "--library-id=main", "--out=/data/main.json")
    inside("mem-port", "import", "--library-id=copy", "--in=/data/main.json")
    assert "Backed up 2 libraries" in inside("mem-port", "backup").stdout
    stop_cleanly(container)
    complaints = [line["message"] for line in map(json.loads, log_of(container)) if line["level"] != "info"]
    assert complaints == [
        "There is no admin. Set MEM_PORT_ADMIN_PASSWORD, or run: mem-port admin add-user NAME --admin --data-dir /data"
    ]


def test_the_embedded_store_of_the_last_release_opens_from_its_volume(image, release, start, volume):
    flags = f"--volume={volume}:/data", "--publish=127.0.0.1::8787", f"--env=MEM_PORT_ADMIN_PASSWORD={PASSWORD}"
    old = start(*flags, release[1])
    site = Site(url_of(old))
    site.wait_until_ready()
    site.save(key := site.add_member(), FACT)
    assert site.version() == "1.1.0"
    docker("stop", old)
    wait_until_healthy(new := start(*flags, image))
    site = Site(url_of(new))
    assert (site.version(), site.recall(key)) == (VERSION, [FACT])
    stop_cleanly(new)


def test_it_can_be_stopped_before_it_serves(image, start):
    # A command that waits for its input stands in for a slow start.
    container = start("--interactive", "--network=none", image, "save", "--library-id=main", "-")

    def has_stopped():
        docker("kill", "--signal=TERM", container, check=False)
        return not inspect(container)["State"]["Running"]

    wait_for(has_stopped, "SIGTERM to end it", 30, pause=0.2)
    assert inspect(container)["State"]["ExitCode"] == 143


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--volume={}:/data:ro", "Cannot use /data/store: Read-only file system. Make it writable"),
        ("--volume={}:/data --user=1234", "Cannot use /data/store: Permission denied. Make it writable"),
        ("--env=MEM_PORT_ADMIN_PASSWORD=short", "MEM_PORT_ADMIN_PASSWORD must have from 8 to"),
        ("--env=MEM_PORT_DB_URL=ws://127.0.0.1", "Hosted SurrealDB needs MEM_PORT_DB_USER and MEM_PORT_DB_PASS"),
    ],
)
def test_a_start_that_cannot_work_ends_with_one_line(image, start, volume, flags, cause):
    container = start("--network=none", *flags.format(volume).split(), image)
    assert docker("wait", container).stdout == "1\n"
    (line,) = log_of(container)
    assert line.startswith(f"mem-port: {cause}")


@each_database
@pytest.mark.parametrize("name", PASSWORDS)
def test_compose_names_a_missing_password_in_one_line(database, name):
    refused = Compose(DEPLOYMENTS / f"compose.{database}.yaml", **PASSWORDS | {name: ""})("create", check=False)
    (line,) = refused.stderr.splitlines()
    assert refused.returncode and line.endswith(f"Set {name}")


@each_database
def test_in_compose_claude_code_saves_and_after_down_and_up_codex_recalls(database, tmp_path):
    claude, codex = ClaudeCode(tmp_path / "claude"), Codex(tmp_path / "codex")

    def save():
        assert "Saved memory" in (yield "save_memory", {"content": FACT})

    def recall():
        (found,) = codex.json_in((yield "recall", {"query": QUESTION}))
        assert (found["excerpt"], found["author"]) == (FACT, "dev")

    with Compose(DEPLOYMENTS / f"compose.{database}.yaml", **PASSWORDS) as compose:
        compose.up()
        site = Site(compose.url)
        assert site.http().post("/mcp", headers={"library-id": "team"}, json={}).status_code == 401
        flags = f"--url={site.url}", "--library-id=team", f"--key={site.add_member()}"
        for copilot in (claude, codex):
            copilot.connect(partial(run, tmp_path / "data"), *flags)
        claude.follow(save())
        stop_cleanly(compose.container("memport"))
        compose("down")
        compose.up()
        codex.follow(recall())


@each_database
def test_in_compose_what_the_last_release_stored_outlives_the_upgrade(database, release):
    source, old_image = release
    old_file, new_file = (folder / "deployments" / f"compose.{database}.yaml" for folder in (source, ROOT))
    with Compose(new_file, **PASSWORDS) as compose:
        # Its file as it was, but for the images, the port, and a volume of logs that would be left behind.
        old, new = yaml.safe_load(old_file.read_text()), yaml.safe_load(compose("config").stdout)
        for service in old["services"].values():
            service["image"] = old_image if service.pop("build", None) else new["services"]["database"]["image"]
        old["services"]["memport"]["ports"] = new["services"]["memport"]["ports"]
        old["services"]["database"]["tmpfs"] = new["services"]["database"].get("tmpfs", [])
        old_file.write_text(yaml.safe_dump(old))
        compose.files, site = [old_file], Site(compose.url)
        compose("up", "--detach")
        site.wait_until_ready()
        site.save(key := site.add_member(), FACT)
        backup = re.search(r"/data/\S+\.zip", compose("exec", "-T", "memport", "mem-port", "backup").stdout)[0]
        assert site.version() == "1.1.0"

        compose.files = [new_file]
        compose.up()
        site.save(key, "Lunch is at noon")
        assert (site.version(), site.recall(key)) == (VERSION, [FACT, "Lunch is at noon"])
        compose("exec", "-T", "memport", "test", "-s", backup)
        Panel(site, "admin")


def test_on_a_database_server_an_unwritable_volume_or_a_missing_password_gets_one_line(image, start, volume):
    with Compose(DEPLOYMENTS / "compose.postgres.yaml", **PASSWORDS) as compose:
        compose("up", "--wait", "database")
        flags = f"--network={compose.name}_default", "--env=MEM_PORT_DB_URL=postgres://memport@database/memport"
        docker("wait", refused := start(*flags, image))
        (line,) = log_of(refused)
        assert "Set MEM_PORT_DB_PASS" in line

        serving = start(*flags, f"--env=MEM_PORT_DB_PASS={PASSWORDS['DB_PASSWORD']}", f"-v{volume}:/data:ro", image)
        wait_until_healthy(serving)
        stop_cleanly(serving)
        (error,) = [line["message"] for line in map(json.loads, log_of(serving)) if line["level"] == "error"]
        assert error.startswith("Cannot write in /data/backups, so no backup will be made.")
