"""Choosing a driver, starting on it, and what happens when its database misbehaves."""

import asyncio
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import EntryPoint

import pytest
from attrs import evolve

from contract_tests.engine import Engine
from contract_tests.harness import open_harness
from memport.adapters.storage import drivers
from memport.adapters.storage.postgres import schema as postgres_schema
from memport.adapters.storage.surreal import schema as surreal_schema
from memport.ports import Conflict, Misconfigured, Unavailable, upgrade
from tests.conftest import slow
from tests.support.daemon import Daemon, ToolError, run
from tests.support.parts import ROOT, SAMPLES, free_port, wait_for
from tests.support.proxy import CuttingProxy
from tests.support.stores import own_server, refusal
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio


async def test_a_url_that_no_driver_can_use_is_explained_without_its_password():
    assert "Use wss://" in await refusal("https://root:secret@127.0.0.1")
    assert "one of memory://, postgres://" in await refusal("mysql://root:secret@127.0.0.1")
    assert "one of memory://, postgres://" in await refusal("root:secret@127.0.0.1")
    assert "percent-encoded" in await refusal("postgres://root:se@secret@127.0.0.1/db")
    assert "percent-encoded" in await refusal("postgres://root:secret%zz@127.0.0.1/db")
    assert "MEM_PORT_DB_TOKEN" in await refusal("ws://127.0.0.1:1")
    for scheme in ("ws", "postgres"):
        assert "Cannot " in await refusal(f"{scheme}://root:secret@127.0.0.1:{free_port()}")


async def test_two_drivers_for_one_scheme_are_an_error(monkeypatch):
    claims = [EntryPoint("twice", f"{name}:connect", "memport.drivers") for name in ("one", "other")]
    monkeypatch.setattr(drivers, "installed", lambda: claims)
    assert "Two drivers claim twice://: one:connect and other:connect" in await refusal("twice://")


@pytest.mark.parametrize("other", [{"url": "memory://other"}, {"namespace": "other"}])
async def test_memory_stores_are_apart_by_url_and_by_namespace(other, tmp_path):
    config = Engine("memory://", tmp_path).config
    await (await drivers.connect(config)).create("main")
    assert await (await drivers.connect(config)).library_ids() == ["main"]
    assert await (await drivers.connect(evolve(config, **other))).library_ids() == []


async def test_an_upgrade_that_keeps_losing_to_a_rival_gives_up():
    class Contested:
        latest = 1

        async def version(self):
            return 0

        async def migrate(self, current, target):
            raise Conflict("Another connection migrated first.")

    with pytest.raises(Unavailable, match="Another replica is preparing the store"):
        await upgrade(Contested())


def test_a_missing_extra_says_what_to_install(tmp_path):
    without = [sys.executable, "-c", "import sys; sys.modules['psycopg'] = None; import memport.__main__"]
    done = run(tmp_path, "libraries", command=without, db_url="postgres://127.0.0.1:1/db")
    assert (done.returncode, f"{ROOT}[postgres]" in done.stderr) == (1, True)


async def test_replicas_can_start_together_on_an_empty_database(server_url, tmp_path):
    config = evolve(Engine(server_url, tmp_path).config, namespace=f"n{uuid.uuid4().hex[:8]}")
    providers = await asyncio.gather(*(drivers.connect(config) for _ in range(4)))
    await asyncio.gather(*(provider.create("main") for provider in providers))
    assert await providers[0].library_ids() == ["main"]
    await asyncio.gather(*(provider.close() for provider in providers))


def test_the_same_save_on_two_daemons_at_once_is_one_record(server_url, tmp_path):
    settings = {"db_url": server_url, "db_prefix": uuid.uuid4().hex[:8]}
    saves = {
        "save_memory": {"content": "Once"},
        "save_episode": {"title": "t", "content": "c", "source": "s"},
        "save_adr": {"title": "t", "context": "c", "decision": "d"},
        "save_skill": {"name": "n", "description": "d", "content": "c"},
    }
    with (
        Daemon(tmp_path / "a", **settings) as a,
        Daemon(tmp_path / "b", **settings) as b,
        ThreadPoolExecutor(6) as pool,
    ):
        for tool, arguments in saves.items():
            sent = [pool.submit(one.wire(), tool, **arguments) for one in (a, b) * 3]
            assert len({one.result() for one in sent}) == 1, tool


