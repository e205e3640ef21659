"""The panel: signing in, users, workspaces and keys."""
