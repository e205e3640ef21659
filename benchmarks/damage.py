"""Damages one of the embedded store's files at a seeded random place, and checks that nothing goes wrong in silence.

The engine and the files are real. The vectors are word hashes, which stand in for the model.
"""

import argparse
import asyncio
import logging
import multiprocessing
import os
import pickle
import random
import shutil
import tempfile
from collections import Counter, defaultdict
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from attrs import evolve

from benchmarks import corpus, report
from contract_tests.harness import Harness, WordHashes
from contract_tests.samples import embedding, write
from memport.bootstrap import assemble
from memport.config.settings import Settings
from memport.domain.services.reading.snapshots import read_whole
from memport.domain.services.recovery import daily
from memport.domain.services.transfer.copying import read_accounts
from memport.entrypoints.cli.store.recovery import repair_lines
from memport.ports import Damaged
from memport.stores import open_provider
from tests.support.commands import operate, send

FILES = {
    "log": "store/wal/*",
    "table": "store/sstables/*",
    "value log": "store/vlog/*",
    "manifest": "store/manifest/*",
    "witness": "**/*.witness",
    "lock": "store/*[Ll][Oo][Cc][Kk]",
}
LIBRARIES = ("main", "team")
SENTENCES = corpus.sentences(500)
WHOLE, RESTORED, PARTLY = "whole, with no alarm", "reported, and repaired in full", "reported, and repaired in part"


def flip(path, r):
    data = bytearray(path.read_bytes() or b"\0")
    data[r.randrange(len(data))] ^= 1 << r.randrange(8)
    path.write_bytes(data)


def garble(path, r):
    """A sector of noise, or of zeros."""
    data = bytearray(path.read_bytes() or b"\0")
    start = r.randrange(len(data)) // 512 * 512
    length = min(512, len(data) - start)
    data[start : start + length] = r.choice([r.randbytes(length), bytes(length)])
    path.write_bytes(data)


def truncate(path, r):
    os.truncate(path, r.randrange(max(path.stat().st_size, 1)))


def delete(path, r):
    path.unlink()


HARMS = (flip, truncate, delete, garble)


@asynccontextmanager
async def opened(data_dir):
    settings = evolve(Settings.defaults(), data_dir=data_dir)
    async with open_provider(settings) as provider:
        memport = assemble(settings, provider, WordHashes())
        async with aclosing(memport.libraries):
            yield memport


async def state(memport):
    """Every record with its mentions, every relation and every account, by library and id."""
    rows = {("", one.id): (one, set()) for one in await read_accounts(memport.ports.provider.control)}
    for library_id in await memport.ports.provider.library_ids():
        snapshot = await read_whole(await memport.libraries.open(library_id).store(), library_id, "")
        mentions = defaultdict(set)
        for mention in snapshot.mentions:
            mentions[mention.record_id].add(mention.entity_id)
        rows |= {(library_id, one.id): (one, mentions[one.id]) for one in (*snapshot.records, *snapshot.relations)}
    return rows


async def change(memport, r, saved):
    library_id = r.choice(LIBRARIES)
    own, entity = saved[library_id], r.choice(corpus.SUBJECTS)
    text = " ".join(r.sample(SENTENCES, r.choice([1, 1, 1, 80])))
    calls = [
        *[("save_memory", {"content": text, "entity_refs": [entity]})] * 5,
        ("save_adr", {"title": entity, "context": text, "decision": "d"}),
        ("relate_entities", {"from_entity": entity, "to_entity": "hub", "relation_type": "part_of"}),
    ]
    if own:
        calls += [("update_memory", {"memory_id": r.choice(own), "content": text})]
        calls += [("update_memory", {"memory_id": r.choice(own), "entity_refs": [entity]})]
        calls += [("forget", {"id": r.choice(own), "hard": True})]
        if r.random() < 0.1:
            # As a change of model does: the log names the record, and its row is not written.
            await write(await memport.libraries.open(library_id).store(), embeddings={own[0]: embedding([1])})
    tool, arguments = r.choice(calls)
    reply = await Harness(memport).call(tool, arguments, library_id)
    assert not reply.is_error, reply.text
    if tool == "save_memory":
        own.append(reply.text.split()[-1])
    elif tool == "forget":
        own.remove(arguments["id"])


