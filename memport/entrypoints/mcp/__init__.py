"""The registry's tools as an MCP server."""
