"""Reads a repository, a folder of notes or instruction files, or one such file."""

import re
from pathlib import Path

from attrs import evolve

from memport.adapters.importers.adr.folder import add_adrs
from memport.adapters.importers.adr.reader import AdrFile, read_adr
from memport.adapters.importers.adr.recognition import may_be_an_adr
from memport.adapters.importers.adrs_and_skills import read_skill
from memport.adapters.importers.markdown_file import MarkdownFile, printable
from memport.adapters.importers.project import layout
from memport.adapters.importers.project.identity import identify, short_digest
from memport.adapters.importers.project.instructions import read_rules
from memport.adapters.importers.project.notes import read_note
from memport.adapters.importers.project.tree import Found, Role, Tree
from memport.adapters.importers.reading import Reading
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.names import digest
from memport.domain.model.snapshot import Origin, Piece, SourceFile
from memport.ports import Memory, Skill

_SOUGHT = {Role.RULES: "instruction file with a rule", Role.NOTE: "note", None: "instruction file, ADR, skill or note"}
# A repository's files that say little about it, and are often its longest.
_BOILERPLATE = re.compile(r"(licen[cs]e|changelog|code[-_]of[-_]conduct|third[-_]party[-_]\w+)\.\w+", re.IGNORECASE)


def read_project(path: Path, now: str, only: Role | None = None) -> Reading:
    """With `Role.RULES`, only rules are read. With `Role.NOTE`, no file is taken for an ADR."""
    if not path.is_dir():
        if only is None:
            raise InvalidInput(f"is repository, but {path.name} is a file. Name the repository's folder.", field="kind")
        if not (
            path.suffix.lower() in (*layout.NOTE_SUFFIXES, ".txt", "") or layout.is_instruction_file(path.absolute())
        ):
            raise InvalidInput(
                f"needs Markdown or text, which {path.name} is not. Name another kind, or none.", field="kind"
            )
    reading = _Reader(path, now, only).read()
    if not (reading.snapshot.records or _has_instruction_file(reading)):
        raise reading.nothing_found(f"{path} holds no {_SOUGHT[only]}.")
    return reading


def _has_instruction_file(reading: Reading) -> bool:
    """An emptied one is worth importing, since its rules have left it."""
    origin = reading.snapshot.origin
    return bool(origin and any(file.holds_rules for file in origin.files))


class _Reader:
    def __init__(self, path: Path, now: str, only: Role | None) -> None:
        self._reading = Reading.of_another_tool(now)
        self._tree = Tree(path, self._reading)
        self._only = only
        self._files: list[SourceFile] = []
        self._adrs: list[AdrFile] = []
        # The ids of the memories so far by their key or text, and the skills by name, to store each once.
        self._memories: dict[str, str] = {}
        self._skills: dict[str, Skill] = {}

    def read(self) -> Reading:
        tree, snapshot = self._tree, self._reading.snapshot
        for found in self._found():
            try:
                self._read_file(found)
            except InvalidInput as error:
                if not tree.is_folder:
                    raise
                tree.pass_over(found.path, f"it cannot be read: {error}")
        add_adrs(self._reading, self._adrs, is_lone_file=False)
        ids = {record.id for record in snapshot.records}
        snapshot.mentions = [one for one in snapshot.mentions if one.record_id in ids]
        searched = "" if tree.folder == tree.root else f"{tree.name(tree.folder)}/"
        snapshot.folder = digest(printable(tree.root))
        snapshot.tracks_source = True
        snapshot.origin = Origin(
            identify(tree.root), tuple(self._files), searched if tree.is_folder else None, tuple(tree.passed_over)
        )
        return self._reading

    def _found(self) -> list[Found]:
        if not self._tree.is_folder:
            return [self._tree.lone_file(self._only or Role.NOTE)]
        files = self._tree.files()
        has_known_names = layout.is_repository(self._tree.folder) or any(one.role is Role.RULES for one in files)
        if self._only is Role.RULES and not has_known_names:
            # Whoever says that a folder holds instructions means its Markdown, whatever the names.
            return [evolve(one, role=Role.RULES) for one in files if one.role is Role.NOTE]
        wanted = []
        for one in files:
            if self._only is Role.RULES and one.role is not Role.RULES:
                self._tree.pass_over(one.path)
            elif self._only is None and _BOILERPLATE.fullmatch(one.path.name):
                self._tree.pass_over(one.path, "it is a licence, a changelog or the like")
            else:
                wanted.append(one)
        return wanted

    def _read_file(self, found: Found) -> None:
        file = MarkdownFile.read(self._reading, found.path, self._tree.name(found.path))
        if len(file.document.body) > limits.TEXT_CHARS:
            raise InvalidInput(f"{file.name} is over the limit of {limits.TEXT_CHARS:,} characters. Split it.")
        if "\0" in file.document.body:
            raise InvalidInput(f"{file.name} is not text. Save it as UTF-8.")
        try:
            pieces = self._pieces(found, file)
        except ValueError as problem:
            raise InvalidInput(f"{file.name}:1: in the front matter, {problem}.") from None
        self._files.append(SourceFile(file.name, short_digest(found.path), pieces, found.role is Role.RULES))

    def _pieces(self, found: Found, file: MarkdownFile) -> tuple[Piece, ...]:
        if found.role is Role.RULES:
            is_note = layout.is_copilots_note(found.found_as)
            is_placed = layout.is_instruction_file(found.found_as) and not is_note
            folder = layout.governed_folder(self._tree.name(found.found_as)) if is_placed else ""
            rules = read_rules(file, folder, is_copilots_note=is_note)
            if not rules:
                file.note(1, "it holds no rule")
            return tuple(evolve(piece, record_id=self._add(memory, piece.key)) for memory, piece in rules)
        if file.is_empty:
            file.skip("it is empty")
            return ()
        if found.role is Role.SKILL:
            return self._add_skill(file, read_skill(file, found.path))
        if self._only is None and may_be_an_adr(file.name, file.document) and (adr := self._adr(file)):
            return (Piece(adr.adr.id),)
        note, names = read_note(file)
        record_id = self._add(note, note.content)
        for name in names:
            self._reading.mention(record_id, name)
        return (Piece(record_id),)

    def _adr(self, file: MarkdownFile) -> AdrFile | None:
        # A first look, since the ADR reader reports any other file as skipped.
        if read_adr(evolve(file, reading=Reading.of_another_tool(file.modified_at))) and (adr := read_adr(file)):
            self._adrs.append(adr)
            return adr
        return None

    def _add(self, memory: Memory, key: str) -> str:
        if key not in self._memories:
            self._memories[key] = memory.id
            self._reading.snapshot.records.append(memory)
        return self._memories[key]

    def _add_skill(self, file: MarkdownFile, skill: Skill) -> tuple[Piece, ...]:
        first = self._skills.setdefault(skill.name, skill)
        if first is skill:
            self._reading.snapshot.records.append(skill)
        elif first.content_hash != skill.content_hash:
            file.skip(f"another skill here is called {quoted(skill.name)}")
            return ()
        return (Piece(first.id, short_digest(skill.name)),)
