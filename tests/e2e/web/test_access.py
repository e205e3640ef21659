"""Every route and tool against every kind of caller."""

import json
import re

import pytest

from memport.adapters.sync import wire as sync_wire
from memport.entrypoints.client.protocol import PROTOCOL
from memport.entrypoints.commands.registry import TOOLS
from memport.entrypoints.hooks import failures
from tests.support.daemon import Daemon, ToolError, Wire, run
from tests.support.hooks import in_time
from tests.support.panel import PASSWORD, SETTINGS, Panel, text_of
from tests.support.parts import SAMPLES, wait_for
from tests.support.routes import routes

# With no key, a wrong one, a revoked one, a disabled user's, one with no grant, a read-only one, a read-write
# one, an admin's, and as the browsers of a signed-in admin and a signed-in member.
CALLERS = ("nobody", "wrong", "revoked", "disabled", "stranger", "reader", "writer", "admin", "browser", "member")
OPEN = (200,) * 10
DATA = (401, 401, 401, 403, 403, 200, 200, 403, 401, 401)
KEY_FORMS = ("keys/issue", "keys/revoke")
ADMIN_FORMS = (
    *("workspaces/add", "workspaces/describe", "workspaces/remove", "users/add", "users/change", "users/remove"),
    *("invitations/make", "invitations/cancel", "grants/set", "grants/revoke"),
)
EXPLORER_PAGES = ("library", "search", "record", "adrs", "graph", "archived", "compare", "skill", "tidy")
EXPLORER_PAGES += ("told", "never-given")
EXPLORER_FORM_PAGES = ("new", "edit", "delete", "merge")
EXPLORER_FORMS = (
    *EXPLORER_FORM_PAGES,
    "archive",
    "restore",
    "reinstate",
    "status",
    "supersede",
    "relate",
    *("told/archive", "told/move", "told/stop", "told/resume"),
    "tidy/fix",
    "tidy/dismiss",
    "tidy/accept",
)


def panel_only(admin, member=None):
    """The member gets the admin's status, unless given another."""
    return (303,) * 8 + (admin, member or admin)


ROUTES = {
    "GET /": (307,) * 10,
    "GET /healthz": OPEN,
    "GET /readyz": OPEN,
    "GET /health": OPEN,
    "GET /ready": OPEN,
    **{
        f"GET /static/{name}": OPEN
        for name in ("icon.svg", "pages.css", "explorer.css", "graph.css", "tidy.css", "told.css", "pages.js")
    },
    "GET /metrics": (401, 401, 401, 403, 403, 403, 403, 200, 401, 401),
    "POST /mcp": DATA,
    "POST /mcp/{workspace:path}": DATA,
    "GET /.well-known/oauth-authorization-server": OPEN,
    "GET /.well-known/oauth-protected-resource/mcp/{workspace:path}": OPEN,
    # No key or sign-in stands in for an app's own registration.
    "GET /authorize": (400,) * 10,
    "POST /register": (201,) * 10,
    "POST /token": (401,) * 10,
    "POST /revoke": (401,) * 10,
    "POST /client": DATA,
    "POST /cancel": DATA,
    "GET /export": DATA,
    "POST /import": (401, 401, 401, 403, 403, 403, 200, 403, 401, 401),
    "POST /sync/differences": DATA,
    "POST /sync/changes": (401, 401, 401, 403, 403, 403, 200, 403, 401, 401),
    "GET /admin/login": OPEN,
    "POST /admin/login": (403,) * 10,
    "GET /admin/invitation": (404,) * 10,
    "POST /admin/invitation": (404,) * 10,
    **{f"GET /admin{path}": panel_only(200, 200) for path in ("", "/docs", "/keys", "/password", "/apps", "/explore")},
    "GET /admin/consent": panel_only(400),
    **{f"GET /admin/{path}": panel_only(200, 403) for path in ("users", "user", "log")},
    # The query names the workspace root, which does not exist, and no receipt.
    "GET /admin/workspace": panel_only(404, 403),
    "GET /admin/invited": panel_only(404, 403),
    "GET /admin/key": panel_only(404, 404),
    # Being an admin gives no access to data, and this member's grant is on another workspace.
    **{f"GET /admin/explore/{path}": panel_only(403) for path in (*EXPLORER_PAGES, *EXPLORER_FORM_PAGES)},
    # None of these forms carries its CSRF token.
    **{f"POST /admin/{path}": panel_only(403) for path in ("logout", "password", "undo", *KEY_FORMS, *ADMIN_FORMS)},
    **{f"POST /admin/{path}": panel_only(403) for path in ("consent", "apps/revoke")},
    **{f"POST /admin/explore/{path}": panel_only(403) for path in (*EXPLORER_FORMS, "undo")},
}
READS, WRITES = {"reader", "writer"}, {"writer"}
TOOL_CALLERS = {
    **dict.fromkeys(("recall", "get_record", "search_memory", "list_episodes", "get_entity", "search_skills"), READS),
    **dict.fromkeys(("get_briefing", "search", "fetch"), READS),
    **dict.fromkeys(("list_skills", "get_skill", "search_adrs", "list_adrs", "get_adr", "export_library"), READS),
    **dict.fromkeys(
        ("save_memory", "save_episode", "save_entity", "save_skill", "save_adr", "relate_entities"), WRITES
    ),
    **dict.fromkeys(("update_memory", "update_adr", "restore", "import_library", "describe_memories"), WRITES),
    **dict.fromkeys(("forget", "forget_memory", "forget_skill", "forget_adr"), WRITES),
}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("team") / "data", trusted_proxies=1, **SETTINGS) as running:
        yield running


