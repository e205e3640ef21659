"""`python -m tests.released.record_sync` adds what this version's sync writes and sends."""

import asyncio
import shutil
import tempfile
from pathlib import Path

from contract_tests.harness import open_harness
from memport import __version__
from memport.adapters.sync import wire
from memport.adapters.sync.folder.peer import FolderPeer
from memport.domain.services.reading.entries import read_all
from memport.domain.services.sync import syncing
from memport.ports.sync import Bookmark, Changeset
from tests.released import workday
from tests.released.record import FOLDER
from tests.support.stores import released_store


async def _record(release):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        async with open_harness(released_store(release.name, "embedded", folder, None), data_dir=folder) as opened:
            library = opened.memport.libraries.open("main")
            await syncing.sync(library, FolderPeer(folder / "notes", None, library.id), Bookmark(), lambda _: None)
            second = opened.memport.libraries.open(workday.LIBRARY)
            await syncing.sync(second, FolderPeer(folder / "workday", None, second.id), Bookmark(), lambda _: None)
            entries = await read_all(await library.store())
        shutil.make_archive(release / "folder", "zip", folder / "notes")
        shutil.make_archive(release / "workday-folder", "zip", folder / "workday")
    (release / "push.json").write_bytes(wire.write_push(Changeset([entries[key] for key in sorted(entries)])) + b"\n")


if __name__ == "__main__" and not (FOLDER / __version__ / "folder.zip").exists():
    asyncio.run(_record(FOLDER / __version__))
