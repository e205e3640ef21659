"""Restoring, through a daemon on its real engine: from MCP and from the command line."""

import re
import shlex
import uuid

import pytest

pytestmark = pytest.mark.slow


def id_in(text):
    return re.search(r"[a-z]+:[a-z0-9]{20}", text)[0]


def test_a_merge_is_undone_and_the_hint_for_a_stranded_adr_works_as_printed(daemon):
    library = uuid.uuid4().hex
    wire = daemon.wire(library)

    def command(name, *words):
        done = daemon.run(name, "--library-id", library, *words)
        return done.stdout + done.stderr

    def graph():
        return [wire("get_entity", name=name) for name in ("Postgres", "PG")]

    duplicate = id_in(wire("save_entity", name="PG", summary="Runs on db1"))
    wire("save_memory", content="It is vacuumed on Sundays", entity_refs=["PG"])
    for source, target in (("PG", "disk"), ("Postgres", "disk"), ("PG", "Postgres")):
        wire("relate_entities", from_entity=source, to_entity=target, relation_type="uses", attributes={source: 1})
    before = graph()
    wire("save_entity", name="Postgres", merge=["PG"])
    assert "has its own mentions and relations back" in command("forget", duplicate, "--undo")
    assert graph() == before

    wire("save_adr", title="Queue", context="c", decision="d", status="accepted")
    wire("save_adr", title="Outbox", context="c", decision="d", supersedes="1")
    hint = command("forget", "2").partition("To let it stand again as accepted, run: mem-port ")[2]
    assert "It is accepted." in daemon.run(*shlex.split(hint)).stdout
    assert "It supersedes ADR-0001" in command("forget", "2", "--undo")
    assert wire("get_adr", number=1)["status"] == "superseded"
    assert "is superseded by nothing that stands" in command("edit", "2", "--status", "deprecated")
    assert "cannot be used together" in command("forget", "2", "--undo", "--hard")
