"""When the embedded engine is reopened. The process's size and the clock are stand-ins."""

from types import SimpleNamespace

import pytest

from memport.adapters.storage.surreal import growth

MB = 2**20


@pytest.fixture
def is_reopened(monkeypatch):
    def ask(*, grown, seconds, stored=20, compacted=0, serves_clients=True):
        process = SimpleNamespace(rss=300 * MB, now=0)
        monkeypatch.setattr(growth.psutil.Process, "memory_info", lambda _: process)
        monkeypatch.setattr(growth, "time", SimpleNamespace(monotonic=lambda: process.now))
        watch = growth.Growth(stored * MB, compacted * MB, serves_clients=serves_clients)
        watch.work_seconds, process.now, process.rss = seconds, seconds, (300 + grown) * MB
        return watch.is_too_much()

    return ask


def test_busy_clients_keep_their_cache_for_a_minute_and_within_a_bound(is_reopened):
    assert not is_reopened(grown=40, seconds=50)
    assert is_reopened(grown=50, seconds=1)
    assert is_reopened(grown=20, seconds=70)
    assert not is_reopened(grown=10, seconds=70)


def test_a_copy_reads_nothing_twice_and_so_keeps_little(is_reopened):
    assert is_reopened(grown=20, seconds=1, serves_clients=False)


def test_a_large_store_is_allowed_more_up_to_a_bound(is_reopened):
    assert not is_reopened(grown=90, seconds=70, stored=10_000)
    assert is_reopened(grown=100, seconds=1, stored=10_000)


def test_what_a_compaction_has_cached_is_given_back_at_once(is_reopened):
    assert is_reopened(grown=0, seconds=0, compacted=20)
    assert not is_reopened(grown=0, seconds=0, compacted=1)
