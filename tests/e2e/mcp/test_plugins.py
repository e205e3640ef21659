"""The real Claude Code and Codex, with memport as a plugin from a local clone. Only their model is a stand-in."""

import json
import re
import shutil

import pytest

from memport.domain.model.release import VERSION
from tests.support import installations
from tests.support.copilots.plugin_users import Person, clone, fill_cache
from tests.support.parts import wait_for

pytestmark = pytest.mark.slow

STAGING = {"content": "Staging's database is wiped every Sunday at 02:00.", "subject": "staging database wipe"}
ASKED = "When is the staging database wiped?"
TABS = {"content": "Makefiles in this repository are indented with tabs.", "memory_type": "preference"}


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return fill_cache(tmp_path_factory.mktemp("cache") / "env")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return clone(tmp_path_factory.mktemp("a clone"))


@pytest.fixture
def person(tmp_path, cache):
    yield (own := Person(tmp_path / "José's", cache))
    own.run("stop")


def say_nothing():
    yield from ()


def save(memory, expected="Saved memory"):
    assert expected in (yield "save_memory", memory)


def sent(copilot, prompt=ASKED, script=None):
    """All that the model is sent before it has done anything."""
    return json.dumps(copilot.follow(script or say_nothing(), prompt)[0], ensure_ascii=False)


def servers_in(text):
    return set(re.findall(r"mcp__([\w-]*mem-port)__save_memory", text))


def transcripts(person):
    return "".join(path.read_text() for path in (person.home / ".claude/projects").rglob("*.jsonl"))


def test_from_an_empty_home_what_one_copilot_saves_the_other_is_given(person, source):
    claude, codex = person.claude, person.codex
    person.install(claude, source)
    person.install(codex, source)
    with person.slow_install():
        first = sent(claude, "Remember when staging is wiped.", save(STAGING, "Kept."))
        assert servers_in(first) == {"plugin_mem-port_mem-port"} and "mem-port:memory" in first
        assert "mem-port:memory" in sent(codex, "Remember the tabs.", save(TABS, "Kept."))
    assert transcripts(person).count('"type":"hook_system_message"') == 1
    assert "setting itself up" in transcripts(person) and "hook_non_blocking_error" not in transcripts(person)
    person.wait_until_set_up(VERSION)

    for copilot in (codex, claude):
        given = sent(copilot)
        assert (given.count("wiped every Sunday"), given.count("indented with tabs")) == (1, 1)
        copilot.project = person.blog
        assert not re.search("wiped every Sunday|indented with tabs", sent(copilot))
    sent(codex, "Note this.", save({"content": "The blog's drafts are published on Fridays."}))
    assert "on Fridays" in sent(claude, "When are the blog's drafts published?")
    assert "example.com/acme/blog" in person.run("search", "--query", "drafts", "--json", cwd=person.blog).stdout

    for copilot in (claude, codex):
        copilot.project = person.shop
        person.run("connect", copilot.name, "--scope", "user", "--hooks", "--write")
        given = sent(copilot)
        assert (given.count("wiped every Sunday"), given.count("indented with tabs")) == (1, 1)
        assert given.count("The user's long-term memory. Call") == 1
    assert servers_in(sent(claude)) == {"mem-port"}


def test_a_conversation_that_began_before_the_program_was_there_goes_on_with_it(person, source):
    def script():
        assert "still setting itself up" in (yield "recall", {"query": "staging"})
        yield from save(STAGING, "Kept.")
        go_on()
        person.wait_until_set_up(VERSION)
        assert "wiped every Sunday" in (yield "recall", {"query": "staging"})

    for copilot in (person.claude, person.codex):
        person.install(copilot, source)
        with person.slow_install() as go_on:
            copilot.follow(script())
        person.run("stop")
        shutil.rmtree(person.program)


def test_a_plugin_takes_over_from_the_last_release_and_its_running_daemon(person, source, tmp_path):
    old = {"command": installations.released(tmp_path / "old")}
    claude, codex = person.claude, person.codex
    person.run("connect", "claude-code", "--library-id", "work", "--scope", "user", "--hooks", "--write", **old)
    person.run("connect", "codex", "--library-id", "work", "--scope", "user", "--hooks", "--stdio", "--write", **old)
    sent(codex, "Remember this.", save({"content": STAGING["content"]}))
    assert sent(claude).count("wiped every Sunday") == 1
    assert json.loads(person.run("status", "--json").stdout)["version"] == "1.1.0"

    person.install(claude, source)
    person.install(codex, source)
    with person.slow_install():
        meanwhile = sent(claude)
    assert meanwhile.count("wiped every Sunday") == 1 and servers_in(meanwhile) == {"mem-port"}
    person.wait_until_set_up(VERSION)
    assert json.loads(person.run("status", "--json").stdout)["version"] == VERSION
    sent(codex, "Remember this.", save(TABS))
    assert "it runs another installation" in person.run("doctor").stdout
    for copilot in (claude, codex):
        given = sent(copilot)
        assert (given.count("wiped every Sunday"), given.count("indented with tabs")) == (1, 1)

    # As after a restart of the machine, when the earlier hooks start their own version.
    person.run("stop")
    sent(claude)
    wait_for(lambda: json.loads(person.run("status", "--json").stdout)["version"] == VERSION, "the newer daemon")
    person.wait_until_ready()
    assert sent(claude).count("wiped every Sunday") == 1
