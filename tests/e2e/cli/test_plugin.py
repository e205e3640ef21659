"""The plugin as a copilot starts it, with no copilot. test_plugins.py has the real ones."""

import hashlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from mcp import Client, StdioServerParameters

from memport.domain.model.release import VERSION
from scripts import build_bundle, generate_plugin
from tests.support import installations
from tests.support.copilots.plugin_users import clone
from tests.support.daemon import Daemon, run
from tests.support.hooks import in_time
from tests.support.parts import MODELS, ROOT, free_port, wait_for
from tests.support.repositories import repository

START, PROMPT = {"hook_event_name": "SessionStart", "source": "startup"}, {"hook_event_name": "UserPromptSubmit"}
RULE = "Releases go out on Tuesdays."


class Home:
    def __init__(self, folder):
        self.folder, self.tools, self.project = folder, folder / "bin", repository(folder / "shop")
        self.program = folder / ".local/share/mem-port-plugin"
        self.tools.mkdir()
        for name in ("sh", "grep"):
            (self.tools / name).symlink_to(shutil.which(name))
        (self.tools / "python3").symlink_to(os.path.realpath(sys.executable))
        self.variables = {"HOME": str(folder), "PATH": str(self.tools), "MEM_PORT_MODEL_CACHE_DIR": str(MODELS)}
        self.variables["MEM_PORT_PORT"] = str(free_port())

    def break_uv(self):
        """A stand-in for it, as on a machine that is offline."""
        (self.tools / "uv").write_text("#!/bin/sh\necho 'error: no route to the index' >&2\nexit 2\n")
        (self.tools / "uv").chmod(0o755)

    def have_program(self, daemon, library):
        installations.environment_with(self.program / "env", ROOT)
        (self.program / f"ready-{VERSION}").touch()
        (self.tools / "git").symlink_to(shutil.which("git"))
        self.use(daemon, library)

    def use(self, daemon, library):
        self.variables |= {"MEM_PORT_DATA_DIR": str(daemon.data_dir), "MEM_PORT_LIBRARY_ID": library}
        self.variables["MEM_PORT_PORT"] = daemon.url.rpartition(":")[2]

    def shell(self, command, given):
        options = {"env": self.variables, "cwd": self.project, "capture_output": True, "text": True}
        return subprocess.run(command, input=given, check=False, **options)

    def hook(self, event, plugin=ROOT, **fields):
        event = json.dumps({"session_id": "one", "cwd": str(self.project)} | event | fields)
        done = in_time(lambda: self.shell(["sh", plugin / "plugin/run", "hook", "claude-code"], event))
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def client(self, mode="auto"):
        arguments = [str(ROOT / "plugin/run"), "stdio", "claude-code"]
        own = StdioServerParameters(command="/bin/sh", args=arguments, env=self.variables, cwd=self.project)
        return Client(own, mode=mode)

    def wait_for_failure(self):
        wait_for((self.program / "failure").exists, "the install to fail")


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def test_the_packages_are_current(daemon):
    for name, text in (generate_plugin.files() | {generate_plugin.ANSWERS: generate_plugin.answers(daemon)}).items():
        assert (ROOT / name).read_text("utf-8") == text, "Run python scripts/generate_plugin.py"


def test_it_says_once_that_it_sets_itself_up_and_at_each_start_that_it_could_not(home):
    home.break_uv()
    assert "setting itself up in the background" in json.loads(home.hook(START))["systemMessage"]
    home.wait_for_failure()
    assert "no route to the index" in home.hook(PROMPT, prompt="Hello")
    assert home.hook(PROMPT, prompt="Hello") == home.hook({"hook_event_name": "PreToolUse"}) == ""
    assert "no route to the index" in home.hook(START)


def test_a_conversation_that_was_open_during_an_uninstall_does_not_install_it_again(home):
    assert home.hook(PROMPT, prompt="Hello") == home.hook(START, source="compact") == ""
    assert not home.program.exists()


def test_an_earlier_entry_that_names_no_project_is_pointed_out_once(home, daemon):
    home.have_program(daemon, "main")
    entry = {"type": "http", "url": f"{daemon.url}/mcp", "headers": {"library-id": "earlier"}}
    (home.folder / ".claude.json").write_text(json.dumps({"mcpServers": {"mem-port": entry}}))
    assert "an earlier connection" in home.hook(START)
    assert "systemMessage" not in home.hook(START)


@pytest.mark.slow
@pytest.mark.anyio
async def test_a_port_that_is_taken_is_told_to_the_person(home, daemon):
    home.have_program(daemon, "main")
    with socket.socket() as other:
        other.bind(("127.0.0.1", 0))
        home.variables |= {"MEM_PORT_PORT": str(other.getsockname()[1]), "MEM_PORT_DATA_DIR": str(home.folder / "data")}
        async with home.client() as client:
            assert not (await client.list_tools()).tools
    assert "is taken" in json.loads(home.hook(START))["systemMessage"]


