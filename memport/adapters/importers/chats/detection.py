"""Recognises transcripts and exports, and reads them for an import."""

from pathlib import Path

from memport.adapters.importers.chats import folders
from memport.adapters.importers.chats.collection import Collection
from memport.adapters.importers.chats.export_files import is_zip, open_export
from memport.adapters.importers.chats.exports import read_export
from memport.adapters.importers.chats.signatures import client_of, is_export_file
from memport.adapters.importers.chats.transcripts import read_transcript
from memport.adapters.importers.reading import Reading
from memport.domain.model.errors import InvalidInput, quoted


def is_chats(path: Path) -> bool:
    """Looks only at names, and at the start of a few files."""
    try:
        if path.is_dir():
            return folders.holds_only_chats(path)
        if not path.is_file() or path.suffix.lower() in (".md", ".markdown"):
            return False
        return _is_zipped_export(path) if is_zip(path) else is_export_file(path) or client_of(path) is not None
    except (OSError, ValueError):
        return False


def read_chats(path: Path, now: str) -> Reading:
    """An episode for each conversation, and a memory for each section of what Claude remembers."""
    collection = Collection(Reading.of_another_tool(now))
    try:
        if not path.is_dir() and not path.is_file():
            raise InvalidInput(f"There is no file or folder at {quoted(str(path), 300)}. Check the path.")
        if path.is_dir() and not folders.is_export_folder(path):
            _read_folder(path, collection)
        elif path.is_dir() or is_zip(path) or is_export_file(path):
            read_export(path, collection)
        elif client_of(path) or path.suffix.lower() != ".json":
            _read_one(path, path.name, collection)
        else:
            # It may be an export that is damaged near its start, and that reader says so.
            read_export(path, collection)
    except OSError as error:
        raise InvalidInput(f"Cannot read {quoted(str(error.filename or path), 300)}: {error.strerror}.") from None
    return collection.finish(path.name or str(path))


def _is_zipped_export(path: Path) -> bool:
    try:
        with open_export(path) as export:
            return bool(export.files)
    except InvalidInput:
        # No other importer reads a zip, and this one says that it is damaged.
        return path.suffix.lower() == ".zip"


def _read_folder(folder: Path, collection: Collection) -> None:
    for file in folders.transcripts_in(folder):
        place = file.relative_to(folder).as_posix()
        try:
            _read_one(file, place, collection)
        except (OSError, InvalidInput):
            collection.reading.skip(place, "it cannot be read")


def _read_one(file: Path, place: str, collection: Collection) -> None:
    client = client_of(file)
    if client is None:
        collection.reading.skip(place, "it is no transcript of a known client")
        return
    conversation = read_transcript(file, client)
    collection.add(conversation)
    if conversation and conversation.unread_lines:
        collection.reading.left_out += conversation.unread_lines
        collection.reading.notes.append(f"{place}: skipped {conversation.unread_lines:,} torn or unknown line(s)")
