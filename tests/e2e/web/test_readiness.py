"""What a load balancer is told while a daemon stops, or its store is silent."""

import asyncio
from types import SimpleNamespace

import pytest
from attrs import evolve

from memport import Unavailable
from memport.config.settings import Settings
from memport.entrypoints.web.rpc import readiness
from tests.support.daemon import Daemon
from tests.support.parts import wait_for


@pytest.mark.parametrize(
    ("settings", "seconds"),
    [
        ({}, 0),
        ({"trusted_proxies": 1}, 0),
        ({"db_url": "postgres://database/memport"}, 0),
        ({"db_url": "postgres://database/memport", "trusted_proxies": 1}, 5),
        ({"db_url": "ws://database", "trusted_proxies": 2}, 5),
        ({"db_url": "ws://database", "trusted_proxies": 1, "drain_seconds": 0}, 0),
    ],
)
def test_only_a_daemon_that_may_be_a_replica_drains_unasked(settings, seconds):
    assert evolve(Settings.defaults(), **settings).seconds_to_drain == seconds


def test_a_draining_daemon_is_not_ready_and_serves_until_a_second_signal(tmp_path):
    with Daemon(tmp_path / "data", db_url="memory://", drain_seconds=600) as daemon:
        daemon.process.terminate()
        wait_for(lambda: "is stopping" in daemon.get("/readyz").text, "the signal to arrive")
        assert (daemon.get("/readyz").status_code, daemon.get("/healthz").status_code) == (503, 200)
        assert daemon.wire()("save_memory", content="late").startswith("Saved")
        assert daemon.stop() == 0


@pytest.mark.anyio
async def test_probes_of_a_silent_store_fail_without_it_and_share_one_question(monkeypatch):
    monkeypatch.setattr(readiness, "_STORE_SECONDS", 0.01)
    questions, answers = [], asyncio.Event()

    async def revision():
        questions.append(1)
        await answers.wait()

    accounts = SimpleNamespace(control=SimpleNamespace(revision=revision))
    probe = readiness.Readiness(SimpleNamespace(accounts=accounts, damage=None, models=[])).probe
    for _ in range(3):
        with pytest.raises(Unavailable, match="The store does not answer"):
            await probe(None)
    assert len(questions) == 1
    monkeypatch.undo()
    answers.set()
    assert (await probe(None)).status_code == 200
