"""Filling a data directory as a user would: documents by `mem-port import`, the rest by the tools."""

import json
import re
import shutil
import tempfile
from pathlib import Path

from benchmarks.mixed import captures, dates, read
from benchmarks.speed import until_embedded
from memport.adapters.importers.chats.episodes import episode_fields, later_turns
from memport.entrypoints.client.protocol import PROTOCOL
from tests.support.daemon import Daemon

MAIN, DOCUMENTS = "main", "documents"
RECORD_ID = re.compile(r"[a-z_]+:[a-z0-9]{20}")


def save(wire, tool, **arguments):
    return RECORD_ID.search(wire(tool, **arguments))[0]


def import_folder(daemon, library, folder):
    done = daemon.run("import", "--library-id", library, "--in", folder)
    assert done.returncode == 0, done.stderr
    daemon.wait_until_embedded()


def add_adrs(daemon, library, folder, prefix):
    files = sorted(folder.glob("[0-9]*.md"))
    assert files, f"There are no ADRs in {folder}"
    before = len(daemon.wire(library)("list_adrs", limit=200))
    # Outside its repository, so that it is for everywhere.
    with tempfile.TemporaryDirectory() as scratch:
        import_folder(daemon, library, shutil.copytree(folder, Path(scratch, folder.name)))
    # Titles repeat, but an import numbers its ADRs in their own order after the library's last.
    added = daemon.wire(library)("list_adrs", limit=200)[::-1][before:]
    return {f"{prefix}/{file.name[:4]}": adr for file, adr in zip(files, added, strict=True)}


def add_skills(daemon, library, folders):
    with tempfile.TemporaryDirectory() as chosen:
        for folder in folders:
            Path(chosen, folder.name).mkdir()
            shutil.copy(folder / "SKILL.md", Path(chosen, folder.name))
        import_folder(daemon, library, chosen)
    return {f"skill/{skill['name']}": skill["id"] for skill in daemon.wire(library)("list_skills", limit=200)}


def add_documents(daemon, library, checkouts):
    ids, labels = {}, {}
    for source in read("sources"):
        root = checkouts / source["repository"].rpartition("/")[2]
        if adrs := source.get("adrs"):
            for key, adr in add_adrs(daemon, library, root / adrs["folder"], adrs["key"]).items():
                ids[key], labels[key] = adr["id"], f"ADR-{adr['number']:04}"
        if skills := source.get("skills"):
            ids |= add_skills(daemon, library, [root / skill for skill in skills])
        for note in source.get("notes", []):
            text = (root / note).read_text("utf-8")
            ids[f"note/{Path(note).stem}"] = save(
                daemon.wire(library), "save_memory", content=text, memory_type="reference"
            )
    return ids, labels


def cues_of(content, is_wanted):
    return read("cues")[content] if is_wanted else {}


def add_own(wire, half, today, with_cues):
    ids = {}
    for episode in half["episodes"]:
        noon = f"{dates.day(episode['when'], today)}T12:00:00Z"
        ids[episode["key"]] = save(
            wire, "save_episode", title=episode["title"], content=episode["content"], source="copilot", occurred_at=noon
        )
    for memory in half["memories"]:
        more = {"source_episode_id": ids[memory["episode"]]} if "episode" in memory else {}
        more |= cues_of(memory["content"], with_cues)
        ids[memory["key"]] = save(wire, "save_memory", content=memory["content"], memory_type=memory["type"], **more)
    return ids


def add_captures(daemon, checkouts, today, count):
    """As the hook sends them."""
    with daemon.http(headers={"library-id": MAIN}) as http:
        for conversation in captures.conversations(checkouts, today, count):
            sent = episode_fields(conversation) | {"turns": list(later_turns(conversation))}
            sent["turn_count"] = len(conversation.turns)
            http.post(
                "/client", json={"protocol": PROTOCOL, "command": "capture", "arguments": sent}
            ).raise_for_status()


def with_documents(folder, checkouts, settings, *, apart=False):
    """A data directory with the documents alone, and their ids and labels by key. It is made once in that folder."""
    data = folder.resolve() / ("apart" if apart else "together")
    if not (map_path := data.with_suffix(".json")).exists():
        assert not data.exists(), f"{data} is not a finished library. Remove it, or keep the library elsewhere."
        with Daemon(data, **settings) as daemon:
            ids, labels = add_documents(daemon, DOCUMENTS if apart else MAIN, checkouts)
            until_embedded(daemon.wire(DOCUMENTS if apart else MAIN))
        map_path.write_text(json.dumps({"ids": ids, "labels": labels}, indent=1))
    return data, json.loads(map_path.read_text())
