"""How each copilot is run with no account: a scratch home, no telemetry or updates, and loopback alone."""

import json
import os
import re
import subprocess
from importlib.util import find_spec
from pathlib import Path

from tests.support.copilots import apis
from tests.support.copilots.model import ScriptedModel
from tests.support.parts import NODE_MODULES, missing, npm_program


def _pypi_program(package, path, title):
    if not (found := find_spec(package)):
        missing(f"{title} was left out: it comes with the copilots extra")
    return Path(found.origin).parent / path


class Copilot:
    """Its settings for mem-port come from `mem-port connect --write` alone."""

    def __init__(self, folder, **variables):
        self._program = self.program()
        self.home, self.project = folder / "home", folder / "project"
        self.variables = {"HOME": str(self.home), **{name: str(value) for name, value in variables.items()}}
        # So that the commands that it starts run the source under test.
        self.variables |= {"PYTHONPATH": os.environ["PYTHONPATH"]} if "PYTHONPATH" in os.environ else {}
        for place in (self.home, self.project):
            place.mkdir(parents=True)
        self.prepare()

    def prepare(self):
        pass

    def trust_project(self):
        """What a user answers when asked. Claude Code does not ask in a script, and Gemini CLI has a variable."""

    def json_in(self, shown):
        """The rows or the record in what the model was shown of a reply."""
        value = json.JSONDecoder().raw_decode(shown, re.search(r"[\[{]", shown).start())[0]
        value = value.get("structuredContent", value) if isinstance(value, dict) else value
        return value.get("results", value) if isinstance(value, dict) else value

    def connect(self, run, *flags):
        """`run` runs a mem-port command."""
        done = run("connect", self.name, "--write", *flags, cwd=self.project, **self.variables)
        assert done.returncode == 0, done.stderr
        return done

    def follow(self, script, prompt="Work with your memory."):
        """Runs the client until the script ends, and returns the requests that it sent to the model."""
        with ScriptedModel(self.api, script) as model:
            arguments, variables = self.command(model.url, prompt)
            proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), model.url) | {"NO_PROXY": "127.0.0.1"}
            done = subprocess.run(
                [self._program, *arguments],
                # Nothing is inherited, so that no account or setting of whoever runs the tests is used.
                env={
                    "PATH": f"{self._program.parent}{os.pathsep}{os.defpath}",
                    **proxies,
                    **variables,
                    **self.variables,
                },
                cwd=self.project,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=600,
                check=False,
            )
        if model.failure:
            raise model.failure
        assert model.finished and done.returncode == 0, done.stdout + done.stderr
        return model.requests


class ClaudeCode(Copilot):
    name, api = "claude-code", apis.Anthropic()

    def program(self):
        return _pypi_program("claude_agent_sdk", "_bundled/claude", "Claude Code")

    def command(self, url, prompt):
        variables = {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "stand-in",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            # On a busy machine it would begin before the bridge has started.
            "MCP_CONNECTION_NONBLOCKING": "0",
            "MCP_CONNECT_TIMEOUT_MS": "60000",
        }
        return ["-p", prompt, "--allowedTools", "mcp__mem-port"], variables


class Codex(Copilot):
    name, api = "codex", apis.OpenAi()

    def program(self):
        return _pypi_program("codex_cli_bin", "bin/codex", "Codex")

    def trust_project(self):
        (self.home / ".codex").mkdir()
        (self.home / ".codex/config.toml").write_text(f'[projects."{self.project}"]\ntrust_level = "trusted"\n')

    def command(self, url, prompt):
        settings = {
            "model_provider": '"stand-in"',
            "model_providers.stand-in": f'{{name = "stand-in", base_url = "{url}/v1", wire_api = "responses"}}',
            "analytics.enabled": "false",
            "check_for_update_on_startup": "false",
            # What a user answers when asked.
            "mcp_servers.mem-port.default_tools_approval_mode": '"approve"',
            # On a busy machine it would give up before the bridge has started.
            "mcp_servers.mem-port.startup_timeout_sec": "120",
        }
        flags = [part for name, value in settings.items() for part in ("--config", f"{name}={value}")]
        # A user approves each hook when asked. The only hooks in this scratch home are ours.
        flags += ["--dangerously-bypass-hook-trust"] * (self.home / ".codex/hooks.json").exists()
        return ["exec", "--skip-git-repo-check", *flags, prompt], {}


class CodexInCodeMode(Codex):
    api = apis.OpenAiCodeMode()


class GeminiCli(Copilot):
    name, api = "gemini", apis.Google()

    def program(self):
        return npm_program("gemini", "Gemini CLI")

    def prepare(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        folder = self.home.joinpath(self.variables.get("GEMINI_CLI_HOME", ""), ".gemini")
        folder.mkdir(parents=True)
        (folder / "settings.json").write_text(json.dumps(settings))

    def command(self, url, prompt):
        variables = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "stand-in", "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        return ["--model", "gemini-2.5-flash", "--allowed-tools", "mcp_mem-port_*", "--prompt", prompt], variables


COPILOTS = {copilot.name: copilot for copilot in (ClaudeCode, Codex, GeminiCli)}
# For tests of several together, which go on without Gemini CLI where npm is out of reach. Its own tests say so.
AT_HAND = {name: kind for name, kind in COPILOTS.items() if kind is not GeminiCli or NODE_MODULES.is_dir()}
WAYS = COPILOTS | {"codex-code-mode": CodexInCodeMode}
