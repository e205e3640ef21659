"""Commands on one record."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click
from attrs import evolve

from memport.adapters.system.text import decode_text, read_bytes
from memport.domain.model.errors import InvalidInput, MemportError, quoted
from memport.domain.model.projects import NAME_CHARS, Checkout
from memport.domain.model.skill_keys import FRONT_MATTER
from memport.entrypoints.cli.console import options
from memport.entrypoints.cli.console.access import Target
from memport.entrypoints.cli.console.terminal import is_interactive, note, print_json, read_stdin, say
from memport.entrypoints.cli.console.wording import command_line, explain, hint
from memport.entrypoints.cli.library import drafts
from memport.entrypoints.commands.editing import DeleteVersions, EditRecord
from memport.entrypoints.commands.records import Forget, GetRecord, Recall, Restore
from memport.entrypoints.presenters.prose import FIELDS as PROSE
from memport.entrypoints.presenters.results import Changed, Details
from memport.entrypoints.presenters.rows import one_line, without_repeated_keys

_KEPT_ELSEWHERE = (
    "Backups hold what was deleted until they expire, or until you run: mem-port purge. "
    "Your own exports and a synced folder's git history keep it."
)
_LINE_CHARS = 100

_record_id = click.argument("record_id", metavar="ID")
_project = options.project("Whose ADR a number means: a project, or everywhere.  [default: this repository's]")


async def _within(target: Target, project: str | None) -> Target:
    if project is None:
        return target.here()
    # This refuses an unknown name, under which a number would mean everywhere's ADR.
    await target.here().send(Recall, must_exist=True, kinds=["adr"], limit=1, project=project)
    return evolve(target, checkout=Checkout(project))


def _stranded(changed: Changed) -> list[str]:
    return [one.sentence(f"run: {command_line('forget', one.id, '--undo')}") for one in changed.stranded]


@click.command()
@_record_id
@options.library_id()
@_project
@options.as_json
@options.with_target
async def show(target: Target, record_id: str, project: str | None, as_json: bool) -> None:
    """Show a record in full, with its versions. ID can also be an ADR's number."""
    target = await _within(target, project)
    record = (await target.send(GetRecord, must_exist=True, id=record_id)).row
    if as_json:
        print_json(record)
    else:
        say(*_lines(without_repeated_keys(record)))


def _lines(record: Mapping[str, Any]) -> Iterator[str]:
    yield record["id"] + (f" ({state})" if (state := _state(record)) else "")
    hidden = ("id", "kind", "library", "archived", "number", "version_of", "source_episode_id", "versions", *PROSE)
    facts = {name: value for name, value in record.items() if name not in hidden and value not in ([], {})}
    width = max(map(len, facts)) + 2
    for name, value in facts.items():
        lines = [json.dumps(value, ensure_ascii=False)] if name == "attributes" else _fact_lines(value)
        lines = value.split("\n") if name == FRONT_MATTER else lines
        yield from (f"  {'' if at else name:{width}}{line}" for at, line in enumerate(lines))
    prose = [name for name in PROSE if record.get(name)]
    for name in prose:
        yield from ["", f"{name.capitalize()}:", record[name]] if len(prose) > 1 else ["", record[name]]
    if versions := record.get("versions"):
        yield from ("", "Earlier versions, the latest first:")
        for version in versions:
            text = next((version[name] for name in (*PROSE, "name") if version.get(name)), "")
            yield f"  {version['id']}  {version['updated_at'][:10]}  {one_line(text, _LINE_CHARS)}"


def _state(record: Mapping[str, Any]) -> str:
    if record.get("version_of"):
        return f"an earlier version of {record['version_of']}"
    return ("superseded" if record.get("superseded_by") else "archived") if record["archived"] else ""


def _fact_lines(value: Any) -> list[str]:
    if isinstance(value, list):
        return [line for item in value for line in _fact_lines(item)]
    if isinstance(value, dict):
        words = (str(value[name]) for name in ("adr", "name", "title", "content") if name in value)
        return [f"{value['id']}  {one_line(' '.join(words), _LINE_CHARS)}"]
    return [" ".join(str(value).split())]


