"""A person whose copilots get memport only as a plugin, through their own commands."""

import os
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support import installations
from tests.support.copilots import apis
from tests.support.copilots.programs import ClaudeCode, Codex
from tests.support.daemon import run
from tests.support.docker import readiness
from tests.support.parts import MODELS, ROOT, free_port, wait_for
from tests.support.repositories import git, repository


def clone(folder, version=None):
    """Of the files as they are now, committed or not. It is renumbered if a version is given."""
    for name in git(ROOT, "ls-files", "--cached", "--others", "--exclude-standard", "-z").split("\0"):
        if (ROOT / name).is_file() and not name.startswith(("tests/", "benchmarks/")):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for name in ("pyproject.toml", "plugin/place.py", "memport/domain/model/release.py") if version else ():
        installations.set_version(folder / name, version)
    return repository(folder)


def fill_cache(folder):
    """Copilots reach loopback alone, so what the plugin installs must be in uv's cache. Returns where that is."""
    subprocess.run([installations.UV, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    source = clone(folder / "source")
    subprocess.run(
        [installations.UV, "pip", "install", "--quiet", "--python", folder, f"{source}[postgres]"], check=True
    )
    return installations.uv_cache()


class ClaudeCodeWithPlugin(ClaudeCode):
    api = apis.Anthropic("plugin_mem-port_mem-port")

    def install_commands(self, source):
        return [["plugin", "install", "mem-port", "--marketplace", source]]

    def command(self, url, prompt):
        arguments, variables = super().command(url, prompt)
        return [*arguments, "mcp__plugin_mem-port_mem-port"], variables


class CodexWithPlugin(Codex):
    def install_commands(self, source):
        return [["plugin", "marketplace", "add", source], ["plugin", "add", "mem-port@memport"]]

    def command(self, url, prompt):
        arguments, variables = super().command(url, prompt)
        # What a user answers when asked.
        if "[mcp_servers.mem-port]" not in (self.home / ".codex/config.toml").read_text():
            arguments = [one.replace("mcp_servers.", "plugins.mem-port@memport.mcp_servers.") for one in arguments]
        flag = "--dangerously-bypass-hook-trust"
        return [*arguments[:-1], *[flag] * (flag not in arguments), arguments[-1]], variables


class Person:
    """Their home holds nothing but a setting that keeps uv to its cache."""

    def __init__(self, folder, cache):
        self.home, self.port, tools = folder / "home", free_port(), folder / "bin"
        self.program = self.home / ".local/share/mem-port-plugin"
        self.shop = repository(folder / "shop", "https://example.com/acme/shop.git")
        self.blog = repository(folder / "blog", "https://example.com/acme/blog.git")
        (self.home / ".config/uv").mkdir(parents=True)
        (self.home / ".config/uv/uv.toml").write_text(f"offline = true\ncache-dir = '{cache}'\n")
        tools.mkdir()
        self._held = folder / "held"
        wait = f"while [ -e {shlex.quote(str(self._held))} ]; do sleep 0.1; done"
        (tools / "uv").write_text(f'#!/bin/sh\n{wait}\nexec {shlex.quote(str(installations.UV))} "$@"\n')
        (tools / "uv").chmod(0o755)
        (tools / "python3").symlink_to(Path(sys.executable).resolve())
        self.variables = {
            "HOME": str(self.home),
            "PATH": f"{tools}{os.pathsep}{os.defpath}",
            "MEM_PORT_PORT": str(self.port),
            "MEM_PORT_MODEL_CACHE_DIR": str(MODELS),
        }
        self.claude, self.codex = (
            kind(folder / kind.name, **self.variables) for kind in (ClaudeCodeWithPlugin, CodexWithPlugin)
        )
        for copilot in (self.claude, self.codex):
            copilot.home, copilot.project = self.home, self.shop
            # Each installation is to run its own code.
            copilot.variables.pop("PYTHONPATH", None)

    def install(self, copilot, source):
        for command in copilot.install_commands(source):
            self.type(copilot, *command)

    def type(self, copilot, *command):
        variables = self.variables | {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        variables |= dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), f"http://127.0.0.1:{free_port()}")
        done = subprocess.run(
            [copilot.program(), *command], env=variables, cwd=self.shop, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    @contextmanager
    def slow_install(self):
        """As on a slow line: uv waits until the block ends, or what this yields is called."""
        self._held.touch()
        try:
            yield self._held.unlink
        finally:
            self._held.unlink(missing_ok=True)

    def wait_until_set_up(self, version):
        def is_ready():
            assert not (self.program / "failure").exists(), (self.program / "install.log").read_text()
            return (self.program / f"ready-{version}").exists()

        wait_for(is_ready, "the plugin to set itself up", 600)

    def wait_until_ready(self):
        """Or a prompt's hook could miss its deadline while the model loads, and a copilot runs it only once."""
        wait_for(lambda: readiness(f"http://127.0.0.1:{self.port}") == 200, "the daemon to be ready")

    def run(self, *arguments, **options):
        settings = {"port": self.port, "HOME": self.home, "XDG_DATA_HOME": None, "PYTHONPATH": None, "cwd": self.shop}
        return run(None, *arguments, **settings | options)
