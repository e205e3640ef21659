"""Random histories on three machines and a folder: no field's change may be lost, and no deleted text return."""

import argparse
import asyncio
import tempfile
from pathlib import Path

from benchmarks import report
from tests.support.histories import faults_in


async def run(seeds):
    failed = 0
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            if faults := await faults_in(seed, Path(folder)):
                failed += 1
                report.row(f"Seed {seed}", *faults[:3])
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=5_000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()
    failed = asyncio.run(run(range(options.first, options.first + options.count)))
    report.row("Histories, and those with a fault", f"{options.count:,}", failed)
    raise SystemExit(bool(failed))


if __name__ == "__main__":
    main()
