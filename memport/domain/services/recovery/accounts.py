"""Recovers the accounts. They have no log, so where files are lost a removal since the backup looks like a loss."""

from contextlib import suppress

from memport.domain.model.errors import Damaged
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.recovery.combining import Outcome
from memport.domain.services.recovery.salvage import Readable, read_table
from memport.ports import ACCOUNT_TYPES, SYSTEM_LIBRARY, AccountRecord, ControlStore, Head, SignIn
from memport.ports.backups import BackupReader
from memport.ports.repair import Remains


async def readable_accounts(control: ControlStore) -> tuple[list[AccountRecord], Readable]:
    found = Readable(Snapshot("", ""))
    tables = [await read_table(control.table(row_type), kind, found) for kind, row_type in ACCOUNT_TYPES.items()]
    return [record for table in tables for record in table], found


async def recover_accounts(remains: Remains, backup: BackupReader | None) -> tuple[list[AccountRecord], Outcome | None]:
    """The outcome is None if they were whole."""
    rows: dict[str, AccountRecord] = {}
    found, revision = Readable(Snapshot("", "")), 0
    if remains.control:
        readable, found = await readable_accounts(remains.control)
        rows = {row.id: row for row in readable if not isinstance(row, SignIn)}
        with suppress(Damaged):
            revision = await remains.control.revision()
    saved = {row.id: row for row in backup.accounts} if backup else {}
    since = backup.heads.get(SYSTEM_LIBRARY, Head()).revision if backup else 0
    acknowledged = remains.acknowledged.get(SYSTEM_LIBRARY, 0)
    has_gaps = bool(remains.lost_files or found.skipped_kinds or not remains.control)
    is_in_doubt = has_gaps or revision < acknowledged
    if is_in_doubt and revision <= since and saved:
        taken, rows = set(saved), {}
    else:
        taken = saved.keys() - rows.keys() if has_gaps else saved.keys() & found.unreadable_ids
    rows |= {key: saved[key] for key in taken}
    outcome = Outcome(SYSTEM_LIBRARY, len(rows), backup.name if backup else None, sorted(taken))
    outcome.lost = sorted(found.unreadable_ids - rows.keys())
    outcome.may_lack_more = is_in_doubt and max(revision, acknowledged) > since
    return list(rows.values()), outcome if taken or outcome.lost or outcome.may_lack_more else None
