"""Commands on one library."""

import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import click

from memport.adapters.exporters.bundle import write_for_mem_port
from memport.adapters.exporters.markdown_files import write_markdown
from memport.adapters.importers.detection import IMPORTERS, read_path
from memport.adapters.system.clock import SystemClock
from memport.config.settings import Settings
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.records import KINDS
from memport.entrypoints.cli import options
from memport.entrypoints.cli.access import library_client
from memport.entrypoints.cli.terminal import note, print_json, print_table, say
from memport.entrypoints.cli.wording import command_line
from memport.entrypoints.commands.requests import export_name
from memport.entrypoints.presenters.safety_notes import notes_on

_SHOWN_CHARS = 240
_REVIVING = "To bring back what was deleted for good, pass --revive."


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, [])}


@click.command()
@click.argument("query", nargs=-1)
@options.library_id()
@options.also_libraries
@click.option("--kinds", help=f"Any of {', '.join(KINDS[:-1])} and {KINDS[-1]}, with commas between.")
@click.option("--author", help="Only what this author saved last.")
@click.option("--since", help="Only from this date on. It takes words too, such as 'last week'.")
@click.option("--until", help="Only up to this date or these words, included.")
@click.option("--order", help="date, or changed: the list, --since and --until go by the last change.  [default: date]")
@click.option("--min-score", help="The lowest cosine similarity to show.")
@click.option("--limit", default=10, show_default=True, help="How many results.")
@options.as_json
@options.remote
@options.with_settings
async def search(
    settings: Settings,
    query: tuple[str, ...],
    library_id: str,
    also_libraries: str | None,
    kinds: str | None,
    limit: int,
    as_json: bool,
    url: str | None,
    **filters: str | None,
) -> None:
    """Search a library. With no QUERY, list the newest records."""
    values = _given(query=" ".join(query), kinds=options.comma_list(kinds), limit=limit, **filters)
    async with library_client(settings, url, library_id, also_libraries) as client:
        found = await client.recall(values)
    note(*found.notes)
    rows = found.rows
    if as_json:
        print_json(rows)
    elif rows:
        heading, date = ("Changed", "updated_at") if "updated_at" in rows[0] else ("Date", "date")
        print_table(["Id", heading, "Text"], [[row["id"], row[date][:10], _line(row)] for row in rows], wrapping="Text")
    else:
        say("Nothing found.")


def _line(row: dict[str, Any]) -> str:
    text = " ".join(": ".join(dict.fromkeys(row[key] for key in ("title", "excerpt") if key in row)).split())
    return text if len(text) <= _SHOWN_CHARS else text[:_SHOWN_CHARS] + "…"


@click.command()
@click.argument("content", nargs=-1, required=True)
@options.library_id()
@click.option("--type", "memory_type", help="fact, preference, decision, task or reference.  [default: fact]")
@click.option("--importance", help="From 0 to 1.  [default: 0.5]")
@click.option("--entity", "entity_refs", multiple=True, help="An entity that it mentions. Repeat it for more.")
@options.keep_secrets
@options.as_json
@options.remote
@options.with_settings
async def save(
    settings: Settings,
    content: tuple[str, ...],
    library_id: str,
    memory_type: str | None,
    importance: str | None,
    entity_refs: tuple[str, ...],
    keep_secrets: bool,
    as_json: bool,
    url: str | None,
) -> None:
    """Save CONTENT as a memory. A lone - reads standard input."""
    text = (
        sys.stdin.buffer.read().decode(errors="surrogateescape").rstrip("\r\n")
        if content == ("-",)
        else " ".join(content)
    )
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise InvalidInput("CONTENT is not UTF-8. Convert it first.")
    values = _given(content=text, memory_type=memory_type, importance=importance, entity_refs=list(entity_refs))
    async with library_client(settings, url, library_id) as client:
        saved = await client.save(values | _given(keep_secrets=keep_secrets or None))
    lines = [f"- {memory_id}: {quoted(other, 200)}" for memory_id, other in saved.may_replace.items()]
    heading = "Near duplicates are stored too:" if saved.near_duplicates else "It may replace one of these, which stay:"
    notes = ["\n".join([heading, *lines])] if lines else []
    editing = command_line("edit", saved.id, "--library-id", library_id, "--keep-secrets", "--content")
    notes[:0] = notes_on(saved.screening, f"run: {editing} TEXT")
    if as_json:
        print_json({"id": saved.id, "notes": notes})
    else:
        say(f"Saved memory {saved.id}", *notes)


