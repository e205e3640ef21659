"""Kills the daemon, or its database, at seeded random moments, and checks what is left."""

import argparse
import asyncio
import http.client
import itertools
import json
import random
import signal
import sys
import tempfile
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path

from benchmarks import corpus, report
from contract_tests.engine import Engine
from contract_tests.samples import embedding, write
from memport.ports import StoreConfig
from tests.support.daemon import Daemon, ToolError, environment, run, spawn
from tests.support.parts import wait_for
from tests.support.stores import own_server

WRITERS = 6


class Trial:
    """One store that lives through every round, so that damage from any round shows in the later ones."""

    def __init__(self, folder, db_url, seed):
        self.folder, self.random, self.counts = Path(folder), random.Random(seed), Counter()
        self.settings = {"db_url": db_url or f"surrealkv://{self.folder / 'store'}", "db_prefix": uuid.uuid4().hex[:8]}
        # It backs up every two seconds, so that kills land in backups too.
        self.daemon = Daemon(self.folder / "data", backup_hours=0.0005, backups_kept=2, **self.settings)
        self._numbers = itertools.count(1)
        # Sent, and acknowledged with an id.
        self._sent, self._acknowledged = set(), {}

    def kill_and_restart(self):
        self.daemon.stop(signal.SIGKILL)
        self.counts["kills"] += 1
        self.daemon.start()

    def kill_while_stopping_and_starting(self):
        """The engine rewrites its files at both moments, so a false alarm is likeliest here."""
        store = self.folder / "store"
        self.daemon.process.terminate()
        for moment in ("stopping", "starting"):
            if moment == "starting":
                self.daemon.spawn()
            watched = _stamps(store)
            with suppress(AssertionError):
                wait_for(lambda: _stamps(store) != watched, "the files to change", 2, pause=0.001)  # noqa: B023
            time.sleep(self.random.uniform(0, 0.02))
            self.counts["kills"] += self.daemon.stop(signal.SIGKILL) == -signal.SIGKILL
        self.daemon.start()

    def restarts(self):
        self.parallel_writes(self.kill_while_stopping_and_starting)

    def verify(self):
        verified = self.daemon.run("verify")
        assert verified.returncode == 0, verified.stdout + verified.stderr
        assert "damaged" not in self.daemon.log, "a false alarm"

    def export(self, library):
        return self.daemon.get("/export", headers={"library-id": library}).raise_for_status().json()

    def parallel_writes(self, disaster=None):
        """Each memory mentions a shared entity and one of its own, and every fifth write is an ADR."""
        ended, before = threading.Event(), len(self._acknowledged)

        def keep_writing(wire):
            while not ended.is_set():
                mark = f"W-{next(self._numbers) + 1000}"
                self._sent.add(mark)
                tool, arguments = "save_memory", {"content": mark}
                if mark.endswith(("0", "5")):
                    tool, arguments = "save_adr", {"title": mark, "context": "c", "decision": "d"}
                with suppress(ToolError):
                    self._acknowledged[mark] = wire(tool, entity_refs=["shared", mark], **arguments)

        with ThreadPoolExecutor(WRITERS) as pool:
            writers = [pool.submit(keep_writing, self.daemon.wire("writes")) for _ in range(WRITERS)]
            try:
                wait_for(lambda: len(self._acknowledged) > before, "a first write")
                time.sleep(self.random.uniform(0, 0.5))
                (disaster or self.kill_and_restart)()
            finally:
                ended.set()
        for writer in writers:
            with suppress(OSError, http.client.HTTPException, ValueError):
                writer.result()
        self.counts["acknowledged writes"] = len(self._acknowledged)
        self._check_writes()

    def _check_writes(self):
        wait_for(lambda: self.daemon.get("/readyz").is_success, "the store")
        bundle = self.export("writes")
        records = bundle["memories"] + bundle["adrs"]
        stored = {row.get("title") or row["content"]: row["ref"] for row in records}
        assert len(stored) == len(records), "a write was applied twice"
        assert stored.keys() <= self._sent, "a record is not as it was sent"
        lost = [mark for mark, reply in self._acknowledged.items() if stored.get(mark, "none") not in reply]
        assert not lost, f"acknowledged writes are lost: {lost}"
        entities = {row["name"]: row["ref"] for row in bundle["entities"]}
        assert sorted(row["name"] for row in bundle["entities"]) == sorted([*stored, "shared"]), "an entity is astray"
        edges = sorted((edge["fromRef"], edge["toRef"]) for edge in bundle["edges"])
        assert edges == sorted((ref, entities[name]) for mark, ref in stored.items() for name in ("shared", mark))
        assert [row["number"] for row in bundle["adrs"]] == list(range(1, len(bundle["adrs"]) + 1))
        assert all("embedding" in row for row in records), "a record has no vector"
        wire = self.daemon.wire("writes")
        for mark in sorted(self._sent, key=lambda mark: int(mark[2:]))[-3 * WRITERS :]:
            first = wire("recall", query=mark, kinds=["memory", "adr"], limit=1)[0]
            assert (first["id"] == stored.get(mark)) if mark in stored else mark not in first["excerpt"], (
                "the index disagrees"
            )

    def _bundle(self, size):
        path = corpus.write_memories(self.folder / "bundle.json", size, first=next(self._numbers) * 10_000)
        return path, {row["ref"]: row["content"] for row in json.loads(path.read_bytes())["memories"]}

    def _content(self, library):
        return {row["ref"]: row["content"] for row in self.export(library)["memories"]}

    def _check_index(self, library, content):
        wire = self.daemon.wire(library)
        wait_for(partial(_is_embedded, wire), "the library to be embedded", 600)
        for ref in self.random.sample(sorted(content), 5):
            assert wire("search_memory", query=content[ref], limit=1)[0]["id"] == ref, "the index disagrees"
        assert all("embedding" in row for row in self.export(library)["memories"])

    def overwrite_import(self, disaster=None):
        """Large enough for some of its vectors to follow in a second commit."""
        path, old = self._bundle(2_100)
        wire, started = self.daemon.wire("imports"), time.perf_counter()
        wire("import_library", bundle_path=str(path), mode="overwrite")
        duration, (path, new) = time.perf_counter() - started, self._bundle(2_100)
        with ThreadPoolExecutor(1) as pool:
            importing = pool.submit(wire, "import_library", bundle_path=str(path), mode="overwrite")
            time.sleep(self.random.uniform(0.3, 1.6) * duration)
            (disaster or self.kill_and_restart)()
        wait_for(lambda: self.daemon.get("/readyz").is_success, "the store")
        content = self._content("imports")
        assert content == new if importing.exception() is None else content in (old, new), "half an import"
        self.counts[f"imports that left the {'new' if content == new else 'old'} content"] += 1
        self._check_index("imports", content)

    def reembedding(self):
        path, content = self._bundle(600)
        self.daemon.wire("models")("import_library", bundle_path=str(path), mode="overwrite")
        self.daemon.stop()
        asyncio.run(_give_foreign_vectors(self.settings["db_url"], self.settings["db_prefix"]))
        self.daemon.start()
        with ThreadPoolExecutor(1) as pool:
            searching = pool.submit(self.daemon.wait_until_embedded)
            time.sleep(self.random.uniform(0.2, 2.5))
            self.kill_and_restart()
        self.counts["re-embeddings cut short"] += searching.exception() is not None
        assert self._content("models") == content
        self._check_index("models", content)

    def migration(self):
        path, content = self._bundle(2_100)
        self.daemon.wire("imports")("import_library", bundle_path=str(path), mode="overwrite")
        self.daemon.stop()
        # Into the engine under trial, from a store that is itself a finished copy.
        source, own = f"surrealkv://{self.folder / uuid.uuid4().hex}", self.settings
        started = time.perf_counter()
        copied = run(
            self.daemon.data_dir, "migrate", "--from", own["db_url"], "--to", source, "--library-id", "imports", **own
        )
        assert copied.returncode == 0, copied.stderr
        duration = time.perf_counter() - started
        with self.daemon.start():
            self.daemon.wire("imports")("import_library", bundle=_EMPTY, mode="overwrite")
        command = ["migrate", "--from", source, "--to", own["db_url"], "--library-id", "imports"]
        process = spawn(command, environment(self.daemon.data_dir, **own))
        time.sleep(self.random.uniform(0.3, 1.0) * duration)
        process.kill()
        self.counts["migrations cut short"] += process.wait() != 0
        self.counts["kills"] += process.wait() != 0
        resumed = run(self.daemon.data_dir, *command, "--resume", **own)
        assert resumed.returncode == 0, resumed.stderr
        self.daemon.start()
        assert self._content("imports") == content
        self._check_index("imports", content)


