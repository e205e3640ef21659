"""The language models behind search. Both wait for their model, or raise `Unavailable` saying why."""

from collections.abc import Sequence
from typing import Protocol

from attrs import frozen

from memport.domain.model.embedding import Vector


@frozen
class ModelId:
    name: str
    width: int


@frozen
class EmbeddedQuery:
    vector: Vector
    # Each token's word and vector, if `vector` is the mean of those. Ranking then weights them by rarity.
    tokens: Sequence[tuple[str, Vector]] = ()


class Model(Protocol):
    @property
    def is_ready(self) -> bool:
        """Whether a call would be answered without waiting for the model to load."""

    def start_loading(self) -> None:
        """Load it in the background, unless that is done or under way. A load that failed is tried again."""


class Embedder(Model, Protocol):
    async def model(self) -> ModelId: ...

    async def embed_query(self, text: str) -> EmbeddedQuery: ...

    async def embed_passages(self, texts: Sequence[str]) -> Vector:
        """One row per text. Long work must not hold up queries."""


class Reranker(Model, Protocol):
    async def relevance(self, query: str, texts: Sequence[str]) -> list[float]:
        """One number per text, higher for a better answer to the query."""
