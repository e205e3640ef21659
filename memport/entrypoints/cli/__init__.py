"""`mem-port`. Each command turns its flags into one of the registry, and words the result for a person."""
