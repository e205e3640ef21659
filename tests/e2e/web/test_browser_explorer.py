"""The explorer and the results page, in Chromium."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from contract_tests.harness import open_harness
from tests.support.daemon import Daemon, ToolError
from tests.support.pages import MARKUP, click, outside_playwright, save, visit
from tests.support.parts import NODE_MODULES, SAMPLES, npm_program
from tests.support.skill_files import LIMITED, skill_text, write_skill


def fill_with_markup(wire):
    """Returns the ids of the records."""
    episode = wire("save_episode", title=MARKUP, content=MARKUP, source=MARKUP).split()[-1]
    memory = wire("save_memory", content=MARKUP, entity_refs=[MARKUP], source_episode_id=episode).split()[-1]
    wire(
        "update_memory",
        memory_id=memory,
        importance=1,
        subject=MARKUP,
        cues=[MARKUP * 6],
        applies_to=[f"path:{'x' * 200}"],
    )
    wire("save_skill", name=MARKUP, description=MARKUP, content=MARKUP, tags=[MARKUP])
    for older in (None, 1):
        wire("save_adr", title=MARKUP, context=MARKUP, decision=MARKUP, supersedes=older)
    wire("save_entity", name=MARKUP, entity_type=MARKUP, summary=MARKUP, attributes={MARKUP: [MARKUP]})
    wire("relate_entities", from_entity=MARKUP, to_entity=f"{MARKUP} 2", relation_type=MARKUP)
    return [row["id"] for row in wire("recall")]


def shown_id(page):
    return page.locator("dl code").last.inner_text()


def test_a_memory_is_added_edited_compared_superseded_restored_and_deleted_without_scripts(browser, daemon):
    wire = daemon.wire("by hand")
    wire("save_entity", name="db")
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        title = page.locator(".record-title")
        visit(page, daemon, "library", "by hand")
        click(page, "+ Add", "link")
        save(page, Content="We run Postgres 15", Mentions="db\nops")
        first = shown_id(page)
        click(page, "Edit", "link")
        wire("update_memory", memory_id=first, content="We run Postgres 14")
        save(page, Content="We run Postgres 16\nin production")
        expect(page.get_by_role("alert")).to_contain_text("out of date")
        assert wire("get_record", id=first)["content"] == "We run Postgres 14"
        save(page)
        assert wire("get_record", id=first)["content"] == "We run Postgres 16\nin production"
        click(page, "Compare versions", "link")
        expect(page.locator("del")).to_have_text("14")
        click(page, "Restore version 2")
        expect(page.locator(".prose")).to_have_text("We run Postgres 14")

        click(page, "Supersede", "link")
        save(page, Content="We run Postgres 17")
        click(page, "Archive")
        expect(title.locator("h2")).to_contain_text("archived")
        click(page, "Restore")
        click(page, "Archived", "link")
        click(page, "We run Postgres 14", "link")
        expect(title).to_have_text(re.compile(r"superseded\s+Superseded by We run Postgres 17"))
        click(page, "Delete for good", "link")
        expect(page.locator("main")).to_contain_text("Automatic backups keep the text until they expire")
        click(page, "Delete for good")
        expect(page.get_by_role("status")).to_contain_text("Deleted for good")
    with pytest.raises(ToolError, match="has no"):
        wire("get_record", id=first)


def test_an_adr_is_accepted_and_superseded_and_its_markdown_links_to_the_other(page, daemon):
    daemon.wire("decided")("save_adr", title="Use Kafka", context="c", decision="d")
    visit(page, daemon, "record", "decided", id=1)
    click(page, "Accept")
    expect(page.locator("h2 .tag")).to_have_text("accepted")
    click(page, "Supersede", "link")
    requested = []
    page.on("request", lambda request: requested.append(request.resource_type + request.url))
    expect(page.locator(".record-title")).to_contain_text("at once, even if the new one is only proposed")
    save(
        page,
        "Save and supersede ADR-0001",
        Title="Use an outbox",
        Context="See [the old one](0001-use-kafka.md) ![x](/plan.png)",
        Decision="|a|\n|-|\n|`b`|",
    )
    expect(page.locator(".prose td code")).to_have_text("b")
    assert not [url for url in requested if "plan.png" in url]
    click(page, "the old one", "link")
    expect(page.locator(".record-title")).to_have_text(re.compile(r"superseded\s+Superseded by ADR-0002 Use an outbox"))

    click(page, "ADR-0002 Use an outbox", "link")
    click(page, "Archive")
    click(page, "Let it stand again as accepted")
    expect(page.locator(".record-title h2")).to_have_text("ADR-0001 Use Kafka accepted")
    visit(page, daemon, "record", "decided", id=2)
    click(page, "Restore, and supersede ADR-0001")
    click(page, "Delete for good", "link")
    click(page, "Delete for good")
    expect(page.locator(".record-title h2")).to_have_text("ADR-0001 Use Kafka superseded")
    click(page, "Decisions", "link")
    click(page, "Let it stand again as accepted")
    expect(page.locator(".record-title h2")).to_have_text("ADR-0001 Use Kafka accepted")


def test_entities_are_related_merged_and_split_again(page, daemon):
    wire = daemon.wire("merging")
    wire("save_memory", content="It is slow", entity_refs=["Postgres", "pg"])
    visit(page, daemon, "record", "merging", id=wire("get_entity", name="pg")["id"])
    page.get_by_label("Relation", exact=True).fill("runs_on")
    page.get_by_label("Other entity").fill("Linux")
    click(page, "Relate")
    click(page, "Merge", "link")
    page.get_by_label("Merge into").fill("Postgre")
    click(page, "Preview")
    click(page, "Postgres", "link")
    click(page, "Merge")
    expect(page.locator(".rows").first).to_contain_text("Postgres runs_on Linux")
    page.locator(".rows").get_by_role("button", name="Archive").click()
    expect(page.locator(".rows .tag.archived")).to_be_visible()
    assert (wire("get_entity", name="pg")["name"], wire("get_entity", name="pg")["related_entities"]) == (
        "Postgres",
        [],
    )
    click(page, "pg", "link")
    click(page, "Undo the merge")
    expect(page.get_by_role("status")).to_contain_text("has its own mentions and relations back")
    assert wire("get_entity", name="pg")["name"] == "pg"


def test_saving_an_untouched_form_alters_nothing(page, daemon):
    wire, odd = daemon.wire("untouched"), "\n two\r\nlines\r\0 &amp; "
    wire("save_memory", content=odd, importance=1 / 3, expires_at="2999-01-01T10:11:12.5Z", entity_refs=[odd])
    wire("save_episode", title=odd, content=odd, source=odd, subject=odd, cues=[odd, odd])
    wire("save_skill", name=odd, description=odd, content=odd, tags=[odd, "a,b"])
    wire("save_adr", title=odd, context=odd, decision=odd, consequences="")
    wire("save_entity", name=odd, summary=odd, aliases=[f"{odd}2"], attributes={odd: [1.0, None]})
    for row in wire("recall"):
        visit(page, daemon, "edit", "untouched", id=row["id"])
        save(page)
        expect(page.get_by_role("status")).to_contain_text("Nothing differed")
    (memory,) = wire("recall", kinds="memory")
    visit(page, daemon, "edit", "untouched", id=memory["id"])
    save(page, Importance="1", Expires="")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    record = wire("get_record", id=memory["id"])
    assert (record["content"], record["importance"], record.get("expires_at")) == (odd, 1, None)


def test_filters_survive_searching_and_paging_both_ways(page, daemon):
    memories = [{"ref": str(n), "content": f"Chore {n}", "memory_type": ("task", "fact")[n >= 27]} for n in range(30)]
    bundle = {"formatVersion": 1, "entities": [], "edges": [], "episodes": [], "memories": memories}
    daemon.wire("filtered")("import_library", bundle=bundle)
    position = page.locator(".position")
    visit(page, daemon, "search", "filtered")
    page.get_by_text("Filters").click()
    page.get_by_label("Type").select_option("task")
    page.get_by_label("From").fill("2001-01-01")
    click(page, "Apply")
    click(page, "Next", "link")
    expect(position).to_have_text("26–27 of 27")
    click(page, "Previous", "link")
    expect(position).to_have_text("1–25 of 27")
    page.get_by_label("Search").fill("chore")
    click(page, "Search")
    click(page, "Next", "link")
    expect(position).to_have_text("26–27 among 27 records")
    expect(page.get_by_label("From")).to_have_value("2001-01-01")


def test_a_skill_is_copied_and_downloaded_as_one_text(page, daemon):
    skill = daemon.wire("copied")("save_skill", name="deploy", description="When", content="1. <Go>").split()[-1]
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, daemon, "record", "copied", id=skill)
    page.get_by_text("Copy as SKILL.md").click()
    click(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    with page.expect_download() as download:
        click(page, "Download SKILL.md", "link")
    expected = "---\nname: deploy\ndescription: When\n---\n\n1. <Go>\n"
    assert page.evaluate("navigator.clipboard.readText()") == download.value.path().read_text() == expected


def test_a_skills_keys_are_shown_edited_copied_and_downloaded(page, daemon, tmp_path):
    wire, typed = daemon.wire("keys"), f"{LIMITED}\nmetadata:\n  zip: '02134' # <b>"
    wire("import_library", bundle_path=str(write_skill(tmp_path, typed)))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, daemon, "record", "keys", id=wire("get_skill", name="deploy")["id"])
    keys = typed.split("\n", 2)[2]
    assert page.locator("#front-matter").inner_text() == keys
    click(page, "Edit", "link")
    expect(page.get_by_label("Front matter")).to_have_value(keys)
    save(page, **{"Front matter": f"{keys}\nname: other", "Subject": "releases"})
    expect(page.get_by_role("alert")).to_contain_text("must leave out name")
    save(page, **{"Front matter": keys.replace("Apache-2.0", "MIT")})
    page.get_by_text("Copy as SKILL.md").click()
    click(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    with page.expect_download() as download:
        click(page, "Download SKILL.md", "link")
    expected = skill_text(typed.replace("Apache-2.0", "MIT") + '\n# memport.subject: "releases"')
    assert page.evaluate("navigator.clipboard.readText()") == download.value.path().read_text() == expected


def test_markup_in_every_field_stays_text_and_no_page_is_wider_than_a_phone(page, daemon):
    library = f"</textarea>{MARKUP}"
    wire = daemon.wire(library)
    ids = fill_with_markup(wire)
    page.set_viewport_size({"width": 360, "height": 700})

    def check():
        found = page.evaluate("[document.querySelector('#bad, main img'), document.documentElement.scrollWidth]")
        assert found == [None, 360], page.url

    for kind in ("memory", "episode", "skill", "adr", "entity"):
        visit(page, daemon, "new", library, kind=kind)
        # First into every field, which some refuse, and then into those that take text.
        fill = """([text, skipped]) => document.querySelectorAll('.field :is(input, textarea)').forEach(
            (box) => box.value = skipped.includes(box.name) ? (box.name == 'importance' ? '1' : '') : text)"""
        for skipped in (
            [],
            ["importance", "expires_at", "occurred_at", "decided_at", "attributes", "applies_to", "front_matter"],
        ):
            page.evaluate(fill, [f"{library} {kind}" if kind != "entity" else f"{library} new", skipped])
            with page.expect_navigation():
                click(page, "Save")
            check()
        expect(page.locator(".prose").first).to_contain_text(library)
        ids.append(shown_id(page))
    memory, entity = (next(one for one in ids if one.startswith(kind)) for kind in ("memory", "entity"))
    wire("update_memory", memory_id=memory, content=library)
    wire("save_memory", content=MARKUP, expires_at="2020-01-01")
    everywhere = dict.fromkeys(("q", "type", "entity", "author", "since", "done"), MARKUP)
    for path, query in [
        *((path, query) for path in ("search", "archived", "graph") for query in ({}, everywhere)),
        *(("record", {"id": one}) for one in {one.partition(":")[0]: one for one in ids[:-5]}.values()),
        *((path, {"id": one}) for path in ("edit", "delete") for one in (memory, entity)),
        *((path, {"id": memory}) for path in ("library", "adrs", "compare")),
        *(("merge", {"id": entity, "into": name}) for name in (ids[-1], f"{MARKUP}?")),
        ("new", {"supersedes": memory}),
    ]:
        assert visit(page, daemon, path, library, **query).status in (200, 400, 404)
        assert page.locator("h1").inner_text() == library
        check()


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
        page.locator(".drawing text", has_text="e0").click()
        click(page, "Next", "link")
        expect(page.get_by_text("(31–60 of 4,999)")).to_be_visible()
        assert page.locator(".drawing a").count() == 31
        page.get_by_label("Entity", exact=True).fill("e4999")
        click(page, "Centre on it")
        expect(page.locator(".drawing a")).to_have_count(2)


@pytest.fixture(scope="module")
def host_script():
    command = [npm_program("esbuild", "The MCP Apps host"), "--bundle", NODE_MODULES.parent / "host.js"]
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


def test_the_results_page_renders_markdown_and_follows_links_through_the_host(page, daemon, host_script):
    wire = daemon.wire("rendered-markdown")
    wire("save_adr", title="Use Kafka", context="c", decision="d")
    context = "See [the old one](0001-use-kafka.md) ![x](/plan.png) <b>raw</b>"
    wire("save_adr", title="Outbox", context=context, decision="|a|\n|-|\n|`b`|")
    (resource,) = wire.request("resources/read", {"uri": "ui://mem-port/results.html"})["contents"]
    page.expose_function("callTool", lambda params: wire.request("tools/call", params))
    page.add_script_tag(content=host_script)
    result = wire.request("tools/call", {"name": "get_adr", "arguments": {"number": 2}})
    page.evaluate("([html, result]) => show(html, result, 'light', callTool)", [resource["text"], result])
    frame = page.frame_locator("iframe")
    expect(frame.locator("td code")).to_have_text("b")
    expect(frame.locator("dd").first).to_have_text("See the old one [image: x] <b>raw</b>")
    frame.get_by_role("link", name="the old one").click()
    expect(frame.locator("h1")).to_have_text("ADR-0001 Use Kafka")
    frame.get_by_role("link", name="Back").click()
    expect(frame.locator("h1")).to_have_text("ADR-0002 Outbox")


@pytest.mark.parametrize("width", [360, 1100])
def test_a_project_is_chosen_browsed_and_given_records_whatever_its_name(page, daemon, width):
    library, ending = f"projects {width}", "a-name-that-goes-on-" * 8 + '<img src=x id="bad">&'
    awkward, wire = f"example.com/שלום/{ending}", daemon.wire(library)
    wire("save_memory", content="Carts are kept for a week", entity_refs=["Globex"], project=awkward)
    wire("save_memory", content="Posts are cached", project="example.com/acme/blog")
    for fact in ("is hosted in Dublin", "needs two reviews", "has no comments"):
        wire("save_memory", content=f"acme/blog {fact}")

    def fits():
        return page.evaluate("document.documentElement.scrollWidth") <= width and not page.locator("#bad").count()

    page.set_viewport_size({"width": width, "height": 800})
    visit(page, daemon, "search", library, kind="memory")
    page.locator(".projects summary").click()
    assert fits()
    page.locator(".projects a", has_text=ending).click()
    expect(page.locator(".rows li")).to_have_text([re.compile("Carts are kept")])
    for tab in ("Overview", "Graph", "Tidy", "Records"):
        click(page, tab, "link")
        expect(page.locator(".projects summary")).to_contain_text(ending)
        assert fits()
    click(page, "+ Add", "link")
    assert fits()
    save(page, Content="Tills close at six")
    assert wire("get_record", id=shown_id(page))["project"] == awkward and fits()
    click(page, "Change", "link")
    page.get_by_label("Project", exact=True).select_option(label="blog")
    save(page)
    expect(page.get_by_role("status")).to_contain_text("Moved")

    visit(page, daemon, "tidy", library)
    click(page, "Move")
    click(page, "Move all 2")
    expect(page.get_by_role("status")).to_contain_text("Moved 2 records")
    assert wire("recall", project="everywhere") == [] and len(wire("recall", project="blog")) == 5
