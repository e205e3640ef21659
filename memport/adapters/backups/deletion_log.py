"""The log of deletions: a file for each library beside its backups, and a mark that its old bytes are due to go."""

import asyncio
import json
import logging
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from attrs import Factory, frozen

from memport.ports import SYSTEM_LIBRARY, LineageRow, storage_name

log = logging.getLogger("memport")


class NoDeletionLog:
    """For a store that does not outlive its process."""

    async def note(self, library_id: str, tombstones: Sequence[LineageRow]) -> None:
        pass

    def read(self, library_id: str) -> Sequence[LineageRow]:
        return ()


@frozen
class DeletionFiles:
    _logs: Path
    _due: Path
    # By library, how many deletions this process has noted.
    counts: Counter[str] = Factory(Counter)

    async def note(self, library_id: str, tombstones: Sequence[LineageRow]) -> None:
        self.counts[library_id] += 1
        await asyncio.shield(asyncio.to_thread(self._note, library_id, tombstones))

    def _note(self, library_id: str, tombstones: Sequence[LineageRow]) -> None:
        # A line starts with its break, so one that a crash cut short spoils no other.
        lines = "".join(f"\n{json.dumps([row.subject_id, row.text])}" for row in tombstones)
        if library_id != SYSTEM_LIBRARY:
            self.mark_due(library_id)
        if lines:
            _append(self._logs / storage_name(library_id), lines)

    def read(self, library_id: str) -> Sequence[LineageRow]:
        texts = {}
        with suppress(OSError), (self._logs / storage_name(library_id)).open("rb") as file:
            for line in file:
                with suppress(ValueError, TypeError):
                    subject_id, text = json.loads(line)
                    texts[subject_id] = text
        return [LineageRow(LineageRow.id_for(subject_id), text) for subject_id, text in texts.items()]

    def mark_due(self, library_id: str) -> None:
        # The name says all, since a scrub may take the file before anything could be written into it.
        _append(self._due / storage_name(library_id), "")

    def is_due(self) -> bool:
        return any(self._due.glob("*"))

    @contextmanager
    def taking_due(self) -> Iterator[set[str]]:
        """The storage names of the libraries that are due. They stay so if the block fails, or if they delete more."""
        taken: list[Path] = []
        for path in list(self._due.glob("*")):
            with suppress(OSError):
                taken.append(path.replace(path.with_suffix(".taken")))
        yield {path.stem for path in taken}
        for path in taken:
            path.unlink(missing_ok=True)


def _append(path: Path, text: str) -> None:
    try:
        # Each is for its owner alone, whichever of them is missing.
        for folder in reversed(path.parents[:3]):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        log.info("A deletion is not noted in %s: %s", path.parent, error.strerror)
