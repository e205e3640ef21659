"""What tidying finds, and what its fixes do."""

import json
import zlib

import numpy as np
import pytest

from contract_tests.harness import WordHashes, open_harness
from memport.domain.model.errors import Forbidden, InvalidInput, Unavailable
from memport.domain.services.tidying import look_alikes, neighbours, survey
from memport.ports import Entity
from memport.ports.models import CosineScale, EmbeddedQuery, ModelId
from tests.support.commands import operate
from tests.support.machines import files, open_machines
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio

SECRET = "tr0ub4dor-X9z"
LEAK = f"The staging password is {SECRET} for now"


class WideWordHashes(WordHashes):
    """With so many dimensions, only shared words make two texts alike."""

    async def model(self):
        return ModelId("wide-word-hashes", 512)

    async def scale(self):
        return CosineScale(unrelated=0, answering=0.7, unrelated_statements=0, deviation=0.05)

    async def embed_query(self, text):
        vector = np.zeros(512, np.float32)
        vector[[zlib.crc32(word.strip(".").encode()) % 512 for word in text.lower().split()]] = 1
        return EmbeddedQuery(vector)


@pytest.fixture
def embedder():
    return WideWordHashes()


async def report(tools, **arguments):
    return await operate(tools.harness.memport, "tidy", caller={"library_id": tools.library}, **arguments)


async def found(tools, **arguments):
    findings = (await report(tools, **arguments))["findings"]
    return [(one["problem"], *(record["id"] for record in one["records"])) for one in findings]


async def fix(tools, finding=None, keep=0, **caller):
    finding = finding or (await report(tools))["findings"][0]
    records = [f"{one['id']}@{one['mark']}" for one in finding["records"]]
    arguments = {"problem": finding["problem"], "keep": finding["records"][keep]["id"], "records": records}
    return await operate(tools.harness.memport, "fix", caller={"library_id": tools.library, **caller}, **arguments)


async def test_duplicates_are_one_finding_whose_fix_keeps_mentions_and_standing(tools):
    text = "Invoices go out on Fridays"
    first = await tools.remember(text, entity_refs=["Billing"], importance=0.9, subject="invoice day")
    second = await tools.remember(text.upper(), entity_refs=["Finance"], applies_to=["path:billing/"])
    last = await tools.remember(f"{text}.", expires_at="2099-01-01")
    revision = await tools.revision()
    ((problem, keeper, *rest),) = await found(tools)
    assert (problem, keeper, {*rest}, await tools.revision()) == ("duplicate", last, {first, second}, revision)
    await fix(tools)
    kept = await tools("get_record", id=last)
    assert [one["name"] for one in kept["mentioned_entities"]] == ["Billing", "Finance"]
    assert (kept["importance"], kept.get("expires_at"), len(kept["supersedes"])) == (0.9, None, 2)
    assert (kept["subject"], kept["applies_to"]) == ("invoice day", ["path:billing/"])
    assert (await tools.found(text), await found(tools)) == ([last], [])


async def test_of_near_duplicates_the_one_that_says_more_is_kept(tools):
    fuller = await tools.remember("Deploys to production need two approvals from the platform team leads")
    shorter = await tools.remember("Deploys to production need two approvals from the platform team")
    assert await found(tools) == [("duplicate", fuller, shorter)]


async def test_other_kinds_are_duplicates_only_where_nothing_tells_them_apart(tools):
    authors = iter("abc")

    def episode(day):
        return tools.by(next(authors)).id("save_episode", title="Retro", content="We met", source="s", occurred_at=day)

    episodes = [await episode(day) for day in ("2026-01-01", "2026-01-01", "2026-02-01")]
    learnt = await tools.remember("Retros are useful", source_episode_id=episodes[0])
    skill = {"description": "how to ship a release safely", "content": "tag and push"}
    skills = [await tools.id("save_skill", name=name, **skill) for name in ("ship", "ship-it")]
    await tools.adr("Use queues", supersedes=await tools.adr("Use queues"))
    adrs = [await tools.by(author).adr("Keep one ledger for all") for author in "ab"]
    assert await found(tools) == [("duplicate", *ids) for ids in (episodes[1::-1], skills[::-1], adrs)]
    await fix(tools)
    assert (await tools("get_record", id=learnt))["source_episode_id"] == episodes[1]


@pytest.mark.parametrize(
    "newer",
    [
        "The nightly build of the mobile app starts at 03:00 in the main cluster",
        "The nightly build of the mobile app never starts at 01:00 in the main cluster",
        "The nightly build moved to the weekend",
    ],
)
async def test_a_later_statement_may_replace_an_earlier_one(tools, newer):
    subject = {"subject": "nightly build time"} if "weekend" in newer else {}
    old = await tools.remember("The nightly build of the mobile app starts at 01:00 in the main cluster", **subject)
    await tools.remember("Lunch is free")
    new = await tools.remember(newer, **subject)
    assert await found(tools) == [("outdated", new, old)]
    await fix(tools, keep=1)
    assert (await tools("get_record", id=new))["superseded_by"]["id"] == old


