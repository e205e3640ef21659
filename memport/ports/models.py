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
    # Where that is the mean of its tokens' vectors: each of those, with the word that the token is part of.
    tokens: Sequence[tuple[str, Vector]] = ()


class Embedder(Protocol):
    async def model(self) -> ModelId: ...

    async def embed_query(self, text: str) -> EmbeddedQuery: ...

    async def embed_passages(self, texts: Sequence[str]) -> Vector:
        """One row per text. Long work must not hold up queries."""


class Reranker(Protocol):
    async def relevance(self, query: str, texts: Sequence[str]) -> list[float]:
        """One number per text, higher for a better answer to the query."""
