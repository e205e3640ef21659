"""What importing a folder costs: until words find it, until it is embedded, and again with nothing changed."""

import argparse
import json
import resource
import statistics
import tempfile
import time
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import psutil

from benchmarks import report
from tests.support.daemon import Daemon, run

REPEATS = 3


def cpu_seconds(daemon):
    """Of the commands that have ended, and of the daemon."""
    commands = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (
        commands.ru_utime
        + commands.ru_stime
        + (sum(psutil.Process(daemon.process.pid).cpu_times()[:2]) if daemon else 0)
    )


def measure(folder, words, data_dir, daemon, *, embeds):
    def timed(*arguments):
        started, used = time.perf_counter(), cpu_seconds(daemon)
        done = (daemon.run if daemon else partial(run, data_dir))(*arguments, "--library-id", "main")
        assert done.returncode == 0, done.stderr
        return time.perf_counter() - started, cpu_seconds(daemon) - used, done

    def row(what, seconds, cpu, remark=""):
        report.row("With a daemon" if daemon else "With none", what, f"{seconds:.2f} s", f"{cpu:.1f} s of CPU", remark)

    started, used = time.perf_counter(), cpu_seconds(daemon)
    first, first_cpu, imported = timed("import", "--in", folder)
    row("the command returns", first, first_cpu, f"{json.loads(imported.stdout)['created']:,} records")
    search, search_cpu, found = timed("search", "--json", words)
    assert any(words.lower() in json.dumps(one).lower() for one in json.loads(found.stdout)), f"{words} is not found"
    row("and a search has found words", first + search, first_cpu + search_cpu)
    pause, pause_cpu = time.perf_counter(), cpu_seconds(daemon)
    repeats = [timed("import", "--in", folder) for _ in range(REPEATS)]
    assert not any(json.loads(one.stdout)["created"] or json.loads(one.stdout)["updated"] for *_, one in repeats)
    again, again_cpu = (statistics.median(one[at] for one in repeats) for at in (0, 1))
    row("again, unchanged", again, again_cpu, f"{again / first:.3f} of the first")
    if not daemon:
        # No embedding went on meanwhile.
        started, used = started + time.perf_counter() - pause, used + cpu_seconds(daemon) - pause_cpu
    if embeds:
        timed("reindex")
        whole, whole_cpu = time.perf_counter() - started, cpu_seconds(daemon) - used
        row("all is embedded", whole, whole_cpu, f"words found it {whole / (first + search):.1f} times sooner")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--words", help="What to search for.  [default: the longest word of the middle file]")
    parser.add_argument("--only", choices=["daemon", "none"], help="Else both, each with its own embedding.")
    parser.add_argument("--no-wait", action="store_true", help="Do not wait for the embedding, which takes minutes.")
    given = parser.parse_args()
    folder = given.folder.resolve()
    files = sorted(folder.rglob("*.md"))
    plain = (word for word in files[len(files) // 2].read_text().split() if word.isascii() and word.isalpha())
    words = given.words or max(plain, key=len)
    print(f"{len(files):,} Markdown files of {sum(one.stat().st_size for one in files) / 1e6:.1f} MB", flush=True)
    for way in [given.only] if given.only else ["none", "daemon"]:
        with tempfile.TemporaryDirectory() as scratch:
            data_dir = Path(scratch, "data")
            with Daemon(data_dir, backup_hours=0) if way == "daemon" else nullcontext() as daemon:
                measure(folder, words, data_dir, daemon, embeds=not given.no_wait)


if __name__ == "__main__":
    main()
