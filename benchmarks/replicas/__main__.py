import argparse
import itertools
import re
import statistics
import sys
from collections import Counter

from benchmarks import replicas, report
from benchmarks.replicas.trial import FAULTS, run

parser = argparse.ArgumentParser(description=replicas.__doc__)
parser.add_argument("database", choices=["postgres", "surrealdb"])
parser.add_argument("--faults", type=int, default=102)
parser.add_argument("--only", choices=FAULTS, help="default: each kind in turn")
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()

faults = itertools.islice(itertools.cycle([options.only] if options.only else FAULTS), options.faults)
trial, findings = run(
    options.database, faults, options.seed, lambda trial: print(f"{trial.faults.total()} faults", file=sys.stderr)
)
report.row("acknowledged writes", f"{len(trial.load.acknowledged):,}")
report.row("searches for them", f"{len(trial.load.found):,}")
for name, count in findings.items():
    report.row(name, count)
for fault, count in trial.faults.items():
    errors, seconds = trial.errors[fault], trial.seconds[fault]
    failed = f"{len(errors):,} of {len(seconds):,} calls failed"
    report.row(fault.replace("_", " "), count, failed, f"the slowest took {max(seconds):.1f} s")
    for error, times in Counter(re.sub(r"\d+", "N", error) for error in errors).most_common():
        report.row("", times, error)
for name, seconds in (("not ready", trial.seconds_until_unready), ("ready again", trial.seconds_until_back)):
    if seconds:
        report.row(f"cut off: {name}", f"median {statistics.median(seconds):.1f} s", f"at most {max(seconds):.1f} s")
sys.exit(any(findings.values()))
