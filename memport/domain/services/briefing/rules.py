"""The records that have triggers. A hook matches those itself, so that no command or path leaves its machine."""

from collections.abc import Collection, Sequence

from attrs import evolve

from memport.domain.services.briefing.leading import Source, last_said
from memport.domain.services.briefing.newer import with_newer
from memport.domain.services.briefing.unasked import fit_to_give, without_stopped
from memport.domain.services.library.library import Library
from memport.domain.services.reading.conditions import one_of
from memport.domain.services.search.listing import read_live
from memport.domain.services.search.recall import Recalled
from memport.ports import Adr, Episode, Memory, Record, Skill

_KINDS = (Memory.kind, Skill.kind, Adr.kind, Episode.kind)


async def to_give(libraries: Sequence[Library], ids: Collection[str]) -> list[Recalled]:
    """With the latest word on each one's subject, which may have overtaken it."""
    found = await fit_to_give(libraries, await in_force(libraries, set(ids)))
    for rule, thread in zip(list(found), await with_newer(libraries, found), strict=True):
        # A newer rule has triggers of its own.
        newer = thread[: [one.key for one in thread].index(rule.key)]
        found += await fit_to_give(libraries, [one for one in newer if not one.record.applies_to][:1])
    # Worded again, since a secret may have been masked.
    return list({one.excerpt: one for one in _worded(found)}.values())


async def in_force(libraries: Sequence[Library], ids: Collection[str] | None = None) -> list[Recalled]:
    """All of them, or those with these ids. The newest first, each with all that it says."""
    found = []
    for library in libraries:
        # An empty library need not wait for the model.
        if not (await (await library.store()).bulk.head()).revision:
            continue
        await library.indexer.catch_up(_KINDS)
        for kind in _KINDS:
            status = one_of("status", "accepted", "proposed") if kind == Adr.kind else []
            segment, rows = await Source(kind, status, lambda own: own.triggered).rows(library)
            records = await read_live(library, kind, [one for one in segment.ids(rows) if ids is None or one in ids])
            found += [Recalled(library.id, record, "") for record in records]
    return _worded(await without_stopped(libraries, found))


def _worded(found: Sequence[Recalled]) -> list[Recalled]:
    newest_first = sorted(found, key=lambda one: (one.stated_at or last_said(one.record), one.record.id), reverse=True)
    return [evolve(one, excerpt=_wording(one.record)) for one in newest_first]


def _wording(record: Record) -> str:
    """Without its heading."""
    if isinstance(record, Adr):
        return "\n".join(filter(None, [record.decision, record.consequences]))
    if isinstance(record, Skill):
        return f"{record.description}\n{record.content}"
    return record.content if isinstance(record, Episode) else record.main_text
