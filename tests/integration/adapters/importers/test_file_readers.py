"""Other tools' exports, Markdown folders, and untidy files of every kind."""

import json
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest
from attrs import evolve
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from memport.adapters.exporters.bundle import bundle_parts
from memport.adapters.exporters.markdown_files import write_markdown
from memport.adapters.formats.dates import read_date
from memport.adapters.importers.detection import read_path, read_upload
from memport.config.settings import Settings
from memport.domain.model import times
from memport.domain.model.errors import InvalidInput, Misconfigured
from memport.domain.model.skill_keys import keys_of
from memport.domain.model.snapshot import Snapshot
from memport.entrypoints.client.remote import DaemonClient
from memport.ports import Adr, Skill
from memport.ports.progress import no_progress
from tests.support.parts import SAMPLES
from tests.support.strategies import json_values

NOW = times.parse("2026-12-20")
quick = settings(max_examples=150, deadline=None, database=None, suppress_health_check=list(HealthCheck))

FOLDER = {
    "adr/0001-use-redis.md": "# 1. Use Redis\n\nDate: 2025-03-04\n\n"
    "## Status\n\nSuperceded by [3. Outbox](0003-outbox.md)\n\n"
    "## Context\n\nJobs block.\n\n## Decision\n\nUse Redis.\n\n```\n## Consequences\n```\n\n"
    "## Rollout\n\nIn two steps.\n",
    "adr/0003-outbox.md": "---\nstatus: Accepted\ndate: 17 December 2026\ndeciders: platform\n---\n# Outbox\n\n"
    "## Context and Problem Statement\n\nRedis loses jobs.\n\n## Considered Options\n\n* SQS\n\n"
    "## Decision Outcome\n\nA table.\n\n### Consequences\n\n* Polling\n",
    "adr/ADR-7 notes.md": "Cache prices\n===\n**Status:** On hold\n\nJust a thought.\n",
    "adr/README.md": "# Index\n",
    "adr/template.md": "# T\n## Decision\nx\n",
    "skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Use when: shipping\nlicense: MIT\n---\n\n1. Merge\n",
    "skills/deploy/reference.md": "## Decision\nNot an ADR\n",
    "skills/triage/skill.md": "# Triage\n\nSort the alerts.\n",
}


def written(folder, files, encode=str.encode):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(encode(text))
        os.utime(folder / name, (1e9, 1e9))
    return folder


async def import_twice(tools, path):
    counts = await tools("import_library", bundle_path=str(path), dry_run=True)
    reply = await tools.reply("import_library", bundle_path=str(path))
    assert reply.data == counts
    before = await tools.revision()
    for on_conflict in ("skip", "update"):
        assert (await tools("import_library", bundle_path=str(path), on_conflict=on_conflict))["created"] == 0
    assert await tools.revision() == before
    return "\n".join(reply.notes)


@pytest.mark.anyio
async def test_the_reference_servers_graph_is_imported_into_entities_that_we_have(tools):
    await tools.remember("ours", entity_refs=["stripe"])
    notes = await import_twice(tools, SAMPLES / "server-memory.jsonl")
    assert notes == "server-memory.jsonl:9: no line defines the entity 'ledger-service', so it was created"
    stripe = await tools("get_entity", name="Stripe")
    assert (stripe["entity_type"], stripe["related_from"][0]["name"], len(stripe["mentioned_by_memories"])) == (
        "vendor",
        "checkout-service",
        1,
    )
    assert '東京オフィス: Line one\nline "two"' in [
        row["excerpt"] for row in await tools("recall", entity="東京オフィス")
    ]


@pytest.mark.anyio
async def test_a_memory_service_export_keeps_dates_tags_metadata_and_supersession(tools):
    assert "mcp-memory-service.json:17: read the type 'note' as fact" in await import_twice(
        tools, SAMPLES / "mcp-memory-service.json"
    )
    record = await tools("get_record", id=(await tools.found("Tomás"))[0])
    assert (record["created_at"], record["attributes"]["metadata"]["ticket"]) == (
        "2026-12-25T05:00:29.582736Z",
        "PAY-1187",
    )
    (current,) = await tools("recall", entity="infra", kinds=["memory"])
    assert (await tools("get_record", id=current["id"]))["supersedes"][0]["content"] == "We use Postgres 15."