@click.command()
@options.library_id()
@click.option(
    "--out",
    type=Path,
    help="The file to write, or for Markdown the folder.  [default: in the data directory's exports]",
)
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["bundle", "markdown", "mem-port"]),
    default="bundle",
    show_default=True,
    help="markdown holds ADRs and skills. mem-port is a bundle without attributes, for the TypeScript program.",
)
@click.option("--memory-types", help="Only memories of these types, with commas between.")
@click.option("--since", help="Only what was saved or changed from this date on. It takes words too.")
@click.option("--entity-ids", help="Only what mentions these entities, with commas between.")
@options.remote
@options.with_settings
async def export(
    settings: Settings,
    library_id: str,
    out: Path | None,
    file_format: str,
    memory_types: str | None,
    since: str | None,
    entity_ids: str | None,
    url: str | None,
) -> None:
    """Write a library to one portable file."""
    values = _given(
        memory_types=options.comma_list(memory_types), since=since, entity_ids=options.comma_list(entity_ids)
    )
    now = SystemClock().now()
    name = export_name(library_id, now)
    name = name.removesuffix(".memport.json") if file_format == "markdown" else name
    path = (out or settings.data_dir / "exports" / name).expanduser().absolute()
    path = path / name if path.is_dir() and file_format != "markdown" else path
    with tempfile.TemporaryDirectory() as folder:
        # The other formats are made from a bundle, which is all that a daemon sends.
        bundle = path if file_format == "bundle" else Path(folder, "bundle.json")
        async with library_client(settings, url, library_id) as client:
            counts = await client.export(values, bundle)
            if not re.search("[1-9]", counts):
                # A download carries no notes, and an empty list tells whether the library exists.
                note(*(await client.recall({"limit": 1})).notes)
        if file_format == "markdown":
            counts = write_markdown(read_path(bundle, now).snapshot, path)
        elif file_format == "mem-port":
            write_for_mem_port(read_path(bundle, now).snapshot, path)
    say(f"Exported {counts} to {path}")


@click.command("import")
@options.library_id()
@click.option(
    "--in",
    "source",
    type=Path,
    required=True,
    help="A repository, instruction files, notes, ADRs, skills, a bundle, or another tool's export.",
)
@click.option(
    "--as",
    "kind",
    metavar="KIND",
    help=f"Read it as one of: {', '.join(one.name for one in IMPORTERS)}.  [default: what it looks like]",
)
@click.option("--mode", help="merge, or overwrite, which backs the library up and empties it first.  [default: merge]")
@click.option(
    "--on-conflict",
    help="skip or update a record that is there already.  "
    "[default: skip for bundles, other servers' exports and folders of ADRs or skills, and otherwise update]",
)
@click.option("--dry-run", is_flag=True, help="Only count.")
@options.revive
@options.remote
@options.with_settings
async def import_(
    settings: Settings,
    library_id: str,
    source: Path,
    kind: str | None,
    mode: str | None,
    on_conflict: str | None,
    dry_run: bool,
    revive: bool,
    url: str | None,
) -> None:
    """Import a file or folder, all of it or nothing. Prints the counts as JSON."""
    async with library_client(settings, url, library_id) as client:
        report = await client.import_file(
            _given(mode=mode, on_conflict=on_conflict, dry_run=dry_run, revive=revive or None),
            source.expanduser(),
            kind,
        )
    note(
        *report.notes,
        *([_REVIVING] if report.counts.left_deleted else []),
        *(["Dry run: nothing was changed."] if dry_run else []),
    )
    print_json(report.counts.as_json())


COMMANDS = [search, save, export, import_]
