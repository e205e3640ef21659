"""Makes a change depend on accounts being as someone saw them, so that an old form cannot undo a newer change."""

from attrs import astuple, evolve

from memport.domain.model.errors import InvalidInput
from memport.domain.model.names import digest
from memport.domain.services.accounts.management import Accounts, grant_id
from memport.ports import AccountRecord, Grant, User, Workspace

_TYPES: dict[str, type[AccountRecord]] = {cls.kind: cls for cls in (User, Workspace, Grant)}
_MOST_MARKS = 8


class Stale(InvalidInput):
    default_code = "stale"

    def __init__(self) -> None:
        super().__init__("That page was out of date, so nothing was changed. This is how things stand now.")


def mark(*records: AccountRecord) -> str:
    """Text that stands for the records as they are. Several such texts can be joined with spaces."""
    return " ".join(f"{record.id}={_fingerprint(record)}" for record in records)


def mark_no_grant(user: User, workspace: Workspace) -> str:
    return f"{grant_id(user.id, workspace)}="


def as_seen(accounts: Accounts, marks: str) -> Accounts:
    """The same accounts, on which a change raises `Stale` unless the marks hold at its commit."""
    seen = [one.partition("=") for one in marks.split()]

    async def check() -> None:
        for record_id, _, fingerprint in seen:
            record_type = _TYPES.get(record_id.partition(":")[0])
            if record_type is None or len(seen) > _MOST_MARKS or not record_id.isprintable():
                raise Stale
            found = await accounts.get(record_type, record_id)
            if fingerprint != (_fingerprint(found) if found else ""):
                raise Stale

    return evolve(accounts, precondition=check)


def _fingerprint(record: AccountRecord) -> str:
    # No page shows a password, so a new one leaves none out of date.
    return digest(repr(astuple(record, filter=lambda field, _: field.name != "password_hash")))[:16]
