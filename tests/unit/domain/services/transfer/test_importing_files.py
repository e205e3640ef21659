"""What a library holds after folders and other tools' files are imported, once or again."""

import json
import os

import pytest

from memport.adapters.exporters.bundle import bundle_parts
from memport.adapters.importers.detection import read_path
from tests.integration.adapters.importers.test_file_readers import NOW, written

pytestmark = pytest.mark.anyio

NAME = "0002-choose-database.md"
FIRST = {
    "0001-record.md": "# 1. Record decisions\n\nDate: 2024-01-01\n\n## Context\n\nWe forget.\n\n## Decision\n\nADRs."
}
SHOP = ("Orders need transactions across several tables.", "We will use Postgres.")
SENSORS = ("Readings arrive fast and have no schema.", "We will use MongoDB.")


def database(context, decision, date="Date: 2024-01-02"):
    return f"# 2. Choose database\n\n{date}\n\nStatus: Accepted\n\n## Context\n\n{context}\n\n## Decision\n\n{decision}"


@pytest.fixture
def bring(tools, tmp_path):
    """Writes the files, each time a second later, and imports their folder."""
    clock = iter(range(10**9, 2 * 10**9))

    async def write_and_import(folder, files, **arguments):
        for name in files:
            os.utime(written(tmp_path / folder, {name: files[name]}) / name, (next(clock),) * 2)
        return await tools("import_library", bundle_path=str(tmp_path / folder), **arguments)

    return write_and_import


async def decisions(tools):
    return sorted([(await tools("get_adr", number=row["number"]))["decision"] for row in await tools("list_adrs")])


@pytest.mark.parametrize("on_conflict", ["skip", "update"])
async def test_two_projects_adrs_of_one_name_are_both_kept_and_each_follows_its_own_file(tools, bring, on_conflict):
    for _ in range(2):
        await bring("shop", FIRST | {NAME: database(*SHOP)}, on_conflict=on_conflict)
        await bring("sensors", FIRST | {NAME: database(*SENSORS)}, on_conflict=on_conflict)
        assert await decisions(tools) == ["ADRs.", "We will use MongoDB.", "We will use Postgres."]
    await bring("sensors", {NAME: database("All is new.", "Files.")}, on_conflict="update")
    assert await decisions(tools) == ["ADRs.", "Files.", "We will use Postgres."]


async def test_another_decision_on_the_same_question_is_kept_too(tools, bring):
    await bring("shop", {NAME: database(*SHOP)})
    assert (await bring("other", {NAME: database(SHOP[0], SENSORS[1])}))["created"] == 1
    later = database(SHOP[0], "We will use Postgres with PostGIS.", "Date: 2025-06-07")
    assert (await bring("maps", {NAME: later}))["created"] == 1


async def test_two_projects_in_one_tree_are_both_kept_once(tools, bring):
    tree = {f"shop/{NAME}": database(*SHOP), f"sensors/{NAME}": database(*SENSORS)}
    assert [(await bring("all", tree))["created"] for _ in range(2)] == [2, 0]
    await bring("all/shop", {NAME: database(SHOP[0], "We will use Postgres 16.")}, on_conflict="update")
    assert await decisions(tools) == ["We will use MongoDB.", "We will use Postgres 16."]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (database(*SHOP), database(SHOP[0], "Two clusters.")),
        (database(*SHOP), database(SHOP[0] + " So do refunds.", SHOP[1] + " It has a replica.", "Date: 2025-01-01")),
        (database(*SHOP, ""), database(SHOP[0], "We will use MySQL.", "")),
        (database(*SHOP), database(*SHOP).replace("Choose database", "Choose a database")),
    ],
)
@pytest.mark.parametrize("folder", ["shop", "copy"])
async def test_an_edit_updates_its_adr_in_place_or_from_a_copy(tools, bring, before, after, folder):
    await bring("shop", {NAME: before})
    counts = await bring(folder, {NAME: after}, on_conflict="update")
    assert (counts["created"], await decisions(tools)) == (0, [after.rpartition("\n")[2]])


async def test_a_copy_is_known_by_its_unchanged_files(tools, bring):
    others = FIRST | {"0003-cache.md": "# Cache\n\n## Decision\n\nNone."}
    await bring("shop", others | {NAME: database(*SHOP)})
    assert (await bring("copy", others | {NAME: database(*SENSORS)}, on_conflict="update"))["created"] == 0


async def test_a_folder_sent_as_a_bundle_is_matched_as_a_folder(tools, tmp_path):
    for folder, texts in (("shop", SHOP), ("sensors", SENSORS), ("sensors", ("All is new.", "Files."))):
        snapshot = read_path(written(tmp_path / folder, {NAME: database(*texts)}), NOW).snapshot
        await tools("import_library", bundle=json.loads(b"".join(bundle_parts(snapshot))), on_conflict="update")
    assert await decisions(tools) == ["Files.", "We will use Postgres."]


async def test_an_adr_that_1_0_0_misread_is_corrected_and_not_doubled(tools, bring, tmp_path):
    text = "# 2. Banco\n\n## Contexto\n\nPedidos precisam de transações.\n\n## Decisão\n\nUsaremos Postgres."
    (adr,) = read_path(written(tmp_path / "loja", {NAME: text}), NOW).snapshot.records
    misread = {"ref": adr.id, "number": 2, "title": "Banco", "context": text.partition("\n\n")[2], "decision": "Banco"}
    empty = {"formatVersion": 1, "entities": [], "episodes": [], "memories": [], "edges": []}
    await tools("import_library", bundle=empty | {"adrs": [misread]})
    await bring("loja", {NAME: text}, on_conflict="update")
    assert await decisions(tools) == ["Usaremos Postgres."]


async def test_the_counts_include_what_was_left_out(bring):
    files = {NAME: database(*SHOP), "01 Reading list.md": "A book", "plan.png": ""}
    assert await bring("docs", files, dry_run=True) == {"created": 1, "updated": 0, "skipped": 2, "conflicts": 0}
    await bring("docs", files)
    assert await bring("docs", files) == {"created": 0, "updated": 0, "skipped": 3, "conflicts": 1}


async def test_a_repeated_entity_gives_each_memory_once(tools, tmp_path):
    lines = [
        {"type": "entity", "name": "Ledger", "observations": ["is old", "is old", "is in Go"]},
        {"type": "comment"},
        {"type": "entity", "name": "Ledger", "observations": ["is in Go ", "is slow"]},
    ]
    path = written(tmp_path, {"memory.jsonl": "\n".join(map(json.dumps, lines))}) / "memory.jsonl"
    reply = await tools.reply("import_library", bundle_path=str(path))
    assert reply.data == {"created": 4, "updated": 0, "skipped": 1, "conflicts": 0}
    assert "memory.jsonl:2: skipped, since its type is 'comment'" in reply.notes[0]
    memories = [row["content"] for row in (await tools.bundle())["memories"]]
    assert sorted(memories) == ["Ledger: is in Go", "Ledger: is old", "Ledger: is slow"]
