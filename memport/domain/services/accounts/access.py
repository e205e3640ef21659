"""Who holds a key, and what they may reach. Every call checks the accounts' revision, so changes act at once."""

import hmac
import re
from contextlib import suppress

from attrs import evolve, frozen

from memport.domain.model import times
from memport.domain.model.errors import Conflict, Forbidden, Unauthenticated, Unavailable
from memport.domain.model.names import digest
from memport.domain.services.accounts.management import Accounts, workspace_id
from memport.ports import ApiKey, Grant, User

_KEY = re.compile(r"mp_([0-9a-f]{16})_[A-Za-z0-9_-]{43}")
_LAST_USE_PRECISION_SECONDS = 60
# One text for every cause, so that a refusal does not tell which workspaces exist.
REFUSAL = "This key has no access to that workspace. Check library-id, or ask an admin for a grant."


@frozen
class Member:
    user: User
    # Whether each granted workspace is read-only, by its id.
    grants: dict[str, bool]

    def is_read_only_in(self, library_id: str) -> bool:
        """Whether the grant is read-only. Raises `Forbidden` if there is none, even for an admin."""
        read_only = self.grants.get(workspace_id(library_id))
        if read_only is None:
            raise Forbidden(REFUSAL)
        return read_only


async def membership(accounts: Accounts, user: User) -> Member:
    return Member(user, {grant.workspace_id: grant.read_only for grant in await accounts.held_by(user, Grant)})


class Access:
    def __init__(self, accounts: Accounts) -> None:
        self._accounts = accounts
        self._known: dict[str, tuple[int, ApiKey, Member]] = {}

    async def admit(self, key: str | None) -> Member:
        shaped = _KEY.fullmatch(key or "")
        known = shaped and await self._look_up(f"key:{shaped[1]}")
        if not known or known[1].revoked_at or not hmac.compare_digest(known[1].secret_hash, digest(key or "")):
            raise Unauthenticated("A valid key is required. Send it as 'Authorization: Bearer <key>'.")
        revision, stored, member = known
        if member.user.disabled:
            raise Forbidden(REFUSAL)
        await self._note_use(revision, stored, member)
        return member

    async def _look_up(self, key_id: str) -> tuple[int, ApiKey, Member] | None:
        revision, known = await self._accounts.control.revision(), self._known.get(key_id)
        if known and known[0] == revision:
            return known
        if (key := await self._accounts.get(ApiKey, key_id)) and (user := await self._accounts.get(User, key.user_id)):
            known = self._known[key_id] = revision, key, await membership(self._accounts, user)
            return known
        return None

    async def _note_use(self, revision: int, key: ApiKey, member: Member) -> None:
        now = self._accounts.clock.now()
        if key.last_used_at and times.seconds_between(key.last_used_at, now) < _LAST_USE_PRECISION_SECONDS:
            return
        used = evolve(key, last_used_at=now)
        self._known[key.id] = revision, used, member
        # Under the revision that was read, so this can never undo a revocation.
        with suppress(Conflict, Unavailable):
            await self._accounts.control.commit(revision, [used])
