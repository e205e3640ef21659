"""The real tools over a driver, with a fixed clock, seeded ids and, unless given one, a fake embedder."""

import hashlib
import itertools
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

import numpy as np
from attrs import evolve

from memport.adapters.system.clock import RandomIds
from memport.adapters.system.logs import CRASHED
from memport.bootstrap import assemble
from memport.config.settings import Settings
from memport.domain.model import times
from memport.entrypoints.commands.base.call import Call, Caller
from memport.entrypoints.mcp.tools import answer
from memport.ports.models import CosineScale, EmbeddedQuery, ModelId


class TickingClock:
    """It advances a second and a nanosecond with every reading."""

    def __init__(self):
        self._ticks = itertools.count(times.to_nanoseconds(times.parse("2026-12-20")), 10**9 + 1)

    def now(self):
        return times.from_nanoseconds(next(self._ticks))


class WordHashes:
    """Stands in for a model, whose last bits differ between processors and so cannot be in a shipped file."""

    is_ready = True

    def start_loading(self):
        pass

    async def model(self):
        return ModelId("word-hashes", 16)

    async def scale(self):
        return CosineScale(unrelated=0.2, answering=0.7, unrelated_statements=0.2, deviation=0.08)

    async def embed_query(self, text):
        words = ["", *text.lower().split()]
        digests = (hashlib.md5(word.encode(), usedforsecurity=False).digest() for word in words)
        vectors = [np.frombuffer(digest, np.int8).astype(np.float32) for digest in digests]
        return EmbeddedQuery(sum(vectors), list(zip(words, vectors, strict=True)))

    async def embed_queries(self, texts):
        return [await self.embed_query(text) for text in texts]

    async def embed_passages(self, texts, *, in_background=False):
        return np.array([(await self.embed_query(text)).vector for text in texts])


class Harness:
    def __init__(self, memport):
        self.memport = memport

    async def call(self, tool, arguments, library="main", **caller):
        reply = await answer(Call(self.memport, Caller(library_id=library, **caller)), tool, arguments)
        assert reply.text != CRASHED, f"{tool} crashed on {arguments!r}"
        return reply


@asynccontextmanager
async def open_harness(engine, embedder=None, *, seed=1, wiring=None, **settings):
    """Its data directory is relative, so that paths in replies are the same everywhere.

    `wiring` holds further arguments of `assemble`.
    """
    settings = evolve(Settings.defaults(), **{"data_dir": Path("data")} | settings)
    async with engine.provider() as provider:
        memport = assemble(
            settings, provider, embedder or WordHashes(), clock=TickingClock(), ids=RandomIds(seed), **wiring or {}
        )
        async with aclosing(memport.libraries):
            yield Harness(memport)
