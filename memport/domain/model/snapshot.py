"""A library's content as a value: what an export yields and what every file reader hands to an import."""

from attrs import Factory, define, field, frozen

from memport.domain.model.embedding import Embedding
from memport.domain.model.projects import Checkout
from memport.domain.model.records import LineageRow, MemoryType, Mention, Record, Relation


@frozen
class ExportScope:
    memory_types: tuple[MemoryType, ...] = ()
    since: str | None = None
    entity_ids: tuple[str, ...] = ()
    # A project's name, or `EVERYWHERE`.
    project: str | None = None


@frozen
class Piece:
    """One record of a file."""

    record_id: str
    # Equal for two statements of one rule under different headings, and for two skills of one name.
    key: str = ""
    # How many characters at the start of a rule are its headings and lead-in.
    context_chars: int = 0


@frozen
class SourceFile:
    # Its path within the source.
    name: str
    # A digest of its whole path, which is the same whichever folder is taken for the source.
    path: str
    pieces: tuple[Piece, ...] = field(default=(), eq=False)
    holds_rules: bool = False
    # The names of the instruction files that it was read as a part of.
    included_by: tuple[str, ...] = ()


@frozen
class SourceRoot:
    """A repository, vault or other folder. A copy has another `folder`, and a clone the same `repository`."""

    name: str
    # Both are digests.
    folder: str
    repository: str | None = None


@frozen
class Revision:
    """Where a working tree stands against its repository's main line."""

    # Digests. A clone's worktrees share the first.
    clone: str
    branch: str
    is_main: bool
    # Orders the main line's commits. It is that of the last one which the working tree has.
    position: str
    # By name, a digest of each file in that commit, and the names of those that the working tree has otherwise.
    committed: dict[str, str]
    changed: frozenset[str]
    # The clone's branches that are checked out, or not yet merged.
    open_branches: frozenset[str]


@frozen
class Origin:
    """The files that a snapshot was read from."""

    root: SourceRoot
    files: tuple[SourceFile, ...]
    # Every instruction file whose name starts so was read, except those that start as one of `passed_over`.
    searched: str | None = None
    passed_over: tuple[str, ...] = ()
    revision: Revision | None = None
    # The names of files that are still included, but are excluded, ignored or unreadable.
    unread_includes: tuple[str, ...] = ()


@define
class Snapshot:
    """Ids need only be unique within the snapshot: an import replaces those that are malformed or taken."""

    library_id: str
    taken_at: str
    records: list[Record] = Factory(list)
    mentions: list[Mention] = Factory(list)
    relations: list[Relation] = Factory(list)
    # By record id. A bundle carries only the first row.
    embeddings: dict[str, Embedding] = Factory(dict)
    last_adr_number: int = 0
    scope: ExportScope = ExportScope()
    entities_match_by_name: bool = False
    # A digest of the path of the folder that it was read from. Its ADRs' ids then come from their files' names.
    folder: str | None = None
    # Whether its records follow a source that goes on changing, so that importing it again updates them.
    tracks_source: bool = False
    # Tells which record of the library each one is, if it tracks its source. Without it, their ids do.
    origin: Origin | None = None
    # Kept by backups and by copies between engines, so that the library goes on syncing. A bundle has none.
    lineages: list[LineageRow] = Factory(list)
    # Where its files lie, or its conversations were held. Its records have their names.
    checkouts: tuple[Checkout, ...] = ()
    # What was read with it from the files of other projects.
    others: list["Snapshot"] = Factory(list)

    @property
    def parts(self) -> list["Snapshot"]:
        return [self, *self.others]

    @property
    def is_export(self) -> bool:
        """Whether it is a library's own content, and not what a reader made of other files."""
        return not (self.entities_match_by_name or self.folder or self.tracks_source)
