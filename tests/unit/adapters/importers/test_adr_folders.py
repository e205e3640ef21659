"""ADR folders as teams write them: statuses, links, languages, dates, and files that only look like ADRs."""

import json

import pytest

from memport.adapters.importers.detection import read_path
from memport.domain.model.errors import InvalidInput
from tests.integration.adapters.importers.test_file_readers import NOW, written

BODY = "## Context\n\nJobs block.\n\n## Decision\n\nUse a queue.\n"


def adr(status="Accepted", title="Queue", head=""):
    return f"# {title}\n\n{head}\n\n## Status\n\n{status}\n\n{BODY}"


class Folder:
    def __init__(self, path, files):
        self.reading = read_path(written(path, files), NOW)
        self.adrs = {one.number: one for one in self.reading.snapshot.records if one.kind == "adr"}
        self.notes = "\n".join(self.reading.notes)
        self.superseded = {number for number, one in self.adrs.items() if one.status == "superseded"}

    def predecessor(self, number):
        return next((one.number for one in self.adrs.values() if one.id == self.adrs[number].supersedes), None)


@pytest.fixture
def read(tmp_path_factory):
    return lambda files: Folder(tmp_path_factory.mktemp("tree"), files)


@pytest.fixture
def beside_three(read):
    """Reads the text as ADR 9, in a folder with the accepted ADRs 1 to 3."""
    others = {f"000{number}-{name}.md": adr(title=f"Use {name}") for number, name in enumerate(("a", "cron", "c"), 1)}
    return lambda text: read(others | {"0009-queue.md": text})


STATUSES = {
    "proposed": [
        "Proposed (not yet accepted)",
        "Not yet accepted",
        "To be approved by the board",
        "Draft - will be accepted once the spike ends",
        "Proposed (accepted if the benchmark holds)",
        "Proposed. The earlier draft was rejected.",
        "- [x] Proposed\n- [ ] Accepted\n- [ ] Superseded",
        "<!-- proposed, accepted or superseded -->\nProposed",
        "Proposto (ainda não aceito)",
        "Noch nicht akzeptiert",
        "Не принято",
        "Proposed | Accepted | Deprecated",
    ],
    "accepted": [
        "Accepted. Option B was rejected.",
        "Accepted. Rejected options are below.",
        "Accepted (not deprecated, never superseded)",
        "Accepted, pending rollout",
        "Accepted. Rejected by one reviewer.",
        "Rejected, then accepted",
        "Accepted (was rejected in 2019)",
        "Accepted; the old client is deprecated",
        "Accepted (replaced the nightly export)",
        "Accepted, see [why Redis was rejected](https://example.com/x)",
        "✅ **Accepted**",
        ":white_check_mark: accepted",
        "~~Proposed~~ Accepted",
        "<del>Rejected</del> Accepted",
        "Rejected → Accepted",
        "Proposed | **Accepted** | Deprecated",
        "Proposed on 2024-01-02, accepted on 2024-02-03",
        "* 2024-03-01 Accepted\n* 2024-02-01 Rejected\n* 2024-01-01 Proposed",
        "| Date | Status |\n|---|---|\n| 2024-01-01 | Rejected |\n| 2024-05-01 | Accepted |",
        "1. Proposed\n2. Accepted",
        "Accepted\n\nSuperseded by: N/A",
        "Accepted\n\n**Superseded by:** —",
        "Accepted\n\nSuperseded by:",
        "Accepted\n\nDeprecated: no",
        "The board approved it in May.",
        "![status](https://img.shields.io/badge/status-accepted-green)",
        "Akzeptiert (ersetzt die 2 Cronjobs)",
    ],
    "deprecated": [
        "~~Accepted~~ Deprecated",
        "Accepted\n\nDeprecated since 2025-01-01",
        "Accepted 2020-01-01, deprecated 2022-01-01",
        "Rejected (was proposed by the data team)",
        "No longer accepted",
        "Accepted (2020), Deprecated (2022)",
        "Deprecated\n---",
        "Abgelehnt",
    ],
    "superseded": ["Superseded", "Ersetzt", "Remplacée", "Accepted, later superseded", "Replaced by a managed service"],
}