@pytest.mark.anyio
async def test_a_folder_of_adrs_and_skills_drops_no_text_and_reports_its_guesses(tools, tmp_path):
    notes = await import_twice(tools, written(tmp_path / "docs", FOLDER))
    first, outbox, thought = [await tools("get_adr", number=number) for number in (1, 3, 7)]
    assert (first["title"], first["status"], first["decided_at"][:10]) == ("Use Redis", "superseded", "2025-03-04")
    assert first["decision"] == "Use Redis.\n\n```\n## Consequences\n```\n\n## Rollout\n\nIn two steps."
    assert [outbox[key] for key in ("status", "decision", "consequences", "alternatives")] == [
        "accepted",
        "A table.",
        "* Polling",
        "* SQS",
    ]
    assert (outbox["supersedes"]["id"], outbox["decided_at"][:10]) == (first["id"], "2026-12-17")
    assert (await tools("get_record", id=outbox["id"]))["attributes"] == {"deciders": "platform"}
    assert (thought["title"], thought["context"], thought["status"]) == ("Cache prices", "Just a thought.", "proposed")
    assert [(await tools("get_skill", name=name))["description"] for name in ("deploy", "triage")] == [
        "Use when: shipping",
        "Sort the alerts.",
    ]
    for expected in (
        "adr/0001-use-redis.md:21: kept the section 'Rollout' under decision",
        "adr/ADR-7 notes.md:3: it has no status that we know",
        "adr/README.md:1: skipped",
        "adr/template.md:1: skipped",
        "SKILL.md): skills/deploy/reference.md",
        "skills/triage/skill.md:1: it has no name, so 'triage' stands in",
    ):
        assert expected in notes

    (tmp_path / "docs/adr/0003-outbox.md").write_text(FOLDER["adr/0003-outbox.md"].replace("A table", "Two tables"))
    await tools("import_library", bundle_path=str(tmp_path / "docs"), on_conflict="update")
    assert ((await tools("get_adr", number=3))["decision"], len(await tools("list_adrs"))) == ("Two tables.", 3)


FIELDS = 'name: "deploy"\ndescription: >-\n  Ship\n  it\ntags: [a, b]\n'


@pytest.mark.parametrize(
    ("top", "kept", "note"),
    [
        (f"---\ntitle: SKILL\nname:\n---\n\n---\n{FIELDS}---", {"title": "SKILL"}, "SKILL.md:6: read another block"),
        (f"---\n{FIELDS}---\n---\nname: old\n---", {"name (line 9)": "old"}, "SKILL.md:9: 'name' is given again"),
        (f"---\n{FIELDS}hint: [file] [line]\n---", {"hint": "[file] [line]"}, "SKILL.md:7: 'hint' is not YAML"),
        (f"---\n{FIELDS}ask first\n---", {"unread": "ask first"}, "SKILL.md:7: 'ask first' is not a field"),
        (f"---\nask first\n{FIELDS}---", {"unread": "ask first"}, "SKILL.md:2: 'ask first' is not a field"),
        (f"---\nhint: 'open\n{FIELDS}---", {"hint": "'open"}, "SKILL.md:2: 'hint' is not YAML"),
        (f"---\n{FIELDS}a: &a [x]\nb: *a\n---", {"a": ["x"], "b": "*a"}, "SKILL.md:8: 'b' is not YAML"),
        (f"---\n{FIELDS}source: {{a: b}}\n---", {"source": {"a": "b"}}, "SKILL.md:7: source must be text"),
        (f"---\n{FIELDS}", {}, "SKILL.md:1: its front matter has no closing ---"),
    ],
)
def test_a_flaw_in_front_matter_is_noted_and_spoils_no_other_field(top, kept, note, tmp_path):
    reading = read_path(written(tmp_path, {"SKILL.md": f"{top}\n\nMerge.\n"}), NOW)
    (skill,) = reading.snapshot.records
    assert (skill.name, skill.description, skill.tags, skill.content) == ("deploy", "Ship it", ("a", "b"), "Merge.")
    assert keys_of(skill) == kept
    assert note in "\n".join(reading.notes)


