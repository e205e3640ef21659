"""Pages that show and change a library."""
