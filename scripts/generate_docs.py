"""Writes the pages that come from the code. A test fails when one is out of date."""

from pathlib import Path

import attrs
import click

from memport.config.settings import Settings
from memport.config.sources import PREFIX
from memport.entrypoints.cli.app import cli
from memport.entrypoints.commands.base import arguments
from memport.entrypoints.commands.registry import TOOLS

ROOT = Path(__file__).parents[1]
NOTICE = "Written by scripts/generate_docs.py from the code."


def _allowed(schema):
    if "items" in schema:
        return f"list of {_allowed(schema['items'])}"
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    return schema["type"] + (f", {schema['minimum']:,} to {schema['maximum']:,}" if "minimum" in schema else "")


def tools():
    lines = [f"<!-- {NOTICE} -->", "# Tools", "", "[Using memport](using.md) has the rules that they share."]
    for name, tool in TOOLS.items():
        schema, kind = arguments.schema(tool), "Writes." if tool.writes else "Reads."
        lines += ["", f"## {name}", "", f"{' '.join(tool.__doc__.split())} {kind}", ""]
        lines += ["| Argument | Takes | Default | Meaning |", "|---|---|---|---|"]
        for argument, own in schema["properties"].items():
            default = "required" if argument in schema.get("required", ()) else own.get("default", "")
            lines.append(f"| `{argument}` | {_allowed(own)} | {default} | {own.get('description', '')} |")
    return lines


def _usage(name, command):
    if isinstance(command, click.Group):
        return [line for child, own in command.commands.items() for line in _usage(f"{name} {child}", own)]
    context = click.Context(command)
    words = [name, *(piece for parameter in command.params for piece in parameter.get_usage_pieces(context))]
    flags = [parameter.get_help_record(context) for parameter in command.params if isinstance(parameter, click.Option)]
    listed = [
        f"- `{flag}`: {' '.join(text.split())}" for flag, text in flags if not flag.startswith(("--port", "--data-dir"))
    ]
    return ["", f"## {' '.join(words)}", "", " ".join(command.help.split()), *([""] if listed else []), *listed]


def commands():
    shared = (
        "Commands read [the same settings](../.env.example), and take `--port` and `--data-dir`. They work through "
        "the daemon when it runs, and open the store themselves when it does not. A failure prints one line and "
        "exits non-zero. `mem-port` alone serves, and `--version` or `-v` prints the version."
    )
    return [f"<!-- {NOTICE} -->", "# Commands", "", shared, *_usage("mem-port", cli)]


def settings():
    lines = [
        f"# {NOTICE}",
        "# Flags beat the environment, which beats this file. Copy it to .env, or name it in MEM_PORT_ENV_FILE.",
        "# ${NAME} is expanded, except between single quotes. In a path, it and $NAME always are.",
        "# Each setting shows its default.",
    ]
    for field in attrs.fields(Settings):
        default = (
            {None: "", True: "on"}[field.default] if field.default is None or field.default is True else field.default
        )
        lines += ["", f"# {field.metadata['meaning'].replace('`', '')}.", f"#{PREFIX}{field.name.upper()}={default}"]
    return lines


PAGES = {"docs/tools.md": tools, "docs/commands.md": commands, ".env.example": settings}


def text(name):
    return "\n".join(PAGES[name]()) + "\n"


if __name__ == "__main__":
    for page in PAGES:
        (ROOT / page).write_text(text(page), "utf-8")
