"""Three replicas in containers, through each kind of fault once. benchmarks.replicas is the long run."""

from types import SimpleNamespace

import pytest

from benchmarks.replicas import trial
from benchmarks.replicas.load import Load
from tests.support.docker import require_docker


@pytest.mark.docker
@pytest.mark.parametrize("database", ["postgres", "surrealdb"])
def test_replicas_lose_double_and_miss_nothing_through_every_fault(database):
    require_docker("Replicas in containers were left out")
    done, findings = trial.run(database, trial.FAULTS, seed=1)
    assert findings == dict.fromkeys(findings, 0), done.errors
    assert done.seconds["rolling_restart"] and done.load.found


def test_the_trial_counts_planted_faults():
    one, other, lost = (f"adr:{letter * 20}" for letter in "abc")
    load = Load(SimpleNamespace(replicas=[]))
    load.sent, load.found = {"W-1", "W-2", "W-3"}, [True, False]
    load.acknowledged = {"W-1": f"ADR-0002 {one}", "W-2": f"ADR-0002 {other}", "W-3": f"ADR-0001 {lost}"}
    adrs = [{"ref": one, "title": "W-1", "number": 2}, {"ref": other, "title": "W-2", "number": 2}]
    memories = [{"ref": "memory:a", "content": "W-1"}, {"ref": "memory:b", "content": "W-9"}]
    found = load.faults_in({"adrs": adrs, "memories": memories, "entities": ["shared", "shared"]})
    assert list(found.values()) == [1] * 7, found
