"""Reads ChatGPT's and Claude's exports."""

from contextlib import suppress
from pathlib import Path

from memport.adapters.importers.chats import chatgpt, claude, claude_memories
from memport.adapters.importers.chats.collection import Collection
from memport.adapters.importers.chats.draft import Draft
from memport.adapters.importers.chats.export_files import Export, open_export
from memport.adapters.importers.chats.parts import string
from memport.domain.model.errors import InvalidInput


def read_export(path: Path, collection: Collection) -> None:
    with open_export(path) as export:
        for file in export.files:
            for position, item in enumerate(file.items(), 1):
                entry = item if isinstance(item, dict) else {}
                if isinstance(entry.get("mapping"), dict):
                    _add(chatgpt.read(entry), collection)
                elif isinstance(entry.get("chat_messages"), list):
                    _add(claude.read(entry), collection)
                elif entry.keys() & claude_memories.KEYS:
                    for memory_id, content in claude_memories.memories_in(entry, _project_names(export)):
                        collection.add_memory(memory_id, content)
                else:
                    place = f"{file.name}, entry {position}"
                    collection.reading.skip(place, "it is no conversation of ChatGPT's or Claude's")


def _add(draft: Draft, collection: Collection) -> None:
    collection.add(draft.conversation(collection.reading.snapshot.taken_at))


def _project_names(export: Export) -> dict[str, str]:
    names = {}
    for file in export.projects:
        # A memory can do without its project's name.
        with suppress(InvalidInput):
            for project in file.items("item" if file.name.endswith("projects.json") else ""):
                if isinstance(project, dict):
                    names[string(project.get("uuid"))] = string(project.get("name"))
    return names
