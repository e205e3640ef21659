"""What a sync costs: ten changes with a daemon at two sizes, and a folder of files with nothing to do."""

import argparse
import json
import statistics
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks import corpus, report
from benchmarks.scale import filled
from benchmarks.speed import seconds
from tests.support.daemon import Daemon

ROUNDS = 15


def sync(daemon, peer):
    """Through the owner's route, so that the figure holds no start of Python."""
    return daemon.as_owner("sync", library_id="main", peer=str(peer), their_library_id="main").raise_for_status().json()


class Pair:
    def __init__(self, stack, folder, size):
        self.one = stack.enter_context(filled(folder, size).start())
        self.other = stack.enter_context(Daemon(Path(tempfile.mkdtemp(dir=folder), "data"), backup_hours=0))
        report.row(f"{size:,} memories", "first sync", f"{seconds(lambda: sync(self.one, self.other.url)):.1f} s", "")
        # Each is new, since a save of a stored text adds no record.
        self._texts = (f"{text} {number}" for number, text in enumerate(corpus.sentences(ROUNDS * 10)))

    def ten_changes(self):
        """On each side: two saves, an edit, an archiving and a deletion."""
        ids = iter(row["id"] for row in self.one.wire()("recall", limit=6))
        for wire in (self.one.wire(), self.other.wire()):
            for _ in range(2):
                wire("save_memory", content=next(self._texts))
            wire("update_memory", memory_id=next(ids), content=next(self._texts))
            wire("forget_memory", memory_id=next(ids))
            wire("forget_memory", memory_id=next(ids), hard=True)
        moved = {}
        taken = seconds(lambda: moved.update(sync(self.one, self.other.url)))
        assert (len(moved["pulled"]), len(moved["pushed"])) == (5, 5), json.dumps(moved)
        return taken


def with_daemon(folder, sizes):
    with ExitStack() as stack:
        pairs = [Pair(stack, folder, size) for size in sizes]
        # In turns, so that the machine's moods hit both alike.
        rounds = [[pair.ten_changes() for pair in pairs] for _ in range(ROUNDS)]
    small, large = map(statistics.median, zip(*rounds, strict=True))
    report.row(f"{sizes[0]:,} memories", "ten changes", f"{small * 1000:.0f} ms", "")
    report.row(f"{sizes[1]:,} memories", "ten changes", f"{large * 1000:.0f} ms", f"{large / small:.2f} × the smaller")


def with_folder(folder, size):
    notes, label = Path(tempfile.mkdtemp(dir=folder), "notes"), f"A folder of {size:,} files"
    with filled(folder, size).start() as daemon:
        first = seconds(lambda: sync(daemon, notes))
        # The kernel notes a file's first reading after it was written, unless the disk is mounted with noatime.
        paths = list(notes.glob("memories/*.md"))
        before = [path.stat().st_atime_ns for path in paths]
        idle = statistics.median(seconds(lambda: sync(daemon, notes)) for _ in range(5))
        read = sum(path.stat().st_atime_ns != at for path, at in zip(paths, before, strict=True))
        paths[0].read_bytes()
        assert paths[0].stat().st_atime_ns != before[0], "This disk does not note readings."
    report.row(label, "first sync", f"{first:.1f} s", "")
    report.row(label, "nothing to do", f"{idle * 1000:.0f} ms", f"{read} of {len(paths):,} files read")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[1_000, 100_000])
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--folder", type=Path, help="Keeps the filled libraries, for the next run.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        with_folder(given.folder or Path(scratch), given.files)
        with_daemon(given.folder or Path(scratch), given.sizes)


if __name__ == "__main__":
    main()
