"""The index's files are a cache: they spare a restart the reading, change no answer, and keep nothing deleted."""

import asyncio
import random
from contextlib import asynccontextmanager

import pytest

from benchmarks import corpus
from contract_tests.harness import WordHashes, open_harness
from memport.adapters.index import postings, segment_cache
from memport.adapters.index.segment_reader import SegmentReader
from memport.adapters.index.terms import StemmingAnalyzer
from memport.ports.models import ModelId
from tests.support.tools import Tools, bundle_of

pytestmark = pytest.mark.anyio

SECRET = "The vault opens with xyzzyplugh."


class Site:
    """One store, and daemons that come and go on it."""

    def __init__(self, engine, folder):
        self.engine, self.folder, self.built, self.seed = engine, folder, [], 0

    @asynccontextmanager
    async def running(self, embedder=None, *, stored=True, **settings):
        self.seed += 1
        wiring = {"index_folder": self.folder / "index" if stored else None}
        async with open_harness(
            self.engine, embedder, seed=self.seed, wiring=wiring, data_dir=self.folder, **settings
        ) as opened:
            self.built.clear()
            yield Tools(opened)

    async def answers(self, *arguments, **options):
        async with self.running(*arguments, **options) as tools:
            return await answers(tools)

    @property
    def files(self):
        return [path for path in (self.folder / "index").rglob("*") if path.is_file()]

    @property
    def has_secret(self):
        key = postings.digest(*StemmingAnalyzer().terms("xyzzyplugh")).to_bytes(8, "little")
        return any(key in path.read_bytes() for path in self.files)


@pytest.fixture
async def site(engine, tmp_path, monkeypatch):
    site, build = Site(engine, tmp_path), SegmentReader.build

    async def noting_build(self, kind, *arguments):
        site.built.append(kind)
        return await build(self, kind, *arguments)

    monkeypatch.setattr(SegmentReader, "build", noting_build)
    monkeypatch.setattr(segment_cache, "_LEAST_STORED_PASSAGES", 10)
    async with site.running() as tools:
        episode = await tools.id("save_episode", title="t", content="c", source="s", occurred_at="2026-03-03")
        for number, text in enumerate([*corpus.sentences(30), " ".join(corpus.sentences(20, 50))]):
            more = {"entity_refs": ["Hub"], "source_episode_id": episode} if number % 3 == 0 else {}
            await tools.remember(text, **more)
        site.secret = await tools.remember(SECRET)
    assert site.has_secret
    return site


async def answers(tools):
    found = [await tools("recall", query=query) for query in (*corpus.questions(3), "vault", "OPS-7 in March")]
    found += [await tools("search_memory", query="the queue", mode="semantic", limit=50)]
    found += [
        await tools("recall", **own) for own in ({"order": "changed"}, {"entity": "Hub"}, {"until": "2026-04-01"})
    ]
    return [*found, await tools("get_entity", name="Hub")]


async def test_a_restart_maps_the_file_and_follows_the_log_from_there(site):
    async with site.running(stored=False) as elsewhere:
        await elsewhere("update_memory", memory_id=site.secret, content="The vault is shut.", entity_refs=["Hub"])
        await elsewhere.remember("The vault was moved.")
    (file,), before = site.files, site.files[0].read_bytes()
    assert await site.answers(stored=False) == await site.answers()
    assert "memory" not in site.built
    assert (file.read_bytes(), file.stat().st_mode & 0o077) == (before, 0)
    assert b"vault" not in before


async def test_a_build_goes_on_when_its_caller_gives_up(site, monkeypatch):
    build, begun, may_end = SegmentReader.build, asyncio.Event(), asyncio.Event()

    async def slow_build(*arguments):
        segment = await build(*arguments)
        begun.set()
        await may_end.wait()
        return segment

    monkeypatch.setattr(SegmentReader, "build", slow_build)
    async with site.running(stored=False) as tools:
        impatient = asyncio.create_task(tools("get_briefing"))
        await begun.wait()
        impatient.cancel()
        await asyncio.wait([impatient])
        may_end.set()
        assert await tools.found("vault", limit=1) == [site.secret]
    assert site.built == ["memory"]


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


async def test_a_damaged_file_is_built_again(site):
    expected, (file,) = await site.answers(stored=False), site.files
    sound, places = file.read_bytes(), random.Random(1)
    damaged = [b"", sound[:20], sound[:-1], sound + b"\0", bytes(len(sound)), b"\xef\xbb\xbf" + sound]
    damaged += [flipped(sound, at) for at in (0, 16, 20, 27, 40, *places.sample(range(len(sound)), 5))]
    for data in damaged:
        file.write_bytes(data)
        assert await site.answers() == expected
        assert "memory" in site.built and len(file.read_bytes()) == len(sound)


async def test_a_file_of_another_history_language_or_model_is_not_used(site):
    class Other(WordHashes):
        async def model(self):
            return ModelId("other", 16)

    (file,) = site.files
    async with site.running() as tools:
        for text in corpus.sentences(32, 900):
            await tools.in_library("other").remember(text)
    (foreign,) = set(site.files) - {file}
    foreign.replace(file)
    for options in ({}, {"language": "german"}, {"embedder": Other()}):
        found = await site.answers(**options)
        assert "memory" in site.built
        assert found == await site.answers(stored=False, **options)


