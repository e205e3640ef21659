"""Reads an instruction file, or one of Claude Code's own notes, as a memory for each rule."""

import re
from collections import Counter

from attrs import frozen

from memport.adapters.importers import globs
from memport.adapters.importers.markdown_file import MarkdownFile
from memport.adapters.importers.project import phrasing
from memport.adapters.importers.project.splitting import Statement, split
from memport.adapters.secrets import mask
from memport.domain.model import attributes
from memport.domain.model.names import short_digest
from memport.domain.model.records import MemoryType
from memport.domain.model.snapshot import Piece
from memport.ports import Memory

_EVERY_FILE = {"*", "**", "**/*"}
# By the type that Claude Code gives a note.
_NOTE_TYPES: dict[str, MemoryType] = {"feedback": "preference", "reference": "reference"}
_INDEX_LINE = re.compile(r"\[[^\]\n]*\]\([^):/\n]+\.md\)")
_SHOWN_PATTERNS = 3
_LONGEST_LABEL = 300
# A shorter statement is not the same rule under another heading.
_WORDS_OF_A_RULE = 4


@frozen
class Scope:
    """The files that rules are for. By default all."""

    # A part of the project, and the first globs as they are written. These two go before a rule's text.
    folder: str = ""
    patterns: tuple[str, ...] = ()
    triggers: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """A long list of patterns would bury a short rule."""
        more = " and more" if len(self.patterns) > _SHOWN_PATTERNS else ""
        shown = ", ".join(self.patterns[:_SHOWN_PATTERNS]) + more
        return " ".join(filter(None, [shown and f"for {shown}", self.folder and f"in {self.folder}/"]))


def read_rules(file: MarkdownFile, scope: Scope, *, is_copilots_note: bool) -> list[tuple[Memory, Piece]]:
    fields = file.document.front_matter.fields
    statements = [
        one
        for one in split(file.document.lines)
        if not (phrasing.is_filler(one.text) or phrasing.only_refers(one.text))
    ]
    note_type, topic = "", _line(fields.get("description"))
    if is_copilots_note:
        # MEMORY.md lists the other notes, which are read themselves.
        statements = [one for one in statements if not _INDEX_LINE.match(one.text)]
        metadata = fields.get("metadata")
        note_type = _line(fields.get("type") or (isinstance(metadata, dict) and metadata.get("type"))).lower()
        topic = _line(fields.get("name")).replace("_", " ") or topic
    repeats = Counter(_folded(one.text) for one in statements)
    rules: dict[str, tuple[Memory, Piece]] = {}
    for statement in statements:
        context = _context(scope.label, statement, topic)
        text = _folded(statement.text)
        stands_alone = (
            repeats[text] == 1 and len(text.split()) >= _WORDS_OF_A_RULE and phrasing.is_order(statement.text)
        )
        # Masked, or the digest would let a password be guessed.
        said = (_folded(mask(one)) for one in (statement.lead_in if stands_alone else context, statement.text))
        key = short_digest("\n".join([scope.label, *said]))
        memory_type = _memory_type(statement, note_type)
        emphasis = "\n".join([*statement.headings[-1:], statement.lead_in, statement.text])
        memory = Memory(
            content=context + statement.text,
            memory_type=memory_type,
            importance=phrasing.importance(emphasis) if memory_type == "preference" else 0.5,
            applies_to=scope.triggers,
            attributes=attributes.encode({"applies_to": list(scope.patterns)} if scope.patterns else {}),
            **file.reading.stamp(f"rule {key}", file.modified_at),
        )
        rules.setdefault(key, (memory, Piece(memory.id, key, len(context))))
    return list(rules.values())


def _memory_type(statement: Statement, note_type: str) -> MemoryType:
    if note_type in _NOTE_TYPES:
        return _NOTE_TYPES[note_type]
    if note_type:
        return "preference" if phrasing.is_order(statement.text.partition("\n")[0]) else "fact"
    return phrasing.memory_type(statement.headings, statement.lead_in, statement.text)


def _line(value: object) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, list) else value if isinstance(value, str) else ""
    return " ".join(text.split())[:_LONGEST_LABEL].encode(errors="replace").decode()


def _folded(text: str) -> str:
    """The same for texts that differ only in wrapping, bold type or a last full stop."""
    return " ".join(text.replace("**", "").split()).rstrip(".")


def patterns_of(file: MarkdownFile) -> tuple[str, ...]:
    """The first globs of the files that the rules are for, as written. Empty for all."""
    fields = file.document.front_matter.fields
    listed = next(filter(None, (globs.listed(fields.get(name)) for name in globs.FIELDS)), [])
    patterns = globs.listed(_line(listed))
    is_for_all = _EVERY_FILE.intersection(patterns) or _line(fields.get("alwaysApply")).lower() == "true"
    return () if is_for_all else tuple(patterns)


def _context(scope: str, statement: Statement, topic: str) -> str:
    """What goes before the statement, as in `(in api/) Testing > Mocks: Never mock: `."""
    headings = " > ".join(statement.headings) or topic.rstrip(".")
    lead_in = phrasing.plain(statement.lead_in)
    context = " ".join(filter(None, [scope and f"({scope})", headings and f"{headings}:", lead_in and f"{lead_in}:"]))
    # Code, a table or a list must start on a line of its own.
    return context and context + ("\n" if re.match(r"```|~~~|[|>]|[-*+] |\d+[.)] ", statement.text) else " ")
