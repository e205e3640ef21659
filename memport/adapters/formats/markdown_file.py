"""One Markdown file of a folder, and what ADRs and skills read from it alike."""

from typing import Any

from attrs import frozen

from memport.adapters.formats import structuring
from memport.adapters.formats.dates import read_date
from memport.adapters.formats.fields import Fields
from memport.adapters.formats.markdown import Document
from memport.adapters.formats.reading import Reading
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.names import digest


@frozen
class MarkdownFile:
    # Its path within the folder.
    name: str
    document: Document
    modified_at: str

    def error(self, line: int, problem: object) -> InvalidInput:
        return InvalidInput(f"{self.name}:{line}: {problem}. Nothing was imported.")

    def guess(self, reading: Reading, line: int, field: str, value: str) -> str:
        reading.notes.append(f"{self.name}:{line}: it has no {field}, so {quoted(value)} stands in")
        return value

    def common_fields(
        self, reading: Reading, fields: Fields, kind: str, born_at: str, kept: dict[str, Any]
    ) -> dict[str, Any]:
        """The id, dates and attributes of the file's record. The id comes from the path, so an edit keeps it."""
        ref = f"{kind}:{digest(self.name)[:20]}"
        for name in fields.texts("entities"):
            if name.strip():
                reading.mention(ref, name)
        own = fields.take("attributes", structuring.mapping) or {}
        return {
            **reading.stamp(ref, fields.take("created", read_date) or born_at, self.modified_at),
            "tags": fields.tags("tags"),
            "source": fields.text("source") or "import",
            "author": fields.text("saved-by"),
            "attributes": fields.rest(**kept | own),
        }