def test_two_daemons_see_each_others_changes_on_the_next_call(server_url, tmp_path):
    settings = {"db_url": server_url, "db_prefix": uuid.uuid4().hex[:8], "auth": "required"}
    with Daemon(tmp_path / "a", **settings) as first, Daemon(tmp_path / "b", **settings) as second:
        for command in ("add-workspace main", "add-user dev", "grant dev main", "issue-key dev"):
            key = first.run("admin", *command.split()).stdout.strip()
        one, two = first.wire(key=key), second.wire(key=key)

        def seen(wire):
            return [row["content"] for row in wire("search_memory", query="anything")]

        assert seen(two) == []
        memory = one("save_memory", content="saved").split()[-1]
        assert seen(two) == ["saved"]
        two("update_memory", memory_id=memory, content="edited")
        assert seen(one) == ["edited"]
        one("forget", id=memory, hard=True)
        assert seen(two) == []
        bundle = {
            "formatVersion": 1,
            "entities": [],
            "episodes": [],
            "edges": [],
            "memories": [{"ref": "m", "content": "imported"}],
        }
        two("save_memory", content="replaced")
        one("import_library", bundle=bundle, mode="overwrite")
        assert seen(two) == ["imported"]

        def save(number):
            (first, second)[number % 2].wire(key=key)(
                "save_adr", title=str(number), context="c", decision="d", entity_refs=["one"]
            )

        with ThreadPoolExecutor(24) as pool:
            list(pool.map(save, range(24)))
        assert [row["number"] for row in one("list_adrs", limit=50)] == list(range(24, 0, -1))
        assert len(two("recall", kinds=["entity"])) == 1

        first.run("admin", "grant", "dev", "main", "--read-only")
        with pytest.raises(ToolError, match="Unknown tool"):
            two("save_memory", content="x")
        first.run("admin", "revoke-key", key)
        with pytest.raises(ToolError, match="valid key"):
            two("list_adrs")


@pytest.mark.parametrize("lose", ["request", "answer"])
async def test_a_commit_whose_connection_is_cut_is_applied_exactly_once(server_url, tmp_path, lose):
    with CuttingProxy(server_url) as proxy:
        async with open_harness(Engine(proxy.url, tmp_path)) as opened:
            tools = Tools(opened)
            await tools.adr("before")
            proxy.lose = lose
            await tools.adr("cut", entity_refs=["e"])
            assert proxy.cuts == 1
            assert [(row["number"], row["title"]) for row in await tools("list_adrs")] == [(2, "cut"), (1, "before")]
            assert len(await tools.found("cut", "recall")) == 3


@pytest.mark.parametrize("engine_name", slow("hosted", "postgres"))
def test_a_database_that_is_down_or_paused_gives_clear_errors_and_the_daemon_recovers(engine_name, tmp_path):
    with own_server(engine_name, tmp_path) as server, Daemon(tmp_path / "data", db_url=server.url) as daemon:
        wire = daemon.wire()
        wire("save_memory", content="before")
        for fail, mend in ((server.stop, server.start), (server.pause, server.resume)):
            fail()
            with pytest.raises(
                ToolError, match=r"Cannot reach \w+ at .*127\.0\.0\.1|at 127\.0\.0\.1:\d+ does not answer"
            ):
                wire("save_memory", content="refused")
            assert (daemon.get("/readyz").status_code, daemon.get("/healthz").status_code) == (503, 200)
            mend()
            wait_for(lambda: daemon.get("/readyz").is_success, "the daemon to recover")
            wire("save_memory", content=f"after {fail.__name__}")
        assert [row["excerpt"] for row in wire("recall")] == ["after pause", "after stop", "before"]
        assert "secret" not in daemon.log


