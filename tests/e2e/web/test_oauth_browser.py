"""What only a real browser shows of signing in: a return by an app's own scheme, and calls from another origin."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support.oauth_apps import BACK, CURSOR, REGISTRATIONS, VERIFIER, App, query_of
from tests.support.pages import click, refuses, sign_in
from tests.support.panel import PASSWORD, Panel

FETCH = """async ([url, options]) => {
  try { return await (await fetch(url, options)).text(); } catch { return "blocked"; }
}"""


@pytest.fixture(scope="module")
def panel(team):
    panel = Panel(team)
    panel.do("workspaces/add", name="main")
    panel.do("grants/set", user="root", workspace="main", level="read-write")
    return panel


@pytest.fixture
def other_origin(tmp_path):
    """The browser takes this name for loopback, and the daemon for a stranger."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://app.localhost:{server.server_port}"
        server.shutdown()


def test_the_browser_hands_the_code_to_cursors_scheme(team, panel, page):
    """Cursor itself is not here, so the test takes the address that the browser sets out to open."""
    app = App(team, panel, **REGISTRATIONS["Cursor"])
    panel.member("other")
    panel.give_password("other")
    sign_in(page, str(app.authorize(redirect_uri=CURSOR).request.url), "other")
    refuses(page, "You have no grant")
    click(page, "Switch user")
    page.get_by_label("Name").fill("root")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator("main")).to_contain_text(f"a program on this computer: the one that opens {CURSOR}.")
    with page.expect_request(lambda request: request.url.startswith(f"{CURSOR}?")) as opened:
        page.get_by_role("button", name="Allow").click()
    expect(page.get_by_role("link", name="go on to the program")).to_have_attribute("href", opened.value.url)
    returned = query_of(opened.value.url)
    assert (returned["state"], returned["iss"]) == ("s 1", team.url)
    assert "Saved" in app.wire(app.redeem(returned["code"], redirect_uri=CURSOR).json())("save_memory", content="Hi.")


def test_a_page_elsewhere_can_redeem_a_code_and_read_nothing_else(team, panel, daemon, page, other_origin):
    app = App(team, panel, token_endpoint_auth_method="none")
    form = {"grant_type": "authorization_code", "code": app.returned()["code"], "code_verifier": VERIFIER}
    body = "&".join(f"{name}={value}" for name, value in (form | app.client | {"redirect_uri": BACK}).items())
    # The second header makes the browser ask first.
    headers = {"content-type": "application/x-www-form-urlencoded", "mcp-protocol-version": "2025-11-25"}
    page.goto(other_origin)

    def fetch(url, **options):
        return page.evaluate(FETCH, [url, options])

    assert "token_endpoint" in fetch(f"{team.url}/.well-known/oauth-authorization-server", headers=headers)
    assert "access_token" in fetch(f"{team.url}/token", method="POST", headers=headers, body=body)
    assert fetch(f"{team.url}/token", method="POST", credentials="include") == "blocked"
    closed = (
        f"{team.url}/admin/login",
        f"{daemon.url}/explore",
        f"{daemon.url}/.well-known/oauth-authorization-server",
    )
    assert {fetch(url) for url in closed} == {"blocked"}
