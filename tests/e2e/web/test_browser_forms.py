"""Two clicks, the back button, a restart and an ended sign-in, in Chromium."""

from playwright.sync_api import expect

from tests.support.daemon import Daemon
from tests.support.pages import click, confirms, refuses, save, sign_in, visit
from tests.support.panel import PASSWORD, SETTINGS, Panel


def test_two_clicks_change_once_and_the_notice_undoes_it_and_does_not_come_again(page, daemon):
    wire = daemon.wire("hasty")
    wire("save_entity", name="db")
    visit(page, daemon, "new", "hasty")
    page.get_by_label("Content").fill("We run Postgres")
    page.get_by_role("button", name="Save").dblclick()
    confirms(page, "Added")
    page.get_by_role("button", name="Archive").dblclick(delay=60)
    confirms(page, "Archived")
    click(page, "Undo")
    confirms(page, "Undone")
    page.reload()
    expect(page.get_by_role("status")).to_have_count(0)
    assert len(wire("recall", kinds="memory")) == 1


def test_back_keeps_what_was_typed_and_nothing_else(page, daemon):
    wire = daemon.wire("wandering")
    memory = wire("save_memory", content="We run Postgres 15").split()[2]
    visit(page, daemon, "edit", "wandering", id=memory)
    page.get_by_label("Content").fill("We run Postgres 16")
    page.get_by_label("Subject").fill("the database")
    click(page, "Graph", "link")
    wire("update_memory", memory_id=memory, content="We run Postgres 14", importance=0.9)
    page.go_back()
    for label, text in {"Content": "We run Postgres 16", "Subject": "the database", "Importance": "0.9"}.items():
        expect(page.get_by_label(label)).to_have_value(text)
    save(page)
    refuses(page, "Changed elsewhere since you opened the form: Content.")
    save(page)
    confirms(page, "Saved")
    record = wire("get_record", id=memory)
    assert (record["content"], record["subject"], record["importance"]) == ("We run Postgres 16", "the database", 0.9)

    click(page, "Edit", "link")
    save(page, Content="We run Postgres 71")
    confirms(page, "Saved")
    page.go_back()
    save(page, Content="We run Postgres 17")
    confirms(page, "Saved")


def test_a_form_and_an_undo_outlast_a_restart(page, tmp_path):
    with Daemon(tmp_path / "data") as daemon:
        daemon.wire("main")("save_entity", name="db")
        other_tab = page.context.browser.new_page()
        for tab in (page, other_tab):
            visit(tab, daemon, "new", "main")
        save(other_tab, Content="By mistake")
        page.get_by_label("Content").fill("Typed before the restart")
    with Daemon(tmp_path / "data", port=daemon.url.rpartition(":")[2]) as daemon:
        save(page)
        confirms(page, "Added")
        click(other_tab, "Undo")
        confirms(other_tab, "Undone")
        other_tab.close()
        assert [row["excerpt"] for row in daemon.wire("main")("recall", kinds="memory")] == ["Typed before the restart"]


def test_text_outlasts_its_sign_in(page, tmp_path):
    with Daemon(tmp_path / "data", **SETTINGS) as team:
        panel = Panel(team)
        panel.do("workspaces/add", name="main")
        panel.do("grants/set", user="root", workspace="main", level="read-write")
        sign_in(page, f"{team.url}/admin/explore/new?library=main")
        expect(page.get_by_label("Content")).to_be_visible()
        page.context.clear_cookies()
        save(page, Content="First line\nand a second")
        refuses(page, "What you typed is kept")
        for password in ("mistyped", PASSWORD):
            page.get_by_label("Name").fill("root")
            page.get_by_label("Password").fill(password)
            click(page, "Sign in")
        click(page, "Send again")
        confirms(page, "Added")
        (row,) = team.wire("main", panel.key("root"))("recall")
        assert team.wire("main", panel.key("root"))("get_record", id=row["id"])["content"] == "First line\nand a second"
        page.context.clear_cookies()
        click(page, "Undo")
        page.get_by_label("Name").fill("root")
        page.get_by_label("Password").fill(PASSWORD)
        click(page, "Sign in")
        click(page, "Send again")
        confirms(page, "Undone")


def test_without_scripts_a_second_click_does_not_land_on_the_next_page(browser, daemon):
    wire = daemon.wire("plain")
    memory = wire("save_memory", content="We run Postgres").split()[2]
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        visit(page, daemon, "record", "plain", id=memory)
        click(page, "Archive")
        undo = page.get_by_role("button", name="Undo").bounding_box()
        click(page, "Undo")
        confirms(page, "Undone")
        page.mouse.click(undo["x"] + 5, undo["y"] + 5)
        click(page, "Redo")
        confirms(page, "Done again")


def test_a_fix_far_down_a_list_keeps_the_place_and_names_the_record(page, daemon):
    wire = daemon.wire("long list")
    for name in ("Invoices", "Receipts", "Reports", "Backups", "Reminders", "Payslips"):
        for text in (f"{name} go out on Fridays", f"{name} go out on fridays."):
            wire("save_memory", content=text)
    visit(page, daemon, "tidy", "long list")
    page.get_by_role("button", name="Archive the rest").last.click()
    confirms(page, "What stays: “")
    expect(page.get_by_role("button", name="Undo")).to_be_in_viewport()
    expect(page.locator(".finding").last).to_be_in_viewport()
