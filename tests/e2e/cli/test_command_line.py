"""Commands, settings, and the Python API."""

import json
import shlex
import socket
import subprocess
from pathlib import Path

import pytest

import memport
from memport.config.settings import Settings
from tests.conftest import slow
from tests.support.daemon import COMMAND, Daemon, environment, run
from tests.support.parts import ROOT, SAMPLES

TEAM = SAMPLES / "team.memport.json"


def one_line(done):
    assert (done.returncode != 0, done.stdout, done.stderr.count("\n")) == (True, "", 1), done.stderr
    return done.stderr


@pytest.mark.slow
def test_a_locked_directory_a_taken_port_and_a_bad_setting_get_one_line(daemon, tmp_path):
    assert f"{daemon.data_dir}/store is in use" in one_line(run(daemon.data_dir))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is taken" in one_line(run(tmp_path, "--port", taken.getsockname()[1]))
    assert "MEM_PORT_AUTH must be one of off, required" in one_line(run(tmp_path, "serve", auth="maybe"))
    assert "Missing option '--in'" in one_line(run(tmp_path, "import"))
    assert "There is no file" in one_line(daemon.run("import", "--library-id", "x", "--in", tmp_path / "absent"))
    assert "since must be a date" in one_line(daemon.run("export", "--library-id", "x", "--since", "soon"))
    assert run(tmp_path, "-v").stdout == f"{memport.__version__}\n"
    assert f"Data directory: {daemon.data_dir}" in daemon.log


def test_search_takes_time_words_and_lists_by_the_last_change(daemon):
    daemon.wire("changes")("save_episode", title="long ago", content="c", source="s", occurred_at="2020-01-01")
    shown = daemon.run("search", "--library-id", "changes", "--order", "changed", "--since", "yesterday").stdout
    assert "Changed" in shown and "long ago" in shown


def test_the_library_is_the_setting_or_personal_but_never_for_a_wholesale_change(daemon):
    daemon.run("save", "In the usual library")
    said = daemon.run("save", "The staging password is tr0ub4dor&3", library_id="Mine").stdout
    assert "mem-port edit --library-id mine " in said
    for words in (("import", "--in", TEAM, "--mode", "Overwrite"), ("project", "forget", "shop", "--yes")):
        assert "no default library. Name one with --library-id" in one_line(daemon.run(*words, library_id="mine"))
    assert "In the usual library" in str(daemon.wire("personal")("recall"))
    assert [row["excerpt"] for row in daemon.wire("mine")("recall")] == ["The staging password is [masked]"]


def test_a_daemon_is_not_handed_a_clients_own_settings():
    settings = Settings.load({"MEM_PORT_LIBRARY_ID": "mine", "MEM_PORT_CAPTURE": "on"})
    assert (settings.library_id, settings.capture) == ("mine", True)
    assert settings.as_environment() == Settings.load({}).as_environment()


def test_flags_beat_the_environment_which_beats_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    Path(".env").write_text("MEM_PORT_PORT=1\nMEM_PORT_DATA_DIR='~/mém ory'\nMCP_APPS=off\nnot ours at all\n", "utf-8")
    settings = Settings.load({})
    assert (settings.port, settings.mcp_apps, settings.model_cache_dir) == (1, False, tmp_path / "mém ory" / "models")
    assert [Settings.load(given).port for given in ({"PORT": "2"}, {"PORT": "2", "MEM_PORT_PORT": "3"})] == [2, 3]
    assert Settings.load({"MEM_PORT_PORT": "3"}, port="4", data_dir="here").data_dir == tmp_path / "here"
    assert Settings.load(settings.as_environment()) == settings


@pytest.mark.parametrize("written", ["${HOME}/mem", "$HOME/mem", '"%HOME%/mem"', "${UNSET:-~}/mem", "${BASE}"])
def test_variables_in_a_path_are_expanded(tmp_path, monkeypatch, written):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    lines = ["BASE=${HOME}/mem", f"MEM_PORT_DATA_DIR={written}", "MEM_PORT_DB_URL=surrealkv://$HOME/db"]
    Path(".env").write_text("\n".join(lines))
    settings = Settings.load({"HOME": str(tmp_path / "home")})
    assert (settings.data_dir, settings.db_url) == (tmp_path / "home" / "mem", f"surrealkv://{tmp_path}/home/db")


