"""A cattrs converter that reads values as they were meant, and says which field is wrong when it cannot."""

import json
import math
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from cattrs import Converter
from cattrs.errors import ClassValidationError, IterableValidationError

from memport.domain.model import limits
from memport.domain.model.errors import quoted

_BOOLEANS = {"1": True, "on": True, "true": True, "yes": True, "0": False, "off": False, "false": False, "no": False}


def is_choice(hint: object) -> bool:
    return get_origin(hint) is Literal


def is_list(hint: object) -> bool:
    return get_origin(hint) is tuple


def make_converter() -> Converter:
    converter = Converter(detailed_validation=True)
    converter.register_structure_hook(str, lambda value, _: text(value))
    converter.register_structure_hook(bool, lambda value, _: boolean(value))
    converter.register_structure_hook(int, lambda value, _: integer(value))
    converter.register_structure_hook(float, lambda value, _: number(value))
    converter.register_structure_hook_func(is_choice, _choice)
    converter.register_structure_hook_func(
        is_list, lambda value, hint: tuple(converter.structure(item, get_args(hint)[0]) for item in items(value))
    )
    return converter


def text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"must be text, not {quoted(value)}")
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            raise ValueError("holds half of a Unicode surrogate pair; send whole characters") from None
    return value


def boolean(value: object) -> bool:
    meant = _BOOLEANS.get(str(value).strip().lower()) if isinstance(value, str | int) else None
    if meant is None:
        raise ValueError(f"must be true or false, not {quoted(value)}")
    return meant


def number(value: object, what: str = "a number") -> float:
    try:
        meant = float(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else math.nan
    except (ValueError, OverflowError):
        meant = math.nan
    if not math.isfinite(meant):
        raise ValueError(f"must be {what}, not {quoted(value)}")
    # Adding zero turns -0.0, which engines store differently, into 0.0.
    return meant + 0.0


def integer(value: object) -> int:
    meant = number(value, "a whole number")
    if not meant.is_integer() or abs(meant) > limits.LARGEST_NUMBER:
        raise ValueError(f"must be a whole number up to {limits.LARGEST_NUMBER:,}, not {quoted(value)}")
    return int(meant)


def items(value: object) -> list[Any]:
    """The value as a list. Some clients send one as JSON text, or its only item bare."""
    if isinstance(value, str):
        listed = embedded_json(value)
        value = listed if isinstance(listed, list) else [value] if value.strip() else []
    if not isinstance(value, list | tuple):
        raise ValueError(f"must be a list, not {quoted(value)}")
    return list(value)


def tags(value: object) -> tuple[str, ...]:
    """Of a list, or of one text with commas."""
    listed = tuple(map(text, items(value)))
    if isinstance(value, str):
        return tuple(part.strip() for tag in listed for part in tag.split(",") if part.strip())
    return listed


def mapping(value: object) -> dict[str, Any]:
    meant = embedded_json(value) if isinstance(value, str) else value
    if not isinstance(meant, dict):
        raise ValueError(f"must be a JSON object, not {quoted(value)}")
    return meant


def embedded_json(value: str) -> object:
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        return None


def _choice(value: object, hint: Any) -> str:
    meant = value.strip().lower() if isinstance(value, str) else None
    if meant not in get_args(hint):
        raise ValueError(f"must be one of {', '.join(get_args(hint))}, not {quoted(value)}")
    return str(meant)


def problems(error: BaseException, field: str = "") -> Iterator[str]:
    """One phrase per wrong field, each starting with the field's name."""
    if isinstance(error, ClassValidationError | IterableValidationError):
        noted, unnoted = error.group_exceptions()
        for cause, note in noted:
            yield from problems(cause, getattr(note, "name", field))
        for cause in unnoted:
            yield from problems(cause, field)
    else:
        yield f"{field} {'is required' if isinstance(error, KeyError) else error}".strip()
