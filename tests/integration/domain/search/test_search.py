"""Ranking, with the real model."""

import random

import pytest

from benchmarks import corpus
from contract_tests.engine import Engine
from contract_tests.harness import WordHashes, open_harness
from memport.adapters.index.terms import StemmingAnalyzer
from memport.domain.model.passages import passages
from memport.ports import Memory
from tests.conftest import EMBEDDED_URL, slow
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio

FILLER = " ".join(corpus.sentences(40))


async def remember_all(tools, texts, **arguments):
    return {text: await tools.remember(text, **arguments) for text in texts}


@pytest.mark.parametrize(
    "family",
    [
        ["ERR_4021", "ERR_4012", "ERR_40211", "ERR-4021", "WARN_4021"],
        ["PAY-1187", "PAY-1178", "PAY-118", "BILL-1187"],
        ["v2.18.3", "v2.3.18", "v2.18.30", "v2.18.3-rc1", "v18.2.3"],
        ["src/api/retry.py", "api/src/retry.py", "lib/src/api/retry.py", "src/api/retry.pyi"],
        ["get_user_by_id", "get_id_by_user", "getUserById", "getUserByIds"],
        ["a1b2c3d", "a1b2c3e", "8080", "8008", "retry-worker-pool", "worker-retry-pool"],
    ],
)
async def test_the_exact_identifier_beats_its_look_alikes(tools, family):
    ids = {name: await tools.remember(f"The failure comes from {name}.") for name in family}
    await tools.remember("What we know about the failure is very little")
    for name, memory in ids.items():
        assert (
            await tools.found(name, limit=1)
            == await tools.found(f"what do we know about {name.lower()}?", limit=1)
            == [memory]
        )


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Logs showed ERR_4021 twice", "4021"),
        ("The limit lives in src\\checkout\\psp\\retry.py", "psp/retry.py"),
        ("Call fetchInvoiceTotals first", "invoice"),
        ("Rolled back to v2.18.3", "2.18.3"),
        ("Jürgen Weiß möchte keine Deployments", "JURGEN WEISS"),
        ("日本のお客様向けの請求書には登録番号が必要です", "請求書"),
        ("ใบแจ้งหนี้ต้องมีเลขทะเบียน", "ทะเบียน"),
        ("We chose the smaller one", "choose"),
        ('Use src/api/v2 (beta): "retry" AND -x* as the filter', 'src/api/v2 (beta): "retry" AND -x*'),
    ],
)
async def test_parts_accents_and_scripts_match(tools, text, query):
    others = [
        "東京の天気は晴れです",
        "วันนี้อากาศดีมาก",
        "The API has a retry policy",
        "Error 500 is a server fault",
        "Hans mag Bier",
    ]
    memory = (await remember_all(tools, [*others, text]))[text]
    assert await tools.found(query, limit=1) == [memory]


async def test_a_fact_at_the_end_of_a_long_text_is_found_by_meaning_and_excerpted(tools):
    fact = "The office dog is a beagle called Biscuit."
    await remember_all(tools, ["The office closes at six", "Lunch is at noon", *corpus.sentences(5, 100)])
    long = f"{FILLER}\n\n{fact}"
    records = {
        "memory": await tools.remember(long),
        "episode": await tools.id("save_episode", title="Notes", content=long, source="s"),
        "skill": await tools.id("save_skill", name="s", description="d", content=long),
        "adr": await tools.adr("t", alternatives=long),
    }
    assert await tools.found("which breed is our pet?", limit=1) == [records["memory"]]
    rows = await tools("recall", query="which breed is our pet?", limit=4)
    assert {row["id"] for row in rows} == set(records.values())
    assert all(fact in row["excerpt"] for row in rows)


