"""The embedded store's files. The engine rewrites what it cannot read, so they are checked here first."""
