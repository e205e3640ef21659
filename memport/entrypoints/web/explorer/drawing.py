"""Lays a page of the entity graph out on two arcs, where labels cannot overlap."""

import math
from collections.abc import Sequence

from attrs import frozen

from memport.domain.model.records import UNTYPED
from memport.domain.services.records.overview import Neighbourhood
from memport.entrypoints.web.explorer.labels import labels, shortened
from memport.ports import Entity

_WIDTH, _LABEL_CHARS = 1000, 28
_LINE = 16
# A row's height beside its label's lines: a caption and a gap.
_ROW_EXTRA = 22
_CHARACTER_WIDTH = 9
_NODE_RADIUS = 9
_FOCUS_RADIUS = 16


@frozen
class Node:
    entity: Entity
    x: float
    y: float
    label: Sequence[str]
    # How it relates to the focus.
    caption: str = ""


@frozen
class Line:
    path: str
    title: str
    is_relation: bool
    is_distant: bool


@frozen
class Drawing:
    width: int
    height: int
    nodes: list[Node]
    lines: list[Line]


def draw(focus: Entity | None, around: Neighbourhood) -> Drawing:
    """Lays the entities out around the origin, where the focus stands."""
    named = labels([entity.name for entity in around.entities], _LABEL_CHARS)
    label_of = {entity.id: label for entity, label in zip(around.entities, named, strict=True)}
    row_height = _ROW_EXTRA + _LINE * max(map(len, named), default=1)
    nodes = {focus.id: Node(focus, 0, 0, labels([focus.name], _LABEL_CHARS)[0])} if focus else {}
    rows = math.ceil(len(around.entities) / 2)
    for side, entities in ((-1, around.entities[::2]), (1, around.entities[1::2])):
        for row, entity in enumerate(entities):
            y = (row - (len(entities) - 1) / 2) * row_height
            x = (
                side
                * (_WIDTH / 2 - _LABEL_CHARS * _CHARACTER_WIDTH)
                * math.sqrt(1 - (y / (rows * row_height * 0.55 + 40)) ** 2)
            )
            nodes[entity.id] = Node(entity, round(x, 1), y, label_of[entity.id], _caption(focus, entity, around))
    lines = [
        Line(
            _path(nodes[start], nodes[end], focus),
            f"{nodes[start].entity.name} {label or 'is mentioned with'} {nodes[end].entity.name}",
            label is not None,
            focus is not None and focus.id not in (start, end),
        )
        for start, end, label in around.links
        if start != end
    ]
    return Drawing(_WIDTH, max(rows * row_height + 60, 200), list(nodes.values()), lines)


def _caption(focus: Entity | None, entity: Entity, around: Neighbourhood) -> str:
    types = [label for start, end, label in around.links if label and focus and {start, end} == {focus.id, entity.id}]
    return shortened(", ".join(types) or ("" if entity.entity_type == UNTYPED else entity.entity_type), _LABEL_CHARS)


def _path(start: Node, end: Node, focus: Entity | None) -> str:
    """A curve that bends towards the centre and stops short of its end, to leave room for an arrowhead."""
    straight = focus in (start.entity, end.entity)
    bend_x, bend_y = ((start.x + end.x) * (0.5 if straight else 0.3), (start.y + end.y) * (0.5 if straight else 0.42))
    gap = (_FOCUS_RADIUS if end.entity == focus else _NODE_RADIUS) / (math.hypot(end.x - bend_x, end.y - bend_y) or 1)
    x, y = end.x + (bend_x - end.x) * gap, end.y + (bend_y - end.y) * gap
    return f"M{start.x} {start.y} Q{bend_x:.1f} {bend_y:.1f} {x:.1f} {y:.1f}"
