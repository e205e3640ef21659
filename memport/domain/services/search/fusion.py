"""The third stage: fuses meaning, words, identifiers, context and time into one relevance."""

from functools import cache

import numpy as np

from memport.domain.services.search.pool import Numbers, Pool
from memport.domain.services.search.probes import Probe
from memport.domain.services.search.weights import Weights
from memport.ports.models import CosineScale


def fuse(pool: Pool, probe: Probe, scale: CosineScale, weights: Weights, judged: Numbers | float = 0) -> Numbers:
    """`judged` is a reranker's opinion, from 0 to 1. It sees neither context nor dates, so it joins in before those."""
    trust = 1 - weights.unread * probe.unread
    relevance = trust * meaning(pool, scale, weights) + _words(pool, probe, weights) + weights.reranker * judged
    best = relevance.max(initial=0)
    if len(pool.neighbours):
        context = np.zeros(len(pool))
        np.maximum.at(context, pool.neighbours[:, 0], relevance[pool.neighbours[:, 1]] - best / 2)
        relevance += weights.context * context
    relevance += max(best, 1) * np.maximum(weights.identifier * pool.identifiers, weights.rare_word * pool.rare_words)
    relevance += weights.period * pool.timely
    relevance[pool.bare_names & (relevance > 0)] *= weights.bare_name
    # A question about a time is what an episode answers.
    return relevance - weights.narrative * (~pool.statements & ~pool.timely)


def meaning(pool: Pool, scale: CosineScale, weights: Weights) -> Numbers:
    closeness = scale.closeness(pool.cosines)
    if not (several := pool.passages > 1).any():
        return closeness
    chance = _by_chance(scale).take(pool.passages, mode="clip")
    # A fact on another subject than the text around it is blurred by that text, but stands out from the rest.
    standing_out = closeness - scale.closeness(pool.other_cosines) - weights.aside * chance
    gain = np.maximum(standing_out, 0) * (pool.passages - pool.cue_passages > 2) * ~pool.conversations
    # No lower than an unrelated text, or holding the query's very words could not make up for it.
    return np.where(several, np.maximum(closeness + gain - weights.chance * chance, 0), closeness)


@cache
def _by_chance(scale: CosineScale) -> Numbers:
    """For each number of passages. Past the last, it hardly grows."""
    return np.array(list(map(scale.by_chance, range(1_000))))


def word_shares(pool: Pool, attainable: float) -> Numbers:
    """From 0 to 1: how much of the query's words each holds."""
    return np.minimum(pool.words / (attainable or 1), 1)


def _words(pool: Pool, probe: Probe, weights: Weights) -> Numbers:
    worth = weights.word * weights.most_words / max(probe.attainable, weights.most_words)
    # A day's turns repeat each other's words, so there words tell no more than they do anywhere.
    shares, saved = word_shares(pool, probe.attainable), ~pool.conversations
    crowd = 1 + weights.crowded_words * probe.crowding * probe.crowding * saved
    # One word in common is chance.
    buried = saved * (pool.passages - pool.cue_passages > 1) * np.clip(pool.words - 1, 0, 1) * shares
    return crowd * worth * pool.words + (crowd * weights.all_words + weights.buried_words * buried) * shares * shares
