"""Our errors as HTTP statuses."""

from memport.domain.model.errors import Forbidden, Misconfigured, NotFound, Unauthenticated, Unavailable
from memport.domain.services.accounts.freshness import Stale
from memport.domain.services.accounts.throttle import Throttled
from memport.entrypoints.web.guards import TooLarge

_STATUSES = {
    Throttled: 429,
    Stale: 409,
    TooLarge: 413,
    Unauthenticated: 401,
    Forbidden: 403,
    NotFound: 404,
    Unavailable: 503,
    Misconfigured: 503,
}


def status_of(error: Exception) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
