"""Free-form attributes are kept as JSON text, because engines reorder keys and rewrite numbers."""

import json
from collections.abc import Mapping
from typing import Any

from memport.domain.model import limits

NONE = "{}"


def encode(attributes: Mapping[str, Any]) -> str:
    return json.dumps(attributes, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def dump(attributes: Mapping[str, Any], most_chars: int | None = limits.ATTRIBUTE_CHARS) -> str:
    """Encodes a caller's attributes. Raises ValueError for what JSON cannot hold or what passes a limit."""
    level: list[Any] = [attributes]
    for _ in range(limits.ATTRIBUTE_DEPTH):
        children = (item.values() if isinstance(item, Mapping) else item for item in level)
        level = [child for group in children for child in group if isinstance(child, Mapping | list)]
    if level:
        raise ValueError(f"nests deeper than the limit of {limits.ATTRIBUTE_DEPTH} levels")
    try:
        text = encode(attributes)
        text.encode()
    except (TypeError, ValueError):
        raise ValueError("must hold only JSON values: no NaN, infinity or broken Unicode") from None
    if most_chars is not None and len(text) > most_chars:
        raise ValueError(f"is over the limit of {most_chars:,} characters as JSON")
    return text


def load(text: str) -> dict[str, Any]:
    return dict(json.loads(text))