def _is_embedded(wire):
    reply = wire.request("tools/call", {"name": "search_memory", "arguments": {"query": "anything"}})
    assert not reply.get("isError"), reply
    return not any("words alone" in block["text"] for block in reply["content"][1:])


def _stamps(store):
    """Changes when the engine opens, or begins to close."""
    with suppress(OSError):
        return [path.stat().st_mtime_ns for path in (store / "LOCK", store / "sstables")]


_EMPTY = {"formatVersion": 1, "entities": [], "episodes": [], "memories": [], "edges": []}


async def _give_foreign_vectors(url, prefix):
    """As if another model, of another width, had embedded the library."""
    async with Engine(url, "").provider(StoreConfig(url, prefix=prefix)) as provider:
        store = await provider.open("models")
        await write(store, embeddings={one.id: embedding([1, 2, 3]) for one in await store.memories.find()})


@contextmanager
def trial(folder, db_url, seed):
    running = Trial(folder, db_url, seed)
    with running.daemon:
        yield running


def crash(server):
    server.stop()
    server.start()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    store = parser.add_mutually_exclusive_group()
    store.add_argument("--db-url", help="default: embedded")
    store.add_argument("--server", choices=["hosted", "postgres"], help="start this database, and kill it too")
    options = parser.parse_args()
    is_embedded = not (options.server or options.db_url)
    writes = ["parallel_writes", "restarts" if is_embedded else "parallel_writes", "parallel_writes"] * 9
    kinds = [*writes, "overwrite_import", *writes, "reembedding", "overwrite_import", "migration"]
    with (
        tempfile.TemporaryDirectory() as folder,
        own_server(options.server, Path(folder)) if options.server else nullcontext() as server,
        trial(folder, server.url if server else options.db_url, options.seed) as running,
    ):
        for number, kind in enumerate(itertools.cycle(kinds)):
            if number % len(writes) == 0 or running.counts["kills"] >= options.kills:
                running.verify()
                print(f"{running.counts['kills']} kills", file=sys.stderr)
            if running.counts["kills"] >= options.kills:
                break
            kills_server = bool(server and number % 2 and kind in ("parallel_writes", "overwrite_import"))
            running.counts["kills"] += kills_server
            getattr(running, kind)(*[partial(crash, server)] if kills_server else [])
            running.counts[f"rounds of {kind.replace('_', ' ')}{', killing the server' if kills_server else ''}"] += 1
    for name, count in sorted(running.counts.items()):
        report.row(name, f"{count:,}")


if __name__ == "__main__":
    main()
