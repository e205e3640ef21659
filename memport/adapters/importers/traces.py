"""What this machine's files still tell of where an earlier release's records came from."""

import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePosixPath

from attrs import evolve

from memport.adapters.git.repository import Repository, home_folder, repository_at
from memport.adapters.git.revisions import committed_names
from memport.adapters.importers.adrs_and_skills import read_markdown
from memport.adapters.importers.chats.episodes import stable_id
from memport.adapters.importers.chats.recognition import client_of, clients_transcripts
from memport.adapters.importers.chats.transcripts import read_opening
from memport.adapters.importers.homes import Homes, own_entries, own_folders
from memport.adapters.importers.markdown_file import MARKDOWN_SUFFIXES, is_skill
from memport.adapters.importers.project.layout import TOOL_FOLDERS
from memport.domain.model.errors import InvalidInput
from memport.domain.model.names import digest, short_digest
from memport.domain.model.projects import Checkout
from memport.domain.model.provenance import Place
from memport.ports import Episode, Record

# Of an imported ADR's id, those that come from its file's name.
_NAME_CHARS = 12
_MOST_NEIGHBOURS = 100


def own_files() -> Callable[[Place], bool]:
    """Tells those of the user's copilots, wherever they are linked from."""
    entries = list(own_entries())
    paths = {*entries, *(file for entry in entries if entry.name == "rules" for file in entry.rglob("*.md"))}
    digests = {short_digest(os.path.realpath(path)) for path in paths}
    folders = {short_digest(str(folder)) for folder in (home_folder(), *own_folders())}
    return lambda place: place.path in digests or place.root.folder in folders or place.root.name in TOOL_FOLDERS


def where_held(episode_ids: Collection[str], homes: Homes) -> dict[str, Checkout]:
    """For those of the conversations that a client still remembers."""
    return {
        key: checkout
        for client, conversation_id, folder in _conversations()
        if (key := stable_id(Episode.kind, client, conversation_id)) in episode_ids
        if (checkout := homes.of_conversation(folder))
    }


def _conversations() -> Iterator[tuple[str, str, str]]:
    """Each one's client, id and folder. The later of two for one conversation counts."""
    for folder in own_folders():
        # Claude Code's history of prompts outlasts its transcripts.
        with suppress(OSError), (folder / "history.jsonl").open("rb") as file:
            for line in file:
                with suppress(ValueError, RecursionError):
                    match json.loads(line):
                        case {"sessionId": str(conversation_id), "project": str(held_in)}:
                            yield "claude-code", conversation_id, held_in
        for path in clients_transcripts(folder):
            with suppress(OSError, ValueError, InvalidInput):
                if (client := client_of(path)) and (opening := read_opening(path, client)).project:
                    # A fork of Claude Code's opens with its parent's id.
                    own_id = path.stem if client == "claude-code" else opening.id
                    yield client, own_id or path.stem, opening.project


def repositories_near(known: Iterable[Repository]) -> list[Repository]:
    """These, and those in the same folders. People keep their clones side by side."""
    found = list(known)
    for folder in dict.fromkeys(one.root.parent for one in found):
        with suppress(OSError):
            found += filter(
                None, (repository_at(git.parent) for git in islice(folder.glob("*/.git"), _MOST_NEIGHBOURS))
            )
    return list({one.git_dir: one for one in found}.values())


def files_of(record_ids: Collection[str], repository: Repository, now: str) -> list[Record]:
    """The repository's skills, and those of its ADRs whose files could have given these ids."""
    starts = {key.partition(":")[2][:_NAME_CHARS] for key in record_ids}
    found: list[Record] = []
    for name in map(PurePosixPath, committed_names(repository)):
        endings = ("/".join(name.parts[at:]) for at in range(len(name.parts)))
        path = repository.root / name
        if name.suffix.lower() in MARKDOWN_SUFFIXES and (
            is_skill(path) or any(digest(one)[:_NAME_CHARS] in starts for one in endings)
        ):
            with suppress(OSError, InvalidInput):
                snapshot = read_markdown(path, now).snapshot
                # With no checkout, it is the user's own.
                found += (evolve(one, id=str(name)) for one in snapshot.records if snapshot.checkouts)
    return found
