"""One-time links with which a user chooses a password."""

import secrets

from attrs import evolve, frozen

from memport.domain.model.errors import InvalidInput, NotFound, quoted
from memport.domain.services.accounts.management import INVITATION, Accounts, Edit
from memport.domain.services.accounts.tickets import make_ticket
from memport.ports import Ticket, User

VALID_DAYS = 7


@frozen
class Invitations:
    _accounts: Accounts

    async def invite(self, actor: str, name: str, secret: str | None = None, *, by: str = "") -> str:
        """Returns the link's secret, of which only a hash is stored. The user's earlier link stops working.

        `by` is the id of the admin with whose access it ends. The machine's owner has none.
        """
        token, tickets = secret or secrets.token_urlsafe(32), self._accounts.tickets

        async def work(edit: Edit) -> None:
            user = await self._accounts.user(name)
            if user.disabled:
                raise InvalidInput(f"{quoted(user.name)} is disabled, and could not sign in. Enable the user first.")
            earlier = [one.id for one in await tickets.of_user(user.id, INVITATION)]
            edit.delete += sorted({*earlier, *await tickets.lapsed_ids(edit.now)})
            edit.put.append(make_ticket(INVITATION, token, edit.now, VALID_DAYS * 86_400, user.id, by=by))
            edit.audit.append(("invited", user.name))

        await self._accounts.edit(actor, work)
        return token

    async def cancel(self, actor: str, name: str) -> None:
        async def work(edit: Edit) -> None:
            user = await self._accounts.user(name)
            pending = await self.pending(user)
            if pending is None:
                raise NotFound(f"{quoted(user.name)} has no open invitation. It was used, or has lapsed.")
            edit.delete.append(pending.id)
            edit.audit.append(("cancelled the invitation of", user.name))

        await self._accounts.edit(actor, work)

    async def pending(self, user: User) -> Ticket | None:
        found, now = await self._accounts.tickets.of_user(user.id, INVITATION), self._accounts.clock.now()
        return next((one for one in found if one.expires_at > now), None)

    async def look_up(self, token: str) -> tuple[Ticket, User]:
        """Changes nothing, since chat programs fetch a link to preview it."""
        ticket = await self._accounts.tickets.find(INVITATION, token, self._accounts.clock.now())
        user = ticket and await self._accounts.get(User, ticket.user_id)
        if not ticket or not user or user.disabled:
            raise NotFound(
                "This invitation was used or replaced, or has lapsed. Sign in, or ask an admin for a new one.",
                code="unknown_invitation",
            )
        return ticket, user

    async def accept(self, token: str, password: str) -> User:
        """Sets the password, which uses the invitation up."""
        _, invited = await self.look_up(token)
        password_hash = await self._accounts.hash_password(password)

        async def work(edit: Edit) -> User:
            _, user = await self.look_up(token)
            user = evolve(user, password_hash=password_hash)
            edit.put.append(user)
            edit.delete += await self._accounts.ways_in(user)
            edit.audit.append(("accepted an invitation and chose a password", ""))
            return user

        return await self._accounts.edit(invited.name, work)
