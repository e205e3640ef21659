"""The panel, in Chromium."""

from urllib.parse import quote, urlencode

import pytest
from playwright.sync_api import expect

from tests.support.daemon import ToolError
from tests.support.pages import MARKUP, click, confirms, outside_playwright, refuses, sign_in
from tests.support.panel import PASSWORD


def choose_password(page, again=PASSWORD):
    page.get_by_label("Password, of").fill(PASSWORD)
    page.get_by_label("Repeat it").fill(again)
    click(page, "Set password and sign in")


def sdk_call(team, key, tool, **arguments):
    async def call():
        async with team.client("payments", key) as client:
            return await client.call_tool(tool, arguments)

    return outside_playwright(call())


def test_from_an_invitation_to_revoking_ones_own_key(page, team, panel):
    panel.do("workspaces/add", name="accounts")
    sign_in(page, team.url)
    page.get_by_label("Name").fill("payments")
    click(page, "Add workspace")
    confirms(page, "Added the workspace 'payments'")
    click(page, "Users", "link")
    page.get_by_label("Name").fill("dev")
    click(page, "Add user")
    page.get_by_role("combobox", name="Workspace").select_option("payments")
    click(page, "Grant")
    confirms(page, "Granted 'dev' read-write access to 'payments'")
    click(page, "Invite")
    link = page.locator("pre.key").inner_text()
    click(page, "Sign out")

    page.goto(link)
    choose_password(page, again="another password")
    refuses(page, "differ")
    choose_password(page)
    expect(page.locator("main li")).to_have_count(1)
    expect(page.get_by_role("link", name="Users")).to_have_count(0)
    assert team.get(link).status_code == 404
    click(page, "Client settings", "link")
    expect(page.locator("pre").first).to_have_text(f"{team.url}/mcp/payments")
    click(page, "Keys", "link")
    click(page, "Issue key")
    key = page.locator("pre.key").inner_text()
    assert not sdk_call(team, key, "save_memory", content="Refunds need two approvers").is_error
    click(page, "Workspaces", "link")
    click(page, "payments", "link")
    expect(page.get_by_text("1 Memories")).to_be_visible()
    page.locator("main").get_by_role("link", name="Explore").click()
    expect(page.get_by_text("Refunds need two approvers")).to_be_visible()

    click(page, "Keys", "link")
    expect(page.get_by_text("Last used 20")).to_be_visible()
    click(page, "Revoke key")
    confirms(page, f"Revoked the key {key[:19]}")
    with pytest.raises(ToolError, match="valid key"):
        team.wire("payments", key)("recall")
    click(page, "dev", "link")
    page.get_by_label("Current password").fill(PASSWORD)
    for label in ("New password", "Repeat it"):
        page.get_by_label(label).fill("a newer password")
    click(page, "Change password")
    confirms(page, "Your password is changed")


def test_a_new_key_survives_back_and_reload_with_its_holders_settings(page, team, panel):
    for workspace in ("a-closed", "granted"):
        panel.do("workspaces/add", name=workspace)
    panel.do("users/add", user="runner", level="read-write")
    panel.do("grants/set", user="runner", workspace="granted", level="read-only")
    sign_in(page, f"{team.url}/admin/user?name=runner")
    click(page, "Issue key")
    key = page.locator("pre.key").inner_text()
    expect(page.locator("details[open]")).to_contain_text(f"--library-id granted --key {key}")
    page.reload()
    click(page, "runner", "link")
    expect(page.get_by_role("button", name="Revoke key")).to_have_count(1)
    assert key not in page.content()
    page.go_back()
    expect(page.locator("pre.key")).to_have_text(key)


def test_a_page_opened_earlier_undoes_nothing(page, team, panel):
    panel.do("workspaces/add", name="ledger")
    panel.member("leaver", ledger="read-write")
    panel.do("users/change", user="leaver", level="read-write", is_admin="on", password=PASSWORD)
    sign_in(page, f"{team.url}/admin/user?name=leaver")
    expect(page.get_by_label("Admin of this panel")).to_be_checked()
    panel.do("users/change", user="leaver", level="read-write", disabled="on")
    page.get_by_label("Default grant").select_option("read-only")
    page.get_by_label("New password").fill(PASSWORD * 100)
    click(page, "Save account")
    refuses(page, "out of date")
    expect(page.get_by_label("Disabled")).to_be_checked()
    expect(page.get_by_label("Admin of this panel")).not_to_be_checked()
    expect(page.get_by_label("Default grant")).to_have_value("read-only")
    click(page, "Save account")
    confirms(page, "'leaver' is disabled")

    click(page, "ledger", "link")
    expect(page.get_by_role("list", name="Who has access")).to_contain_text("Nobody has access")
    panel.do("grants/revoke", user="leaver", workspace="ledger")
    click(page, "Make read-only")
    refuses(page, "out of date")
    expect(page.get_by_role("link", name="leaver")).to_have_count(0)


def test_a_refused_form_keeps_its_text_and_old_data_is_asked_about(page, team, panel):
    panel.do("workspaces/add", name="retired")
    team.wire("retired", panel.member("veteran", retired="read-write"))("save_entity", name="Secret plan")
    sign_in(page, f"{team.url}/admin/workspace?name=retired")
    click(page, "Remove workspace")
    confirms(page, "Its data stays")
    page.get_by_label("Name").fill("a, b")
    page.get_by_label("Description").fill(MARKUP)
    click(page, "Add workspace")
    refuses(page, "cannot hold a comma")
    expect(page.get_by_label("Name")).to_have_value("a, b")
    page.get_by_label("Name").fill("retired")
    click(page, "Add workspace")
    refuses(page, "already holds 1 record")
    click(page, "Add it with that data")
    expect(page.get_by_label("Description")).to_have_value(MARKUP)
    page.get_by_role("combobox", name="User").select_option("veteran")
    click(page, "Grant")
    expect(page.get_by_role("list", name="Who has access")).to_contain_text("veteran read-write")


def test_markup_shows_as_text_on_every_page(page, team, panel):
    def is_text():
        expect(page.locator("main")).to_contain_text("<img src=x")
        assert page.locator("#bad").count() == 0, page.url

    panel.do("workspaces/add", name=MARKUP, description=MARKUP)
    panel.member(MARKUP, **{MARKUP: "read-write"})
    query = urlencode({"library": MARKUP, "name": MARKUP, "q": MARKUP})
    sign_in(page, f"{team.url}/admin/user?{query}")
    click(page, "Make read-only")
    confirms(page, "<img src=x")
    for path in ("", "/workspace", "/users", "/log", "/docs", "/user"):
        assert page.goto(f"{team.url}/admin{path}?{query}").status == 200
        is_text()
    click(page, "Invite")
    is_text()
    page.goto(page.locator("pre.key").inner_text())
    expect(page.get_by_label("Your name")).to_have_value(MARKUP)
    choose_password(page)
    is_text()
    click(page, "Client settings", "link")
    expect(page.locator("pre").first).to_have_text(f"{team.url}/mcp/{quote(MARKUP, safe='')}")
    click(page, "Keys", "link")
    page.get_by_label("What it is for").fill(MARKUP)
    click(page, "Issue key")
    is_text()
    click(page, "Your keys", "link")
    is_text()
    click(page, "Sign out")
    sign_in(page, f"{team.url}/admin/login?{urlencode({'next': MARKUP})}", f"{MARKUP} 2")
    refuses(page, "Wrong name or password")
    expect(page.get_by_label("Name")).to_have_value(f"{MARKUP} 2")
