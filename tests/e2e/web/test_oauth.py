"""OAuth on the wire, step by step, as claude.ai and ChatGPT are documented to take it."""

import pytest

from tests.support.daemon import ToolError, Wire, run
from tests.support.oauth_apps import BACK, REGISTRATIONS, App, query_of
from tests.support.panel import Panel
from tests.support.routes import routes


@pytest.fixture(scope="module")
def panel(team):
    panel = Panel(team)
    for name in ("main", "second", "private"):
        panel.do("workspaces/add", name=name)
    for name in ("main", "second"):
        panel.do("grants/set", user="root", workspace=name, level="read-write")
    return panel


@pytest.fixture
def app(team, panel):
    return App(team, panel)


@pytest.mark.parametrize("typed", ["/mcp/main", "/mcp/Main/", "/mcp/no%20such%2Fone"])
def test_an_app_finds_its_way_from_the_url_as_typed(team, typed):
    with team.http() as http:
        refusal = http.post(typed, json={})
        where = refusal.headers["www-authenticate"].partition('resource_metadata="')[2].partition('"')[0]
        resource, server = http.get(where).json(), http.get("/.well-known/oauth-authorization-server").json()
    assert (refusal.status_code, resource["resource"]) == (401, team.url + typed)
    assert resource["authorization_servers"] == [server["issuer"]] == [team.url]
    assert server["code_challenge_methods_supported"] == ["S256"]
    assert server["authorization_response_iss_parameter_supported"] is True
    assert server["client_id_metadata_document_supported"] is True
    # Claude uses its document only if the first is listed, and ChatGPT signs its requests if the second is.
    assert [one in server["token_endpoint_auth_methods_supported"] for one in ("none", "private_key_jwt")] == [
        True,
        False,
    ]


def test_a_consent_gives_tokens_that_save_renew_and_can_be_revoked(team, app):
    returned = app.returned()
    assert returned | {"code": ""} == {"keep": "1", "code": "", "state": "s 1", "iss": team.url}
    tokens = app.redeem(returned["code"], resource=f"{team.url}/mcp/MAIN").json()
    app.wire(tokens)("save_memory", content="Saved by an app.")
    renewed = app.token(grant_type="refresh_token", refresh_token=tokens["refresh_token"], scope="anything").json()
    assert app.wire(renewed)("recall", query="saved by an app")[0]["author"] == "root"
    assert (
        app.token(grant_type="refresh_token", refresh_token=tokens["refresh_token"]).json()["error"] == "invalid_grant"
    )
    assert app.http.post("/revoke", data=app.client | {"token": renewed["refresh_token"]}).status_code == 200
    refusal = app.http.post("/mcp/main", headers={"authorization": f"Bearer {renewed['access_token']}"}, json={})
    assert (refusal.status_code, 'error="invalid_token"' in refusal.headers["www-authenticate"]) == (401, True)
    assert not [
        secret
        for secret in (returned["code"], *app.client.values(), *renewed.values())
        if len(str(secret)) > 40 and secret in team.log
    ]


def test_a_code_needs_its_verifier_app_secret_redirect_and_resource_and_works_once(team, panel, app):
    code, other = app.returned()["code"], App(team, panel)
    for error, wrong in [
        ("invalid_grant", {"code_verifier": "w" * 50}),
        ("invalid_grant", other.client),
        ("invalid_client", {"client_secret": "wrong"}),
        ("invalid_client", {"client_secret": ""}),
        ("invalid_request", {"redirect_uri": "https://app.example/other"}),
        ("invalid_target", {"resource": f"{team.url}/mcp/second"}),
        ("invalid_target", {"resource": "https://elsewhere.example/mcp/main"}),
    ]:
        assert app.redeem(code, **wrong).json()["error"] == error, wrong
    assert [app.redeem(code).status_code for _ in range(2)] == [200, 400]


