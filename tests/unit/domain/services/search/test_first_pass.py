"""The short cuts of a large library, forced on a small one."""

import random
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks import corpus
from contract_tests.harness import WordHashes, open_harness
from memport.adapters.index.segment import ArraySegment
from memport.domain.services.search import nearest, top_rows
from memport.ports.models import EmbeddedQuery, ModelId
from tests.support.tools import Tools, bundle_of

pytestmark = pytest.mark.anyio

MIXING = np.random.default_rng(0).standard_normal((16, 200), np.float32)


class Wide(WordHashes):
    async def model(self):
        return ModelId("wide", 200)

    async def embed_query(self, text):
        return EmbeddedQuery((await super().embed_query(text)).vector @ MIXING)


@pytest.mark.parametrize("seed", range(40))
def test_sampling_picks_the_rows_that_a_full_sort_would(seed, monkeypatch):
    monkeypatch.setattr(top_rows, "_SAMPLE", 16)
    chance = np.random.default_rng(seed)
    sizes = chance.choice([1, 1, 1, 40] if seed % 2 else [1], 300)
    owners = np.repeat(np.arange(300), sizes)
    values = chance.integers(0, chance.choice([3, 1000]), len(owners)) * (chance.random(len(owners)) < chance.random())
    allowed, count = chance.random(300) < chance.choice([0, 0.05, 1]), int(chance.choice([1, 10, 400]))
    best = {row: values[owners == row].max() for row in np.flatnonzero(allowed)}
    bar = max(1, min(sorted(best.values())[-count:], default=0))
    rows, found = top_rows.reaching(SimpleNamespace(size=300, owners=owners), values, allowed, count)
    assert list(zip(rows, found, strict=True)) == [(row, value) for row, value in best.items() if value >= bar]


async def test_the_first_pass_keeps_the_best_whatever_the_order_of_rows(engine, monkeypatch):
    texts, passes, agreements = corpus.sentences(800), [], ArraySegment.agreements
    monkeypatch.setattr(ArraySegment, "agreements", lambda *given: passes.append(1) or agreements(*given))

    async def answers(tools, **options):
        found = [await tools("search_memory", query=query, **options) for query in corpus.questions(10)]
        return [[row["content"] for row in rows] for rows in found]

    async with open_harness(engine, Wide()) as opened:
        one, other = Tools(opened, "one"), Tools(opened, "other")
        for tools, order in ((one, texts), (other, random.Random(1).sample(texts, len(texts)))):
            memories = [{"ref": text, "content": text, "createdAt": "2026-01-01"} for text in order]
            await tools("import_library", bundle=bundle_of(memories))
        full, semantic = await answers(one), await answers(one, mode="semantic")
        monkeypatch.setattr(nearest, "_FULL_SCAN_PASSAGES", 100)
        assert (await answers(one, mode="semantic"), passes) == (semantic, [])
        assert await answers(one) == await answers(other) == full
        assert len(passes) == 20