@pytest.mark.parametrize("status", STATUSES)
def test_a_status_is_what_its_text_ends_up_saying(status, read):
    folder = read({f"{number:04}-x.md": adr(text) for number, text in enumerate(STATUSES[status], 1)})
    got = {text: folder.adrs[number].status for number, text in enumerate(STATUSES[status], 1)}
    assert got == dict.fromkeys(STATUSES[status], status)
    assert not any(one.supersedes for one in folder.adrs.values())


def front(fields):
    return f"---\nstatus: accepted\n{fields}\n---\n# Queue\n\n{BODY}"


@pytest.mark.parametrize(
    ("text", "superseded"),
    [
        (adr("Accepted (replaces the 2 cron jobs)"), set()),
        (adr("Accepted. Replaces 2 scripts, see ADR-0003"), set()),
        (adr("Accepted. Does not supersede ADR-0002"), set()),
        (adr("Accepted. Partially supersedes ADR-0002"), set()),
        (adr("Accepted. Supersedes ADR-0002 (in part)"), set()),
        (adr("Accepted. Replaces ADR-0002's retry rule"), set()),
        (adr("Accepted. May be superseded by ADR-0003"), set()),
        (adr("Accepted. ~~Supersedes ADR-0002~~"), set()),
        (adr("Accepted. Supersedes [ADR-2](https://example.com/other/0002-theirs.md)"), set()),
        (adr("Accepted (replaces 1,000 scripts; replaces 2.x)"), set()),
        (adr("Accepted. Supersedes ADR-0002 once the data is moved"), set()),
        (adr("Supersedes ADR-0001 and ADR-0002"), {1, 2}),
        (adr("Accepted. Supersedes [ADR-0001][one] as well as [ADR-0002]"), {1, 2}),
        (adr("Accepted. Supersedes ADR-0001 and part of ADR-0002"), {1}),
        (adr("Accepted. ADR-0002 is superseded by this one."), {2}),
        (adr("Accepted. Replaces the cron jobs (ADR-0002)"), {2}),
        (adr("Accepted, supersedes ADRs 1, 2 and 3"), {1, 2, 3}),
        (adr("Accepted, supersedes ADR-1 through ADR-3"), {1, 2, 3}),
        (adr("Accepted. Supersedes ADR-1 (Use a, v2) & ADR-3 (Use c). ADR-2 stays."), {1, 3}),
        (adr("Accepted. Supersedes ADR-0001, amends ADR-0002"), {1}),
        (adr("Accepted. Supersedes ADR-0001 (see also ADR-0003)"), {1}),
        (adr("Accepted (superseded ADR-0002)"), {2}),
        (adr("Accepted\n\nSupersedes [1. A](0001-a.md), [the 2 jobs](./0003-c.md#status)"), {1, 3}),
        (adr("Accepted\n\nSupersedes:\n\n- [[0001-a]]\n- ADR 2: Use cron\n\nAmends ADR 3"), {1, 2}),
        (adr(head="| | |\n|-|-|\n| Supersedes | ADR-1, ADR-2 |\n| Superseded by: | N/A |"), {1, 2}),
        (adr(head="- Supersedes: Use cron"), {2}),
        (adr() + "\n## Links\n\n* Supersedes [ADR-2](0002-cron.md)\n* Refines [ADR-3](0003-c.md)", {2}),
        (adr() + "\n## Links\n\n```\nSupersedes ADR-2\n```", set()),
        (front("supersedes: [1, ADR-0002, null]"), {1, 2}),
        (front("replaces:\n  - 0001-a.md\n  - 0003-c"), {1, 3}),
        (adr("Aceito. Substitui o ADR-0001 e o ADR-0002"), {1, 2}),
        (adr("Aceptado, reemplaza a ADR-0001 y ADR-0003"), {1, 3}),
        (adr("Accepté, remplace l'ADR-0002"), {2}),
        (adr("Akzeptiert. Ersetzt ADR-0001 und ADR-0002"), {1, 2}),
        (adr("Принято, заменяет ADR-0001 и ADR-0002"), {1, 2}),
    ],
)
def test_an_adr_supersedes_those_that_it_names_and_no_others(text, superseded, beside_three):
    folder = beside_three(text)
    assert (folder.superseded, folder.adrs[9].status) == (superseded, "accepted")
    assert folder.predecessor(9) == min(superseded, default=None)


