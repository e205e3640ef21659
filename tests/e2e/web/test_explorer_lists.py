"""What the explorer's lists find and show, and what its empty pages say, through the wire."""

import html
import json
import re
import shlex

import pytest

from memport.config.settings import Settings
from memport.entrypoints.web.explorer.connecting import setup_command
from tests.e2e.web.test_explorer import Explorer
from tests.support.daemon import Daemon, run
from tests.support.panel import SETTINGS, Panel


@pytest.fixture
def explorer(daemon, request):
    explorer = Explorer(daemon, f"lists-{request.node.name[5:45]}")
    with explorer.http:
        yield explorer


def words(response):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", response.text.partition("<main")[2])).split())


def test_an_id_finds_its_record_in_either_tab_whatever_became_of_it(explorer):
    gone = explorer.save("save_memory", content="Carts are kept", project="example.com/acme/shop")
    live = explorer.save("save_memory", content="Posts are cached", project="example.com/acme/blog")
    explorer.wire("update_memory", memory_id=live, content=f"Posts are stored, unlike {gone}")
    explorer.save("save_memory", content="Unrelated")
    explorer.wire("forget", id=gone)
    version = explorer.wire("get_record", id=live)["versions"][0]["id"]
    for tab in ("search", "archived"):
        for key, expected in [(gone, "kept fact archived"), (version, "cached fact earlier version"), (live, "stored")]:
            text = words(explorer.get(tab, q=f" {key.upper()} ", project="everywhere"))
            assert "With that id" in text and expected in text, (tab, key)
            assert not re.search("Unrelated|Nothing found|No close match", text)
    assert "Records that cite it 1 in all Posts are stored" in words(explorer.get("search", q=gone))


def test_a_page_and_the_command_show_the_date_that_matched(explorer, daemon):
    episode = explorer.save("save_episode", title="t", content="c", source="s", occurred_at="2024-03-05")
    explorer.save("save_memory", content="Invoices go out", source_episode_id=episode)
    for query in ({}, {"q": "invoices"}):
        page = explorer.get("search", kind="Memory", type="FACT", until="2024-03-31", **query)
        assert "2024-03-05, its episode's date" in words(page) and "<option selected>fact<" in page.text
    assert "2024-03-05" not in words(explorer.get("search", kind="memory"))
    listed = daemon.run("search", "--library-id", explorer.library, "--kinds", "memory", "--until", "2024-03-31")
    assert "2024-03-05 (episode)" in listed.stdout


def test_a_name_that_fits_several_entities_offers_each(explorer):
    for name in ("José", "Josè"):
        explorer.save("save_memory", content=f"About {name}", entity_refs=[name])
    both = words(explorer.get("search", entity="jose", kind="memory"))
    assert "Only: Josè · José" in both and "About José" in both and "About Josè" in both
    assert "Centre on: Josè · José" in words(explorer.get("graph", entity="jose"))
    explorer.save("save_entity", name="Jose")
    assert "Also spelt: Josè · José It has no relation" in words(explorer.get("graph", entity="jose"))


def test_every_empty_page_says_why_and_what_to_do(explorer):
    shop = "example.com/acme/shop"
    explorer.wire("forget", id=explorer.save("save_memory", content="Old", project=shop))
    for page, query, expected in [
        ("library", {}, "1 is archived, superseded or expired. Add more Connect your copilots"),
        ("library", {"project": shop}, "saves here when it works in this project"),
        ("library", {"project": "everywhere"}, "Nothing is stored here yet"),
        ("search", {}, "The overview says how to connect a copilot"),
        ("search", {"q": "old"}, "Nothing found. Show all · Look in archived records"),
        ("search", {"kind": "skill"}, "A skill is a procedure"),
        ("archived", {"kind": "adr"}, "No ADR here is archived"),
        ("adrs", {}, "mem-port import"),
        ("graph", {}, "mem-port save"),
    ]:
        assert expected in words(explorer.get(page, **query)), (page, query)


@pytest.mark.parametrize(
    ("given", "url", "flags"),
    [
        ({}, "http://localhost:8787", "--local"),
        ({"PORT": "9", "DATA_DIR": "/my data"}, "http://127.0.0.1:9", "--local --port 9 --data-dir '/my data'"),
        ({"DB_URL": "postgres://a:secret@db/m"}, "http://127.0.0.1:8787", "--url http://127.0.0.1:8787"),
        ({"HOST": "0.0.0.0", "DATA_DIR": "/data"}, "http://127.0.0.1:80", "--url http://127.0.0.1:80"),
        ({}, "http://127.0.0.1:9000", "--url http://127.0.0.1:9000"),
    ],
)
def test_the_connecting_command_names_this_daemon(given, url, flags):
    settings = Settings.load({f"MEM_PORT_{name}": one for name, one in (given | {"ENV_FILE": "/dev/null"}).items()})
    assert setup_command(settings, url, "it's").endswith(f"mem-port setup --library-id 'it'\"'\"'s' {flags}")


@pytest.mark.slow
def test_the_first_page_connects_a_copilot_as_printed(tmp_path):
    (tmp_path / "home/.cursor").mkdir(parents=True)
    with Daemon(tmp_path / "my data", library_id="work") as daemon:
        line = re.search(r"mem-port (setup .*?)Copy", words(daemon.get("/explore")))[1]
        home = {"HOME": tmp_path / "home", "PATH": "/usr/bin:/bin", "CLAUDE_CONFIG_DIR": None, "CODEX_HOME": None}
        done = run(tmp_path / "elsewhere", *shlex.split(line), "--yes", **home)
        assert done.returncode == 0 and "Cursor's connection works" in done.stdout, done.stderr
        entry = json.loads((tmp_path / "home/.cursor/mcp.json").read_text())["mcpServers"]["mem-port"]
        assert {daemon.url, "work"} <= set(entry["args"])


@pytest.mark.slow
def test_with_keys_an_empty_workspace_leads_to_connect_and_the_panels_searches_fold(tmp_path):
    with Daemon(tmp_path / "data", **SETTINGS) as team:
        panel = Panel(team)
        for name in ("first", "équipe"):
            panel.do("workspaces/add", name=name)
            panel.do("grants/set", user="root", workspace=name, level="read-only")
        page = Explorer(team, "équipe", panel.http, "/admin/explore").get("library")
        assert "mem-port" not in words(page)
        connect = panel.http.get(html.unescape(re.search(r'href="([^"]*)">Connect a copilot', page.text)[1]))
        assert "Connect a copilot to équipe" in words(connect)
        panel.do("users/add", user="José", level="read-only")
        for path, typed, found, other in [
            ("/admin", "EQUIPE", "équipe", "first"),
            ("/admin/users", "jose", "José", "root"),
            ("/admin/log", "JOSE", "José", "équipe"),
        ]:
            text = words(panel.http.get(path, params={"q": typed}))
            assert found in text and other not in text, path
