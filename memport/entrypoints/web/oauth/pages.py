"""The consent page, and a member's list of connected apps."""

from collections.abc import Mapping
from typing import Literal
from urllib.parse import urlencode, urlsplit

from attrs import frozen
from starlette.responses import Response
from starlette.routing import Route

from memport.domain.model.errors import Forbidden, InvalidInput
from memport.domain.services.accounts.access import membership
from memport.domain.services.accounts.app_documents import document_host
from memport.domain.services.accounts.apps import App, Apps
from memport.domain.services.accounts.connections import Connections, Consent
from memport.domain.services.accounts.management import workspace_id
from memport.domain.services.accounts.redirects import has_own_scheme, is_local
from memport.entrypoints.commands.accounts import RevokeApp
from memport.entrypoints.web.admission.gate import base_url
from memport.entrypoints.web.oauth import resources
from memport.entrypoints.web.oauth.provider import CARRIED, CONSENT_PATH, check_challenge
from memport.entrypoints.web.oauth.routes import is_offered
from memport.entrypoints.web.pages.rendering import link
from memport.entrypoints.web.pages.sessions import PanelRequest, Sessions
from memport.ports import User, Workspace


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
    check_challenge(given.get("code_challenge", ""), given.get("state"))
    library_id = resources.workspace_in(given.get("resource"), base)
    app = await _app(request, given.get("client_id", "")) if is_offered(base) else None
    if app is None:
        raise InvalidInput("This request has lapsed. Connect again from the app.")
    if "redirect_uri" not in given and len(app.redirect_uris) > 1:
        raise InvalidInput("must be given, since the app has several.", field="redirect_uri")
    redirect_uri = given.get("redirect_uri", app.redirect_uris[0])
    if not app.may_return_to(redirect_uri):
        raise InvalidInput("is not one of the app's own.", field="redirect_uri")
    return _Asked(app, library_id, redirect_uri)


async def _app(request: PanelRequest, app_id: str) -> App | None:
    if document_host(app_id) is None:
        return await Apps(request.memport.accounts).find(app_id)
    return await request.memport.app_documents.app_at(app_id, request.user)


async def _consent(request: PanelRequest) -> Response:
    base, accounts = base_url(request.http, request.memport.settings), request.memport.accounts
    given = {name: request.http.query_params[name] for name in CARRIED if name in request.http.query_params}
    asked = await _asked(request, given, base)
    shown = {"app": asked.app, "library": asked.library_id, "parties": _parties(asked.app.id, asked.redirect_uri)}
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
    answer |= {"iss": base} | ({"state": given["state"]} if "state" in given else {})
    # Appended as text, since parsing and joining changes some addresses of an app's own scheme.
    target = f"{asked.redirect_uri}{'&' if '?' in asked.redirect_uri else '?'}{urlencode(answer)}"
    # Browsers hold a form's redirect to this page's `form-action`, and do not hold a refresh to it.
    response = request.page("returning", target=target, **shown)
    response.headers["refresh"] = f"0; url={target}"
    return response


@frozen
class _Parties:
    """What is known of an app, beyond the name that it claims."""

    # The host of its metadata document. None if it registered.
    publisher: str | None
    # The host that is sent the code, or the address of a program's own scheme.
    receiver: str
    kind: Literal["site", "loopback", "scheme"]


def _parties(app_id: str, redirect_uri: str) -> _Parties:
    publisher = document_host(app_id)
    if has_own_scheme(redirect_uri):
        return _Parties(publisher, redirect_uri.partition("?")[0], "scheme")
    return _Parties(publisher, urlsplit(redirect_uri).hostname or "", "loopback" if is_local(redirect_uri) else "site")


async def _owner(request: PanelRequest, name: str) -> User:
    if name and name != request.user.name and not request.user.is_admin:
        raise Forbidden("Only an admin can see another's apps.")
    return await request.memport.accounts.user(name) if name else request.user


async def _apps(request: PanelRequest) -> Response:
    accounts, base = request.memport.accounts, base_url(request.http, request.memport.settings)
    owner = await _owner(request, request.http.query_params.get("user", ""))
    grants = (await membership(accounts, owner)).grants
    levels = {one.library_id: grants[one.id] for one in await accounts.control.table(Workspace).get(list(grants))}
    connections = await Connections(accounts).of_user(owner)
    return request.page(
        "apps",
        section="apps",
        owner=owner,
        is_own=owner.id == request.user.id,
        connections=[(one, _parties(one.app_id, one.consent.redirect_uri)) for one in connections],
        levels=levels,
        urls={name: resources.resource_url(base, name) for name in sorted(levels)},
        is_offered=is_offered(base) and not is_local(base),
    )


async def _revoke(request: PanelRequest) -> Response:
    owner = await _owner(request, request.field("user"))
    await request.send(RevokeApp, user=owner.name, connection=request.field("connection"))
    address = link("/admin/apps", user=owner.id != request.user.id and owner.name)
    return request.done("The app is revoked. Its next call will be refused.", address)
