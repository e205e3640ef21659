"""What a library holds: five kinds of record, and two kinds of edge between them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, ClassVar, Literal

from attrs import Factory, field, frozen

from memport.domain.model import attributes
from memport.domain.model.names import digest, name_key

MemoryType = Literal["fact", "preference", "decision", "task", "reference"]
AdrStatus = Literal["proposed", "accepted", "superseded", "deprecated"]

# The type of an entity that has only been mentioned.
UNTYPED = "concept"
# The type of an archived relation from an entity to itself, by which a project sees an entity that it only described.
DESCRIBED_IN = "described_in"
# Starts the `source` of an episode that was made from a chat's transcript. The client's name follows.
CONVERSATION = "conversation:"


@frozen(kw_only=True)
class Record:
    """A subclass declares every fact about its kind. Services, the index, bundles and pages all read them here.

    An earlier version is an archived copy whose `version_of` names the current record.
    """

    kind: ClassVar[str]
    # Names its sub-store, and its section of a bundle.
    plural: ClassVar[str]
    # The plural as people read it.
    plural_label: ClassVar[str]
    # The field that dates the record in lists and date filters.
    date_field: ClassVar[str] = "created_at"
    # The field that holds the moment after which it leaves lists and searches.
    expiry_field: ClassVar[str | None] = None
    # Fields that hold another record's id, each with that record's kind. Every kind also has `version_of`.
    links: ClassVar[Mapping[str, str]] = {}
    # The link to the record under which it was saved. Those saved next to it there are its context in a search.
    context_field: ClassVar[str | None] = None
    # The link to the record of its kind that it is a part of. Searches find a part, and lists leave it out.
    whole_field: ClassVar[str | None] = None
    # The field that holds the name, or names, that no other live record of the kind may hold.
    unique_field: ClassVar[str | None] = None
    # Fields that searches often filter on, so the index keeps them. It asks the store about any other.
    filter_fields: ClassVar[tuple[str, ...]] = ()
    # The fields that show it in a reference from another record.
    brief_fields: ClassVar[tuple[str, ...]]
    # The field that says what sort of record it is within its kind.
    subtype_field: ClassVar[str | None] = None
    # Those of the `descriptors` that it takes.
    descriptor_fields: ClassVar[tuple[str, ...]] = ("subject", "cues", "applies_to")

    id: str
    created_at: str
    updated_at: str
    author: str | None = None
    archived: bool = False
    version_of: str | None = None
    attributes: str = attributes.NONE
    # None for everywhere. A version has that of its record.
    project: str | None = None
    # What it is about, without its value, and the situations in which it matters.
    subject: str | None = None
    cues: tuple[str, ...] = ()
    # The `triggers` that bring it to a copilot unasked.
    applies_to: tuple[str, ...] = ()
    # Of a record for everywhere: the projects in which no copilot is given it unasked.
    stopped_in: tuple[str, ...] = ()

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
    def searched_texts(self) -> tuple[object, ...]:
        """All that its passages are made from."""
        return self.main_text, self.extra_text, self.subject, self.cues

    @property
    def content_hash(self) -> str:
        """What a merging import matches on."""
        return digest(self.main_text)

    @property
    def words(self) -> tuple[str, ...]:
        """All that it says, without its dates and state."""
        return self.main_text, self.extra_text, self.attributes, self.content_hash

    @property
    def unique_names(self) -> tuple[str, ...]:
        names = getattr(self, self.unique_field) if self.unique_field else ()
        return (names,) if isinstance(names, str) else names

    @property
    def namespace(self) -> str:
        """Within which its `unique_names` are unique."""
        return self.project or ""

    @property
    def context_id(self) -> str | None:
        return getattr(self, self.context_field) if self.context_field else None

    @property
    def whole_id(self) -> str | None:
        return getattr(self, self.whole_field) if self.whole_field else None

    @property
    def owner_id(self) -> str | None:
        """The record that it only goes along with, as its version or its part."""
        return self.version_of or self.whole_id

    @property
    def predecessor_id(self) -> str | None:
        """The record that it replaces, where that one stays in searches."""
        return None

    @property
    def is_bare_name(self) -> bool:
        """Whether it is a name with nothing said about it."""
        return False

    @property
    def is_conversation(self) -> bool:
        """Whether it was taken from a chat, and so is nothing that anyone chose to save."""
        return False

    @property
    def prominence(self) -> float:
        """Its claim to a place in a briefing, from 0 to 1."""
        return 0.5

    def is_expired(self, now: str) -> bool:
        expiry = getattr(self, self.expiry_field) if self.expiry_field else None
        return expiry is not None and expiry <= now

    @classmethod
    @cache
    def all_links(cls) -> dict[str, str]:
        return {"version_of": cls.kind, **cls.links}


@frozen(kw_only=True)
class Memory(Record):
    kind = "memory"
    plural = plural_label = "memories"
    expiry_field = "expires_at"
    links: ClassVar = {"source_episode_id": "episode", "superseded_by": "memory"}
    context_field = "source_episode_id"
    filter_fields = ("memory_type", "source_episode_id")
    brief_fields = ("content",)
    subtype_field = "memory_type"

    content: str
    memory_type: MemoryType = "fact"
    importance: float = 0.5
    source_episode_id: str | None = None
    superseded_by: str | None = None
    expires_at: str | None = None

    @property
    def main_text(self) -> str:
        return self.content

    @property
    def prominence(self) -> float:
        return self.importance


@frozen(kw_only=True)
class Episode(Record):
    """A conversation's episode holds its first turn. Each later turn is a part of it: see `turns`."""

    kind = "episode"
    plural = plural_label = "episodes"
    date_field = "occurred_at"
    links: ClassVar = {"conversation_id": "episode"}
    whole_field = context_field = "conversation_id"
    filter_fields = ("conversation_id",)
    brief_fields = ("title",)
    descriptor_fields = ("subject", "cues")

    title: str
    content: str
    source: str
    occurred_at: str
    conversation_id: str | None = None
    # Its number there, from 2.
    turn: int | None = None

    @property
    def heading(self) -> str:
        return self.title

    @property
    def main_text(self) -> str:
        """A turn's title is only its number, which no search should match."""
        return self.content if self.turn else f"{self.title}\n{self.content}"

    @property
    def is_conversation(self) -> bool:
        return self.source.startswith(CONVERSATION)


