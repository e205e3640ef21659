"""Each operation, declared once: its arguments, its result, who may send it, and its handler."""