@pytest.fixture(scope="module")
def panel(team):
    panel = Panel(team)
    for workspace in ("main", "second", "private"):
        panel.do("workspaces/add", name=workspace)
    return panel


@pytest.fixture(scope="module")
def keys(panel):
    keys = {
        name: panel.member(name, main="read-write", second="read-only") for name in ("revoked", "disabled", "writer")
    }
    keys |= {
        "stranger": panel.member("stranger", private="read-write"),
        "reader": panel.member("reader", main="read-only"),
    }
    panel.do("keys/revoke", user="revoked", key=keys["revoked"])
    panel.do("users/change", user="disabled", level="read-write", disabled="on")
    keys |= {"wrong": keys["writer"][:-6] + "AAAAAA", "admin": panel.key("root")}
    return keys | dict.fromkeys(("nobody", "browser", "member"))


@pytest.fixture(scope="module")
def member(team, panel, keys):
    panel.give_password("stranger")
    return Panel(team, "stranger")


def test_the_tables_cover_every_route_and_tool():
    assert (set(ROUTES), set(TOOL_CALLERS)) == (routes("required"), set(TOOLS))


def test_every_route_against_every_caller(team, panel, member, keys):
    bodies = {
        "/mcp": {"jsonrpc": "2.0", "id": 1, "method": "ping"},
        "/mcp/main": {"jsonrpc": "2.0", "id": 1, "method": "ping"},
        "/register": {"redirect_uris": ["http://127.0.0.1/back"]},
        "/client": {"protocol": PROTOCOL, "command": "recall", "arguments": {}},
        "/sync/differences": {"protocol": sync_wire.PROTOCOL, "cursor": None, "marks": {}, "is_whole": True},
        "/sync/changes": {"protocol": sync_wire.PROTOCOL, "parcel": {"entries": [], "last_adr_number": 0}},
        "/import": {"formatVersion": 1, "entities": [], "episodes": [], "memories": [], "edges": []},
    }
    with team.http() as anonymous:
        for route, expected in ROUTES.items():
            method, path = route.replace("{operation}", "libraries").replace("{workspace:path}", "main").split()
            statuses = []
            for caller in CALLERS:
                headers = {"library-id": "main"} | ({"authorization": f"Bearer {keys[caller]}"} if keys[caller] else {})
                query = {"library": "main", "name": "root"} if path.startswith("/admin") else None
                response = {"browser": panel.http, "member": member.http}.get(caller, anonymous).request(
                    method, path, params=query, headers=headers, json=bodies.get(path)
                )
                statuses.append(response.status_code)
                if response.status_code == 401 and path not in ("/token", "/revoke"):
                    assert response.headers["www-authenticate"].startswith("Bearer")
                assert response.status_code != 303 or response.headers["location"].startswith("/admin/login")
            assert tuple(statuses) == expected, route
    assert team.get("/explore").status_code == 404


def test_a_members_valid_token_opens_no_admins_form_and_nobody_elses_keys(team, panel, member, keys):
    form = {"name": "main", "workspace": "main", "user": "writer", "level": "read-write", "key": keys["writer"]}
    log = text_of(panel.http.get("/admin/log"))
    assert {member.post(path, **form).status_code for path in (*ADMIN_FORMS, *KEY_FORMS)} == {403}
    assert "no such key" in member.post("keys/revoke", key=keys["writer"]).text
    assert text_of(panel.http.get("/admin/log")) == log


def test_a_member_learns_of_no_other_workspace_or_user(member):
    shown = [member.http.get(f"/admin{path}") for path in ("", "/docs?library=second", "/workspace?name=private")]
    assert all("private" in page.text and "second" not in page.text and "root" not in page.text for page in shown)
    assert (
        len({text_of(member.http.get("/admin/workspace", params={"name": name})) for name in ("main", "unknown")}) == 1
    )


