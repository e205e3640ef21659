"""Where each client reads the user's own settings."""

import os
import sys
from collections.abc import Callable
from pathlib import Path


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ[variable]).expanduser().absolute() if os.environ.get(variable) else default


def _app_settings() -> Path:
    """The folder in which desktop apps keep settings. They follow XDG_CONFIG_HOME on Linux alone."""
    if sys.platform == "win32":
        return _folder("APPDATA", Path.home() / "AppData/Roaming")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return _folder("XDG_CONFIG_HOME", Path.home() / ".config")


def at_home(name: str, folder: str = "", variable: str = "") -> Callable[[], Path]:
    """The file in that folder of the user's home, unless the variable names another folder."""
    return lambda: _folder(variable, Path.home() / folder) / name


def claude_desktop() -> Path:
    folders = [_app_settings() / "Claude"]
    if sys.platform == "win32":
        # The Microsoft Store build reads a private copy of that folder.
        packages = _folder("LOCALAPPDATA", Path.home() / "AppData/Local") / "Packages"
        folders[:0] = [package / "LocalCache/Roaming/Claude" for package in sorted(packages.glob("Claude_*"))]
    return folders[0] / "claude_desktop_config.json"


def vscode() -> Path:
    return _app_settings() / "Code/User/mcp.json"


def windsurf() -> Path:
    current = (_app_settings() if sys.platform == "win32" else Path.home() / ".config") / "devin"
    former = Path.home() / ".codeium/windsurf"
    return (former if former.is_dir() and not current.is_dir() else current) / "mcp_config.json"
