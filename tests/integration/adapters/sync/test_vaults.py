"""A synced folder that is an Obsidian vault."""

import pytest

from memport.adapters.sync.folder import document
from memport.adapters.sync.folder.disk import Disk
from tests.support.machines import edit, files

pytestmark = pytest.mark.anyio

NO_NOTES = {
    ".obsidian/templates.json": '{"folder": "Meta/Vorlagen"}',
    "Templates/Daily.md": "---\ndate: {{date}}\n",
    "Meta/Vorlagen/Person.md": "---\nrole:\n---\n",
    "Sketch.excalidraw.md": "# Excalidraw Data",
    "Plan.md": "---\n\nexcalidraw-plugin: parsed\n\n---\n# Excalidraw Data",
    "Untitled.md": "",
}


async def test_templates_and_drawings_are_left_alone(a, folder):
    for name, text in NO_NOTES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    await a.tools.remember("Pears keep.")
    for _ in range(2):
        report = await a.sync(folder)
        assert (report.pulled, [(one.kind, one.subject) for one in report.notes]) == ({}, [("awaited", "Untitled.md")])
    assert {name: files(folder)[name].decode() for name in NO_NOTES} == NO_NOTES
    (folder / ".obsidian/templates.json").unlink()
    assert len((await a.sync(folder)).pulled) == 1


async def test_a_note_of_properties_alone_is_taken_in_and_gets_no_text(a, b, folder, key):
    (note := folder / "Depot.md").write_text("---\ntown: Lyon\ntags: [post, parcels]\n---\n")
    for one in (a, b):
        assert (await one.sync(folder)).notes == []
    edit(note, "Lyon", "Nice")
    for one in (b, a):
        assert (await one.sync(folder)).notes == []
    key = document.id_in(note.read_text())
    assert (await a.record(key)).content == "Depot\n\ntown: Nice\ntags: post, parcels"
    assert note.read_text().endswith("\n---\n<!-- end -->\n")
    edit(note, "<!-- end -->", "Open daily.\n<!-- end -->")
    await a.sync(folder)
    assert (await a.record(key)).content == "Open daily."


async def test_properties_alone_make_a_record_of_any_kind(a, folder, key):
    for name in ("memories", "episodes", "skills", "adrs", "entities"):
        (folder / name / "Depot.md").write_text("---\ntown: Lyon\n---")
    report = await a.sync(folder)
    assert (len(report.pulled), report.notes, (await a.sync(folder)).pulled) == (5, [], {})


async def test_a_note_that_an_earlier_release_refused_is_looked_at_again(a, folder, key):
    (folder / "Depot.md").write_text("---\ntown: Lyon\n---\n")
    refused = {"fingerprint": Disk(folder).fingerprint("Depot.md"), "problem": "there is no text"}
    a.bookmarks[folder].peer[1]["Depot.md"] = refused
    report = await a.sync(folder)
    assert (len(report.pulled), report.notes) == (1, [])
