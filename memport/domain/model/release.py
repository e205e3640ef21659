"""This package's version. A hook compares it with the daemon's, and cannot wait for the package's metadata."""

DISTRIBUTION = "memport-mcp"
VERSION = "1.2.0"
