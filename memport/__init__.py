"""One long-term memory that all your AI copilots share. The names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from memport.domain.model.errors import InvalidInput, MemportError, Misconfigured, NotFound, Unavailable

if TYPE_CHECKING:
    from memport.entrypoints.api import Library, open

    __version__: str

__all__ = ["InvalidInput", "Library", "MemportError", "Misconfigured", "NotFound", "Unavailable", "open"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that neither a hook nor a driver importing `memport.ports` loads the whole daemon.
    if name == "__version__":
        return import_module("memport.domain.model.release").VERSION
    if name in __all__:
        return getattr(import_module("memport.entrypoints.api"), name)
    raise AttributeError(f"module 'memport' has no attribute {name!r}")
