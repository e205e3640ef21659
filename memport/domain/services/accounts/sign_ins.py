"""Sign-ins to the panel."""

import hmac
import ipaddress
import logging
import secrets

from attrs import frozen

from memport.domain.model import times
from memport.domain.model.errors import Unauthenticated
from memport.domain.model.names import digest
from memport.domain.services.accounts.management import Accounts, Edit, user_id
from memport.domain.services.accounts.throttle import Attempt, Throttle, Throttled
from memport.ports import Between, SignIn, User

log = logging.getLogger("memport")

_REFUSAL = "Wrong name or password."


@frozen
class Cookies:
    """What a browser keeps. `device` outlives the sign-in, and marks a browser that once knew the password."""

    session: str
    device: str


class SignIns:
    def __init__(self, accounts: Accounts, hours: float) -> None:
        self._accounts = accounts
        self._seconds = hours * 3600
        self.throttle = Throttle(accounts)

    async def sign_in(self, name: str, password: str, address: str, device: str = "") -> Cookies:
        user, failures = await self.verify(name, password, address, device)
        return await self.start(user, address, failures)

    async def verify(self, name: str, password: str, address: str, device: str = "") -> tuple[User, int]:
        """The enabled user with that name and password, and how many failures came before.

        Failures count against the address. A known browser has its own count, which no stranger can raise.
        Every name takes the same steps, so that neither an answer nor its time tells who has an account.
        """
        found = await self._accounts.get(User, user_id(name))
        password_hash = found.password_hash if found and not found.disabled else None
        expected = _device_mark(password_hash, device.partition(".")[0])
        is_known = hmac.compare_digest(device.encode(), expected.encode()) and password_hash
        attempt = Attempt(
            source=f"browser {device}" if is_known else f"network {_network(address)}",
            # With the hash, a reset password starts the count afresh.
            target=f"{user_id(name)} {password_hash}",
            address=address,
            user_name=found.name if found else "",
        )
        try:
            await self.throttle.count(attempt)
        except Throttled:
            _note("throttled", attempt.user_name, address)
            raise
        if not await self._accounts.passwords.verify(password, password_hash) or not found:
            _note("refused", attempt.user_name, address)
            raise Unauthenticated(_REFUSAL)
        return found, await self.throttle.forgive(attempt)

    async def start(self, user: User, address: str, failures: int = 0) -> Cookies:
        """Signs in a user who has just shown or chosen their password."""
        session, control = secrets.token_urlsafe(32), self._accounts.control

        async def work(edit: Edit) -> None:
            stored = await self._accounts.get(User, user.id)
            if not stored or stored.disabled or stored.password_hash != user.password_hash:
                raise Unauthenticated(_REFUSAL)
            expired = await control.table(SignIn).find([Between("expires_at", until=edit.now)])
            edit.delete += [sign_in.id for sign_in in expired]
            edit.put.append(
                SignIn(
                    id=_sign_in_id(session),
                    created_at=edit.now,
                    user_id=user.id,
                    csrf_token=secrets.token_urlsafe(32),
                    expires_at=times.later(edit.now, self._seconds),
                )
            )
            after = f", after {failures} failed {'try' if failures == 1 else 'tries'}," if failures else ""
            edit.audit.append((f"signed in{after} from", address))

        await self._accounts.edit(user.name, work)
        _note("ok", user.name, address)
        return Cookies(session, _device_mark(user.password_hash, secrets.token_hex(8)))

    async def current(self, session: str) -> tuple[SignIn, User] | None:
        sign_in = await self._accounts.get(SignIn, _sign_in_id(session))
        user = sign_in and await self._accounts.get(User, sign_in.user_id)
        if sign_in and user and sign_in.expires_at > self._accounts.clock.now() and not user.disabled:
            return sign_in, user
        return None

    async def end(self, sign_in: SignIn, user: User) -> None:
        async def work(edit: Edit) -> None:
            edit.delete.append(sign_in.id)
            edit.audit.append(("signed out", ""))

        await self._accounts.edit(user.name, work)


def _note(outcome: str, user_name: str, address: str) -> None:
    log.info("sign-in", extra={"fields": {"outcome": outcome, "user": user_name or None, "address": address}})


def _network(address: str) -> str:
    """One IPv6 customer has a whole /64 of addresses."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _sign_in_id(session: str) -> str:
    return f"sign_in:{digest(session)}"


def _device_mark(password_hash: str | None, nonce: str) -> str:
    return f"{nonce}.{hmac.new((password_hash or '').encode(), nonce.encode(), 'sha256').hexdigest()}"
