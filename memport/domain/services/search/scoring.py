"""Word scores over several segments as if they were one collection, and picking the best rows."""

import math
from collections.abc import Sequence

import numpy as np

from memport.ports.index import Identifier, Rows, Scores, Segment

_SATURATION = 1.2
# Lower than BM25's usual 0.75: a longer memory mostly says more, rather than the same at length.
_LENGTH_PENALTY = 0.3
# What holding an identifier inside a longer one is worth, against holding it alone.
_PIECE_WORTH = 0.5


def _rarity(holders: int, total: int) -> float:
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))


def rarest(segments: Sequence[Segment], terms: Sequence[str]) -> float:
    """The rarity of the term that the fewest live rows hold, or 0 if there are no terms."""
    holders = [sum(segment.document_frequency(term) for segment in segments) for term in terms]
    return _rarity(min(holders), sum(segment.live_count for segment in segments)) if terms else 0.0


def word_scores(segments: Sequence[Segment], terms: Sequence[str]) -> list[Scores]:
    """BM25 for every row. Its statistics count live rows only, so past deletions leave no trace."""
    total = sum(segment.live_count for segment in segments)
    mean_length = max(1, sum(segment.total_length for segment in segments)) / max(1, total)
    scores = [np.zeros(len(segment.ids), np.float32) for segment in segments]
    for term in terms:
        found = [segment.postings(term) for segment in segments]
        rarity = _rarity(sum(len(rows) for rows, _ in found), total)
        for segment, own, (rows, counts) in zip(segments, scores, found, strict=True):
            length = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY / mean_length * segment.lengths[rows]
            own[rows] += rarity * counts / (counts + _SATURATION * length)
    return scores


def identifier_scores(segments: Sequence[Segment], identifiers: Sequence[Identifier]) -> list[Scores]:
    """For every row, from 0 to 1, how much of the identifiers it holds. A common one counts for little."""
    total = sum(segment.live_count for segment in segments)
    scores = [np.zeros(len(segment.ids), np.float32) for segment in segments]
    attainable = 0.0
    for _, identifier in sorted({one.whole_term: one for one in identifiers}.items()):
        # What could be ordinary prose says much only in a short query.
        worth = len(identifiers) ** -2 if identifier.may_be_prose else 1.0
        alone = [segment.postings(identifier.whole_term)[0] for segment in segments]
        # A plain word inside a path is already matched as a word.
        piece = "" if identifier.is_plain_word and worth < 1 else identifier.piece_term
        inside = [segment.postings(piece)[0] for segment in segments]
        if holders := sum(map(len, alone)) or sum(map(len, inside)):
            weight = worth * (_rarity(holders, total) / _rarity(1, total)) ** 2
            attainable += weight
            for own, alone_rows, inside_rows in zip(scores, alone, inside, strict=True):
                own[np.setdiff1d(inside_rows, alone_rows, assume_unique=True)] += weight * _PIECE_WORTH
                own[alone_rows] += weight
    return [own / np.float32(max(1.0, attainable)) for own in scores]


def best_rows(segment: Segment, rows: Rows, own: Scores, count: int) -> list[int]:
    """The top `count` of the rows by their own scores, in no order. Ties at the cut are settled by content."""
    if len(rows) <= count:
        return list(rows.tolist())
    cut = np.partition(own, -count)[-count]
    above, tied = rows[own > cut], rows[own == cut]
    room = count - len(above)
    checksums = segment.checksums[tied]
    tied = tied[checksums <= np.partition(checksums, room - 1)[room - 1]]
    settled = sorted(tied.tolist(), key=lambda row: (segment.checksums[row], segment.ids[row]))
    return [*above.tolist(), *settled[:room]]
