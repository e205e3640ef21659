"""Calls that read a whole table and answer with nothing must not make the daemon grow."""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from benchmarks import corpus, report
from benchmarks.speed import megabytes, seconds, upload
from tests.support.daemon import Daemon


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=70_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Daemon(Path(folder, "data"), backup_hours=0) as daemon:
        upload(daemon, "main", corpus.write_memories(Path(folder, "bundle.json"), options.memories))
        daemon.stop()
        # With its index at hand, the daemon would answer without reading the table.
        shutil.rmtree(daemon.data_dir / "index")
        wire = daemon.start().wire()
        stored = sum(path.stat().st_size for path in daemon.data_dir.glob("store/*/*"))
        report.row("On disk", f"{stored / 1e6:.0f} MB")
        report.row("After 0 scans", megabytes(daemon))
        for done in range(10, 31, 10):
            taken = sum(seconds(lambda: wire("recall", memory_types=["task"])) for _ in range(10))
            time.sleep(2)
            report.row(f"After {done} scans", megabytes(daemon), f"{taken / 10:.1f} s a scan")


if __name__ == "__main__":
    main()
