"""A form saves what was changed, once, and can be undone. Through the wire."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.daemon import ToolError
from tests.support.explorer import Explorer
from tests.support.panel import PASSWORD, Panel, csrf_of, hidden_fields, text_of


def follow(http, response):
    assert response.status_code == 303, text_of(response)
    return http.get(response.headers["location"])


def press_undo(http, page, action="/explore/undo"):
    return http.post(action, data=hidden_fields(page, action))


def at_once(send):
    with ThreadPoolExecutor(3) as pool:
        return list(pool.map(lambda _: send(), range(3)))


def everything(explorer):
    bundle = explorer.http.get("/export", params={"library-id": explorer.library}).json()
    return bundle | {"exportedAt": None}


def test_each_form_of_the_explorer_runs_once_however_often_it_is_sent_and_is_undone_whole(explorer):
    wire, memory, http = explorer.wire, explorer.memory, explorer.http
    adr = explorer.save("save_adr", title="t", context="c", decision="d")
    wire("update_memory", memory_id=memory, importance=0.6)
    version, entity = wire("get_record", id=memory)["versions"][0]["id"], wire("get_entity", name="db")["id"]
    other = explorer.save("save_memory", content="We run Postgres 14", project="example.com/acme/shop")
    wire("relate_entities", from_entity="db", to_entity="disk", relation_type="needs")
    successor = {"title": "u", "context": "c", "decision": "d", "status": "proposed"}
    before = everything(explorer)
    for action, form in [
        ("edit", explorer.form("edit", id=memory) | {"content": "We run MySQL", "entity_refs": "mysql"}),
        ("edit", explorer.form("edit", id=adr) | {"project": "example.com/acme/shop"}),
        ("new", explorer.form("new") | {"content": "Carts last a week", "entity_refs": "cart\ndb"}),
        ("new", explorer.form("new", supersedes=memory) | {"content": "We run Postgres 16"}),
        ("new", explorer.form("new", supersedes=adr) | successor),
        ("archive", explorer.form("record", "archive", id=entity)),
        ("restore", explorer.form("record", "restore", id=version)),
        ("supersede", explorer.form("record", "supersede", id=other, like=memory)),
        ("status", explorer.form("record", "status", id=adr)),
        ("merge", explorer.form("merge", id=entity, into="database")),
        ("relate", explorer.form("record", "relate", id=entity) | {"relation_type": "is", "other": "new"}),
    ]:
        answers = at_once(lambda action=action, form=form: explorer.post(action, form))
        assert len({(one.status_code, one.headers.get("location")) for one in answers}) == 1, action
        page, changed = follow(http, answers[0]), everything(explorer)
        assert changed != before and "Undo<" not in follow(http, answers[0]).text, action
        undone = follow(http, press_undo(http, page))
        assert undone.status_code == 200 and everything(explorer) == before, action
        redone = follow(http, press_undo(http, undone))
        assert redone.status_code == 200 and everything(explorer) == changed, action
        follow(http, press_undo(http, redone))


def test_an_undo_that_comes_too_late_says_so_and_a_deletion_offers_none(explorer):
    http = explorer.http
    page = follow(http, explorer.post("edit", explorer.form("edit", id=explorer.memory), content="mine"))
    explorer.wire("update_memory", memory_id=explorer.memory, content="theirs")
    assert "can no longer be undone" in press_undo(http, page).text
    assert explorer.wire("get_record", id=explorer.memory)["content"] == "theirs"
    assert "cannot be undone" in explorer.get("delete", id=explorer.memory).text
    deleted = follow(http, explorer.post("delete", explorer.form("delete", id=explorer.memory)))
    assert "Deleted for good" in deleted.text and "/undo" not in deleted.text


def test_a_form_writes_only_what_was_typed_also_after_a_conflict(explorer):
    wire, memory = explorer.wire, explorer.memory
    untouched = {"content": "We run Postgres 15", "importance": "0.5", "subject": "", "memory_type": "fact"}
    first, second = (explorer.form("edit", id=memory) | untouched for _ in range(2))
    wire("update_memory", memory_id=memory, importance=0.9)
    saved = follow(explorer.http, explorer.post("edit", first, content="We run Postgres 16"))
    assert "Changed elsewhere since you opened the form: Importance" in saved.text
    refused = explorer.post("edit", second, content="We run Postgres 17", memory_type="decision")
    assert refused.status_code == 409 and 'value="0.9"' in refused.text and "\nWe run Postgres 17<" in refused.text
    again = hidden_fields(refused, "/explore/edit") | untouched | {"importance": "0.9", "memory_type": "decision"}
    wire("update_memory", memory_id=memory, subject="the database")
    follow(explorer.http, explorer.post("edit", again, content="We run Postgres 17"))
    record = wire("get_record", id=memory)
    assert [record[name] for name in untouched] == ["We run Postgres 17", 0.9, "the database", "decision"]


def test_text_for_a_proposal_that_was_accepted_meanwhile_is_kept(explorer):
    adr = explorer.save("save_adr", title="t", context="c", decision="d")
    form = explorer.form("edit", id=adr)
    explorer.wire("update_adr", adr_id=adr, status="accepted")
    assert "\ntyped with care</textarea>" in explorer.post("edit", form, decision="typed with care").text


def test_a_form_with_an_old_token_comes_back_with_its_text_but_not_from_another_site(explorer):
    form = explorer.form("new") | {"content": "<b>typed</b>", "importance": "0.5", "csrf": "old"}
    refused = explorer.post("new", form)
    assert refused.status_code == 403 and re.findall('<textarea name="(\\w+)"', refused.text) == ["content"]
    assert "typed" not in explorer.post("new", form, {"origin": "http://127.0.0.1:1"}).text
    follow(explorer.http, explorer.post("new", hidden_fields(refused, "/explore/new"), content="<b>typed</b>"))
    assert len(explorer.wire("recall", kinds="memory")) == 2


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/explore/nowhere", {}, 404),
        ("/explore/archive", {}, 405),
        ("/explore/record?library=none", {}, 404),
        ("/nowhere", {"accept": "text/html"}, 404),
        ("/mcp", {"accept": "text/html"}, 405),
        ("/explore", {"host": "example.com"}, 403),
        ("/explore", {"x-forwarded-for": "203.0.113.9"}, 403),
    ],
)
def test_every_refusal_of_a_browser_is_a_page_with_a_way_back(daemon, path, headers, status):
    refused = daemon.get(path, headers=headers)
    assert refused.status_code == status and 'role="alert">' in refused.text and "{" not in text_of(refused)
    assert 'class="brand"' in refused.text and '<a href="/explore">Back to the start' in refused.text
    assert daemon.get("/static/pages.css", headers=headers).status_code == 200


def test_a_refusal_in_the_panel_has_the_users_own_frame(panel):
    for path in ("/admin/nowhere", "/admin/users/add"):
        assert "Sign out" in panel.http.get(path).text


def accounts(panel):
    pages = ("/admin", "/admin/users", "/admin/user?name=undone", "/admin/workspace?name=kept")
    shown = [panel.http.get(path) for path in pages]
    # A revoked key stays listed.
    texts = [re.sub(r"mp_\w+… revoked.*?used never ", "", text_of(page)) for page in shown]
    return texts, [re.findall('value="([^"]*)" selected', page.text) for page in shown]


def test_each_form_of_the_panel_runs_once_and_is_undone_unless_it_takes_access_away(panel):
    for name in ("kept", "other"):
        panel.do("workspaces/add", name=name)
    panel.member("undone", kept="read-write")
    before, user = accounts(panel), {"user": "undone"}
    for number, (action, form) in enumerate(
        [
            ("workspaces/add", {"name": "new"}),
            ("workspaces/describe", {"name": "kept", "description": "Ours"}),
            ("users/add", {"user": "new", "level": "read-only"}),
            ("users/change", user | {"level": "read-only"}),
            ("grants/set", user | {"workspace": "other", "is_new": "on"}),
            ("grants/set", user | {"workspace": "kept", "level": "read-only"}),
            ("keys/issue", user),
            ("invitations/make", user),
        ]
    ):
        answers = at_once(lambda action=action, form=form, once=number: panel.post(action, once=once + 1, **form))
        assert len({(one.status_code, one.headers.get("location")) for one in answers}) == 1, action
        page = follow(panel.http, answers[0])
        assert accounts(panel) != before, action
        assert "Undone." in follow(panel.http, press_undo(panel.http, page, "/admin/undo")).text
        assert accounts(panel) == before, action

    key = panel.key("undone")
    panel.invite("undone")
    warned = panel.http.get("/admin/user?name=undone").text + panel.http.get("/admin/workspace?name=kept").text
    for action, form in [
        ("keys/revoke", user | {"key": key}),
        ("invitations/cancel", user),
        ("grants/revoke", user | {"workspace": "kept"}),
        ("users/change", user | {"disabled": "on"}),
        ("users/remove", user),
        ("workspaces/remove", {"name": "kept"}),
    ]:
        assert "cannot be undone" in re.search(f'action="/admin/{action}".*?</form>', warned, re.DOTALL)[0], action
        answers = at_once(lambda action=action, form=form: panel.post(action, once="1", **form))
        assert [one.status_code for one in answers] == [303] * 3, action
        assert "/undo" not in follow(panel.http, answers[0]).text


def test_an_undo_is_its_own_users_and_spares_what_was_used_since(team, panel):
    page = panel.follow("users/add", user="busy", level="read-write")
    panel.give_password("busy")
    busy = Panel(team, "busy")
    assert busy.post("undo", receipt=hidden_fields(page, "/admin/undo")["receipt"]).status_code == 409
    assert "can no longer be undone" in press_undo(panel.http, page, "/admin/undo").text
    assert busy.http.get("/admin").status_code == 200


def test_an_undo_in_a_workspace_needs_the_grant_that_the_change_did(team, panel):
    panel.do("workspaces/add", name="lent")
    panel.do("grants/set", user="root", workspace="lent", level="read-write")
    lent = Explorer(team, "lent", panel.http, "/admin/explore")
    page = follow(panel.http, lent.post("new", lent.form("new"), content="stays"))
    panel.do("grants/set", user="root", workspace="lent", level="read-only")
    assert press_undo(panel.http, page, "/admin/explore/undo").status_code == 403
    assert "stays" in lent.get("search").text


def test_a_grant_form_is_refused_once_its_choice_has_changed(team, panel):
    panel.do("workspaces/add", name="chosen")
    panel.member("namesake")
    page = panel.http.get("/admin/workspace?name=chosen")
    assert not re.search('name="chosen".*? selected.*?</select>\\s*</label>\\s*<label>Level', page.text, re.DOTALL)
    form = hidden_fields(page, "/admin/grants/set")
    assert "User must be chosen" in panel.post("grants/set", **form).text
    panel.do("users/remove", user="namesake")
    key = panel.member("namesake")
    refused = panel.post("grants/set", **form, chosen=re.search('value="([^"]* namesake)"', page.text)[1])
    assert refused.status_code == 409
    with pytest.raises(ToolError, match="no access"):
        team.wire("chosen", key)("recall")


@pytest.mark.parametrize("name", ["..", ".", "command line", "Command  Line", "settings"])
def test_a_name_that_would_mislead_is_refused(panel, name):
    refused = panel.post("users/add", user=name, level="read-write")
    assert refused.status_code == 400 and "User name cannot be" in refused.text


def test_two_clicks_on_a_new_password_both_sign_in(team, panel):
    panel.do("users/add", user="hasty", level="read-write")
    link = panel.invite("hasty")
    with team.http() as http:
        form = hidden_fields(http.get(link), "/admin/invitation") | {"password": PASSWORD, "again": PASSWORD}
        http.post(link, data=form)
        http.cookies.delete("memport_session")
        assert "Your password is set" in follow(http, http.post(link, data=form)).text
        form = {"csrf": csrf_of(http.get("/admin")), "once": "1", "current": PASSWORD}
        form |= dict.fromkeys(("password", "again"), "a newer password")
        with team.http(cookies=dict(http.cookies)) as first_click:
            first_click.post("/admin/password", data=form)
        foreign = http.post("/admin/password", data=form, headers={"origin": "http://localhost:1"})
        assert "set-cookie" not in foreign.headers
        assert "Your password is changed" in follow(http, http.post("/admin/password", data=form)).text


def test_adding_what_is_stored_says_so(explorer):
    again = explorer.post("new", explorer.form("new"), content="We run Postgres 15", importance="0.9")
    assert "stored already" in follow(explorer.http, again).text
