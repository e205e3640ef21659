"""Stands in for the cosines of records that are not embedded yet, or any embedded record would outrank them."""

import numpy as np
from attrs import evolve

from memport.domain.services.search import fusion
from memport.domain.services.search.pool import Pool
from memport.domain.services.search.probes import Probe
from memport.ports.models import CosineScale


def filled_in(pool: Pool, probe: Probe, scale: CosineScale) -> Pool:
    """A passage that holds all of the query's words counts as close as an answer, and one with none as unrelated."""
    if not (lacks := pool.estimated).any():
        return pool
    guessed = scale.unrelated + scale.span * fusion.word_shares(pool, probe.attainable)
    cosines = np.where(lacks, np.maximum(pool.cosines, guessed), pool.cosines)
    return evolve(
        pool,
        cosines=cosines,
        plain_cosines=np.where(lacks, np.maximum(pool.plain_cosines, guessed), pool.plain_cosines),
        # Beside passages with no vector, any would seem to stand out.
        other_cosines=np.where(lacks, cosines, pool.other_cosines),
    )
