"""Gives records their vectors, computing only those that are not known already."""

import asyncio
from collections.abc import Awaitable, Callable, Container, Iterable, Mapping, Sequence
from itertools import accumulate, takewhile

import numpy as np

from memport.domain.model.passages import passages, text_passages
from memport.domain.services.reading.tables import of_kind
from memport.ports import Embedding, LibraryStore, Record, Vector
from memport.ports.models import Embedder, ModelId
from memport.ports.progress import Progress, no_progress

# By passage text, for the current model.
KnownVectors = dict[str, Vector]
# Commits the vectors, by record id, that a function makes of the store. If a rival commits first, it is called again.
CommitVectors = Callable[[Callable[[LibraryStore], Awaitable[Mapping[str, Embedding]]]], Awaitable[None]]

# An engine must hold a transaction in memory. Words always commit at once; vectors past this many
# records follow in further commits, and are simply computed again if a crash cuts those short.
VECTORS_PER_COMMIT = 2_000
# In records, and in passages between two reports of progress.
_STEP, _REPORTED = 256, 64
# The model takes some ten seconds over this. A passage counts as no shorter and no longer than its time suggests.
_MUCH_CHARS, _LEAST_CHARS, _MOST_CHARS = 200_000, 100, 600
# A longer text takes the model long enough for whoever saves it to notice.
_LONG_CHARS = 4_000


def is_long(record: Record) -> bool:
    return len(record.main_text) + len(record.extra_text) > _LONG_CHARS


def rough_size(record: Record) -> int:
    """In passages, without the cost of cutting it."""
    return 1 + (len(record.main_text) + len(record.extra_text)) // _MOST_CHARS


def is_much(records: Iterable[Record], known: KnownVectors) -> bool:
    """Whether embedding them would keep an import waiting."""
    texts = (text for record in records for text in passages(record) if text not in known)
    sizes = (min(max(len(text), _LEAST_CHARS), _MOST_CHARS) for text in texts)
    return any(total > _MUCH_CHARS for total in accumulate(sizes))


def known_embeddings(model: ModelId, records: Iterable[Record], known: KnownVectors) -> list[tuple[str, Embedding]]:
    """As `embed_records`, but each only as far as its vectors are known."""
    return [
        (record.id, Embedding(model.name, _rows(list(takewhile(known.__contains__, passages(record))), known)))
        for record in records
        if record.main_text in known
    ]


async def embed_records(
    embedder: Embedder,
    records: Sequence[Record],
    known: KnownVectors,
    progress: Progress = no_progress,
    first_only: Container[str] = (),
) -> list[tuple[str, Embedding]]:
    """Each record's id and vectors. Passages in `known` are not embedded again, and new ones are added to it."""
    if not records:
        return []
    model = await embedder.model()
    embeddings = []
    for start in range(0, len(records), _STEP):
        texts = {
            one.id: [one.main_text] if one.id in first_only else passages(one) for one in records[start : start + _STEP]
        }
        new = list(dict.fromkeys(text for own in texts.values() for text in own if text not in known))
        for at in range(0, len(new), _REPORTED):
            progress("Embedding", start + len(texts) * at // len(new), len(records))
            known.update(zip(step := new[at : at + _REPORTED], await embedder.embed_passages(step), strict=True))
        if new:
            progress("Embedding", start + len(texts), len(records))
        embeddings += [(key, Embedding(model.name, _rows(own, known))) for key, own in texts.items()]
        await asyncio.sleep(0)
    return embeddings


def _rows(texts: list[str], known: KnownVectors) -> Vector:
    return known[texts[0]][np.newaxis] if len(texts) == 1 else np.stack([known[text] for text in texts])


async def reusable_vectors(
    embedder: Embedder, records: Iterable[Record], embeddings: Mapping[str, Embedding]
) -> KnownVectors:
    """Of the vectors that came with these records, those of the current model. A bundle has only a record's first."""
    known: KnownVectors = {}
    model = await embedder.model()
    for record in records:
        if (own := embeddings.get(record.id)) and ModelId(own.model, own.width) == model:
            texts = passages(record) if len(own.vectors) > 1 else []
            known.update(
                zip(texts if len(texts) == len(own.vectors) else [record.main_text], own.vectors, strict=False)
            )
    return known


async def reuse_stored(
    embedder: Embedder, store: LibraryStore, records: Mapping[str, Record], known: KnownVectors
) -> set[str]:
    """Adds the vectors of these stored records to `known`. Returns the ids of those whose whole text has them."""
    whole = set()
    for kind in {record.kind for record in records.values()}:
        model = await embedder.model()
        for key, own in (await store.records(kind).embeddings(of_kind(records, kind))).items():
            if ModelId(own.model, own.width) == model:
                known.update(zip(passages(records[key]), own.vectors, strict=False))
                whole |= {key} if len(own.vectors) >= len(text_passages(records[key])) else set()
    return whole
