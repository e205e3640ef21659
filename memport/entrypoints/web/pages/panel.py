"""The panel's routes, by who may use them."""

from functools import partial

from starlette.routing import Route

from memport.entrypoints.account_changes import INVITATION_PATH
from memport.entrypoints.web.pages import (
    panel_clients,
    panel_grants,
    panel_keys,
    panel_log,
    panel_users,
    panel_workspaces,
)
from memport.entrypoints.web.pages.sessions import Handler, Sessions
from memport.entrypoints.web.pages.signing_in import SigningIn


def panel_routes(sessions: Sessions) -> list[Route]:
    signing_in = SigningIn(sessions)
    for_everyone: dict[str, Handler] = {
        "GET /admin": panel_workspaces.workspaces_page,
        "GET /admin/workspace": panel_workspaces.workspace_page,
        "GET /admin/docs": panel_clients.docs_page,
        "GET /admin/keys": panel_keys.keys_page,
        "GET /admin/key": panel_keys.new_key_page,
        "POST /admin/keys/issue": panel_keys.issue,
        "POST /admin/keys/revoke": panel_keys.revoke,
        "GET POST /admin/password": signing_in.change_password,
        "POST /admin/logout": signing_in.sign_out,
    }
    for_admins: dict[str, Handler] = {
        "GET /admin/users": panel_users.users_page,
        "GET /admin/user": panel_users.user_page,
        "GET /admin/invited": panel_users.invited_page,
        "GET /admin/log": partial(panel_log.log_page, sessions.sign_ins.throttle),
        "POST /admin/workspaces/add": panel_workspaces.add,
        "POST /admin/workspaces/describe": panel_workspaces.describe,
        "POST /admin/workspaces/remove": panel_workspaces.remove,
        "POST /admin/users/add": panel_users.add,
        "POST /admin/users/change": panel_users.change,
        "POST /admin/users/remove": panel_users.remove,
        "POST /admin/invitations/make": panel_users.invite,
        "POST /admin/invitations/cancel": panel_users.cancel_invitation,
        "POST /admin/grants/set": panel_grants.set_grant,
        "POST /admin/grants/revoke": panel_grants.revoke,
    }
    endpoints = {
        "GET POST /admin/login": signing_in.sign_in,
        f"GET POST {INVITATION_PATH}": signing_in.accept_invitation,
        **{route: sessions.signed_in(handler) for route, handler in for_everyone.items()},
        **{route: sessions.guarded(handler) for route, handler in for_admins.items()},
    }
    return [Route(route.split()[-1], endpoint, methods=route.split()[:-1]) for route, endpoint in endpoints.items()]
