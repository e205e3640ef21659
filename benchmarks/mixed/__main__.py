"""The command."""

import argparse
import shutil
import tempfile
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from benchmarks import mixed
from benchmarks.mixed import ask, build, show
from tests.support.daemon import Daemon


def main():
    parser = argparse.ArgumentParser(description=mixed.__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", type=Path, help="the folder with the checkouts of sources.json")
    parser.add_argument("--half", choices=("tuning", "held-out"), default="tuning")
    parser.add_argument("--set", action="append", default=[], metavar="name=value", help="a setting of the daemon")
    parser.add_argument("--misses", action="store_true", help="print each missed question with its top three")
    parser.add_argument(
        "--keep",
        type=Path,
        metavar="DIR",
        help="build the library here once a day; use another folder after changing the model or what a save stores",
    )
    parser.add_argument("--apart", action="store_true", help="reach the documents through also-libraries")
    parser.add_argument("--captures", type=int, default=0, metavar="N", help="add so many captured conversations")
    options = parser.parse_args()
    settings = {"TZ": "UTC"} | dict(one.split("=", 1) for one in options.set)
    half, today = options.half.replace("-", "_"), datetime.now(UTC).date()

    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        data, kept = build.built(
            folder, options.documents.resolve(), today, settings, apart=options.apart, captured=options.captures
        )
        # On a copy, because some questions save memories.
        with Daemon(shutil.copytree(data, Path(scratch, "copy")), **settings) as daemon:
            wire = daemon.wire(build.MAIN, **{"also_libraries": build.DOCUMENTS} if options.apart else {})
            flags = ["--library-id", build.MAIN, *(["--also-libraries", build.DOCUMENTS] if options.apart else [])]
            questions = mixed.read(half) | {"prompts": mixed.read("prompts")[half]}
            outcomes = list(ask.offered(partial(ask.prompt_hook, daemon, flags), questions, kept["ids"]))
            outcomes += ask.everything(wire, questions, kept, today)
    assert datetime.now(UTC).date() == today, "The day changed during the run, which spoils the time questions."
    if options.misses:
        show.misses(outcomes, kept["ids"])
    show.measures(outcomes)


if __name__ == "__main__":
    main()
