"""Reads the storage port's own declarations, so that the suite grows with it."""

import inspect
from collections.abc import Callable
from operator import attrgetter, methodcaller
from typing import get_args, get_origin, get_type_hints

from attrs import frozen

from memport.ports import ACCOUNT_TYPES, LibraryStore, Table


@frozen
class SubStore:
    name: str
    protocol: type
    # The type of its rows, if it has any.
    row_type: type | None
    # Finds it in a library's store, or in the control store.
    of: Callable


def methods(protocol):
    """Its own and inherited methods, without the properties that lead to further sub-stores."""
    return [name for name, _ in inspect.getmembers(protocol, inspect.isfunction) if not name.startswith("_")]


def _sub_stores(protocol, path=""):
    hints = get_type_hints(protocol)
    for name, member in inspect.getmembers(protocol, lambda member: isinstance(member, property)):
        hints[name] = get_type_hints(member.fget)["return"]
    # These have obligations of their own: lineages need no `find`, and no batch writes usage.
    hints.pop("lineages", None)
    hints.pop("usage", None)
    for name, hint in hints.items():
        own = get_origin(hint) or hint
        yield SubStore(path + name, own, next(iter(get_args(hint)), None), attrgetter(path + name))
        yield from _sub_stores(own, f"{path}{name}.")


LIBRARY_SUB_STORES = list(_sub_stores(LibraryStore))
ACCOUNT_TABLES = [
    SubStore(f"{kind} table", Table, cls, methodcaller("table", cls)) for kind, cls in ACCOUNT_TYPES.items()
]
