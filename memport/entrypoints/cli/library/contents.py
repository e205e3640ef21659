"""Commands on one library."""

import tempfile
from pathlib import Path
from typing import Any

import click
from attrs import asdict

from memport.adapters.exporters.bundle import write_for_mem_port
from memport.adapters.exporters.markdown_files import write_markdown
from memport.adapters.importers.detection import IMPORTERS, read_path
from memport.adapters.system.clock import SystemClock
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.projects import EVERYWHERE
from memport.domain.model.records import KINDS
from memport.domain.services.transfer.exporting import without_markers
from memport.entrypoints.cli import receipts
from memport.entrypoints.cli.console import library_flag, options
from memport.entrypoints.cli.console.access import Target
from memport.entrypoints.cli.console.terminal import note, print_json, print_table, read_stdin, say
from memport.entrypoints.cli.console.wording import command_line, hint, hinted
from memport.entrypoints.commands.memories import SaveMemory
from memport.entrypoints.commands.records import Recall
from memport.entrypoints.commands.transfer import export_name
from memport.entrypoints.presenters.rows import one_line

_SHOWN_CHARS, _QUERY_CHARS = 240, 24


@click.command()
@click.argument("query", nargs=-1)
@options.library_id()
@options.also_libraries
@options.project_to_read
@click.option("--query", "queries", multiple=True, help="A query with its own share of the results. Give up to five.")
@click.option("--kinds", help=f"Any of {', '.join(KINDS[:-1])} and {KINDS[-1]}, with commas between.")
@click.option("--author", help="Only what this author saved last.")
@click.option("--since", help="Only from this date on. It takes words too, such as 'last week'.")
@click.option("--until", help="Only up to this date or these words, included.")
@click.option("--order", help="date, or changed: the list, --since and --until go by the last change.  [default: date]")
@click.option("--min-score", help="The lowest cosine similarity to show.")
@click.option("--limit", default=10, show_default=True, help="How many results.")
@options.as_json
@options.with_target
async def search(target: Target, query: tuple[str, ...], kinds: str | None, as_json: bool, **filters: Any) -> None:
    """Search a library. With no QUERY, list the newest records."""
    target, filters = target.here(), {name: value for name, value in filters.items() if value != ()}
    found = await target.send(Recall, query=" ".join(query) or None, kinds=options.comma_list(kinds) or None, **filters)
    note(*hinted(found.notes))
    rows = found.rows
    if as_json:
        print_json(rows)
    elif rows:
        heading = "Changed" if "updated_at" in rows[0] else "Date"
        columns = {"Id": [row["id"] for row in rows], heading: [_day(row) for row in rows]}
        if any("project" in row for row in rows):
            columns["Project"] = ["" if row["kind"] == "entity" else row.get("project", EVERYWHERE) for row in rows]
        if any("query" in row for row in rows):
            columns["Query"] = [one_line(row.get("query", ""), _QUERY_CHARS) for row in rows]
        columns["Text"] = [_line(row) for row in rows]
        print_table(list(columns), list(zip(*columns.values(), strict=True)), wrapping="Text")
    elif library_flag.is_typed():
        say("Nothing found.")
    else:
        say(f"Nothing found in the library {quoted(target.library_id)}. {hint('mem-port libraries')} lists all.")


def _day(row: dict[str, Any]) -> str:
    if "episode_date" in row and "updated_at" not in row:
        return f"{row['episode_date'][:10]} (episode)"
    return str(row.get("updated_at", row["date"])[:10])


def _line(row: dict[str, Any]) -> str:
    row = row | {"title": f"Turn {row['turn']}"} if "turn" in row else row
    return one_line(": ".join(dict.fromkeys(row[key] for key in ("title", "excerpt") if key in row)), _SHOWN_CHARS)