@pytest.mark.parametrize(
    "text",
    [
        *map(
            adr,
            [
                "~~Accepted~~ Superseded on 2024-05-06 by [3. C](0003-c.md)",
                "Accepted\n\nSuperseded by ADR 3 in 2021",
                "[Superseded by ADR-0003](0003-c.md)",
                "Superseded (see ADR-0003)",
                "Superseded by the event bus, in ADR-0003",
                "Substituída pelo ADR-0003",
                "Reemplazado por ADR-0003",
                "Remplacé par l'ADR-0003",
                "Durch ADR-0003 ersetzt",
                "Sostituito dall'ADR-0003",
                "Vervangen door ADR-0003",
                "Zastąpiony przez ADR-0003",
                "Заменено ADR-0003",
                "Ersatt av ADR-0003",
            ],
        ),
        front("supersededBy: 3"),
        adr() + "\n## Superseded by\n\n[C](0003-c.md)",
    ],
)
def test_an_adr_names_its_successor(text, beside_three):
    folder = beside_three(text)
    assert (folder.superseded, folder.predecessor(3)) == ({9}, 9)


def test_an_empty_link_in_front_matter_is_no_link(read):
    values = ["null", "~", '""', "[]", "none", "N/A", "", "'-'", "[null]", "false", "{}", "'null'", "TBD"]
    folder = read(
        {
            f"{number:04}-x.md": front(f"date: 2024-01-02\nsuperseded_by: {value}\nsupersedes: {value}\ntags: n/a")
            for number, value in enumerate(values, 1)
        }
    )
    assert [(one.status, one.tags) for one in folder.adrs.values()] == [("accepted", ())] * len(values)
    assert folder.notes == ""


def test_links_that_a_record_cannot_hold_are_noted_and_kept(beside_three):
    folder = beside_three(front("supersedes: [1, 2, 77]"))
    assert "0009-queue.md:3: an ADR links to one predecessor, so 0002-cron.md is only marked" in folder.notes
    assert "0009-queue.md:3: no ADR here matches '77'" in folder.notes
    assert json.loads(folder.adrs[9].attributes) == {"supersedes": ["1", "2", "77"]}


def test_a_link_that_is_only_mentioned_is_noted_and_not_made(beside_three):
    folder = beside_three(adr() + "\nThis replaces ADR-0002.")
    assert folder.superseded == set()
    assert "0009-queue.md:17: what this says of 'adr-0002' is not plain enough" in folder.notes


def test_a_rejected_adr_replaces_nothing(beside_three):
    assert beside_three(adr("Rejected. Supersedes ADR-0002")).superseded == set()


