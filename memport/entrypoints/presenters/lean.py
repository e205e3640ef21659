"""Rows and records for a core connection, without what costs a model tokens and tells it nothing."""

from collections.abc import Collection, Sequence

from memport.domain.model import projects, times
from memport.domain.model.records import UNTYPED
from memport.domain.services.library.library import Library
from memport.domain.services.records.graph import Edge
from memport.domain.services.records.history import RecordDetails
from memport.domain.services.search.recall import Recalled
from memport.entrypoints.presenters import rows
from memport.entrypoints.presenters.rows import Row
from memport.ports import Adr, Entity, Record

# In a list, a title says what a record is, and its text need only begin.
_LISTED_CHARS = 200
_VERSIONS_WITH_TEXT = 5
_MOMENTS = ("date", "episode_date", "stated_at", "updated_at")


def recalled(found: Recalled, own: Library, missed_queries: Collection[str], *, with_change: bool) -> Row:
    """It names its library and project only if they are not the caller's, and its query only if that found little."""
    record, shown = found.record, rows.recalled(found, with_change=with_change)
    if found.score is None and record.heading:
        shown = rows.clipped(shown | ({"excerpt": record.decision} if isinstance(record, Adr) else {}), _LISTED_CHARS)
    if found.score is not None:
        shown["score"] = round(found.score, 2)
    if own.scope.home and not isinstance(record, Entity):
        shown["project"] = projects.label(record.project)
    shown |= {name: f"{shown[name][:16]}Z" for name in _MOMENTS if name in shown}
    implied = {
        "kind": record.kind,
        "excerpt": shown.get("title"),
        "memory_type": "fact",
        "entity_type": UNTYPED,
        "library": own.id,
        "project": own.scope.home,
        "stated_at": shown["date"],
        "query": None if found.query in missed_queries else shown.get("query"),
    }
    return {name: value for name, value in shown.items() if value not in (None, "", implied.get(name))}


def with_ties(shown: Row, details: RecordDetails, edges: Sequence[Edge], own: Library) -> Row:
    """From `rows.with_ties`. No tie is left out, but the older ones are only ids."""
    ties: Row = {"relations": [_relation(edge) for edge in edges]}
    if key := rows.BACKLINK_KEYS.get(details.record.kind):
        ties[key] = [*shown[key], *({"id": one.id} for one in details.backlinks[rows.MOST_LINKED :])]
    ties["versions"] = [_version(one) for one in details.versions[:_VERSIONS_WITH_TEXT]]
    ties["older_version_ids"] = [one.id for one in details.versions[_VERSIONS_WITH_TEXT:]]
    ties["library"] = None if details.library_id == own.id else details.library_id
    whole = rows.without_repeated_keys(shown) | ties
    return {name: value for name, value in whole.items() if value is not False and value not in (None, [], {})}


def _version(version: Record) -> Row:
    excerpt = rows.one_line(version.main_text, _LISTED_CHARS)
    return {"id": version.id, "updated_at": times.display(version.updated_at), "excerpt": excerpt}


def _relation(edge: Edge) -> Row:
    ends = {
        "from": rows.brief(edge.source),
        "relation_type": edge.relation.relation_type,
        "to": rows.brief(edge.target),
    }
    return ends | {"relation_id": edge.relation.id}
