"""Users, keys, workspaces and grants. Every change commits together with its line in the audit log."""

import base64
import hashlib
import secrets
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from attrs import Factory, define, evolve, frozen

from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput, NotFound, Unavailable, quoted
from memport.domain.model.names import digest, library_key, name_key
from memport.domain.services.accounts import revocations
from memport.domain.services.accounts.tickets import Tickets, data_of
from memport.domain.services.library import cancellation
from memport.ports import AccountRecord, ApiKey, AuditEntry, ControlStore, Grant, OneOf, SignIn, User, Workspace
from memport.ports.retrying import retry_conflicts
from memport.ports.system import Clock, DeletionLog, IdSource, Passwords

T = TypeVar("T")
A = TypeVar("A", bound=AccountRecord)

SHORTEST_PASSWORD = 8
# The purposes of an invitation's ticket, and of a connected app's.
INVITATION, CONNECTION = "invitation", "connection"
# Who the audit log names where no user acted.
COMMAND_LINE, SETTINGS = "command line", "settings"


def user_id(name: str) -> str:
    return f"user:{digest(name_key(name))[:32]}"


def workspace_id(library_id: str) -> str:
    return f"workspace:{digest(library_key(library_id, 'workspace'))[:32]}"


def grant_id(user_id: str, workspace: Workspace) -> str:
    return f"grant:{digest(user_id + workspace.id)[:32]}"


def level(read_only: bool) -> str:
    return "read-only" if read_only else "read-write"


def key_from(seed: bytes) -> str:
    stream = hashlib.sha512(seed).digest()
    return f"mp_{stream[:8].hex()}_{base64.urlsafe_b64encode(stream[8:40]).rstrip(b'=').decode()}"


def key_start(stored_id: str) -> str:
    """The public part, by which people tell keys apart."""
    return stored_id.replace("key:", "mp_")


def key_id(key: str) -> str:
    """From the whole key, or just its public start."""
    return f"key:{key.strip().removeprefix('key:').removeprefix('mp_')[:16]}"


@define
class Edit:
    """The writes of one commit."""

    now: str
    put: list[AccountRecord] = Factory(list)
    delete: list[str] = Factory(list)
    # Actions and their subjects.
    audit: list[tuple[str, str]] = Factory(list)


