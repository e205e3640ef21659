"""The consent page, and a member's list of connected apps."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from attrs import frozen
from mcp.server.auth.provider import construct_redirect_uri
from starlette.responses import Response
from starlette.routing import Route

from memport.domain.model.errors import Forbidden, InvalidInput
from memport.domain.services.accounts.access import membership
from memport.domain.services.accounts.apps import App, Apps, is_local
from memport.domain.services.accounts.connections import Connections, Consent
from memport.domain.services.accounts.management import workspace_id
from memport.entrypoints.commands.accounts import RevokeApp
from memport.entrypoints.web.admission.gate import base_url
from memport.entrypoints.web.oauth import resources
from memport.entrypoints.web.oauth.provider import CONSENT_PATH, check_challenge
from memport.entrypoints.web.oauth.routes import is_offered
from memport.entrypoints.web.pages.rendering import link
from memport.entrypoints.web.pages.sessions import PanelRequest, Sessions, go_to
from memport.ports import User, Workspace

_CARRIED = ("client_id", "redirect_uri", "resource", "code_challenge", "state")


def oauth_pages(sessions: Sessions) -> list[Route]:
    return [
        Route(CONSENT_PATH, sessions.signed_in(_consent), methods=["GET", "POST"]),
        Route("/admin/apps", sessions.signed_in(_apps)),
        Route("/admin/apps/revoke", sessions.signed_in(_revoke), methods=["POST"]),
    ]


@frozen
class _Asked:
    app: App
    library_id: str
    redirect_uri: str


async def _asked(request: PanelRequest, given: Mapping[str, str], base: str) -> _Asked:
    """Anyone can write this page's query, so all of it is checked again."""
    app = await Apps(request.memport.accounts).find(given.get("client_id", "")) if is_offered(base) else None
    if app is None:
        raise InvalidInput("This request has lapsed. Connect again from the app.")
    redirect_uri = given.get("redirect_uri", app.redirect_uris[0])
    if not (redirect_uri.isascii() and redirect_uri.isprintable() and app.may_return_to(redirect_uri)):
        raise InvalidInput("is not one that the app registered.", field="redirect_uri")
    check_challenge(given.get("code_challenge", ""), given.get("state"))
    return _Asked(app, resources.workspace_in(given.get("resource"), base), redirect_uri)


async def _consent(request: PanelRequest) -> Response:
    base, accounts = base_url(request.http, request.memport.settings), request.memport.accounts
    given = {name: request.http.query_params[name] for name in _CARRIED if name in request.http.query_params}
    asked = await _asked(request, given, base)
    shown = {"app": asked.app, "library": asked.library_id, "host": _host(asked.redirect_uri)}
    if request.http.method != "POST":
        read_only = (await membership(accounts, request.user)).grants.get(workspace_id(asked.library_id))
        action = f"{CONSENT_PATH}?{request.http.url.query}"
        return request.page("consent", action=action, user_name=request.user.name, read_only=read_only, **shown)
    answer = {"error": "access_denied"}
    if request.field("answer") == "allow":
        consent = Consent(
            library_id=asked.library_id,
            read_only=request.field("level") != "read-write",
            redirect_uri=asked.redirect_uri,
            named_redirect_uri="redirect_uri" in given,
            code_challenge=given["code_challenge"],
        )
        answer = {"code": await Connections(accounts).allow(request.user, asked.app, consent)}
    target = construct_redirect_uri(asked.redirect_uri, **answer, state=given.get("state"), iss=base)
    # Browsers hold a form's redirect to this page's `form-action`, and do not hold a refresh to it.
    response = request.page("returning", target=target, **shown)
    response.headers["refresh"] = f"0; url={target}"
    return response


def _host(redirect_uri: str) -> str | None:
    """None for a program on the member's own machine."""
    return None if is_local(redirect_uri) else urlsplit(redirect_uri).hostname


async def _owner(request: PanelRequest, name: str) -> User:
    if name and name != request.user.name and not request.user.is_admin:
        raise Forbidden("Only an admin can see another's apps.")
    return await request.memport.accounts.user(name) if name else request.user


async def _apps(request: PanelRequest) -> Response:
    accounts, base = request.memport.accounts, base_url(request.http, request.memport.settings)
    owner = await _owner(request, request.http.query_params.get("user", ""))
    grants = (await membership(accounts, owner)).grants
    levels = {one.library_id: grants[one.id] for one in await accounts.control.table(Workspace).get(list(grants))}
    return request.page(
        "apps",
        section="apps",
        owner=owner,
        is_own=owner.id == request.user.id,
        connections=[(one, _host(one.consent.redirect_uri)) for one in await Connections(accounts).of_user(owner)],
        levels=levels,
        urls={name: resources.resource_url(base, name) for name in sorted(levels)},
        is_offered=is_offered(base) and not is_local(base),
        revoked="revoked" in request.http.query_params,
    )


async def _revoke(request: PanelRequest) -> Response:
    owner = await _owner(request, request.field("user"))
    await request.send(RevokeApp, user=owner.name, connection=request.field("connection"))
    return go_to(link("/admin/apps", user=owner.id != request.user.id and owner.name, revoked=1))
