"""The second stage: pools the best records by meaning, by words and by identifier, and their neighbours."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from memport.domain.services.search import nearest, statements, stored_vectors, top_rows
from memport.domain.services.search.pool import Numbers, Places, Pool
from memport.domain.services.search.probes import Probe
from memport.domain.services.search.scoping import Scope
from memport.domain.services.search.word_scores import Words
from memport.ports.index import Mask, Rows, Scores, Segment

# How many memories on either side, within an episode, count as a memory's context.
_CONTEXT_REACH = 2
# Where copies of a few texts fill a pool, this many times more rows are looked at.
_PAST_COPIES = 50
_NO_PAIRS = np.empty((0, 2), np.intp)


@frozen
class Reach:
    # How many to take by meaning, and again by words.
    count: int
    # Whether to keep copies of one text from filling the pool.
    distinct: bool


@frozen
class _Matches:
    """A scope's scores: by words for each passage, and the others for some rows."""

    words: Scores | None
    identifiers: Scores | None
    rare_words: dict[int, float]


async def retrieve(scopes: Sequence[Scope], probe: Probe, words: Words, reach: Reach) -> Pool:
    stored = {
        place: await stored_vectors.nearest_ids(scope, probe.vector, reach.count)
        for place, scope in enumerate(scopes)
        if not scope.segment.has_vectors
    }
    words = words.refreshed()
    by_words, by_identifiers = words.scores(probe.terms), words.identifier_scores(probe.identifiers)
    matches = list(map(_Matches, by_words, by_identifiers, words.sole_holders(probe.rare_terms)))
    # No await comes between the scores and their use, so the rows still match them.
    pools = [_pool(at, scope, probe, matches[at], reach, stored.get(at, ())) for at, scope in enumerate(scopes)]
    for place in stored:
        pool, vectors = pools[place], (probe.vector, probe.plain_vector)
        by_passage = await stored_vectors.passage_cosines(scopes[place], pool.rows, vectors)
        pools[place] = evolve(pool, **_meanings(*by_passage, sizes=pool.passages))
    return Pool.joined(pools)


def _pool(place: int, scope: Scope, probe: Probe, matches: _Matches, reach: Reach, nearest_ids: Sequence[str]) -> Pool:
    segment, allowed = scope.segment, scope.allowed.selection.mask()
    timely = scope.timely.selection.mask() if scope.timely else None
    named = scope.named.mask() if scope.named else None
    picked = [np.array([row for row in matches.rare_words if allowed[row]], np.intp)]
    picked += [] if named is None else [np.flatnonzero(named)]
    picked += [segment.rows_of(nearest_ids)] if nearest_ids else []
    for mask in [allowed] if timely is None else [allowed, timely]:
        for part in _apart(mask, segment.conversations):
            picked += [_top(segment, way, reach) for way in _ways(segment, part, probe, matches)]
    rows, neighbours = _with_neighbours(segment, np.unique(np.concatenate(picked)), allowed)
    zeros, none = np.zeros(len(rows)), np.zeros(len(rows), np.bool_)
    sizes = segment.sizes[rows]
    by_passage = [
        segment.passage_cosines(vector, rows) if segment.has_vectors else np.zeros(sizes.sum(), np.float32)
        for vector in (probe.vector, probe.plain_vector)
    ]
    rare = matches.rare_words
    return Pool(
        scopes=np.full(len(rows), place),
        rows=rows,
        ids=segment.id_bytes[rows],
        **_meanings(*by_passage, sizes=sizes),
        estimated=segment.lacking_sizes[rows] > 0,
        words=_best_words(segment, matches, rows),
        identifiers=zeros if matches.identifiers is None else matches.identifiers[rows].astype(np.float64),
        rare_words=np.array([rare.get(row, 0.0) for row in rows.tolist()]) if rare else zeros,
        timely=none if timely is None else timely[rows],
        passages=sizes,
        cue_passages=segment.cue_sizes[rows],
        fingerprints=segment.fingerprints[rows],
        named=none if named is None else named[rows],
        statements=statements.among(scope, rows),
        bare_names=segment.bare_names[rows],
        conversations=segment.conversations[rows],
        neighbours=neighbours,
    )


def _meanings(focused: Scores, plain: Scores, *, sizes: NDArray[np.int32]) -> dict[str, Any]:
    """Those columns of a pool, from the cosines of each passage."""
    best = others = focused.astype(np.float64)
    if len(best) > len(sizes):
        starts = sizes.cumsum() - sizes
        best, plain = np.maximum.reduceat(others, starts), np.maximum.reduceat(plain, starts)
        others = (np.add.reduceat(others, starts) - best) / np.maximum(sizes - 1, 1)
    return {"cosines": best, "plain_cosines": plain.astype(np.float64), "other_cosines": others}


def _apart(allowed: Mask, conversations: Mask) -> list[Mask]:
    """Conversations get a pool of their own, or their number would keep saved episodes out."""
    return [allowed & ~conversations, allowed & conversations] if conversations.any() else [allowed]


# Gives ascending rows, among which are the best so many, and their scores.
_Way = Callable[[int], tuple[Rows, Scores | Numbers]]


def _ways(segment: Segment, allowed: Mask, probe: Probe, matches: _Matches) -> list[_Way]:
    ways: list[_Way] = []
    if segment.has_vectors:
        ways.append(partial(nearest.compared, segment, probe.vector, nearest.embedded(segment, allowed)))
    if matches.words is not None:
        ways.append(partial(top_rows.reaching, segment, matches.words, allowed))
    if (identifiers := matches.identifiers) is not None:
        holders = np.flatnonzero((identifiers > 0) & allowed)
        # Words only break ties among them.
        scores = identifiers[holders] + _best_words(segment, matches, holders) / 1_000
        ways.append(lambda _: (holders, scores))
    return ways


def _top(segment: Segment, way: _Way, reach: Reach) -> Rows:
    count = reach.count
    best = top_rows.top(segment, *way(count), count)
    if reach.distinct and len(best) == count and len(set(segment.fingerprints[best].tolist())) < count // 2:
        rows, scores = way(_PAST_COPIES * count)
        first = top_rows.first_copies(segment, rows)
        return top_rows.top(segment, rows[first], scores[first], count)
    return best


def _best_words(segment: Segment, matches: _Matches, rows: Rows) -> Numbers:
    if matches.words is None:
        return np.zeros(len(rows))
    passages = segment.passages_of(rows)
    return top_rows.best_by_row(segment, passages, matches.words[passages])[1].astype(np.float64)


def _with_neighbours(segment: Segment, rows: Rows, allowed: Mask) -> tuple[Rows, Places]:
    """Those rows and their neighbours, and the pairs of neighbours among all these."""
    if not (found := segment.neighbours(rows, _CONTEXT_REACH)):
        return rows, _NO_PAIRS
    near = np.array([row for before, after in found.values() for row in before + after], np.intp)
    rows = np.union1d(rows, near[allowed[near]])
    places = {row: place for place, row in enumerate(rows.tolist())}
    pairs = [
        (places[row], places[other])
        for row, (before, after) in segment.neighbours(rows, _CONTEXT_REACH).items()
        # A turn settles what the turns before it brought up, often without naming it again.
        for other in (before if segment.conversations[row] else before + after)
        if other in places
    ]
    return rows, np.array(pairs, np.intp).reshape(-1, 2)
