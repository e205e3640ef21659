"""Says what the gate took out of a save, and what a hard deletion left."""

from collections.abc import Sequence

from memport.domain.services.library.screening import Screening

_MOST_KINDS, _MOST_HOLDERS = 3, 20


def notes_on(screening: Screening, keeping: str) -> list[str]:
    """`keeping` says how this entrypoint keeps a false alarm."""
    notes = ["What was in <private> tags was left out."] if screening.left_out_private else []
    if kinds := list(dict.fromkeys(screening.masked))[:_MOST_KINDS]:
        notes.insert(0, f"Saved with [masked] in place of {', '.join(kinds)}. If that is no secret, {keeping}.")
    return notes


def holder_notes(holder_ids: Sequence[str] | None) -> list[str]:
    if holder_ids is None:
        return ["Other records that hold the same text could not be looked for. Search for it."]
    more = f" and {len(holder_ids) - _MOST_HOLDERS:,} more" if len(holder_ids) > _MOST_HOLDERS else ""
    return [f"The same text is still in {', '.join(holder_ids[:_MOST_HOLDERS])}{more}."] if holder_ids else []
