"""Reads a repository, a folder of notes or instruction files, or one such file."""

import os
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from memport.adapters.formats import includes
from memport.adapters.git.repository import Repository
from memport.adapters.git.revisions import revision_of
from memport.adapters.importers.adr.folder import add_adrs
from memport.adapters.importers.adr.reader import AdrFile, read_adr
from memport.adapters.importers.adr.recognition import ADR_TEMPLATE, may_be_an_adr
from memport.adapters.importers.globs import triggers_of
from memport.adapters.importers.homes import Homes
from memport.adapters.importers.ignoring import Exclusions
from memport.adapters.importers.markdown_file import MarkdownFile, name_within, printable
from memport.adapters.importers.project import layout, plain_text
from memport.adapters.importers.project.instructions import Scope, patterns_of, read_rules
from memport.adapters.importers.project.note_links import add_mentions
from memport.adapters.importers.project.notes import Note, read_note
from memport.adapters.importers.project.selection import exclusions_for, select
from memport.adapters.importers.project.tree import Found, Role, Tree
from memport.adapters.importers.reading import Reading
from memport.adapters.importers.skill_file import read_skill
from memport.adapters.system.counting import counted
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.names import digest, short_digest
from memport.domain.model.projects import Checkout, is_path
from memport.domain.model.snapshot import Origin, Piece, Revision, Snapshot, SourceFile, SourceRoot
from memport.ports import Memory, Skill

_SOUGHT = {Role.RULES: "instruction file with a rule", Role.NOTE: "note", None: "instruction file, ADR, skill or note"}


def read_project(
    path: Path, now: str, homes: Homes | None = None, exclude: Sequence[str] = (), only: Role | None = None
) -> Reading:
    """With `Role.RULES`, only rules are read. With `Role.NOTE`, no file is taken for an ADR."""
    if not path.is_dir():
        if only is None:
            raise InvalidInput(f"is repository, but {path.name} is a file. Name the repository's folder.", field="kind")
        if not (path.suffix.lower() in (*layout.NOTE_SUFFIXES, "") or layout.is_instruction_file(path.absolute())):
            raise InvalidInput(
                f"needs Markdown or text, which {path.name} is not. Name another kind, or none.", field="kind"
            )
    reading = Reading.of_another_tool(now)
    _read_tree(path, only, reading, homes or Homes(), exclusions_for(path, exclude))
    if not any(part.records or _has_instruction_file(part) for part in reading.snapshot.parts):
        raise reading.nothing_found(f"{path} holds no {_SOUGHT[only]}.")
    return reading


def _has_instruction_file(snapshot: Snapshot) -> bool:
    """An emptied one is worth importing, since its rules have left it."""
    return bool(snapshot.origin and any(file.holds_rules for file in snapshot.origin.files))


def _read_tree(path: Path, only: Role | None, reading: Reading, homes: Homes, exclusions: Exclusions) -> None:
    """Adds a part for each project that has files there."""
    selection = select(path, only, homes, exclusions)
    tree = selection.tree
    reading.notes += selection.notes
    for name, reason in tree.left():
        reading.leave(name, reason)
    repository = homes.repository_of(tree.folder)
    own = homes.of_repository(repository) if repository else None
    groups: dict[Checkout | None, list[Found]] = {}
    for one in selection.files:
        groups.setdefault(homes.of_file((*one.included_by, one)[0].path), []).append(one)
    if tree.is_folder:
        # With no file left it still has a part, so that its rules are seen to be gone.
        groups.setdefault(None if homes.is_own(tree.folder) else own, [])
    is_root = repository is not None and repository.root == tree.root
    mark = short_digest(own.project) if own and is_root and not is_path(own.project) else None
    root = SourceRoot(printable(tree.root.name), short_digest(str(tree.root)), mark)
    searched = "" if tree.folder == tree.root else f"{tree.name(tree.folder)}/"
    for checkout, group in groups.items():
        part = reading.part()
        files = _Reader(tree, part, only, homes).read(group)
        others = [tree.name(one.path) for other in groups.values() if other is not group for one in other]
        revision = _revision(tree, repository, files) if repository and checkout == own else None
        part.snapshot.folder, part.snapshot.tracks_source = digest(printable(tree.root)), True
        part.snapshot.origin = Origin(
            root,
            files,
            searched if tree.is_folder else None,
            (*tree.passed_over, *others),
            revision,
            tuple(sorted(tree.unread_includes)),
        )
        reading.take(part, checkout)
    for folder in tree.nested:
        within, first_note = f"{tree.name(folder)}/", len(reading.notes)
        left_before = {reason: len(names) for reason, names in reading.files_left.items()}
        try:
            _read_tree(folder, only, reading, homes, exclusions)
        except InvalidInput as error:
            reading.skip(".", f"it cannot be read: {error}")
        reading.notes[first_note:] = [within + note for note in reading.notes[first_note:]]
        for reason, names in reading.files_left.items():
            first = left_before.get(reason, 0)
            names[first:] = [within + name for name in names[first:]]


def _revision(tree: Tree, repository: Repository, files: tuple[SourceFile, ...]) -> Revision | None:
    """With the files' names as the tree has them. A vault can be a part of its repository, or lie around it."""
    if not tree.root.is_relative_to(repository.root):
        return None
    prefix = "" if tree.root == repository.root else f"{name_within(repository.root, tree.root)}/"
    revision = revision_of(
        repository,
        {prefix + file.name for file in files},
        lambda name: name.startswith(prefix) and layout.is_instruction_file(repository.root / name),
    )
    return revision and evolve(
        revision,
        committed={name.removeprefix(prefix): blob for name, blob in revision.committed.items()},
        changed=frozenset(name.removeprefix(prefix) for name in revision.changed),
    )


