"""A hook's flags, and the few settings that it needs to find a daemon that runs."""

import os
from pathlib import Path
from typing import NamedTuple

from memport.adapters.copilots import header_values
from memport.config.sources import expand_path, read_env_file

_PREFIX = "MEM_PORT_"
_DATA_DIR, _PORT, _KEY = f"{_PREFIX}DATA_DIR", f"{_PREFIX}PORT", f"{_PREFIX}API_KEY"


class Setup(NamedTuple):
    client: str
    library_id: str
    also_libraries: str
    captures: bool
    url: str | None
    key: str | None
    # None if it is the usual one.
    port: str | None
    data_dir: Path
    # From which a worker reads all settings, in the usual way.
    environment: dict[str, str]

    @property
    def headers(self) -> dict[str, str]:
        named = {"library-id": self.library_id, "also-libraries": self.also_libraries}
        return {name: header_values.encode(value) for name, value in named.items() if value}


def usual_data_dir() -> Path:
    import platformdirs

    return platformdirs.user_data_path("mem-port", appauthor=False, roaming=True)


def environment(env_file: str | None, **flags: str | None) -> dict[str, str]:
    """A named file is the only source but flags: a client's environment is that of whatever project it is in."""
    variables = dict(os.environ)
    if env_file:
        ours = [name for name in variables if name != _KEY and (name.startswith(_PREFIX) or name == "PORT")]
        variables = {name: value for name, value in variables.items() if name not in ours}
        variables[f"{_PREFIX}ENV_FILE"] = env_file
    return variables | {_PREFIX + name.upper(): value for name, value in flags.items() if value}


def data_dir(variables: dict[str, str]) -> Path:
    given = variables.get(_DATA_DIR, "").strip()
    return Path(expand_path(given, variables)).expanduser().resolve() if given else usual_data_dir()


def load(
    client: str, library_id: str, also_libraries: str | None, captures: bool, url: str | None, given: dict[str, str]
) -> Setup:
    from_file = read_env_file(given, _PREFIX, {_DATA_DIR})
    variables = from_file | {name: value for name, value in given.items() if value.strip()}
    ports = [source.get(name, "").strip() for source in (given, from_file) for name in (_PORT, "PORT")]
    return Setup(
        client,
        header_values.decode(library_id, "--library-id"),
        header_values.decode(also_libraries or "", "--also-libraries"),
        captures,
        url and url.rstrip("/").removesuffix("/mcp"),
        variables.get(_KEY, "").strip() or None,
        next((port for port in ports if port), None),
        data_dir(variables),
        given,
    )
