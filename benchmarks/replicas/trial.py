"""The faults, and what is counted after each."""

import random
import time
from collections import Counter, defaultdict
from contextlib import contextmanager

from benchmarks.replicas.cluster import running_cluster
from benchmarks.replicas.load import Load
from tests.support.docker import docker, inspect, readiness
from tests.support.parts import wait_for

FAULTS = ("kill_replica", "rolling_restart", "cut_off", "pause_database", "restart_database", "kill_database")


class Trial:
    def __init__(self, cluster, load, seed):
        self.cluster, self.load, self._random = cluster, load, random.Random(seed)
        # By the kind of fault: how often it was made, and the times and errors of the calls through the proxy.
        self.faults, self.seconds, self.errors = Counter(), defaultdict(list), defaultdict(list)
        self.seconds_until_unready, self.seconds_until_back = [], []

    def suffer(self, fault):
        first = len(self.load.calls)
        getattr(self, fault)()
        with self.load.lull():
            for replica in self.cluster.replicas:
                replica.wait_until_ready()
        self.load.settle()
        calls = self.load.calls[first:]
        self.faults[fault] += 1
        self.seconds[fault] += [seconds for seconds, _ in calls]
        self.errors[fault] += [error for _, error in calls if error]

    @contextmanager
    def _aimed_at(self, replica):
        """Afterwards, the replica must find what was saved while it was away."""
        before = len(self.load.acknowledged)
        self.load.sound = [other for other in self.cluster.replicas if other is not replica]
        yield replica
        for mark in list(self.load.acknowledged)[before:][::5]:
            self.load.look_for(mark, replica)
        self.load.sound = list(self.cluster.replicas)

    def kill_replica(self):
        with self._aimed_at(self._random.choice(self.cluster.replicas)) as replica:
            docker("kill", replica.container)
            time.sleep(self._random.uniform(0, 2))
            with self.load.lull():
                replica.start()

    def rolling_restart(self):
        for replica in self.cluster.replicas:
            with self._aimed_at(replica):
                replica.stop()
                with self.load.lull():
                    replica.start()

    def cut_off(self):
        with self._aimed_at(self._random.choice(self.cluster.replicas)) as replica:
            with replica.cut_off_from(self.cluster.database):
                cut = time.monotonic()
                with self.load.lull():
                    wait_for(lambda: readiness(replica.url) == 503, "the replica to be unready", pause=0.25)
                self.seconds_until_unready.append(time.monotonic() - cut)
                # The others must serve meanwhile.
                self.load.settle()
                with self.load.lull():
                    time.sleep(self._random.uniform(0, 5))
            mended = time.monotonic()
            replica.wait_until_ready()
            self.seconds_until_back.append(time.monotonic() - mended)

    def pause_database(self):
        """For less than it takes the replicas to give up, or for more."""
        docker("pause", self.cluster.database)
        time.sleep(self._random.uniform(2, 15))
        docker("unpause", self.cluster.database)

    def restart_database(self):
        docker("restart", self.cluster.database)

    def kill_database(self):
        docker("kill", self.cluster.database)
        time.sleep(self._random.uniform(0, 2))
        docker("start", self.cluster.database)

    def findings(self):
        """Each should be 0. The load must have ended."""
        containers = [replica.container for replica in self.cluster.replicas]
        logs = "".join(docker("logs", container).stderr for container in containers)
        self.cluster.command("verify")
        return self.load.faults_in(self.cluster.export()) | {
            "calls that failed in a rolling restart": len(self.errors["rolling_restart"]),
            "replicas that Docker had to restart": sum(inspect(one)["RestartCount"] for one in containers),
            "unexpected failures in the logs": logs.count("unexpected failure") + logs.count("Traceback"),
        }


def run(database, faults, seed, progress=lambda _: None, *, has_lulls=False):
    """Returns the trial and its findings."""
    with running_cluster(database) as cluster:
        with Load(cluster, has_lulls=has_lulls) as load:
            trial = Trial(cluster, load, seed)
            load.settle()
            for fault in faults:
                trial.suffer(fault)
                progress(trial)
        return trial, trial.findings()