def test_a_token_is_good_at_its_own_workspaces_url_alone(team, app):
    tokens = app.connect()
    bearer = {"authorization": f"Bearer {tokens['access_token']}", "library-id": "main"}
    routes = ["POST /mcp/second", "POST /mcp", "POST /client", "GET /export", "POST /sync/differences", "GET /metrics"]
    assert [app.http.request(*route.split(), headers=bearer).status_code for route in routes] == [401] * len(routes)
    with pytest.raises(ToolError, match="no access"):
        app.wire(tokens, also_libraries="second")("recall")
    with pytest.raises(ToolError, match="names another library than the URL"):
        Wire(f"{team.url}/mcp/main", "second", tokens["access_token"])("recall")


def test_a_read_only_consent_cannot_write(app):
    with pytest.raises(ToolError, match="read-only"):
        app.wire(app.connect(level="read-only"))("save_memory", content="No.")


def test_a_key_or_no_key_at_all_works_at_a_workspaces_url_too(team, panel, daemon):
    assert "Saved" in Wire(f"{team.url}/mcp/second", "", panel.key("root"))("save_memory", content="By key.")
    Wire(f"{daemon.url}/mcp/by-url", "")("save_memory", content="By URL.")
    assert [row["excerpt"] for row in daemon.wire("by-url")("recall")] == ["By URL."]
    assert daemon.get("/.well-known/oauth-authorization-server").status_code == 404


def test_no_code_is_given_without_a_grant_a_yes_or_the_forms_token(team, panel, app):
    assert app.returned(answer="deny") == {"keep": "1", "error": "access_denied", "state": "s 1", "iss": team.url}
    path = app.authorize("private").headers["location"]
    assert "You have no grant on that workspace" in panel.http.get(path).text
    swapped = app.authorize().headers["location"].replace("app.example", "thief.example")
    answers = [app.consent(path), app.consent(csrf="wrong"), app.consent(swapped)]
    assert [(one.status_code, "refresh" in one.headers) for one in answers] == [
        (403, False),
        (403, False),
        (400, False),
    ]


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"client_id": "unknown"}, "add it again"),
        ({"redirect_uri": "https://thief.example/"}, "not registered"),
        ({"code_challenge_method": "plain"}, "S256"),
        ({"code_challenge": ""}, "code_challenge must be"),
        ({"resource": "https://elsewhere.example/mcp/main"}, "/mcp/WORKSPACE"),
    ],
)
def test_a_bad_request_is_explained_here_and_sends_nobody_to_a_strangers_address(app, wrong, words):
    answer = app.authorize(**wrong)
    assert (answer.status_code, words in answer.text, "location" in answer.headers) == (400, True, False), answer.text


def test_a_local_program_may_return_to_any_port_and_hears_of_its_errors(team, panel):
    app = App(team, panel, redirect_uris=["http://localhost:1/back"], token_endpoint_auth_method="none")
    back = "http://localhost:49152/back"
    code = app.returned(path=app.authorize(redirect_uri=back).headers["location"])["code"]
    assert "access_token" in app.redeem(code, redirect_uri=back).json()
    failure = query_of(app.authorize(redirect_uri=back, resource=f"{team.url}/mcp").headers["location"])
    assert (failure["error"], failure["iss"]) == ("invalid_target", team.url)


@pytest.mark.parametrize("name", REGISTRATIONS)
def test_a_copilot_registers_and_returns_to_each_of_its_redirects(team, panel, name):
    app = App(team, panel, **REGISTRATIONS[name])
    for back in REGISTRATIONS[name]["redirect_uris"]:
        tokens = app.connect_by(back)
        assert app.wire(tokens).request("ping", {}) == {}
        assert app.token(grant_type="refresh_token", refresh_token=tokens["refresh_token"]).status_code == 200