def test_every_tool_against_every_caller(team, keys):
    for tool, allowed in TOOL_CALLERS.items():
        for caller in CALLERS:
            for header in ("false", "true"):
                # Only a call that has been let through gets as far as its arguments.
                with pytest.raises(ToolError) as refusal:
                    team.wire(key=keys[caller], read_only=header)(tool, no_such_argument=1)
                admitted = caller in allowed and (header == "false" or allowed is READS)
                assert ("is not an argument" in str(refusal.value)) == admitted, (tool, caller, header)


def test_a_citation_opens_for_a_member_with_a_grant_and_for_no_other(team, panel, member, keys):
    saved = team.wire(key=keys["writer"])("save_memory", content="The cited dog is a beagle").split()[2]
    reader, stranger = (Wire(f"{team.url}/mcp/main", "", keys[name]) for name in ("reader", "stranger"))
    assert {"search", "fetch"} <= {tool["name"] for tool in reader.request("tools/list", {})["tools"]}
    with pytest.raises(ToolError):
        stranger("fetch", id=saved)
    url = reader("fetch", id=saved)["url"]
    panel.give_password("writer")
    assert "beagle" in Panel(team, "writer").http.get(url).text
    assert (member.http.get(url).status_code, team.get(url).status_code) == (403, 303)


def test_a_valid_token_opens_no_form_of_the_explorer_without_a_read_write_grant(team, panel, member, keys):
    panel.give_password("reader")
    reader, wire = Panel(team, "reader"), team.wire(key=keys["writer"])
    saved = wire("save_memory", content="stays as it is").split()[2]
    before = wire("get_record", id=saved)
    form = {"library": "main", "id": saved, "kind": "memory", "content": "changed"}
    for caller in (panel, member, reader):
        assert {caller.post(f"explore/{path}", **form).status_code for path in EXPLORER_FORMS} == {403}
    assert {reader.http.get(f"/admin/explore/{path}", params=form).status_code for path in EXPLORER_FORM_PAGES} == {403}
    assert reader.http.get("/admin/explore/record", params=form).status_code == 200
    assert wire("get_record", id=saved) == before


def test_with_auth_off_there_is_an_explorer_and_no_panel_or_oauth(daemon):
    shared = {
        route for route in ROUTES if not re.search("/admin|/.well-known|/(authorize|register|token|revoke)", route)
    }
    explorer = {route.replace("/admin", "") for route in ROUTES if "/admin/explore" in route}
    assert routes("off") == shared | explorer
    with daemon.http() as http:
        assert {http.post(f"/explore/{path}", data={"library": "main"}).status_code for path in EXPLORER_FORMS} == {403}
    assert [
        daemon.get(path).status_code for path in ("/admin", "/admin/login", "/explore", "/explore/library?library=none")
    ] == [404, 404, 200, 404]
    with daemon.http() as http:
        assert (
            http.post("/client", json={"protocol": PROTOCOL, "command": "libraries", "arguments": {}}).status_code
            == 401
        )


def test_refusals_do_not_tell_which_workspaces_exist(team, keys):
    asked = (("stranger", "main"), ("stranger", "unknown"), ("disabled", "main"))
    assert (
        len(
            {
                team.get(f"/export?library-id={library}", headers={"authorization": f"Bearer {keys[name]}"}).text
                for name, library in asked
            }
        )
        == 1
    )


def test_also_libraries_needs_a_grant_on_each_and_writes_carry_their_author(team, keys):
    team.wire(key=keys["writer"])("save_memory", content="shared")
    assert team.wire("second", keys["writer"], also_libraries="MAIN")("recall", query="shared")[0]["author"] == "writer"
    with pytest.raises(ToolError, match="no access"):
        team.wire("private", keys["stranger"], also_libraries="main")("recall")


def test_write_libraries_needs_a_read_write_grant_on_the_library_written(team, keys):
    # The writer's grant on main is read-write, and on second read-only.
    from_main = team.wire("main", keys["writer"], also_libraries="second", write_libraries="second")
    with pytest.raises(ToolError, match=r"cannot write in library 'second'\. Its grant is read-only"):
        from_main("save_memory", content="x", library="second")
    headers = {"also_libraries": "main", "write_libraries": "main"}
    from_second = team.wire("second", keys["writer"], **headers)
    saved = from_second("save_episode", title="t", content="c", source="s", library="main").split()[2]
    assert from_main("get_record", id=saved)["author"] == "writer"
    for library in (None, "second"):
        with pytest.raises(ToolError, match="It can write in 'main'"):
            from_second("save_entity", name="x", library=library)
    for closed in (
        team.wire("second", keys["writer"], read_only="true", **headers),
        team.wire("second", keys["writer"], also_libraries="main"),
    ):
        with pytest.raises(ToolError, match="read-only"):
            closed("forget", id=saved)
    assert from_second("forget", id=saved) == f"Archived {saved} in library 'main'"
    sent = {"library-id": "second", "also-libraries": "main", "write-libraries": "main"}
    with team.http(headers=sent | {"authorization": f"Bearer {keys['writer']}"}) as http:
        assert http.post("/import", content="{}").status_code == 403
        assert (
            http.post(
                "/client", json={"protocol": PROTOCOL, "command": "save_memory", "arguments": {"content": "x"}}
            ).status_code
            == 403
        )


