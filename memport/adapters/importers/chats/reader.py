"""Reads transcripts and exports for an import."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any

from attrs import Factory, define, evolve, frozen

from memport.adapters.importers.chats import chatgpt, claude, claude_memories
from memport.adapters.importers.chats.conversation import Conversation
from memport.adapters.importers.chats.episodes import episode_fields, later_turns
from memport.adapters.importers.chats.export_files import Export, is_zip, projects_beside
from memport.adapters.importers.chats.export_json import ExportFile
from memport.adapters.importers.chats.export_names import contents_of
from memport.adapters.importers.chats.loose_json import Json, objects_in, string
from memport.adapters.importers.chats.recognition import client_of, is_export_file, is_export_folder, transcripts_in
from memport.adapters.importers.chats.transcripts import read_transcript
from memport.adapters.importers.homes import Homes
from memport.adapters.importers.reading import Reading, first_names
from memport.adapters.system.counting import counted
from memport.domain.model import continuations, turns
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.masking import with_mask_count
from memport.domain.model.projects import Checkout
from memport.domain.model.secrets import MARKER
from memport.ports import Episode, Memory

_OWN_NOTES = ("memory/*.md", "*/memory/*.md", "projects/*/memory/*.md")
_NOTES_IN_ERROR = 3
_NO_TRANSCRIPT = "no transcript of a known client"


@frozen
class _Copy:
    """A conversation as one file has it."""

    episode: Episode
    turns: list[Episode]
    private_parts: int


def _joined(earlier: _Copy, later: _Copy) -> _Copy:
    """The one that goes on longer stays, and takes the beginning that it lacks from the other."""
    found = continuations.aligned(earlier.episode, earlier.turns, later.episode, later.turns)
    if not found.turns_before:
        return later
    kept = [one for one in earlier.turns if (one.turn or 1) <= found.turns_before]
    episode = evolve(earlier.episode, updated_at=later.episode.updated_at)
    return _Copy(episode, [*kept, *map(with_mask_count, found.parts)], earlier.private_parts + later.private_parts)


@define
class _Collection:
    """Gathers conversations into a reading, keeping of each only its episode and turns."""

    reading: Reading
    homes: Homes
    _checkouts: dict[str, Checkout] = Factory(dict)
    _copies: dict[str, list[_Copy]] = Factory(dict)
    _memories: dict[str, Memory] = Factory(dict)
    _unasked: int = 0
    _unread_lines: dict[str, int] = Factory(dict)

    def add(self, conversation: Conversation | None, transcript: Path | None = None) -> None:
        if conversation is None:
            self._unasked += 1
            return
        if not conversation.id:
            # Early exports name no id. How a conversation began does not change from one export to the next.
            began = conversation.started_at if conversation.started_at != self.reading.snapshot.taken_at else ""
            conversation = evolve(conversation, id=f"{began} {conversation.turns[0].question}")
        fields = episode_fields(conversation)
        arguments = self.reading.stamp(fields["id"], conversation.started_at, conversation.last_at)
        arguments.update(fields)
        if checkout := transcript and home_of(conversation.project, transcript, self.homes):
            arguments["project"] = self._checkouts.setdefault(checkout.project, checkout).project
        episode = with_mask_count(Episode(**arguments))
        parts = [self._turn(episode, one) for one in later_turns(conversation)]
        self._copies.setdefault(episode.id, []).append(_Copy(episode, parts, conversation.hidden.private_parts))

    def _turn(self, episode: Episode, fields: dict[str, Any]) -> Episode:
        stamp = self.reading.stamp(fields["id"], fields["occurred_at"])
        return with_mask_count(turns.part_of(episode, stamp | fields))

    def add_memories(self, sections: Iterable[claude_memories.Section]) -> None:
        for one in sections:
            self._memories[one.id] = Memory(content=one.content, **self.reading.stamp(one.id, one.written_at))

    def note_unread_lines(self, place: str, count: int) -> None:
        if count:
            self.reading.left_out += count
            self._unread_lines[place] = count

    def finish(self, name: str) -> Reading:
        self.reading.note_files_left()
        if lines := self._unread_lines:
            self.reading.notes.append(
                f"{first_names(list(lines))}: skipped {sum(lines.values()):,} torn or unknown line(s)"
            )
        if self._unasked:
            self.reading.left_out += self._unasked
            self.reading.notes.append(f"{name}: skipped {self._unasked:,} conversation(s) with no question to keep")
        elif not (self._copies or self._memories):
            problem = "".join(f" {note}." for note in self.reading.notes[:_NOTES_IN_ERROR])
            raise InvalidInput(
                f"{name} holds no conversations.{problem} Give a transcript of Claude Code, Codex or Gemini CLI, "
                "a folder of them, or ChatGPT's or Claude's export. Any other zip must be unzipped first.",
                code="unknown_format",
            )
        whole = [reduce(_joined, sorted(own, key=lambda one: one.episode.updated_at)) for own in self._copies.values()]
        episodes = [*(one.episode for one in whole), *(turn for one in whole for turn in one.turns)]
        records: list[Episode | Memory] = [*episodes, *self._memories.values()]
        self.reading.snapshot.records += records
        self.reading.snapshot.checkouts = tuple(self._checkouts.values())
        markers = sum(record.main_text.count(MARKER) for record in records)
        self.reading.masked += markers + sum(one.private_parts for one in whole)
        return self.reading


def home_of(folder: str | None, transcript: Path, homes: Homes) -> Checkout | None:
    """Cursor names no folder in a transcript, but keeps it under the folder's slug."""
    slugs = (one.parent for one in transcript.absolute().parents if one.name == "agent-transcripts")
    return homes.of_conversation(folder) or next(map(homes.of_slug, slugs), None)


