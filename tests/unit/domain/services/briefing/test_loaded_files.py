"""What a reader has from its own files takes no room."""

import pytest

from memport.domain.model import file_keys
from memport.domain.services.briefing.prompt_matches import offer
from memport.domain.services.briefing.sections import briefing
from memport.entrypoints.client.local import LocalClient
from memport.entrypoints.commands.base.call import Call, Caller
from tests.support.repositories import repository

pytestmark = pytest.mark.anyio

RULES = [*(f"Always sort the imports of module {number}" for number in range(29)), "Never deploy on a Friday"]
SAVED = "You may deploy hotfixes on a Friday"


@pytest.fixture
async def given(tools, tmp_path):
    """The standing texts, how many more are counted, and what a prompt is offered."""
    folder = repository(tmp_path / "shop", files={"CLAUDE.md": "".join(f"- {rule}\n" for rule in RULES)})
    await LocalClient(Call(tools.harness.memport, Caller(role="owner", library_id="main"))).import_file(folder, None)
    await tools.remember(SAVED, memory_type="preference", importance=0.1)

    async def without(*keys):
        library = tools.harness.memport.libraries.open("main").without_files(frozenset(keys))
        standing, *_ = (await briefing([library], None, 3, 3)).sections
        offered = await offer([library], "may I deploy on a Friday?")
        return {one.excerpt for one, *_ in standing.threads}, standing.others, {one.excerpt for one in offered}

    return without


async def test_a_loaded_files_rules_are_neither_ranked_nor_counted(given, tmp_path):
    standing, others, offered = await given(file_keys.of_path(tmp_path / "other/CLAUDE.md"))
    assert (SAVED in standing, others, offered) == (False, 28, {SAVED, RULES[-1]})
    for key in (file_keys.of_path(tmp_path / "shop/CLAUDE.md"), file_keys.of_name("CLAUDE.md")):
        assert await given(key) == ({SAVED}, 0, {SAVED})


async def test_a_rule_that_was_edited_or_cut_off_is_still_given(given, tools):
    await tools("update_memory", memory_id=(await tools.found(RULES[7]))[0], content="Deploy service 7 at any time")
    standing, *_ = await given(file_keys.of_name("CLAUDE.md"), file_keys.of_ending(f"- **{RULES[29]}**."))
    assert standing == {SAVED, RULES[29], "Deploy service 7 at any time"}


async def test_outside_a_project_a_files_name_is_not_enough(given, tools):
    await tools("update_memory", memory_id=(await tools.found(RULES[7]))[0], project="everywhere")
    assert (await given(file_keys.of_name("CLAUDE.md")))[0] == {SAVED, RULES[7]}
