"""What a synced folder publishes, what it takes in, and what it leaves as a person typed it."""

import json
import os
import shutil
import stat
import subprocess

import pytest

from memport import InvalidInput
from tests.support.machines import edit, file_of, files

pytestmark = pytest.mark.anyio

SECRET = "Zr8mWq41tHb6"
TYPED = [
    "# Where parcels go",
    'zip: "02134"   # not a number',
    "answer: 'true'",
    "",
    "tags: [home,  post]",
    "due_at: 2027-01-05",
    "sizes:",
    "    # in cm",
    "    small: 10",
    "entities: ['[[Post Office]]']",
    "importance: 0.80 # high",
    "description: Use when: posting",
]


@pytest.fixture
async def folder(a, tmp_path):
    await a.tools.remember("Pears keep")
    await a.sync(tmp_path / "notes")
    return tmp_path / "notes"


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes")
async def test_a_folder_that_sync_makes_is_its_owners_alone(folder):
    assert {stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.rglob("*"))} == {0o700, 0o600}


async def test_a_stored_secret_is_carried_and_names_no_file(a, b, folder):
    text = f"DB_PASSWORD={SECRET} <private>quince</private>"
    key = await a.tools.planted(content=text)
    await a.tools(
        "relate_entities", from_entity=f"password={SECRET}", to_entity="b", relation_type="r", keep_secrets=True
    )
    await a.sync(folder)
    assert [name for name in files(folder) if SECRET.lower() in name.lower() or "quince" in name] == []
    edit(file_of(folder, key), "importance: 0.5", "importance: 0.7")
    assert (await b.sync(folder)).notes == [] and (await b.record(key)).content == text


async def test_a_file_that_the_last_release_named_for_a_secret_is_renamed(a, b, folder):
    key = await a.tools.planted(content=f"DB_PASSWORD={SECRET}")
    await a.sync(folder)
    file_of(folder, key).rename(folder / "memories" / f"db-password-{SECRET.lower()}-{key[7:13]}.md")
    await b.sync(folder)
    assert file_of(folder, key).name == f"db-password-masked-{key[7:13]}.md"


@pytest.mark.parametrize("hidden", [f"DB_PASSWORD={SECRET}", "<private>quince</private>"])
async def test_a_file_with_a_secret_is_left_alone_and_reported_until_that_is_out(a, folder, hidden):
    (new := folder / "new.md").write_text(f"Plums: {hidden}\n")
    (old,) = folder.glob("memories/*.md")
    edit(old, "Pears keep", f"Pears keep {hidden}")
    before, snapshot = files(folder), await a.snapshot()
    for _ in range(2):
        notes = (await a.sync(folder)).notes
        assert [note.kind for note in notes] == ["problem"] * 2 and "seems to hold" in notes[0].text
        assert (files(folder), await a.snapshot()) == (before, snapshot) and SECRET not in str(notes)
    for path in (new, old):
        edit(path, hidden, "well")
    assert (await a.sync(folder)).notes == []
    assert {one.content for one in await a.live("memory")} == {"Pears keep well", "Plums: well"}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
async def test_what_a_person_typed_in_front_matter_keeps_its_bytes(a, b, folder, line_end):
    (path := folder / "post.md").write_bytes(line_end.join(["---", *TYPED, "---", "Send it here.", ""]).encode())

    def typed_lines():
        return [line for line in path.read_bytes().decode().split(line_end) if line in TYPED and line]

    await a.sync(folder)
    (key,) = [one.id for one in await a.live("memory") if one.content == "Send it here."]
    await b.sync(folder)
    await b.tools("update_memory", memory_id=key, content="Send it there.", memory_type="task")
    for one in (b, a):
        assert (await one.sync(folder)).notes == []
    assert typed_lines() == [line for line in TYPED if line] and "Send it there." in path.read_text()
    assert json.loads((await a.record(key)).attributes)["zip"] == "02134"
    await a.tools("update_memory", memory_id=key, importance=0.3)
    await a.sync(folder)
    assert "importance: 0.3 # high" in path.read_text() and len(typed_lines()) == len(TYPED) - 2
    assert (await b.sync(folder)).pushed == {} and (await b.record(key)).importance == 0.3


async def test_a_text_that_looks_like_a_number_is_written_in_quotes(a, folder):
    key = await a.tools.id("save_entity", name="Depot", attributes={"zip": "02134", "open": "true", "town": "Lyon"})
    await a.sync(folder)
    assert 'zip: "02134"\nopen: "true"\ntown: Lyon\n' in file_of(folder, key).read_text()


@pytest.mark.parametrize("says_whose", [True, False], ids=["of this release", "of 1.1.0"])
async def test_another_library_that_holds_records_joins_only_when_told_to(a, b, folder, says_whose):
    if not says_whose:
        shutil.rmtree(folder / ".memport" / "libraries")
    b.library = b.memport.libraries.open("personal")
    tools = b.tools.in_library("personal")
    await tools.remember("My salary is up")
    before = files(folder), await tools.revision()
    with pytest.raises(InvalidInput, match=r"'personal' holds.*memories: 1.*My salary is up") as refused:
        await b.sync(folder)
    assert ("the library 'main'" in str(refused.value)) == says_whose
    assert (files(folder), await tools.revision()) == before
    await b.sync(folder, join=True)
    await tools.remember("And later")
    assert len((await b.sync(folder)).pushed) == 1


async def test_an_empty_library_of_another_id_and_any_of_the_same_id_join_freely(a, b, folder):
    await b.tools.remember("Of the same library")
    assert len((await b.sync(folder)).pushed) == 1
    b.library = b.memport.libraries.open("copy")
    b.bookmarks.clear()
    assert len((await b.sync(folder)).pulled) == 2


async def test_files_that_another_git_branch_lacks_are_not_taken_for_deleted(a, folder):
    def git(*arguments):
        identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
        subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)

    for arguments in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "a"], ["branch", "older"]):
        git(*arguments)
    key = await a.tools.remember("Only on main")
    await a.sync(folder)
    for arguments in (["add", "."], ["commit", "-m", "b"], ["switch", "older"]):
        git(*arguments)
    with pytest.raises(InvalidInput, match="another git branch"):
        await a.sync(folder)
    git("switch", "main")
    assert (await a.sync(folder)).pulled == {} and not (await a.record(key)).archived
