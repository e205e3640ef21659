"""Commands on one library."""
