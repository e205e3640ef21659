"""`mem-port admin`: accounts from the command line, with no sign-in."""

import sys

import click

from memport.adapters.system.text import decode_text
from memport.config.settings import Settings
from memport.domain.model.errors import InvalidInput
from memport.domain.services.accounts.invitations import VALID_DAYS
from memport.domain.services.accounts.management import level
from memport.entrypoints.cli.console import options
from memport.entrypoints.cli.console.access import as_owner
from memport.entrypoints.cli.console.terminal import note, print_json, print_table, say
from memport.entrypoints.cli.console.wording import command_line
from memport.entrypoints.commands.accounts import (
    AddUser,
    AddWorkspace,
    ChangeUser,
    GrantAccess,
    Invite,
    IssueKey,
    ListAccounts,
    RemoveUser,
    RemoveWorkspace,
    RevokeAccess,
    RevokeKey,
    Standing,
)


@click.group()
def admin() -> None:
    """Manage workspaces, users, grants and keys."""


def _password() -> str:
    """Never a flag, which the process list would show."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return decode_text(sys.stdin.buffer.readline(), "The password").rstrip("\r\n")


def _obstacle(user: Standing) -> str:
    """What still keeps the user from signing in."""
    return (
        f", who is disabled and cannot sign in. Run: {command_line('admin', 'enable-user', user.name)}" * user.disabled
    )


@admin.command("add-workspace")
@click.argument("name")
@click.option("--adopt", is_flag=True, help="Hand its members the records that are stored under that name already.")
@options.with_settings
async def add_workspace(settings: Settings, name: str, adopt: bool) -> None:
    """Add a workspace. Its NAME is the library-id that clients send."""
    leftovers = await as_owner(settings, AddWorkspace, name=name, adopt=adopt)
    say(f"Added workspace {name}" + f", with the records stored under that name: {leftovers:,}" * bool(leftovers))


@admin.command("remove-workspace")
@click.argument("name")
@options.with_settings
async def remove_workspace(settings: Settings, name: str) -> None:
    """Remove a workspace and its grants. Its data stays."""
    await as_owner(settings, RemoveWorkspace, name=name)
    say(f"Removed workspace {name}. Its data stays.")


@admin.command("add-user")
@click.argument("name")
@click.option(
    "--admin", "is_admin", is_flag=True, help="Let them manage the panel. Reads a password from standard input."
)
@click.option("--read-only", is_flag=True, help="Make their grants read-only by default.")
@options.with_settings
async def add_user(settings: Settings, name: str, is_admin: bool, read_only: bool) -> None:
    """Add a user."""
    await as_owner(settings, AddUser, name=name, read_only=read_only, admin_password=_password() if is_admin else None)
    say(f"Added user {name}")


@admin.command("remove-user")
@click.argument("name")
@options.with_settings
async def remove_user(settings: Settings, name: str) -> None:
    """Remove a user, with their keys and grants."""
    await as_owner(settings, RemoveUser, name=name)
    say(f"Removed user {name}")


@admin.command("disable-user")
@click.argument("name")
@options.with_settings
async def disable_user(settings: Settings, name: str) -> None:
    """Refuse a user's keys and sign-ins until they are enabled again."""
    await as_owner(settings, ChangeUser, name=name, disabled=True)
    say(f"Disabled user {name}")


@admin.command("enable-user")
@click.argument("name")
@options.with_settings
async def enable_user(settings: Settings, name: str) -> None:
    """Undo disable-user."""
    await as_owner(settings, ChangeUser, name=name, disabled=False)
    say(f"Enabled user {name}")


@admin.command("reset-password")
@click.argument("name")
@options.with_settings
async def reset_password(settings: Settings, name: str) -> None:
    """Set a password, read from standard input, and end the user's sign-ins and connected apps."""
    user = await as_owner(settings, ChangeUser, name=name, password=_password())
    say(f"Set the password of {name}{_obstacle(user)}")
    if not user.is_admin:
        note(f"{name} is a member, not an admin. To change that, run: {command_line('admin', 'promote-user', name)}")


