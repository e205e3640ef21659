"""Three replicas in containers, through each kind of fault once. benchmarks.replicas is the long run."""

from types import SimpleNamespace

import pytest

from benchmarks.replicas import trial
from benchmarks.replicas.cluster import Replica
from benchmarks.replicas.load import Load
from tests.support.docker import DEPLOYMENTS, Compose, require_docker
from tests.support.parts import wait_for


@pytest.mark.docker
@pytest.mark.parametrize("database", ["postgres", "surrealdb"])
def test_replicas_lose_double_and_miss_nothing_through_every_fault(database):
    require_docker("Replicas in containers were left out")
    # A rolling restart is between the replicas and the proxy, whatever the database.
    faults = [one for one in trial.FAULTS if one != "rolling_restart" or database == "postgres"]
    done, findings = trial.run(database, faults, seed=1, has_lulls=True)
    assert findings == dict.fromkeys(findings, 0), done.errors
    assert all(done.seconds[fault] for fault in faults) and done.load.found


def test_the_trial_counts_planted_faults():
    one, other, lost = (f"adr:{letter * 20}" for letter in "abc")
    load = Load(SimpleNamespace(replicas=[]))
    load.sent, load.found = {"W-1", "W-2", "W-3"}, [True, False]
    load.acknowledged = {"W-1": f"ADR-0002 {one}", "W-2": f"ADR-0002 {other}", "W-3": f"ADR-0001 {lost}"}
    adrs = [{"ref": one, "title": "W-1", "number": 2}, {"ref": other, "title": "W-2", "number": 2}]
    memories = [{"ref": "memory:a", "content": "W-1"}, {"ref": "memory:b", "content": "W-9"}]
    found = load.faults_in({"adrs": adrs, "memories": memories, "entities": ["shared", "shared"]})
    assert list(found.values()) == [1] * 7, found


# Stops where a commit is worst stopped: it has a lock, and Postgres is waiting for the rows of a COPY.
STALLING = """
import asyncio
from memport.adapters.storage.postgres.pool import BULK_SECONDS, Pool
from memport.config.settings import Settings

async def stall(session):
    await session.execute("CREATE TEMP TABLE t (n int); SELECT pg_advisory_xact_lock(7)")
    async with session.cursor().copy("COPY t FROM STDIN"):
        await asyncio.sleep(BULK_SECONDS)

async def main():
    await (await Pool.open(Settings.load().store_config())).transaction(stall, BULK_SECONDS)

asyncio.run(main())
"""


@pytest.mark.docker
def test_postgres_frees_the_locks_of_a_replica_that_is_cut_off_in_a_commit():
    require_docker("Replicas in containers were left out")
    with Compose(DEPLOYMENTS / "compose.postgres.yaml", DB_PASSWORD="x", ADMIN_PASSWORD="admin-secret") as compose:

        def holds(condition):
            return compose("exec", "-T", "database", "psql", "-U", "memport", "-Atc", condition).stdout == "t\n"

        compose.up()
        compose("exec", "--detach", "memport", "python", "-c", STALLING)
        wait_for(lambda: holds("SELECT count(*) = 1 FROM pg_stat_progress_copy"), "the commit to stall", pause=1)
        with Replica(compose.container("memport")).cut_off_from(compose.container("database")):
            wait_for(lambda: holds("SELECT pg_try_advisory_lock(7)"), "the lock to be freed", 90, pause=2)
