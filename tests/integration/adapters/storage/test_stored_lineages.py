"""Lineages on real engines: upgrades, copies and damage."""

import psycopg
import pytest

from contract_tests.engine import Engine
from contract_tests.harness import open_harness
from contract_tests.samples import lineage, make, put_lineages, write
from memport.adapters.storage.postgres import schema as postgres_schema
from memport.adapters.storage.postgres import store as postgres_store
from memport.adapters.storage.surreal import schema as surreal_schema
from memport.domain.services.reading.snapshots import open_as_it_is, read_whole
from memport.domain.services.recovery.verifying import verify
from memport.domain.services.transfer.copying import migrate
from memport.ports import Memory, columns, storage_name, to_row
from memport.ports.progress import no_progress
from tests.conftest import slow
from tests.support.commands import operate
from tests.support.stores import released_store

pytestmark = pytest.mark.anyio
on_real_engines = pytest.mark.parametrize("store_url", ["embedded", *slow("hosted", "postgres")], indirect=True)

MEMORY = make(Memory, 1)
LIVE, TOMBSTONE = lineage(MEMORY.id, "live"), lineage(make(Memory, 2).id, "deleted")


async def content(provider):
    return await read_whole(await open_as_it_is(provider, "main"), "main", "", lineages=True)


async def at_schema_2(engine, monkeypatch):
    with monkeypatch.context() as earlier:
        for schema in (surreal_schema, postgres_schema):
            earlier.setattr(schema, "LIBRARY_MIGRATIONS", schema.LIBRARY_MIGRATIONS[:2])
        later = ("project", "subject", "cues", "applies_to", "stopped_in")
        earlier.setattr(postgres_store, "columns", lambda kind: [one for one in columns(kind) if one not in later])
        earlier.setattr(
            postgres_store, "to_row", lambda item: {key: one for key, one in to_row(item).items() if key not in later}
        )
        async with engine.library() as store:
            await write(store, MEMORY)
    return engine


async def assert_gains_lineages(engine):
    handed = []

    async def before_upgrade(store):
        handed.append((store, store.bulk.lineages))

    async with engine.provider() as provider, Engine("memory://", engine.folder).provider() as target:
        before = await content(provider)
        assert (await verify(provider, "")).problems == []
        assert await migrate(provider, target, "main", resume=False, progress=no_progress) == {
            "main": len(before.records)
        }
        store = await provider.open("main", before_upgrade)
        assert (handed, await content(provider)) == ([(store, None)], before)
        await put_lineages(store, TOMBSTONE)
        assert await store.bulk.lineages.get([TOMBSTONE.id]) == (await content(provider)).lineages == [TOMBSTONE]


@pytest.mark.parametrize("form", ["embedded", *slow("postgres")])
async def test_a_library_at_schema_1_is_read_as_it_is_and_then_gains_lineages(form, tmp_path, request):
    await assert_gains_lineages(released_store("1.0.0", form, tmp_path, request))


@on_real_engines
async def test_a_library_at_schema_2_is_read_as_it_is_and_then_gains_lineages(store_url, tmp_path, monkeypatch):
    await assert_gains_lineages(await at_schema_2(Engine(store_url, tmp_path), monkeypatch))


async def test_a_damaged_store_at_schema_2_is_repaired_whole(embedded_engine, tmp_path, monkeypatch):
    await at_schema_2(embedded_engine, monkeypatch)
    next(tmp_path.glob("store/manifest/*")).unlink()
    async with open_harness(embedded_engine, data_dir=tmp_path) as harness:
        (outcome,) = (await operate(harness.memport, "repair"))["libraries"]
        assert ((await content(harness.memport.ports.provider)).records, outcome["may_lack_more"]) == ([MEMORY], False)


@on_real_engines
async def test_migrate_carries_lineages_to_every_driver(store_url, engine, tmp_path):
    async with engine.provider() as source, Engine(store_url, tmp_path).provider() as target:
        await put_lineages(await source.create("main"), LIVE, TOMBSTONE, items=[MEMORY])
        assert await migrate(source, target, None, resume=False, progress=no_progress) == {"main": 1}
        assert (await content(target)).lineages == [LIVE, TOMBSTONE]


@on_real_engines
async def test_a_lineage_changed_behind_our_back_is_named_and_dropped(store_url, tmp_path):
    engine, later = Engine(store_url, tmp_path), lineage("skill:later")
    async with open_harness(engine, data_dir=tmp_path) as harness:
        memport, provider = harness.memport, harness.memport.ports.provider
        store = await provider.create("main")
        await put_lineages(store, LIVE, TOMBSTONE, items=[MEMORY])
        await operate(memport, "backup")
        await put_lineages(store, later)
        change = "lineage SET text = 'changed' WHERE text != 'first'"
        if store_url.startswith("postgres"):
            with psycopg.connect(store_url) as connection:
                connection.execute(f"UPDATE {storage_name('main', f'memport.{engine.config.prefix}')}.{change}")
        else:
            await store.bulk._database.write([f"UPDATE {change}"], {})
        assert (await verify(provider, "")).problems == [
            f"Library 'main': the lineage of '{row.subject_id}' is damaged." for row in (LIVE, TOMBSTONE)
        ]
        await operate(memport, "repair")
        found = await content(provider)
        assert (found.records, found.lineages, (await verify(provider, "")).problems) == (
            [MEMORY],
            [TOMBSTONE, later],
            [],
        )
