"""What checksums and the witness cost: two daemons take turns, and one has them patched out."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import corpus
from benchmarks.speed import NEW_MEMORIES, QUESTIONS, medians, saving, searching, upload, versus
from tests.support.daemon import Daemon

UNCHECKED = """
from memport.adapters.storage.surreal import engine, tables, writes
from memport.ports import from_row

tables.from_checked_row = from_row
writes.checksum = writes.embedding_checksum = tables.embedding_checksum = lambda row: None
engine.EmbeddedConnection.acknowledge = lambda *_: None
import memport.__main__
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=30_000, help="past 11,000, searches read from the store")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Daemon(Path(folder, "a"), backup_hours=0, command=[sys.executable, "-c", UNCHECKED]) as unchecked,
        Daemon(Path(folder, "b"), backup_hours=0) as checked,
    ):
        bundle = corpus.write_memories(Path(folder, "bundle.json"), options.memories)
        daemons = {"unchecked": unchecked, "checked": checked}
        for daemon in daemons.values():
            upload(daemon, "main", bundle)
            searching(daemon.wire())("warm")
        for name, texts, call in [("search", QUESTIONS, searching), ("save", NEW_MEMORIES, saving)] * options.rounds:
            versus(name, medians(texts, {label: call(daemon.wire()) for label, daemon in daemons.items()}), "unchecked")


if __name__ == "__main__":
    main()
