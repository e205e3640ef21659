"""Keeps a backup from giving back access that was taken away since."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from attrs import evolve

from memport.domain.model.names import digest
from memport.ports import SYSTEM_LIBRARY, AccountRecord, ApiKey, AuditEntry, Grant, LineageRow, User, kind_of
from memport.ports.system import DeletionLog

_KINDS = (User.kind, ApiKey.kind, Grant.kind)
# What limits a record's access now. None if it was removed.
Limits = dict[str, Any] | None


def _limits(record: AccountRecord) -> Limits:
    if isinstance(record, User):
        password = digest(record.password_hash or "")[:16]
        return {"since": record.created_at, "disabled": record.disabled, "admin": record.is_admin, "password": password}
    return {name: getattr(record, name) for name in ("revoked_at", "read_only") if hasattr(record, name)}


async def note(log: DeletionLog, put: Iterable[AccountRecord], deleted_ids: Iterable[str]) -> None:
    changes: dict[str, Limits] = dict.fromkeys(deleted_ids) | {record.id: _limits(record) for record in put}
    if rows := [
        LineageRow(LineageRow.id_for(key), json.dumps(one)) for key, one in changes.items() if kind_of(key) in _KINDS
    ]:
        await log.note(SYSTEM_LIBRARY, rows)


def applied(
    saved: Sequence[AccountRecord], logged: Iterable[LineageRow], current: Sequence[AccountRecord] = ()
) -> tuple[list[AccountRecord], int]:
    """The backup's records with no more access than they last had, and how many that changed."""
    limits: dict[str, Limits] = {row.subject_id: json.loads(row.text) for row in logged}
    now = {record.id: record for record in current}
    # With a line of the audit in common, the current accounts went on from the backup's.
    if any(isinstance(one, AuditEntry) and one.id in now for one in saved):
        limits |= {one.id: _limits(now[one.id]) if one.id in now else None for one in saved if one.kind in _KINDS}
        limits |= {
            one.id: None for one in saved if isinstance(one, User) and now.get(one.id, one).created_at != one.created_at
        }
    limited = [_limited(one, limits[one.id], now.get(one.id)) if one.id in limits else one for one in saved]
    kept = [one for one in limited if one]
    if not any(map(_is_active_admin, kept)):
        admins = {key: one for key, one in now.items() if _is_active_admin(one)}
        kept = [*(one for one in kept if one.id not in admins), *admins.values()]
    return kept, sum(new != old for new, old in zip(limited, saved, strict=True))


def _is_active_admin(record: AccountRecord) -> bool:
    return isinstance(record, User) and record.is_admin and not record.disabled and bool(record.password_hash)


def _limited(record: AccountRecord, limits: Limits, current: AccountRecord | None) -> AccountRecord | None:
    if isinstance(record, User):
        if limits is None:
            return evolve(record, disabled=True)
        if limits["since"] != record.created_at:
            return record
        if limits["password"] != digest(record.password_hash or "")[:16]:
            record = evolve(record, password_hash=current.password_hash if isinstance(current, User) else None)
        return evolve(
            record, disabled=record.disabled or limits["disabled"], is_admin=record.is_admin and limits["admin"]
        )
    if limits is None:
        return None
    if isinstance(record, ApiKey):
        return evolve(record, revoked_at=record.revoked_at or limits["revoked_at"])
    return evolve(record, read_only=True) if isinstance(record, Grant) and limits["read_only"] else record
