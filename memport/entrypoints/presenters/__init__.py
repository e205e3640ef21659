"""Results as text and JSON, for every entrypoint."""
