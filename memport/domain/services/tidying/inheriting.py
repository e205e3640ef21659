"""What a record takes over from those that are archived in its favour, so that it is as easy to find as any was."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from attrs import evolve

from memport.domain.model import descriptors, limits
from memport.domain.model.names import name_key
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading import lookup
from memport.domain.services.reading.tables import mentioned_ids
from memport.ports import Episode, Memory, Record


async def inherit(uow: UnitOfWork, kept: Record, others: Sequence[Record], *, say_the_same: bool) -> int:
    """Returns how many cues and triggers it had no room for.

    It is not dated anew, or it would seem newer than a statement that has since replaced it.
    """
    ids, everyone = [record.id for record in others], [kept, *others]
    uow.link(kept.id, await mentioned_ids(uow.store, *ids))
    if isinstance(kept, Episode):
        for memory in await lookup.linking_to(uow.store, Memory.kind, "source_episode_id", ids):
            if not memory.archived:
                uow.mark(uow.note(memory), source_episode_id=kept.id)
    cues, cues_left = _fitted([cue for one in everyone for cue in one.cues])
    triggers = tuple(dict.fromkeys(trigger for one in everyone for trigger in one.applies_to))
    new = evolve(kept, cues=cues, applies_to=triggers[: limits.TRIGGERS], **_gains(everyone, say_the_same))
    if (new := reduce(descriptors.filled, others, new)) != kept:
        uow.replace(kept, new)
    return cues_left + len(triggers[limits.TRIGGERS :])


def _gains(everyone: Sequence[Any], say_the_same: bool) -> dict[str, Any]:
    if isinstance(everyone[0], Episode):
        return {}
    if not isinstance(everyone[0], Memory):
        return {"tags": tuple(dict.fromkeys(tag for one in everyone for tag in one.tags))}
    gains = {"importance": max(one.importance for one in everyone)}
    if not say_the_same:
        # When and where an outdated statement was made, and how long it held, say nothing of another.
        return gains
    expiries = [one.expires_at for one in everyone]
    return gains | {
        "updated_at": max(one.updated_at for one in everyone),
        "expires_at": max(expiries) if all(expiries) else None,
        "source_episode_id": next(filter(None, (one.source_episode_id for one in everyone)), None),
    }


def _fitted(cues: Sequence[str]) -> tuple[tuple[str, ...], int]:
    """Those past the limit are joined to the others, since a search reads them all as one passage.

    Also returns how many were too long even for that.
    """
    kept: list[str] = []
    seen, left = set(), 0
    for cue in cues:
        if (key := name_key(cue)) in seen:
            continue
        seen.add(key)
        if len(kept) < limits.CUES:
            kept.append(cue)
        elif len(joined := f"{(shortest := min(kept, key=len))}; {cue}") <= limits.PHRASE_CHARS:
            kept[kept.index(shortest)] = joined
        else:
            left += 1
    return tuple(kept), left
