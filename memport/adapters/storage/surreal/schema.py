"""Each list entry takes a database up one version. A released entry is never edited."""

# The version from which rows have checksums. Tables take any field, so its migration is empty, and the provider
# computes those of older rows. It keeps out earlier releases, which would change a row and not its checksum.
CHECKSUMS_VERSION = 2
# Keeps out those that had the database open already: they advance the revision and not `checked`.
FENCE = (
    "DEFINE EVENT OVERWRITE fence ON head WHEN $after.checked != $after.revision "
    "THEN { THROW 'This store has been upgraded. Upgrade memport on this replica.' }"
)
LINEAGES_VERSION = 3


def _index(table: str, field: str) -> str:
    return f"DEFINE INDEX by_{field.rstrip('.*')} ON `{table}` FIELDS {field}"


def _table(name: str, *indexed: str, kind: str = "NORMAL") -> list[str]:
    return [f"DEFINE TABLE `{name}` TYPE {kind} SCHEMALESS", *(_index(name, field) for field in indexed)]


LIBRARY_MIGRATIONS: list[list[str]] = [
    [
        *_table("entity", "name_keys.*", "created_at", "version_of"),
        *_table("episode", "occurred_at"),
        *_table("memory", "created_at", "version_of"),
        *_table("skill", "name"),
        *_table("adr", "number"),
        *_table("mentions", kind="RELATION"),
        *_table("relates_to", "from_id", "to_id", kind="RELATION"),
        # Vectors as bytes load and scan twenty times faster than as arrays of floats.
        *_table("embedding"),
        *_table("commit_log"),
        *_table("head"),
        "CREATE head:current SET revision = 0, token = '', last_adr_number = 0",
    ],
    [],
    # Without these indexes, a sync would scan a table for each deletion or changed episode.
    [*_table("lineage"), _index("memory", "superseded_by"), _index("episode", "version_of")],
    # Lineages gain a clock for each part. This keeps out 1.1.0, which would take those for damage.
    [],
    [_index(table, "project") for table in ("entity", "episode", "memory", "skill", "adr", "relates_to")],
    # Records gain a subject, cues and triggers.
    [],
    [_index("episode", "conversation_id")],
    # Records also gain `stopped_in`.
    _table("usage", "sort", "conversation"),
]

SYSTEM_MIGRATIONS: list[list[str]] = [
    [
        *_table("library"),
        *_table("user"),
        *_table("key"),
        *_table("workspace"),
        *_table("grant"),
        *_table("sign_in"),
        *_table("audit", "created_at"),
        *_table("head"),
        "CREATE head:current SET revision = 0",
    ],
    [],
    _table("ticket"),
]