def test_a_dollar_stays_where_it_is_meant_or_already_names_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = ["DB_USER=${WHO}", "DB_PASS=a$WHO${UNSET}", "DB_TOKEN='${WHO}'", "DATA_DIR=${WHO}/mem"]
    Path(".env").write_text("".join(f"MEM_PORT_{line}\n" for line in lines))
    with pytest.raises(memport.Misconfigured, match=r"MEM_PORT_DATA_DIR names \${WHO}, which is not set"):
        Settings.load({})
    Path("${WHO}/mem").mkdir(parents=True)
    settings = Settings.load({"WHO": "me"})
    assert (settings.db_user, settings.db_pass, settings.db_token) == ("me", "a$WHO${UNSET}", "${WHO}")
    assert settings.data_dir == tmp_path / "${WHO}" / "mem"


def test_an_owners_command_aimed_at_a_daemon_on_another_store_is_refused(daemon, tmp_path):
    port = daemon.url.rpartition(":")[2]
    assert "serves another store" in one_line(run(tmp_path / "data", "admin", "add-user", "dev", "--port", port))
    assert "serves another store" in one_line(run(tmp_path / "data", "backup", port=port))
    assert not (tmp_path / "data").exists()
    assert run(tmp_path / "unused", "libraries", "--data-dir", tmp_path / "data", port=port).returncode == 0


@pytest.mark.parametrize(
    ("host", "auth", "required"),
    [
        ("127.0.0.1", None, False),
        ("::1", None, False),
        ("0.0.0.0", None, True),
        ("0.0.0.0", "OFF", False),
        ("localhost", "required", True),
    ],
)
def test_keys_are_required_off_loopback_unless_said_otherwise(host, auth, required):
    assert Settings.load({}, host=host, auth=auth).auth_required is required


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("PORT", "70000", "from 0 to 65535"),
        ("DB_POOL_SIZE", "many", "whole number"),
        ("STORE", "postgres", "DB_URL must start with postgres://"),
        ("PUBLIC_URL", "memory.example.com", "must look like https://"),
        ("LIBRARY_ID", "a\tb", "holds a control character"),
        ("CAPTURE", "maybe", "must be"),
        ("ENV_FILE", "absent.env", "There is no file"),
    ],
)
def test_a_bad_setting_is_named(name, value, message):
    with pytest.raises(memport.Misconfigured, match=f"MEM_PORT_{name}.*{message}"):
        Settings.load({f"MEM_PORT_{name}": value})


