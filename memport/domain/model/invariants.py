"""What holds in every library after every write.

1. One live record holds a name: an entity's name or alias in the library, or a skill's name in its project.
2. Supersede chains have no cycle, and an ADR that another one replaces has the status "superseded".
3. No link dangles: each names a record of the right kind, and a version names a current record.
4. A part, such as a conversation's turn, is in the project of its whole, and is archived while that is.

These are pure functions of records by id. They can be given a whole library, or any part of one that holds the
records that its members link to. `services/library/integrity.py` applies them to each write.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from attrs import evolve

from memport.domain.model.records import Adr, Entity, Mention, Record, Relation, kind_of

Records = Mapping[str, Record]
# A kind, a name that is unique within it, and the name's `Record.namespace`.
Name = tuple[str, str, str]


def name_clashes(records: Records) -> dict[Name, list[Record]]:
    """The names that several live records hold, with those records."""
    holders: dict[Name, list[Record]] = defaultdict(list)
    for record in records.values():
        if not record.archived:
            for name in record.unique_names:
                holders[record.kind, name, record.namespace].append(record)
    return {name: held_by for name, held_by in holders.items() if len(held_by) > 1}


def is_in_force(adr: Adr) -> bool:
    """Whether it still counts as replacing the ADR that it supersedes."""
    return not adr.archived and adr.status != "deprecated"


def cycles(starts: Iterable[str], following: Callable[[str], str | None]) -> Iterator[list[str]]:
    """The cycles that these ids lead into, each as its ids."""
    seen: set[str] = set()
    for start in starts:
        path: list[str] = []
        key: str | None = start
        while key and key not in seen:
            seen.add(key)
            path.append(key)
            key = following(key)
        if key in path:
            yield path[path.index(key) :]


def cycle_closers(adrs: Sequence[Adr], records: Records) -> list[Adr]:
    """For each cycle that holds any of these ADRs, the first of them."""
    place = {adr.id: place for place, adr in enumerate(adrs)}

    def predecessor_id(key: str) -> str | None:
        record = adrs[place[key]] if key in place else records.get(key)
        return record.predecessor_id if record else None

    found = cycles(place, predecessor_id)
    members = ([place[one] for one in cycle if one in place] for cycle in found)
    return [adrs[first] for first in sorted(min(own) for own in members if own)]


def unmarked_predecessors(records: Records) -> list[Adr]:
    """The ADRs that one in force supersedes, and whose status does not say so."""
    replaced = {adr.supersedes for adr in records.values() if isinstance(adr, Adr) and is_in_force(adr)}
    return [
        adr for adr in records.values() if isinstance(adr, Adr) and adr.id in replaced and adr.status != "superseded"
    ]


def with_links_mended(record: Record, records: Records) -> Record:
    """The record with links that lead nowhere cut. A version of a version becomes one of the current record."""
    mended: dict[str, Any] = {}
    for field, kind in record.all_links().items():
        if (target := getattr(record, field)) and (target not in records or kind_of(target) != kind):
            mended[field] = None
    if record.version_of and "version_of" not in mended and records[record.version_of].version_of:
        mended["version_of"] = current_id(record, records)
    return evolve(record, **mended) if mended else record


def with_its_whole(record: Record, records: Records) -> Record:
    whole = records.get(record.whole_id or "")
    if whole is None or (record.project == whole.project and record.archived >= whole.archived):
        return record
    return evolve(record, project=whole.project, archived=record.archived or whole.archived)


def current_id(version: Record, records: Records) -> str | None:
    """The id of the record that it is a version of, directly or not, or its own. None if that leads nowhere."""
    seen = set()
    while version.version_of in records and version.id not in seen:
        seen.add(version.id)
        version = records[str(version.version_of)]
    return None if version.version_of else version.id


def dangling_edges(
    records: Records, mentions: Iterable[Mention], relations: Iterable[Relation]
) -> Iterator[Mention | Relation]:
    """A mention leads from any other record to an entity, and a relation from one entity to another."""

    def is_entity(record_id: str) -> bool:
        return isinstance(records.get(record_id), Entity)

    for mention in mentions:
        if mention.record_id not in records or is_entity(mention.record_id) or not is_entity(mention.entity_id):
            yield mention
    for relation in relations:
        if not (is_entity(relation.from_id) and is_entity(relation.to_id)):
            yield relation


def _edge_name(edge: Mention | Relation) -> str:
    return edge.id if isinstance(edge, Relation) else f"the mention of {edge.entity_id} by {edge.record_id}"


def violations(
    records: Records,
    mentions: Collection[Mention] = (),
    relations: Collection[Relation] = (),
    *,
    entities_may_share_names: bool = False,
) -> list[str]:
    """A sentence for each broken invariant. Entities can share a name after an import, which keeps namesakes apart."""
    adrs = [one for one in records.values() if isinstance(one, Adr)]
    return [
        *(
            f"{len(held_by)} live {kind} records are called {name!r}"
            for (kind, name, _), held_by in name_clashes(records).items()
            if not (entities_may_share_names and kind == Entity.kind)
        ),
        *(f"{adr.id} is in a cycle of supersessions" for adr in cycle_closers(adrs, records)),
        *(f"{adr.id} is superseded, and its status is {adr.status}" for adr in unmarked_predecessors(records)),
        *(f"{one.id} has a dangling link" for one in records.values() if with_links_mended(one, records) != one),
        *(f"{one.id} is apart from {one.whole_id}" for one in records.values() if with_its_whole(one, records) != one),
        *(f"{_edge_name(edge)} has a missing end" for edge in dangling_edges(records, mentions, relations)),
    ]