class _Reader:
    """Of the files that a tree has for one project."""

    def __init__(self, tree: Tree, reading: Reading, only: Role | None, homes: Homes) -> None:
        self._reading = reading
        self._homes = homes
        self._tree = tree
        self._only = only
        self._files: list[SourceFile] = []
        self._adrs: list[AdrFile] = []
        self._notes: list[Note] = []
        # The ids of the memories so far by their key or text, and the skills by name, to store each once.
        self._memories: dict[str, str] = {}
        self._skills: dict[str, Skill] = {}

    def read(self, files: list[Found]) -> tuple[SourceFile, ...]:
        tree, snapshot = self._tree, self._reading.snapshot
        for found in counted("Reading files", files):
            try:
                self._read_file(found)
            except InvalidInput as error:
                if not tree.is_folder and found == tree.lone_file(found.role):
                    raise
                tree.pass_over(found.path, "")
                tree.unread_includes.add(tree.name(found.path))
                self._reading.skip(f"{tree.name(found.path)}:1", f"it cannot be read: {error}")
        add_mentions(self._reading, self._notes)
        add_adrs(self._reading, self._adrs, is_lone_file=False)
        ids = {record.id for record in snapshot.records}
        snapshot.mentions = [one for one in snapshot.mentions if one.record_id in ids]
        return tuple(self._files)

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
        path, includers = short_digest(os.path.realpath(found.path)), (one.path for one in found.included_by)
        self._files.append(
            SourceFile(file.name, path, pieces, found.role is Role.RULES, tuple(map(self._tree.name, includers)))
        )

    def _pieces(self, found: Found, file: MarkdownFile) -> tuple[Piece, ...]:
        if found.role is Role.RULES:
            rules = self._rules(found, file)
            if not rules and not includes.references_in(file.document.body):
                file.note(1, "it holds no rule")
            return tuple(evolve(piece, record_id=self._add(memory, piece.key)) for memory, piece in rules)
        if file.is_empty:
            self._reading.leave(file.name, "empty")
            return ()
        if found.role is Role.SKILL:
            return self._add_skill(file, read_skill(file, found.path, self._homes))
        is_plain = found.path.suffix.lower() == plain_text.SUFFIX
        if self._only is not Role.NOTE and not is_plain and may_be_an_adr(file.name, file.document):
            # A first look, since the ADR reader reports any other file as skipped.
            look = evolve(file, reading=self._reading.part())
            if read_adr(look) and (adr := read_adr(file)):
                self._adrs.append(adr)
                return (Piece(adr.adr.id),)
            if any(note.endswith(ADR_TEMPLATE) for note in look.reading.notes):
                file.skip(ADR_TEMPLATE)
                return ()
        if (note := read_note(file, self._tree.vault_at(found.path.parent))) is None:
            self._reading.leave(file.name, "no text that a reader sees")
            return ()
        record_id = self._add(note.memory, note.memory.content)
        self._notes.append(evolve(note, memory=evolve(note.memory, id=record_id)))
        return (Piece(record_id),)

    def _rules(self, found: Found, file: MarkdownFile) -> list[tuple[Memory, Piece]]:
        """An included file applies where those that include it do, unless it has globs of its own."""
        own = self._scope(found, file, is_placed=not found.included_by)
        scopes = [own]
        if found.included_by and not own.patterns:
            scopes = list(dict.fromkeys(map(self._scope_of_includer, found.included_by)))
        is_note = layout.is_copilots_note(found.found_as)
        return [
            rule
            for scope in ([Scope()] if Scope() in scopes else scopes)
            for rule in read_rules(file, scope, is_copilots_note=is_note)
        ]

    def _scope_of_includer(self, found: Found) -> Scope:
        file = MarkdownFile.read(self._reading.part(), found.path, "")
        return self._scope(found, file, is_placed=True)

    def _scope(self, found: Found, file: MarkdownFile, *, is_placed: bool) -> Scope:
        is_placed = (
            is_placed
            and layout.is_instruction_file(found.found_as)
            and not (layout.is_copilots_note(found.found_as) or self._homes.is_own(found.path))
        )
        return Scope(
            layout.governed_folder(self._tree.name(found.found_as)) if is_placed else "",
            patterns_of(file),
            triggers_of(file, self._start_of(found) if is_placed else "", or_whole_folder=True),
        )

    def _start_of(self, found: Found) -> str:
        repository = self._homes.repository_of(found.found_as.parent)
        root = repository.root if repository and found.found_as.is_relative_to(repository.root) else self._tree.root
        return layout.start_of_globs(name_within(root, found.found_as))

    def _add(self, memory: Memory, key: str) -> str:
        if key not in self._memories:
            self._memories[key] = memory.id
            self._reading.snapshot.records.append(memory)
        elif memory.applies_to:
            # The same rule in two files, whose lists of globs only start alike.
            records = self._reading.snapshot.records
            at = next(at for at, one in enumerate(records) if one.id == self._memories[key])
            both = tuple(dict.fromkeys([*records[at].applies_to, *memory.applies_to]))
            records[at] = evolve(records[at], applies_to=both[: limits.TRIGGERS])
        return self._memories[key]

    def _add_skill(self, file: MarkdownFile, skill: Skill) -> tuple[Piece, ...]:
        first = self._skills.setdefault(skill.name, skill)
        if first is skill:
            self._reading.snapshot.records.append(skill)
        elif first.content_hash != skill.content_hash:
            file.skip(f"another skill here is called {quoted(skill.name)}")
            return ()
        return (Piece(first.id, short_digest(skill.name)),)
