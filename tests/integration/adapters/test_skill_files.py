"""A skill goes out as it came in."""

import json
import shutil

import pytest
import yaml
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from memport import InvalidInput
from memport.adapters.exporters.markdown_files import write_markdown
from memport.adapters.exporters.skill_file import skill_file
from memport.adapters.formats.yaml_templates import filled, template_of
from memport.domain.model import attributes, provenance, skill_keys
from memport.ports import Skill
from tests.support.commands import send
from tests.support.imports import SHOP, Importing, remote
from tests.support.machines import edit, file_of
from tests.support.parts import SAMPLES
from tests.support.skill_files import BODY, FRONT_MATTERS, LIMITED, keys_in, skill_text, without_notes, write_skill

pytestmark = pytest.mark.anyio
every_shape = pytest.mark.parametrize("front_matter", FRONT_MATTERS.values(), ids=FRONT_MATTERS)
NAMED = "name: deploy\ndescription: Ship it"
DESCRIBED = {"subject": "releases --- all", "cues": ("how do I ship",), "applies_to": ("command:make ship",)}


async def stored(machine):
    (skill,) = await machine.live("skill")
    return skill


async def downloaded(machine):
    skill = await stored(machine)
    return skill_file(skill, await machine.mentions(skill.id))


async def goes_out(machine):
    return without_notes(await downloaded(machine))


async def imported(machine, tmp_path, front_matter=LIMITED):
    await Importing(machine.tools)(write_skill(tmp_path / "in", front_matter))
    return (await stored(machine)).id


async def edited(machine, **texts):
    return await send(machine.memport, "edit_record", id=(await stored(machine)).id, texts=texts)


def repository(folder):
    for name, text in remote(SHOP).items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(text)
    return folder


@every_shape
@pytest.mark.parametrize("way_in", ["file", "skills", "repository"])
async def test_it_is_downloaded_and_exported_as_it_was_typed(a, b, tmp_path, front_matter, way_in):
    root = repository(tmp_path / "shop")
    path = write_skill(root / ".claude/skills", front_matter)
    await Importing(a.tools)({"file": path, "skills": path.parents[1], "repository": root}[way_in])
    assert await goes_out(a) == skill_text(front_matter)
    write_markdown(await a.snapshot(), tmp_path / "out")
    assert without_notes((tmp_path / "out/skills/deploy/SKILL.md").read_text("utf-8")) == skill_text(front_matter)
    await Importing(b.tools)(tmp_path / "out")
    first, second = provenance.stamped(await stored(a), None), await stored(b)
    assert evolve(second, id=first.id, created_at=first.created_at, updated_at=first.updated_at) == first


@every_shape
@pytest.mark.parametrize("way", ["bundle", "daemon", "folder"])
async def test_another_machine_gets_it_as_it_was_typed(a, b, tmp_path, front_matter, way):
    await imported(a, tmp_path, front_matter)
    if way == "bundle":
        await b.tools("import_library", bundle=await a.tools.bundle())
    elif way == "daemon":
        await a.sync(b)
    else:
        assert [(await one.sync(tmp_path / "synced")).notes for one in (a, b)] == [[], []]
        assert (await a.sync(tmp_path / "synced")).pulled == {}
    assert await goes_out(b) == skill_text(front_matter)
    assert await b.versions((await stored(b)).id) == []


@every_shape
async def test_a_file_that_is_put_in_a_synced_folder_keeps_its_keys(a, b, tmp_path, front_matter):
    await a.tools.remember("Deploys run on Friday.")
    await a.sync(folder := tmp_path / "synced")
    write_skill(folder / "skills", front_matter)
    assert [(await one.sync(folder)).notes for one in (a, b, a)] == [[], [], []]
    assert await goes_out(a) == await goes_out(b) == skill_text(front_matter)
    assert ((skill := await stored(b)).project, await b.versions(skill.id)) == (None, [])


