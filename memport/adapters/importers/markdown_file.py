"""One Markdown file of a folder, and what ADRs and skills read from it alike."""

import os
import re
from functools import partial
from pathlib import Path
from typing import Any, Self

from attrs import frozen

from memport.adapters.formats import markdown, structuring
from memport.adapters.formats.bundle_rows import read_descriptor
from memport.adapters.formats.dates import read_date
from memport.adapters.formats.front_matter import NO_VALUES
from memport.adapters.formats.markdown import Document
from memport.adapters.formats.obsidian import is_drawing, without_data
from memport.adapters.importers.fields import Fields
from memport.adapters.importers.reading import Reading
from memport.adapters.system.text import read_text
from memport.domain.model import descriptors, limits, times
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.names import digest
from memport.domain.model.secrets import has_unclosed_private, private_parts, without_private

MARKDOWN_SUFFIXES = (".md", ".markdown")
# In the front matter of our own exports.
PROJECT_KEY = "memport-project"
_MOST_FILES = 50_000
# Text from a web page has no-break spaces, after which Markdown and YAML see no indent, item, heading or field.
_MARKUP = re.compile(r"^(?:[ \t\xa0>]|(?:[-*+]|\d{1,9}[.)]|#{1,6}|[A-Za-z_-]{1,40}:)(?=[ \xa0]))++", re.MULTILINE)
# A file can be mostly images.
_MOST_BYTES = 50_000_000
# Enough for its front matter.
_OPENING_CHARS = 10_000
# Why a file is left.
OF_A_SKILL = "a skill keeps only its SKILL.md"
_OTHER_DOCUMENTS = (".rst", ".adoc", ".asciidoc", ".org", ".rtf", ".doc", ".docx", ".odt", ".pdf", ".canvas")


def printable(path: str | Path) -> str:
    return os.fsencode(path).decode(errors="replace")


def name_within(root: Path, path: Path) -> str:
    return printable(path.relative_to(root).as_posix())


def is_skill(path: Path) -> bool:
    return path.name.lower() == "skill.md"


def why_not_markdown(name: str) -> str:
    """Documents may be missed, so they are counted apart."""
    return "not Markdown: " + (
        "other documents" if name.lower().endswith(_OTHER_DOCUMENTS) else "source code, images and the like"
    )


def with_plain_spaces(text: str) -> str:
    return _MARKUP.sub(lambda found: found[0].replace("\xa0", " "), text)


def refuse_too_many(root: Path, count: int) -> None:
    if count > _MOST_FILES:
        raise InvalidInput(f"{root} holds more than the limit of {_MOST_FILES:,} files. Name a smaller folder.")


@frozen
class MarkdownFile:
    # Its path within the folder.
    name: str
    document: Document
    modified_at: str
    # The import that it is part of.
    reading: Reading

    @classmethod
    def read(cls, reading: Reading, path: Path, name: str) -> Self:
        too_long = InvalidInput(f"{name} is over the limit of {limits.TEXT_CHARS:,} characters. Split it.")
        if path.stat().st_size > _MOST_BYTES:
            raise too_long
        text, modified_at = read_text(path), times.from_nanoseconds(path.stat().st_mtime_ns)
        if len(text) > limits.TEXT_CHARS:
            opening = markdown.parse(text[:_OPENING_CHARS])
            text = without_data(text, is_drawing(name, opening))
            # Each field of an ADR that we exported can be that long.
            if len(text) > limits.TEXT_CHARS * (4 if opening.front_matter.is_our_export else 1) + _OPENING_CHARS:
                raise too_long
        # Before it is parsed, since a private part can span many rules, and hold links and tags.
        if has_unclosed_private(text):
            reading.notes.append(f"{name}: a `<private>` tag is never closed, so all that follows it was left out")
        reading.masked += len(private_parts(text))
        document = markdown.parse(text := without_private(text))
        if "\xa0" in text and not document.front_matter.is_our_export:
            document = markdown.parse(with_plain_spaces(text))
        return cls(name, document, modified_at, reading)

    @property
    def is_empty(self) -> bool:
        return not (self.document.body or self.document.front_matter.fields)

    def error(self, line: int, problem: object) -> InvalidInput:
        return InvalidInput(f"{self.name}:{line}: {problem}. Nothing was imported.")

    def note(self, line: int, text: str) -> None:
        self.reading.notes.append(f"{self.name}:{line}: {text}")

    def skip(self, reason: str) -> None:
        self.reading.skip(f"{self.name}:1", reason)

    def guess(self, field: str, value: str) -> str:
        self.note(1, f"it has no {field}, so {quoted(value)} stands in")
        return value

    def fields(self) -> Fields:
        """The fields of its front matter. What was unclear there is noted."""
        front_matter = self.document.front_matter
        for line, text in front_matter.notes:
            self.note(line, text)

        def note_problem(key: str, problem: str) -> None:
            self.note(front_matter.lines.get(key, 1), f"{problem}, so it is only kept as an attribute")

        return Fields(front_matter.fields, note_problem)

    def common_fields(self, fields: Fields, kind: str, kept: dict[str, Any], born_at: str = "") -> dict[str, Any]:
        """The id, dates and attributes of the file's record. The id comes from the path, so an edit keeps it."""
        ref = f"{kind}:{digest(self.name)[:20]}"
        for key in ("tags", "entities"):
            if isinstance(value := self.document.front_matter.fields.get(key), str) and value.lower() in NO_VALUES:
                fields.take(key, repr)
        for name in fields.texts("entities"):
            if name.strip():
                self.reading.mention(ref, name)
        fields.take(PROJECT_KEY, repr)
        ours = descriptors.NAMES if self.document.front_matter.is_our_export else ()
        described = {name: one for name in ours if (one := fields.take(name, partial(read_descriptor, name)))}
        own = fields.take("attributes", structuring.mapping) or {}
        return {
            **described,
            "id": ref,
            "created_at": fields.take("created", read_date) or born_at,
            "updated_at": self.modified_at,
            "tags": fields.tags("tags"),
            "source": fields.text("source") or "import",
            "author": fields.text("saved-by"),
            "attributes": fields.rest(**kept | own),
        }
