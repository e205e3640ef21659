"""Who may reach which library."""

from typing import ClassVar

from attrs import frozen


@frozen(kw_only=True)
class AccountRecord:
    """Ids are `kind:` and any text."""

    kind: ClassVar[str]

    id: str
    created_at: str


@frozen(kw_only=True)
class User(AccountRecord):
    kind = "user"

    name: str
    is_admin: bool = False
    disabled: bool = False
    # The level that a new grant to this user starts from.
    default_read_only: bool = False
    password_hash: str | None = None


@frozen(kw_only=True)
class ApiKey(AccountRecord):
    kind = "key"

    user_id: str
    secret_hash: str
    label: str = ""
    last_used_at: str | None = None
    revoked_at: str | None = None


@frozen(kw_only=True)
class Workspace(AccountRecord):
    kind = "workspace"

    library_id: str
    description: str = ""


@frozen(kw_only=True)
class Grant(AccountRecord):
    kind = "grant"

    user_id: str
    workspace_id: str
    read_only: bool = False


@frozen(kw_only=True)
class SignIn(AccountRecord):
    """A browser, signed in. The id holds a hash of the cookie, never the cookie."""

    kind = "sign_in"

    user_id: str
    csrf_token: str
    expires_at: str


@frozen(kw_only=True)
class AuditEntry(AccountRecord):
    kind = "audit"

    actor: str
    action: str
    subject: str


@frozen(kw_only=True)
class Ticket(AccountRecord):
    """Something that lapses, such as an invitation or an app's token. Its id holds a hash of any secret.

    It is not among `ACCOUNT_TYPES`, since no backup keeps it.
    """

    kind = "ticket"

    purpose: str
    expires_at: str
    user_id: str = ""
    # JSON that only the domain reads.
    data: str = "{}"


ACCOUNT_TYPES: dict[str, type[AccountRecord]] = {
    cls.kind: cls for cls in (User, ApiKey, Workspace, Grant, SignIn, AuditEntry)
}
