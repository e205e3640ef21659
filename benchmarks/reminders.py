"""How many prompts get the line that reminds the copilot to save a correction or a standing rule.

The prompts of the mixed benchmark are all ordinary, so at most one in ten of them should. A labelled file also tells
how many of the lasting ones do.
"""

import argparse
import json
import time
from pathlib import Path

from benchmarks.report import row
from memport.domain.services.briefing.lasting import reads_as_lasting

MIXED = Path(__file__).parent / "mixed"


def ordinary_prompts():
    """By what they are."""
    tasks, prompts, *questions = (
        json.loads((MIXED / f"{name}.json").read_text("utf-8"))
        for name in ("tasks", "prompts", "tuning", "held_out", "second")
    )
    return {
        "Tasks": [one["prompt"] for half in tasks.values() for one in half],
        "Unrelated prompts": [one for half in prompts.values() for one in half],
        "Questions": [one["query"] for file in questions for kind in file.values() for one in kind if "query" in one],
    }


def labelled_prompts(path):
    rows = [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]
    return {
        f"{path.name}, {name}": [one["prompt"] for one in rows if one["lasting"] == label]
        for name, label in (("ordinary", False), ("lasting", True))
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", nargs="*", type=Path, help='JSONL of {"prompt": "…", "lasting": true or false}')
    groups = ordinary_prompts()
    for path in parser.parse_args().labelled:
        groups |= labelled_prompts(path)
    row("Prompts", "Count", "Get the line", "Share", "Mean ms")
    row(*["---"] * 5)
    for name, prompts in groups.items():
        if prompts:
            started = time.process_time()
            count = sum(map(reads_as_lasting, prompts))
            each = 1000 * (time.process_time() - started) / len(prompts)
            row(name, len(prompts), count, f"{count / len(prompts):.1%}", f"{each:.2f}")


if __name__ == "__main__":
    main()