@click.command()
@_record_id
@options.library_id()
@_project
@click.option("--content", help="The new text of a memory, episode or skill. A lone - reads standard input.")
@click.option("--type", "memory_type", help="A memory's type: fact, preference, decision, task or reference.")
@click.option("--importance", help="A memory's importance, from 0 to 1.")
@click.option("--status", help="An ADR's status: accepted or deprecated.")
@click.option("--entity", "entities", multiple=True, help="Replaces the entities that it mentions. Repeat it for more.")
@click.option("--subject", help="What it is about, in two to five words. An empty one clears it.")
@click.option("--cue", "cues", multiple=True, help="Replaces its cues. Repeat it for up to five.")
@click.option("--applies-to", multiple=True, help="Replaces its triggers: path:PATTERN or command:WORDS. Repeat it.")
@click.option(
    "--set",
    "assignments",
    metavar="FIELD=VALUE",
    multiple=True,
    help="Any other field. An empty value clears it. Repeat it for more fields, or for the items of a list.",
)
@click.option("--from", "source", type=Path, help="A file in the editor's form, such as a refused edit leaves.")
@options.keep_secrets
@options.with_target
async def edit(
    target: Target,
    record_id: str,
    project: str | None,
    entities: tuple[str, ...],
    cues: tuple[str, ...],
    applies_to: tuple[str, ...],
    assignments: tuple[str, ...],
    source: Path | None,
    keep_secrets: bool,
    **flags: str | None,
) -> None:
    """Change a record, and keep what it was as a version. With no field given, it opens $VISUAL or $EDITOR."""
    if project and ":" in record_id:
        moving = command_line("project", "move", record_id, "--to", project)
        raise click.UsageError(f"--project only says whose ADR a number means. To move the record, run: {moving}")
    target = await _within(target, project)
    texts = _read_draft(source.expanduser()) if source else {}
    lists = {"entities": entities, "cues": cues, "applies_to": applies_to}
    texts |= _assigned([*assignments, *(f"{name}={item}" for name, items in lists.items() for item in items)])
    texts |= {name: text for name, text in flags.items() if text is not None}
    is_piped = flags["content"] == "-"
    if is_piped:
        texts["content"] = read_stdin()

    async def send(changes: Mapping[str, str], etag: str | None = None) -> None:
        given = {drafts.field_name(heading): text for heading, text in changes.items()}
        saved = await target.send(
            EditRecord, must_exist=True, id=record_id, texts=given, etag=etag, keep_secrets=keep_secrets
        )
        version = saved.version_id
        kept = f". What it was is kept as {version}" if version else ""
        usual = f"Updated {saved.id}{kept}" if kept or saved.is_filled_in else f"No change to {saved.id}"
        say(*([saved.text, *saved.notes] if saved.is_moved else [usual]))
        note(*saved.warnings("edit it again with --keep-secrets"), *_stranded(saved))

    if texts and not is_piped:
        return await send(texts)
    record = None if texts else await _editable(target, record_id)
    before = drafts.write(record.row["id"], drafts.texts_of(record.row)) if record else drafts.write(record_id, texts)
    path = _new_draft(before)
    try:
        if record:
            click.edit(filename=str(path))
            old = drafts.read(before)
            texts = {name: text for name, text in _read_draft(path).items() if text != old.get(name)}
            # So that sending it again leaves alone what others have changed meanwhile.
            path.write_bytes(drafts.write(record.row["id"], texts).encode())
        await send(texts, record.etag if record else None)
    except (MemportError, click.ClickException) as error:
        reason = explain(error) if isinstance(error, MemportError) else f"{error.format_message()}."
        meant = [record.row["id"]] if record else [record_id, *(["--project", project] if project else [])]
        again = command_line("edit", *meant, "--from", str(path))
        raise click.ClickException(f"{reason} What you typed is in {path}. To apply it, run: {again}") from None
    path.unlink()
    return None


async def _editable(target: Target, record_id: str) -> Details:
    """An edit of nothing meets every refusal that does not depend on what is typed."""
    if not (is_interactive() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise InvalidInput("There is no terminal for an editor. Give --content, or --set FIELD=VALUE.")
    async with target.client(must_exist=True) as client:
        await client.send(EditRecord, id=record_id, texts={})
        return await client.send(GetRecord, id=record_id)


def _assigned(assignments: list[str]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not equals:
            raise InvalidInput(f"must be FIELD=VALUE, not {quoted(assignment)}.", field="--set")
        texts[name] = f"{texts[name]}\n{text}" if name in texts else text
    return texts


def _read_draft(path: Path) -> dict[str, str]:
    """A lone carriage return stays, or a field that holds one would seem edited."""
    return drafts.read(decode_text(read_bytes(path), str(path)))


def _new_draft(text: str) -> Path:
    """Only its owner can read it."""
    with tempfile.NamedTemporaryFile("wb", prefix="memport-edit-", suffix=".txt", delete=False) as file:
        file.write(text.encode(errors="replace"))
    return Path(file.name)


@click.command()
@_record_id
@options.library_id()
@_project
@click.option("--hard", is_flag=True, help="Delete it for good, with its versions.")
@click.option("--versions", is_flag=True, help="Delete only its earlier versions, for good.")
@click.option("--undo", is_flag=True, help="Bring back an archived, superseded or merged record, or a version.")
@options.with_target
async def forget(target: Target, record_id: str, project: str | None, hard: bool, versions: bool, undo: bool) -> None:
    """Archive a record or a relation. ID can also be an ADR's number or, with --hard or --undo, one version."""
    if len(given := [flag for flag, on in (("--hard", hard), ("--versions", versions), ("--undo", undo)) if on]) > 1:
        raise click.UsageError(f"{given[0]} and {given[1]} cannot be used together.")
    target = await _within(target, project)
    if undo:
        restored = await target.send(Restore, must_exist=True, id=record_id)
        say(restored.text, *restored.remarks)
        return note(*_stranded(restored))
    if versions:
        count = await target.send(DeleteVersions, must_exist=True, id=record_id)
        say(f"Permanently deleted {count:,} earlier version{'s' * (count != 1)} of {record_id}")
        return note(*([hint(_KEPT_ELSEWHERE)] if count else []))
    async with target.client(must_exist=True) as client:
        row = {} if hard else (await client.send(GetRecord, id=record_id)).row
        if row.get("version_of"):
            raise InvalidInput(f"{record_id} is an earlier version, and so archived already. --hard deletes it.")
        gone = await client.send(Forget, id=record_id, hard=hard)
    is_owned = "project" in row and row["kind"] != "entity"
    say(gone.text + (f" in project {quoted(row['project'], NAME_CHARS)}" if is_owned else ""), *gone.warnings())
    kept = hint(_KEPT_ELSEWHERE) if hard else "It is still stored, and --undo restores it. --hard deletes it for good."
    return note(kept, *_stranded(gone))


COMMANDS = [show, edit, forget]
