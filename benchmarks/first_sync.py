"""A library's first sync, against its export and import, in one run."""

import argparse
import shutil
import tempfile
from pathlib import Path

import psutil

from benchmarks import report
from benchmarks.scale import filled
from benchmarks.speed import seconds, upload
from benchmarks.sync import sync
from tests.support.daemon import Daemon


def export_and_import(full, empty, scratch):
    with (
        full.http(headers={"library-id": "main"}) as client,
        client.stream("GET", "/export") as reply,
        (scratch / "bundle.json").open("wb") as file,
    ):
        file.writelines(reply.raise_for_status().iter_bytes())
    upload(empty, "main", scratch / "bundle.json")


WAYS = {
    "export and import": export_and_import,
    "pushed to a daemon": lambda full, empty, _: sync(full, empty.url),
    "pulled from a daemon": lambda full, empty, _: sync(empty, full.url),
    "written to a folder": lambda full, _, scratch: sync(full, scratch.parent / "notes"),
    "read from that folder": lambda _, empty, scratch: sync(empty, scratch.parent / "notes"),
}


def measure(way, library, folder):
    """Seconds on the clock and of both daemons' CPU. Each way has daemons that have done nothing before."""
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        shutil.copytree(library, scratch / "full")
        with Daemon(scratch / "full", backup_hours=0) as full, Daemon(scratch / "empty", backup_hours=0) as empty:

            def used():
                return sum(sum(psutil.Process(one.process.pid).cpu_times()[:2]) for one in (full, empty))

            before = used()
            return seconds(way, full, empty, scratch), used() - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10_000)
    parser.add_argument("--folder", type=Path, help="Keeps the filled library, for the next run.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        library, base = filled(given.folder or Path(scratch), given.size).data_dir, None
        for name, way in WAYS.items():
            wall, cpu = measure(way, library, scratch)
            base = base or (wall, cpu)
            ratios = f"{wall / base[0]:.2f} × ({cpu:.1f} s of CPU, {cpu / base[1]:.2f} ×)"
            report.row(f"{given.size:,} memories", name, f"{wall:.1f} s", ratios)


if __name__ == "__main__":
    main()
