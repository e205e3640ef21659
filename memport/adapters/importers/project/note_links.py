"""Gives each thing that notes link to one entity, under whichever of its names they link to it."""

from collections import Counter
from collections.abc import Sequence

from memport.adapters.importers.project.notes import Note
from memport.adapters.importers.reading import Reading
from memport.domain.model.names import name_key
from memport.ports import Mention


def add_mentions(reading: Reading, notes: Sequence[Note]) -> None:
    # By key, the spelling that its entity gets. A note's own name goes before a link's.
    names = {name_key(note.name): note.name for note in reversed(notes) if note.name}
    claims = {(name_key(alias), name_key(note.name)): alias for note in notes if note.name for alias in note.aliases}
    claimants = Counter(key for key, _ in claims)
    aliases: dict[str, list[str]] = {}
    for (key, owner), alias in claims.items():
        # One that two notes have, or that is another note's name, does not tell which is meant.
        if claimants[key] == 1 and key not in names:
            names[key] = names[owner]
            aliases.setdefault(names[owner], []).append(alias)
    for note in notes:
        for name in dict.fromkeys(names.setdefault(name_key(one), one) for one in note.mentioned):
            entity_id = reading.entity(name, aliases=tuple(aliases.get(name, ())))
            reading.snapshot.mentions.append(Mention(note.memory.id, entity_id))
