"""Real copilots, run against a scripted stand-in for their model."""
