"""Whether a load balancer should send calls here."""

import asyncio

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from memport.bootstrap import Memport
from memport.domain.model.errors import MemportError, Unavailable

_STORE_SECONDS = 5


class Readiness:
    def __init__(self, memport: Memport) -> None:
        self._memport = memport
        self._asking: asyncio.Task[bool] | None = None
        self.is_stopping = False

    async def probe(self, _: Request) -> Response:
        memport = self._memport
        if self.is_stopping:
            raise Unavailable("The daemon is stopping.")
        store_answers = await self._store_answers()
        if memport.damage:
            raise memport.damage.with_traceback(None)
        if not store_answers:
            raise Unavailable("The store does not answer.")
        # Nothing else would retry a failed download, since a load balancer sends no calls until this passes.
        for model in memport.models:
            model.start_loading()
        if not all(model.is_ready for model in memport.models):
            raise Unavailable("The model is not loaded yet.")
        return JSONResponse({"status": "ready"})

    async def _store_answers(self) -> bool:
        # Probes share one question, or they would use up the connections to a silent database. It is left to run out,
        # since a driver that is cancelled may wait for that database once more.
        if self._asking is None or self._asking.done():
            self._asking = asyncio.create_task(self._ask())
        answered, _ = await asyncio.wait([self._asking], timeout=_STORE_SECONDS)
        return any(task.result() for task in answered)

    async def _ask(self) -> bool:
        try:
            await self._memport.accounts.control.revision()
        except MemportError:
            return False
        return True
