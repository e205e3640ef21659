"""One long-term memory that all your AI copilots share."""

from importlib.metadata import version

__version__ = version("memport")
