"""Three replicas in containers, through each kind of fault once. benchmarks.replicas is the long run."""

import pytest

from benchmarks.replicas import trial
from tests.support.docker import require_docker


@pytest.mark.docker
@pytest.mark.parametrize("database", ["postgres", "surrealdb"])
def test_replicas_lose_double_and_miss_nothing_through_every_fault(database):
    require_docker("Replicas in containers were left out")
    done, findings = trial.run(database, trial.FAULTS, seed=1)
    assert findings == dict.fromkeys(findings, 0), done.errors
    assert done.calls["rolling_restart"] > 0 and done.load.found
