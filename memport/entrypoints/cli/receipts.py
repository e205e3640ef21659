"""Answers an import that is repeated with nothing changed, before the other commands are loaded.

An import leaves a receipt in the data directory, under a digest of its command line and settings. It holds a
fingerprint of the files and of this program, a checkpoint of the library, and the counts. It holds no text.
"""

import itertools
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import memport
from memport.adapters.git.checkouts import typed_project
from memport.adapters.importers.fingerprints import fingerprint
from memport.config import sources
from memport.domain.model.errors import MemportError
from memport.domain.model.names import digest
from memport.entrypoints.hooks import daemon, setup

REVIVING = "To bring back what was deleted for good, pass --revive."
_UNCHANGED = "Nothing has changed since the last import. To see its notes on the files, pass --dry-run."
_FOLDER, _MOST_KEPT = "imports", 200
# Beside our own settings, the variables that decide how files are read.
_VARIABLES = ("HOME", "USERPROFILE", "XDG_CONFIG", "GIT_", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "TZ")


class Draft(NamedTuple):
    """The receipt of this process's import. It is begun before any file is read, so that it misses no change."""

    path: Path
    state: str
    source: str
    library_id: str

    @classmethod
    def begin(cls, source: Path, library_id: str, data_dir: Path) -> "Draft | None":
        with suppress(MemportError, OSError, ValueError):
            if state := _state(sys.argv[1:], source, data_dir):
                return cls(_path(sys.argv[1:], data_dir), state, str(source), library_id)
        return None

    def keep(self, checkpoint: dict[str, Any], counts: dict[str, Any]) -> None:
        from memport.adapters.system.files import atomic_write

        receipt = {"state": self.state, "source": self.source, "library_id": self.library_id}
        with suppress(MemportError, OSError):
            self.path.parents[1].mkdir(mode=0o700, parents=True, exist_ok=True)
            with atomic_write(self.path) as file:
                file.write(json.dumps(receipt | {"checkpoint": checkpoint, "counts": counts}).encode())
            for old in sorted(self.path.parent.iterdir(), key=os.path.getmtime)[:-_MOST_KEPT]:
                old.unlink()


def answer(arguments: list[str]) -> bool:
    """Prints the import's answer, if a receipt holds. On any doubt the import runs, and reports what is wrong."""
    with suppress(MemportError, OSError, ValueError, LookupError, TypeError):
        flags = {name: _flag(arguments, f"--{name.replace('_', '-')}") for name in ("data_dir", "port", "key", "url")}
        given = {"data_dir": flags["data_dir"], "port": flags["port"], "api_key": flags["key"]}
        data_dir = sources.gather(os.environ, **given)[0]["data_dir"]
        receipt = json.loads(_path(arguments, data_dir).read_bytes())
        if receipt["state"] == _state(arguments, Path(receipt["source"]), data_dir) and _library_holds(
            receipt, flags["url"], given
        ):
            print(_UNCHANGED, *[REVIVING] * ("left_deleted" in receipt["counts"]), sep="\n", file=sys.stderr)
            sys.stdout.buffer.write(json.dumps(receipt["counts"], indent=2, ensure_ascii=False).encode() + b"\n")
            sys.stdout.flush()
            return True
    return False


def _flag(arguments: list[str], flag: str) -> str | None:
    spaced = [part for one in arguments for part in (one.split("=", 1) if one.startswith(f"{flag}=") else [one])]
    return dict(itertools.pairwise(spaced)).get(flag)


def _path(arguments: list[str], data_dir: Path) -> Path:
    source = os.path.expanduser(_flag(arguments, "--in") or "")  # noqa: PTH111
    settings = sorted(sources.gather(os.environ)[0].items())
    variables = sorted((name, value) for name, value in os.environ.items() if name.startswith(_VARIABLES))
    return data_dir / _FOLDER / digest(ascii((arguments, os.path.realpath(source), settings, variables)))[:32]


def _state(arguments: list[str], source: Path, data_dir: Path) -> str | None:
    """Another release, or an edited one, may read the same files otherwise."""
    package = Path(memport.__file__).parent
    program = [(one.st_size, one.st_mtime_ns, one.st_ino) for one in map(os.stat, sorted(package.rglob("*.py")))]
    files = fingerprint(source, data_dir)
    # It can name a folder, which stands for whatever project is there now.
    project = (typed := _flag(arguments, "--project")) and typed_project(typed, data_dir, "--project")
    return files and digest(ascii((files, program, project)))


def _library_holds(receipt: dict[str, Any], url: str | None, flags: dict[str, Any]) -> bool:
    own = setup.load("", receipt["library_id"], None, None, False, url, setup.environment(None, **flags))
    if running := daemon.running(own):
        return running.send(own, "still_imported", {}, **receipt["checkpoint"]) is True
    from memport.adapters.system import event_loop, logs
    from memport.config.settings import Settings
    from memport.domain.services.reading.snapshots import open_as_it_is
    from memport.domain.services.transfer.repeating import Checkpoint, still_holds
    from memport.stores import open_provider

    async def look(settings: Settings) -> bool:
        logs.configure(settings.log_format, "warning")
        async with open_provider(settings) as provider:
            store = await open_as_it_is(provider, receipt["library_id"])
            return store is not None and await still_holds(store, Checkpoint(**receipt["checkpoint"]))

    return event_loop.run(look(Settings.load(**flags)))