@click.command()
@click.argument("content", nargs=-1, required=True)
@options.library_id()
@options.project("A project's name, or everywhere.  [default: this repository's]")
@click.option("--type", "memory_type", help="fact, preference, decision, task or reference.  [default: fact]")
@click.option("--importance", help="From 0 to 1.  [default: 0.5]")
@click.option("--entity", "entity_refs", multiple=True, help="An entity that it mentions. Repeat it for more.")
@click.option("--subject", help="What it is about, in two to five words and without its value.")
@click.option("--cue", "cues", multiple=True, help="A question or task in which it matters. Repeat it for up to five.")
@click.option("--applies-to", multiple=True, help="When a hook gives it: path:PATTERN or command:WORDS. Repeat it.")
@options.keep_secrets
@options.as_json
@options.with_target
async def save(target: Target, content: tuple[str, ...], as_json: bool, **fields: Any) -> None:
    """Save CONTENT as a memory. A lone - reads standard input."""
    text = read_stdin() if content == ("-",) else " ".join(content)
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise InvalidInput("CONTENT is not UTF-8. Convert it first.")
    saved = await target.here().send(SaveMemory, content=text, **fields)
    lines = [f"- {one.id}: {quoted(one.content, 200)}" for one in saved.similar]
    has_duplicate = any(one.is_near_duplicate for one in saved.similar)
    heading = "Near duplicates are stored too:" if has_duplicate else "It may replace one of these, which stay:"
    editing = command_line("edit", saved.id, "--keep-secrets", "--content")
    notes = saved.warnings(f"run: {editing} TEXT") + (["\n".join([heading, *lines])] if lines else [])
    if as_json:
        print_json({"id": saved.id, "notes": notes} | ({"project": saved.project} if saved.project else {}))
    else:
        say(saved.text, *notes)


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
@options.project("Only this project's records, or everywhere's.  [default: the whole library]")
@options.with_target
async def export(
    target: Target,
    out: Path | None,
    file_format: str,
    memory_types: str | None,
    since: str | None,
    entity_ids: str | None,
    project: str | None,
) -> None:
    """Write a library to one portable file."""
    scope = {"memory_types": options.comma_list(memory_types), "entity_ids": options.comma_list(entity_ids)}
    now = SystemClock().now()
    name = export_name(target.library_id, now)
    name = name.removesuffix(".memport.json") if file_format == "markdown" else name
    path = (out or target.settings.data_dir / "exports" / name).expanduser().absolute()
    path = path / name if path.is_dir() and file_format != "markdown" else path
    with tempfile.TemporaryDirectory() as folder:
        # The other formats are made from a bundle, which is all that a daemon sends.
        bundle = path if file_format == "bundle" else Path(folder, "bundle.json")
        async with target.client() as client:
            exported = await client.export(bundle, since=since, project=project, **scope)
        note(*exported.notes)
        counts = exported.text
        if file_format == "markdown":
            counts = write_markdown(read_path(bundle, now).snapshot, path)
        elif file_format == "mem-port":
            write_for_mem_port(without_markers(read_path(bundle, now).snapshot), path)
    say(f"Exported {counts} to {path}")


@click.command("import")
@options.library_id("The library. An overwrite must name it.  [default: MEM_PORT_LIBRARY_ID, or personal]")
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
@click.option(
    "--exclude",
    multiple=True,
    metavar="PATTERN",
    help="Leave out the files that this gitignore pattern matches, from the folder of --in. Repeat it for more.",
)
@click.option("--mode", help="merge, or overwrite, which backs the library up and empties it first.  [default: merge]")
@click.option(
    "--on-conflict",
    help="skip or update a record that is there already.  "
    "[default: skip for bundles, other servers' exports and folders of ADRs or skills, and otherwise update]",
)
@options.project(
    "Put it all in this project, or everywhere. An overwrite then replaces only that.  "
    "[default: the repository that each file lies in]"
)
@click.option("--dry-run", is_flag=True, help="Only count.")
@options.revive
@options.with_target
async def import_(target: Target, source: Path, kind: str | None, dry_run: bool, **arguments: Any) -> None:
    """Import a file or folder, all of it or nothing. Prints the counts as JSON."""
    if (arguments["mode"] or "").strip().lower() == "overwrite":
        library_flag.require_typed("An overwrite replaces all that is there")
    receipt = receipts.Draft.begin(source.expanduser(), target.library_id, target.settings.data_dir)
    async with target.client() as client:
        report = await client.import_file(source.expanduser(), kind, dry_run=dry_run, **arguments)
    if receipt and report.repeat:
        receipt.keep(asdict(report.repeat.checkpoint), report.repeat.counts.as_json())
    note(
        *hinted(report.notes),
        *([receipts.REVIVING] if report.counts.left_deleted else []),
        *(["Dry run: nothing was changed."] if dry_run else []),
    )
    print_json(report.counts.as_json())


COMMANDS = [search, save, export, import_]
