"""The MCP clients that we can configure: where each keeps its settings, and how it names a server."""

import json
import shutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self

import platformdirs
import tomlkit
from attrs import frozen

SERVER_NAME = "mem-port"


@frozen
class Connection:
    url: str
    headers: Mapping[str, str]
    # What starts the stdio bridge, for a client that speaks nothing else.
    bridge: list[str]
    bridge_environment: Mapping[str, str]

    @classmethod
    def to(cls, url: str, headers: Mapping[str, str], key: str | None, bridge: list[str], **variables: str) -> Self:
        authorization = {"Authorization": f"Bearer {key}"} if key else {}
        variables |= {"MEM_PORT_API_KEY": key} if key else {}
        return cls(f"{url}/mcp", {**headers, **authorization}, bridge, variables)


@frozen
class Client:
    title: str
    # Relative to a project, or None if the client has only the user's file.
    project_file: str | None
    user_file: Callable[[], Path]
    url_key: str | None = "url"
    servers_key: str = "mcpServers"
    headers_key: str = "headers"
    needs_type: bool = False
    is_toml: bool = False

    def entry(self, connection: Connection, *, stdio: bool = False) -> dict[str, Any]:
        if stdio or self.url_key is None:
            environment = {"env": dict(connection.bridge_environment)} if connection.bridge_environment else {}
            kind = {"type": "stdio"} if self.needs_type else {}
            return {**kind, "command": connection.bridge[0], "args": connection.bridge[1:], **environment}
        kind = {"type": "http"} if self.needs_type else {}
        return {**kind, self.url_key: connection.url, self.headers_key: dict(connection.headers)}

    def snippet(self, entry: dict[str, Any], name: str = SERVER_NAME) -> str:
        settings = {self.servers_key: {name: entry}}
        return tomlkit.dumps(settings).strip() if self.is_toml else json.dumps(settings, indent=2, ensure_ascii=False)


def own_command() -> list[str]:
    """By absolute path, since desktop apps and service managers do not have the shell's PATH."""
    script = shutil.which("mem-port", path=Path(sys.executable).parent)
    return [script] if script else [sys.executable, "-m", "memport"]


def _home(name: str) -> Callable[[], Path]:
    return lambda: Path.home() / name


def _app_settings(app: str, name: str) -> Callable[[], Path]:
    return lambda: platformdirs.user_config_path(app, appauthor=False, roaming=True) / name


def _windsurf() -> Path:
    current, former = Path.home() / ".config/devin", Path.home() / ".codeium/windsurf"
    return (former if former.is_dir() and not current.is_dir() else current) / "mcp_config.json"


CLIENTS = {
    "claude-code": Client("Claude Code", ".mcp.json", _home(".claude.json"), needs_type=True),
    "claude-desktop": Client(
        "Claude Desktop", None, _app_settings("Claude", "claude_desktop_config.json"), url_key=None
    ),
    "cursor": Client("Cursor", ".cursor/mcp.json", _home(".cursor/mcp.json")),
    "vscode": Client(
        "VS Code", ".vscode/mcp.json", _app_settings("Code", "User/mcp.json"), servers_key="servers", needs_type=True
    ),
    "windsurf": Client("Windsurf", None, _windsurf, url_key="serverUrl"),
    "codex": Client(
        "Codex",
        ".codex/config.toml",
        _home(".codex/config.toml"),
        servers_key="mcp_servers",
        headers_key="http_headers",
        is_toml=True,
    ),
    "gemini": Client("Gemini CLI", ".gemini/settings.json", _home(".gemini/settings.json"), url_key="httpUrl"),
}