async def test_what_replaces_a_statement_inherits_its_standing_and_is_no_newer_for_that(tools):
    def at(time, **more):
        return tools.remember(f"Stand-up is at {time} every morning", subject="stand-up time", **more)

    cues = [[f"{sort} {number}" for number in range(5)] for sort in ("early", "late")]
    first = await at("9:30", importance=0.9, entity_refs=["Team"], cues=cues[0], expires_at="2099-01-01")
    second, third = await at("10:00", cues=cues[1]), await at("11:15")
    assert await found(tools) == [("outdated", second, first), ("outdated", third, second)]
    await fix(tools)
    assert await found(tools) == [("outdated", third, second)]
    assert "no room" not in await fix(tools)
    kept = await tools("get_record", id=third)
    assert (kept["importance"], kept["mentioned_entities"][0]["name"], kept.get("expires_at")) == (0.9, "Team", None)
    assert sorted("; ".join(kept["cues"]).split("; ")) == [*cues[0], *cues[1]]


async def test_cues_that_cannot_fit_are_owned_up_to(tools):
    for text in ("Lunch is free", "LUNCH IS FREE"):
        await tools.remember(text, cues=[f"{number} {text} {'x' * 200} {text.isupper()}" for number in range(3)])
    assert "no room for: 1." in await fix(tools)


async def test_an_edit_that_leaves_the_words_does_not_make_a_statement_the_newer(tools):
    old, new = [await tools.remember(f"Stand-up is at {time} every morning") for time in ("9:30", "11:15")]
    await tools("update_memory", memory_id=old, importance=1)
    assert await found(tools) == [("outdated", new, old)]


async def test_a_finding_marks_the_words_that_differ_however_far_in(tools):
    def marked(finding):
        texts = (record["differences"]["text"] for record in finding["records"])
        return [[one["text"] for one in pieces if one["differs"]] for pieces in texts]

    steps = "Check the logs of the worker and then restart it. " * 40
    for name, ending in (("one", "Write a note."), ("two", "Write a short note.")):
        await tools(
            "save_skill", name=name, description="how to bring the stuck worker back to life", content=steps + ending
        )
    for time in ("9:30", "11:15"):
        await tools.remember(f"Stand-up is at {time} every morning")
    for text in ("Lint and then test each new change before you push", "Before you push lint and test each new change"):
        await tools.remember(text)
    findings = (await report(tools))["findings"]
    assert list(map(marked, findings)) == [[["then"], []], [["short"], []], [["11:15"], ["9:30"]]]


async def test_a_series_of_like_facts_is_not_each_other_s_correction(tools):
    for number in range(30):
        await tools.remember(f"The depot with number {number} opens early on every weekday")
    # The first few cannot know that they start a series.
    assert len(await found(tools)) <= 2


@pytest.mark.parametrize(
    ("names", "are_alike"),
    [
        *((pair, True) for pair in ("Postgres|PostgreSQL", "Node|Node.js", "api-gateway|API Gateway", "Zoë|Zoe")),
        *((pair, True) for pair in ("Kubernetes|Kuberentes", "webhook|Webhooks", "AWS|Amazon Web Services")),
        *(
            (pair, True)
            for pair in ("k8s|Kubernetes", "Kafka|Apache Kafka", "VS Code|Visual Studio Code", "Fastify|Fastifi")
        ),
        *((pair, True) for pair in ("Stripe|Strpie", "policy|policies", "GitHub Actions|GH Actions")),
        *((pair, True) for pair in ("OpenTelemetry|OTel", "accessibility|a11y")),
        *((pair, False) for pair in ("Data Platform|Design Platform", "DR|Decision Records")),
        *((pair, False) for pair in ("HTTP|HTTPS", "cart-service|card-service", "React|React Native")),
        *((pair, False) for pair in ("C|C++", "C#|C++", "Java|JavaScript", "Python 3.10|Python 31.0", "SQS|SNS")),
        *((pair, False) for pair in ("service-a|service-b", "Redis|Redis Cluster", "cluster01|cluster02", "?|!")),
    ],
)
def test_names_that_look_alike(names, are_alike):
    entities = [Entity(id=name, name=name, created_at="", updated_at="") for name in names.split("|")]
    assert len(look_alikes.find(entities, names.split("|"))) == are_alike


async def test_look_alikes_merge_into_the_described_one_unless_known_to_differ(tools):
    described = await tools.id("save_entity", name="PostgreSQL", summary="Our database")
    memory = await tools.remember("It is fast", entity_refs=["Postgres"])
    await tools("relate_entities", from_entity="Report", to_entity="Reports", relation_type="part_of")
    await tools("save_entity", name="Mercury", entity_type="project")
    await tools("save_entity", name="Mercury Inc", entity_type="company")
    assert [one[:2] for one in await found(tools)] == [("look-alike", described)]
    await fix(tools)
    assert [one["id"] for one in (await tools("get_record", id=memory))["mentioned_entities"]] == [described]
    assert (await tools("get_entity", name="Postgres"))["id"] == described


