"""Runs a model in lanes, so that a query never waits behind a long text, and neither behind an import."""

import asyncio
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

import numpy as np

from memport.adapters.models import calibration
from memport.adapters.models.loading import LazyModel
from memport.ports import Vector
from memport.ports.models import CosineScale, EmbeddedQuery, ModelId

T = TypeVar("T")

_QUICK_TEXTS = 4
_SLOW_STEP = 16
# A step in the background is about one long passage, which is the most that shares the cores with a call.
_BACKGROUND_CHARS = 1_000


class Encoder(Protocol):
    id: ModelId

    def encode(self, texts: Sequence[str]) -> Vector: ...

    def encode_query(self, text: str) -> EmbeddedQuery: ...

    def encode_queries(self, texts: Sequence[str]) -> list[EmbeddedQuery]: ...


class ThreadedEmbedder(LazyModel[Encoder]):
    def __init__(self, name: str, load: Callable[[], Encoder], patience_seconds: float | None) -> None:
        def load_and_measure() -> Encoder:
            encoder = load()
            self._scale = calibration.measure(encoder.encode_query, encoder.encode)
            return encoder

        super().__init__(name, load_and_measure, patience_seconds)
        self._quick = ThreadPoolExecutor(1, "embed-quick")
        self._slow = ThreadPoolExecutor(1, "embed-slow")
        self._background = ThreadPoolExecutor(1, "embed-background")
        self._for_calls: set[asyncio.Future[Any]] = set()

    async def model(self) -> ModelId:
        return (await self._loaded()).id

    async def scale(self) -> CosineScale:
        await self._loaded()
        return self._scale

    async def embed_queries(self, texts: Sequence[str]) -> list[EmbeddedQuery]:
        return await self._in_lane(self._quick, (await self._loaded()).encode_queries, texts)

    async def embed_passages(self, texts: Sequence[str], *, in_background: bool = False) -> Vector:
        model = await self._loaded()
        if len(texts) <= _QUICK_TEXTS and not in_background:
            return await self._in_lane(self._quick, model.encode, texts)
        # In order of length, so that a step's texts can share a batch. Callers take turns step by step.
        order = sorted(range(len(texts)), key=lambda position: len(texts[position]))
        lane, most_chars = (self._background, _BACKGROUND_CHARS) if in_background else (self._slow, math.inf)
        vectors = [
            await self._in_lane(lane, model.encode, step) for step in _steps([texts[at] for at in order], most_chars)
        ]
        return np.concatenate(vectors)[np.argsort(order)]

    async def _in_lane(self, lane: ThreadPoolExecutor, encode: Callable[[Sequence[str]], T], texts: Sequence[str]) -> T:
        if lane is self._background and self._for_calls:
            # Only for those that run now, so that steady calls cannot starve it.
            await asyncio.wait(self._for_calls.copy())
        running = asyncio.get_running_loop().run_in_executor(lane, encode, texts)
        if lane is not self._background:
            self._for_calls.add(running)
            running.add_done_callback(self._for_calls.discard)
        return await running


def _steps(texts: Sequence[str], most_chars: float) -> Iterator[list[str]]:
    step: list[str] = []
    for text in texts:
        if step and (len(step) == _SLOW_STEP or sum(map(len, [*step, text])) > most_chars):
            yield step
            step = []
        step.append(text)
    yield step
