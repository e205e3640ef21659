import argparse
import asyncio
import itertools
import json
import random
import tempfile
from collections import Counter
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from attrs import evolve

from benchmarks import mixed, report, tidy
from contract_tests.engine import Engine
from contract_tests.harness import Harness
from memport.adapters.system.clock import RandomIds
from memport.bootstrap import assemble, make_embedder
from memport.config.settings import Settings
from memport.domain.model import times
from memport.domain.model.names import name_key
from tests.support.commands import operate
from tests.support.parts import MODELS
from tests.support.tools import Tools

LABELS = {"duplicate": "duplicates", "outdated": "changes", "look-alike": "same_entities"}
SHARES = {"all": 1, "half": 0.5, "none": 0}
_START, _DAY = times.to_nanoseconds(times.parse("2025-01-01")), 86_400 * 10**9


class Calendar:
    """A clock that is set to each record's day, and advances a second with every reading."""

    def __init__(self):
        self.day, self._ticks = 0, itertools.count(0, 10**9)

    def now(self):
        return times.from_nanoseconds(_START + self.day * _DAY + next(self._ticks))


@asynccontextmanager
async def saved(embedder, records):
    """A library of the records, saved through the tools, and their keys by id."""
    with tempfile.TemporaryDirectory() as folder:
        settings, clock, keys = evolve(Settings.defaults(), data_dir=Path(folder)), Calendar(), {}
        async with Engine("memory://", Path(folder)).provider() as provider:
            memport = assemble(settings, provider, embedder, clock=clock, ids=RandomIds(1))
            async with aclosing(memport.libraries):
                everywhere = Tools(Harness(memport))
                for record in sorted(records, key=lambda one: one["day"]):
                    given = dict(record)
                    key, clock.day, kind = given.pop("key"), given.pop("day"), given.pop("kind")
                    tools = everywhere.in_project(given.pop("project")) if "project" in given else everywhere
                    given |= {"source": "copilot"} if kind == "episode" else {}
                    keys.setdefault(await tools.id(f"save_{kind}", **given), key)
                yield memport, keys


async def raised(memport, keys):
    """Each pair of a finding, with that finding. The one that would stay comes first."""
    for finding in (await operate(memport, "tidy", limit=1_000))["findings"]:
        if finding["problem"] in LABELS:
            first, *rest = (keys.get(one["id"]) or name_key(one["title"]) for one in finding["records"])
            for other in rest:
                yield (first, other), finding


def read(name):
    if name in ("tuning", "tuning_2", "held_out"):
        return json.loads(Path(__file__).with_name(f"{name}.json").read_text("utf-8"))
    half = mixed.half("tuning" if name == "mixed" else name)
    texts = [(one["key"], one["content"]) for one in half["memories"]]
    texts += [(f"unrelated {at}", one["content"]) for at, one in enumerate(half["unrelated"])]
    texts += [(f"{sort} {one['old']}", one["new"]) for sort in ("beside", "changed") for one in half.get(sort, ())]
    records = [
        {"key": key, "day": day, "kind": "memory", "content": text} | mixed.read("cues").get(text, {})
        for day, (key, text) in enumerate(texts)
    ]
    changes = [(one["old"], f"changed {one['old']}") for one in half["changed"]]
    return {"records": records, "changes": changes, "duplicates": [], "same_entities": []}


def with_subjects(records, share):
    chosen = {one["key"] for one in random.Random(1).sample(records, round(share * len(records)))}
    return [
        {name: one[name] for name in one if name not in ("subject", "cues") or one["key"] in chosen} for one in records
    ]


def _ratio(part, whole):
    return f"{part} of {whole}" + (f" ({part / whole:.0%})" if whole else "")


async def measure(data, verbose):
    embedder = make_embedder(evolve(Settings.defaults(), model_cache_dir=MODELS))
    planted = {frozenset(map(name_key, pair)): sort for sort, name in LABELS.items() for pair in data[name]}
    totals = Counter([*planted.values(), *["all"] * len(planted)])
    report.row("Subjects", "Finding", "Right, of those raised", "Found, of those planted", "Right pair, wrong sort")
    for way, share in SHARES.items():
        counts = Counter()
        async with saved(embedder, with_subjects(data["records"], share)) as (memport, keys):
            async for pair, finding in raised(memport, keys):
                sort, label = finding["problem"], planted.get(frozenset(map(name_key, pair)))
                outcome = "right" if label == sort else "wrong sort" if label else "wrong"
                counts.update((one, what) for one in (sort, "all") for what in (outcome, "raised"))
                if verbose and outcome != "right":
                    texts = (f"{one['title']} {one['text']}".strip() for one in finding["records"])
                    print(f"{outcome}, {sort}: {finding['reason']}", *texts, sep="\n  ")
        for sort in (*LABELS, "all"):
            right = counts[sort, "right"]
            ratios = _ratio(right, counts[sort, "raised"]), _ratio(right, totals[sort])
            report.row(way, sort, *ratios, counts[sort, "wrong sort"])


def main():
    parser = argparse.ArgumentParser(description=tidy.__doc__)
    parser.add_argument(
        "library", nargs="?", choices=["tuning", "tuning_2", "held_out", "mixed", "second"], default="tuning"
    )
    parser.add_argument("--verbose", action="store_true", help="list the wrong findings")
    options = parser.parse_args()
    asyncio.run(measure(read(options.library), options.verbose))


if __name__ == "__main__":
    main()