@pytest.mark.parametrize("text", [FILLER, "字" * 3000, "x" * 5000, "a.\n" * 900, " " * 2000 + "end"], ids=len)
def test_passages_are_short_and_hold_every_character(text):
    whole, *parts = passages(Memory(id="m", created_at="", updated_at="", content=text))
    joined = iter("".join(parts))
    assert whole == text and max(len(part.encode()) for part in parts) <= 800
    assert all(character in joined for character in "".join(text.split()))


@pytest.mark.parametrize(("past", "present"), [("told", "tell"), ("found", "find"), ("taught", "teach")])
def test_an_irregular_form_is_the_same_term_as_its_own_verb(past, present):
    assert StemmingAnalyzer().terms(past) == StemmingAnalyzer().terms(present) != []


async def test_near_duplicates_are_named_and_both_are_kept(tools):
    old = await tools.remember("We run Postgres 15")
    assert not (await tools.reply("save_memory", content="We run a marathon")).notes
    reply = await tools.reply("save_memory", content="We run Postgres 16")
    assert f"{old}: 'We run Postgres 15'" in reply.notes[0]
    assert set(await tools.found("Postgres", limit=2)) == {old, reply.text.split()[-1]}


async def test_a_hyphenated_word_of_prose_does_not_outweigh_the_question(tools):
    await remember_all(tools, ["Book a follow-up with the dentist", "Lunch is at noon", "The cluster has three nodes"])
    answer = await tools.remember("After the Stripe payment outage we must add idempotency keys")
    assert await tools.found("what is the follow-up to the Stripe payment outage?", limit=1) == [answer]


async def test_a_word_only_in_a_skills_tags_finds_it(tools):
    for name in ("rotate-keys", "deploy", "triage-alerts"):
        await tools("save_skill", name=name, description=f"Use to {name}", content="Steps")
    skill = await tools.id(
        "save_skill", name="tidy", description="Use on Fridays", content="Steps", tags=["kubernetes"]
    )
    assert await tools.found("kubernetes", "search_skills", limit=1) == [skill]


async def test_a_name_that_every_memory_holds_does_not_drown_the_rest_of_the_query(tools):
    news = ("signed the contract", "is a customer", "wants a demo", "renewed", "has a new logo", "moved offices")
    await remember_all(tools, [f"Northwind {one}" for one in news])
    bills = await tools.remember("They still owe us money for the last three bills, says the accountant at Northwind")
    flood = await tools.remember("The head office of Northwind was flooded, and nobody could log in for two days")
    for query, wanted in (("Northwind unpaid invoices", bills), ("Northwind outage", flood)):
        assert await tools.found(query, limit=1) == [wanted] != await tools.found(query, limit=1, mode="semantic")


async def test_a_query_of_stop_words_or_signs_alone_is_still_ranked_by_meaning(tools):
    ids = await remember_all(tools, ["The ledger closes monthly", "To be, or not to be", "?!"])
    for query in ("To be, or not to be", "?!"):
        assert await tools.found(query, limit=1) == [ids[query]]


async def test_score_is_the_cosine_in_both_modes_and_min_score_filters_on_it(tools, embedder):
    await remember_all(tools, corpus.sentences(30))
    query = "the ledger cache times out"
    semantic = await tools("search_memory", query=query, mode="semantic", limit=30)
    *vectors, asked = await embedder.embed_passages([*(row["content"] for row in semantic), query])
    cosines = [vector @ asked for vector in vectors]
    assert [row["score"] for row in semantic] == pytest.approx(sorted(cosines, reverse=True), abs=1e-6)
    hybrid = await tools("search_memory", query=query, min_score=semantic[6]["score"])
    assert sorted(hybrid, key=lambda row: -row["score"]) == semantic[:7]


