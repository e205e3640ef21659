"""Brings a conversation's stored turns up to date with its transcript, for a capture or an import."""

from collections.abc import Mapping, Sequence

from attrs import evolve

from memport.domain.model import provenance
from memport.domain.model.provenance import Provenance, stamped, text_digest
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.ports import Episode, Record


def follow(uow: UnitOfWork, stored: Mapping[str, Record], read: Sequence[Episode]) -> bool:
    """Returns whether anything changed. A turn that someone has edited stays so until its transcript changes."""
    has_changed = False
    for turn in read:
        said, old = text_digest(turn), stored.get(turn.id)
        new = stamped(turn, Provenance(said, said))
        if not isinstance(old, Episode):
            uow.add(new)
            has_changed = True
            continue
        # Its number changes when the conversation's beginning turns up in another file.
        followed = evolve(old, turn=turn.turn, title=turn.title) if old.turn != turn.turn else old
        if not ((known := provenance.of(old)) and known.said == said):
            followed = evolve(followed, attributes=new.attributes, content=new.content)
        if followed is not old:
            # No version is kept. It would only repeat the turn's start, or hold what has since turned out a secret.
            uow.replace(old, evolve(followed, updated_at=uow.now))
            has_changed = True
    return has_changed
