"""OAuth, for copilots that sign in."""