def read_chats(path: Path, now: str, homes: Homes | None = None) -> Reading:
    """An episode for each conversation, and a memory for each section of what Claude remembers."""
    collection, is_json = _Collection(Reading.of_another_tool(now), homes or Homes()), path.suffix.lower() == ".json"
    try:
        if not path.is_dir() and not path.is_file():
            raise InvalidInput(f"There is no file or folder at {quoted(str(path), 300)}. Check the path.")
        if path.is_dir() and not is_export_folder(path):
            _read_folder(path, collection)
        # A .json of no known client may be an export that is damaged near its start, and that reader says so.
        elif path.is_dir() or is_zip(path) or is_export_file(path) or (is_json and not client_of(path)):
            _read_export(path, collection)
        else:
            _read_one(path, path.name, collection)
    except OSError as error:
        raise InvalidInput(f"Cannot read {quoted(str(error.filename or path), 300)}: {error.strerror}.") from None
    reading = collection.finish(name := path.name or str(path))
    reading.snapshot.tracks_source = True
    if path.is_dir() and any(any(path.glob(pattern)) for pattern in _OWN_NOTES):
        reading.notes.append(f"{name}: to read Claude Code's own notes in it too, import it as instructions")
    return reading


def _read_folder(folder: Path, collection: _Collection) -> None:
    files = transcripts_in(folder)
    for file in counted("Reading files", files):
        place = file.relative_to(folder).as_posix()
        try:
            _read_one(file, place, collection)
        except OSError as error:
            collection.reading.leave(place, f"cannot be read: {error.strerror}")
        except InvalidInput:
            collection.reading.leave(place, "damaged or too large: import it alone to see which")
    _leave_others(folder, files, collection.reading)


def _leave_others(folder: Path, files: list[Path], reading: Reading) -> None:
    """A folder with no transcript in it counts as one."""
    holders = {folder, *(folder / above for file in files for above in file.relative_to(folder).parents)}
    for entry in sorted({entry for holder in holders for entry in holder.iterdir()} - holders - set(files)):
        place = entry.relative_to(folder).as_posix()
        if not entry.is_dir():
            reading.leave(place, _NO_TRANSCRIPT)
        elif os.path.isdir(entry / "subagents"):  # noqa: PTH112
            reading.leave(f"{place}/", "subagents' conversations")
        else:
            reading.leave(f"{place}/", "not where a client keeps transcripts")


def _read_one(file: Path, place: str, collection: _Collection) -> None:
    client = client_of(file)
    if client is None:
        collection.reading.leave(place, _NO_TRANSCRIPT)
        return
    conversation = read_transcript(file, client)
    collection.add(conversation, file)
    collection.note_unread_lines(place, conversation.unread_lines if conversation else 0)


def _read_export(path: Path, collection: _Collection) -> None:
    """Memories wait for the end, since the projects that they name may come later."""
    reading = collection.reading
    accounts: list[Json] = []
    projects: list[Json] = []
    for file in Export(reading).files(path):
        if contents_of(file.name) != "projects":
            accounts += _read_conversations(file, collection)
            continue
        try:
            projects += _read_projects(file, collection)
        except InvalidInput:
            reading.leave(file.name, "a damaged file of projects")
    if accounts and not projects and path.is_file() and not is_zip(path):
        for file in projects_beside(path):
            with suppress(InvalidInput):
                projects += objects_in(list(file.items()))
    names = {string(project.get("uuid")): string(project.get("name")) for project in projects}
    for account in accounts:
        collection.add_memories(claude_memories.memories_in(account, names))


def _read_conversations(file: ExportFile, collection: _Collection) -> list[Json]:
    """Returns the entries that hold memories."""
    now, accounts, unknown = collection.reading.snapshot.taken_at, [], []
    unread: dict[str, int] = {}
    for position, item in enumerate(counted("Reading conversations", file.items()), 1):
        entry, draft = item if isinstance(item, dict) else {}, None
        if isinstance(entry.get("mapping"), dict):
            draft = chatgpt.read(entry)
        elif isinstance(entry.get("chat_messages"), list):
            draft = claude.read(entry)
        elif entry.keys() & claude_memories.MEMORY_KEYS:
            accounts.append(entry)
        else:
            unknown.append(str(position))
        if draft:
            collection.add(draft.conversation(now))
            if draft.unread_lines:
                unread[str(position)] = draft.unread_lines
    if unread:
        collection.reading.left_out += sum(unread.values())
        collection.reading.notes.append(
            f"{file.name}, entry {first_names(list(unread))}: skipped {sum(unread.values()):,} message(s) "
            "of an unknown sender or kind"
        )
    if unknown:
        collection.reading.left_out += len(unknown)
        collection.reading.notes.append(
            f"{file.name}, entry {first_names(unknown)}: skipped, since it is no conversation of ChatGPT's or Claude's"
        )
    return accounts


def _read_projects(file: ExportFile, collection: _Collection) -> list[Json]:
    """Keeps their instructions, and returns what names them."""
    projects = []
    for project in file.items():
        # Every account starts with a project of Anthropic's.
        if isinstance(project, dict) and not project.get("is_starter_project"):
            collection.add_memories(claude_memories.instructions_of(project))
            for document in objects_in(project.get("docs")):
                place = f"{string(project.get('name'))}/{string(document.get('filename'))}"
                collection.reading.leave(place, "uploaded to a project of Claude's")
            projects.append({key: project.get(key) for key in ("uuid", "name")})
    return projects