async def test_a_secret_is_found_wherever_it_is_never_shown_and_really_removed(tools):
    edited = await tools.remember(LEAK, entity_refs=["Staging"], keep_secrets=True)
    await tools("update_memory", memory_id=edited, content=f"It was {SECRET} once")
    archived = await tools.planted(content=LEAK)
    await tools("forget", id=archived)
    await tools.adr("Keys", alternatives=LEAK, status="accepted", keep_secrets=True)
    await tools("save_entity", name="Vault", attributes={"db": {"password": SECRET, "port": 5432}}, keep_secrets=True)
    await tools(
        "relate_entities",
        from_entity="a",
        to_entity="b",
        relation_type="r",
        attributes={"note": LEAK},
        keep_secrets=True,
    )
    for name in ("one", "two"):
        await tools("save_skill", name=f"password={SECRET}{name}", description=name, content=name, keep_secrets=True)
    before = await report(tools)
    assert (before["totals"]["secret"], SECRET in json.dumps(before)) == (7, False)
    for finding in before["findings"][:7]:
        assert "git history" in await fix(tools, finding)
    assert SECRET not in json.dumps(await tools.bundle())
    assert (await report(tools))["totals"]["secret"] == 0
    record = await tools("get_record", id=edited)
    assert [one["content"] for one in (record, *record["versions"])] == [
        "It was [masked] once",
        "The staging password is [masked] for now",
    ]
    assert (await tools("get_record", id=record["versions"][0]["id"]))["mentioned_entities"]
    assert (await tools("get_record", id=archived))["archived"]
    assert (await tools("get_entity", name="Vault"))["attributes"] == {"db": {"password": "[masked]", "port": 5432}}


async def test_a_secret_in_a_duplicate_is_masked_there_too(tools):
    for _ in range(2):
        await tools.planted(content=LEAK)
    listed = await report(tools)
    assert (listed["totals"]["duplicate"], SECRET in json.dumps(listed)) == (1, False)


async def test_a_sync_takes_a_masked_secret_out_of_peers_and_folders(tmp_path):
    async with open_machines(tmp_path, [0, 0]) as (here, there):
        memory = await here.tools.planted(content=LEAK)
        await here.tools("update_memory", memory_id=memory, content=f"{LEAK}, still", keep_secrets=True)
        for peer in (there, tmp_path / "notes"):
            await here.sync(peer)
        await fix(here.tools)
        for peer in (there, tmp_path / "notes"):
            await here.sync(peer)
        assert await here.snapshot() == await there.snapshot()
        assert SECRET not in f"{await there.snapshot()} {files(tmp_path / 'notes')}"
        assert len(await there.versions(memory)) == 1


@pytest.mark.parametrize("texts", [[LEAK], ["Same words here", "Same words here"]], ids=["secret", "duplicate"])
async def test_a_fix_needs_write_access_and_records_that_are_as_they_were_shown(tools, texts):
    ids = [await tools.planted(content=text) for text in texts]
    (finding,) = (await report(tools))["findings"]
    with pytest.raises(Forbidden):
        await fix(tools, finding, read_only=True)
    await tools("update_memory", memory_id=ids[0], importance=1)
    revision = await tools.revision()
    with pytest.raises(InvalidInput) as refused:
        await fix(tools, finding)
    assert (refused.value.code, await tools.revision()) == ("stale", revision)


async def test_a_large_library_is_looked_at_in_parts_that_miss_no_pair(tools, monkeypatch):
    monkeypatch.setattr(survey, "PART", 2)
    monkeypatch.setattr(neighbours, "_BLOCK", 2)
    ids = [
        await tools.planted(content=text) for text in (LEAK, "alpha beta", "gamma delta", "gamma delta", "alpha beta")
    ]
    first = await report(tools)
    assert (first["parts"], first["looked_at"], first["total"]) == (3, 2, 5)
    assert [await found(tools, part=part) for part in (1, 2, 3)] == [
        [("duplicate", ids[4], ids[1]), ("duplicate", ids[3], ids[2])],
        [],
        [("secret", ids[0])],
    ]
    assert ((await report(tools, limit=1))["totals"]["duplicate"], len(await found(tools, limit=1))) == (2, 1)
    monkeypatch.setattr(neighbours, "MOST_COMPARED", 3)
    assert (await report(tools))["notes"] == ["These memories were compared with only 3 of 5."]
    with pytest.raises(InvalidInput, match="at most 3"):
        await report(tools, part=4)


async def test_an_index_over_its_budget_still_finds_duplicates(engine, embedder, tmp_path):
    async with open_harness(engine, embedder, data_dir=tmp_path, index_memory_mb=0.0001) as harness:
        tools = Tools(harness)
        ids = [await tools.planted(content=text) for text in ("alpha beta", "other", "alpha beta")]
        assert await found(tools) == [("duplicate", ids[2], ids[0])]


async def test_secrets_are_listed_without_the_model(tools, embedder, monkeypatch):
    async def missing():
        raise Unavailable("The model is loading.")

    leak = await tools.planted(content=LEAK)
    monkeypatch.setattr(embedder, "model", missing)
    assert await found(tools) == [("secret", leak)]
    assert (await report(tools))["notes"] == ["The memories were not compared. The model is loading."]
