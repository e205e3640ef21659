"""Fuses meaning, words, identifiers, context and time into one order.

Relevance is counted in `CosineScale.closeness`, so that the weights suit any model. docs/benchmarks.md says what they
were chosen on.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from attrs import define

from memport.domain.services.search.candidates import Candidate
from memport.ports import Vector
from memport.ports.models import CosineScale, EmbeddedQuery

# A long record has more chances of a close passage, and gives back this share of what chance brings. Not all of it,
# since its passages are not independent.
CHANCE_SHARE = 0.7
# The worth of a word that one record holds. It grows with the closeness of the hundredth record: where many are
# about as close, words must tell them apart, and where few are, a shared word is mostly chance.
WORD_WEIGHT, CROWDED_WORD_WEIGHT, CROWD = 0.1, 0.7, 100
# For holding all of the query's words. It falls off fast with each one that is missing.
ALL_WORDS_WEIGHT = 0.3
# The words of a query with more than this many rare ones share their worth.
MOST_WORDS = 8
# In multiples of the best match. An exact, rare identifier outweighs all else.
IDENTIFIER_WEIGHT = 2.0
# What a reranker's favourite gains over the one that it likes least.
RERANKER_WEIGHT = 2.0
CONTEXT_WEIGHT = 0.8
# A neighbour lends only what it has above this share of the best match.
GOOD_MATCH = 0.5
# A record of the period asked about gains this much, and this share of what it has.
PERIOD_BONUS, PERIOD_WEIGHT = 0.9, 0.4
# A name alone is close to any question that holds it, and answers none.
BARE_NAME_SHARE = 0.5
# Conversations are many, and repeat what was saved. The best keeps this share, the next its square, down to the least.
CONVERSATION_SHARE, LEAST_CONVERSATION_SHARE = 0.75, 0.4
# The plain vector's share in a query with no common word, and the share of records holding one at which it is gone.
PLAIN_SHARE, COMMON = 0.7, 1 / 3


@define
class Ranked:
    candidate: Candidate
    relevance: float


def focused(query: EmbeddedQuery, idfs: Mapping[str, float], commonest: float) -> Vector:
    """The query's vector with each word weighted by its IDF: a name that most records hold tells none apart."""
    weighted = [vector * np.float32(idfs[word]) for word, vector in query.tokens if idfs[word]]
    if not weighted:
        return query.vector
    plain = np.float32(PLAIN_SHARE * max(0.0, 1 - commonest / COMMON))
    return (1 - plain) * _unit(np.add.reduce(weighted)) + plain * _unit(query.vector)


def _unit(vector: Vector) -> Vector:
    return vector / np.float32(max(math.sqrt(math.fsum((vector * vector).tolist())), 1e-30))


def by_meaning(candidates: Sequence[Candidate]) -> list[Ranked]:
    return in_order([Ranked(candidate, candidate.cosine) for candidate in candidates])


def fuse(candidates: Sequence[Candidate], scale: CosineScale, attainable: float) -> list[Ranked]:
    """In the order given. `attainable` is the sum of the IDFs of the query's words."""
    if not candidates:
        return []
    meanings = scale.closeness(np.array([one.cosine for one in candidates]))
    for place, one in enumerate(candidates):
        if one.passages > 1:
            # No lower than an unrelated text, or holding the query's very words could not make up for it.
            meanings[place] = max(meanings[place] - CHANCE_SHARE * scale.by_chance(one.passages), 0)
    saved = meanings[[not one.is_conversation for one in candidates]]
    crowd = min(max(np.partition(saved, -CROWD)[-CROWD], 0), 1) if len(saved) >= CROWD else 0
    words = np.array([one.words for one in candidates])
    owns = meanings + (WORD_WEIGHT + CROWDED_WORD_WEIGHT * crowd) * words * MOST_WORDS / max(attainable, MOST_WORDS)
    shares = np.minimum(words / (attainable or 1), 1)
    owns += ALL_WORDS_WEIGHT * shares * shares * shares + RERANKER_WEIGHT * np.array([one.judged for one in candidates])
    own = dict(zip(((one.library_id, one.id) for one in candidates), owns.tolist(), strict=True))
    best, ranked = max(own.values()), []
    for one, relevance in zip(candidates, own.values(), strict=True):
        if one.neighbours:
            context = max(own.get((one.library_id, near), 0.0) for near in one.neighbours)
            relevance += CONTEXT_WEIGHT * max(0.0, context - GOOD_MATCH * max(best, 0.0))
        if one.identifiers:
            relevance += IDENTIFIER_WEIGHT * max(best, 1.0) * one.identifiers
        if one.timeliness:
            relevance += one.timeliness * (PERIOD_BONUS + PERIOD_WEIGHT * max(relevance, 0.0))
        ranked.append(Ranked(one, BARE_NAME_SHARE * relevance if one.is_bare_name and relevance > 0 else relevance))
    return ranked


def without_copies(ranked: Sequence[Ranked]) -> list[Ranked]:
    """Keeps the best of each text, and among equals the first."""
    kept: dict[int, Ranked] = {}
    for one in ranked:
        other = kept.setdefault(one.candidate.fingerprint, one)
        if (one.candidate.is_named, one.relevance) > (other.candidate.is_named, other.relevance):
            kept[one.candidate.fingerprint] = one
    return list(kept.values())


def in_order(ranked: Sequence[Ranked]) -> list[Ranked]:
    return sorted(ranked, key=lambda one: (-one.relevance, one.candidate.id, one.candidate.library_id))


def saved_first(order: list[Ranked]) -> list[Ranked]:
    """Keeps conversations from crowding out what someone chose to save. Their order among themselves stays."""
    conversations = [one for one in order if one.candidate.is_conversation and one.relevance > 0]
    share = 1.0
    for one in conversations:
        share = max(share * CONVERSATION_SHARE, LEAST_CONVERSATION_SHARE)
        one.relevance *= share
    return in_order(order) if conversations else order


def named_first(ranked: Sequence[Ranked]) -> list[Ranked]:
    return sorted(ranked, key=lambda one: not one.candidate.is_named)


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


def note_second_opinion(candidates: Sequence[Candidate], scores: Sequence[float]) -> None:
    """A reranker sees neither context, identifiers nor dates, so its scores join ours in another `fuse`."""
    lowest = min(scores, default=0.0)
    spread = max(scores, default=0.0) - lowest or 1.0
    for one, score in zip(candidates, scores, strict=True):
        one.judged = (score - lowest) / spread


def interleaved(orders: Sequence[tuple[Sequence[Ranked], float]]) -> list[Ranked]:
    """Several orders as one. A record's place in each counts for that order's weight, divided by the place."""
    if len(orders) == 1:
        return list(orders[0][0])
    turns = [(place / weight, one) for order, weight in orders for place, one in enumerate(order, 1)]
    merged: dict[tuple[str, str], Ranked] = {}
    for _, one in sorted(turns, key=lambda turn: turn[0]):
        merged.setdefault((one.candidate.library_id, one.candidate.id), one)
    return list(merged.values())
