"""Invitations, sign-ins, the throttle, and changes made from a page that is out of date."""

import asyncio
import logging
import secrets

import pytest
from attrs import evolve

from memport.domain.model import times
from memport.domain.model.errors import InvalidInput, NotFound, Unauthenticated
from memport.domain.model.names import digest
from memport.domain.services.accounts import directory
from memport.domain.services.accounts.etags import Stale, as_seen, mark, mark_no_grant
from memport.domain.services.accounts.invitations import Invitations
from memport.domain.services.accounts.leftovers import records_under
from memport.domain.services.accounts.sign_ins import SignIns
from memport.domain.services.accounts.throttle import Attempt, Throttle, Throttled
from memport.ports import ApiKey, AuditEntry

pytestmark = pytest.mark.anyio

PASSWORD, HERE = "correct horse", "203.0.113.9"


class QuickPasswords:
    checked = 0

    async def hash(self, password):
        await asyncio.sleep(0)
        return f"{secrets.token_hex(4)} {digest(password)}"

    async def verify(self, password, password_hash):
        self.checked += 1
        await asyncio.sleep(0)
        return (password_hash or "").endswith(digest(password))


class StillClock:
    nanoseconds = times.to_nanoseconds(times.parse("2026-12-20"))

    def now(self):
        self.nanoseconds += 1
        return times.from_nanoseconds(self.nanoseconds)

    def skip(self, seconds):
        self.nanoseconds += seconds * 10**9


@pytest.fixture
async def accounts(tools):
    accounts = evolve(tools.harness.memport.accounts, passwords=QuickPasswords(), clock=StillClock())
    await accounts.ensure_first_admin("root", PASSWORD)
    await accounts.add_workspace("root", "main")
    for name in ("dev", "newcomer"):
        await accounts.add_user("root", name)
    await accounts.change_user("root", "dev", password=PASSWORD)
    await accounts.grant("root", "dev", "main")
    return accounts


async def outcome(sign_ins, name, password="guess", address=HERE, device=""):
    try:
        await sign_ins.sign_in(name, password, address, device)
    except Throttled as refusal:
        return refusal.seconds
    except Unauthenticated:
        return "refused"
    return "ok"


async def audit(accounts):
    entries = await accounts.control.table(AuditEntry).find(newest="created_at")
    return [f"{one.actor} {one.action} {one.subject}" for one in entries]


async def test_an_invitation_is_stored_as_a_hash_and_works_once(accounts):
    invitations = Invitations(accounts)
    token = await invitations.invite("root", "newcomer")
    assert (await invitations.look_up(token))[1].name == "newcomer"
    assert token not in repr([await accounts.tickets.table.find(), await audit(accounts)])
    with pytest.raises(InvalidInput, match="password must have from 8"):
        await invitations.accept(token, "short")
    tries = ("first password", "second password")
    results = await asyncio.gather(*(invitations.accept(token, one) for one in tries), return_exceptions=True)
    assert [isinstance(one, NotFound) for one in results] == [False, True]
    assert [await outcome(SignIns(accounts, 1), "newcomer", one) for one in tries] == ["ok", "refused"]


@pytest.mark.parametrize("end", ["lapsing", "another", "cancelling", "disabling", "password", "promotion", "removal"])
async def test_what_ends_an_invitation(accounts, end):
    invitations = Invitations(accounts)
    token = await invitations.invite("root", "dev")
    match end:
        case "lapsing":
            accounts.clock.skip(7 * 86_400)
        case "another":
            await invitations.invite("root", "dev")
        case "cancelling":
            await invitations.cancel("root", "dev")
        case "disabling":
            await accounts.change_user("root", "dev", disabled=True)
            with pytest.raises(InvalidInput, match="is disabled"):
                await invitations.invite("root", "dev")
            await accounts.change_user("root", "dev", disabled=False)
        case "password":
            await accounts.change_user("root", "dev", password="another password")
        case "promotion":
            await accounts.change_user("root", "dev", is_admin=True)
        case "removal":
            await accounts.remove_user("root", "dev")
            await accounts.add_user("root", "dev")
    with pytest.raises(NotFound, match="ask an admin for a new one"):
        await invitations.accept(token, "chosen password")