@pytest.mark.parametrize("shape", ["limited", "types", "nested"])
async def test_a_synced_file_shows_the_keys_in_their_order_with_their_types(a, tmp_path, shape):
    key = await imported(a, tmp_path, FRONT_MATTERS[shape])
    await a.sync(tmp_path / "synced")
    typed = keys_in(skill_text(FRONT_MATTERS[shape]))
    typed["description"] = typed["description"].strip()
    shown = keys_in(file_of(tmp_path / "synced", key).read_text("utf-8"))
    assert list(shown.items())[1 : len(typed) + 1] == list(typed.items()) and "attributes" not in shown


async def test_edits_of_different_keys_by_hand_and_in_the_library_both_stand(a, b, tmp_path):
    key, folder = await imported(a, tmp_path), tmp_path / "synced"
    await a.sync(folder)
    await b.sync(folder)
    edit(file_of(folder, key), "license: Apache-2.0", 'license: MIT\nanswer: "true"\nversion: 1.10')
    await a.sync(folder)
    await edited(b, front_matter=(await b.tools("get_skill", id=key))["front_matter"].replace("Read, ", ""))
    for one in (b, a):
        await one.sync(folder)
    expected = LIMITED.replace("Read, ", "").replace("Apache-2.0", 'MIT\nanswer: "true"\nversion: 1.10')
    assert await goes_out(a) == await goes_out(b) == skill_text(expected)
    await edited(b, front_matter='answer: true # sure\nversion: "1.10"')
    for one in (b, a):
        await one.sync(folder)
    assert await goes_out(a) == skill_text(f'{NAMED}\nanswer: true # sure\nversion: "1.10"')
    assert "answer: true # sure\n" in file_of(folder, key).read_text()


async def test_a_line_that_is_no_yaml_gets_quotes_and_keeps_its_words(a, tmp_path):
    typed = {"description": "Use when: shipping", "argument-hint": "[file] [flag]", "globs": "*.ts"}
    await imported(a, tmp_path, "name: deploy\n" + "\n".join(f"{key}: {one}" for key, one in typed.items()))
    assert keys_in(await downloaded(a)) == {"name": "deploy", **typed}


async def test_several_lines_that_are_no_yaml_go_out_as_they_are(a, tmp_path):
    await imported(a, tmp_path, typed := f"{NAMED}\nmetadata:\n  note: see: this\n  always: true\nlicense: MIT")
    assert await goes_out(a) == skill_text(typed)


async def test_a_comment_after_a_line_that_is_no_yaml_is_no_part_of_its_value(a, tmp_path):
    await imported(a, tmp_path, f"{NAMED}\nhint: [a] [b]\n# Why.\nlicense: MIT")
    assert await goes_out(a) == skill_text(f'{NAMED}\nhint: "[a] [b]"\n# Why.\nlicense: MIT')


async def test_a_key_that_is_given_twice_goes_out_once(a, tmp_path):
    await imported(a, tmp_path, f"{NAMED}\nversion: 1.10\nversion: 2")
    assert await goes_out(a) == skill_text(f"{NAMED}\nversion: 1.10")


@every_shape
async def test_the_keys_outlast_a_save_an_edit_a_restored_version_and_a_move(a, tmp_path, front_matter):
    key = await imported(a, tmp_path, front_matter)
    description = (await stored(a)).description
    await a.tools("save_skill", name="deploy", description=description, content="Saved", front_matter="")
    assert await goes_out(a) == skill_text(front_matter, "Saved")
    shown = (await a.tools("get_skill", id=key))["front_matter"]
    await edited(a, content="Edited", subject="shipping", front_matter=shown)
    assert await goes_out(a) == skill_text(front_matter, "Edited")
    version = (await edited(a, front_matter="")).version_id
    assert keys_in(await downloaded(a)).keys() <= set(skill_keys.FIELDS)
    await a.tools("restore", id=version)
    await a.move(SHOP, key)
    assert await goes_out(a) == skill_text(front_matter, "Edited")


