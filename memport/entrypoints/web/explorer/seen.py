"""A form says how the records stood when it was made, so that it changes nothing once they have moved on."""

from memport.domain.model.errors import InvalidInput, MemportError
from memport.domain.model.lineages.lineage import Item
from memport.domain.services.library.etags import etag_of
from memport.domain.services.library.library import Library
from memport.entrypoints.web.admission.statuses import status_of
from memport.entrypoints.web.explorer.request import ExplorerRequest

OUT_OF_DATE = "This form was out of date, so nothing was changed."


def seen(*items: Item | None) -> str:
    """The value of a form's field `seen`."""
    return " ".join(f"{item.id}={etag_of(item)}" for item in items if item)


def as_seen(request: ExplorerRequest, *ids: str) -> Library:
    """The library, for one write that needs all that the form saw to be unchanged. That must include these."""
    library = request.writable_library
    marks = dict(pair.partition("=")[::2] for pair in request.field("seen").split()[:10])
    if not marks.keys() >= set(ids):
        raise InvalidInput(OUT_OF_DATE, code="stale")
    return library.expecting(marks)


def refusal_status(error: MemportError) -> int:
    return 409 if error.code == "stale" else status_of(error)