@pytest.mark.parametrize(("episodes", "lifted"), [("aa", True), ("ab", False), ("--", False)])
async def test_a_memory_gains_only_from_a_good_match_in_its_own_episode(tools, episodes, lifted):
    ids = {key: await tools.id("save_episode", title=key, content="c", source="s") for key in "ab"}
    await remember_all(
        tools, ["The cluster has three nodes", "Holiday requests go to the team lead", "The region is eu-west-1"]
    )
    await tools.remember("Where did you go on holiday last summer?", source_episode_id=ids.get(episodes[0]))
    answer = await tools.remember("Oh, it was Porto in the end.", source_episode_id=ids.get(episodes[1]))
    await tools.remember("Summer interns start in June")
    closer_by_itself = await tools.remember("We went to the park last week")
    order = await tools.found("where was the summer holiday?")
    assert (order.index(answer) < order.index(closer_by_itself)) == lifted


async def test_a_live_adr_ranks_above_those_it_superseded_only_when_it_matches_too(tools):
    old = await tools.adr(
        "Run background jobs on Redis", decision="Redis holds the job queue", consequences="Lost in a failover"
    )
    middle = await tools.adr("Move jobs to Kafka", supersedes=1)
    new = await tools.adr("Write jobs to an outbox table", supersedes=2)
    assert await tools.found("Redis job queue", "search_adrs") == [new, middle, old]
    assert await tools.found("Redis job queue", "search_adrs", limit=1) == [new]
    assert await tools.found("Redis job queue", "search_adrs", limit=1, mode="semantic") == [old]
    assert await tools.found("Redis failover", "search_adrs", limit=1) == [old]


async def test_recall_filters_pages_and_lists_newest_first(tools):
    task = await tools.remember("Rotate the Stripe key", memory_type="task", entity_refs=["Stripe"])
    fact = await tools.remember("Stripe allows 100 requests a second")
    episode = await tools.id(
        "save_episode",
        title="Stripe outage",
        content="c",
        source="s",
        occurred_at="2020-01-01T12:00Z",
        entity_refs=["stripe"],
    )
    entity = (await tools("get_entity", name="Stripe"))["id"]
    for query in ("Stripe", None):
        assert await tools.found(query, "recall", memory_types=["task"]) == [task]
        assert await tools.found(query, "recall", until="2020-01-01") == [episode]
        assert set(await tools.found(query, "recall", entity="STRIPE", since="2021-01-01")) == {task, entity}
        pages = [await tools.found(query, "recall", limit=1, offset=offset) for offset in range(5)]
        assert [one for page in pages for one in page] == await tools.found(query, "recall")
    assert await tools.found(None, "recall", kinds=["memory", "episode"]) == [fact, task, episode]


async def test_large_answers_are_bounded_and_say_how_to_get_the_rest(engine, tmp_path):
    async with open_harness(engine, data_dir=tmp_path) as opened:
        tools, memories = Tools(opened), [{"ref": f"m{n}", "content": f"note {n} " * 20} for n in range(500)]
        bundle = {
            "formatVersion": 1,
            "entities": [{"ref": "e", "name": "hub"}],
            "memories": memories,
            "episodes": [{"ref": f"p{n}", "title": "t", "content": f"{n} {FILLER}", "source": "s"} for n in range(200)],
            "edges": [{"type": "mentions", "fromRef": row["ref"], "toRef": "e"} for row in memories],
        }
        await tools("import_library", bundle=bundle)
        entity = await tools.reply("get_entity", name="hub")
        assert entity.data["omitted"] == {"mentioned_by_memories": 460} and "offset 40" in entity.notes[0]
        assert len((await tools("get_entity", name="hub", offset=490))["mentioned_by_memories"]) == 10
        episodes = await tools.reply("list_episodes", limit=200)
        assert max(len(entity.text), len(episodes.text)) <= 60_000 and "get_record" in episodes.notes[0]
        small = await tools.reply("recall", query="note", limit=50, max_chars=2_000)
        assert len(small.text) <= 2_000 and f"offset {len(small.data)}" in small.notes[0]


class CountingEmbedder(WordHashes):
    passages = 0

    async def embed_passages(self, texts):
        self.passages += len(texts)
        return await super().embed_passages(texts)


