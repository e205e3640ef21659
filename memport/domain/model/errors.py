"""Failures that a user can act on. Their messages are shown as they are, without a traceback."""


class MemportError(Exception):
    pass


class InvalidInput(MemportError):
    """The request is wrong. The message names the field and the fix."""


class NotFound(MemportError):
    pass


class Misconfigured(MemportError):
    """A setting, or the store that it names, cannot be used. Trying again will not help."""


class Unavailable(MemportError):
    """The store or the model cannot answer now. Nothing was changed."""


class OutcomeUnknown(Unavailable):
    """The connection broke during a commit, which may or may not have taken effect."""


class Conflict(MemportError):
    """Another writer committed first. Nothing was changed."""


class Unauthenticated(MemportError):
    """The caller showed no valid key."""


class Forbidden(MemportError):
    """The caller may not do this."""


def quoted(value: object, limit: int = 80) -> str:
    """A user's value as it may stand in a one-line message."""
    shown = repr(value)
    return shown if len(shown) <= limit else shown[:limit] + "…"
