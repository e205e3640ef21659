"""One long-term memory that all your AI copilots share. The names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from memport.domain.model.errors import InvalidInput, MemportError, Misconfigured, NotFound, Unavailable
from memport.domain.model.release import VERSION

if TYPE_CHECKING:
    from memport.entrypoints.api import Library, open

__all__ = ["InvalidInput", "Library", "MemportError", "Misconfigured", "NotFound", "Unavailable", "open"]
__version__ = VERSION


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a driver importing `memport.ports` does not load the whole daemon.
    if name in __all__:
        return getattr(import_module("memport.entrypoints.api"), name)
    raise AttributeError(f"module 'memport' has no attribute {name!r}")
