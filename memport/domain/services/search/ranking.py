"""Fuses meaning, words, identifiers and context into one order."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import define

from memport.domain.services.search.candidates import Candidate
from memport.ports import Vector
from memport.ports.models import EmbeddedQuery

MEANING_WEIGHT = 0.6
# An exact, rare identifier outweighs meaning, words and context together.
IDENTIFIER_WEIGHT = 2.0
# The best cosine earns full credit only if it stands out by this share of the room above the worst.
# Otherwise, in a small library, noise would be stretched until it beat a matching word.
LEAST_SPREAD = 0.5
CONTEXT_WEIGHT = 0.5
# A neighbour lends only what it has above this share of the best match.
GOOD_MATCH = 0.3
# A name alone is close to any question that holds it, and answers none.
BARE_NAME_SHARE = 0.5
RERANKER_WEIGHT = 1.0


@define
class Ranked:
    candidate: Candidate
    relevance: float
    # How much relevance a unit of cosine is worth.
    slope: float


def focused(query: EmbeddedQuery, rarities: Mapping[str, float]) -> Vector:
    """The query's vector with each word weighted by its rarity: a name that most records hold tells none apart."""
    weighted = [vector * np.float32(rarities[word]) for word, vector in query.tokens if rarities[word]]
    return np.add.reduce(weighted) if weighted else query.vector


def by_meaning(candidates: Sequence[Candidate]) -> list[Ranked]:
    return in_order([Ranked(candidate, candidate.cosine, 1.0) for candidate in candidates])


def fuse(candidates: Sequence[Candidate]) -> list[Ranked]:
    if not candidates:
        return []
    lowest = min(candidate.cosine for candidate in candidates)
    spread = max(max(candidate.cosine for candidate in candidates) - lowest, LEAST_SPREAD * (1 - lowest), 1e-3)
    slope = MEANING_WEIGHT / spread
    word_slope = (1 - MEANING_WEIGHT) / (max(candidate.words for candidate in candidates) or 1)
    own = {(one.library_id, one.id): slope * (one.cosine - lowest) + word_slope * one.words for one in candidates}
    good = GOOD_MATCH * max(own.values())
    ranked = []
    for one in candidates:
        relevance = own[one.library_id, one.id] + IDENTIFIER_WEIGHT * one.identifiers
        if one.neighbours:
            context = max(own.get((one.library_id, near), 0.0) for near in one.neighbours)
            relevance += CONTEXT_WEIGHT * max(0.0, context - good)
        share = BARE_NAME_SHARE if one.is_bare_name else 1.0
        ranked.append(Ranked(one, share * relevance, share * slope))
    return in_order(ranked)


def in_order(ranked: Sequence[Ranked]) -> list[Ranked]:
    return sorted(ranked, key=lambda one: (-one.relevance, one.candidate.id, one.candidate.library_id))


def successors_first(ranked: Sequence[Ranked]) -> list[Ranked]:
    """Moves an ADR above those that it superseded, if it matches too: by a word, or half as well."""
    order = list(ranked)
    # The newest of a chain moves last, and so ends on top.
    for newer in sorted(
        (one for one in ranked if one.candidate.predecessors), key=lambda one: len(one.candidate.predecessors)
    ):
        place = next(place for place, one in enumerate(order) if one is newer)
        for earlier, older in enumerate(order[:place]):
            if (
                older.candidate.id in newer.candidate.predecessors
                and older.candidate.library_id == newer.candidate.library_id
                and (newer.candidate.words > 0 or newer.relevance >= older.relevance / 2)
            ):
                order.insert(earlier, order.pop(place))
                break
    return order


def with_second_opinion(ranked: Sequence[Ranked], judged: Sequence[float]) -> list[Ranked]:
    """Adds a reranker's scores, scaled from 0 to 1, to ours. It sees neither context nor identifiers."""
    lowest = min(judged, default=0.0)
    spread = max(judged, default=0.0) - lowest or 1.0
    for one, score in zip(ranked, judged, strict=True):
        one.relevance += RERANKER_WEIGHT * (score - lowest) / spread
    return in_order(ranked)