async def answers(tools, *keys):
    searches = [
        await tools("search_memory", query=query, **options)
        for query in corpus.questions(8)
        for options in ({}, {"mode": "semantic"}, {"min_score": 0.6})
    ]
    return [[{key: row[key] for key in keys or row} for row in rows] for rows in searches]


async def test_answers_depend_on_content_alone_and_a_restart_embeds_nothing(engine):
    texts, passing = [*corpus.sentences(250), FILLER + " More."], corpus.sentences(60, 1_000)
    async with open_harness(engine) as opened:
        plain, churned = Tools(opened, "plain"), Tools(opened, "churned")
        await remember_all(plain, texts)
        mixed = list(texts)
        for text in passing:
            mixed.insert(random.Random(text).randrange(len(mixed)), text)
        ids = await remember_all(churned, mixed)
        for text in passing:
            await churned("forget", id=ids[text], hard=len(text) % 2 == 0)
        assert await answers(plain, "content", "score") == await answers(churned, "content", "score")
        before = await answers(churned)
    counting = CountingEmbedder()
    async with open_harness(engine, counting) as opened:
        assert (await answers(Tools(opened, "churned")), counting.passages) == (before, 0)


@pytest.mark.parametrize("store_url", ["memory", *slow("embedded", "hosted", "postgres")], indirect=True)
async def test_a_library_over_the_memory_budget_answers_the_same_from_the_store(store_url, tmp_path):
    engine = Engine(store_url, tmp_path)
    bundle = corpus.write_memories(tmp_path / "bundle.json", 400, vectors=False)
    async with open_harness(engine) as opened:
        for library in ("main", "other"):
            await Tools(opened, library)("import_library", bundle_path=str(bundle))
        expected, roomy = await answers(Tools(opened)), opened.memport.ports.index.size_bytes
    async with open_harness(engine, index_memory_mb=0.001) as opened:
        assert await answers(Tools(opened)) == expected
        one_library = opened.memport.ports.index.size_bytes
        await answers(Tools(opened, "other"))
        assert opened.memport.ports.index.size_bytes == one_library < roomy


async def test_the_index_is_rebuilt_when_the_log_no_longer_reaches_back(server_url, tmp_path, monkeypatch):
    for module in ("surreal.writes", "postgres.store"):
        monkeypatch.setattr(f"memport.adapters.storage.{module}.LOG_LENGTH", 3)
    engine = Engine(server_url, tmp_path)
    async with open_harness(engine) as one, open_harness(engine, seed=2) as other:
        first = await Tools(one).remember("first")
        assert await Tools(one).found("x") == [first]
        await Tools(other)("forget", id=first, hard=True)
        later = await remember_all(Tools(other), "abcde")
        assert len(await (await one.memport.ports.provider.open("main")).bulk.log(0, 100)) == 3
        assert set(await Tools(one).found("x")) == set(later.values())


async def test_reading_an_unknown_library_leaves_nothing_behind(tools):
    assert await tools("recall", query="x") == await tools("list_adrs") == (await tools.bundle())["memories"] == []
    assert await tools.harness.memport.ports.provider.library_ids() == []
    assert tools.harness.memport.ports.index._segments.loaded("main", "memory") is None


async def test_a_change_of_model_and_width_embeds_again_and_loses_nothing(tmp_path, embedder):
    engine = Engine(EMBEDDED_URL, tmp_path)
    async with open_harness(engine) as opened:
        ids = await remember_all(Tools(opened), ["The dog is a beagle", "Lunch is at noon", "We bill in euros"])
        await Tools(opened)("forget", id=ids["We bill in euros"])
    async with open_harness(engine, embedder, seed=2) as opened:
        tools = Tools(opened)
        assert await tools.found("pet breed") == [ids["The dog is a beagle"], ids["Lunch is at noon"]]
        await tools("restore", id=ids["We bill in euros"])
        assert await tools.found("currency", limit=1) == [ids["We bill in euros"]]
