"""What an earlier import made follows when a file is read otherwise: by its aliases, its date or as included rules."""

import pytest

from memport.domain.services.records import entities
from tests.integration.adapters.importers.test_file_readers import written
from tests.support.imports import PUSH, TABS, Importing, rules

pytestmark = pytest.mark.anyio

WITH_ALIASES = "---\naliases: [k8s, Kube]\n---\nIt runs pods."


@pytest.fixture
def bring(tools):
    return Importing(tools)


async def live(bring, kind):
    return [one for one in await bring.records(kind) if not one.archived]


async def test_an_alias_takes_in_the_entity_that_its_links_had_made(bring, tools, tmp_path):
    await bring(written(tmp_path, {"Kubernetes.md": "It runs pods.", "A.md": "On [[K8s]]."}))
    await tools("save_memory", content="The cluster has three nodes", entity_refs=["k8s"])
    await tools("save_entity", name="Kube", summary="A mail program")
    counts = await bring(written(tmp_path, {"Kubernetes.md": WITH_ALIASES}))
    entities = {one.name: one for one in await live(bring, "entity")}
    assert {name: one.aliases for name, one in entities.items()} == {"Kubernetes": ("k8s",), "A": (), "Kube": ()}
    assert "'Kube' is not an alias of 'Kubernetes'" in counts["notes"]
    found = str(await tools("get_entity", name="k8s"))
    assert all(text in found for text in ("three nodes", "On [[K8s]]", "It runs pods"))
    revision = await tools.revision()
    await bring(tmp_path)
    assert await tools.revision() == revision


async def test_an_alias_that_the_user_took_away_stays_away(bring, library, tmp_path):
    await bring(written(tmp_path, {"Kubernetes.md": WITH_ALIASES}))
    await entities.update(library, (await live(bring, "entity"))[0].id, {"aliases": ("Kube",)})
    await bring(tmp_path)
    assert [one.aliases for one in await live(bring, "entity")] == [("Kube",)]


async def test_a_note_follows_the_date_that_its_name_is_found_to_give(bring, tools, tmp_path):
    await bring(written(tmp_path, {"03-09-2024.md": "It rained.", ".obsidian/app.json": "{}"}))
    counts = await bring(written(tmp_path, {".obsidian/daily-notes.json": '{"format": "MM-DD-YYYY"}'}))
    assert (counts["created"], counts["updated"]) == (0, 1)
    assert len(await tools("recall", query="rained", kinds=["memory"], since="2024-03-09", until="2024-03-09")) == 1


async def test_a_note_gives_way_to_its_rules_while_it_is_included(bring, tmp_path):
    as_note, as_rules = {None: [PUSH, f"style\n\n- {TABS}"]}, {None: [TABS, PUSH]}
    written(tmp_path, {"style.md": rules(TABS)})
    for reference, held in (("", as_note), ("@style.md", as_rules), ("", as_note)):
        await bring(written(tmp_path, {"CLAUDE.md": rules(PUSH, reference)}))
        assert await bring.held() == held
    assert len(await bring.records("memory")) == 3


@pytest.mark.parametrize("named", ["", "CLAUDE.md"])
async def test_included_rules_leave_with_their_reference_but_not_when_merely_unread(named, bring, tmp_path):
    files = {"CLAUDE.md": rules(PUSH, "@.claude/style.md"), ".claude/style.md": rules(TABS)}
    for more, held in (
        (files, [TABS, PUSH]),
        ({".gitignore": "style.md"}, [TABS, PUSH]),
        ({"CLAUDE.md": PUSH}, [PUSH]),
    ):
        await bring(written(tmp_path, more) / named)
        assert await bring.held() == {None: held}


async def test_a_folder_of_skills_keeps_the_users_own_triggers(bring, tools, tmp_path):
    async def bring_with(globs):
        text = f"---\nname: deploy\ndescription: Ship it\npaths: {globs}\n---\nMerge."
        await bring(written(tmp_path, {"deploy/SKILL.md": text}), on_conflict="update")
        return (await live(bring, "skill"))[0]

    await bring_with("a/**, b/**")
    await tools(
        "save_skill", name="deploy", description="Ship it", content="Merge.", applies_to=["path:a/**", "path:mine/**"]
    )
    assert (await bring_with("a/**, b/**")).applies_to == ("path:a/**", "path:mine/**")
    assert (await bring_with("b/**, c/**")).applies_to == ("path:c/**", "path:mine/**")
    assert (await bring_with("d/**")).applies_to == ("path:d/**", "path:mine/**")