@pytest.mark.parametrize("through_daemon", [True, *slow(False)])
def test_commands_do_the_same_with_and_without_a_daemon(daemon, tmp_path, through_daemon):
    def command(name, *arguments, library="commands", **options):
        arguments = (name, "--library-id", library, *arguments)
        done = daemon.run(*arguments, **options) if through_daemon else run(tmp_path / "data", *arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert json.loads(command("import", "--in", TEAM))["created"] == 55
    saved = json.loads(command("save", "-", "--type", "task", "--json", stdin="[bold]año\x1b[31m\n", LC_ALL="C"))
    assert json.loads(command("search", "año", "--json"))[0]["excerpt"] == "[bold]año\x1b[31m"
    assert json.loads(command("search", "--query", "año", "--query", "bold", "--json"))[0]["query"] == "año"
    table = command("search", "--limit", "1", "bold")
    assert saved["id"] in table and "[bold]año\ufffd[31m" in table
    assert "0 episodes, 5 memories" in command("export", "--memory-types", "task", "--out", tmp_path / "tasks.json")
    assert "3 skills, 4 ADRs" in command("export", "--format", "markdown", "--out", tmp_path / "notes")
    assert json.loads(command("import", "--in", tmp_path / "notes"))["created"] == 0


def test_a_bundle_for_mem_port_has_no_attributes(daemon, tmp_path):
    daemon.wire("back")("relate_entities", from_entity="a", to_entity="b", relation_type="r", attributes={"n": 1})
    for file_format, expected in (("bundle", {"n": 1}), ("mem-port", {})):
        daemon.run("export", "--library-id", "back", "--format", file_format, "--out", tmp_path / "out.json")
        assert json.loads((tmp_path / "out.json").read_text())["edges"][0]["attributes"] == expected


def test_the_smoke_script_passes(daemon):
    done = subprocess.run([ROOT / "scripts" / "smoke.sh", daemon.url], capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "All good."), done.stdout + done.stderr


def test_json_logs_are_json(tmp_path):
    with Daemon(tmp_path / "data", log_format="json", mcp_apps="off") as daemon:
        daemon.wire('a\\"b')("list_adrs")
        for header, rendered in (({}, 0), ({"mcp_apps": "on"}, 11)):
            assert sum("_meta" in tool for tool in daemon.wire(**header).request("tools/list", {})["tools"]) == rendered
    events = [json.loads(line) for line in daemon.log.splitlines()]
    assert [(event["tool"], event["library"], event["outcome"]) for event in events if "tool" in event] == [
        ("list_adrs", 'a\\"b', "ok")
    ]


def test_a_save_says_what_it_masked_and_its_advice_keeps_a_false_alarm(daemon):
    text = "The staging password is tr0ub4dor&3"
    said = daemon.run("save", "--library-id", "my secrets", text).stdout
    assert [row["excerpt"] for row in daemon.wire("my secrets")("recall")] == ["The staging password is [masked]"]
    daemon.run(*shlex.split(said.partition("run: mem-port ")[2])[:-1], text)
    assert [row["excerpt"] for row in daemon.wire("my secrets")("recall")] == [text]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_on_standard_input_is_not_saved(encoding, daemon):
    command, env = [*COMMAND, "save", "-", "--library-id", encoding], environment(daemon.data_dir, port=0)
    subprocess.run(command, env=env, input="Café opens at 8\r\n".encode(encoding), check=True, capture_output=True)
    assert [row["excerpt"] for row in daemon.wire(encoding)("recall")] == ["Café opens at 8"]


@pytest.mark.parametrize("flag", ["--url", "--data-dir"])
def test_a_hint_works_as_printed(flag, daemon, tmp_path):
    daemon.wire("hinted library")("save_entity", name="Postgres")
    place = [flag, daemon.url if flag == "--url" else daemon.data_dir]
    refusal = one_line(run(tmp_path, "export", "--library-id", "hinted library", "--entity-ids", "zzz", *place))
    hinted = shlex.split(refusal.rpartition("mem-port ")[2].removesuffix(" lists them.\n"))
    assert "Postgres" in run(tmp_path, *hinted).stdout


@pytest.mark.slow
def test_a_skills_keys_are_shown_and_edited(daemon):
    library, keys = ("--library-id", "keyed"), "allowed-tools: Read\nmetadata:\n  version: 1.10"
    key = daemon.wire("keyed")("save_skill", name="go", description="d", content="c", front_matter=keys).split()[-1]
    daemon.run("edit", *library, key, "--content", "Other steps")
    shown = daemon.run("show", *library, key).stdout
    assert "  front_matter  allowed-tools: Read\n                metadata:\n                  version: 1.10\n" in shown
    daemon.run("edit", *library, key, "--set", "front_matter=license: MIT", "--set", "front_matter=model: opus")
    assert daemon.wire("keyed")("get_skill", id=key)["front_matter"] == "license: MIT\nmodel: opus"


def test_a_subject_cues_and_triggers_are_saved_edited_and_shown(daemon):
    library = ("--library-id", "described")
    flags = ("--subject", "seeds", "--cue", "one, two", "--cue", "three", "--applies-to", "path:db/**")
    key = daemon.run("save", *library, "Never seed staging", *flags).stdout.split()[-1]
    daemon.run("edit", *library, key, "--subject", "", "--applies-to", "command:make seed")
    shown = " ".join(daemon.run("show", *library, key).stdout.split())
    assert "cues one, two three applies_to command:make seed Never" in shown and "subject" not in shown
