"""The sentences that go with a result: what a search assumed, what the gate took out, and what a deletion left."""

from collections.abc import Sequence

from memport.domain.model.errors import quoted
from memport.domain.model.folding import folded
from memport.domain.model.names import name_key
from memport.domain.services.indexing.unembedded import Unembedded
from memport.domain.services.library.screening import Screening
from memport.domain.services.search.hits import Found
from memport.domain.services.search.recall import Recollection
from memport.ports import Entity, Record

_MOST_KINDS, _MOST_HOLDERS, _QUERY_CHARS = 3, 20, 120
FINISHING = "To finish it now, run: mem-port reindex"
_NO_CLOSE_MATCH = "No close match. Any results are only the nearest that is stored, and may not answer the query."


def search_notes(found: Found) -> list[str]:
    notes = list({f"{one.period.note} What is dated then ranks higher.": 0 for one in found.answers if one.period})
    return notes + embedding_notes(found.unembedded)


def embedding_notes(unembedded: Unembedded | None) -> list[str]:
    if unembedded is None:
        return []
    count, advice = unembedded.records, "" if unembedded.is_under_way else f" {FINISHING}"
    return [f"For now, words alone find {count:,} record{'s' * (count != 1)}. {unembedded.state}{advice}"]


def recall_notes(found: Recollection) -> list[str]:
    notes = [*map(_retired_note, found.retired), *_entity_notes(found.entities)]
    return notes + (closeness_notes(found.search) + search_notes(found.search) if found.search else [])


def _retired_note(record: Record) -> str:
    if record.version_of:
        reason = f"is an earlier version of {record.version_of}"
    elif successor := getattr(record, "superseded_by", None):
        reason = f"is superseded by {successor}"
    else:
        reason = "is archived" if record.archived else "has expired"
    return f"{record.id} {reason}, so searches leave it out. Get it by its id."


def _entity_notes(entities: Sequence[Entity]) -> list[str]:
    """Says so if a filter's name stood for entities that differ in accents."""
    names = list({name_key(one.name): quoted(one.name) for one in entities}.values())
    is_alike = len({folded(name) for name in names}) < len(names)
    return [f"That name fits {' and '.join(names)}. For only one of them, give its id."] * is_alike


def closeness_notes(found: Found) -> list[str]:
    answers, has_hits = found.answers, bool(found.hits)
    missed = [one.query for one in answers if not (one.is_close and has_hits)]
    notes = [f"No close match for {quoted(query, _QUERY_CHARS)}." for query in missed]
    return [_NO_CLOSE_MATCH] * len(missed) if len(answers) == 1 else notes


def masking_notes(screening: Screening, keeping: str) -> list[str]:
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
