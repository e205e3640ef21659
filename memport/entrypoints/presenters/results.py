"""What tools return. Each can say itself as JSON or a sentence, and has fields for those who word it otherwise."""

import json
from typing import Any

from attrs import Factory, asdict, define, field

from memport.domain.model import limits
from memport.domain.model.deleted_files import Named
from memport.domain.model.errors import quoted
from memport.domain.services.library.screening import Screening
from memport.domain.services.reading.lookup import Saved
from memport.entrypoints.presenters.notes import holder_notes, masking_notes
from memport.entrypoints.presenters.rows import Row

KEEPING = "and the user says so, correct the record with keep_secrets: true"


@define
class Result:
    # Worded for a caller of tools.
    notes: list[str] = field(factory=list, kw_only=True)
    screening: Screening = field(factory=Screening, kw_only=True)
    # Set if it came from another of the connection's libraries.
    other_library_id: str | None = field(default=None, kw_only=True)

    @property
    def content(self) -> Any:
        raise NotImplementedError

    def shown(self) -> Any:
        """Its JSON, or else its sentence."""
        if not self.other_library_id:
            return self.content
        if isinstance(self.content, str):
            return f"{self.content} in library {quoted(self.other_library_id)}"
        return self.content | {"library": self.other_library_id}

    def warnings(self, keeping: str = KEEPING) -> list[str]:
        """What an entrypoint must pass on, even if it shows no notes. `keeping` says how it keeps a false alarm."""
        return masking_notes(self.screening, keeping)


@define
class Rows(Result):
    """Whole. Cutting them to a size is the work of `replies`."""

    rows: list[Row]
    offset: int = 0
    max_chars: int = limits.REPLY_CHARS

    @property
    def content(self) -> list[Row]:
        return self.rows


@define
class LeanRows(Rows):
    """Those of a core connection."""

    # Whether a list goes on past its limit.
    has_more: bool = False


@define
class Cited(Result):
    """An object whose shape another party has set, and that already fits the client."""

    row: Row

    @property
    def content(self) -> Row:
        return self.row


@define
class Details(Result):
    """One record, whole."""

    row: Row
    page: int | None = None
    etag: str | None = None

    @property
    def content(self) -> Row:
        return self.row


@define
class Sentence(Result):
    text: str

    @property
    def content(self) -> str:
        return self.text


@define
class Context(Sentence):
    """Text for a model, and the records that it shows."""

    ids: list[str]
    # Of an offer: the mark of the conversation's task, to send with its next prompt.
    task: str = ""
    # The `stored_text.mark` of each passage that need not be given again.
    given: list[str] = field(factory=list, kw_only=True)
    # Of a briefing: the records that its table of subjects names.
    listed_ids: list[str] = field(factory=list, kw_only=True)
    # Set where the text only says that there is nothing to give.
    is_empty: bool = field(default=False, kw_only=True)
    # For a caller with a `FileCheck`.
    named: list[Named] = field(factory=list, kw_only=True)


@define
class Similar:
    """A memory that a new one may replace."""

    id: str
    content: str
    is_near_duplicate: bool


@define
class StrandedRow:
    """A record that is superseded by nothing that stands."""

    id: str
    # An ADR's label, or the start of a memory in quotes.
    name: str
    # The status with which an ADR would stand again.
    status: str | None = None

    def sentence(self, how: str) -> str:
        again = f"stand again as {self.status}" if self.status else "stand again"
        return f"{self.name} ({self.id}) is superseded by nothing that stands. To let it {again}, {how}"


@define
class Changed(Sentence):
    id: str
    # The version that keeps what the record was.
    version_id: str | None = None
    # The closest first.
    similar: list[Similar] = Factory(list)
    # After a hard deletion, the other records that hold the same text. None if they could not be looked for.
    holder_ids: list[str] | None = Factory(list)
    stranded: list[StrandedRow] = Factory(list)
    # Where a save or a move has put it. None for everywhere.
    project: str | None = None
    is_moved: bool = False
    # Whether it was only given a subject or cues, and so keeps no version.
    is_filled_in: bool = False

    def warnings(self, keeping: str = KEEPING) -> list[str]:
        return [*super().warnings(keeping), *holder_notes(self.holder_ids)]

    @property
    def remarks(self) -> list[str]:
        """Its notes, without those of `advising`."""
        return [note for note in self.notes if not any(note.startswith(one.sentence("")) for one in self.stranded)]

    def advising(self, how: str = "call restore with its id.") -> "Changed":
        """Tells a caller of tools what is stranded, and which call lets it stand again."""
        self.notes += [one.sentence(how) for one in self.stranded]
        return self


def to_json(result: Any, **options: Any) -> str:
    """Any command's result, field by field."""
    return json.dumps(result, default=lambda value: asdict(value, recurse=False), **options)


def updated(what: str, saved: Saved[Any]) -> Changed:
    version_id = saved.version.id if saved.version else None
    kept = f" (previous version archived as {version_id})" if version_id else ""
    text = f"Updated {what}{kept}" if kept or saved.is_moved or saved.is_filled_in else f"No change to {what}"
    return Changed(text, saved.record.id, version_id, is_filled_in=saved.is_filled_in)