async def test_a_changed_field_shows_in_its_key_and_leaves_its_old_words_nowhere(a, tmp_path):
    await imported(a, tmp_path, "name: deploy\ndescription: |\n  Former\ntags: former, words\nsource: former")
    await edited(a, name="true", description="One\n---\nallowed-tools: Bash", tags="x\ny", source="mine")
    expected = {"name": "true", "description": "One\n---\nallowed-tools: Bash\n", "tags": "x, y", "source": "mine"}
    assert keys_in(await downloaded(a)) == expected and "ormer" not in (await stored(a)).attributes


@pytest.mark.parametrize("way_in", ["skills", "repository"])
async def test_an_import_follows_a_file_that_changed_or_lost_a_key(a, tmp_path, way_in):
    root = repository(tmp_path / "shop")
    source = root if way_in == "repository" else root / ".claude/skills"
    for typed in (LIMITED, LIMITED.replace("true", '"true"'), LIMITED.replace("\nlicense: Apache-2.0", ""), NAMED):
        write_skill(root / ".claude/skills", typed)
        await Importing(a.tools)(source, on_conflict="update")
        assert await goes_out(a) == skill_text(typed)


@pytest.mark.parametrize("way_in", ["import", "sync"])
@pytest.mark.parametrize("front_matter", [None, LIMITED, f"{LIMITED}\nmetadata: {{a: b}}"])
async def test_what_the_library_adds_comes_back_and_is_no_key(a, b, tmp_path, front_matter, way_in):
    if front_matter:
        await imported(a, tmp_path, front_matter)
    texts = {"name": "deploy", "description": "Ship it", "content": BODY}
    await a.tools("save_skill", **texts, **DESCRIBED, tags=["ops"], source="codex", entity_refs=["api"])
    text = await downloaded(a)
    assert without_notes(text) == skill_text(front_matter or NAMED) and text.count("---") == 3
    await b.tools.remember("Deploys run on Friday.")
    await b.sync(folder := tmp_path / "out")
    (path := write_skill(folder / "skills", "")).write_text(text, "utf-8")
    await (b.sync(folder) if way_in == "sync" else Importing(b.tools)(path))
    assert await downloaded(b) == text
    assert {name: getattr(await stored(b), name) for name in DESCRIBED} == DESCRIBED


async def test_triggers_that_were_changed_come_back_and_the_paths_still_count(a, b, tmp_path):
    await imported(a, tmp_path, f"{NAMED}\npaths: [a/**, b/**]")
    assert "# memport." not in await downloaded(a)
    await edited(a, applies_to="path:a/**\ncommand:make")
    (tmp_path / "SKILL.md").write_text((await downloaded(a)).replace("[a/**,", "[a/**, c/**,"))
    await Importing(b.tools)(tmp_path / "SKILL.md")
    assert (await stored(b)).applies_to == ("path:a/**", "path:c/**", "command:make")


@pytest.mark.parametrize("content", ["---\nmodel: opus\n---\nGo", "-\xa0one", "\n  Go\r\nnow \n"])
async def test_an_export_has_the_steps_in_its_body_and_gives_them_back_exactly(a, b, tmp_path, content):
    await a.tools("save_skill", name="deploy", description="Ship it", content=content)
    write_markdown(await a.snapshot(), tmp_path / "out")
    await Importing(b.tools)(tmp_path / "out")
    assert ((await stored(b)).content, (await stored(b)).attributes) == (content, attributes.NONE)
    path = tmp_path / "out/skills/deploy/SKILL.md"
    path.write_text(path.read_text("utf-8") + "More\n", "utf-8")
    await Importing(b.tools)(tmp_path / "out", on_conflict="update")
    assert (await stored(b)).content.endswith("\nMore")