@pytest.mark.parametrize(
    "words",
    [
        "Status|Aceito|Data|9 de março de 2024|Contexto|Decisão|Consequências|Alternativas consideradas",
        "Estado|Aceptada|Fecha|9 de marzo del 2024|Contexto|Decisión|Consecuencias|Opciones consideradas",
        "Statut|Acceptée|Date|9 mars 2024|Contexte|Décision|Conséquences|Options envisagées",
        "Status|Angenommen|Datum|9. März 2024|Kontext|Entscheidung|Konsequenzen|Betrachtete Alternativen",
        "Stato|Accettata|Data|9 marzo 2024|Contesto|Decisione|Conseguenze|Alternative considerate",
        "Status|Geaccepteerd|Datum|9 mrt. 2024|Context|Besluit|Gevolgen|Overwogen opties",
        "Status|Zaakceptowana|Data|9 marca 2024 r.|Kontekst|Decyzja|Konsekwencje|Rozważane opcje",
        "Статус|Принято|Дата|9 марта 2024 г.|Контекст|Решение|Последствия|Альтернативы",
        "Status|Godkänd|Datum|den 9 mars 2024|Kontext|Beslut|Konsekvenser|Alternativ",
    ],
)
def test_each_language_is_read_in_each_layout(words, read):
    status, accepted, date, day, *names = words.split("|")
    heads = [
        f"# T\n\n{date}: {day}\n\n## 🚦 {status}\n\n{accepted}",
        f"# T\n\n* **{status} :** {accepted}\n* **{date}**: {day}",
        f"---\n{status.lower()}: {accepted}\n{date.lower()}: {day}\n---\n# T",
        f"# T\n\n| {status} | {accepted} |\n|---|---|\n| {date} | {day} |",
        f"# T\n\n| {date} | {status} | Team |\n|---|---|---|\n| {day} | {accepted} | Data |",
        f"# T\n\n**{status}:** {accepted} | **{date}:** {day}",
        f"# T\n\n## {status}: {accepted}\n\n## {date}\n\n{day}",
        f"# T\n\n**{status}**\n{accepted}\n\n{date} - {day}",
    ]
    files = {}
    for number, head in enumerate(heads):
        shape = ("## {}\n\n{}", "### 1. {}\n{}", "**{}:** {}")[number % 3]
        files[f"{number + 1}.md"] = "\n\n".join([head, *map(shape.format, names, "cdqa")])
    got = [
        (one.title, one.status, one.decided_at[:10], one.context[-1], one.decision, one.consequences, one.alternatives)
        for one in read(files).adrs.values()
    ]
    assert got == [("T", "accepted", "2024-03-09", "c", "d", "q", "a")] * len(heads)


@pytest.mark.parametrize(
    ("written_dates", "days", "note"),
    [
        (["2020-Nov-09", "9-Nov-20", "20201109", "2020-11-09, updated 2021-01-01"], ["2020-11-09"] * 4, ""),
        (["01.06.2020", "25.05.2020"], ["2020-06-01", "2020-05-25"], "0001-x.md:3: read the date '01.06.2020' day"),
        (["01/06/2020", "05/25/2020"], ["2020-01-06", "2020-05-25"], "month first"),
        (["01/06/2020", "5/25/2020", "25.05.2020"], ["2020-01-06", "2020-05-25", "2020-05-25"], "month first"),
        (["01/06/2020"], ["2020-06-01"], "0001-x.md:3: the date '01/06/2020' could be day first or month first"),
        (["1/6/2020", "5/25/2020", "25/5/2020"], ["2020-06-01", "2020-05-25", "2020-05-25"], "could be day first"),
        (["May, 2020"], ["2020-05-01"], "0001-x.md:3: took 'may, 2020' as its date"),
        (["31.02.2020"], ["2001-09-09"], "0001-x.md:3: it has no date that can be read"),
    ],
)
def test_the_folder_settles_the_order_of_day_and_month(written_dates, days, note, read):
    folder = read({f"000{number}-x.md": adr(head=f"Date: {day}") for number, day in enumerate(written_dates, 1)})
    assert [one.decided_at[:10] for one in folder.adrs.values()] == days
    assert note in folder.notes


def test_a_date_is_found_in_a_status_a_file_name_or_a_changelog(read):
    files = {
        "0001-x.md": adr("Proposed 2020-01-01\n\nAccepted 2020-11-09"),
        "20201109-x.md": adr(),
        "0002-x.md": adr(head="## Changelog\n\n* 2020-11-09: first draft"),
    }
    assert [one.decided_at[:10] for one in read(files).adrs.values()] == ["2020-11-09"] * 3


