"""Commands on users, workspaces, grants and keys, for the panel and for `mem-port admin`."""

from attrs import frozen

from memport.domain.services.accounts.connections import Connections
from memport.domain.services.accounts.invitations import Invitations
from memport.domain.services.accounts.leftovers import records_under
from memport.domain.services.accounts.management import key_start, user_id
from memport.entrypoints.commands.base.arguments import argument, given_except
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, command
from memport.entrypoints.presenters.rows import Row
from memport.ports import ApiKey, Grant, User, Workspace

INVITATION_PATH = "/admin/invitation"


def invitation_url(base_url: str, token: str) -> str:
    return f"{base_url}{INVITATION_PATH}?token={token}"


@command("add_workspace", writes=True, role="admin")
class AddWorkspace(Command[int]):
    """Returns how many records were stored under the name already."""

    name: str = argument("")
    description: str = argument("", "")
    adopt: bool = argument("", False)

    async def run(self, call: Call) -> int:
        leftovers = await records_under(call.memport.libraries, self.name)
        await call.accounts.add_workspace(call.actor, **given_except(self), leftovers=leftovers)
        return leftovers


@command("describe_workspace", writes=True, role="admin")
class DescribeWorkspace(Command[None]):
    name: str = argument("")
    description: str = argument("")

    async def run(self, call: Call) -> None:
        await call.accounts.describe_workspace(call.actor, self.name, self.description)


@command("remove_workspace", writes=True, role="admin")
class RemoveWorkspace(Command[None]):
    name: str = argument("")

    async def run(self, call: Call) -> None:
        await call.accounts.remove_workspace(call.actor, self.name)


@command("add_user", writes=True, role="admin")
class AddUser(Command[None]):
    name: str = argument("")
    read_only: bool = argument("", False)
    admin_password: str | None = argument("", None)

    async def run(self, call: Call) -> None:
        await call.accounts.add_user(call.actor, **given_except(self))


@frozen
class Standing:
    name: str
    is_admin: bool
    disabled: bool


@command("change_user", writes=True, role="admin")
class ChangeUser(Command[Standing]):
    name: str = argument("")
    disabled: bool | None = argument("", None)
    is_admin: bool | None = argument("", None)
    default_read_only: bool | None = argument("", None)
    password: str | None = argument("", None)

    async def run(self, call: Call) -> Standing:
        user = await call.accounts.change_user(call.actor, **given_except(self))
        return Standing(user.name, user.is_admin, user.disabled)


@command("remove_user", writes=True, role="admin")
class RemoveUser(Command[None]):
    name: str = argument("")

    async def run(self, call: Call) -> None:
        await call.accounts.remove_user(call.actor, self.name)


@frozen
class Invitation:
    url: str
    is_public: bool
    has_panel: bool


@command("invite", writes=True, role="admin")
class Invite(Command[Invitation]):
    name: str = argument("")
    token: str | None = argument("Random unless given", None)

    async def run(self, call: Call) -> Invitation:
        settings, by = call.memport.settings, user_id(call.caller.author) if call.caller.author else ""
        token = await Invitations(call.accounts).invite(call.actor, self.name, self.token, by=by)
        url = invitation_url(settings.base_url or settings.local_url, token)
        return Invitation(url, bool(settings.base_url), settings.auth_required)


@command("cancel_invitation", writes=True, role="admin")
class CancelInvitation(Command[None]):
    name: str = argument("")

    async def run(self, call: Call) -> None:
        await Invitations(call.accounts).cancel(call.actor, self.name)


@command("grant", writes=True, role="admin")
class GrantAccess(Command[bool]):
    """Returns whether the grant is read-only."""

    user: str = argument("")
    workspace: str = argument("")
    read_only: bool | None = argument("By default the user's own level", None)

    async def run(self, call: Call) -> bool:
        return await call.accounts.grant(call.actor, self.user, self.workspace, self.read_only)


@command("revoke", writes=True, role="admin")
class RevokeAccess(Command[None]):
    user: str = argument("")
    workspace: str = argument("")

    async def run(self, call: Call) -> None:
        await call.accounts.revoke(call.actor, self.user, self.workspace)


def _require_self_or_admin(call: Call, name: str | None) -> None:
    if name is None or user_id(name) != user_id(call.actor):
        call.caller.require("admin")


@command("issue_key", writes=True, role="member")
class IssueKey(Command[str]):
    user: str = argument("")
    label: str = argument("", "")
    seed: bytes | None = argument("The same one always means the same key", None)

    async def run(self, call: Call) -> str:
        _require_self_or_admin(call, self.user)
        return await call.accounts.issue_key(call.actor, self.user, self.label, self.seed)


@command("revoke_key", writes=True, role="member")
class RevokeKey(Command[None]):
    key: str = argument("Whole, or its start")
    user: str | None = argument("Whose it must be", None)

    async def run(self, call: Call) -> None:
        _require_self_or_admin(call, self.user)
        await call.accounts.revoke_key(call.actor, self.key, await call.accounts.user(self.user) if self.user else None)


@command("revoke_app", writes=True, role="member")
class RevokeApp(Command[None]):
    user: str = argument("")
    connection: str = argument("")

    async def run(self, call: Call) -> None:
        _require_self_or_admin(call, self.user)
        await Connections(call.accounts).revoke(call.actor, user_id(self.user), self.connection)


@frozen
class Roster:
    workspaces: list[str]
    users: list[Row]


@command("list_accounts", writes=False, role="admin")
class ListAccounts(Command[Roster]):
    async def run(self, call: Call) -> Roster:
        accounts = call.accounts
        names = {one.id: one.library_id for one in await accounts.control.table(Workspace).find()}
        users = [
            {
                "name": user.name,
                "admin": user.is_admin,
                "disabled": user.disabled,
                "grants": [
                    names[one.workspace_id] + " (read-only)" * one.read_only
                    for one in await accounts.held_by(user, Grant)
                ],
                "keys": [key_start(one.id) for one in await accounts.held_by(user, ApiKey) if not one.revoked_at],
            }
            for user in sorted(await accounts.control.table(User).find(), key=lambda user: user.name)
        ]
        return Roster(sorted(names.values()), users)
