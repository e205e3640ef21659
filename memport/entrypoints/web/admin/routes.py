"""The panel's routes, by who may use them."""

from functools import partial

from starlette.routing import Route

from memport.entrypoints.commands.accounts import INVITATION_PATH
from memport.entrypoints.web.admin import clients, grants, keys, log, undoing, users, workspaces
from memport.entrypoints.web.admin.signing_in import SigningIn
from memport.entrypoints.web.pages.sessions import Handler, Sessions
from memport.entrypoints.web.pages.visits import visited


def panel_routes(sessions: Sessions) -> list[Route]:
    signing_in = SigningIn(sessions)
    for_everyone: dict[str, Handler] = {
        "GET /admin": workspaces.workspaces_page,
        "GET /admin/workspace": workspaces.workspace_page,
        "GET /admin/docs": clients.docs_page,
        "GET /admin/keys": keys.keys_page,
        "GET /admin/key": keys.new_key_page,
        "POST /admin/keys/issue": keys.issue,
        "POST /admin/keys/revoke": keys.revoke,
        "GET POST /admin/password": signing_in.change_password,
        f"POST {undoing.PATH}": undoing.undo,
        "POST /admin/logout": signing_in.sign_out,
    }
    for_admins: dict[str, Handler] = {
        "GET /admin/users": users.users_page,
        "GET /admin/user": users.user_page,
        "GET /admin/invited": users.invited_page,
        "GET /admin/log": partial(log.log_page, sessions.sign_ins.throttle),
        "POST /admin/workspaces/add": workspaces.add,
        "POST /admin/workspaces/describe": workspaces.describe,
        "POST /admin/workspaces/remove": workspaces.remove,
        "POST /admin/users/add": users.add,
        "POST /admin/users/change": users.change,
        "POST /admin/users/remove": users.remove,
        "POST /admin/invitations/make": users.invite,
        "POST /admin/invitations/cancel": users.cancel_invitation,
        "POST /admin/grants/set": grants.set_grant,
        "POST /admin/grants/revoke": grants.revoke,
    }
    endpoints = {
        "GET POST /admin/login": visited(sessions.memport, "/admin", signing_in.sign_in),
        f"GET POST {INVITATION_PATH}": visited(sessions.memport, "/admin", signing_in.accept_invitation),
        **{route: sessions.signed_in(handler) for route, handler in for_everyone.items()},
        **{route: sessions.guarded(handler) for route, handler in for_admins.items()},
    }
    return [Route(route.split()[-1], endpoint, methods=route.split()[:-1]) for route, endpoint in endpoints.items()]
