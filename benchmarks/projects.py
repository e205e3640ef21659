"""Whether projects in one library keep apart, and what that costs."""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import corpus, report
from benchmarks.hooks import hook, settings_file
from benchmarks.speed import QUESTIONS, medians, upload, versus
from memport.adapters.git.checkouts import checkout_at
from memport.entrypoints.client.protocol import checkout_headers
from tests.support.daemon import Daemon
from tests.support.repositories import git, repository

RECORD_ID = re.compile(r"\b(?:memory|episode|skill|adr|entity):[a-z0-9]{20}")
SEARCHES = ("recall", "search_memory", "search_skills", "search_adrs")
PROMPTS, QUERIES = 12, 200
# A hook has imported the rest by then.
FINDING = """
import sys, time, json, pathlib, re, typing, unicodedata, urllib.parse
import memport.domain.model.names, memport.domain.model.errors
started = time.perf_counter()
from memport.adapters.git.checkouts import checkout_at
checkout_at(pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]))
print((time.perf_counter() - started) * 1000)
"""


def wire_in(daemon, folder, library="main"):
    """With the headers that `mem-port stdio` sends from that folder."""
    return daemon.wire(library, **checkout_headers(checkout_at(folder, daemon.data_dir)))


def texts_in(daemon, library):
    """What each live record says, by id. So whose a line is does not rest on the field that is being measured."""
    bundle = json.loads(Path(daemon.wire(library)("export_library").rpartition(" to ")[2]).read_bytes())
    fields = ("name", "title", "content", "context", "decision")
    return {
        row["ref"]: "\n".join(row[field] for field in fields if field in row)
        for section in ("memories", "episodes", "skills", "adrs", "entities")
        for row in bundle[section]
    }


def foreign_lines(daemon, folder, prompts, is_own):
    """By channel, whether each line is the repository's own."""
    wire, run = wire_in(daemon, folder), partial(hook, daemon, settings_file(daemon), folder=folder)
    given = {
        "briefings": [wire("get_briefing"), *(wire("get_briefing", topic=prompt) for prompt in prompts)],
        "hooks": [run("SessionStart", "start"), *(run("UserPromptSubmit", prompt) for prompt in prompts)],
        "searches": [row["id"] for tool in SEARCHES for prompt in prompts for row in wire(tool, query=prompt)],
        "the control, recall of all": [
            row["id"] for one in prompts for row in wire("recall", query=one, project="all")
        ],
    }
    return {channel: list(map(is_own, RECORD_ID.findall(" ".join(texts)))) for channel, texts in given.items()}


def questions_on(texts):
    """Each heading of three words or more that one text alone has, with that text."""
    holders = {}
    for text in sorted(texts):
        for heading in re.findall(r"^#+ (\S+ \S+ .+)", text, re.MULTILINE):
            holders.setdefault(heading, set()).add(text)
    single = [(heading, *own) for heading, own in holders.items() if len(own) == 1]
    return random.Random(1).sample(single, min(QUERIES, len(single)))


def recall_at_ten(wire, texts, questions):
    return [answer in [texts[row["id"]] for row in wire("recall", query=query)] for query, answer in questions]


def keeping_apart(daemon, folders):
    for folder in folders:
        for library in ("main", f"alone {folder.name}"):
            done = daemon.run("import", "--library-id", library, "--in", folder)
            assert done.returncode == 0, done.stderr
    daemon.wait_until_embedded()
    shared = texts_in(daemon, "main")
    # Every repository is also asked about the others' work.
    prompts = [
        one
        for folder in folders
        for one in git(folder, "log", "--no-merges", f"-{PROMPTS}", "--format=%s").splitlines()
    ]
    lines, recalls = {}, {"together": [], "alone": []}
    for folder in folders:
        own = texts_in(daemon, f"alone {folder.name}")
        said = set(own.values())
        for channel, found in foreign_lines(
            daemon, folder, prompts, lambda key, said=said: shared[key] in said
        ).items():
            lines.setdefault(channel, []).extend(found)
        questions = questions_on(said)
        together = recall_at_ten(wire_in(daemon, folder), shared, questions)
        alone = recall_at_ten(daemon.wire(f"alone {folder.name}"), own, questions)
        recalls["together"] += together
        recalls["alone"] += alone
        report.row(
            folder.name, f"{len(own):,} records", f"found {sum(together)} of {len(questions)}", f"alone {sum(alone)}"
        )
    for channel, found in lines.items():
        report.row(f"Lines of another project in {channel}", f"{found.count(False):,} of {len(found):,}")
    for name, found in recalls.items():
        report.row(f"Recall@10, {name}", f"{statistics.mean(found):.3f}", f"{len(found):,} queries")


def beside_a_large_neighbour(daemon, folder, size):
    small, large = (repository(folder / name, f"https://example.com/acme/{name}") for name in ("small", "large"))
    bundle = folder / "bundle.json"
    for library in ("main", "alone"):
        upload(daemon, library, corpus.write_memories(bundle, 1_000, project="example.com/acme/small"))
    upload(daemon, "main", corpus.write_memories(bundle, size, 1_000, project="example.com/acme/large"))
    wires = {"alone": wire_in(daemon, small, "alone"), f"beside {size:,}": wire_in(daemon, small)}
    wires["alone, naming no project"] = daemon.wire("alone")
    for tool in ("search_memory", "recall"):
        times = medians(
            QUESTIONS, {name: lambda text, wire=wire, tool=tool: wire(tool, query=text) for name, wire in wires.items()}
        )
        versus(f"{tool} in a project of 1,000", times, "alone")
    wires = {"naming no project": daemon.wire(), "in its project": wire_in(daemon, large)}
    times = medians(
        QUESTIONS, {name: lambda text, wire=wire: wire("recall", query=text) for name, wire in wires.items()}
    )
    versus(f"recall in the {size:,}", times, "naming no project")
    (deep := small / "src" / "app" / "views").mkdir(parents=True)
    command = [sys.executable, "-c", FINDING, deep, daemon.data_dir]
    finding = statistics.median(float(subprocess.check_output(command)) for _ in range(50))
    report.row("Finding the project in a new process, with its imports", f"{finding:.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="*", type=Path, help="clones to import into one library")
    parser.add_argument("--size", type=int, default=100_000, help="of the large neighbour, or 0 for none")
    options = parser.parse_args()
    # An installed package has its bytecode.
    subprocess.run([sys.executable, "-m", "compileall", "-q", Path(__file__).parents[1] / "memport"], check=True)
    with tempfile.TemporaryDirectory() as name:
        if options.repositories:
            with Daemon(Path(name, "repositories"), backup_hours=0) as daemon:
                keeping_apart(daemon, [folder.resolve() for folder in options.repositories])
        if options.size:
            with Daemon(Path(name, "speed"), backup_hours=0) as daemon:
                beside_a_large_neighbour(daemon, Path(name), options.size)


if __name__ == "__main__":
    main()
