"""Time zones: by name, and the machine's own."""

import logging
import time
import warnings
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from memport.domain.model.errors import quoted

log = logging.getLogger("memport")


def zone_name(text: str) -> str:
    """The IANA name, in its proper case. Raises ValueError."""
    try:
        return ZoneInfo(text).key
    except (LookupError, ValueError, OSError):
        for name in available_timezones():
            if name.lower() == text.lower():
                return name
    raise ValueError(f"must be an IANA time zone such as Europe/Paris or UTC, not {quoted(text)}")


def zone(name: str | None) -> tzinfo:
    return ZoneInfo(name) if name else _machine_zone()


def _machine_zone() -> tzinfo:
    import tzlocal

    try:
        # It warns in a container that has no zone, and rightly takes UTC.
        with warnings.catch_warnings(action="ignore"):
            return tzlocal.get_localzone()
    except (LookupError, ValueError, OSError):
        # As with TZ=CET-1CEST, which only the C library reads.
        fixed = timezone(timedelta(seconds=time.localtime().tm_gmtoff))
        log.info("The machine's time zone has no IANA name, so time words follow %s. Set MEM_PORT_TIMEZONE.", fixed)
        return fixed