async def test_a_new_password_ends_sign_ins_even_one_under_way(accounts):
    sign_ins, invitations = SignIns(accounts, 1), Invitations(accounts)
    session = (await sign_ins.sign_in("DEV", PASSWORD, HERE)).session
    _, user = await sign_ins.current(session)
    await invitations.accept(await invitations.invite("root", "dev"), "chosen password")
    assert await sign_ins.current(session) is None
    with pytest.raises(Unauthenticated):
        await sign_ins.start(user, HERE)


async def test_every_name_is_throttled_alike_across_replicas(accounts):
    await accounts.add_user("root", "gone", admin_password=PASSWORD)
    await accounts.change_user("root", "gone", disabled=True)
    replicas = [SignIns(accounts, 1), SignIns(accounts, 1)]
    for number, name in enumerate(("root", "dev", "newcomer", "gone", "nobody")):
        commits, checked = await accounts.control.revision(), accounts.passwords.checked
        seen = [await outcome(replicas[turn % 2], name, address=f"203.0.113.{number}") for turn in range(7)]
        work = (await accounts.control.revision() - commits, accounts.passwords.checked - checked)
        assert (seen, work) == (["refused"] * 5 + [5, 5], (5, 5)), name


async def test_a_throttled_name_tells_nothing_of_the_others(accounts):
    sign_ins = SignIns(accounts, 1)
    for _ in range(5):
        await outcome(sign_ins, "nobody")
    assert {await outcome(sign_ins, name) for name in ("root", "dev", "newcomer", "nobody else")} == {"refused"}


async def test_parallel_guesses_and_a_members_own_sign_ins_gain_nothing(accounts):
    sign_ins = SignIns(accounts, 1)
    assert (await asyncio.gather(*(outcome(sign_ins, "root") for _ in range(20)))).count("refused") == 5
    assert await outcome(sign_ins, "dev", PASSWORD) == "ok"
    waits = []
    for _ in range(8):
        waits.append(await outcome(sign_ins, "root"))
        accounts.clock.skip(waits[-1])
        await outcome(sign_ins, "root")
    assert waits == [5, 10, 20, 40, 80, 160, 300, 300]
    await accounts.change_user("command line", "root", password="a reset password")
    assert await outcome(sign_ins, "root", "a reset password") == "ok"


async def test_trying_many_names_throttles_a_network_but_not_a_known_browser(accounts):
    sign_ins = SignIns(accounts, 1)
    device = (await sign_ins.sign_in("dev", PASSWORD, HERE)).device
    seen = [await outcome(sign_ins, f"name {n}", address=f"2001:db8::{n}") for n in range(26)]
    assert seen == ["refused"] * 25 + [5]
    assert await outcome(sign_ins, "dev", PASSWORD, "2001:db8::1", device) == "ok"
    assert await outcome(sign_ins, "root", PASSWORD, "2001:db8::1", device) == 5
    accounts.clock.skip(3_600)
    assert await outcome(sign_ins, "root", PASSWORD, "2001:db8::1") == "ok"
    assert await accounts.tickets.table.count() == 0


async def test_the_throttle_tracks_a_bounded_number_of_sources(accounts):
    throttle = Throttle(accounts, most_tracked=3)
    for source in "abcde":
        await throttle.count(Attempt(source, "target", source, ""))
    assert [one.address for one in await throttle.recent(10)] == ["e", "d", "c"]


async def test_sign_ins_are_logged_but_nothing_that_was_typed(accounts, caplog):
    sign_ins = SignIns(accounts, 1)
    with caplog.at_level(logging.INFO, "memport"):
        for name, password in ((PASSWORD, "dev"), ("DEV", "mistyped"), ("dev", PASSWORD)):
            await outcome(sign_ins, name, password)
    assert [record.fields for record in caplog.records] == [
        {"outcome": result, "user": user, "address": HERE}
        for result, user in (("refused", None), ("refused", "dev"), ("ok", "dev"))
    ]
    assert (await audit(accounts))[0] == f"dev signed in, after 1 failed try, from {HERE}"
    assert PASSWORD not in repr(await accounts.tickets.table.find())


