"""Commands on a whole store, for its owner."""