async def test_a_folder_that_cannot_be_written_costs_only_time(site):
    expected = await site.answers()
    (site.folder / "index").rename(site.folder / "aside")
    (site.folder / "index").write_text("in the way")
    assert await site.answers() == await site.answers() == expected


@pytest.mark.parametrize("is_loaded", [True, False])
@pytest.mark.parametrize("way", ["itself", "archived", "its version", "overwritten"])
async def test_a_hard_deletion_has_reached_the_files_when_it_is_acknowledged(site, way, is_loaded):
    gone = site.secret
    async with site.running(stored=False) as tools:
        if way == "archived":
            await tools("forget", id=gone)
        elif way == "its version":
            gone = (await tools("update_memory", memory_id=gone, content="Shut.")).split()[-1].rstrip(")")
    async with site.running() as tools:
        if is_loaded:
            await answers(tools)
        assert site.has_secret
        if way == "overwritten":
            await tools("import_library", bundle=bundle_of([]), mode="overwrite")
        else:
            await tools("forget", id=gone, hard=True)
        assert not site.has_secret
    assert not site.has_secret
    if way != "overwritten":
        await site.answers()
        assert "memory" not in site.built


async def test_a_hard_deletion_on_another_replica_reaches_the_files_at_the_next_search(site):
    async with site.running(stored=False) as elsewhere:
        await elsewhere("forget", id=site.secret, hard=True)
    async with site.running() as tools:
        await tools.found("vault")
        assert not site.has_secret
    assert site.files and not site.has_secret


async def test_a_large_import_ends_with_its_index_stored(site, monkeypatch):
    monkeypatch.setattr("memport.ports.batch._MOST_LOGGED_IDS", 20)
    monkeypatch.setattr("memport.domain.services.library.library._MUCH", 30)
    monkeypatch.setattr(segment_cache, "_LARGE_COMMIT", 20)
    monkeypatch.setattr(segment_cache, "_LEAST_CHANGES", 30)
    memories = [{"ref": text, "content": text} for text in corpus.sentences(40, 500)]
    async with site.running() as tools:
        await tools("import_library", bundle=bundle_of(memories))
        assert "memory" not in site.built
        # As after a kill, since this one is still running.
        assert await site.answers(stored=False) == await site.answers()
        assert "memory" not in site.built


async def test_the_index_of_a_small_library_does_not_grow_with_what_it_has_deleted(tools):
    index, sizes = tools.harness.memport.ports.index, []
    kept = await tools.remember("The vault is shut.")
    for text in corpus.sentences(80):
        await tools("forget", id=await tools.remember(text), hard=True)
        await index.flush()
        sizes.append(index.size_bytes)
    assert max(sizes[40:]) < 1.25 * max(sizes[:40])
    assert await tools.found("vault") == [kept]


@pytest.mark.parametrize("seed", range(2))
async def test_after_any_writes_the_answers_are_those_of_a_fresh_index(site, monkeypatch, seed):
    for name, value in {"_LEAST_CHANGES": 4, "_PAUSE_SECONDS": 0}.items():
        monkeypatch.setattr(segment_cache, name, value)
    monkeypatch.setattr(postings, "_UNSORTED", 40)
    chance, texts = random.Random(seed), iter(corpus.sentences(200, 100))

    async def write(tools):
        known = chance.choice(ids)
        tool, arguments = chance.choice(
            [
                ("save_memory", {"content": next(texts), "entity_refs": chance.choice([[], ["Hub"], ["Twin"]])}),
                ("save_memory", {"content": next(texts), "supersedes": known}),
                ("update_memory", {"memory_id": known, "content": next(texts)}),
                ("update_memory", {"memory_id": known, "entity_refs": chance.choice([[], ["Hub"]])}),
                ("forget", {"id": known, "hard": chance.random() < 0.5}),
                ("restore", {"id": known}),
                ("save_entity", {"name": "Hub", "merge": ["Twin"]}),
            ]
        )
        await tools.reply(tool, **arguments)

    async with site.running() as tools, site.running(stored=False) as replica:
        ids = await tools.found(None, "recall", kinds=["memory"], limit=100)
        for _ in range(5):
            await asyncio.gather(*(write(chance.choice([tools, tools, replica])) for _ in range(8)), answers(tools))
            assert await answers(tools) == await answers(replica) == await site.answers(stored=False)
    assert await site.answers() == await site.answers(stored=False)


async def test_an_entity_that_is_deleted_and_imported_again_has_lost_its_mentions(site):
    async with site.running() as tools:
        bundle, hub = await tools.bundle(), (await answers(tools))[-1]["id"]
        await tools("forget", id=hub, hard=True)
        await tools("import_library", bundle=bundle | {"edges": [], "memories": [], "episodes": []}, revive=True)
        again = await tools("get_entity", name="Hub")
        assert (again["id"], again["mentioned_by_memories"]) == (hub, [])