async def test_a_change_from_an_old_view_is_refused(accounts):
    (seat,) = await directory.seats_of(accounts, await accounts.change_user("root", "dev", is_admin=True))
    with_user, with_grant = as_seen(accounts, mark(seat.user)), as_seen(accounts, mark(seat.grant))
    with_none = as_seen(accounts, mark_no_grant(await accounts.user("newcomer"), seat.workspace))
    await accounts.change_user("root", "dev", password="another password")
    await with_user.change_user("root", "dev", is_admin=False, disabled=True)
    await with_grant.revoke("root", "dev", "main")
    await with_none.grant("root", "newcomer", "main", read_only=True)
    revision = await accounts.control.revision()
    for change in (
        with_user.change_user("root", "dev", is_admin=True, disabled=False),
        with_grant.grant("root", "dev", "main", read_only=True),
        with_none.grant("root", "newcomer", "main", read_only=False),
        as_seen(accounts, "nonsense").remove_user("root", "dev"),
    ):
        with pytest.raises(Stale):
            await change
    assert await accounts.control.revision() == revision


async def test_a_view_that_ages_just_before_the_commit_is_refused_too(accounts):
    user = await accounts.user("dev")

    async def save_as_it_was(edit):
        await accounts.change_user("root", "dev", disabled=True)
        edit.put.append(user)

    with pytest.raises(Stale):
        await as_seen(accounts, mark(user)).edit("root", save_as_it_was)
    assert (await accounts.user("dev")).disabled


async def test_a_disabled_user_is_not_among_those_with_access(accounts):
    await accounts.grant("root", "newcomer", "main")
    await accounts.change_user("root", "dev", disabled=True)
    (roster,) = await directory.rosters(accounts, await directory.all_workspaces(accounts))
    assert [[seat.user.name for seat in seats] for seats in (roster.with_access, roster.suspended)] == [
        ["newcomer"],
        ["dev"],
    ]


async def test_earlier_data_is_handed_over_only_on_purpose(accounts, tools, libraries):
    await tools.harness.call("save_memory", {"content": "kept"})
    await accounts.remove_workspace("root", "main")
    assert [await records_under(libraries, name) for name in ("Main", "unused")] == [1, 0]
    with pytest.raises(InvalidInput, match="'main' already holds 1 record,"):
        await accounts.add_workspace("root", "Main", leftovers=1)
    await accounts.add_workspace("root", "Main", leftovers=1, adopt=True)
    assert (await audit(accounts))[0] == "root added, over earlier data, workspace main"


async def test_a_seed_issues_one_key_which_no_other_member_can_revoke(accounts):
    dev, newcomer = await accounts.user("dev"), await accounts.user("newcomer")
    key = await accounts.issue_key("dev", "dev", seed=b"seed")
    with pytest.raises(NotFound, match="no such key"):
        await accounts.revoke_key("newcomer", key, newcomer)
    await accounts.revoke_key("dev", key, dev)
    assert await accounts.issue_key("dev", "dev", seed=b"seed") == key
    assert [bool(one.revoked_at) for one in await accounts.held_by(dev, ApiKey)] == [True]


async def test_a_short_first_password_is_refused_only_while_there_is_no_admin(tools):
    accounts = evolve(tools.harness.memport.accounts, passwords=QuickPasswords())
    with pytest.raises(InvalidInput, match="password must have from 8"):
        await accounts.ensure_first_admin("root", "x")
    for password in (PASSWORD, "x"):
        await accounts.ensure_first_admin("root", password)
    assert await outcome(SignIns(accounts, 1), "root", PASSWORD) == "ok"


@pytest.mark.parametrize("by_an_earlier_release", [False, True])
@pytest.mark.parametrize(
    "change", [None, {"disabled": True}, {"is_admin": False}, {"password": "another password"}], ids=str
)
async def test_an_invitation_ends_with_the_admin_who_made_it(tools, change, by_an_earlier_release):
    accounts = evolve(tools.harness.memport.accounts, passwords=QuickPasswords())
    for name in ("leaving", "invited", "other"):
        await accounts.add_user("test", name, admin_password="a long password")
    invitations, leaving = Invitations(accounts), await accounts.user("leaving")
    void, good = (
        await invitations.invite("leaving", "invited", by=leaving.id),
        await invitations.invite("test", "other"),
    )
    if by_an_earlier_release:
        ticket = evolve((await invitations.look_up(void))[0], data="{}")
        await accounts.control.commit(await accounts.control.revision(), [ticket])
    await (accounts.change_user("test", "leaving", **change) if change else accounts.remove_user("test", "leaving"))
    with pytest.raises(NotFound):
        await invitations.accept(void, "a stolen password")
    assert await invitations.look_up(good)
