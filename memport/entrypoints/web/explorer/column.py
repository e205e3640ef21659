"""Lays a page of the entity graph out for a narrow screen: an entity a row, with arcs beside the rows.

The browser wraps each name, and each row stretches its own slice of the arcs. So no text is scaled or overlaps.
"""

from collections.abc import Sequence

from attrs import frozen

from memport.domain.model.records import UNTYPED
from memport.domain.services.records.overview import Neighbourhood
from memport.entrypoints.web.explorer.labels import shortened
from memport.ports import Entity

# Of a row's slice, which graph.css repeats.
_WIDTH, _HEIGHT = 72, 48
# Arcs leave a little to one side of a row's middle and arrive to the other, so that each arrowhead has one meaning.
_APART = 4
_NEAREST, _NAME_CHARS, _MOST_SAID = 20, 22, 3


@frozen
class Row:
    entity: Entity
    # Its relations in words, a line each, or else its type.
    captions: Sequence[str]


@frozen
class Arc:
    path: str
    is_relation: bool


@frozen
class Column:
    rows: list[Row]
    arcs: list[Arc]
    width: int = _WIDTH
    row_height: int = _HEIGHT


def lay_out(focus: Entity | None, around: Neighbourhood) -> Column:
    """The focus comes first, and only its own links are shown."""
    entities = {one.id: one for one in ([focus, *around.entities] if focus else around.entities)}
    places = {key: place for place, key in enumerate(entities)}
    links = [link for link in around.links if focus is None or focus.id in link[:2]]
    said: dict[str, list[str]] = {key: [] for key in entities}
    for start, end, label in links:
        if label and focus and start == focus.id != end:
            said[end].append(f"{shortened(focus.name, _NAME_CHARS)} {label} it")
        elif label:
            said[start].append(f"{label} {shortened(entities[end].name, _NAME_CHARS)}")
    arcs = [
        Arc(_path(places[start], places[end], len(places), is_relation=label is not None), label is not None)
        for start, end, label in links
        if start != end
    ]
    rows = [Row(entity, _captions(entity, said[key])) for key, entity in entities.items()]
    return Column(rows, sorted(arcs, key=lambda arc: arc.is_relation))


def _captions(entity: Entity, said: Sequence[str]) -> Sequence[str]:
    if len(said) > _MOST_SAID:
        return [*said[: _MOST_SAID - 1], f"and {len(said) - _MOST_SAID + 1} more relations"]
    return said or [entity.entity_type] * (entity.entity_type != UNTYPED)


def _path(start: int, end: int, rows: int, *, is_relation: bool) -> str:
    """Half an ellipse, which is the wider the more rows it spans."""
    first, last = (start + 0.5) * _HEIGHT - _APART * is_relation, (end + 0.5) * _HEIGHT + _APART * is_relation
    reach = _NEAREST + (_WIDTH - _NEAREST - 2) * (abs(end - start) / rows) ** 0.6
    # A cubic curve gets three quarters of the way to its control points.
    control = _WIDTH - reach / 0.75
    return f"M{_WIDTH} {first} C{control:.1f} {first} {control:.1f} {last} {_WIDTH} {last}"
