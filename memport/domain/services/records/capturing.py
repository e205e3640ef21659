"""Keeps a conversation up to date as it goes on. A new turn is a new record, so it costs the same however late."""

import asyncio
from collections.abc import Sequence
from typing import Any, Literal

from attrs import evolve, frozen

from memport.domain.model import continuations, descriptors, provenance, turns
from memport.domain.model.continuations import Aligned
from memport.domain.model.errors import InvalidInput
from memport.domain.model.masking import with_mask_count
from memport.domain.model.passages import passages
from memport.domain.services.indexing.vectors import KnownVectors
from memport.domain.services.library import following_turns
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects import moving
from memport.domain.services.projects.rehoming import was_moved
from memport.domain.services.reading.entries import is_deleted, read_lineages
from memport.ports import Episode, OneOf, Record
from memport.ports.progress import no_progress

# "behind": the library lacks what came before these turns, so the whole must be sent.
Outcome = Literal["captured", "forgotten", "behind"]
Fields = dict[str, Any]


@frozen
class Captured:
    # Those of its episode. `title` and `content` are there only if they were read.
    fields: Fields
    turns: Sequence[Fields] = ()
    # Set if the whole transcript was read. Else the first of the turns is the last that was sent before.
    turn_count: int | None = None
    # If so and it is gone, someone has deleted it.
    was_captured: bool = False


async def capture(library: Library, sent: Captured) -> Outcome:
    def masked(fields: Fields) -> Fields:
        return fields | {key: library.ports.masker.text(fields[key]) for key in fields.keys() & {"title", "content"}}

    # A hook has masked it already, but any client can send a capture.
    fields, *later = await asyncio.to_thread(lambda: [masked(one) for one in (sent.fields, *sent.turns)])
    key, turn_ids = fields["id"], [one["id"] for one in later]

    async def work(uow: UnitOfWork) -> Outcome:
        await uow.load([key, *turn_ids])
        old = uow.stored.get(key)
        if any(one and one.whole_id != key for one in map(uow.stored.get, turn_ids)) or key in turn_ids:
            raise InvalidInput("must be those of that conversation.", field="turns")
        if old is not None and (not isinstance(old, Episode) or not old.is_conversation or old.whole_id):
            raise InvalidInput("must be that of a conversation.", field="id")
        if old.archived if old else sent.was_captured or await is_deleted(uow.store, key):
            return "forgotten"
        goes_on = sent.turn_count is not None or {*turn_ids[:1]} <= uow.stored.keys()
        if not (goes_on if old else fields.keys() >= {"title", "content"}):
            return "behind"
        episode = await _episode(uow, old, fields)
        read = [turns.part_of(episode, uow.draft() | one) for one in later]
        if old and sent.turn_count is not None:
            stored = await _stored_turns(uow, key)
            aligned = continuations.aligned(old, stored, episode, read)
            has_changed = _drop_rewound(uow, stored, aligned, sent.turn_count)
        else:
            aligned, has_changed = _after_last_sent(uow, read), False
        if old and aligned.turns_before:
            # The transcript's first turn and title are not the conversation's.
            episode = evolve(old, updated_at=uow.now)
        has_changed |= following_turns.follow(uow, uow.stored, await _not_deleted(uow, aligned.parts))
        await _keep(uow, old, episode, has_changed)
        return "captured"

    known: KnownVectors = {}
    for record, embedding in (await library.indexer.with_vectors(Episode.kind, [key, *turn_ids[:1]])).values():
        known.update(zip(passages(record), embedding.vectors, strict=False))
    # Embedded before the commit, so that the next prompt's search has nothing to wait for.
    return await library.write_in_bulk(work, known, no_progress)


async def _episode(uow: UnitOfWork, old: Episode | None, fields: Fields) -> Episode:
    before: Fields = {"title": old.title, "content": old.content} if old else {}
    new = Episode(**uow.draft() | before | fields)
    if not new.is_conversation:
        raise InvalidInput("must be that of a conversation.", field="id")
    if old is None:
        return new
    # It stays where it was first held or has been moved to, unless that was before there were projects.
    stays = old.project or (new.project and await _was_put_everywhere(uow, old))
    return evolve(
        descriptors.filled(new, old),
        project=old.project if stays else new.project,
        created_at=old.created_at,
        occurred_at=new.occurred_at if "content" in fields else old.occurred_at,
        attributes=old.attributes,
    )


async def _stored_turns(uow: UnitOfWork, key: str) -> list[Episode]:
    found = await uow.store.episodes.find([OneOf("conversation_id", [key]), OneOf("version_of", [None])])
    return list(map(uow.note, found))


def _after_last_sent(uow: UnitOfWork, read: list[Episode]) -> Aligned:
    """The end of a transcript starts with a turn that is stored, whose number tells how many came before the file."""
    if not (read and isinstance(last_sent := uow.stored.get(read[0].id), Episode)):
        return Aligned(0, read)
    before = (last_sent.turn or 1) - (read[0].turn or 1)
    return Aligned(before, continuations.moved_on(read, before))


async def _not_deleted(uow: UnitOfWork, read: Sequence[Episode]) -> list[Episode]:
    lineages = await read_lineages(uow.store, {one.id for one in read} - uow.stored.keys())
    return [with_mask_count(one) for one in read if not (one.id in lineages and lineages[one.id].is_deleted)]


def _drop_rewound(uow: UnitOfWork, stored: Sequence[Episode], sent: Aligned, count: int) -> bool:
    """A long transcript is sent in several requests, so `count` can go past what `sent` has."""
    ids, last = {one.turn: one.id for one in sent.parts}, sent.turns_before + count
    rewound = [one.id for one in stored if (one.turn or 0) > last or ids.get(one.turn, one.id) != one.id]
    uow.batch.delete(*rewound)
    return bool(rewound)


async def _keep(uow: UnitOfWork, old: Episode | None, new: Episode, has_new_turns: bool) -> None:
    """Its last change is that of its latest turn. Versions would only repeat it."""
    if old is None:
        uow.add(with_mask_count(new))
    elif has_new_turns or old.main_text != new.main_text:
        uow.replace(old, with_mask_count(new))
    elif old.project != new.project:
        await moving.move(uow, [old], new.project)


async def _was_put_everywhere(uow: UnitOfWork, episode: Record) -> bool:
    known, lineages = provenance.of(episode), await read_lineages(uow.store, [episode.id])
    return bool(known and known.placed_in) or any(map(was_moved, lineages.values()))
