"""Failures that a user can act on."""

from typing import Any, ClassVar


class MemportError(Exception):
    """A program can tell failures apart by `code`, and finds the argument at fault in `field`.

    The message names no tool and no flag. Each entrypoint adds advice in its own terms, from the code and the `facts`.
    """

    default_code: ClassVar[str] = "error"

    def __init__(self, *args: object, code: str | None = None, field: str | None = None, **facts: Any) -> None:
        super().__init__(*args)
        self.code = code or self.default_code
        self.field = field
        self.facts = facts

    @property
    def message(self) -> str:
        """What is wrong, without the field's name."""
        return super().__str__()

    def sentence(self, field: str | None) -> str:
        """The message, with the field called by that name."""
        if not field:
            return self.message
        return f"{field}{' ' if self.message.startswith(_PREDICATES) else ': '}{self.message}"

    def __str__(self) -> str:
        return self.sentence(self.field)


# A message that starts so has the field as its subject.
_PREDICATES = ("must ", "is ", "has ", "holds ", "nests ", "narrows ", "cannot ")


class InvalidInput(MemportError):
    """The request is wrong. The message says how, and the fix."""

    default_code = "invalid_input"


class NotFound(MemportError):
    default_code = "not_found"


class Misconfigured(MemportError):
    """A setting, or the store that it names, cannot be used. Trying again will not help."""

    default_code = "misconfigured"


class Unavailable(MemportError):
    """The store or the model cannot answer now. Nothing was changed."""

    default_code = "unavailable"


class OutcomeUnknown(Unavailable):
    """The connection broke during a commit, which may or may not have taken effect."""

    default_code = "outcome_unknown"


class Damaged(Unavailable):
    """What is stored is not what was saved. The fact `record_id` names the record, where that is known."""

    default_code = "damaged"
    # The record as it now reads, if it reads at all. It is no fact, since those are sent to clients.
    found: Any = None


class Cancelled(MemportError):
    """The caller gave up before the commit. Nothing was changed."""

    default_code = "cancelled"


class Conflict(MemportError):
    """Another writer committed first. Nothing was changed."""

    default_code = "conflict"


class Unauthenticated(MemportError):
    """The caller showed no valid key."""

    default_code = "unauthenticated"


class Forbidden(MemportError):
    """The caller may not do this."""

    default_code = "forbidden"


def quoted(value: object, limit: int = 80) -> str:
    """A user's value as it may stand in a one-line message."""
    shown = repr(value)
    return shown if len(shown) <= limit else shown[:limit] + "…"
