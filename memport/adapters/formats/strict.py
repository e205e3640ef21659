"""attrs classes to and from JSON that a program wrote. Unlike `structuring`, it takes no value of another type."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

import attrs
from cattrs import Converter
from cattrs.gen import make_dict_structure_fn

from memport.adapters.formats.structuring import problems
from memport.adapters.system.files import atomic_write
from memport.domain.model.errors import quoted
from memport.ports import codec

T = TypeVar("T")
_Hook = Callable[[Any, Any], Any]

_NAMES = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "a JSON object"}


def _exactly(value: Any, wanted: Any) -> Any:
    if type(value) is not wanted:
        raise ValueError(f"must be {_NAMES[wanted]}, not {quoted(value)}")
    return value


_converter = Converter()
for _scalar in (str, int, bool):
    _converter.register_structure_hook(_scalar, _exactly)
_converter.register_unstructure_hook_func(lambda hint: hint is Any, lambda value: value)
_sparse_converter = _converter.copy(omit_if_default=True)


def _is_collection(hint: object) -> bool:
    return get_origin(hint) in (list, tuple, frozenset, dict)


@_converter.register_structure_hook_factory(_is_collection)
def _collection(hint: Any) -> _Hook:
    """cattrs' own would take a text for a list of letters, and keep an error for each of a million wrong items."""
    kind, parts = get_origin(hint), get_args(hint)
    if kind is tuple and ... not in parts:
        return _fixed_tuple
    item = parts[1] if kind is dict else parts[0]
    read = _converter.get_structure_hook(item)
    if kind is dict:
        return lambda value, _: {key: read(one, item) for key, one in _exactly(value, dict).items()}
    return lambda value, _: kind([read(one, item) for one in _exactly(value, list)])


def _fixed_tuple(value: Any, hint: Any) -> tuple[Any, ...]:
    if len(_exactly(value, list)) != len(parts := get_args(hint)):
        raise ValueError(f"must have {len(parts)} items, not {quoted(value)}")
    return tuple(map(_converter.structure, value, parts))


@_converter.register_structure_hook_factory(attrs.has)
def _instance(hint: Any) -> _Hook:
    read = make_dict_structure_fn(hint, _converter)
    return lambda value, _: read(_exactly(value, dict), hint)


def structure(value: object, wanted: type[T]) -> T:
    """Raises ValueError, which names the fields that are wrong."""
    try:
        return _converter.structure(value, wanted)
    except ExceptionGroup as error:
        raise ValueError("; ".join(problems(error))) from None


def unstructure(value: object, *, omit_defaults: bool = False) -> Any:
    return (_sparse_converter if omit_defaults else _converter).unstructure(value)


def read_file(path: Path, wanted: type[T]) -> T | None:
    """None if it is missing or broken."""
    try:
        return structure(codec.from_json(path.read_bytes()), wanted)
    except (OSError, ValueError):
        return None


def write_file(path: Path, value: object) -> None:
    with atomic_write(path) as file:
        file.write(codec.to_json(unstructure(value)))