NOT_ADRS = {
    "01 Reading list.md": "# Reading list\n\n- A book\n",
    "02-trip.md": "---\nstatus: draft\n---\n# Trip\n\n## Options\n\nTrain\n",
    "03. Sync.md": "# Sync\n\n## Decisions\n\nNone\n",
    "04 Standup.md": "# Standup\n\nContext: lunch\n\nDecision: pizza\n",
    "docs/index.md": f"# Architecture Decision Records\n\nWrite each like this.\n\n{BODY}",
    "docs/README.md": "# Our ADRs\n\n1. **Status**: accepted or not\n2. **Context**: why\n3. **Decision**: what\n",
    "2024 plans.md": "# Plans\n\n## Background\n\nMore\n",
    "0004-chapter.md": "# Chapter four\n\nIt rained.\n",
    "README.md": "# ADRs\n\n## Context\n\nWhy\n\n## Status\n\n- Proposed: new\n- Accepted: agreed\n- Superseded: old\n",
    "ACME-ADR-0000-template.md": adr("Draft"),
    "vorlage.md": adr(),
    "new.md": adr("[Proposed | Accepted | Deprecated]"),
    "diagram.png": "",
}


def test_what_is_no_adr_is_left_out_named_and_counted(read):
    folder = read(NOT_ADRS | {"0005-template-engine.md": adr(), "06-cache.md": "# Cache\n\nStatus: Accepted\n\nYes."})
    assert (sorted(folder.adrs), folder.reading.left_out) == ([5, 6], len(NOT_ADRS))
    assert [name for name in NOT_ADRS if f"{name}:1: skipped" not in folder.notes] == ["diagram.png"]
    assert "images and the like): diagram.png" in folder.notes
    with pytest.raises(InvalidInput, match=r"no ADR.\n.*01 Reading list.md:1: skipped, since it has a number but no"):
        read({"01 Reading list.md": NOT_ADRS["01 Reading list.md"]})


def test_nested_folders_and_series_keep_every_adr_and_link_within_their_own(read):
    def record(title, supersedes="N/A"):
        table = f"| | |\n|-|-|\n| Status | Approved |\n| Supersedes | {supersedes} |"
        return f"# {title}\n\n{table}\n\n## Why\n\nw\n\n## How\n\nh"

    folder = read(
        {
            "ACME-ADR-0001-a.md": record("top"),
            "ops/ACME-ADR-Ops-0001-a.md": record("ACME-ADR-Ops-0001: ops one"),
            "ops/ACME-ADR-Ops-0002-b.md": record("ops two", "ADR-0001"),
            "web/ACME-ADR-Web-0001-a.md": record("web one", "ACME-ADR-0001"),
            "web/0007-theme/README.md": record("theme", "ADR-0002"),
            "web/0007-theme/index.md": record("theme", "ADR-0002"),
        }
    )
    titles = {one.id: one.title for one in folder.adrs.values()}
    assert {one.title: titles.get(one.supersedes) for one in folder.adrs.values()} == {
        "top": None,
        "ops one": None,
        "ops two": "ops one",
        "web one": "top",
        "theme": None,
    }
    assert [folder.adrs[number].title for number in (1, 2, 7)] == ["top", "ops two", "theme"]
    assert (folder.adrs[1].decision, folder.reading.left_out) == ("## How\n\nh", 1)
    assert json.loads(folder.adrs[8].attributes)["file"] == "ACME-ADR-Ops-0001-a"


def test_a_table_that_held_only_fields_leaves_nothing_in_the_context(read):
    text = f"# T\n\n| | |\n|-|-|\n| Status | Accepted |\n| Date | 2024-01-02 |\n\n{BODY}"
    assert read({"0001-x.md": text}).adrs[1].context == "Jobs block."