@pytest.mark.parametrize(
    ("back", "words"),
    [
        ("https://app.example/back", "Access goes to app.example."),
        ("http://127.0.0.1:33418", "a program on this computer: the one that listens at 127.0.0.1."),
        ("cursor://claude.ai/back?x=1", "a program on this computer: the one that opens cursor://claude.ai/back."),
        ("com.example.app:///back", "a program on this computer: the one that opens com.example.app:///back."),
    ],
)
def test_the_consent_page_says_where_access_goes_and_it_goes_there(team, panel, back, words):
    app = App(team, panel, redirect_uris=[back])
    assert words in app.consent_text(redirect_uri=back)
    assert "access_token" in app.connect_by(back)


def test_an_error_opens_no_program_that_nobody_has_allowed(team, panel):
    back = "cursor://localhost/back"
    answer = App(team, panel, redirect_uris=[back]).authorize(redirect_uri=back, code_challenge="")
    assert (answer.status_code, "location" in answer.headers) == (400, False)


# With the status of an empty request.
FOR_ANY_PAGE = {
    "POST /token": 401,
    "POST /register": 400,
    "POST /revoke": 401,
    "GET /.well-known/oauth-authorization-server": 200,
    "GET /.well-known/oauth-protected-resource/mcp/main": 200,
}


def from_a_page(daemon, route, **headers):
    """The status and the allowed origin of a preflight, and of the request itself."""
    method, path = route.split()
    asks = {"access-control-request-method": method, "access-control-request-headers": "authorization,content-type"}
    with daemon.http(headers={"origin": "https://app.example", **headers}) as http:
        answers = [http.options(path, headers=asks), http.request(method, path)]
    assert not [one for one in answers if "access-control-allow-credentials" in one.headers]
    return [(one.status_code, one.headers.get("access-control-allow-origin")) for one in answers]


@pytest.mark.parametrize(("route", "status"), FOR_ANY_PAGE.items())
def test_any_page_may_call_what_signing_in_needs_but_only_where_keys_are_required(team, daemon, route, status):
    assert from_a_page(team, route) == [(200, "*"), (status, "*")]
    assert from_a_page(daemon, route) == from_a_page(team, route, host="rebound.example") == [(403, None)] * 2


def test_no_other_route_is_open_to_another_origin(team):
    closed = {route.replace("{workspace:path}", "main") for route in routes("required")} - set(FOR_ANY_PAGE)
    assert {"GET /authorize", "POST /admin/consent", "POST /admin/apps/revoke", "POST /mcp/main"} < closed
    assert {answer for route in closed for answer in from_a_page(team, route)} == {(403, None)}


def test_a_registration_is_small_and_safe(app):
    answers = [
        app.http.post("/register", json={"redirect_uris": ["javascript:alert(1)"]}),
        app.http.post("/register", json={"redirect_uris": [BACK], "client_name": "x" * 20_000}),
        app.http.post("/register", content=b"\xff"),
    ]
    assert [one.status_code for one in answers] == [400, 413, 400]


def test_a_member_sees_and_revokes_only_their_own_apps(team, panel, app):
    tokens = app.connect()
    connection = tokens["access_token"].split("_")[1]
    panel.do("users/add", user="other", level="read-write")
    panel.give_password("other")
    other = Panel(team, "other")
    assert connection not in other.http.get("/admin/apps").text
    assert other.http.get("/admin/apps", params={"user": "root"}).status_code == 403
    assert [other.post("apps/revoke", user=user, connection=connection).status_code for user in ("root", "")] == [
        403,
        404,
    ]
    assert connection in panel.http.get("/admin/apps").text
    panel.do("apps/revoke", connection=connection)
    with pytest.raises(ToolError, match="revoked"):
        app.wire(tokens)("recall")
    assert "revoked the connection of" in panel.http.get("/admin/log").text


def test_connect_prints_the_steps_for_a_copilot_in_the_cloud(tmp_path):
    steps = run(tmp_path, "connect", "chatgpt", "--library-id", "Zahlungen Ü")
    assert "give this URL: https://YOUR-ADDRESS/mcp/zahlungen%20%C3%BC\n" in steps.stdout
    assert "needs keys and a public https address" in steps.stderr
    assert "cannot use --hooks" in run(tmp_path, "connect", "claude-web", "--library-id", "main", "--hooks").stderr
