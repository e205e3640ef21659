"""Makes and finds tickets: the accounts' records that lapse."""

import json
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from memport.domain.model import times
from memport.domain.model.names import digest
from memport.ports import Between, ControlStore, OneOf, Table, Ticket

_PRUNED_AT_ONCE = 50


def ticket_id(purpose: str, secret: str) -> str:
    return f"ticket:{digest(json.dumps([purpose, secret]))}"


def make_ticket(purpose: str, secret: str, now: str, seconds: float, user_id: str = "", **data: Any) -> Ticket:
    return Ticket(
        id=ticket_id(purpose, secret),
        created_at=now,
        purpose=purpose,
        expires_at=times.later(now, seconds),
        user_id=user_id,
        data=json.dumps(data),
    )


def data_of(ticket: Ticket) -> dict[str, Any]:
    return dict(json.loads(ticket.data))


@frozen
class Tickets:
    _control: ControlStore

    @property
    def table(self) -> Table[Ticket]:
        return self._control.tickets

    async def find(self, purpose: str, secret: str, now: str) -> Ticket | None:
        """None if there is none, or it has lapsed."""
        found = await self.table.get([ticket_id(purpose, secret)])
        return next((one for one in found if one.expires_at > now), None)

    async def of_user(self, user_id: str, *purposes: str) -> Sequence[Ticket]:
        """Newest first, lapsed ones too. With no purposes given, all of the user's."""
        where = [OneOf("user_id", [user_id]), *([OneOf("purpose", purposes)] if purposes else [])]
        return await self.table.find(where, newest="created_at")

    async def having(self, purpose: str) -> Sequence[Ticket]:
        return await self.table.find([OneOf("purpose", [purpose])])

    async def lapsed_ids(self, now: str) -> list[str]:
        """Whoever puts a ticket deletes these, so the table stays small."""
        return [one.id for one in await self.table.find([Between("expires_at", until=now)], limit=_PRUNED_AT_ONCE)]
