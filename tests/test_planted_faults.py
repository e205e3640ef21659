"""The shipped suite on our three drivers, and proof that it can fail."""

import re

import pytest
from attrs import evolve

from contract_tests import golden, machine
from contract_tests.engine import Engine
from contract_tests.obligations import OBLIGATIONS, check
from contract_tests.test_driver import TestAnswers  # noqa: F401
from memport.entrypoints.mcp.tools import TOOLS
from memport.ports import Between, Conflict, Embedding, Memory, OneOf
from tests.conftest import EMBEDDED_URL


def test_random_use_gives_the_same_answers_on_embedded_and_behind_the_relay(relay_url, tmp_path):
    machine.compare([EMBEDDED_URL, relay_url], tmp_path, examples=2)


def test_random_use_gives_the_same_answers_on_all_three(hosted_url, postgres_url, tmp_path):
    machine.compare([EMBEDDED_URL, hosted_url, postgres_url], tmp_path)


@pytest.mark.anyio
async def test_the_transcript_is_the_same_with_the_real_model(server_url, embedder, tmp_path):
    embedded = await golden.transcript(Engine(EMBEDDED_URL, tmp_path), embedder)
    assert await golden.transcript(Engine(server_url, tmp_path), embedder) == embedded


def test_the_transcript_covers_every_tool():
    assert set(re.findall(r"^> \w+: (\w+)", golden.PATH.read_text("utf-8"), re.MULTILINE)) == set(TOOLS)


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


class FaultyEngine(Engine):
    def __init__(self, folder, fault=lambda store: None, name=lambda library_id: library_id):
        super().__init__(EMBEDDED_URL, folder)
        self._fault, self._name = fault, name

    async def connect(self, config):
        async def opened(original, library_id, *rest):
            if store := await original(self._name(library_id), *rest):
                self._fault(store)
            return store

        provider = await super().connect(config)
        wrap(provider, "open", opened)
        wrap(provider, "create", opened)
        return provider


@pytest.mark.anyio
@pytest.mark.parametrize("obligation", FAULTS)
async def test_a_planted_fault_is_caught_and_named(obligation, tmp_path):
    assert obligation in OBLIGATIONS
    with pytest.raises(AssertionError, match=f"^Broken obligation: {obligation.replace('_', ' ')}") as caught:
        await check(obligation, FaultyEngine(tmp_path, FAULTS[obligation]))
    assert isinstance(caught.value.__cause__, AssertionError | pytest.fail.Exception), "The fault crashed instead"


@pytest.mark.anyio
async def test_names_cut_at_63_bytes_are_caught(tmp_path):
    with pytest.raises(AssertionError, match=r"^Broken obligation: libraries share nothing"):
        await check("libraries_share_nothing", FaultyEngine(tmp_path, name=lambda library_id: library_id[:63]))


@pytest.mark.anyio
async def test_the_transcript_catches_a_rounded_number(tmp_path):
    faulty = FaultyEngine(tmp_path, FAULTS["numbers_keep_their_type_and_bits"])
    assert await golden.transcript(faulty) != golden.PATH.read_bytes().decode()
