"""Each list entry takes a schema up one version. A released entry is never edited.

Text that is ordered uses the "C" collation: code points, as on every other engine. `{vector}` stands for
the schema that holds pgvector.
"""

_RECORD = """
    id text COLLATE "C" PRIMARY KEY, created_at text COLLATE "C" NOT NULL, updated_at text COLLATE "C" NOT NULL,
    author text, archived boolean NOT NULL, attributes text NOT NULL"""
_ACCOUNT = 'id text COLLATE "C" PRIMARY KEY, created_at text COLLATE "C" NOT NULL'

# The version from which rows have checksums. The provider computes those of older rows.
CHECKSUMS_VERSION = 2
LINEAGES_VERSION = 3


def _add_checksums(*tables: str) -> str:
    return ";".join(f'ALTER TABLE "{table}" ADD checksum bigint' for table in tables)


LIBRARY_MIGRATIONS: list[str] = [
    f"""
    CREATE TABLE entity ({_RECORD}, version_of text, name text NOT NULL, entity_type text NOT NULL,
        summary text, aliases text[] NOT NULL, name_keys text[] NOT NULL);
    CREATE TABLE episode ({_RECORD}, version_of text, title text NOT NULL, content text NOT NULL,
        source text NOT NULL, occurred_at text COLLATE "C" NOT NULL);
    CREATE TABLE memory ({_RECORD}, version_of text, content text NOT NULL, memory_type text NOT NULL,
        importance double precision NOT NULL, source_episode_id text, superseded_by text,
        expires_at text COLLATE "C");
    CREATE TABLE skill ({_RECORD}, version_of text, name text NOT NULL, description text NOT NULL,
        content text NOT NULL, tags text[] NOT NULL, source text NOT NULL);
    CREATE TABLE adr ({_RECORD}, version_of text, number bigint NOT NULL, title text NOT NULL,
        context text NOT NULL, decision text NOT NULL, consequences text, alternatives text, status text NOT NULL,
        supersedes text, tags text[] NOT NULL, source text NOT NULL, decided_at text COLLATE "C" NOT NULL);
    CREATE TABLE relates_to ({_RECORD}, from_id text NOT NULL, to_id text NOT NULL, relation_type text NOT NULL);
    CREATE TABLE mentions (record_id text COLLATE "C", entity_id text COLLATE "C",
        PRIMARY KEY (record_id, entity_id));
    CREATE TABLE embedding (record_id text COLLATE "C", passage integer, model text NOT NULL,
        vector {{vector}}.vector NOT NULL, PRIMARY KEY (record_id, passage));
    CREATE TABLE commit_log (revision bigint PRIMARY KEY, token text NOT NULL, ids text[]);
    CREATE TABLE head (revision bigint NOT NULL, token text NOT NULL, last_adr_number bigint NOT NULL);
    INSERT INTO head VALUES (0, '', 0);
    CREATE INDEX ON entity USING gin (name_keys);
    CREATE INDEX ON episode (occurred_at);
    CREATE INDEX ON memory (created_at);
    CREATE INDEX ON memory (version_of) WHERE version_of IS NOT NULL;
    CREATE INDEX ON memory (source_episode_id) WHERE source_episode_id IS NOT NULL;
    CREATE INDEX ON skill USING hash (name);
    CREATE INDEX ON adr (number);
    CREATE INDEX ON relates_to (from_id);
    CREATE INDEX ON relates_to (to_id);
    CREATE INDEX ON mentions (entity_id);
    """,
    _add_checksums("entity", "episode", "memory", "skill", "adr", "relates_to"),
    """
    CREATE TABLE lineage (id text COLLATE "C" PRIMARY KEY, text text NOT NULL, checksum bigint);
    CREATE INDEX ON memory (superseded_by) WHERE superseded_by IS NOT NULL;
    CREATE INDEX ON episode (version_of) WHERE version_of IS NOT NULL;
    CREATE INDEX ON entity (version_of) WHERE version_of IS NOT NULL;
    """,
    # Lineages gain a clock for each part. This keeps out 1.1.0, which would take those for damage.
    "SELECT 1",
    ";".join(
        f'ALTER TABLE {table} ADD project text COLLATE "C"; CREATE INDEX ON {table} (project)'
        for table in ("entity", "episode", "memory", "skill", "adr", "relates_to")
    ),
    ";".join(
        f"ALTER TABLE {table} ADD subject text, ADD cues text[] NOT NULL DEFAULT ARRAY[]::text[], "
        "ADD applies_to text[] NOT NULL DEFAULT ARRAY[]::text[]"
        for table in ("entity", "episode", "memory", "skill", "adr")
    ),
    """
    ALTER TABLE episode ADD conversation_id text, ADD turn bigint;
    CREATE INDEX ON episode (conversation_id) WHERE conversation_id IS NOT NULL;
    """,
    """
    CREATE TABLE usage (id text COLLATE "C" PRIMARY KEY, sort text NOT NULL, used_at text COLLATE "C" NOT NULL,
        user_id text NOT NULL, project text, conversation text NOT NULL, record_ids text[] NOT NULL,
        data text NOT NULL, checksum bigint);
    CREATE INDEX ON usage (sort, used_at);
    CREATE INDEX ON usage (conversation);
    """
    + ";".join(
        f"ALTER TABLE {table} ADD stopped_in text[] NOT NULL DEFAULT ARRAY[]::text[]"
        for table in ("entity", "episode", "memory", "skill", "adr")
    ),
]

SYSTEM_MIGRATIONS: list[str] = [
    f"""
    CREATE TABLE library (schema_name text PRIMARY KEY, library_id text NOT NULL);
    CREATE TABLE "user" ({_ACCOUNT}, name text NOT NULL, is_admin boolean NOT NULL, disabled boolean NOT NULL,
        default_read_only boolean NOT NULL, password_hash text);
    CREATE TABLE key ({_ACCOUNT}, user_id text NOT NULL, secret_hash text NOT NULL, label text NOT NULL,
        last_used_at text COLLATE "C", revoked_at text COLLATE "C");
    CREATE TABLE workspace ({_ACCOUNT}, library_id text NOT NULL, description text NOT NULL);
    CREATE TABLE "grant" ({_ACCOUNT}, user_id text NOT NULL, workspace_id text NOT NULL,
        read_only boolean NOT NULL);
    CREATE TABLE sign_in ({_ACCOUNT}, user_id text NOT NULL, csrf_token text NOT NULL,
        expires_at text COLLATE "C" NOT NULL);
    CREATE TABLE audit ({_ACCOUNT}, actor text NOT NULL, action text NOT NULL, subject text NOT NULL);
    CREATE INDEX ON audit (created_at);
    CREATE TABLE head (revision bigint NOT NULL);
    INSERT INTO head VALUES (0);
    """,
    _add_checksums("user", "key", "workspace", "grant", "sign_in", "audit"),
    f"""
    CREATE TABLE ticket ({_ACCOUNT}, purpose text NOT NULL, expires_at text COLLATE "C" NOT NULL,
        user_id text NOT NULL, data text NOT NULL, checksum bigint);
    CREATE INDEX ON ticket (expires_at);
    """,
    "ALTER TABLE library ADD unlisted_at bigint",
]
