"""The admins' page of who signed in, and who changed which access."""

from starlette.responses import Response

from memport.domain.model.folding import has_words
from memport.domain.services.accounts.throttle import Throttle
from memport.entrypoints.web.admin.lists import PAGE_SIZE, Listing, listing, offset_within
from memport.entrypoints.web.pages.sessions import PanelRequest
from memport.ports import AuditEntry, Table

_READ_AT_ONCE = 2_000
_SHOWN_FAILURES = 20


async def log_page(throttle: Throttle, request: PanelRequest) -> Response:
    table, query = request.memport.accounts.control.table(AuditEntry), request.query("q").strip()
    if query:
        found = listing(request, await _matching(table, query), _text)
    else:
        total = await table.count()
        offset = offset_within(request, total)
        found = Listing(await table.find(newest="created_at", limit=PAGE_SIZE, offset=offset), total, offset, "")
    return request.page("log", section="log", found=found, failures=await throttle.recent(_SHOWN_FAILURES))


async def _matching(table: Table[AuditEntry], query: str) -> list[AuditEntry]:
    """Newest first. Stores do not search text, so this reads the whole log."""
    found: list[AuditEntry] = []
    after = None
    while entries := await table.page(after, _READ_AT_ONCE):
        found += [entry for entry in entries if has_words(_text(entry), query)]
        after = entries[-1].id
    return sorted(found, key=lambda entry: entry.created_at, reverse=True)


def _text(entry: AuditEntry) -> str:
    return f"{entry.actor} {entry.action} {entry.subject} {entry.created_at[:10]}"