@pytest.mark.anyio
async def test_the_client_adds_what_it_left_out_of_a_folder_to_the_daemons_counts(tmp_path):
    result = {"created": 4, "updated": 0, "skipped": 1, "conflicts": 1, "notes": []}
    daemon = httpx2.MockTransport(lambda _: httpx2.Response(200, json={"result": result}))
    async with httpx2.AsyncClient(transport=daemon, base_url="http://localhost") as http:
        report = await DaemonClient(http, no_progress).import_file(written(tmp_path, FOLDER), None)
    assert (report.counts.created, report.counts.skipped) == (4, 1 + 3)


UNTIDY = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be, unmarked": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines around": lambda text: f"\n\n{text}\n \n".encode(),
    "letter case": lambda text: re.sub(
        r'"(type|name|content|entityType|ref|status)":|(?<=:) ?"(fact|active|entity)"|'
        r"## (Status|Context)|^(Date|status):",
        lambda found: found[0].upper(),
        text,
        flags=re.MULTILINE,
    ).encode(),
}


@pytest.mark.parametrize("untidy", UNTIDY)
def test_an_untidy_file_reads_as_a_clean_one(untidy, tmp_path):
    files = {
        name: (SAMPLES / name).read_text("utf-8")
        for name in ("team.memport.json", "server-memory.jsonl", "mcp-memory-service.json")
    }
    files |= {f"docs/{name}": text for name, text in FOLDER.items()} | {
        "env": "MEM_PORT_PORT=9\nexport mem_port_db_prefix = 'é'\n"
    }
    clean, other = written(tmp_path / "clean", files), written(tmp_path / "other", files, UNTIDY[untidy])
    for name in ("team.memport.json", "server-memory.jsonl", "mcp-memory-service.json", "docs"):
        contents = [
            [evolve(one, id="") for one in read_path(folder / name, NOW).snapshot.records] for folder in (clean, other)
        ]
        assert contents[0] == contents[1]
        if name != "docs":
            uploaded = read_upload((other / name).read_bytes(), name, NOW).snapshot.records
            assert [evolve(one, id="") for one in uploaded] == contents[0]
    read = Settings.load({"MEM_PORT_ENV_FILE": str(other / "env")})
    assert (read.port, read.db_prefix) == (9, "é")


@pytest.mark.parametrize(
    "spelling",
    [
        "2026/12/14 13:00",
        "14.12.2026 13:00",
        "12/14/2026 1:00 PM",
        "14 Dec 2026 13:00",
        "December 14th, 2026 13:00",
        "Mon, 14 Dec 2026 14:00:00 +0100",
        1797253200,
        "1797253200000",
    ],
)
def test_other_spellings_of_a_date_are_read(spelling):
    assert times.display(read_date(spelling)) == "2026-12-14T13:00:00.000Z"


@pytest.mark.parametrize(
    ("spelling", "day"),
    [
        ("14 de março de 2026", "03-14"),
        ("14 de setiembre del 2026", "09-14"),
        ("1er août 2026", "08-01"),
        ("14. Jänner 2026", "01-14"),
        ("14. Mrz 2026", "03-14"),
        ("14 giugno 2026", "06-14"),
        ("14 mrt. 2026", "03-14"),
        ("14 października 2026", "10-14"),
        ("14 мая 2026", "05-14"),
        ("14 augusti 2026", "08-14"),
    ],
)
def test_months_are_read_in_ten_languages(spelling, day):
    assert read_date(spelling)[:10] == f"2026-{day}"


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        (
            "0001-a.md",
            b"# A\n\nDate: 01/02/2024\n## Decision\nx",
            "0001-a.md:3: the date '01/02/2024' could be day first",
        ),
        ("0001-a.md", b"# A\n\ncaf\xe9", "0001-a.md:3: this is neither UTF-8 nor UTF-16"),
        ("0001-a.md", "# A\n\ncafé".encode("utf-16")[:-1], "0001-a.md:3: this is neither UTF-8 nor UTF-16"),
        ("SKILL.md", b"", "holds no SKILL.md"),
        ("notes.md", b"", "holds no note"),
        ("a.jsonl", b'{"type":"entity","name":"a"}\n{"type":"entity"}', "a.jsonl:2: name is required"),
        ("a.json", b'{"formatVersion": 1,\n"memories": [', "a.json:2: this is not a whole JSON object"),
        ("a.jsonl", b'{"type":"user"}\n{"type":"reply"}', "a.jsonl has no line of type entity or relation"),
        ("a.json", b"", "not a whole JSON object"),
    ],
)
def test_what_is_ambiguous_or_broken_is_named_by_file_and_line(name, data, message, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InvalidInput, match=re.escape(message)):
        read_path(tmp_path / name, NOW)


