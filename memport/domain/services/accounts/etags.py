"""Makes a change depend on accounts being as someone saw them, so that an old form cannot undo a newer change."""

from functools import partial

from attrs import astuple, evolve

from memport.domain.model.errors import InvalidInput
from memport.domain.model.names import digest
from memport.domain.services.accounts.management import Accounts, grant_id
from memport.ports import AccountRecord, ApiKey, Grant, OneOf, Ticket, User, Workspace

_TYPES: dict[str, type[AccountRecord]] = {cls.kind: cls for cls in (User, Workspace, Grant, Ticket)}
_MOST_MARKS = 8
_UNUSED = "unused"


class Stale(InvalidInput):
    default_code = "stale"

    def __init__(self) -> None:
        super().__init__("That page was out of date, so nothing was changed. This is how things stand now.")


def mark(*records: AccountRecord) -> str:
    """Text that stands for the records as they are. Several such texts can be joined with spaces."""
    return " ".join(f"{record.id}={_fingerprint(record)}" for record in records)


def mark_no_grant(user: User, workspace: Workspace) -> str:
    return f"{grant_id(user.id, workspace)}="


def mark_unused(record: User | Workspace) -> str:
    """Holds while it is as it is, and has no grant, key, password or invitation."""
    return f"{mark(record)} {record.id}={_UNUSED}"


def as_seen(accounts: Accounts, marks: str) -> Accounts:
    """The same accounts, on which a change raises `Stale` unless the marks hold at its commit."""
    return evolve(accounts, precondition=partial(require_as_seen, accounts, marks))


async def require_as_seen(accounts: Accounts, marks: str) -> None:
    seen = [one.partition("=") for one in marks.split()]
    for record_id, _, fingerprint in seen:
        record_type = _TYPES.get(record_id.partition(":")[0])
        if record_type is None or len(seen) > _MOST_MARKS or not record_id.isprintable():
            raise Stale
        table = accounts.tickets.table if record_type is Ticket else accounts.control.table(record_type)
        found = next(iter(await table.get([record_id])), None)
        if fingerprint == _UNUSED:
            if await _is_used(accounts, found):
                raise Stale
        elif fingerprint != (_fingerprint(found) if found else ""):
            raise Stale


async def _is_used(accounts: Accounts, record: AccountRecord | None) -> bool:
    if isinstance(record, User):
        return bool(
            record.password_hash or await accounts.held_by(record, ApiKey, Grant) or await accounts.ways_in(record)
        )
    return record is None or bool(await accounts.control.table(Grant).count([OneOf("workspace_id", [record.id])]))


def _fingerprint(record: AccountRecord) -> str:
    # No page shows a password, so a new one leaves none out of date.
    return digest(repr(astuple(record, filter=lambda field, _: field.name != "password_hash")))[:16]
