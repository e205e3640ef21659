"""From the real hook and bridge to the page that shows what they gave, in Chromium."""

import json
import re
import time
from functools import partial

import pytest
from attrs import evolve
from playwright.sync_api import expect

from contract_tests.harness import WordHashes
from memport.bootstrap import assemble
from memport.config.settings import Settings
from memport.domain.model.usage import Listener
from tests.e2e.hooks.test_hooks import FACT, PROMPT, Hook
from tests.support.clock import Clock
from tests.support.commands import send
from tests.support.daemon import Daemon
from tests.support.explorer import Explorer
from tests.support.pages import MARKUP, click, outside_playwright
from tests.support.panel import SETTINGS, Panel
from tests.support.repositories import repository

SHOP = "example.com/acme/shop"
TABS, SEEDS = f"Indent with tabs {MARKUP}", "Fixtures hold no real names"


def test_a_person_sees_why_each_record_was_given_and_stops_moves_or_corrects_it(page, tmp_path):
    shop = repository(tmp_path / "shop", f"https://{SHOP}", {"db/a.sql": ""})
    with Daemon(tmp_path / "data") as daemon:
        run = partial(daemon.run, cwd=shop, HOME=tmp_path, CLAUDE_CONFIG_DIR=None, CLAUDE_PROJECT_DIR=None)
        wire, hook = daemon.wire(project=SHOP), partial(Hook(run, "main").raw, cwd=str(shop))
        wire("save_memory", content=TABS, memory_type="preference", project="everywhere")
        wire("save_memory", content=SEEDS, applies_to=["path:db/**"])
        wire("save_memory", content=FACT)
        hook("SessionStart")
        hook("UserPromptSubmit", prompt=PROMPT)
        hook("PreToolUse", tool_name="Read", tool_input={"file_path": "db/a.sql"})
        run("brief", "--library-id", "main")
    with Daemon(tmp_path / "data") as daemon:
        run = partial(daemon.run, cwd=shop, HOME=tmp_path, CLAUDE_CONFIG_DIR=None, CLAUDE_PROJECT_DIR=None)

        def row(text):
            return page.locator("li.given").filter(has_text=text).first

        page.goto(f"{daemon.url}/explore/library?library=main")
        click(page, "Told", "link")
        expect(page.locator(".conversation h2")).to_have_text([re.compile(r"Claude Code\s+shop")])
        click(page, "Claude Code", "link")
        for text, why in ((SEEDS, "The rule for path:db/**"), (FACT, "by its words"), (TABS, "A standing preference")):
            expect(row(text)).to_contain_text(why)

        click(row(TABS), "Stop in shop")
        expect(row(TABS)).to_contain_text("stopped here")
        assert "Indent" not in Hook(run, "main")("SessionStart", cwd=str(shop))
        assert "Indent" in Hook(run, "main", "--project", "everywhere")("SessionStart", cwd=str(shop))
        row(SEEDS).get_by_text("Move", exact=True).click()
        row(SEEDS).get_by_label("Move it to").select_option("everywhere")
        click(row(SEEDS), "Move it")
        expect(row(SEEDS).locator(".tag")).to_have_text("everywhere")
        click(row(SEEDS), "Archive")
        expect(row(SEEDS)).to_contain_text("archived")

        address = page.url
        click(row(FACT), "Correct", "link")
        page.locator("textarea[name=content]").fill("The checkout test was fixed.")
        click(page, "Save")
        expect(page.locator("dl")).to_contain_text("Claude Code in shop")
        page.goto(address)
        expect(row("was fixed")).to_contain_text(re.compile(f"It said then: {FACT}.*changed since", re.DOTALL))

        click(row(TABS), "Each time it was given", "link")
        expect(page.locator("li.given")).to_have_count(2)
        page.locator(".narrowed a").first.click()
        click(page, "Give again")
        expect(page.locator("dl")).not_to_contain_text("Stopped in")
        assert "Indent" in Hook(run, "main")("SessionStart", cwd=str(shop))
        assert not page.locator("#bad").count()
        page.goto(f"{daemon.url}/explore/never-given?library=main")
        expect(page.locator("main")).to_contain_text("too early to tell")


@pytest.mark.slow
def test_a_member_sees_only_their_own_conversations_and_a_reader_changes_nothing(tmp_path):
    with Daemon(tmp_path / "data", **SETTINGS) as team:
        panel = Panel(team)
        panel.do("workspaces/add", name="main")
        keys = {name: panel.member(name, main=level) for name, level in (("ann", "read-write"), ("bo", "read-only"))}
        wire = team.wire(key=keys["ann"], user_agent="desktop-app/1.0 (stand-in)")
        record = wire("save_memory", content="Be brief", memory_type="preference").split()[2]
        wire("get_briefing")
        greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "zed", "version": "1"}}
        calls = (("initialize", greeting), ("tools/call", {"name": "get_briefing", "arguments": {}}))
        lines = [json.dumps({"jsonrpc": "2.0", "id": name, "method": name, "params": own}) for name, own in calls]
        team.run("stdio", "--library-id", "main", stdin="\n".join(lines) + "\n", api_key=keys["bo"])
        for name in keys:
            panel.give_password(name)
        browsers = {name: Panel(team, name).http for name in keys}

        def seen_by(name, path="told", **query):
            return browsers[name].get(f"/admin/explore/{path}", params={"library": "main"} | query).text

        anns = re.search(r"conversation=(\w+)", seen_by("ann"))[1]
        for query in ({}, {"record": record}):
            shown = [{one for one in ("desktop-app", ">zed") if one in seen_by(name, **query)} for name in keys]
            assert shown == [{"desktop-app"}, {">zed"}]
        assert [">zed" in seen_by(name, "record", id=record) for name in keys] == [False, True]
        assert "Be brief" in seen_by("ann", conversation=anns) and "Be brief" not in seen_by("bo", conversation=anns)
        assert "told/archive" in seen_by("ann") and "told/archive" not in seen_by("bo")


def test_tidy_lists_what_was_never_given_on_its_page_and_in_a_terminal(embedded_engine, tmp_path):
    async def work_for_a_week():
        clock = Clock()
        clock.nanoseconds = time.time_ns() - 10 * 86_400 * 10**9
        async with embedded_engine.provider() as provider:
            memport = assemble(evolve(Settings.defaults(), data_dir=tmp_path), provider, WordHashes(), clock=clock)
            await send(memport, "save_memory", content="The kettle leaks")
            for day in range(8):
                clock.wait(86_400)
                await send(memport, "get_briefing", {"listener": Listener("codex", "one", "start", str(day))})
                await memport.usage.flush()
            await memport.libraries.aclose()

    outside_playwright(work_for_a_week())
    config = embedded_engine.config
    with Daemon(tmp_path / "data", db_url=config.url, db_prefix=config.prefix) as daemon:
        listed = daemon.run("library", "tidy", "--library-id", "main").stdout
        assert re.search(r"Never given \(1\).*The kettle leaks", listed, re.DOTALL)
        explorer = Explorer(daemon, "main")
        archived = explorer.post("told/archive?from=tidy", explorer.form("tidy", "told/archive"))
        assert "No record has gone unused" in explorer.http.get(archived.headers["location"]).text
