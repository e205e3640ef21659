"""Proof that the contract suite can fail: drivers with faults of the kinds that real ones have had."""

import asyncio
import copy
import subprocess
import sys

import pytest
from attrs import evolve

from contract_tests import golden
from contract_tests.engine import Engine
from contract_tests.harness import open_harness
from contract_tests.obligations import OBLIGATIONS, check
from memport.adapters.storage import memory
from memport.ports import (
    RECORD_TYPES,
    Between,
    Conflict,
    Embedding,
    Memory,
    Misconfigured,
    OneOf,
    RecordStore,
    StoreProvider,
)
from tests.support.parts import ROOT


class Forwarding:
    """Lets a method of a frozen object be replaced."""

    def __init__(self, target):
        self._target = target

    def __getattr__(self, name):
        return getattr(self._target, name)


def wrap(target, name, replacement):
    original = getattr(target, name)
    setattr(target, name, lambda *arguments, **named: replacement(original, *arguments, **named))


def on_memories(change):
    """A fault that changes memories on their way in."""

    def commit(original, batch):
        records = {key: change(one) if isinstance(one, Memory) else one for key, one in batch.records.items()}
        return original(evolve(batch, records=records))

    return lambda store: wrap(store.bulk, "commit", commit)


def on_batch(**changes):
    return lambda store: wrap(
        store.bulk,
        "commit",
        lambda commit, batch: commit(evolve(batch, **{name: change(batch) for name, change in changes.items()})),
    )


def ignores_the_revision(store):
    async def commit(original, batch):
        try:
            await original(batch)
        except Conflict:
            await original(evolve(batch, base=await store.bulk.head()))

    wrap(store.bulk, "commit", commit)


def deletes_in_a_commit_of_its_own(store):
    async def commit(original, batch):
        if batch.deleted and batch.records:
            await original(evolve(batch, records={}))
            batch = evolve(batch, base=batch.head)
        await original(batch)

    wrap(store.bulk, "commit", commit)


def breaks_ties_the_other_way(store):
    async def find(original, where=(), *, newest=None, **window):
        found = await original(where, newest=newest, **window)
        return sorted(found, key=lambda one: getattr(one, newest))[::-1] if newest else found

    wrap(store.memories, "find", find)


def limits_before_filtering(store):
    async def nearest(original, model, vector, where, limit):
        return await original(model, vector, [*where, OneOf("id", await original(model, vector, (), limit))], limit)

    wrap(store.memories, "nearest", nearest)


def leaves_out_the_upper_bound(store):
    async def find(original, where=(), **rest):
        last = [one.until for one in where if isinstance(one, Between)]
        return [one for one in await original(where, **rest) if one.created_at not in last]

    wrap(store.memories, "find", find)


def halved(embedding):
    return embedding and Embedding(embedding.model, (embedding.vectors.view("u4") & 0xFFFF0000).view("f4"))


FAULTS = {
    "every_field_comes_back_as_it_was_put": on_memories(lambda one: evolve(one, content=one.content.replace("\0", ""))),
    "an_unset_optional_stays_unset": on_memories(lambda one: evolve(one, author=one.author or "")),
    "numbers_keep_their_type_and_bits": on_memories(lambda one: evolve(one, importance=round(one.importance, 7))),
    "between_includes_both_bounds_to_the_nanosecond": leaves_out_the_upper_bound,
    "newest_orders_by_the_field_then_by_descending_id": breaks_ties_the_other_way,
    "vectors_come_back_bit_for_bit_in_order": on_batch(
        embeddings=lambda batch: {key: halved(one) for key, one in batch.embeddings.items()}
    ),
    "nearest_filters_before_it_limits": limits_before_filtering,
    "unlinking_comes_before_linking": on_batch(linked=lambda batch: batch.linked - batch.unlinked),
    "a_commit_on_a_stale_revision_conflicts_and_changes_nothing": ignores_the_revision,
    "a_commit_that_fails_midway_leaves_nothing": deletes_in_a_commit_of_its_own,
    "clear_empties_the_library_before_the_batch_writes": on_batch(
        last_adr_number=lambda batch: batch.last_adr_number * (not batch.clear)
    ),
}


def falls_back_on_other_libraries(sub_store, method):
    """What a cache keyed by id alone does."""
    others = []

    def fault(store):
        async def read(original, ids):
            answers = [await original(ids)] + [await other(ids) for other in others]
            return next(filter(None, answers), answers[0])

        others.append(getattr(getattr(store, sub_store), method))
        wrap(getattr(store, sub_store), method, read)

    return fault


def capped(sub_store, method):
    async def read(original, *arguments, **named):
        found = await original(*arguments, **named)
        return dict(list(found.items())[:1_000]) if isinstance(found, dict) else found[:1_000]

    return lambda store: wrap(getattr(store, sub_store), method, read)


def shows_the_head_early(store):
    coming = []

    async def commit(original, batch):
        coming.append(batch.head)
        await asyncio.sleep(0)
        await original(batch)
        coming.clear()

    async def head(original):
        return coming[0] if coming else await original()

    wrap(store.bulk, "commit", commit)
    wrap(store.bulk, "head", head)


