"""Sign-ins to the panel, and the throttle on guessing."""

import hmac
import secrets
from collections import OrderedDict

from attrs import frozen

from memport.domain.model import times
from memport.domain.model.errors import Forbidden, Unauthenticated
from memport.domain.model.names import digest
from memport.domain.services.accounts.management import Accounts, Edit, user_id
from memport.ports import Between, SignIn, User

_FREE_FAILURES = 5
_LONGEST_WAIT_SECONDS = 300
_FORGIVEN_AFTER_SECONDS = 3_600
_MOST_TRACKED = 10_000


class Throttled(Forbidden):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"Too many failed sign-ins. Try again in {seconds} seconds.")
        self.seconds = seconds


@frozen
class Cookies:
    """What a browser keeps. `device` outlives the sign-in, and marks a browser that once knew the password."""

    session: str
    device: str


class SignIns:
    def __init__(self, accounts: Accounts, hours: float) -> None:
        self._accounts = accounts
        self._nanoseconds = round(hours * 3600 * 10**9)
        # Failures so far and the second of the last, by who is trying.
        self._failures: OrderedDict[str, tuple[int, float]] = OrderedDict()

    async def verify(self, name: str, password: str, address: str, device: str = "") -> User:
        """The user with that name and password.

        Failures count against the address. A known browser has its own count, which no stranger can raise.
        """
        found = await self._accounts.control.table(User).get([user_id(name)])
        user = found[0] if found and not found[0].disabled else None
        known = user and hmac.compare_digest(device.encode(), _device_ticket(user, device.partition(".")[0]).encode())
        # A reset password starts the count afresh.
        who = device if known else f"{address} {user and user.password_hash}"
        self._count_attempt(who)
        if not await self._accounts.passwords.verify(password, user.password_hash if user else None) or user is None:
            raise Unauthenticated("Wrong name or password.")
        self._failures.pop(who, None)
        return user

    async def start(self, user: User) -> Cookies:
        session = secrets.token_urlsafe(32)

        async def work(edit: Edit) -> None:
            expired = await self._accounts.control.table(SignIn).find([Between("expires_at", until=edit.now)])
            edit.delete += [sign_in.id for sign_in in expired]
            expires_at = times.from_nanoseconds(times.to_nanoseconds(edit.now) + self._nanoseconds)
            edit.put.append(
                SignIn(
                    id=_sign_in_id(session),
                    created_at=edit.now,
                    user_id=user.id,
                    csrf_token=secrets.token_urlsafe(32),
                    expires_at=expires_at,
                )
            )

        await self._accounts.edit(user.name, work)
        return Cookies(session, _device_ticket(user, secrets.token_hex(8)))

    async def current(self, session: str) -> tuple[SignIn, User] | None:
        control = self._accounts.control
        for sign_in in await control.table(SignIn).get([_sign_in_id(session)]):
            for user in await control.table(User).get([sign_in.user_id]):
                if sign_in.expires_at > self._accounts.clock.now() and user.password_hash and not user.disabled:
                    return sign_in, user
        return None

    async def end(self, sign_in: SignIn, user: User) -> None:
        async def work(edit: Edit) -> None:
            edit.delete.append(sign_in.id)

        await self._accounts.edit(user.name, work)

    def _count_attempt(self, who: str) -> None:
        """Counts an attempt before its password is checked, so that parallel guesses gain nothing."""
        now = times.to_nanoseconds(self._accounts.clock.now()) / 10**9
        failures, last = self._failures.get(who, (0, now))
        failures = 0 if now - last > _FORGIVEN_AFTER_SECONDS else failures
        if failures >= _FREE_FAILURES:
            wait = min(_LONGEST_WAIT_SECONDS, 5 * 2 ** min(failures - _FREE_FAILURES, 10)) - (now - last)
            if wait > 0:
                raise Throttled(int(wait) + 1)
        self._failures[who] = failures + 1, now
        self._failures.move_to_end(who)
        if len(self._failures) > _MOST_TRACKED:
            self._failures.popitem(last=False)


def _sign_in_id(session: str) -> str:
    return f"sign_in:{digest(session)}"


def _device_ticket(user: User, nonce: str) -> str:
    return f"{nonce}.{hmac.new((user.password_hash or '').encode(), nonce.encode(), 'sha256').hexdigest()}"