@pytest.mark.slow
def test_beside_a_daemon_of_the_last_release_that_is_run_by_hand_it_only_says_what_to_do(home):
    with Daemon(home.folder / "data", command=installations.released(home.folder / "old"), PYTHONPATH=None) as old:
        home.have_program(old, "main")
        for _ in range(2):
            assert "Stop it where it runs" in json.loads(home.hook(START))["systemMessage"]
            assert home.hook(PROMPT, prompt="When do releases go out?") == ""


def test_with_no_python_it_says_so_and_blocks_nothing(home):
    (home.tools / "python3").unlink()
    assert "needs python3" in json.loads(home.hook(START))["systemMessage"]
    assert home.hook(PROMPT, prompt="Hello") == ""


def test_a_program_whose_python_was_upgraded_away_is_installed_again(home):
    home.break_uv()
    installations.environment_with(home.program / "env", home.folder / "nothing")
    next((home.program / "env").rglob("paths.pth")).unlink()
    (home.program / f"ready-{VERSION}").touch()
    assert "setting itself up" in home.hook(START)
    home.wait_for_failure()


@pytest.mark.anyio
async def test_saves_that_came_before_the_program_are_stored_in_their_project_or_reported(home, daemon):
    home.break_uv()
    home.use(daemon, "waited")
    async with home.client() as client:
        listed = [tool.name for tool in (await client.list_tools()).tools]
        for arguments in ({"content": RULE, "importance": 1}, {"content": "We use tabs.", "importance": "very"}):
            assert not (await client.call_tool("save_memory", arguments)).is_error
        assert (await client.call_tool("recall", {})).is_error
        home.wait_for_failure()
    home.have_program(daemon, "another copilot's")
    async with home.client() as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == listed
    home.use(daemon, "waited")
    (stored,) = daemon.wire("waited")("recall")
    assert RULE in str(stored) and stored["project"]

    notice = json.loads(home.hook(START))["systemMessage"]
    (kept,) = (home.program / "waiting").iterdir()
    assert "importance" in notice and str(kept) in notice and "We use tabs." in kept.read_text()
    assert RULE in home.hook(PROMPT, prompt="ok")
    assert "systemMessage" not in home.hook(START)


def test_an_update_that_failed_half_way_is_told_and_done_again(home, daemon):
    home.have_program(daemon, "updated")
    home.break_uv()
    (home.program / f"ready-{VERSION}").rename(home.program / "ready-0.1")
    (home.program / "unfinished").touch()
    home.hook(PROMPT, prompt="ok")
    home.wait_for_failure()
    assert "could not update itself" in home.hook(START)


@pytest.mark.slow
def test_no_hook_runs_while_an_update_swaps_the_programs_files(home, daemon):
    """The stand-in for uv is done with all else at once, and leaves the program away until it is told to go on."""
    home.have_program(daemon, "swapped")
    daemon.wire("swapped")("save_memory", content=RULE, importance=1)
    (home.program / f"ready-{VERSION}").rename(home.program / "ready-0.1")
    (home.program / "unfinished").touch()
    (paths,) = (home.program / "env").rglob("paths.pth")
    swap = f"PATH={os.defpath}; mv {paths} away; until [ -e go ]; do sleep 0.1; done; mv away {paths}"
    (home.tools / "uv").write_text(f'#!/bin/sh\ncase "$*" in *--reinstall*) {swap} ;; esac\n')
    (home.tools / "uv").chmod(0o755)
    with ThreadPoolExecutor() as threads:
        try:
            assert RULE in home.hook(START)
            wait_for((home.program / "away").exists, "the swap")
            meanwhile = threads.submit(home.hook, START)
            assert not wait([meanwhile], timeout=2).done
        finally:
            (home.program / "go").touch()
        assert RULE in meanwhile.result()
    wait_for((home.program / f"ready-{VERSION}").exists, "the update")


@pytest.mark.anyio
async def test_a_wrong_setting_costs_the_tools_and_not_the_copilot(home, daemon):
    home.have_program(daemon, "main")
    home.variables["MEM_PORT_CAPTURE"] = "maybe"
    async with home.client() as client:
        assert not (await client.list_tools()).tools and "MEM_PORT_CAPTURE" in client.instructions


