"""Work on the whole store that the daemon does unasked. Commands can ask for it too."""
