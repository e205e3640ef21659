"""The explorer's routes: open to this machine where keys are off, and else to members, by their grants."""

import secrets
from contextlib import suppress
from functools import partial

from starlette.responses import Response
from starlette.routing import Route

from memport.bootstrap import Memport
from memport.domain.model import limits
from memport.domain.model.errors import Forbidden, MemportError
from memport.domain.model.names import digest
from memport.domain.services.accounts.access import membership
from memport.entrypoints.web.explorer import (
    actions,
    lists,
    overviews,
    record_forms,
    record_pages,
    tidy_page,
    told_actions,
    told_pages,
    undoing,
)
from memport.entrypoints.web.explorer.request import ExplorerRequest, View
from memport.entrypoints.web.pages import forms
from memport.entrypoints.web.pages.sessions import Handler, PanelRequest, Sessions
from memport.entrypoints.web.pages.visits import Visit, visited
from memport.ports import Workspace

_WITH_PAGES = (overviews, lists, record_pages, record_forms, actions, tidy_page, told_pages)
_WITH_FORMS = (record_forms, actions, tidy_page, told_actions, undoing)
_ROUTES: list[tuple[str, View, str]] = [
    *((path, view, "GET") for module in _WITH_PAGES for path, view in module.VIEWS.items()),
    *((path, view, "POST") for module in _WITH_FORMS for path, view in module.ACTIONS.items()),
]


def open_routes(memport: Memport, lasting_secret: str | None) -> list[Route]:
    # Nobody signs in, so one token serves all. Another site can send a form here, but cannot read a page to learn it.
    token = digest(f"explorer {lasting_secret or secrets.token_hex(32)}")

    def route(path: str, view: View, method: str) -> Route:
        async def serve(visit: Visit) -> Response:
            if method == "POST" and not forms.is_own(visit.http, memport.settings):
                raise Forbidden("That form did not come from the explorer's own pages. Nothing was changed.")
            visit.values["csrf"] = token
            await visit.read_form(limits.REQUEST_BYTES)
            libraries = await memport.ports.provider.library_ids()
            grants = dict.fromkeys(libraries, not memport.settings.explorer_read_only)
            asked = ExplorerRequest(visit.http, memport, "/explore", grants, visit.values, visit.form)
            return await visit.answer(partial(_show, view, asked), None)

        return Route(f"/explore{path}", visited(memport, "/explore", serve), methods=[method])

    return [route(*one) for one in _ROUTES]


async def _show(view: View, request: ExplorerRequest) -> Response:
    with suppress(MemportError):
        # For the page of a refusal.
        request.values["way_back"] = request.library.id, request.href("library")
    return await view(await request.filtered())


def member_routes(memport: Memport, sessions: Sessions) -> list[Route]:
    def granted(view: View) -> Handler:
        async def handler(request: PanelRequest) -> Response:
            member = await membership(memport.accounts, request.user)
            workspaces = await memport.accounts.control.table(Workspace).get(list(member.grants))
            may_edit = not memport.settings.explorer_read_only
            grants = dict(sorted((one.library_id, may_edit and not member.grants[one.id]) for one in workspaces))
            values, name = request.values, request.user.name
            asked = ExplorerRequest(request.http, memport, "/admin/explore", grants, values, request.form, name)
            return await _show(view, asked)

        return handler

    return [
        Route(f"/admin/explore{path}", sessions.signed_in(granted(view), limits.REQUEST_BYTES), methods=[method])
        for path, view, method in _ROUTES
    ]
