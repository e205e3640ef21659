"""The table that invitations and connected apps need."""

import pytest
from attrs import evolve

from memport.ports import Between, Conflict, OneOf, Ticket

EARLY, LATE = "2026-01-01T00:00:00.000000000Z", "2026-01-01T00:00:00.000000001Z"
ONE = Ticket(id="ticket:a", created_at=EARLY, purpose="code", expires_at=EARLY, data='{"b": 1e22, "a": "\x00é"}')
OTHER = Ticket(id="ticket:b", created_at=LATE, purpose="token", expires_at=LATE, user_id="user:a")


async def tickets_commit_with_the_accounts_and_are_found_by_their_fields(engine):
    async with engine.provider() as provider:
        await provider.control.commit(0, [ONE, OTHER])
        with pytest.raises(Conflict):
            await provider.control.commit(0, [], [ONE.id])
    async with engine.provider() as provider:
        control, table = provider.control, provider.control.tickets
        assert list(await table.get([OTHER.id, "ticket:none", ONE.id])) == [OTHER, ONE]
        assert list(await table.find(newest="created_at")) == [OTHER, ONE]
        assert list(await table.find([Between("expires_at", until=EARLY)])) == [ONE]
        assert list(await table.find([OneOf("user_id", ["user:a"]), OneOf("purpose", ["token"])])) == [OTHER]
        await control.commit(1, [used := evolve(OTHER, data="[]")], [ONE.id, OTHER.id])
        assert (list(await table.find()), await table.count([OneOf("purpose", ["code"])])) == ([used], 0)