async def _live(folder, seed, crashes):
    """Several runs of a daemon with a backup among them. Notes each state from the backup on."""
    r, saved, states = random.Random(seed), defaultdict(list), []
    runs = r.randint(3, 7)
    backup_after = r.randrange(runs - 1)
    for run in range(runs):
        async with opened(folder / "data") as memport:
            for step in range(21):
                await (change(memport, r, saved) if step else memport.accounts.add_user("test", f"user {run}"))
                if run > backup_after:
                    states.append(await state(memport))
            if run == backup_after:
                assert await daily.back_up_if_due(memport.libraries, memport.backups, 0)
                states.append(await state(memport))
            if run == runs - 1:
                (folder / "states").write_bytes(pickle.dumps(states))
                if crashes:
                    os._exit(0)


def _live_and_exit(*arguments):
    asyncio.run(_live(*arguments))
    os._exit(0)


class History:
    """A data directory, left by a crash or by a clean stop, and all that it has held since its backup."""

    def __init__(self, folder, seed, *, crashes):
        process = multiprocessing.get_context("spawn").Process(target=_live_and_exit, args=(folder, seed, crashes))
        process.start()
        process.join()
        assert process.exitcode == 0
        self.data_dir, self.states = folder / "data", pickle.loads((folder / "states").read_bytes())


def engine_files(store):
    return {path.relative_to(store): path.read_bytes() for path in store.glob("*/*") if path.is_file()}


async def one_round(history, kind, harm, r, scratch):
    """Returns how it ended, or raises AssertionError."""
    data_dir, truth = scratch / "data", history.states[-1]
    shutil.rmtree(data_dir, ignore_errors=True)
    shutil.copytree(history.data_dir, data_dir)
    harm(r.choice(sorted(data_dir.glob(FILES[kind]))), r)
    as_found = engine_files(data_dir / "store")
    async with opened(data_dir) as memport:
        if memport.damage is None:
            try:
                assert await state(memport) == truth, "silently wrong"
            except Damaged:
                raise AssertionError("the damage was not noticed at the start") from None
            return WHOLE
    assert engine_files(data_dir / "store") == as_found, "the damaged files were changed"
    async with opened(data_dir) as memport:
        result = await send(memport, "repair")
    assert engine_files(Path(result.kept[0])) == as_found, "the damaged files were not kept"
    async with opened(data_dir) as memport:
        assert (await operate(memport, "verify"))["problems"] == []
        found = await state(memport)
        assert not (await Harness(memport).call("save_memory", {"content": "after"})).is_error
    for key in found.keys() | history.states[0].keys():
        _check_no_older_than_the_backup(key, found, history.states)
    if found == truth:
        return RESTORED
    assert "Repaired. Nothing is missing." not in repair_lines(result), "a loss was not reported"
    return PARTLY


def _check_no_older_than_the_backup(key, found, states):
    def is_found(record_id):
        return (key[0], record_id) in found

    def alone_if_orphaned(record):
        is_orphan = getattr(record, "version_of", None) and not is_found(record.version_of)
        return evolve(record, version_of=None) if is_orphan else record

    record, mentions = found.get(key, (None, set()))
    since = [one.get(key, (None, set())) for one in states]
    assert record in [alone_if_orphaned(one) for one, _ in since], f"{key} is as it has not been since the backup"
    assert mentions <= set.union(*(one for _, one in since)), f"{key} has a mention that it lost before the backup"
    assert mentions >= set.intersection(*(one for _, one in since)), f"{key} lacks a mention of the backup"


async def run(histories, kinds, rounds, seed, scratch):
    endings = defaultdict(Counter)
    for kind in kinds:
        having = [history for history in histories if any(history.data_dir.glob(FILES[kind]))]
        for number in range(rounds):
            r, harm = random.Random(f"{seed} {kind} {number}"), HARMS[number % len(HARMS)]
            try:
                ending = await one_round(r.choice(having), kind, harm, r, scratch)
            except AssertionError as failure:
                ending = f"FAILED, round {number}: {failure}"
            endings[kind, harm.__name__][ending] += 1
    return endings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200, help="for each kind of file")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--stores", type=int, default=8)
    parser.add_argument("--kinds", nargs="*", default=list(FILES), choices=FILES)
    options = parser.parse_args()
    logging.disable()
    with tempfile.TemporaryDirectory() as folder:
        histories = [
            History(Path(folder, str(number)), f"{options.seed} {number}", crashes=number % 2 == 0)
            for number in range(options.stores)
        ]
        endings = asyncio.run(run(histories, options.kinds, options.rounds, options.seed, Path(folder)))
    report.row("File", "Harm", WHOLE, RESTORED, PARTLY)
    for (kind, harm), counts in endings.items():
        report.row(kind, harm, *(counts.pop(ending, 0) for ending in (WHOLE, RESTORED, PARTLY)), *counts)
    raise SystemExit(any(endings.values()))


if __name__ == "__main__":
    main()
