"""A library with all that 1.2.0 began to store, and what a later release must still make of it."""

from contract_tests.harness import Harness
from memport.domain.services.tidying import dismissals
from memport.domain.services.tidying.findings import Finding
from tests.support.commands import send
from tests.support.tools import LONG_AGO, Tools

LIBRARY = "workday"
SHOP, STORE = "example.com/acme/shop", "example.com/acme/store"
_CHAT, _TURN = "episode:" + "c" * 20, "episode:" + "t" * 20
_KEYS = 'allowed-tools: [Read, Bash]\n# By hand only.\ndisable-model-invocation: true\nversion: "1.10"'
_TWINS = ("Invoices go out on Fridays", "Invoices go out on fridays.")


def _sender(memport):
    async def sent(name, /, checkout=None, **arguments):
        return await send(memport, name, {"library_id": LIBRARY, "checkout": checkout}, **arguments)

    return sent


async def fill(memport):
    tools, sent = Tools(Harness(memport), LIBRARY), _sender(memport)
    shop = tools.in_project(SHOP)
    rule = {"subject": "seeding", "cues": ["my rows vanished"], "applies_to": ["command:make seed"]}
    await shop.remember("Staging is restored on Sundays", entity_refs=["pg"], **rule)
    await shop.remember("Backups run nightly", entity_refs=["Postgres"])
    await shop("relate_entities", from_entity="pg", to_entity="disk", relation_type="needs")
    await shop("save_entity", name="Postgres", merge=["pg"])
    await shop("save_skill", name="deploy", description="Ship it", content="make", front_matter=_KEYS)
    await shop("forget", id=await shop.adr("Spent"), hard=True)
    turn = {"id": _TURN, "turn": 2, "content": "Asked: and the cache?", "occurred_at": LONG_AGO}
    chat = {"title": "Tuning", "content": "Asked: why slow?", "source": "conversation:codex", "occurred_at": LONG_AGO}
    await sent("capture", shop.checkout, id=_CHAT, **chat, turns=[turn])
    twins = [await sent("get_record", id=await shop.remember(text)) for text in _TWINS]
    await sent("dismiss", problem="duplicate", records=[f"{one.row['id']}@{one.etag}" for one in twins])
    await sent("stop_record", id=await tools.remember("Indent with tabs", memory_type="preference"), within=SHOP)
    await sent("rename_project", old=SHOP, new=STORE)


async def assert_works(memport):
    tools = Tools(Harness(memport), LIBRARY)
    # By its former name.
    shop, opened = tools.in_project(SHOP), memport.libraries.open(LIBRARY)
    briefing = await shop("get_briefing")
    assert "Indent" not in briefing and "Indent" in await tools.in_project("example.com/acme/blog")("get_briefing")
    assert "make seed" in str((await _sender(memport)("triggers", shop.checkout)).rules)
    assert "and the cache?" in (await shop("get_record", id=_CHAT))["content"]
    assert (await shop("get_skill", name="deploy"))["front_matter"].strip() == _KEYS
    assert "ADR-0002" in await shop("save_adr", title="t", context="c", decision="d")
    twins = [one for one in await (await opened.store()).memories.find() if one.content in _TWINS]
    assert Finding("duplicate", twins, "") in await dismissals.Dismissals.of(opened)
    (merged,) = [one for one in await (await opened.store()).entities.find() if one.name == "pg"]
    await shop("restore", id=merged.id)
    split = str(await shop("get_entity", name="pg"))
    assert "Sundays" in split and "disk" in split and "nightly" not in split
