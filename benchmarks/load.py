"""Many clients on many libraries of steady size: no call may fail, nothing may cross, and memory must level off."""

import argparse
import random
import re
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks import corpus, report
from tests.support.daemon import Daemon, ToolError

QUESTIONS = corpus.questions(500)
SENTENCES = corpus.sentences(5_000)
RECORD_ID = re.compile(r"\b(?:memory|episode|skill|adr):[a-z0-9]{20}")
# A client with more records than this deletes its oldest.
RECORDS_A_CLIENT = 40
MOST_GROWTH_MB = 10


def next_call(r, mark, number, own):
    if len(own) > RECORDS_A_CLIENT:
        return "forget", {"id": own.pop(0), "hard": True}
    # With the client's number, since two who save the same text share one record.
    text, entity = f"{mark} {number} {r.choice(SENTENCES)}", f"{mark} {r.choice(corpus.SUBJECTS)}"
    calls = [
        (25, "save_memory", {"content": text, "entity_refs": [entity, mark]}),
        (3, "save_episode", {"title": mark, "content": text, "source": "load"}),
        (2, "save_skill", {"name": f"{mark}-{r.getrandbits(48):x}", "description": text, "content": text}),
        (2, "save_adr", {"title": mark, "context": text, "decision": text}),
        (3, "relate_entities", {"from_entity": entity, "to_entity": mark, "relation_type": "part_of"}),
        (30, "search_memory", {"query": r.choice(QUESTIONS)}),
        (15, "recall", {"query": r.choice(QUESTIONS)}),
        (2, "recall", {"memory_types": ["task"]}),
        (5, "list_episodes", {}),
    ]
    if memories := [one for one in own if one.startswith("memory:")]:
        calls += [
            (5, "update_memory", {"memory_id": r.choice(memories), "content": text}),
            (5, "get_entity", {"name": mark}),
        ]
    return r.choices(calls, [weight for weight, _, _ in calls])[0][1:]


def client(daemon, number, libraries, deadline):
    """Every text that it writes carries its library's mark, and every reply is searched for another's."""
    mark, r = f"LIB{number % libraries}X", random.Random(number)
    wire, own, times, failures, crossings = daemon.wire(mark), [], [], [], 0
    while time.monotonic() < deadline:
        tool, arguments = next_call(r, mark, number, own)
        started = time.perf_counter()
        try:
            reply = wire(tool, **arguments)
        except (ToolError, OSError) as error:
            failures.append(f"{tool}: {error}")
            continue
        times.append(time.perf_counter() - started)
        crossings += bool(set(re.findall(r"LIB\d+X", str(reply))) - {mark})
        if tool.startswith("save_") and (saved := RECORD_ID.search(reply)[0]) not in own:
            own.append(saved)
    return times, failures, crossings


def part(samples, start, end):
    """The samples between two fractions of the run."""
    return samples[round(start * len(samples)) : round(end * len(samples))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--libraries", type=int, default=20)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--db-url", help="default: embedded")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Daemon(Path(folder, "data"), db_url=options.db_url) as daemon,
        ThreadPoolExecutor(options.clients) as pool,
    ):
        deadline, resident, process = time.monotonic() + options.minutes * 60, [], psutil.Process(daemon.process.pid)
        clients = [
            pool.submit(client, daemon, number, options.libraries, deadline) for number in range(options.clients)
        ]
        while time.monotonic() < deadline:
            time.sleep(1)
            resident.append(process.memory_info().rss / 1e6)
        results = [one.result() for one in clients]
        index = float(re.search(r"^memport_index_bytes (\S+)", daemon.get("/metrics").text, re.MULTILINE)[1])
    times, failures = [one for own, _, _ in results for one in own], [one for _, own, _ in results for one in own]
    crossings = sum(count for _, _, count in results)
    report.row("Calls", f"{len(times):,}", f"{len(times) / options.minutes / 60:.0f} a second")
    report.row("p50, p99", *(f"{statistics.quantiles(times, n=100)[at] * 1000:.0f} ms" for at in (49, 98)))
    report.row("Failed, crossed libraries", len(failures), crossings, *failures[:3])
    tenths = (statistics.mean(part(resident, tenth / 10, (tenth + 1) / 10)) for tenth in range(10))
    report.row("Mean resident MB, each tenth of the run", *(f"{mean:.0f}" for mean in tenths))
    report.row("Of which the index, at the end", f"{index / 1e6:.0f}")
    # Each is the mean of a twelfth of the run, since the size swings with every reopening of the engine.
    early, late = (statistics.mean(part(resident, end - 1 / 12, end)) for end in (1 / 3 + 1 / 24, 1))
    report.row("Resident MB a third of the way, and at the end", f"{early:.1f}", f"{late:.1f}", f"{late - early:+.1f}")
    report.row("Peak MB", f"{max(resident):.0f}")
    raise SystemExit(bool(failures or crossings or late - early >= MOST_GROWTH_MB))


if __name__ == "__main__":
    main()