@pytest.mark.parametrize("name", ["team.memport.json", "mcp-memory-service.json", "server-memory.jsonl"])
def test_json_in_another_encoding_is_refused_for_that(name):
    in_latin_1 = re.sub(b"Postgres|Stripe", "café".encode("latin-1"), (SAMPLES / name).read_bytes())
    with pytest.raises(InvalidInput, match=r"(?i)utf-8"):
        read_upload(in_latin_1, name, NOW)


def places(value):
    for key, item in (
        value.items() if isinstance(value, dict) else enumerate(value[:3]) if isinstance(value, list) else ()
    ):
        yield value, key
        yield from places(item)


@pytest.mark.parametrize("name", ["team.memport.json", "mcp-memory-service.json", "server-memory.jsonl"])
def test_no_damaged_json_crashes_a_reader_or_yields_what_cannot_be_exported(name):
    text = (SAMPLES / name).read_text("utf-8")

    @seed(3)
    @quick
    @given(st.data(), json_values)
    def read(data, value):
        documents = [json.loads(part) for part in (text.splitlines() if name.endswith("l") else [text])]
        container, key = data.draw(st.sampled_from([place for document in documents for place in places(document)]))
        container[key] = value
        with suppress(InvalidInput):
            snapshot = read_upload("\n".join(map(json.dumps, documents)).encode(), name, NOW).snapshot
            assert len(read_upload(b"".join(bundle_parts(snapshot)), name, NOW).snapshot.records) == len(
                snapshot.records
            )

    read()


PIECES = [
    "---\n",
    "# ",
    "## Decision\n",
    "## Status\n",
    "```\n",
    "status: ",
    "tags: [",
    "date: ",
    "attributes: ",
    "supersedes: ",
    "a: &a [*a]\n",
    'name: "\\ud800"\n',
    "Supersedes 1\n",
    "\n",
    "\r",
    " ",
    "MEM_PORT_PORT=",
    "'",
]
awkward_text = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=12).map("".join)


@seed(4)
@quick
@given(
    awkward_text,
    st.sampled_from(["0001-a.md", "SKILL.md", "env"]),
    st.sampled_from(["{}", "---\n{}\n---\n## Decision\nx"]),
)
def test_no_text_crashes_the_markdown_or_settings_readers(text, name, frame):
    with tempfile.TemporaryDirectory() as folder, suppress(InvalidInput, Misconfigured):
        path = written(Path(folder), {name: frame.replace("{}", text)}) / name
        if name == "env":
            assert 0 <= Settings.load({"MEM_PORT_ENV_FILE": str(path)}).port <= 65535
        else:
            assert json.loads(b"".join(bundle_parts(read_path(path, NOW).snapshot)))["formatVersion"] == 1


@seed(5)
@quick
@given(st.lists(awkward_text.filter(str.strip), min_size=4, max_size=4))
def test_a_markdown_export_imports_again_whatever_its_text(texts):
    common = {"created_at": NOW, "updated_at": NOW, "tags": (texts[3], "a, b"), "attributes": '{"n":1}'}
    adr = Adr(
        id="a",
        number=4,
        title=texts[0],
        context=texts[1],
        decision=texts[2],
        alternatives=texts[3],
        decided_at=NOW,
        **common,
    )
    skill = Skill(id="s", name=texts[0], description=texts[1], content=texts[2], **common)
    with tempfile.TemporaryDirectory() as folder:
        write_markdown(Snapshot("", NOW, [skill, adr]), Path(folder))
        read = read_path(Path(folder), NOW).snapshot.records
    assert [evolve(one, id=one.kind[0], updated_at=NOW) for one in read] == [skill, adr]
