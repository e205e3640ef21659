"""Signing in to the panel, its forms, and the commands beside them, through the wire."""

import re

import pytest

from tests.support.daemon import Daemon, run
from tests.support.panel import PASSWORD, SETTINGS, Panel, csrf_of, sign_in, text_of
from tests.support.parts import wait_for


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("team") / "data", trusted_proxies=1, **SETTINGS) as running:
        yield running


def test_signing_in_returns_to_the_page_asked_for_and_to_no_other_site(team):
    asked = "/admin/users?q=" + "%2F%C3%A9+x" * 200
    with team.http() as http:
        login = http.get(asked).headers["location"]
        form = {"name": "root", "password": PASSWORD, "csrf": csrf_of(http.get(login))}
        for referer, kept in (("/admin/log?q=a", "?next=%2Fadmin%2Flog%3Fq%3Da"), ("/admin/users/add", "")):
            lapsed = http.post("/admin/users/add", headers={"referer": team.url + referer})
            assert lapsed.headers["location"] == f"/admin/login{kept}"
        for elsewhere in ("//example.com/admin", "https://example.com", "/admin/../mcp", "/administer", "/admin?\n"):
            assert 'action="/admin/login"' in http.get("/admin/login", params={"next": elsewhere}).text
        assert http.post(login, data=form).headers["location"] == asked
        assert http.post("/admin/login?next=//example.com", data=form).headers["location"] == "/admin"


def test_a_new_key_is_shown_to_one_sign_in_and_a_form_sent_twice_issues_one(team, panel):
    panel.do("users/add", user="twice", level="read-write")
    (address,) = {panel.do("keys/issue", user="twice", once="1").headers["location"] for _ in range(2)}
    key = re.search(r"mp_\w{16}_[\w-]{43}", panel.http.get(address).text)[0]
    assert panel.http.get("/admin/user?name=twice").text.count("Revoke key") == 1
    assert Panel(team).http.get(address).status_code == 404
    panel.do("keys/revoke", user="twice", key=key)
    assert "can no longer be shown" in panel.http.get(address).text


def test_a_change_is_confirmed_once_and_only_by_the_daemon(panel):
    assert "Added the workspace 'été'." in text_of(panel.follow("workspaces/add", name="Été"))
    assert "Added the workspace" not in panel.http.get("/admin").text
    forged = f"memport_session={panel.http.cookies['memport_session']}; memport_notice=Forged"
    assert "Forged" not in panel.http.get("/admin", headers={"cookie": forged}).text


def test_lists_are_searched_and_paged(panel):
    for number in range(52):
        panel.do("workspaces/add", name=f"paged-{number:02}")
    for path, query in (("/admin", "PAGED"), ("/admin/log", "added paged")):
        first, last = (text_of(panel.http.get(path, params={"q": query, "offset": at})) for at in (0, 999))
        assert "1–50 of 52 Next" in first and "Previous 51–52 of 52" in last and last.count("paged-") == 2
        assert "Nothing matches" in panel.http.get(path, params={"q": "no such words"}).text
        assert panel.http.get(path, params={"offset": "x"}).status_code == 400


@pytest.mark.slow
def test_commands_invite_and_restore_admin_rights(team, panel):
    panel.do("users/add", user="deputy", level="read-write")
    assert "Gave admin rights" in team.run("admin", "promote-user", "deputy", stdin=PASSWORD).stdout
    deputy = Panel(team, "deputy")
    assert deputy.http.get("/admin/users").status_code == 200
    team.run("admin", "demote-user", "deputy")
    assert deputy.http.get("/admin/users").status_code == 403
    link = team.run("admin", "invite", "deputy").stdout.strip()
    assert link.startswith(team.url) and [team.get(link).status_code for _ in range(2)] == [200, 200]
    panel.do("users/change", user="deputy", level="read-write", disabled="on")
    reset = team.run("admin", "reset-password", "deputy", stdin=PASSWORD)
    assert "cannot sign in. Run: mem-port admin enable-user deputy" in reset.stdout
    assert "promote-user deputy" in reset.stderr


@pytest.mark.slow
def test_commands_ask_before_handing_over_earlier_data_and_refuse_a_short_first_password(tmp_path):
    refused = run(tmp_path, "serve", **SETTINGS | {"admin_password": "x"})
    assert refused.returncode and "MEM_PORT_ADMIN_PASSWORD must have from 8" in refused.stderr
    run(tmp_path, "save", "kept", "--library-id", "old")
    asked = run(tmp_path, "admin", "add-workspace", "old")
    assert asked.returncode and "'old' already holds 1 record" in asked.stderr and "--adopt" in asked.stderr
    assert run(tmp_path, "admin", "add-workspace", "old", "--adopt").returncode == 0


def test_the_last_admin_stays(panel):
    for action, form in (("remove", {}), ("change", {}), ("change", {"is_admin": "on", "disabled": "on"})):
        assert "is the last admin" in panel.post(f"users/{action}", user="root", level="read-write", **form).text


def test_cookies_and_pages_are_locked_down(team, panel):
    with team.http() as http:
        plain, secure = (
            sign_in(http, headers=headers).headers.get_list("set-cookie")
            for headers in ({}, {"x-forwarded-proto": "https"})
        )
    assert all("HttpOnly" in cookie and "SameSite=lax" in cookie for cookie in plain + secure)
    assert ["Secure" in cookie for cookie in plain + secure] == [False, False, True, True]
    assert "default-src 'none'" in panel.http.get("/admin").headers["content-security-policy"]


def test_guessing_is_throttled_but_cannot_lock_the_admin_out(team, panel):
    shared = {"headers": {"x-forwarded-for": "203.0.113.9"}}
    with team.http() as guesser, team.http() as elsewhere:
        assert [sign_in(guesser, password="guess", **shared).status_code for _ in range(6)] == [401] * 5 + [429]
        assert sign_in(guesser, headers={"x-forwarded-for": "made-up, 203.0.113.9:4711"}).status_code == 429
        assert sign_in(elsewhere, headers={"x-forwarded-for": "203.0.113.10"}).status_code == 303
        assert sign_in(elsewhere, **shared).status_code == 303
    log = text_of(panel.http.get("/admin/log"))
    assert "5 failures as root from 203.0.113.9" in log and "root signed in from 203.0.113.10" in log
    assert 'sign-in outcome="throttled" user="root" address="203.0.113.9"' in team.log


@pytest.mark.slow
def test_a_new_password_ends_other_sign_ins_and_a_lost_one_can_be_reset(tmp_path):
    with Daemon(tmp_path / "data", **SETTINGS) as team:
        one, other = Panel(team), Panel(team)
        assert (
            "not your current password"
            in one.post("password", current="no", password="new password", again="new password").text
        )
        assert "<h1>Change your password</h1>" in one.post("password", current="no").text
        one.do("password", current=PASSWORD, password="new password", again="new password")
        assert [panel.http.get("/admin").status_code for panel in (one, other)] == [200, 303]
        cookies = dict(one.http.cookies)
        one.http.post("/admin/logout", data={"csrf": csrf_of(one.http.get("/admin"))})
        assert team.http(cookies=cookies).get("/admin").status_code == 303
    with Daemon(tmp_path / "data", session_ttl_hours=0.0002, **SETTINGS) as team, team.http() as http:
        assert sign_in(http).status_code == 401
        team.run("admin", "reset-password", "root", stdin="third password\n")
        assert sign_in(http, password="third password").status_code == 303
        wait_for(lambda: http.get("/admin").status_code == 303, "the sign-in to expire")