@pytest.mark.parametrize("way_in", ["import", "edit", "save"])
async def test_a_secret_is_masked_and_the_rest_stays_yaml(a, tmp_path, way_in):
    secret = "Zr8mWq41tHb6"
    keys = f"api_key: {secret}\n# DB_PASSWORD={secret}\nenv: [A, {secret}]\nlimit: true\nnote: a<private>b</private>"
    await imported(a, tmp_path, f"{NAMED}\n{keys}" if way_in == "import" else NAMED)
    if way_in == "edit":
        await edited(a, front_matter=keys)
    elif way_in == "save":
        await a.tools("save_skill", name="deploy", description="Ship it", content="Go", front_matter=keys)
    assert secret not in json.dumps(await a.tools.bundle())
    expected = {"api_key": "[masked]", "env": ["A", "[masked]"], "limit": True, "note": "a"}
    assert keys_in(await downloaded(a)) == yaml.safe_load(NAMED) | expected


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ("just words", "must be YAML"),
        ("a: 1\n---\nb: 2", "must be YAML"),
        ("- a", "must be YAML"),
        ("a: 1\nstray", "must be YAML"),
        ("a: 1\na: 2", "gives 'a' twice"),
        ("hooks:\n    a: 1\n  b: 2", "not YAML under 'hooks'"),
        ("name: other", "must leave out name"),
        ("a: " + "x" * 100_000, "over the limit"),
    ],
    ids=lambda text: text[:20],
)
async def test_bad_front_matter_is_refused_by_name(a, tmp_path, typed, problem):
    await imported(a, tmp_path)
    refusal = await a.tools.refusal("save_skill", name="deploy", description="d", content="c", front_matter=typed)
    assert "front_matter" in refusal and problem in refusal
    with pytest.raises(InvalidInput, match=problem):
        await edited(a, front_matter=typed)


async def test_a_core_connection_and_a_research_tool_are_told_the_keys_once(a, tmp_path):
    key = await imported(a, tmp_path)
    for tool, listed in (("get_record", "core"), ("fetch", "all")):
        reply = await a.tools.harness.call(tool, {"id": key}, tools=listed)
        assert json.dumps(reply.data).count("allowed-tools") == 1, reply.text


async def test_a_copilot_gives_reads_and_removes_keys(a):
    texts, keys = {"name": "deploy", "description": "Ship it", "content": BODY}, LIMITED.removeprefix(f"{NAMED}\n")
    key = await a.tools.id("save_skill", **texts, front_matter=keys)
    await a.tools("save_skill", **texts, front_matter=keys)
    assert (await goes_out(a), await a.versions(key)) == (skill_text(LIMITED), [])
    record = await a.tools("get_record", id=key)
    assert record["front_matter"] == (await a.tools("get_skill", name="deploy"))["front_matter"] == keys
    assert list(record["attributes"]) == ["allowed-tools", "disable-model-invocation", "license"]
    await a.tools("save_skill", **texts, front_matter="{}")
    assert (await stored(a)).attributes == attributes.NONE


@pytest.mark.parametrize("template", ["license: _\nhooks: {a: _}", "license: _\n---\nx", "[", "license: __\nhooks: x"])
async def test_a_layout_from_a_bundle_adds_no_key(a, template):
    layout = [["license", template], ["", "hooks: x"], ["", "# a\u2028hooks: x"], 7, ["gone", "gone: _"]]
    own = attributes.encode({"license": "MIT", skill_keys.LAYOUT: layout})
    await a.tools.planted(Skill, name="deploy", description="Ship it", content=BODY, attributes=own)
    assert await downloaded(a) == skill_text(f"{NAMED}\nlicense: MIT")


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.sampled_from(["k: a", "k: 'a'", 'k: "a"', "k: |-\n  a", "k: >-\n  a", "k: [a]", "k:\n- a # c"]),
    st.text(" \n\t-:#[]{},'\"\\|>*&_aé\x85\u2028\r\0", max_size=8),
)
def test_any_text_put_in_a_template_reads_as_that_text(typed, text):
    before = yaml.safe_load(typed)["k"]
    value = [text] if isinstance(before, list) else text
    assert yaml.safe_load(filled(template_of(typed, "k", before), "k", value)) == {"k": value}


OF_1_1_0 = f"""{NAMED}
tags:
  - ops
source: community
disable-model-invocation: true
argument-hint: "[file] [flag]"
zip: "02134"
paths: src/**
metadata:
  version: "1.10"
  retries: 3"""