def test_a_conversation_that_began_without_the_program_gets_its_briefing_once(home, daemon):
    home.have_program(daemon, "late")
    daemon.wire("late")("save_memory", content=RULE, importance=1)
    # The settings of the project's own program are not ours.
    (home.project / ".env").write_text("MEM_PORT_LIBRARY_ID=other\n")
    home.variables |= {"PORT": "3000", "PYTHONHOME": "/nowhere"}
    assert home.hook({"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {}}) == ""
    assert RULE in home.hook(PROMPT, prompt="ok")
    assert home.hook(PROMPT, prompt="ok") == ""


def test_the_hooks_of_gemini_cli_run_only_where_their_placeholder_is_filled_in(home, daemon):
    """The shell stands in for it."""
    home.have_program(daemon, "gemini")
    daemon.wire("gemini")("save_memory", content=RULE, importance=1)
    (group,) = json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]["SessionStart"]
    line, event = group["hooks"][0]["command"], json.dumps(START | {"session_id": "one"})
    assert RULE in in_time(lambda: home.shell(["sh", "-c", line.replace("${extensionPath}", str(ROOT))], event)).stdout
    in_claude_code = home.shell(["sh", "-c", line], event)
    assert (in_claude_code.returncode, in_claude_code.stdout, in_claude_code.stderr) == (0, "", "")


@pytest.mark.parametrize("name", [".claude-plugin/plugin.json", ".codex-plugin/plugin.json", "hooks/hooks.json"])
def test_a_hook_whose_folder_an_update_has_deleted_blocks_nothing(home, name):
    home.variables |= dict.fromkeys(("CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT", "extensionPath"), str(home.folder / "gone"))
    (line,) = {json.loads(one) for one in re.findall(r'"command": (".* hook .*"),', (ROOT / name).read_text())}
    done = home.shell(["sh", "-c", line], "{}")
    assert done.returncode == 0 and "gone" in done.stderr


@pytest.mark.slow
def test_an_update_replaces_the_program_and_its_daemon_and_an_older_plugin_uses_that(home, tmp_path):
    old, new = clone(tmp_path / "old"), clone(tmp_path / "new", "99.0.0")
    # With no uv, so that it is fetched too.
    home.variables = {name: one for name, one in os.environ.items() if name.startswith(("SSL_", "PIP_", "UV_"))} | (
        home.variables | {"PATH": f"{home.tools}{os.pathsep}{os.defpath}", "UV_CACHE_DIR": installations.uv_cache()}
    )

    (own_programs := home.folder / ".local/bin").mkdir(parents=True)
    home.variables["PATH"] += f"{os.pathsep}{own_programs}"

    def command(*arguments):
        return home.shell(["mem-port", *arguments], "").stdout

    def set_up(plugin, version):
        answer = home.hook(START, plugin)
        wait_for(lambda: any(home.program.glob(f"ready-{version}")) or any(home.program.glob("failure")), "it", 600)
        assert not (home.program / "failure").exists(), (home.program / "install.log").read_text()
        return answer

    try:
        set_up(old, VERSION)
        command("save", RULE, "--importance", "1")
        assert RULE in home.hook(START, old)
        assert RULE in set_up(new, "99.0.0")
        assert "mem-port 99.0.0 serves" in command("status")
        (home.program / f"ready-{VERSION}").unlink()
        assert RULE in set_up(old, VERSION)
        assert command("--version") == "99.0.0\n"
    finally:
        (home.program / "waiting").mkdir()
        (home.program / "waiting/1.refused").touch()
        removed = command("uninstall", "--yes")
    assert "Stopped the daemon" in removed and "never stored" in removed
    assert [*own_programs.iterdir(), *home.program.iterdir()] == [home.program / "waiting"]


@pytest.mark.slow
@pytest.mark.anyio
async def test_the_desktop_bundle_serves_by_the_command_of_its_manifest(home, tmp_path):
    """The SDK's client stands in for Claude Desktop."""
    subprocess.run([installations.UV, "build", "--quiet", "--wheel", "--out-dir", tmp_path], cwd=ROOT, check=True)
    build_bundle.build(next(tmp_path.glob("*.whl")), "acme/memport", tmp_path / "out")
    (package,) = json.loads((tmp_path / "out/server.json").read_text())["packages"]
    bundle = tmp_path / "out" / package["identifier"].rpartition("/")[2]
    assert hashlib.sha256(bundle.read_bytes()).hexdigest() == package["fileSha256"]
    zipfile.ZipFile(bundle).extractall(opened := tmp_path / "Claude Extensions")
    arguments = json.loads((opened / "manifest.json").read_text())["server"]["mcp_config"]["args"]
    arguments = [one.replace("${__dirname}", str(opened)) for one in arguments]
    variables = {name: one for name, one in os.environ.items() if name.startswith(("SSL_", "UV_"))} | home.variables
    variables |= {"UV_CACHE_DIR": installations.uv_cache()}
    try:
        async with Client(
            StdioServerParameters(command=str(installations.UV), args=arguments, env=variables)
        ) as client:
            assert len((await client.list_tools()).tools) < 12
            await client.call_tool("save_memory", {"content": RULE})
            assert RULE in (await client.call_tool("recall", {"query": "releases"})).content[0].text
    finally:
        run(home.folder / ".local/share/mem-port", "stop")
