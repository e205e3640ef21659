"""What a library holds."""

import re
from typing import ClassVar, Literal

from attrs import Factory, field, frozen

from memport.domain.model import attributes
from memport.domain.model.names import digest, name_key

MemoryType = Literal["fact", "preference", "decision", "task", "reference"]
AdrStatus = Literal["proposed", "accepted", "superseded", "deprecated"]
Kind = Literal["memory", "episode", "skill", "adr", "entity"]


@frozen(kw_only=True)
class Record:
    """An earlier version is an archived copy whose `version_of` names the current record."""

    kind: ClassVar[Kind]
    # The field that dates the record in lists and date filters.
    date_field: ClassVar[str] = "created_at"

    id: str
    created_at: str
    updated_at: str
    author: str | None = None
    archived: bool = False
    version_of: str | None = None
    attributes: str = attributes.NONE

    @property
    def date(self) -> str:
        return str(getattr(self, self.date_field))

    @property
    def heading(self) -> str | None:
        """The record's name or title, where it has one."""
        return None

    @property
    def main_text(self) -> str:
        """The text behind the bundle's `embedding` and a result's `score`."""
        raise NotImplementedError

    @property
    def extra_text(self) -> str:
        """The rest of what a search reads."""
        return ""

    @property
    def content_hash(self) -> str:
        """What a merging import matches on."""
        return digest(self.main_text)


@frozen(kw_only=True)
class Memory(Record):
    kind = "memory"

    content: str
    memory_type: MemoryType = "fact"
    importance: float = 0.5
    source_episode_id: str | None = None
    superseded_by: str | None = None
    expires_at: str | None = None

    @property
    def main_text(self) -> str:
        return self.content


@frozen(kw_only=True)
class Episode(Record):
    kind = "episode"
    date_field = "occurred_at"

    title: str
    content: str
    source: str
    occurred_at: str

    @property
    def heading(self) -> str:
        return self.title

    @property
    def main_text(self) -> str:
        return f"{self.title}\n{self.content}"


@frozen(kw_only=True)
class Skill(Record):
    kind = "skill"

    name: str
    description: str
    content: str
    tags: tuple[str, ...] = ()
    source: str = "manual"

    @property
    def heading(self) -> str:
        return self.name

    @property
    def main_text(self) -> str:
        return f"{self.name}\n{self.description}"

    @property
    def extra_text(self) -> str:
        return _lines(self.content, ", ".join(self.tags))

    @property
    def content_hash(self) -> str:
        return digest(f"{self.main_text}\n{self.content}")


@frozen(kw_only=True)
class Adr(Record):
    kind = "adr"
    date_field = "decided_at"

    number: int
    title: str
    context: str
    decision: str
    consequences: str | None = None
    alternatives: str | None = None
    status: AdrStatus = "proposed"
    supersedes: str | None = None
    tags: tuple[str, ...] = ()
    source: str = "manual"
    decided_at: str

    @property
    def label(self) -> str:
        return f"ADR-{self.number:04}"

    @property
    def heading(self) -> str:
        return f"{self.label} {self.title}"

    @property
    def main_text(self) -> str:
        return f"{self.title}\n{self.context}\n{self.decision}"

    @property
    def extra_text(self) -> str:
        return _lines(self.consequences, self.alternatives, ", ".join(self.tags))


def _name_keys(entity: "Entity") -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(name_key, (entity.name, *entity.aliases))))


@frozen(kw_only=True)
class Entity(Record):
    kind = "entity"

    name: str
    entity_type: str = "concept"
    summary: str | None = None
    aliases: tuple[str, ...] = ()
    # Derived, and stored so that engines can look names up without knowing how they fold.
    name_keys: tuple[str, ...] = field(init=False, default=Factory(_name_keys, takes_self=True))

    @property
    def heading(self) -> str:
        return self.name

    @property
    def main_text(self) -> str:
        return _lines(self.name, ", ".join(self.aliases), self.summary)

    @property
    def content_hash(self) -> str:
        return digest(f"{len(self.name)}:{self.name}{self.entity_type}")


@frozen(kw_only=True)
class Relation:
    """A typed edge between two entities. An id keeps its two ends for life."""

    kind: ClassVar[str] = "relates_to"

    id: str
    from_id: str
    to_id: str
    relation_type: str
    attributes: str = attributes.NONE
    created_at: str
    updated_at: str
    author: str | None = None
    archived: bool = False


@frozen(order=True)
class Mention:
    """An edge from a memory, episode, skill or ADR to an entity."""

    record_id: str
    entity_id: str


RECORD_TYPES: dict[str, type[Record]] = {cls.kind: cls for cls in (Entity, Episode, Memory, Skill, Adr)}
# The fields through which one record points at another.
LINK_FIELDS: dict[str, tuple[str, ...]] = {
    "entity": ("version_of",),
    "episode": ("version_of",),
    "memory": ("version_of", "source_episode_id", "superseded_by"),
    "skill": ("version_of",),
    "adr": ("version_of", "supersedes"),
}

_ID = re.compile(r"(?:entity|episode|memory|skill|adr|relates_to):[a-z0-9]{20}")


def is_id(text: str, kind: str | None = None) -> bool:
    return _ID.fullmatch(text) is not None and kind in (None, kind_of(text))


def kind_of(record_id: str) -> str:
    return record_id.partition(":")[0]


def _lines(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part)