@pytest.mark.parametrize("store_url", ["embedded", *slow("hosted", "postgres")], indirect=True)
async def test_an_upgrade_saves_a_bundle_first_and_a_newer_store_is_refused_untouched(store_url, tmp_path, monkeypatch):
    engine = Engine(store_url, tmp_path)
    async with open_harness(engine, data_dir=tmp_path) as opened:
        memory = await Tools(opened).remember("kept")
    with monkeypatch.context() as later_release:
        later_release.setattr(
            surreal_schema, "LIBRARY_MIGRATIONS", [*surreal_schema.LIBRARY_MIGRATIONS, ["DEFINE TABLE later"]]
        )
        later_release.setattr(
            postgres_schema,
            "LIBRARY_MIGRATIONS",
            [*postgres_schema.LIBRARY_MIGRATIONS, "ALTER TABLE memory ADD later text"],
        )
        for _ in range(2):
            async with open_harness(engine, data_dir=tmp_path) as opened:
                assert await Tools(opened).found("kept") == [memory]
    (copy,) = tmp_path.glob("backups/automatic/main/*-before-upgrade.memport.json")
    assert '"content":"kept"' in copy.read_text()
    async with open_harness(engine, data_dir=tmp_path) as opened:
        assert (
            "schema version 9, and this memport knows up to 8"
            in (await Tools(opened).reply("save_memory", content="x")).text
        )
    monkeypatch.setattr(surreal_schema, "SYSTEM_MIGRATIONS", [])
    monkeypatch.setattr(postgres_schema, "SYSTEM_MIGRATIONS", [])
    with pytest.raises(Misconfigured, match="left untouched"):
        await drivers.connect(engine.config)


async def test_libraries_past_the_open_limit_are_closed_and_open_again(engine):
    async with open_harness(engine, db_max_sessions=2) as opened:
        libraries = [Tools(opened, str(number)) for number in range(5)]
        await asyncio.gather(*(library.adr(title) for title in "abc" for library in libraries))
        assert len(opened.memport.libraries._open) == 2
        assert [[row["number"] for row in await library("list_adrs")] for library in libraries] == [[3, 2, 1]] * 5


@pytest.mark.slow
async def test_calls_go_on_while_the_embedded_engine_is_reopened(embedded_engine, monkeypatch):
    engine = embedded_engine
    monkeypatch.setattr("memport.adapters.storage.surreal.growth.Growth.is_too_much", lambda _: True)
    async with open_harness(engine) as opened:
        tools = Tools(opened)
        # Every query reopens it, so these few already make for many compactions.
        done = await asyncio.gather(
            *(call for n in range(12) for call in (tools.remember(f"note {n}"), tools.found("note")))
        )
        assert set(await tools.found("note", limit=100)) == set(done[::2])
        assert list((engine.folder / "store" / "sstables").iterdir())


@pytest.mark.parametrize("server_url", slow("wss", "postgres"), indirect=True)
def test_migrate_copies_everything_exactly_and_refuses_a_used_target(server_url, tmp_path):
    data, prefix = tmp_path / "data", {"db_prefix": uuid.uuid4().hex[:8]}

    def command(*arguments, **settings):
        return run(data, *arguments, **prefix | settings)

    def exported(**settings):
        command("export", "--library-id", "team", "--out", tmp_path / "out.json", **settings)
        return (tmp_path / "out.json").read_text("utf-8").splitlines()[1:], command(
            "admin", "list", "--json", **settings
        ).stdout

    command("import", "--library-id", "team", "--in", SAMPLES / "team.memport.json")
    command("admin", "add-user", "dev")
    before = exported()
    migrate = ("migrate", "--from", "surrealkv://", "--to", server_url)
    assert "team: copied and verified 55 records" in command(*migrate).stdout
    assert exported(db_url=server_url) == exported() == before
    assert "The target is not empty" in command(*migrate, "--library-id", "team").stderr
    assert (
        "there is no store" in command("migrate", "--from", f"surrealkv://{tmp_path}/typo", "--to", server_url).stderr
    )
