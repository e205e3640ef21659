"""Reads transcripts and exports for an import."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import Factory, define, evolve

from memport.adapters.importers.chats import chatgpt, claude
from memport.adapters.importers.chats.conversation import Conversation
from memport.adapters.importers.chats.episodes import episode_fields, later_turns
from memport.adapters.importers.chats.export_files import Export, is_zip, open_export
from memport.adapters.importers.chats.loose_json import string
from memport.adapters.importers.chats.recognition import client_of, is_export_file, is_export_folder, transcripts_in
from memport.adapters.importers.chats.transcripts import read_transcript
from memport.adapters.importers.homes import Homes
from memport.adapters.importers.reading import Reading
from memport.domain.model import turns
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.masking import with_mask_count
from memport.domain.model.projects import Checkout
from memport.domain.model.secrets import MARKER
from memport.ports import Episode, Memory

_OWN_NOTES = ("memory/*.md", "*/memory/*.md", "projects/*/memory/*.md")


@define
class _Collection:
    """Gathers conversations into a reading, keeping of each only its episode and turns."""

    reading: Reading
    homes: Homes
    _checkouts: dict[str, Checkout] = Factory(dict)
    _records: dict[str, Episode | Memory] = Factory(dict)
    _turns: dict[str, list[Episode]] = Factory(dict)
    _private_parts: dict[str, int] = Factory(dict)
    _unasked: int = 0

    def add(self, conversation: Conversation | None, transcript: Path | None = None) -> None:
        """Of two copies of a conversation, the one that goes on longer stays."""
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
        if episode.id not in self._records or self._records[episode.id].updated_at <= episode.updated_at:
            self._records[episode.id] = episode
            self._turns[episode.id] = [self._turn(episode, one) for one in later_turns(conversation)]
            self._private_parts[episode.id] = conversation.hidden.private_parts

    def _turn(self, episode: Episode, fields: dict[str, Any]) -> Episode:
        stamp = self.reading.stamp(fields["id"], fields["occurred_at"])
        return with_mask_count(turns.part_of(episode, stamp | fields))

    def add_memory(self, memory_id: str, content: str) -> None:
        self._records[memory_id] = Memory(content=content, **self.reading.stamp(memory_id))

    def finish(self, name: str) -> Reading:
        if self._unasked:
            self.reading.left_out += self._unasked
            self.reading.notes.append(f"{name}: skipped {self._unasked:,} conversation(s) with no question to keep")
        elif not self._records:
            problem = f" {self.reading.notes[0]}." if self.reading.notes else ""
            raise InvalidInput(
                f"{name} holds no conversations.{problem} Give a transcript of Claude Code, Codex or Gemini CLI, "
                "a folder of them, or ChatGPT's or Claude's export.",
                code="unknown_format",
            )
        records = [*self._records.values(), *(turn for own in self._turns.values() for turn in own)]
        self.reading.snapshot.records += records
        self.reading.snapshot.checkouts = tuple(self._checkouts.values())
        markers = sum(record.main_text.count(MARKER) for record in records)
        self.reading.masked += markers + sum(self._private_parts.values())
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
    for file in transcripts_in(folder):
        place = file.relative_to(folder).as_posix()
        try:
            _read_one(file, place, collection)
        except (OSError, InvalidInput):
            collection.reading.skip(place, "it cannot be read")


def _read_one(file: Path, place: str, collection: _Collection) -> None:
    client = client_of(file)
    if client is None:
        collection.reading.skip(place, "it is no transcript of a known client")
        return
    conversation = read_transcript(file, client)
    collection.add(conversation, file)
    if conversation and conversation.unread_lines:
        collection.reading.left_out += conversation.unread_lines
        collection.reading.notes.append(f"{place}: skipped {conversation.unread_lines:,} torn or unknown line(s)")


def _read_export(path: Path, collection: _Collection) -> None:
    now = collection.reading.snapshot.taken_at
    with open_export(path) as export:
        for file in export.files:
            for position, item in enumerate(file.items(), 1):
                entry = item if isinstance(item, dict) else {}
                if isinstance(entry.get("mapping"), dict):
                    collection.add(chatgpt.read(entry).conversation(now))
                elif isinstance(entry.get("chat_messages"), list):
                    collection.add(claude.read(entry).conversation(now))
                elif entry.keys() & claude.MEMORY_KEYS:
                    for memory_id, content in claude.memories_in(entry, _project_names(export)):
                        collection.add_memory(memory_id, content)
                else:
                    place = f"{file.name}, entry {position}"
                    collection.reading.skip(place, "it is no conversation of ChatGPT's or Claude's")


def _project_names(export: Export) -> dict[str, str]:
    names = {}
    for file in export.projects:
        # A memory can do without its project's name.
        with suppress(InvalidInput):
            for project in file.items("item" if file.name.endswith("projects.json") else ""):
                if isinstance(project, dict):
                    names[string(project.get("uuid"))] = string(project.get("name"))
    return names
