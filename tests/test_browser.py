"""The panel, the explorer and the results page, in Chromium."""

import asyncio
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from contract_tests.harness import open_harness
from tests.support.daemon import Daemon, ToolError
from tests.support.panel import PASSWORD, SETTINGS, Panel
from tests.support.parts import SAMPLES

MARKUP = '<img src=x id="bad">\'"></title></svg>{{7*7}}'
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("team") / "data", **SETTINGS) as running:
        yield running


@pytest.fixture
def page(browser):
    """It fails the test on a script error, or on anything that the content security policy blocks."""
    page, problems = browser.new_page(), []
    page.on("dialog", lambda dialog: dialog.accept())
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: "Content Security" in message.text and problems.append(message.text))
    yield page
    page.close()
    assert problems == []


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def sign_in(page, team):
    page.goto(team.url)
    page.get_by_label("Name").fill("root")
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Sign in")


def sdk_call(team, key, tool, **arguments):
    async def call():
        async with team.client("payments", key) as client:
            return await client.call_tool(tool, arguments)

    return outside_playwright(call())


def outside_playwright(coroutine):
    """Playwright has this thread's event loop."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def test_from_signing_in_to_revoking_a_key(page, team):
    sign_in(page, team)
    page.get_by_label("Name").fill("payments")
    click(page, "Add workspace")
    click(page, "Users", "link")
    page.get_by_label("Name").fill("dev")
    click(page, "Add user")
    page.get_by_role("combobox", name="Workspace").select_option("payments")
    click(page, "Grant")
    click(page, "Issue key")
    key, user_page = page.locator("pre.key").inner_text(), f"{team.url}/admin/user?name=dev"
    expect(page.get_by_text("Last used never")).to_be_visible()
    assert not sdk_call(
        team, key, "save_memory", content="Refunds need two approvers", entity_refs=["Refunds", "Finance"]
    ).is_error

    click(page, "Explore", "link")
    click(page, "Grant yourself a workspace", "link")
    page.get_by_role("combobox", name="Workspace").select_option("payments")
    click(page, "Grant")
    click(page, "Explore", "link")
    click(page, "payments", "link")
    page.get_by_label("Search").fill("who approves?")
    click(page, "Search")
    click(page, "Refunds need two approvers", "link")
    expect(page.locator("dl")).to_contain_text("dev")
    click(page, "Graph", "link")
    page.locator(".wide text", has_text="Finance").click()
    expect(page.locator(".wide .focus")).to_contain_text("Finance")

    page.goto(user_page)
    assert key not in page.content() and "Last used never" not in page.content()
    click(page, "Make read-only")
    expect(page.get_by_role("button", name="Allow writing")).to_be_visible()
    assert sdk_call(team, key, "save_memory", content="x").is_error
    assert "two approvers" in sdk_call(team, key, "recall").content[0].text
    click(page, "Revoke key")
    expect(page.locator(".tag.revoked")).to_be_visible()
    with pytest.raises(ToolError, match="valid key"):
        team.wire("payments", key)("recall")


def fill_with_markup(wire):
    """Returns the ids of the records."""
    episode = wire("save_episode", title=MARKUP, content=MARKUP, source=MARKUP).split()[-1]
    memory = wire("save_memory", content=MARKUP, entity_refs=[MARKUP], source_episode_id=episode).split()[-1]
    wire("update_memory", memory_id=memory, importance=1)
    wire("save_skill", name=MARKUP, description=MARKUP, content=MARKUP, tags=[MARKUP])
    for older in (None, 1):
        wire("save_adr", title=MARKUP, context=MARKUP, decision=MARKUP, supersedes=older)
    wire("save_entity", name=MARKUP, entity_type=MARKUP, summary=MARKUP, attributes={MARKUP: [MARKUP]})
    wire("relate_entities", from_entity=MARKUP, to_entity=f"{MARKUP} 2", relation_type=MARKUP)
    return [row["id"] for row in wire("recall")]


def test_markup_shows_as_text_on_every_page(page, team):
    panel = Panel(team)
    panel.do("workspaces/add", name=MARKUP, description=MARKUP)
    panel.do("grants/set", user="root", workspace=MARKUP, level="read-only")
    ids = fill_with_markup(team.wire(MARKUP, panel.member(MARKUP, **{MARKUP: "read-write"})))
    sign_in(page, team)
    query = urlencode({"library": MARKUP, "name": MARKUP, "q": MARKUP})
    paths = [
        "",
        "/users",
        "/user",
        "/log",
        "/docs",
        "/explore",
        *(f"/explore/{name}" for name in ("library", "search", "adrs", "graph")),
    ]
    extras = [f"/explore/record?{query}&id={record}" for record in [*ids, MARKUP]] + [
        f"/explore/graph?{query}&{urlencode({'entity': MARKUP})}"
    ]
    for path in [f"{path}?{query}" for path in paths] + extras:
        assert page.goto(f"{team.url}/admin{path}").status in (200, 400)
        assert "<img src=x" in page.locator("main").text_content(), path
        assert page.locator("#bad").count() == 0, path


def test_the_graph_stays_a_readable_page_at_5000_entities(page, embedded_engine, tmp_path):
    engine = embedded_engine
    entities = [{"ref": str(n), "name": f"e{n}"} for n in range(5_000)]
    edges = [{"type": "relates_to", "fromRef": "0", "toRef": str(n), "relation_type": "has"} for n in range(1, 5_000)]
    bundle = {"formatVersion": 1, "entities": entities, "edges": edges, "episodes": [], "memories": []}

    async def fill():
        async with open_harness(engine) as opened:
            await opened.call("import_library", {"bundle": bundle}, "big")

    outside_playwright(fill())
    with Daemon(tmp_path / "data", db_url=engine.config.url, db_prefix=engine.config.prefix) as daemon:
        page.goto(f"{daemon.url}/explore/graph?library=big")
        page.locator(".wide text", has_text="e0").click()
        click(page, "Next entities", "link")
        expect(page.get_by_text("(31–60 of 4,999)")).to_be_visible()
        assert page.locator(".wide a").count() == 31
        page.get_by_label("Entity", exact=True).fill("e4999")
        click(page, "Centre on it")
        expect(page.locator(".wide a")).to_have_count(2)


@pytest.fixture(scope="module")
def host_script(node_modules):
    command = [node_modules / ".bin" / "esbuild", "--bundle", node_modules.parent / "host.js"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


RENDERED = {
    "recall": ({"query": "Kafka"}, "Replace Kafka with a Postgres outbox"),
    "get_record": ({"id": "memory:2tj5krtq7mfs1femwym3"}, "Incident: duplicate charges"),
    "search_memory": ({"query": "charged twice"}, "double-charged 37 customers"),
    "list_episodes": ({}, "Retro del viernes"),
    "get_entity": ({"name": "Stripe", "depth": 2}, "checkout-service (depends_on)"),
    "search_skills": ({"query": "release"}, "deploy-checkout"),
    "list_skills": ({"tag": "none"}, "No skills yet."),
    "get_skill": ({"name": "deploy-checkout"}, "starts a 5% canary"),
    "search_adrs": ({"query": "money"}, "ADR-0003 Store money"),
    "list_adrs": ({}, "superseded"),
    "get_adr": ({"number": 2}, "ADR-0004 Replace Kafka"),
}


def test_the_results_page_renders_every_tool_under_a_real_host(page, daemon, host_script):
    wire = daemon.wire("rendered")
    wire("import_library", bundle_path=str(SAMPLES / "team.memport.json"))
    declared = {
        tool["name"]: tool["_meta"]["ui"]["resourceUri"]
        for tool in wire.request("tools/list", {})["tools"]
        if "_meta" in tool
    }
    assert declared == dict.fromkeys(RENDERED, "ui://mem-port/results.html")
    (resource,) = wire.request("resources/read", {"uri": declared["recall"]})["contents"]
    assert resource["mimeType"] == "text/html;profile=mcp-app"
    page.add_script_tag(content=host_script)
    body = page.frame_locator("iframe").locator("body")

    def show(wire, tool, arguments):
        result = wire.request("tools/call", {"name": tool, "arguments": arguments})
        page.evaluate("([html, result]) => show(html, result, 'dark')", [resource["text"], result])
        return result

    for tool, (arguments, text) in RENDERED.items():
        view = show(wire, tool, arguments)["_meta"]["mem-port/view"]
        expect(body).to_contain_text(text)
        expect(body.locator("article" if view["kind"] == "list" else "dd")).to_have_count(
            len(view.get("items", view.get("sections")))
        )
    page.wait_for_function("document.querySelector('iframe').height > 300")
    expect(body).to_have_css("background-color", "rgb(22, 25, 29)")
    page.evaluate("bridge.setHostContext({theme: 'light'})")
    expect(body).to_have_css("background-color", "rgb(255, 255, 255)")

    marked = daemon.wire("marked")
    for tool, arguments in [
        ("recall", {}),
        ("get_skill", {"name": "<img src=x>"}),
        *(("get_record", {"id": one}) for one in fill_with_markup(marked)),
    ]:
        show(marked, tool, arguments)
        expect(body).to_contain_text("<img src=x")
        assert body.locator("img").count() == 0
    assert "_meta" not in show(daemon.wire("rendered", mcp_apps="off"), "list_adrs", {})
