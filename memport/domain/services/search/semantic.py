"""`mode: "semantic"`: a search by the exact cosine of the main text, with no other rule."""

import math

import numpy as np

from memport.domain.services.library.library import Library
from memport.domain.services.search import nearest, scoping, searching, stored_vectors, top_rows
from memport.domain.services.search.hits import Found, Hit
from memport.domain.services.search.scoping import Scope
from memport.ports import Filter, Vector
from memport.ports.index import COSINE_ERROR


async def search(
    library: Library, kind: str, where: Filter, text: str, *, limit: int, offset: int, min_score: float | None
) -> Found:
    """Scores the nearest exactly, best first, until no other could be among the wanted."""
    ((embedded,), wanted) = await library.ports.embedder.embed_queries([text]), offset + limit
    vector, least = embedded.vector, -1 if min_score is None else min_score
    if await library.indexer.searchable([kind]) and await library.indexer.lacks_first_vectors([kind]):
        # Only words can find those.
        return await searching.search(
            {library: {kind: [where]}}, [text], limit=limit, offset=offset, min_score=min_score
        )
    order: list[tuple[float, str]] = []
    for scope in await scoping.scopes({library: {kind: [where]}}, library.ports.clock.now()):
        order = sorted(await _nearest(scope, vector, searching.POOL * math.ceil(wanted / searching.POOL)), reverse=True)
    order = [one for one in order if one[0] >= least - COSINE_ERROR]
    hits: list[Hit] = []
    while order and len(hits) < wanted:
        bar = order[: wanted - len(hits)][-1][0] - 2 * COSINE_ERROR
        ids = [record_id for cosine, record_id in order if cosine >= bar]
        for record, embedding in (await library.indexer.with_vectors(kind, ids)).values():
            if len(embedding.vectors) and (score := float(embedding.cosines(vector)[0])) >= least:
                hits.append(Hit(library.id, record, score))
        order = order[len(ids) :]
    return Found(sorted(hits, key=lambda hit: (-hit.score, hit.record.id))[offset:wanted])


async def _nearest(scope: Scope, vector: Vector, count: int) -> list[tuple[float, str]]:
    """Their approximate cosines, and ids."""
    segment = scope.segment
    if segment.has_vectors:
        rows, all_cosines = nearest.compared(segment, vector, scope.allowed.selection.mask(), count, exact=True)
        best = top_rows.top(segment, rows, all_cosines, count)
        cosines = all_cosines[np.searchsorted(rows, best)].astype(np.float64)
    else:
        best = segment.rows_of(await stored_vectors.nearest_ids(scope, vector, count))
        (by_passage,), sizes = await stored_vectors.passage_cosines(scope, best, [vector]), segment.sizes[best]
        cosines = by_passage[sizes.cumsum() - sizes].astype(np.float64)
    return list(zip(cosines.tolist(), segment.ids(best), strict=True))
