"""How well search finds things, through the real daemon over HTTP."""

import argparse
import random
import statistics
import tempfile
from contextlib import nullcontext
from pathlib import Path

from benchmarks import corpus, locomo, report
from benchmarks.peers import MemPortLibrary, memory_service
from tests.support.daemon import Daemon


def recall_at_10(conversations, open_library, searches, *, episodes=False):
    """For each way of searching, the share of each question's evidence turns in the top ten."""
    shares = {name: [] for name in searches}
    for conversation in conversations:
        with open_library() as library:
            ids = {}
            for number, (session, date) in enumerate(zip(conversation.sessions, conversation.dates, strict=True), 1):
                link = {"source_episode_id": library.episode(f"Session {number}", date)} if episodes else {}
                ids |= {turn: library.save(text, **link) for turn, text in session.items()}
            for question, evidence in conversation.questions:
                for name, options in searches.items():
                    found = library.search(question, **options)
                    shares[name].append(sum(ids[turn] in found for turn in evidence) / len(evidence))
    return shares


def identifiers_first(open_library, searches):
    memories = corpus.look_alikes(2_000)
    asked = random.Random(1).sample(list(memories), 300)
    forms = ("{}", "what do we know about {}?")
    with open_library() as library:
        ids = {identifier: library.save(text) for identifier, text in memories.items()}
        return {
            name: [library.search(forms[n % 2].format(one), **options)[:1] == [ids[one]] for n, one in enumerate(asked)]
            for name, options in searches.items()
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", help="a file in LoCoMo's layout")
    parser.add_argument(
        "--peer", action="append", default=[], metavar="URL", help="the /mcp of a mem-port-compatible server"
    )
    parser.add_argument("--alone", action="store_true", help="leave mcp-memory-service out")
    parser.add_argument("--set", action="append", default=[], metavar="name=value", help="a setting of our daemon")
    parser.add_argument("--chart", help="where to draw the chart")
    options = parser.parse_args()
    conversations, bars = locomo.read(options.locomo), {}

    def show(measure, results, suffix=""):
        for name, values in results.items():
            mean = statistics.mean(map(float, values))
            report.row(
                measure,
                name + suffix,
                f"{mean:.3f}",
                f"± {statistics.stdev(map(float, values)) / len(values) ** 0.5:.3f}",
            )
            if measure == "Recall@10":
                bars[name + suffix] = mean

    with (
        tempfile.TemporaryDirectory() as folder,
        Daemon(Path(folder, "data"), **dict(one.split("=", 1) for one in options.set)) as daemon,
    ):

        def ours():
            return nullcontext(MemPortLibrary(f"{daemon.url}/mcp"))

        servers = [(ours, {"memport": {}, "memport, mode: semantic": {"mode": "semantic"}})]
        servers += [(lambda url=url: nullcontext(MemPortLibrary(url)), {url: {}}) for url in options.peer]
        if not options.alone:
            modes = {"mcp-memory-service": {}, "mcp-memory-service, mode: hybrid": {"mode": "hybrid"}}
            servers.append((lambda: memory_service(Path(tempfile.mkdtemp(dir=folder))), modes))
        show("Recall@10", recall_at_10(conversations, ours, {"memport": {}}, episodes=True), ", with dated episodes")
        for open_library, searches in servers:
            show("Recall@10", recall_at_10(conversations, open_library, searches))
            show("Exact identifier first", identifiers_first(open_library, searches))
    if options.chart:
        report.chart(options.chart, "Recall@10 on LoCoMo (higher is better)", bars, "%.2f")


if __name__ == "__main__":
    main()
