"""Saying no to a finding."""

import json

import pytest

from memport.domain.model.errors import InvalidInput
from memport.domain.services.projects.markers import is_dismissal
from memport.domain.services.tidying import survey
from memport.domain.services.transfer.exporting import export
from tests.support.commands import operate
from tests.support.machines import files, open_machines
from tests.unit.domain.services.conftest import BLOG, SHOP
from tests.unit.domain.services.tidying.test_tidying import LEAK, SECRET, WideWordHashes, found, report

pytestmark = pytest.mark.anyio

TEXT = "Invoices go out on Fridays"


@pytest.fixture
def embedder():
    return WideWordHashes()


async def dismiss(tools, *, undo=False, **arguments):
    """All that are listed."""
    for finding in (await report(tools, dismissed=undo, **arguments))["findings"]:
        given = {"problem": finding["problem"], "records": [f"{one['id']}@{one['mark']}" for one in finding["records"]]}
        await operate(tools.harness.memport, "dismiss", caller={"library_id": tools.library}, **given, undo=undo)


async def counts(tools):
    listed = await report(tools)
    return len(listed["findings"]), listed["dismissed"]


async def twins(tools):
    return [
        await tools.remember(TEXT, entity_refs=["web hook"]),
        await tools.remember(TEXT.upper(), entity_refs=["webhook"]),
    ]


async def test_each_sort_is_dismissed_counted_and_brought_back_and_shows_nowhere_else(tools, shop):
    await twins(shop)
    for time in ("9:30", "11:15"):
        await shop.remember(f"Stand-up is at {time} every morning.")
    await shop.remember(LEAK, keep_secrets=True)
    await tools.remember("Releases of acme/shop need two reviews")

    async def shown():
        listed, projects = await report(tools), await operate(tools.harness.memport, "projects")
        exported = (await tools("export_library")).partition(" to ")[0]
        return listed["total"], listed["looked_at"], projects, exported, await tools("recall", limit=50)

    before, findings = await shown(), await found(tools)
    await dismiss(tools)
    assert (await counts(tools), await found(tools, dismissed=True), await shown()) == ((0, 5), findings, before)
    assert await survey.misplaced(tools.harness.memport.libraries.open("main"), 1, []) == []
    await dismiss(tools, undo=True)
    assert (await counts(tools), await found(tools), await shown()) == ((5, 0), findings, before)


async def test_it_lapses_with_the_words_and_with_nothing_else(tools):
    first, _ = await twins(tools)
    await dismiss(tools)
    await tools("update_memory", memory_id=first, importance=1, subject="invoice day")
    assert await counts(tools) == (0, 2)
    await tools("update_memory", memory_id=first, content="Invoices go out on Mondays")
    assert [one[0] for one in await found(tools)] == ["outdated"]


async def test_a_secret_that_was_left_is_listed_again_once_it_is_another(tools):
    leak = await tools.remember(LEAK, keep_secrets=True)
    await dismiss(tools)
    await tools("update_memory", memory_id=leak, content=LEAK.replace(SECRET, "c0rrect-h0rse-Z7"), keep_secrets=True)
    assert await found(tools) == [("secret", leak)]


async def test_a_pair_that_is_kept_hides_no_other_finding(tools):
    old, kept = [await tools.remember(f"The stand-up is at {time} every morning") for time in ("9:30", "11:15")]
    await dismiss(tools)
    new = await tools.remember("The stand-up is at 9:30 every morning no longer")
    assert (await found(tools), await found(tools, dismissed=True)) == (
        [("outdated", new, old)],
        [("outdated", kept, old)],
    )


async def test_it_holds_nothing_of_records_that_are_deleted(tools):
    ids = await twins(tools)
    await dismiss(tools)
    for key in (*ids, *[(await tools("get_entity", name=name))["id"] for name in ("web hook", "webhook")]):
        await tools("forget", id=key, hard=True)
    left = json.dumps(await tools.content()).lower()
    assert "dismissed" in left and "invoices" not in left and "hook" not in left
    assert await counts(tools) == (0, 0)


