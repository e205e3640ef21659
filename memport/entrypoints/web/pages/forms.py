"""Reads a form, and shows it again if it could not be taken."""

import hmac
from collections.abc import Mapping
from urllib.parse import parse_qsl, urlsplit

from attrs import frozen
from starlette.requests import Request

from memport.config.settings import Settings
from memport.domain.model import limits
from memport.domain.model.errors import Forbidden
from memport.entrypoints.web.admission.gate import base_url
from memport.entrypoints.web.admission.guards import TooLarge, limited_body
from memport.entrypoints.web.pages import edits

FORM_BYTES = 2**20
# Never sent back to a browser.
PASSWORDS = ("password", "current", "again")
# The macro `form` adds these to every form. `fixed` names its other hidden fields.
_OWN = ("csrf", "once", "fixed")


async def read_form(request: Request, most_bytes: int) -> dict[str, str]:
    body = await limited_body(request, most_bytes, "Go back, and send less.")
    if body.count(b"&") > limits.LIST_ITEMS * 10:
        raise TooLarge("The form has too many fields. Go back, reload the page and try again.")
    return dict(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))


def require_token(form: Mapping[str, str], token: str) -> None:
    if not token or not hmac.compare_digest(form.get("csrf", "").encode(), token.encode()):
        raise Forbidden("This form is from an earlier sign-in or start of the daemon, so nothing was changed.")


def is_own(request: Request, settings: Settings) -> bool:
    """Whether one of our pages sent it. The guard of all routes lets in any page of this machine, whatever its port."""
    known = (f"{request.url.scheme}://{request.headers.get('host')}", base_url(request, settings))
    own = {f"{parts.scheme}://{parts.netloc}".lower() for parts in map(urlsplit, known)}
    site = request.headers.get("sec-fetch-site", "same-origin")
    return request.headers.get("origin", "").lower() in own and site == "same-origin"


@frozen
class Unsent:
    """A form with typed text, or an undo, which a page offers to send again."""

    action: str
    form: Mapping[str, str]

    @property
    def typed(self) -> dict[str, str]:
        fixed = {*_OWN, *self.form.get("fixed", "").split()}
        filled = {name: text for name, text in self.form.items() if text and name not in fixed}
        return {name: text for name, text in filled.items() if edits.is_touched(self.form, name, text)}

    @property
    def is_undo(self) -> bool:
        """Its button is shown only once."""
        return self.action.endswith("/undo")

    @property
    def rest(self) -> dict[str, str]:
        left_out = {*_OWN, *self.typed}
        return {name: text for name, text in self.form.items() if name not in left_out}


def unsent(request: Request, settings: Settings, form: Mapping[str, str]) -> Unsent | None:
    """None if nothing was typed, if it holds a password, or if another site may have filled it in."""
    found = Unsent(request.url.path + (f"?{request.url.query}" if request.url.query else ""), form)
    return (
        found
        if (found.typed or found.is_undo) and not any(map(form.get, PASSWORDS)) and is_own(request, settings)
        else None
    )
