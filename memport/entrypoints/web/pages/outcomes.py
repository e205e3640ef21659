"""Runs each form once, and keeps what came of it: for a second click, for the page's notice, and for its undo.

An outcome is a ticket, so it outlasts a restart and all replicas see it. It can hold a record's former text, so it is
encrypted, under a receipt that only the browser has.
"""

import asyncio
import base64
import json
import re
import secrets
import zlib
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from attrs import evolve, frozen
from cryptography.fernet import Fernet
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from memport.adapters.formats import strict
from memport.bootstrap import Memport
from memport.domain.model import times
from memport.domain.model.errors import InvalidInput, MemportError
from memport.domain.model.names import digest
from memport.domain.services.accounts.management import Edit
from memport.domain.services.accounts.tickets import data_of, make_ticket, ticket_id
from memport.entrypoints.web.pages import cookies
from memport.ports import codec

_PURPOSE, _KEPT_HOURS = "form", 24
# A running form renews its claim. One whose daemon died can soon be sent again.
_CLAIM_SECONDS, _RENEWAL_SECONDS, _POLL_SECONDS = 12, 4, 0.05
# A form that comes again this much later is no double click.
_CLICK_SECONDS = 10
_NOTICE_SECONDS = 60
_REPEATED = "-repeated"


@frozen
class Undo:
    """The button of a notice."""

    action: str
    # Where it leads afterwards.
    address: str
    # What the route of `action` needs.
    data: dict[str, Any]
    label: str = "Undo"


@frozen
class Outcome:
    notice: str
    address: str
    # None where keys are off.
    user_name: str | None = None
    undo: Undo | None = None
    warnings: tuple[str, ...] = ()
    # They end the last warning, each with its text and its address.
    links: tuple[tuple[str, str], ...] = ()
    cookies: tuple[str, ...] = ()
    at: str = ""


class Done(RedirectResponse):
    """What a form's handler returns once its change is made."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.address, 303)
        self.outcome = outcome


@frozen
class Outcomes:
    _memport: Memport

    async def earlier(self, request: Request, form: Mapping[str, str]) -> Response | None:
        """The answer that the same form has had. It waits for one that is under way."""
        receipt = _receipt(request, form)
        while (found := await self._find(receipt)) is not None:
            if isinstance(found, Outcome):
                response = Done(found)
                for cookie in found.cookies:
                    response.headers.append("set-cookie", cookie)
                is_late = times.seconds_between(found.at, self._now()) > _CLICK_SECONDS
                return self._noticed(request, response, receipt + _REPEATED * is_late)
            await asyncio.sleep(_POLL_SECONDS)
        return None

    async def once(
        self, request: Request, form: Mapping[str, str], handle: Callable[[], Awaitable[Response]]
    ) -> Response:
        receipt = _receipt(request, form)
        while not await self._claim(receipt):
            if answer := await self.earlier(request, form):
                return answer
        # It goes on if the browser leaves, as it does at a second click.
        return await asyncio.shield(self._run(request, receipt, handle))

    async def _run(self, request: Request, receipt: str, handle: Callable[[], Awaitable[Response]]) -> Response:
        running, response = asyncio.ensure_future(handle()), None
        try:
            while not (await asyncio.wait([running], timeout=_RENEWAL_SECONDS))[0]:
                await self._put(receipt, _CLAIM_SECONDS)
            response = running.result()
        finally:
            if not isinstance(response, Done):
                await self.forget(receipt)
        if not isinstance(response, Done):
            return response
        outcome = evolve(response.outcome, cookies=tuple(response.headers.getlist("set-cookie")), at=self._now())
        await self._put(receipt, _KEPT_HOURS * 3600, sealed=await asyncio.to_thread(_seal, receipt, outcome))
        return self._noticed(request, response, receipt)

    async def notice(self, request: Request, user_name: str | None) -> dict[str, Any]:
        """What the template `base` needs to confirm the change that led to this page."""
        receipt, is_repeated, _ = request.cookies.get(cookies.NOTICE, "").partition(_REPEATED)
        found = await self._find(receipt) if request.method == "GET" else None
        if not isinstance(found, Outcome) or found.user_name != user_name:
            return {}
        if is_repeated:
            found = Outcome(f"You had sent that form already, so nothing more was changed. It said: {found.notice}", "")
        return {"outcome": found, "outcome_receipt": receipt}

    def shown(self, request: Request, response: Response) -> Response:
        """So that a reload does not repeat the notice."""
        if request.method == "GET" and cookies.NOTICE in request.cookies and response.media_type == "text/html":
            cookies.drop(response, request, self._memport.settings, cookies.NOTICE)
        return response

    async def to_undo(self, request: Request, receipt: str, user_name: str | None) -> tuple[Outcome, Undo]:
        found = await self._find(receipt)
        own = found if isinstance(found, Outcome) and found.user_name == user_name else None
        if own and own.undo and own.undo.action == request.url.path:
            return own, own.undo
        raise InvalidInput(f"That was undone already, or was done over {_KEPT_HOURS} hours ago.", code="stale")

    async def forget(self, receipt: str) -> None:
        """The same form then runs anew."""

        async def work(edit: Edit) -> None:
            edit.delete.append(ticket_id(_PURPOSE, receipt))

        with suppress(MemportError):
            await self._memport.accounts.edit("", work)

    async def _find(self, receipt: str) -> Outcome | bool | None:
        """True while its form runs."""
        is_shaped = re.fullmatch("[0-9a-f]{64}", receipt)
        ticket = await self._memport.accounts.tickets.find(_PURPOSE, receipt, self._now()) if is_shaped else None
        if ticket is None:
            return None
        sealed = data_of(ticket).get("sealed")
        return await asyncio.to_thread(_unseal, receipt, sealed) if sealed else True

    async def _claim(self, receipt: str) -> bool:
        tickets = self._memport.accounts.tickets

        async def work(edit: Edit) -> bool:
            if await tickets.find(_PURPOSE, receipt, edit.now):
                return False
            edit.delete += await tickets.lapsed_ids(edit.now)
            edit.put.append(make_ticket(_PURPOSE, receipt, edit.now, _CLAIM_SECONDS))
            return True

        return await self._memport.accounts.edit("", work)

    async def _put(self, receipt: str, seconds: float, **data: Any) -> None:
        async def work(edit: Edit) -> None:
            edit.put.append(make_ticket(_PURPOSE, receipt, edit.now, seconds, **data))

        # The change itself stands, and must not look like a failure.
        with suppress(MemportError):
            await self._memport.accounts.edit("", work)

    def _noticed(self, request: Request, response: Response, receipt: str) -> Response:
        cookies.put(response, request, self._memport.settings, cookies.NOTICE, receipt, _NOTICE_SECONDS)
        return response

    def _now(self) -> str:
        return self._memport.accounts.clock.now()


def _receipt(request: Request, form: Mapping[str, str]) -> str:
    """The same for one form with the same text. Its field `once` is random, so nobody else can work it out."""
    once = form.get("once") or secrets.token_hex(16)
    sent = sorted((name, text) for name, text in form.items() if name not in ("csrf", "fixed"))
    return digest(json.dumps([once, request.url.path, sent]))


def _cipher(receipt: str) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(bytes.fromhex(receipt)))


def _seal(receipt: str, outcome: Outcome) -> str:
    return _cipher(receipt).encrypt(zlib.compress(codec.to_json(strict.unstructure(outcome)))).decode()


def _unseal(receipt: str, sealed: str) -> Outcome:
    return strict.structure(codec.from_json(zlib.decompress(_cipher(receipt).decrypt(sealed))), Outcome)
