"""An Obsidian vault is read as its reader sees it."""

import json

import pytest

from memport.adapters.formats.comments import without_comments
from memport.adapters.importers.detection import read_path
from memport.adapters.importers.project.note_dates import day_of
from tests.integration.adapters.importers.test_file_readers import written

NOW = "2026-01-01T00:00:00.000000000Z"
DRAWING = """---
excalidraw-plugin: parsed
tags: [excalidraw]
---
==⚠  Switch to EXCALIDRAW VIEW in the MORE OPTIONS menu of this document. ⚠==

On its back.

%%
# Excalidraw Data
## Text Elements
The [[Queue]]
feeds it ^aB3dE6gH

## Embedded Files
0f3a: [[Pasted.png]]

## Drawing
```compressed-json
DATA
```
%%"""


@pytest.fixture
def read(tmp_path):
    def reading(files, **settings):
        files |= {f".obsidian/{name.replace('_', '-')}.json": json.dumps(one) for name, one in settings.items()}
        return read_path(written(tmp_path, files | {".obsidian/app.json": "{}"}), NOW)

    return reading


def of_kind(reading, kind):
    return [one for one in reading.snapshot.records if one.kind == kind]


def test_a_notes_aliases_name_its_one_entity(read):
    files = {
        "Kubernetes.md": "---\naliases: [k8s, Helm, cluster, /old/page/]\n---\nIt runs pods.",
        "Helm.md": "---\nalias: charts, cluster\n---\nFor [[K8S]], [[kubernetes]] and #k8s.",
        "A.md": "[[k8s]] [[cluster]]",
    }
    reading = read(files)
    entities = {one.name: one for one in of_kind(reading, "entity")}
    aliases = {name: one.aliases for name, one in entities.items()}
    assert aliases == {"Kubernetes": ("k8s",), "Helm": ("charts",), "A": (), "cluster": ()}
    assert [one.entity_id for one in reading.snapshot.mentions].count(entities["Kubernetes"].id) == 3


@pytest.mark.parametrize(
    ("name", "date_format"),
    [
        *(
            (name, "")
            for name in ("2024-03-09", "2024_03_09", "20240309", "2024/03/09", "2024年3月9日", "9 March 2024")
        ),
        ("09.03.2024", "DD.MM.YYYY"),
        ("03-09-24", "MM-DD-YY"),
        ("Saturday, March 9th 2024", "dddd, MMMM Do YYYY"),
        ("2024/03-März/09 Sa", "YYYY/MM-MMMM/DD dd"),
        ("Day 09-03-2024", "YYYY/[Day] DD-MM-YYYY"),
    ],
)
def test_a_daily_notes_name_is_its_day(name, date_format):
    assert day_of(f"Daily/{name}.md", [date_format])[:10] == "2024-03-09"


def test_a_note_is_dated_by_its_name_where_that_is_clear(read):
    dated = {"09.03.2024.md": "---\ncreated: 2024-03-11\n---\nA", "2024-03-09 Standup.md": "B"}
    undated = ["1.10.12.md", "2024-13-45.md", "Due 2099-01-01.md", "03-09-2024.md"]
    reading = read(dated | dict.fromkeys(undated, "C"), daily_notes={"format": "DD.MM.YYYY"})
    days = [one.created_at[:10] for one in of_kind(reading, "memory") if one.created_at != one.updated_at]
    assert days == ["2024-03-09"] * 2
    assert "03-09-2024.md:1: it is dated by its last change, since '03-09-2024' could be day first" in reading.notes[0]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("A %%b%% c<!-- d -->.", "A c."),
        ("A\n\n%%\nb\n\n```\nc\n%%\n\nD\n<!-- e -->\nF", "A\n\nD\nF"),
        ("- A\n\n    %%b%% c", "- A\n\n    c"),
        ("`%%a%%` and\n```mermaid\n%% b\n%% c\n```\n\n    <!-- d -->", None),
        ("Up 5%% and <!-- on", None),
        ("A\n%%\nb", "A\n"),
    ],
)
def test_comments_go_and_code_stays(text, shown):
    assert without_comments(text, "always") == (shown or text)


def test_outside_a_vault_percent_signs_must_be_around_words():
    text = "From 5%% to 9%% of %%NAME%%"
    assert without_comments(f"{text} %%a remark%%", "around words") == text


def test_templates_comments_and_drawings_data_stay_out(read):
    files = {
        "Note.md": f"Seen %%not [[Hidden]] #hidden%%\n![a](data:image/png;base64,{'A' * 200})",
        "Plan.md": DRAWING.replace("DATA", "N4Ig" * 300_000),
        "Blank.excalidraw.md": "%%\n# Drawing\n```json\n{}\n```\n%%",
        "Remark.md": "%%only this%%",
        **dict.fromkeys(["Meta/Vorlagen/A.md", "Meta/Day.md", "Templates/A.md"], "{{date}}"),
    }
    reading = read(files, templates={"folder": "Meta/Vorlagen/"}, daily_notes={"template": "Meta/Day"})
    contents = [one.content for one in of_kind(reading, "memory")]
    assert contents == ["Note\n\nSeen\n![a]()", "Plan\n\nOn its back.\n\nThe [[Queue]]\nfeeds it"]
    assert {one.name for one in of_kind(reading, "entity")} == {"Note", "Plan", "Queue", "excalidraw"}
    assert [note.partition(":")[0] for note in reading.notes[1:]] == [
        "Skipped 3 files (the vault's templates)",
        "Skipped 2 files (no text that a reader sees)",
    ]


def test_a_tag_in_any_script_stays_whole(read):
    tags = ["हिंदी", "தமிழ்", "ที่นี่", "می\u200cروم", "cafe\u0301s", "🌱/seed", "日本語"]
    reading = read({"A.md": " ".join(f"#{tag}" for tag in tags) + "。次 #1984 ## #/"})
    assert [one.name for one in of_kind(reading, "entity")] == ["A", *tags]
