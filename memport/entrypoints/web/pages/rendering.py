"""Renders pages, each with the same protective headers."""

import json
import secrets
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from memport.adapters.formats import structuring
from memport.domain.model.errors import Damaged, InvalidInput, MemportError
from memport.domain.model.release import VERSION
from memport.domain.services.accounts.etags import mark
from memport.domain.services.accounts.management import SHORTEST_PASSWORD
from memport.entrypoints.presenters.rows import KIND_HEADINGS
from memport.entrypoints.web.admission.statuses import status_of
from memport.entrypoints.web.pages.edits import shown

STATIC = Path(__file__).parent / "static"

_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


def link(path: str, **query: object) -> str:
    """The path with a query. Names travel there, where any text is safe."""
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path


# Each feature keeps its templates in its own folder.
_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(sorted(Path(__file__).parents[1].glob("*/templates"))),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(link=link, version=VERSION, kinds=KIND_HEADINGS)
_templates.globals.update(mark=mark, shown=shown, nonce=secrets.token_hex, shortest_password=SHORTEST_PASSWORD)
_templates.filters["when"] = lambda moment: f"{moment[:10]} {moment[11:16]} UTC" if moment else "never"
_templates.filters["thousands"] = "{:,}".format
_templates.filters["json"] = partial(json.dumps, ensure_ascii=False)


def page_offset(request: Request) -> int:
    try:
        return max(0, structuring.integer(request.query_params.get("offset") or 0))
    except ValueError as problem:
        raise InvalidInput(f"offset {problem}.") from None


def page(template: str, status: int = 200, /, **values: Any) -> Response:
    defaults = {"me": None, "admin": values.get("me"), "csrf": "", "problem": None, "section": ""}
    defaults |= {"outcome": None, "unsent": None, "refusal": None, "refused_forms": {}, "status": status}
    return HTMLResponse(_templates.get_template(f"{template}.html").render(defaults | values), status, _HEADERS)


def problem_text(error: MemportError) -> str:
    # The particulars name libraries, and whoever asks may not have signed in.
    return "The store is damaged. Run: mem-port repair" if isinstance(error, Damaged) else str(error)


def problem_page(error: MemportError, **values: Any) -> Response:
    return page("problem", 500 if error.code == "crashed" else status_of(error), **values, problem=problem_text(error))