async def as_stored_by_1_1_0(machine):
    """A stand-in for its import: the same attributes, with no layout."""
    skill = await stored(machine)
    before = evolve(skill_keys.as_read_before(skill), applies_to=())
    if known := provenance.of(skill):
        before = provenance.stamped(before, evolve(known, said=provenance.said_digest(before)))

    async def work(uow):
        uow.batch.put(before)

    await machine.library.write(work)


async def test_a_skill_that_1_1_0_imported_has_its_keys(a, tmp_path):
    await imported(a, tmp_path, OF_1_1_0)
    await as_stored_by_1_1_0(a)
    assert await downloaded(a) == skill_text(OF_1_1_0)
    await a.tools("save_skill", name="deploy", description="Ship it", content="Saved")
    assert await goes_out(a) == skill_text(OF_1_1_0, "Saved")


@pytest.mark.parametrize("way_in", ["skills", "repository"])
async def test_importing_it_again_brings_its_layout_and_undoes_no_edit(a, tmp_path, way_in):
    root, typed = repository(tmp_path / "shop"), FRONT_MATTERS["types"] + "\ncreated: 2025-01-02"
    source = root if way_in == "repository" else root / ".claude/skills"
    write_skill(root / ".claude/skills", typed)
    await Importing(a.tools)(source)
    await as_stored_by_1_1_0(a)
    body = "Edited" if way_in == "repository" else BODY
    await edited(a, content=body)
    assert (await Importing(a.tools)(source))["updated"] == 0
    assert await goes_out(a) == skill_text(typed, body)


async def test_a_file_that_1_1_0_synced_is_no_edit_and_is_unfolded_at_its_next_change(a, tmp_path):
    await a.tools.remember("Deploys run on Friday.")
    await a.sync(folder := tmp_path / "synced")
    path = shutil.copy(SAMPLES / "skill-synced-by-1.1.0.md", folder / "skills/deploy.md")
    await a.sync(folder)
    keys = f'{NAMED}\ndisable-model-invocation: true\nzip: "02134"\nmetadata:\n  retries: 3'
    assert await downloaded(a) == skill_text(keys, "Go")
    assert not (await a.entries())[(await stored(a)).id].lineage.by_hand
    await edited(a, content="Edited")
    await a.sync(folder)
    shown = keys_in(path.read_text())
    assert shown.items() >= yaml.safe_load(keys).items() and "attributes" not in shown


async def test_an_export_of_1_1_0_imports_with_its_keys_unfolded(a, tmp_path):
    own = json.dumps({"license": "MIT", "user-invocable": "false"})
    await imported(a, tmp_path, f"{NAMED}\nsource: import\ncreated: '2026-12-20T09:30:00.000Z'\nattributes: '{own}'")
    assert await downloaded(a) == skill_text(f"{NAMED}\nlicense: MIT\nuser-invocable: false")


async def test_triggers_follow_the_paths_that_are_saved_or_edited(tools):
    fields = {"name": "deploy", "description": "d", "content": "c"}
    skill = await tools.id("save_skill", **fields, front_matter="paths: db/**", applies_to=["command:make ship"])
    assert (await tools("get_record", id=skill))["applies_to"] == ["path:db/**", "command:make ship"]
    await send(tools.harness.memport, "edit_record", id=skill, texts={"front_matter": "paths: api/**"})
    assert (await tools("get_record", id=skill))["applies_to"] == ["path:api/**", "command:make ship"]
    await tools("save_skill", **fields, front_matter="license: MIT")
    assert (await tools("get_record", id=skill))["applies_to"] == ["command:make ship"]


async def test_a_list_that_is_left_open_is_refused(tools):
    fields = {"name": "deploy", "description": "d", "content": "c"}
    await tools("save_skill", **fields, front_matter='argument-hint: [file] [flag]\nnote: "["')
    assert "never closed" in await tools.refusal("save_skill", **fields, front_matter="allowed-tools: [Read")
