"""The official MCP clients sign in through a real browser, behind a TLS proxy over two replicas."""

import json
import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.daemon import Daemon
from tests.support.panel import PASSWORD, SETTINGS
from tests.support.parts import NODE_MODULES, ROOT, npm_program
from tests.support.tls_proxy import TlsProxy

NAME = '<img src=x id="bad">\'" {{7*7}}'
WORKSPACE, PATH = "zahlungen ü", "/mcp/zahlungen%20%C3%BC"


@pytest.fixture(scope="module")
def site(tmp_path_factory, postgres_url):
    folder = tmp_path_factory.mktemp("site")
    proxy = TlsProxy(folder)
    settings = SETTINGS | {"db_url": postgres_url, "db_prefix": f"o{os.getpid()}_", "public_url": proxy.url}
    with (
        Daemon(folder / "one", **settings) as one,
        Daemon(folder / "other", **settings) as other,
        proxy.serve([one, other]),
    ):

        def change(method, **arguments):
            one.as_owner(method, **arguments).raise_for_status()

        change("add_workspace", name=WORKSPACE)
        proxy.change = change
        yield proxy


@pytest.mark.parametrize("language", ["python", "typescript"])
def test_a_client_signs_in_saves_and_recalls_until_its_grant_is_revoked(site, browser, tmp_path, language):
    program = [sys.executable, ROOT / "tests" / "support" / "oauth_client.py"]
    if language == "typescript":
        program = [npm_program("node", "MCP's TypeScript client"), NODE_MODULES.parent / "oauth_client.mjs"]
    site.change("add_user", name=language)
    site.change("change_user", name=language, password=PASSWORD)
    site.change("grant", user=language, workspace=WORKSPACE)
    trust = dict.fromkeys(("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"), str(site.trusted))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    client = subprocess.Popen([*program, site.url + PATH, NAME], env={"HOME": str(tmp_path), **trust}, **pipes)

    def call(tool, **arguments):
        print(json.dumps([tool, arguments]), file=client.stdin)
        return json.loads(client.stdout.readline())

    page = browser.new_page(ignore_https_errors=True)
    try:
        page.goto(client.stdout.readline().strip())
        page.get_by_label("Name").fill(language)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator("main")).to_contain_text(f"calls itself {NAME} asks for the workspace {WORKSPACE}.")
        assert page.locator("#bad").count() == 0
        page.get_by_role("button", name="Allow").click()
        page.wait_for_url("**/callback?*")

        assert "Saved memory" in call("save_memory", content=f"The {language} client deploys on Friday.")
        (found, *_) = json.loads(call("recall", query=f"When does the {language} client deploy?"))
        assert (found["excerpt"], found["author"]) == (f"The {language} client deploys on Friday.", language)
        page.goto(f"{site.url}/admin/apps")
        expect(page.locator(".rows")).to_contain_text(f"{NAME} in {WORKSPACE} read-write")

        site.change("revoke", user=language, workspace=WORKSPACE)
        print(json.dumps(["recall", {}]), file=client.stdin)
        # In place of an answer, the client gives the URL to sign in again.
        assert client.stdout.readline().startswith("http")
        page.reload()
        expect(page.locator("main")).to_contain_text("No app is connected.")
    finally:
        page.close()
        client.kill()
        client.wait()