def never_prunes_the_log(store):
    entries = []

    async def commit(original, batch):
        await original(batch)
        entries.append(batch.log_entry)

    async def log(original, first_revision, limit):
        return [entry for entry in entries if entry.revision >= first_revision][:limit]

    wrap(store.bulk, "commit", commit)
    wrap(store.bulk, "log", log)


def folds_case_in_one_field(store):
    def count(original, where=()):
        loose = [
            OneOf("source", [*one.values, *map(str.upper, one.values)])
            if getattr(one, "field", "") == "source"
            else one
            for one in where
        ]
        return original(loose)

    wrap(store.episodes, "count", count)


def leaks_its_engines_exception(store):
    def count(original, where=()):
        raise ConnectionResetError

    wrap(store.adrs, "count", count)


PLANTED = [
    *FAULTS.items(),
    ("every_read_sees_its_own_library_alone", falls_back_on_other_libraries("skills", "get")),
    ("every_read_sees_its_own_library_alone", falls_back_on_other_libraries("adrs", "embeddings")),
    *(
        pytest.param("every_read_returns_thousands_of_rows_whole", capped("entities", method), marks=pytest.mark.slow)
        for method in ("find", "embeddings")
    ),
    ("a_reader_never_sees_half_a_commit", shows_the_head_early),
    ("the_log_keeps_exactly_the_latest_commits", never_prunes_the_log),
    ("every_read_of_a_library_matches_exactly_on_every_field", folds_case_in_one_field),
    ("no_method_lets_an_engines_exception_out", leaks_its_engines_exception),
]


class FaultyEngine(Engine):
    def __init__(self, folder, fault=lambda store: None, name=lambda library_id: library_id):
        super().__init__("memory://", folder)
        self._fault, self._name = fault, name

    async def connect(self, config):
        async def opened(original, library_id, *rest):
            if store := await original(self._name(library_id), *rest):
                for name in ("bulk", *(cls.plural for cls in RECORD_TYPES.values())):
                    setattr(store, name, Forwarding(getattr(store, name)))
                self._fault(store)
            return store

        # Connections share the memory driver's provider, which must stay as it is.
        provider = copy.copy(await super().connect(config))
        wrap(provider, "open", opened)
        wrap(provider, "create", opened)
        return provider


@pytest.mark.anyio
@pytest.mark.parametrize(("obligation", "fault"), PLANTED)
async def test_a_planted_fault_is_caught_and_named(obligation, fault, tmp_path):
    assert obligation in OBLIGATIONS
    with pytest.raises(AssertionError, match=f"^Broken obligation: {obligation.replace('_', ' ')}") as caught:
        await check(obligation, FaultyEngine(tmp_path, fault))
    assert isinstance(caught.value.__cause__, AssertionError | pytest.fail.Exception), "The fault crashed instead"


@pytest.mark.anyio
async def test_names_cut_at_63_bytes_are_caught(tmp_path):
    with pytest.raises(AssertionError, match=r"^Broken obligation: libraries share nothing"):
        await check("libraries_share_nothing", FaultyEngine(tmp_path, name=lambda library_id: library_id[:63]))


@pytest.mark.anyio
async def test_the_transcript_catches_a_rounded_number(tmp_path):
    faulty = FaultyEngine(tmp_path, FAULTS["numbers_keep_their_type_and_bits"])
    assert await golden.transcript(faulty) != golden.PATH.read_bytes().decode()


@pytest.mark.anyio
@pytest.mark.parametrize("protocol", [RecordStore, StoreProvider])
async def test_a_new_method_of_the_port_fails_until_it_is_covered(protocol, monkeypatch, tmp_path):
    monkeypatch.setattr(protocol, "sample", lambda self: None, raising=False)
    with pytest.raises(AssertionError, match=rf"No obligation covers {protocol.__name__}\.sample"):
        await check("every_method_of_the_port_is_covered", Engine("memory://", tmp_path))


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("owner", "part", "obligation"),
    [
        (memory.Bulk, "lineages", "a_lineage_outlives_its_record_or_relation"),
        (memory.Bulk, "usage", "usage_rows_come_back_exactly_and_are_found_by_their_fields"),
        (memory.Control, "tickets", "tickets_commit_with_the_accounts_and_are_found_by_their_fields"),
        (memory.Provider, "unlist", "an_unlisted_library_is_unknown_until_it_is_created_again"),
    ],
)
async def test_a_driver_that_lacks_a_part_fails_the_suite_and_is_refused(
    owner, part, obligation, monkeypatch, tmp_path
):
    monkeypatch.delattr(owner, part)
    with pytest.raises(AssertionError, match=r"^Broken obligation"):
        await check(obligation, Engine("memory://", tmp_path))
    with pytest.raises(Misconfigured, match=f"{owner.__name__} has no `{part}`. Upgrade the driver"):
        async with open_harness(Engine("memory://", tmp_path), data_dir=tmp_path) as harness:
            await harness.memport.ports.provider.create("main")


@pytest.mark.slow
def test_every_mutant_of_the_memory_driver_is_caught_or_explained():
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.mutation", "--skip-explained"], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