@frozen
class Accounts:
    control: ControlStore
    clock: Clock
    ids: IdSource
    passwords: Passwords
    deletions: DeletionLog
    # Raises to refuse a change. It reads under the revision that the change commits on.
    precondition: Callable[[], Awaitable[None]] | None = None

    @property
    def tickets(self) -> Tickets:
        return Tickets(self.control)

    async def edit(self, actor: str, work: Callable[[Edit], Awaitable[T]]) -> T:
        async def attempt() -> T:
            revision, edit = await self.control.revision(), Edit(self.clock.now())
            if self.precondition:
                await self.precondition()
            result = await work(edit)
            for action, subject in edit.audit:
                entry_id, now = self.ids.new(AuditEntry.kind), self.clock.now()
                edit.put.append(AuditEntry(id=entry_id, created_at=now, actor=actor, action=action, subject=subject))
            if edit.put or edit.delete:
                with cancellation.attempt():
                    cancellation.begin_commit()
                    await self.control.commit(revision, edit.put, edit.delete)
                    await revocations.note(self.deletions, edit.put, edit.delete)
            return result

        busy = Unavailable("Accounts are being changed elsewhere. Nothing was saved; try again.")
        return await retry_conflicts(attempt, busy)

    async def get(self, record_type: type[A], record_id: str) -> A | None:
        return next(iter(await self.control.table(record_type).get([record_id])), None)

    async def user(self, name: str) -> User:
        if user := await self.get(User, user_id(name)):
            return user
        raise NotFound(f"There is no user called {quoted(name)}. Add the user first.", code="unknown_user", name=name)

    async def workspace(self, name: str) -> Workspace:
        if workspace := await self.get(Workspace, workspace_id(name)):
            return workspace
        raise NotFound(
            f"There is no workspace called {quoted(name)}. Add the workspace first.",
            code="unknown_workspace",
            name=name,
        )

    async def held_by(self, user: User, *record_types: type[AccountRecord]) -> list[Any]:
        tables = [self.control.table(record_type) for record_type in record_types]
        return [
            record
            for table in tables
            for record in await table.find([OneOf("user_id", [user.id])], newest="created_at")
        ]

    async def ways_in(self, user: User) -> list[str]:
        """The ids of all that rests on the user's password: sign-ins, apps, and invitations to them or from them."""
        own = [*await self.held_by(user, SignIn), *await self.tickets.of_user(user.id, INVITATION, CONNECTION)]
        return sorted({*(one.id for one in own), *await self._invitations_from(user)})

    async def _invitations_from(self, user: User) -> list[str]:
        """Whoever made a link can use it. One from 1.1.0 does not say who did, so it may be any admin's."""
        unnamed = user.id if user.is_admin else ""
        return [one.id for one in await self.tickets.having(INVITATION) if data_of(one).get("by", unnamed) == user.id]

    async def connections_to(self, library_id: str, user: User | None = None) -> list[str]:
        """The ids of the apps' tickets. They end with their grant, and do not come back with another."""
        found = await (self.tickets.of_user(user.id, CONNECTION) if user else self.tickets.having(CONNECTION))
        return [one.id for one in found if data_of(one)["connection"]["consent"]["library_id"] == library_id]

    async def admins(self) -> Sequence[User]:
        """The admins who can sign in."""
        found = await self.control.table(User).find([OneOf("is_admin", [True]), OneOf("disabled", [False])])
        return [user for user in found if user.password_hash]

    async def ensure_first_admin(self, name: str, password: str) -> None:
        async def work(edit: Edit) -> None:
            if not await self.admins():
                known = await self.get(User, user_id(name))
                user = known or User(id=user_id(name), created_at=edit.now, name=_user_name(name))
                password_hash = await self.hash_password(password)
                edit.put.append(evolve(user, is_admin=True, disabled=False, password_hash=password_hash))
                edit.delete += await self.ways_in(user)
                edit.audit.append(("made the first admin", user.name))

        await self.edit(SETTINGS, work)

    async def add_user(
        self, actor: str, name: str, *, read_only: bool = False, admin_password: str | None = None
    ) -> None:
        """Adds a user, who is an admin if given a password."""
        name = _user_name(name)
        password_hash = None if admin_password is None else await self.hash_password(admin_password)

        async def work(edit: Edit) -> None:
            if await self.get(User, user_id(name)):
                raise InvalidInput(
                    f"A user called {quoted(name)} exists already. Choose another name.", code="account_exists"
                )
            admin = password_hash is not None
            edit.put.append(
                User(
                    id=user_id(name),
                    created_at=edit.now,
                    name=name,
                    is_admin=admin,
                    default_read_only=read_only,
                    password_hash=password_hash,
                )
            )
            edit.audit.append(("added admin" if admin else "added user", name))

        await self.edit(actor, work)

    async def change_user(
        self,
        actor: str,
        name: str,
        *,
        disabled: bool | None = None,
        is_admin: bool | None = None,
        default_read_only: bool | None = None,
        password: str | None = None,
    ) -> User:
        """Changes what is given. A new password, like being disabled, ends all of the user's `ways_in`."""
        password_hash = None if password is None else await self.hash_password(password)
        changes = [
            ("disabled", disabled, "disabled user" if disabled else "enabled user"),
            ("is_admin", is_admin, "gave admin rights to" if is_admin else "took admin rights from"),
            ("default_read_only", default_read_only, f"set the default grant to {level(bool(default_read_only))} for"),
            ("password_hash", password_hash, "set the password of"),
        ]

        async def work(edit: Edit) -> User:
            old = user = await self.user(name)
            for field, value, action in changes:
                if value is not None and value != getattr(user, field):
                    user = evolve(user, **{field: value})  # type: ignore[arg-type]
                    edit.audit.append((action, user.name))
            if user.is_admin and not user.password_hash:
                raise InvalidInput("an admin needs one to sign in.", field="password", code="needs_password")
            if user.disabled or not user.is_admin:
                await self._refuse_last_admin(old)
            if user.disabled or password_hash:
                edit.delete += await self.ways_in(old)
            elif old.is_admin and not user.is_admin:
                edit.delete += await self._invitations_from(old)
            elif user.is_admin and not old.is_admin:
                # A link that was sent to a member must not become a way to be an admin.
                edit.delete += [one.id for one in await self.tickets.of_user(user.id, INVITATION)]
            edit.put += [user] if user != old else []
            return user

        return await self.edit(actor, work)

    async def remove_user(self, actor: str, name: str) -> None:
        async def work(edit: Edit) -> None:
            user = await self.user(name)
            await self._refuse_last_admin(user)
            edit.delete += [record.id for record in (user, *await self.held_by(user, ApiKey, Grant, SignIn))]
            edit.delete += {
                *(ticket.id for ticket in await self.tickets.of_user(user.id)),
                *await self._invitations_from(user),
            }
            edit.audit.append(("removed user", user.name))

        await self.edit(actor, work)

    async def add_workspace(
        self, actor: str, name: str, description: str = "", *, leftovers: int = 0, adopt: bool = False
    ) -> None:
        """`leftovers` counts the records already stored under the name. It takes `adopt` to hand them over."""
        library_id = library_key(_name(name, "workspace name"), "workspace name")
        if "," in library_id:
            raise InvalidInput(
                "cannot hold a comma, which separates names in a list of libraries.", field="workspace name"
            )
        description = description and _checked(description, "description")

        async def work(edit: Edit) -> None:
            if await self.get(Workspace, workspace_id(name)):
                raise InvalidInput(
                    f"A workspace called {quoted(library_id)} exists already. Choose another name.",
                    code="account_exists",
                )
            if leftovers and not adopt:
                raise InvalidInput(describe_leftovers(library_id, leftovers), code="has_leftovers")
            # 1.1.0 left them behind.
            edit.delete += await self.connections_to(library_id)
            edit.put.append(
                Workspace(id=workspace_id(name), created_at=edit.now, library_id=library_id, description=description)
            )
            edit.audit.append(("added, over earlier data, workspace" if leftovers else "added workspace", library_id))

        await self.edit(actor, work)

    async def describe_workspace(self, actor: str, name: str, description: str) -> None:
        description = description and _checked(description, "description")

        async def work(edit: Edit) -> None:
            workspace = await self.workspace(name)
            if description != workspace.description:
                edit.put.append(evolve(workspace, description=description))
                edit.audit.append(("changed the description of", workspace.library_id))

        await self.edit(actor, work)

    async def remove_workspace(self, actor: str, name: str) -> None:
        """Removes it, its grants and its apps. Its library stays."""

        async def work(edit: Edit) -> None:
            workspace = await self.workspace(name)
            grants = await self.control.table(Grant).find([OneOf("workspace_id", [workspace.id])])
            edit.delete += [record.id for record in (workspace, *grants)]
            edit.delete += await self.connections_to(workspace.library_id)
            edit.audit.append(("removed workspace", workspace.library_id))

        await self.edit(actor, work)

    async def grant(self, actor: str, user_name: str, workspace_name: str, read_only: bool | None = None) -> bool:
        """Grants access, by default at the user's own level. Returns whether it is read-only."""

        async def work(edit: Edit) -> bool:
            user, workspace = await self.user(user_name), await self.workspace(workspace_name)
            limited = user.default_read_only if read_only is None else read_only
            edit.put.append(
                Grant(
                    id=grant_id(user.id, workspace),
                    created_at=edit.now,
                    user_id=user.id,
                    workspace_id=workspace.id,
                    read_only=limited,
                )
            )
            edit.audit.append((f"granted {level(limited)}", f"{user.name} on {workspace.library_id}"))
            return limited

        return await self.edit(actor, work)

    async def revoke(self, actor: str, user_name: str, workspace_name: str) -> None:
        async def work(edit: Edit) -> None:
            user, workspace = await self.user(user_name), await self.workspace(workspace_name)
            if not await self.get(Grant, grant_id(user.id, workspace)):
                raise NotFound(f"{quoted(user.name)} has no grant on {quoted(workspace.library_id)}.")
            edit.delete += [grant_id(user.id, workspace), *await self.connections_to(workspace.library_id, user)]
            edit.audit.append(("revoked the grant of", f"{user.name} on {workspace.library_id}"))

        await self.edit(actor, work)

    async def issue_key(self, actor: str, user_name: str, label: str = "", seed: bytes | None = None) -> str:
        """Returns a new key, of which only a hash is stored. The same secret `seed` always means the same key."""
        label = label and _checked(label, "label")
        key = key_from(seed or secrets.token_bytes(32))

        async def work(edit: Edit) -> None:
            user = await self.user(user_name)
            if await self.get(ApiKey, key_id(key)):
                return
            edit.put.append(
                ApiKey(id=key_id(key), created_at=edit.now, user_id=user.id, secret_hash=digest(key), label=label)
            )
            edit.audit.append(("issued key", f"{key_start(key_id(key))} to {user.name}"))

        await self.edit(actor, work)
        return key

    async def revoke_key(self, actor: str, key: str, holder: User | None = None) -> None:
        """Takes the whole key, or just its public start. Given a `holder`, other people's keys are unknown."""
        wanted = key_id(key)

        async def work(edit: Edit) -> None:
            found = await self.get(ApiKey, wanted) if wanted.removeprefix("key:").isalnum() else None
            if not found or (holder and found.user_id != holder.id):
                raise NotFound("There is no such key. Give its start, as in mp_0123456789abcdef.")
            if found.revoked_at is None:
                edit.put.append(evolve(found, revoked_at=edit.now))
                if owner := await self.get(User, found.user_id):
                    edit.audit.append(("revoked key", f"{key_start(wanted)} of {owner.name}"))

        await self.edit(actor, work)

    async def _refuse_last_admin(self, user: User) -> None:
        if [admin.id for admin in await self.admins()] == [user.id]:
            raise InvalidInput(f"{quoted(user.name)} is the last admin. Make another admin first.", code="last_admin")

    async def hash_password(self, password: str) -> str:
        if not SHORTEST_PASSWORD <= len(password) <= limits.NAME_CHARS:
            raise InvalidInput(
                f"must have from {SHORTEST_PASSWORD} to {limits.NAME_CHARS:,} characters.", field="password"
            )
        return await self.passwords.hash(password)


def describe_leftovers(library_id: str, count: int) -> str:
    return (
        f"{quoted(library_id)} already holds {count:,} record{'s' * (count != 1)}, from a removed workspace or from "
        "before keys were required. Whoever is granted it can read them."
    )


def _user_name(text: str) -> str:
    name = _name(text, "user name")
    if name_key(name) in (COMMAND_LINE, SETTINGS):
        raise InvalidInput(
            f"cannot be {quoted(name)}, which in the log means no user. Choose another.", field="user name"
        )
    return name


def _name(text: str, field: str) -> str:
    if not (name := _checked(text, field)).strip(". "):
        raise InvalidInput("cannot be only dots, which an address or a path would drop. Choose another.", field=field)
    return name


def _checked(text: str, field: str) -> str:
    text = text.strip()
    if not 0 < len(text) <= limits.NAME_CHARS or not "".join(text.split(" ")).replace("\u200d", "").isprintable():
        raise InvalidInput(f"must be from 1 to {limits.NAME_CHARS:,} printable characters on one line.", field=field)
    return text
