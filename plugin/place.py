"""Where the program is installed. A client replaces the plugin's own folder at each update."""

# ruff: noqa: PTH111
import os

VERSION = "1.2.0"
FOLDER = os.path.expanduser("~/.local/share/mem-port-plugin")
# There once the program is this version or a later one. The plugins of all copilots share it.
READY = f"{FOLDER}/ready-{VERSION}"
# Hooks share this lock while they run. An update holds it alone while it swaps the program's files.
IN_USE = f"{FOLDER}/in-use.lock"
