"""An app that a member has let into one workspace: its code, its tokens, and their end.

One ticket holds it all, as hashes, so any replica can serve any step and deleting the ticket revokes everything.
"""

import re
import secrets
from collections.abc import Sequence
from typing import Any

from attrs import Factory, asdict, evolve, frozen

from memport.domain.model import times
from memport.domain.model.errors import Forbidden, NotFound, Unauthenticated
from memport.domain.model.names import digest
from memport.domain.services.accounts.access import REFUSAL, Member, membership
from memport.domain.services.accounts.apps import App, kept_for
from memport.domain.services.accounts.management import CONNECTION, Accounts, Edit, level, workspace_id
from memport.domain.services.accounts.tickets import data_of, make_ticket, ticket_id
from memport.ports import Ticket, User

CODE_SECONDS, ACCESS_SECONDS, IDLE_SECONDS = 300, 3600, 90 * 24 * 3600
MOST_OF_A_USER = 50
# A client that renews twice at once is told no the second time. Later than this, a spent token means a thief.
_RACE_SECONDS = 10
_REMEMBERED_SECRETS = 20
_SECRET = re.compile(r"mp[car]_([0-9a-f]{32})_[A-Za-z0-9_-]{43}")


@frozen(kw_only=True)
class Consent:
    """What the member agreed to, and what the app must show to redeem it."""

    library_id: str
    read_only: bool
    redirect_uri: str
    named_redirect_uri: bool
    code_challenge: str


@frozen(kw_only=True)
class Connection:
    id: str
    user_id: str
    app_id: str
    app_name: str
    consent: Consent
    created_at: str
    # None until the code is redeemed.
    renewed_at: str | None = None
    # The hash of the code, and after that of the one refresh token that is good.
    renews_by: str
    spent: list[str] = Factory(list)
    # When each access token lapses, by its hash.
    access: dict[str, str] = Factory(dict)

    @classmethod
    def of(cls, ticket: Ticket) -> "Connection":
        data: dict[str, Any] = data_of(ticket)["connection"]
        return cls(consent=Consent(**data.pop("consent")), **data)

    def ticket(self, now: str) -> Ticket:
        seconds = IDLE_SECONDS if self.renewed_at else CODE_SECONDS
        return make_ticket(CONNECTION, self.id, now, seconds, self.user_id, connection=asdict(self))

    def knows(self, secret: str) -> bool:
        return digest(secret) in (self.renews_by, *self.spent, *self.access)


@frozen
class Tokens:
    access: str
    refresh: str


def is_access_token(text: str | None) -> bool:
    return text is not None and text.startswith("mpa_")


def _secret(sort: str, connection_id: str) -> str:
    return f"mp{sort}_{connection_id}_{secrets.token_urlsafe(32)}"


