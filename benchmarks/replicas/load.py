"""Clients that save and search through the proxy, and look for each save on two replicas at once afterwards."""

import http.client
import itertools
import random
import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from tests.support.daemon import ToolError, Wire
from tests.support.parts import wait_for

CLIENTS = 4
_PAUSE_SECONDS, _LULL_SECONDS = 0.2, 1.5
_FAILURES = (ToolError, OSError, http.client.HTTPException, ValueError)


class Load:
    def __init__(self, cluster, *, has_lulls=False):
        self._has_lulls, self._pause = has_lulls, _PAUSE_SECONDS
        self._cluster, self._numbers, self._ended = cluster, itertools.count(1_000), threading.Event()
        # The replicas that no fault is aimed at.
        self.sound = list(cluster.replicas)
        # By the mark that each save holds: all that were sent, and the replies to those that were acknowledged.
        self.sent, self.acknowledged = set(), {}
        # The seconds and the error, or None, of each call through the proxy.
        self.calls = []
        # For each search for an acknowledged save, whether it came first.
        self.found = []
        self._rounds = [0] * CLIENTS

    def __enter__(self):
        self._pool = ThreadPoolExecutor(CLIENTS)
        self._clients = [self._pool.submit(self._work, number) for number in range(CLIENTS)]
        return self

    def __exit__(self, *_):
        self._ended.set()
        self._pool.shutdown()
        for client in self._clients:
            client.result()

    def settle(self):
        """Waits until every client has begun and ended a round that was acknowledged, so that no older call is left."""
        before = list(self._rounds)

        def has_settled():
            for client in self._clients:
                assert not client.done(), client.result()
            return all(now >= then + 2 for now, then in zip(self._rounds, before, strict=True))

        wait_for(has_settled, "the clients to be served", 300, pause=0.1)

    @contextmanager
    def lull(self):
        """Fewer calls while a trial only waits. That spares a test's machine, and would skew a benchmark's counts."""
        self._pause = _LULL_SECONDS if self._has_lulls else _PAUSE_SECONDS
        yield
        self._pause = _PAUSE_SECONDS

    def look_for(self, mark, replica):
        rows = self._wire(replica.url)("recall", query=mark, kinds=["memory", "adr"], limit=1)
        self.found.append([row["id"] for row in rows] == [_id_in(self.acknowledged[mark])])

    def _wire(self, url):
        return Wire(f"{url}/mcp", "main", self._cluster.key)

    def _work(self, number):
        chance = random.Random(number)
        while not self._ended.wait(chance.uniform(0, 2 * self._pause)):
            mark = f"W-{next(self._numbers)}"
            self.sent.add(mark)
            if mark.endswith(("0", "3", "6")):
                reply = self._call("save_adr", title=mark, context="c", decision="d", entity_refs=["shared"])
            else:
                reply = self._call("save_memory", content=mark, entity_refs=["shared"])
            if reply:
                self.acknowledged[mark] = reply
                # The proxy does not say which replica saved it. Of two, at least one is another.
                for replica in chance.sample(self.sound, 2):
                    with suppress(*_FAILURES):
                        self.look_for(mark, replica)
                self._rounds[number] += 1
            self._call("recall", query=f"what is known of {mark}?")

    def _call(self, tool, **arguments):
        reply, error, start = None, None, time.monotonic()
        try:
            reply = self._wire(self._cluster.url)(tool, **arguments)
        except _FAILURES as failure:
            error = repr(failure)
        self.calls.append((time.monotonic() - start, error))
        return reply

    def faults_in(self, bundle):
        """Counts what is wrong with the library's export, and with the searches so far."""
        rows = bundle["memories"] + bundle["adrs"]
        marks = Counter(row.get("title") or row["content"] for row in rows)
        stored = {row["ref"]: row for row in rows}
        numbers = [row["number"] for row in bundle["adrs"]]

        def is_kept(mark, reply):
            row = stored.get(_id_in(reply), {})
            return row.get("content") == mark or (row.get("title") == mark and f"ADR-{row['number']:04}" in reply)

        return {
            "acknowledged writes lost": sum(not is_kept(*both) for both in self.acknowledged.items()),
            "writes doubled": marks.total() - len(marks),
            "records that nobody sent": len(marks.keys() - self.sent),
            "entities doubled": len(bundle["entities"]) - 1,
            "ADR numbers doubled": len(numbers) - len(set(numbers)),
            "ADR numbers skipped": max(numbers) - len(set(numbers)),
            "searches that missed a save": self.found.count(False),
        }


def _id_in(reply):
    return re.search(r"(memory|adr):\w{20}", reply)[0]