def test_close_names_are_only_of_workspaces_with_a_grant(team, panel):
    for workspace in ("sales-1", "sales-2", "sales-3"):
        panel.do("workspaces/add", name=workspace)
    keys = {
        name: panel.member(name, **{name: "read-write", "sales-3": "read-write"}) for name in ("sales-1", "sales-2")
    }
    for name, key in keys.items():
        team.wire(name, key)("save_entity", name="x")
    wire = team.wire("sales-3", keys["sales-1"])
    note = wire.request("tools/call", {"name": "list_adrs", "arguments": {}})["content"][1]["text"]
    assert note.endswith("Close names: 'sales-1'.")
    refusals = set()
    for library in ("sales-2", "sales-9"):
        with pytest.raises(ToolError) as refusal:
            wire("save_entity", name="x", library=library)
        refusals.add(str(refusal.value).replace(library, "NAME", 1))
    assert len(refusals) == 1 and "sales-2" not in refusals.pop()


def test_a_hook_elsewhere_is_held_to_its_keys_grants(team, keys, tmp_path):
    def hook(key, event="SessionStart"):
        flags = ["--library-id", "main", "--url", team.url, "--key", key, "--capture"]
        given = {"hook_event_name": event, "transcript_path": str(SAMPLES / "chats" / "codex.jsonl")}
        return in_time(lambda: run(tmp_path, "hook", "codex", *flags, stdin=json.dumps(given)))

    team.wire(key=keys["writer"])("save_memory", content="Sign every commit.", importance=1)
    assert "Sign every commit." in hook(keys["reader"]).stdout
    refused = hook(keys["stranger"])
    assert (refused.returncode, refused.stdout) == (0, "") and "no access" in refused.stderr
    hook(keys["reader"], "Stop")
    wait_for(lambda: "read-only" in str(failures.recent(tmp_path)), "the capture to be refused")


def test_a_member_reaches_no_server_file_and_moves_bundles_by_url(team, keys, tmp_path):
    key, bundle = keys["stranger"], SAMPLES / "team.memport.json"
    with pytest.raises(ToolError, match="bundle_path is refused"):
        team.wire("private", key)("import_library", bundle_path=str(bundle))
    remote = ("--library-id", "private", "--url", team.url)
    assert json.loads(team.run("import", *remote, "--in", bundle, "--key", key).stdout)["created"] == 55
    assert "25 memories" in team.run("export", *remote, "--out", tmp_path / "out.json", api_key=key).stdout
    assert "pass --key" in team.run("export", *remote).stderr
    url = team.wire("private", key)("export_library", memory_types=["task", "reference"]).partition(" to ")[2]
    assert len(team.get(url, headers={"authorization": f"Bearer {key}"}).json()["memories"]) == 7
    assert team.get(url, headers={"authorization": f"Bearer {keys['writer']}"}).status_code == 403
    assert not (team.data_dir / "exports").exists()


def test_a_removed_workspace_keeps_its_data_and_a_reused_name_inherits_no_access(team, panel):
    panel.do("workspaces/add", name="passing")
    old_key = panel.member("leaver", passing="read-write")
    team.wire("passing", old_key)("save_memory", content="kept")
    panel.do("workspaces/remove", name="passing")
    assert "already holds 1 record" in panel.post("workspaces/add", name="Passing").text
    panel.do("workspaces/add", name="Passing", adopt="on")
    with pytest.raises(ToolError, match="no access"):
        team.wire("passing", old_key)("recall")
    panel.do("users/remove", user="leaver")
    assert len(team.wire("passing", panel.member("leaver", passing="read-only"))("recall")) == 1
    with pytest.raises(ToolError, match="valid key"):
        team.wire("passing", old_key)("recall")
    log = re.sub("<[^>]+>", "", panel.http.get("/admin/log").text)
    assert "root granted read-only leaver on passing" in log and "root removed workspace passing" in log
    assert old_key not in log + team.log and PASSWORD not in team.log
