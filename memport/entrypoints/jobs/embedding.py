"""Takes up the embedding that a restart, a crash or a command has left unfinished."""

import asyncio
import logging

from memport.bootstrap import Memport
from memport.domain.model.errors import MemportError

log = logging.getLogger("memport")

_SECONDS_BETWEEN_LOOKS = 30


async def keep_embedding(memport: Memport) -> None:
    while True:
        await finish_embedding(memport)
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)


async def finish_embedding(memport: Memport) -> None:
    for library_id in () if memport.damage else memport.ports.index.unfinished():
        try:
            if count := await memport.libraries.open(library_id).indexer.reindex():
                log.info("Embedded %d records of library %r", count, library_id)
        except MemportError as error:
            memport.failures["embedding"] = str(error)
        else:
            memport.failures.pop("embedding", None)
