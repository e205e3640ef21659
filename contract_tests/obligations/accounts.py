"""The control store."""

import asyncio

import pytest

from contract_tests.samples import AWKWARD_TEXTS, LONE_SURROGATE, ids, make, moment
from memport.ports import ACCOUNT_TYPES, AuditEntry, Conflict, Grant, OneOf, User


async def account_records_keep_every_field_across_connections(engine):
    records = {
        record_type: [
            make(record_type, 0),
            *(make(record_type, n, text, everything=True) for n, text in enumerate(AWKWARD_TEXTS, 1)),
        ]
        for record_type in ACCOUNT_TYPES.values()
    }
    async with engine.provider() as provider:
        await provider.control.commit(0, [record for own in records.values() for record in own])
    async with engine.provider() as provider:
        for record_type, own in records.items():
            assert list(await provider.control.table(record_type).get(ids(own))) == own
        assert (await provider.control.revision(), await provider.library_ids()) == (1, [])


async def account_commits_delete_and_then_put(engine):
    async with engine.provider() as provider:
        control = provider.control
        await control.commit(0, [make(User, n, everything=True) for n in (1, 2, 3)])
        await control.commit(1, [make(User, 1), make(User, 3)], [make(User, 1).id, make(User, 2).id])
        assert list(await control.table(User).find()) == [make(User, 1), make(User, 3)]


async def account_tables_filter_and_order(engine):
    async with engine.provider() as provider:
        entries = [make(AuditEntry, n, created_at=moment(second)) for n, second in enumerate([2, 3, 1])]
        grants = [make(Grant, 1, user_id="user:a"), make(Grant, 2, user_id="user:b")]
        await provider.control.commit(0, entries + grants)
        assert list(await provider.control.table(Grant).find([OneOf("user_id", ["user:b"])])) == grants[1:]
        assert list(await provider.control.table(AuditEntry).find(newest="created_at", limit=2)) == entries[1::-1]


async def of_racing_account_commits_exactly_one_wins(engine):
    async with engine.provider() as provider:
        control = provider.control
        outcomes = await asyncio.gather(*(control.commit(0, [make(User, n)]) for n in range(6)), return_exceptions=True)
        assert sorted(type(outcome).__name__ for outcome in outcomes) == ["Conflict"] * 5 + ["NoneType"]
        with pytest.raises(Conflict):
            await control.commit(0, delete=[make(User, outcomes.index(None)).id])
        assert list(await control.table(User).find()) == [make(User, outcomes.index(None))]


async def an_account_commit_that_is_refused_changes_nothing(engine):
    async with engine.provider() as provider:
        control, user = provider.control, make(User, 1)
        await control.commit(0, [user], [make(User, 9).id])
        with pytest.raises(Conflict):
            await control.commit(2, delete=[user.id])
        with pytest.raises(Exception):  # noqa: B017, since any refusal will do.
            await control.commit(1, [make(User, 2), make(User, 3, name=LONE_SURROGATE)], [user.id])
        assert (list(await control.table(User).find()), await control.revision()) == ([user], 1)
