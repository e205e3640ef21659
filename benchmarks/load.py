"""Many clients on many libraries: no call may fail, nothing may cross, and memory must level off."""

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


def client(daemon, number, libraries, deadline):
    """Every text that it writes carries its library's mark, and every reply is searched for another's."""
    mark, r = f"LIB{number % libraries}X", random.Random(number)
    wire, own, times, failures, crossings = daemon.wire(mark), [], [], [], 0
    while time.monotonic() < deadline:
        text, entity = f"{mark} {r.choice(SENTENCES)}", f"{mark} {r.choice(corpus.SUBJECTS)}"
        calls = [
            (25, "save_memory", {"content": text, "entity_refs": [entity, mark]}),
            (3, "save_episode", {"title": mark, "content": text, "source": "load"}),
            (2, "save_skill", {"name": f"{mark}-{r.randrange(20)}", "description": text, "content": text}),
            (2, "save_adr", {"title": mark, "context": text, "decision": text}),
            (3, "relate_entities", {"from_entity": entity, "to_entity": mark, "relation_type": "part_of"}),
            (30, "search_memory", {"query": r.choice(QUESTIONS)}),
            (15, "recall", {"query": r.choice(QUESTIONS)}),
            (5, "list_episodes", {}),
        ]
        if own:
            calls += [
                (5, "update_memory", {"memory_id": r.choice(own), "content": text}),
                (5, "forget", {"id": own[0], "hard": True}),
                (5, "get_entity", {"name": mark}),
            ]
        _, tool, arguments = r.choices(calls, [weight for weight, _, _ in calls])[0]
        started = time.perf_counter()
        try:
            reply = wire(tool, **arguments)
        except (ToolError, OSError) as error:
            failures.append(f"{tool}: {error}")
            continue
        times.append(time.perf_counter() - started)
        crossings += bool(set(re.findall(r"LIB\d+X", str(reply))) - {mark})
        own = [*own, reply.split()[-1]] if tool == "save_memory" else own[1:] if tool == "forget" else own
    return times, failures, crossings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--libraries", type=int, default=20)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--db-url", help="default: embedded")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Daemon(Path(folder, "data"), db_url=options.db_url) as daemon,
        ThreadPoolExecutor(options.clients) as pool,
    ):
        deadline, resident = time.monotonic() + options.minutes * 60, []
        clients = [
            pool.submit(client, daemon, number, options.libraries, deadline) for number in range(options.clients)
        ]
        for _ in range(10):
            time.sleep(options.minutes * 6)
            index = float(re.search(r"^memport_index_bytes (\S+)", daemon.get("/metrics").text, re.MULTILINE)[1])
            resident.append((psutil.Process(daemon.process.pid).memory_info().rss / 1e6, index / 1e6))
        results = [one.result() for one in clients]
    times, failures = [one for own, _, _ in results for one in own], [one for _, own, _ in results for one in own]
    crossings = sum(count for _, _, count in results)
    report.row("Calls", f"{len(times):,}", f"{len(times) / options.minutes / 60:.0f} a second")
    report.row("p50, p99", *(f"{statistics.quantiles(times, n=100)[at] * 1000:.0f} ms" for at in (49, 98)))
    report.row("Failed, crossed libraries", len(failures), crossings, *failures[:3])
    report.row("Resident MB, each tenth of the run", *(f"{total:.0f}" for total, _ in resident))
    report.row("Of which the index", *(f"{index:.0f}" for _, index in resident))
    raise SystemExit(bool(failures or crossings))


if __name__ == "__main__":
    main()