class Connections:
    def __init__(self, accounts: Accounts) -> None:
        self._accounts = accounts
        # What was read at one revision of the accounts, by the token's hash.
        self._admitted: tuple[int, dict[str, tuple[Connection, Member]]] = -1, {}

    async def allow(self, user: User, app: App, consent: Consent) -> str:
        """Returns the code."""
        accounts, key = self._accounts, secrets.token_hex(16)
        code = _secret("c", key)

        async def work(edit: Edit) -> None:
            read_only = (await membership(accounts, user)).is_read_only_in(consent.library_id) or consent.read_only
            connection = Connection(
                id=key,
                user_id=user.id,
                app_id=app.id,
                app_name=app.name,
                consent=evolve(consent, read_only=read_only),
                created_at=edit.now,
                renews_by=digest(code),
            )
            idlest = (await accounts.tickets.of_user(user.id, CONNECTION))[MOST_OF_A_USER - 1 :]
            edit.delete += {*(one.id for one in idlest), *await accounts.tickets.lapsed_ids(edit.now)}
            edit.put += [connection.ticket(edit.now), kept_for(app, edit.now, IDLE_SECONDS)]
            edit.audit.append((f"connected the {level(read_only)} app", f"{app.name} to {consent.library_id}"))

        await accounts.edit(user.name, work)
        return code

    async def holding(self, secret: str) -> Connection | None:
        """The connection that the code or token is of, spent or not."""
        shaped = _SECRET.fullmatch(secret)
        if not shaped:
            return None
        ticket = await self._accounts.tickets.find(CONNECTION, shaped[1], self._accounts.clock.now())
        return connection if ticket and (connection := Connection.of(ticket)).knows(secret) else None

    async def redeem(self, app: App, secret: str) -> Tokens:
        """Takes a code or a refresh token, once. Raises `Unauthenticated`."""

        async def work(edit: Edit) -> Tokens | None:
            connection = await self.holding(secret)
            if connection is None or connection.app_id != app.id or is_access_token(secret):
                return None
            if digest(secret) != connection.renews_by:
                is_race = secret.startswith("mpr_") and digest(secret) == connection.spent[0]
                if not is_race or edit.now > times.later(str(connection.renewed_at), _RACE_SECONDS):
                    await self._end(edit, connection, "ended, since its code or token was used twice,")
                return None
            if await self._member(connection) is None:
                return None
            tokens = Tokens(_secret("a", connection.id), _secret("r", connection.id))
            # Calls that are under way may still carry the last one.
            access = dict(list(connection.access.items())[-1:]) | {
                digest(tokens.access): times.later(edit.now, ACCESS_SECONDS)
            }
            spent = [connection.renews_by, *connection.spent][:_REMEMBERED_SECRETS]
            renewed = evolve(
                connection, renewed_at=edit.now, renews_by=digest(tokens.refresh), spent=spent, access=access
            )
            edit.put += [renewed.ticket(edit.now), kept_for(app, edit.now, IDLE_SECONDS)]
            return tokens

        if tokens := await self._accounts.edit(app.name, work):
            return tokens
        raise Unauthenticated("It has been used, has lapsed or was revoked. Connect the app again.")

    async def admit(self, token: str, library_id: str) -> Member:
        """The member, with a grant on that workspace alone."""
        revision, mark = await self._accounts.control.revision(), digest(token)
        if revision != self._admitted[0]:
            self._admitted = revision, {}
        known = self._admitted[1]
        connection = known[mark][0] if mark in known else await self.holding(token)
        is_good = connection and connection.access.get(mark, "") > self._accounts.clock.now()
        if not (connection and is_good and connection.consent.library_id == library_id):
            raise Unauthenticated("This token has lapsed, was revoked, or is for another workspace.", code="bad_token")
        if mark not in known:
            if (member := await self._member(connection)) is None:
                raise Forbidden(REFUSAL)
            known[mark] = connection, member
        return known[mark][1]

    async def of_user(self, user: User) -> Sequence[Connection]:
        """The most recently renewed first."""
        now, tickets = self._accounts.clock.now(), await self._accounts.tickets.of_user(user.id, CONNECTION)
        return [connection for one in tickets if one.expires_at > now and (connection := Connection.of(one)).renewed_at]

    async def revoke(self, actor: str, user_id: str, connection_id: str) -> None:
        async def work(edit: Edit) -> None:
            ticket = await self._accounts.tickets.find(CONNECTION, connection_id, edit.now)
            if ticket is None or ticket.user_id != user_id:
                raise NotFound("That app is no longer connected.")
            await self._end(edit, Connection.of(ticket), "revoked")

        await self._accounts.edit(actor, work)

    async def _end(self, edit: Edit, connection: Connection, how: str) -> None:
        edit.delete.append(ticket_id(CONNECTION, connection.id))
        if user := await self._accounts.get(User, connection.user_id):
            subject = f"{connection.app_name} to {connection.consent.library_id}, for {user.name}"
            edit.audit.append((f"{how} the connection of", subject))

    async def _member(self, connection: Connection) -> Member | None:
        """None if the user is disabled, or has lost the grant."""
        workspace = workspace_id(connection.consent.library_id)
        if user := await self._accounts.get(User, connection.user_id):
            grants = (await membership(self._accounts, user)).grants
            if workspace in grants and not user.disabled:
                return Member(user, {workspace: grants[workspace] or connection.consent.read_only})
        return None