@frozen(kw_only=True)
class Skill(Record):
    kind = "skill"
    plural = plural_label = "skills"
    unique_field = "name"
    filter_fields = ("name", "tags")
    brief_fields = ("name",)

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
    plural, plural_label = "adrs", "ADRs"
    date_field = "decided_at"
    links: ClassVar = {"supersedes": "adr"}
    filter_fields = ("number", "status", "tags")
    brief_fields = ("number", "adr", "title")
    subtype_field = "status"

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

    @property
    def predecessor_id(self) -> str | None:
        return self.supersedes


def _name_keys(entity: "Entity") -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(name_key, (entity.name, *entity.aliases))))


@frozen(kw_only=True)
class Entity(Record):
    """All projects share it. Its `project` is where it was first named, and others see it once they name it too."""

    kind = "entity"
    plural = plural_label = "entities"
    unique_field = "name_keys"
    brief_fields = ("name",)
    subtype_field = "entity_type"
    descriptor_fields = ()

    name: str
    entity_type: str = UNTYPED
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

    @property
    def namespace(self) -> str:
        return ""

    @property
    def is_bare_name(self) -> bool:
        return not self.summary

    @property
    def is_described(self) -> bool:
        return bool(self.summary or self.aliases or self.attributes != attributes.NONE)


@frozen(kw_only=True)
class Relation:
    """A typed edge between two entities. To give an id other ends, a batch deletes it and puts it again."""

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
    project: str | None = None

    @property
    def identity(self) -> tuple[str, ...]:
        """A library holds at most one relation with these. Tombstones keep a digest of them."""
        return self.from_id, self.to_id, self.relation_type, *filter(None, [self.project])


@frozen(order=True)
class Mention:
    """An edge from a memory, episode, skill or ADR to an entity."""

    record_id: str
    entity_id: str


@frozen
class LineageRow:
    """What sync knows of a record or relation, as text that only the domain reads. Its id is `lineage:` and theirs."""

    kind: ClassVar[str] = "lineage"

    id: str
    text: str

    @classmethod
    def id_for(cls, subject_id: str) -> str:
        return f"{cls.kind}:{subject_id}"

    @property
    def subject_id(self) -> str:
        return self.id.partition(":")[2]


# In the order of a bundle's sections.
RECORD_TYPES: dict[str, type[Record]] = {cls.kind: cls for cls in (Entity, Episode, Memory, Skill, Adr)}
# In the order in which people meet them: memories first, and last the entities that the others mention.
KINDS = tuple(sorted(RECORD_TYPES, key=lambda kind: (kind != Memory.kind, kind == Entity.kind)))
MENTIONING_KINDS = tuple(kind for kind in KINDS if kind != Entity.kind)

if TYPE_CHECKING:
    Kind = str
else:
    Kind = Literal[KINDS]

_ID = re.compile(rf"(?:{'|'.join([*RECORD_TYPES, Relation.kind])}):[a-z0-9]{{20}}")


def entities_by_record(mentions: Iterable[Mention]) -> defaultdict[str, set[str]]:
    entity_ids = defaultdict(set)
    for mention in mentions:
        entity_ids[mention.record_id].add(mention.entity_id)
    return entity_ids


def links_to(kind: str) -> list[tuple[str, str]]:
    """The kinds and fields that can name a record of this kind, apart from `version_of`."""
    return [(cls.kind, name) for cls in RECORD_TYPES.values() for name, target in cls.links.items() if target == kind]


def is_id(text: str, kind: str | None = None) -> bool:
    return _ID.fullmatch(text) is not None and kind in (None, kind_of(text))


def kind_of(record_id: str) -> str:
    return record_id.partition(":")[0]


def _lines(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part)
