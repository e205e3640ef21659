"""One Markdown file of a folder, and what ADRs and skills read from it alike."""

from pathlib import Path
from typing import Any, Self

from attrs import frozen

from memport.adapters.formats import markdown, structuring
from memport.adapters.formats.dates import read_date
from memport.adapters.formats.markdown import Document
from memport.adapters.importers.fields import Fields
from memport.adapters.importers.reading import Reading
from memport.adapters.system.files import read_text
from memport.domain.model import limits, times
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.names import digest
from memport.domain.model.secrets import has_unclosed_private, private_parts, without_private

# What people write in a field that they have no value for.
NO_VALUES = ("", "none", "n/a", "null", "~", "-")


@frozen
class MarkdownFile:
    # Its path within the folder.
    name: str
    document: Document
    modified_at: str

    @classmethod
    def read(cls, reading: Reading, path: Path, name: str) -> Self:
        if path.stat().st_size > 4 * limits.TEXT_CHARS:
            raise InvalidInput(f"{name} is over the limit of {limits.TEXT_CHARS:,} characters. Split it.")
        # Before it is parsed, since a private part can span many rules, and hold links and tags.
        text, modified_at = read_text(path), times.from_nanoseconds(path.stat().st_mtime_ns)
        if has_unclosed_private(text):
            note = f"{name}: a `<private>` tag is never closed, so all that follows it was left out"
            reading.notes.append(note)
        reading.masked += len(private_parts(text))
        return cls(name, markdown.parse(without_private(text)), modified_at)

    def error(self, line: int, problem: object) -> InvalidInput:
        return InvalidInput(f"{self.name}:{line}: {problem}. Nothing was imported.")

    def note(self, reading: Reading, line: int, text: str) -> None:
        reading.notes.append(f"{self.name}:{line}: {text}")

    def guess(self, reading: Reading, line: int, field: str, value: str) -> str:
        self.note(reading, line, f"it has no {field}, so {quoted(value)} stands in")
        return value

    def fields(self, reading: Reading) -> Fields:
        """The fields of its front matter. What was unclear there is noted."""
        front_matter = self.document.front_matter
        for line, text in front_matter.notes:
            self.note(reading, line, text)

        def note_problem(key: str, problem: str) -> None:
            self.note(reading, front_matter.lines.get(key, 1), f"{problem}, so it is only kept as an attribute")

        return Fields(front_matter.fields, note_problem)

    def common_fields(
        self, reading: Reading, fields: Fields, kind: str, kept: dict[str, Any], born_at: str = ""
    ) -> dict[str, Any]:
        """The id, dates and attributes of the file's record. The id comes from the path, so an edit keeps it."""
        ref = f"{kind}:{digest(self.name)[:20]}"
        for key in ("tags", "entities"):
            if isinstance(value := self.document.front_matter.fields.get(key), str) and value.lower() in NO_VALUES:
                fields.take(key, repr)
        for name in fields.texts("entities"):
            if name.strip():
                reading.mention(ref, name)
        own = fields.take("attributes", structuring.mapping) or {}
        return {
            "id": ref,
            "created_at": fields.take("created", read_date) or born_at,
            "updated_at": self.modified_at,
            "tags": fields.tags("tags"),
            "source": fields.text("source") or "import",
            "author": fields.text("saved-by"),
            "attributes": fields.rest(**kept | own),
        }
