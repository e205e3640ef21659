"""A library's content as a value: what an export yields and what every file reader hands to an import."""

from attrs import Factory, define, frozen

from memport.domain.model.embedding import Embedding
from memport.domain.model.records import MemoryType, Mention, Record, Relation


@frozen
class ExportScope:
    memory_types: tuple[MemoryType, ...] = ()
    since: str | None = None
    entity_ids: tuple[str, ...] = ()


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
