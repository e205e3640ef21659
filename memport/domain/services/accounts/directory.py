"""Who is granted what, for people to read."""

from collections import defaultdict
from collections.abc import Iterable

from attrs import frozen

from memport.domain.services.accounts.management import Accounts
from memport.ports import Grant, OneOf, User, Workspace


@frozen
class Seat:
    """A grant, with its two ends."""

    user: User
    workspace: Workspace
    grant: Grant


@frozen
class Roster:
    workspace: Workspace
    with_access: list[Seat]
    # The grants of disabled users, which count again once they are enabled.
    suspended: list[Seat]


async def all_users(accounts: Accounts) -> list[User]:
    return sorted(await accounts.control.table(User).find(), key=lambda user: user.name.casefold())


async def all_workspaces(accounts: Accounts) -> list[Workspace]:
    return sorted(await accounts.control.table(Workspace).find(), key=lambda workspace: workspace.library_id)


async def seats_of(accounts: Accounts, user: User) -> list[Seat]:
    grants = {grant.workspace_id: grant for grant in await accounts.held_by(user, Grant)}
    workspaces = await accounts.control.table(Workspace).get(list(grants))
    return [Seat(user, one, grants[one.id]) for one in sorted(workspaces, key=lambda one: one.library_id)]


async def rosters(accounts: Accounts, workspaces: Iterable[Workspace]) -> list[Roster]:
    found = {workspace.id: Roster(workspace, [], []) for workspace in workspaces}
    by_user = defaultdict(list)
    for grant in await accounts.control.table(Grant).find([OneOf("workspace_id", list(found))]):
        by_user[grant.user_id].append(grant)
    for user in sorted(await accounts.control.table(User).get(list(by_user)), key=lambda user: user.name.casefold()):
        for grant in by_user[user.id]:
            roster = found[grant.workspace_id]
            (roster.suspended if user.disabled else roster.with_access).append(Seat(user, roster.workspace, grant))
    return list(found.values())
