"""Everything that a storage driver needs. The names in `__all__` are public."""

from memport.domain.model.accounts import (
    ACCOUNT_TYPES,
    AccountRecord,
    ApiKey,
    AuditEntry,
    Grant,
    SignIn,
    Ticket,
    User,
    Workspace,
)
from memport.domain.model.embedding import Embedding, Vector, rank_by_cosine
from memport.domain.model.errors import Conflict, Damaged, Misconfigured, OutcomeUnknown, Unavailable
from memport.domain.model.names import SYSTEM_LIBRARY, storage_name
from memport.domain.model.records import (
    RECORD_TYPES,
    Adr,
    Entity,
    Episode,
    LineageRow,
    Memory,
    Mention,
    Record,
    Relation,
    Skill,
    kind_of,
)
from memport.domain.model.usage import UsageRow
from memport.ports.batch import LOG_LENGTH, Batch, Commit, Head, Rollback
from memport.ports.filters import Between, Condition, Filter, Mentions, OneOf, Overlaps, UnsetOrAfter, meets
from memport.ports.repair import Remains as Remains
from memport.ports.rows import checksum, columns, from_checked_row, from_row, to_row
from memport.ports.store import (
    BaseLibraryStore,
    BeforeUpgrade,
    BulkStore,
    ControlStore,
    GraphStore,
    KeepsLineages,
    KeepsTickets,
    LibraryStore,
    RecordStore,
    StoreConfig,
    StoreProvider,
    Table,
    UnlistsLibraries,
    UsageTable,
)
from memport.ports.upgrades import Schema, upgrade

__all__ = [
    "ACCOUNT_TYPES", "LOG_LENGTH", "RECORD_TYPES", "SYSTEM_LIBRARY", "AccountRecord", "Adr", "ApiKey", "AuditEntry",
    "BaseLibraryStore", "Batch", "BeforeUpgrade", "Between", "BulkStore", "Commit", "Condition", "Conflict",
    "ControlStore", "Damaged", "Embedding", "Entity", "Episode", "Filter", "Grant", "GraphStore", "Head",
    "KeepsLineages", "KeepsTickets", "LibraryStore", "LineageRow", "Memory", "Mention", "Mentions", "Misconfigured",
    "OneOf", "OutcomeUnknown", "Overlaps", "Record", "RecordStore", "Relation", "Rollback", "Schema", "SignIn",
    "Skill", "StoreConfig", "StoreProvider", "Table", "Ticket", "Unavailable", "UnlistsLibraries", "UnsetOrAfter",
    "UsageRow", "UsageTable", "User", "Vector", "Workspace", "checksum", "columns", "from_checked_row", "from_row",
    "kind_of", "meets", "rank_by_cosine", "storage_name", "to_row", "upgrade",
]  # fmt: skip
