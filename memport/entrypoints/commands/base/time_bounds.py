"""The arguments `since` and `until`, which take a date or time words."""

from attrs import frozen

from memport.domain.model import times
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.time_words import periods
from memport.ports.dependencies import Ports


@frozen
class TimeBounds:
    since: str | None
    until: str | None
    # How time words were read.
    notes: list[str]


def time_bounds(ports: Ports, since: str | None, until: str | None = None) -> TimeBounds:
    notes: list[str] = []

    def bound(field: str, text: str | None) -> str | None:
        if text is None:
            return None
        try:
            return times.parse(text, end_of_day=field == "until")
        except ValueError:
            period = periods.read(text, ports.clock.now(), ports.zone)
        if period is None:
            raise InvalidInput(
                "must be a date such as 2026-12-14 or 2026-12-14T09:30:00Z, or words such as 'yesterday', "
                f"'last week', '3 days ago' or 'March 2026', not {quoted(text)}.",
                code="bad_argument",
                field=field,
            )
        notes.append(period.note)
        return period.until if field == "until" else period.since

    return TimeBounds(bound("since", since), bound("until", until), list(dict.fromkeys(notes)))