async def test_it_can_be_made_again_after_its_marker_was_deleted(tools):
    await twins(tools)
    await dismiss(tools)
    store = await tools.harness.memport.libraries.open("main").store()
    for marker in filter(is_dismissal, await store.entities.find()):
        await tools("forget", id=marker.id, hard=True)
    assert await counts(tools) == (2, 0)
    await dismiss(tools)
    assert await counts(tools) == (0, 2)


async def test_a_merged_bundle_carries_it_and_its_end(tools):
    await twins(tools)
    await dismiss(tools)
    other = tools.in_library("other")
    await other("import_library", bundle=await tools.bundle())
    assert await counts(other) == (0, 2)
    await dismiss(tools, undo=True)
    await other("import_library", bundle=await tools.bundle())
    assert await counts(other) == (2, 0)


async def test_it_moves_with_all_of_a_project(tools, shop, blog):
    await twins(shop)
    await blog.remember("Posts are cached")
    await dismiss(tools)
    await operate(tools.harness.memport, "move_records", source=SHOP, to=BLOG)
    other = tools.in_library("other")
    await other("import_library", bundle=await tools.bundle(project=BLOG))
    assert await counts(other) == (0, 2)


async def test_bad_input_changes_nothing(tools):
    first, second = await twins(tools)
    revision = await tools.revision()
    for records, problem in (([f"{first}@0", f"{second}@0"], "was changed"), ([first], "two or more")):
        with pytest.raises(InvalidInput, match=problem):
            await operate(tools.harness.memport, "dismiss", problem="duplicate", records=records)
    assert await tools.revision() == revision


@pytest.mark.parametrize("project", [None, SHOP], ids=["whole", "one project"])
@pytest.mark.parametrize("by_folder", [False, True], ids=["daemon", "folder"])
async def test_every_sync_carries_it_and_two_machines_agree(tmp_path, project, by_folder):
    async with open_machines(tmp_path, [0, 0]) as (here, there):

        async def sync():
            steps = [(one, tmp_path / "notes") for one in (here, there, here)] if by_folder else [(here, there)]
            return [await machine.sync(peer, project=project) for machine, peer in steps]

        async def agreed():
            reports = await sync()
            assert not any(one.pulled or one.pushed or one.notes for one in reports)
            (both,) = {await counts(one.tools) for one in (here, there)}
            return both

        # So one of the two names is at home outside the project.
        await here.tools.in_project(BLOG).remember("Posts are cached", entity_refs=["webhook"])
        await twins(here.tools.in_project(SHOP))
        await sync()
        for machine in (here, there):
            await dismiss(machine.tools)
        assert await agreed() == (0, 2)
        assert sum(map(is_dismissal, (await here.snapshot()).records)) == 2
        await dismiss(there.tools, undo=True)
        assert await agreed() == (2, 0)
        await dismiss(here.tools)
        assert await agreed() == (0, 2)
        assert not any(b"dismissed" in text for path, text in files(tmp_path / "notes").items() if path[0] != ".")


async def test_its_marker_cannot_be_restored_as_an_entity(tools, library):
    await twins(tools)
    await dismiss(tools)
    marker = next(filter(is_dismissal, (await export(library)).records))
    assert "only a note" in await tools.refusal("restore", id=marker.id)


async def test_a_fix_from_an_earlier_list_does_not_overrule_a_dismissal(tools):
    await twins(tools)
    finding = (await report(tools))["findings"][0]
    await dismiss(tools)
    records = [f"{one['id']}@{one['mark']}" for one in finding["records"]]
    with pytest.raises(InvalidInput, match="was dismissed"):
        await operate(
            tools.harness.memport, "fix", problem=finding["problem"], keep=records[0].partition("@")[0], records=records
        )
