"""What must not grow with a library or a text: a restart, a search, a much-mentioned entity and a long save."""

import argparse
import json
import statistics
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import corpus, report
from benchmarks.speed import (
    BUNDLE,
    QUESTIONS,
    floor,
    medians,
    megabytes,
    searching,
    seconds,
    until_embedded,
    upload,
    versus,
)
from tests.support.daemon import Daemon

RESTARTS = 3
MENTIONS = 10_000


def filled(folder, size):
    """A stopped daemon on a library of that size, which an earlier run may have left in the folder."""
    daemon, done = Daemon(folder / f"s{size}", backup_hours=0), folder / f"s{size}.done"
    if not done.exists():
        with daemon:
            for first in range(0, size, BUNDLE):
                upload(daemon, "main", corpus.write_memories(folder / "bundle.json", min(size, BUNDLE), first))
        done.touch()
    return daemon


def first_answer(daemon):
    taken = seconds(lambda: searching(daemon.start(ready=False).wire())(QUESTIONS[0]))
    daemon.stop()
    return taken


def at_size(folder, size):
    label, daemons = f"{size:,} memories", (filled(folder, 0), filled(folder, size))
    empty, full = map(statistics.median, zip(*(map(first_answer, daemons) for _ in range(RESTARTS)), strict=True))
    report.row(label, "first answer after a restart", f"{full:.1f} s", f"{full / empty:.2f} × empty ({empty:.1f} s)")
    with daemons[1].start() as daemon:
        wire = daemon.wire()
        calls = {
            "floor": floor(wire),
            "search p50": searching(wire),
            "recall p50": lambda text: wire("recall", query=text),
        }
        # Each has questions of its own, so that none finds its results held from the other's turn.
        for name, texts in (("search p50", QUESTIONS), ("recall p50", corpus.questions(600)[300:])):
            versus(label, medians(texts, {"floor": calls["floor"], name: calls[name]}), "floor")
        report.row(label, "resident after a restart and those searches", megabytes(daemon), "")


def much_mentioned(folder):
    path = corpus.write_memories(folder / "bundle.json", 2 * MENTIONS)
    bundle = json.loads(path.read_bytes())
    bundle["entities"] = [{"ref": "hub", "name": "Hub"}]
    bundle["edges"] = [{"type": "mentions", "fromRef": one["ref"], "toRef": "hub"} for one in bundle["memories"][::2]]
    path.write_text(json.dumps(bundle))
    with tempfile.TemporaryDirectory() as data, Daemon(Path(data, "data"), backup_hours=0) as daemon:
        upload(daemon, "main", path)
        wire = daemon.wire()
        calls = {
            "plain recall": lambda text: wire("recall", query=text),
            "recall with a query": lambda text: wire("recall", query=text, entity="Hub"),
            "recall with none": lambda _: wire("recall", entity="Hub"),
            "get_entity": lambda _: wire("get_entity", name="Hub"),
        }
        versus(f"An entity with {MENTIONS:,} mentions", medians(QUESTIONS[:100], calls), "plain recall")


def long_save():
    sentences = corpus.sentences(12_000)
    sentences.insert(6_000, "The office dog is a beagle called Biscuit.")
    text, label = " ".join(sentences)[:1_000_000], "A memory of 1,000,000 characters"
    with tempfile.TemporaryDirectory() as data, Daemon(Path(data, "data"), backup_hours=0) as daemon:
        wire = daemon.wire()
        wire("save_memory", content="Lunch is at noon.")
        saving = seconds(partial(wire, "save_memory", content=text))
        found = []
        first = seconds(lambda: found.extend(wire("recall", query="beagle called Biscuit")))
        assert "beagle" in found[0]["excerpt"]
        whole = saving + first + seconds(until_embedded, wire)
    report.row(label, "acknowledged", f"{saving:.2f} s", f"{whole / saving:.0f} × sooner than embedded ({whole:.0f} s)")
    report.row(label, "found by the next search", f"{first:.2f} s", "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[100_000])
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build the libraries here, and use them again")
    parser.add_argument("--only-sizes", action="store_true", help="leave the entity and the long save out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for size in options.sizes:
            at_size(options.keep or Path(scratch), size)
        if not options.only_sizes:
            much_mentioned(Path(scratch))
            long_save()


if __name__ == "__main__":
    main()
