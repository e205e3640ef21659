"""OAuth on the wire, step by step, as claude.ai and ChatGPT are documented to take it."""

import base64
import hashlib
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.support.daemon import Daemon, ToolError, Wire, run
from tests.support.panel import SETTINGS, Panel

VERIFIER = "v" * 50
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).rstrip(b"=").decode()
BACK = "https://app.example/back?keep=1"


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("team") / "data", **SETTINGS) as running:
        yield running


@pytest.fixture(scope="module")
def panel(team):
    panel = Panel(team)
    for name in ("main", "second", "private"):
        panel.do("workspaces/add", name=name)
    for name in ("main", "second"):
        panel.do("grants/set", user="root", workspace=name, level="read-write")
    return panel


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


class App:
    def __init__(self, team, panel, **metadata):
        self.team, self.panel, self.http = team, panel, team.http()
        answer = self.http.post("/register", json={"client_name": "An app", "redirect_uris": [BACK]} | metadata)
        assert answer.status_code == 201, answer.text
        self.client = {name: answer.json()[name] for name in ("client_id", "client_secret") if name in answer.json()}

    def authorize(self, workspace="main", **changes):
        asked = {"client_id": self.client["client_id"], "response_type": "code", "redirect_uri": BACK, "state": "s 1"}
        asked |= {"code_challenge": CHALLENGE, "code_challenge_method": "S256", "scope": "anything"}
        return self.http.get("/authorize", params=asked | {"resource": f"{self.team.url}/mcp/{workspace}"} | changes)

    def consent(self, path=None, **form):
        answer = {"csrf": self.panel.csrf, "answer": "allow", "level": "read-write"} | form
        return self.panel.http.post(path or self.authorize().headers["location"], data=answer)

    def returned(self, **form):
        return query_of(self.consent(**form).headers["refresh"].partition("url=")[2])

    def token(self, **form):
        return self.http.post("/token", data=self.client | form)

    def redeem(self, code, **changes):
        return self.token(
            **{"grant_type": "authorization_code", "code": code, "code_verifier": VERIFIER, "redirect_uri": BACK}
            | changes
        )

    def connect(self, **form):
        return self.redeem(self.returned(**form)["code"]).json()

    def wire(self, tokens, workspace="main", **headers):
        return Wire(f"{self.team.url}/mcp/{workspace}", "", tokens["access_token"], **headers)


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
    assert "client_id_metadata_document_supported" not in server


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
        ({"client_id": "https://127.0.0.1:1/client.json"}, "add it again"),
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
