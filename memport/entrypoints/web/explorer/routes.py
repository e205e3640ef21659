"""The explorer's routes: open to this machine where keys are off, and else to members, by their grants."""

import secrets
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from memport.bootstrap import Memport
from memport.config.settings import Settings
from memport.domain.model import limits
from memport.domain.model.errors import Forbidden, MemportError
from memport.domain.services.accounts.access import membership
from memport.entrypoints.web.admission.gate import base_url
from memport.entrypoints.web.explorer import (
    actions,
    lists,
    overviews,
    record_forms,
    record_pages,
    tidy_page,
    told_actions,
    told_pages,
)
from memport.entrypoints.web.explorer.request import ExplorerRequest, View
from memport.entrypoints.web.pages.rendering import problem_page
from memport.entrypoints.web.pages.sessions import Handler, PanelRequest, Sessions, checked_form
from memport.ports import Workspace

_VIEWS = (overviews.VIEWS | lists.VIEWS | record_pages.VIEWS | record_forms.VIEWS | actions.VIEWS) | tidy_page.VIEWS
_ACTIONS = record_forms.ACTIONS | actions.ACTIONS | tidy_page.ACTIONS
_VIEWS |= told_pages.VIEWS
_ACTIONS |= told_actions.ACTIONS
_ROUTES = [
    *((path, view, "GET") for path, view in _VIEWS.items()),
    *((path, view, "POST") for path, view in _ACTIONS.items()),
]


def open_routes(memport: Memport) -> list[Route]:
    # Nobody signs in, so one token serves all. Another site can send a form here, but cannot read a page to learn it.
    token = secrets.token_hex(32)

    def route(path: str, view: View, method: str) -> Route:
        async def endpoint(request: Request) -> Response:
            try:
                form: dict[str, str] = {}
                if method == "POST":
                    _require_own_origin(request, memport.settings)
                    form = await checked_form(request, token, limits.REQUEST_BYTES)
                libraries = await memport.ports.provider.library_ids()
                grants = dict.fromkeys(libraries, not memport.settings.explorer_read_only)
                asked = ExplorerRequest(request, memport, "/explore", grants, {"csrf": token}, form)
                return await view(await asked.filtered())
            except MemportError as error:
                return problem_page(error, root="/explore")

        return Route(f"/explore{path}", endpoint, methods=[method])

    return [route(*one) for one in _ROUTES]


def _require_own_origin(request: Request, settings: Settings) -> None:
    """Stricter than the guard of all routes, which lets in any page of this machine, whatever its port."""
    known = (f"{request.url.scheme}://{request.headers.get('host')}", base_url(request, settings))
    own = {f"{parts.scheme}://{parts.netloc}".lower() for parts in map(urlsplit, known)}
    site = request.headers.get("sec-fetch-site", "same-origin")
    if request.headers.get("origin", "").lower() not in own or site != "same-origin":
        raise Forbidden("That form did not come from the explorer's own pages. Nothing was changed.")


def member_routes(memport: Memport, sessions: Sessions) -> list[Route]:
    def granted(view: View) -> Handler:
        async def handler(request: PanelRequest) -> Response:
            member = await membership(memport.accounts, request.user)
            workspaces = await memport.accounts.control.table(Workspace).get(list(member.grants))
            may_edit = not memport.settings.explorer_read_only
            grants = dict(sorted((one.library_id, may_edit and not member.grants[one.id]) for one in workspaces))
            values, name = request.values, request.user.name
            asked = ExplorerRequest(request.http, memport, "/admin/explore", grants, values, request.form, name)
            return await view(await asked.filtered())

        return handler

    return [
        Route(f"/admin/explore{path}", sessions.signed_in(granted(view), limits.REQUEST_BYTES), methods=[method])
        for path, view, method in _ROUTES
    ]
