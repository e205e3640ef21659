"""Routes for programs: MCP, our clients' commands, and probes."""
