"""A form says how the records stood when it was made, so that it changes nothing once they have moved on."""

from memport.domain.model.errors import InvalidInput, MemportError
from memport.domain.model.lineage import Item
from memport.domain.services.freshness import freshness_mark
from memport.domain.services.library import Library
from memport.entrypoints.web.pages.explorer_request import ExplorerRequest
from memport.entrypoints.web.statuses import status_of

OUT_OF_DATE = "This form was out of date, so nothing was changed."


def seen(*items: Item | None) -> str:
    """The value of a form's field `seen`."""
    return " ".join(f"{item.id}={freshness_mark(item)}" for item in items if item)


def as_seen(request: ExplorerRequest, *ids: str) -> Library:
    """The library, for one write that needs all that the form saw to be unchanged. That must include these."""
    library = request.writable_library
    marks = dict(pair.partition("=")[::2] for pair in request.field("seen").split()[:10])
    if not marks.keys() >= set(ids):
        raise InvalidInput(OUT_OF_DATE, code="stale")
    return library.expecting(marks)


def refusal_status(error: MemportError) -> int:
    return 409 if error.code == "stale" else status_of(error)
