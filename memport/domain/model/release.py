"""This package's version."""

from importlib.metadata import version

DISTRIBUTION = "memport-mcp"
VERSION = version(DISTRIBUTION)
