"""Reads the `.env` file, and expands variables in settings."""

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path

from memport.domain.model.errors import InvalidInput, Misconfigured

_BRACED = re.compile(r"\$\{(?P<name>\w+)(?::-(?P<default>[^}$]*))?\}")
# As a shell writes it, and as Windows does.
_IN_A_PATH = re.compile(rf"{_BRACED.pattern}|\$(?P<bare>[A-Za-z_]\w*)|%(?P<percent>[A-Za-z_]\w*)%")


def read_env_file(environment: Mapping[str, str], prefix: str, paths: set[str]) -> dict[str, str]:
    """`${NAME}` is expanded where it is set, except between single quotes. `paths` are left to `expand_path`."""
    named = environment.get(f"{prefix}ENV_FILE")
    path = Path(named or ".env").expanduser()
    if named == os.devnull or not (named or path.is_file()):
        return {}
    # Imported late, since a hook with no file would wait for them.
    from dotenv.parser import parse_stream

    from memport.adapters.system.files import read_text

    try:
        bindings = list(parse_stream(io.StringIO(read_text(path))))
    except InvalidInput as error:
        raise Misconfigured(f"{prefix}ENV_FILE: {error}") from None
    values: dict[str, str] = {}
    for binding in bindings:
        # The file may be another program's too, so only our own lines must be right.
        if (binding.error or (binding.key and binding.value is None)) and prefix in binding.original.string.upper():
            blank_lines = binding.original.string.removesuffix(binding.original.string.lstrip()).count("\n")
            raise Misconfigured(
                f"{path}:{binding.original.line + blank_lines}: write a setting as NAME=value, with any quotes closed."
            )
        if binding.key and binding.value:
            is_literal = binding.original.string.partition("=")[2].lstrip().startswith("'")
            is_left = is_literal or binding.key.upper() in paths
            is_left = is_left or binding.value.startswith("surrealkv://")
            value = binding.value if is_left else _expanded(_BRACED, binding.value, {**values, **environment})
            values[binding.key] = values[binding.key.upper()] = value
    return values


def expand_path(text: str, variables: Mapping[str, str]) -> str:
    """Raises ValueError for a `${NAME}` that is not set, rather than make a folder of that name."""
    expanded = _expanded(_IN_A_PATH, text, variables)
    # 1.0.0 took such a name literally, and may have stored there.
    if _IN_A_PATH.search(text) and Path(text).expanduser().is_dir():
        return text
    if unset := _BRACED.search(expanded):
        raise ValueError(f"names {unset[0]}, which is not set")
    return expanded


def _expanded(pattern: re.Pattern[str], text: str, variables: Mapping[str, str]) -> str:
    def value(found: re.Match[str]) -> str:
        groups = found.groupdict()
        name = groups["name"] or groups["bare"] or groups["percent"]
        return variables.get(name) or (found[0] if found["default"] is None else found["default"])

    return pattern.sub(value, text)
