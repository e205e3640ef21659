"""Bundles of what an overwrite or an upgrade replaces."""

import asyncio
from pathlib import Path

from memport.adapters.formats.bundle_writer import write_bundle
from memport.domain.model import times
from memport.domain.model.names import file_stem
from memport.domain.model.snapshot import Snapshot


class BundleFolder:
    def __init__(self, directory: Path, kept_per_library: int) -> None:
        self._directory = directory
        self._kept = kept_per_library

    async def save(self, snapshot: Snapshot, reason: str) -> str:
        folder = self._directory / file_stem(snapshot.library_id)
        path = folder / f"{times.in_file_name(snapshot.taken_at)}-before-{reason}.memport.json"
        await asyncio.to_thread(write_bundle, snapshot, path)
        others = sorted(set(folder.glob("*-before-*.memport.json")) - {path}, reverse=True)
        for old in others[self._kept - 1 :]:
            old.unlink(missing_ok=True)
        return str(path)