@admin.command("promote-user")
@click.argument("name")
@options.with_settings
async def promote_user(settings: Settings, name: str) -> None:
    """Give a user admin rights. If they have no password, reads one from standard input."""
    try:
        user = await as_owner(settings, ChangeUser, name=name, is_admin=True)
    except InvalidInput as error:
        if error.code != "needs_password":
            raise
        note(f"{name} has no password, and an admin needs one.")
        user = await as_owner(settings, ChangeUser, name=name, is_admin=True, password=_password())
    say(f"Gave admin rights to {name}{_obstacle(user)}")


@admin.command("demote-user")
@click.argument("name")
@options.with_settings
async def demote_user(settings: Settings, name: str) -> None:
    """Take a user's admin rights. They keep their password, keys and grants."""
    await as_owner(settings, ChangeUser, name=name, is_admin=False)
    say(f"Took admin rights from {name}")


@admin.command()
@click.argument("name")
@options.with_settings
async def invite(settings: Settings, name: str) -> None:
    """Print a one-time link with which a user chooses a password and signs in."""
    invitation = await as_owner(settings, Invite, name=name)
    say(invitation.url)
    note(f"Send it to {name} alone. It works once, within {VALID_DAYS} days, and replaces any earlier link.")
    if not invitation.is_public:
        note("If others reach the daemon at another address, put that in the link, or set MEM_PORT_PUBLIC_URL.")
    if not invitation.has_panel:
        note("With these settings keys are off, and there is no panel to open it in. Set MEM_PORT_AUTH=required.")


@admin.command()
@click.argument("user")
@click.argument("workspace")
@click.option("--read-only/--read-write", default=None, help="[default: the user's own]")
@options.with_settings
async def grant(settings: Settings, user: str, workspace: str, read_only: bool | None) -> None:
    """Give USER access to WORKSPACE, or change its level."""
    limited = await as_owner(settings, GrantAccess, user=user, workspace=workspace, read_only=read_only)
    say(f"Granted {user} {level(limited)} access to {workspace}")


@admin.command()
@click.argument("user")
@click.argument("workspace")
@options.with_settings
async def revoke(settings: Settings, user: str, workspace: str) -> None:
    """Take a grant away."""
    await as_owner(settings, RevokeAccess, user=user, workspace=workspace)
    say(f"Revoked the access of {user} to {workspace}")


@admin.command("issue-key")
@click.argument("user")
@click.option("--label", default="", help="What the key is for.")
@options.with_settings
async def issue_key(settings: Settings, user: str, label: str) -> None:
    """Print a new key for USER."""
    say(await as_owner(settings, IssueKey, user=user, label=label))
    if sys.stdout.isatty():
        note("Copy it now: it cannot be shown again.")


@admin.command("revoke-key")
@click.argument("key")
@options.with_settings
async def revoke_key(settings: Settings, key: str) -> None:
    """Revoke a KEY, given whole or by its start as `list` shows it."""
    await as_owner(settings, RevokeKey, key=key)
    say("Revoked the key")


@admin.command("list")
@options.as_json
@options.with_settings
async def list_(settings: Settings, as_json: bool) -> None:
    """List workspaces, users, grants and keys."""
    found = await as_owner(settings, ListAccounts)
    if as_json:
        return print_json(found)
    say(f"Workspaces: {', '.join(found.workspaces) or 'none'}")
    rows = [
        [
            user["name"],
            "disabled" if user["disabled"] else "admin" if user["admin"] else "member",
            "\n".join(grant + " (suspended)" * user["disabled"] for grant in user["grants"]),
            "\n".join(user["keys"]),
        ]
        for user in found.users
    ]
    return print_table(["User", "Role", "Grants", "Keys"], rows)


COMMANDS = [admin]
