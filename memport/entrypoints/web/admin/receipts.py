"""Lets the page that shows a new key or invitation survive Back and a reload, though only a hash is stored.

The secret is derived from the browser's session cookie and a receipt in that page's address. The store holds neither,
so only that sign-in can derive it again, on any replica.
"""

import hmac

from memport.domain.model import times
from memport.domain.model.errors import NotFound
from memport.entrypoints.web.pages import cookies
from memport.entrypoints.web.pages.sessions import PanelRequest
from memport.ports import AccountRecord

SHOWN_MINUTES = 10


def secret_for(request: PanelRequest, purpose: str, receipt: str) -> bytes:
    return hmac.digest(request.http.cookies[cookies.SESSION].encode(), f"{purpose} {receipt}".encode(), "sha256")


def is_fresh(request: PanelRequest, record: AccountRecord) -> bool:
    return times.seconds_between(record.created_at, request.memport.accounts.clock.now()) < SHOWN_MINUTES * 60


def no_longer_shown(what: str) -> NotFound:
    return NotFound(
        f"That {what} can no longer be shown. It is shown for {SHOWN_MINUTES} minutes while it is valid, and only to "
        "the browser that made it. If it was not copied, make another."
    )
