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
        elif (known := provenance.of(old)) and known.said == said:
            continue
        else:
            # No version is kept. It would only repeat the turn's start, or hold what has since turned out a secret.
            uow.replace(old, evolve(old, updated_at=uow.now, attributes=new.attributes, content=new.content))
        has_changed = True
    return has_changed
