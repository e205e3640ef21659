"""The language models behind search. Both wait for their model, or raise `Unavailable` saying why."""

import math
from collections.abc import Sequence
from typing import Protocol, TypeVar

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from memport.domain.model.embedding import Vector

Cosine = TypeVar("Cosine", float, NDArray[np.float64])


@frozen
class ModelId:
    name: str
    width: int


@frozen
class EmbeddedQuery:
    vector: Vector
    # Each token's word and vector, if `vector` is the mean of those. Ranking then weights them by IDF.
    tokens: Sequence[tuple[str, Vector]] = ()


@frozen
class CosineScale:
    """A model's usual cosines, which let one threshold serve every model."""

    # Of a question to a text on another subject, and to its answer.
    unrelated: float
    answering: float
    # Of two statements on different subjects.
    unrelated_statements: float
    # The standard deviation of `unrelated`.
    deviation: float

    @property
    def span(self) -> float:
        return max(self.answering - self.unrelated, 0.01)

    def closeness(self, cosine: Cosine) -> Cosine:
        """A query's cosine to a text, as 0 if it is usual for unrelated ones and 1 if it is usual for an answer."""
        return (cosine - self.unrelated) / self.span

    def by_chance(self, count: int) -> float:
        """The closeness that the best of so many unrelated texts usually has."""
        return self.deviation / self.span * math.sqrt(2 * math.log(count)) if count > 1 else 0.0

    def likeness(self, cosine: Cosine) -> Cosine:
        """The cosine of two statements, as 0 if it is usual for unrelated ones and 1 if they are the same."""
        return (cosine - self.unrelated_statements) / max(1 - self.unrelated_statements, 0.01)


class Model(Protocol):
    @property
    def is_ready(self) -> bool:
        """Whether a call would be answered without waiting for the model to load."""

    def start_loading(self) -> None:
        """Load it in the background, unless that is done or under way. A load that failed is tried again."""


class Embedder(Model, Protocol):
    async def model(self) -> ModelId: ...

    async def scale(self) -> CosineScale: ...

    async def embed_queries(self, texts: Sequence[str]) -> list[EmbeddedQuery]: ...

    async def embed_passages(self, texts: Sequence[str], *, in_background: bool = False) -> Vector:
        """One row per text. Long work must not hold up queries, and work in the background no other at all."""


class Reranker(Model, Protocol):
    async def relevance(self, query: str, texts: Sequence[str]) -> list[float]:
        """One number per text, higher for a better answer to the query."""
