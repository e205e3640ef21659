"""Has the daemon back up its store, unasked."""

import asyncio
import logging

from memport.adapters.system.logs import crashed
from memport.bootstrap import Memport
from memport.domain.model.errors import MemportError
from memport.domain.services.recovery import daily

log = logging.getLogger("memport")

# The first calls after a start come first.
_FIRST_SECONDS = 10
# Looking often, by the wall clock, also suits a laptop that sleeps.
_SECONDS_BETWEEN_LOOKS = 60
_SECONDS_AFTER_FAILURE = 900


async def keep_backing_up(memport: Memport) -> None:
    seconds_between = memport.settings.hours_between_backups * 3_600
    if not seconds_between:
        return
    pause: float = _FIRST_SECONDS
    while True:
        await asyncio.sleep(min(pause, seconds_between))
        pause = _SECONDS_AFTER_FAILURE
        try:
            if await daily.back_up_if_due(memport.libraries, memport.backups, seconds_between):
                log.info("Backed up to %s", memport.backups.daily)
            pause = _SECONDS_BETWEEN_LOOKS
            memport.failures.pop("backup", None)
        except MemportError as error:
            log.error("The daily backup was not made, and earlier ones are kept: %s", error)
            memport.failures["backup"] = str(error)
        except Exception as error:
            memport.failures["backup"] = str(crashed(error))
