"""`mem-port library`: tidying, renaming and deleting one."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from memport.adapters.copilots import header_values
from memport.config.settings import Settings
from memport.domain.model.errors import InvalidInput, NotFound, quoted
from memport.domain.model.names import library_key
from memport.domain.model.projects import ALL, EVERYWHERE, NAME_CHARS
from memport.domain.services.library.missing import close_names, suggestion
from memport.entrypoints.cli.console import options
from memport.entrypoints.cli.console.access import Target, as_owner
from memport.entrypoints.cli.console.terminal import answer, is_interactive, note, print_json, say
from memport.entrypoints.cli.console.wording import command_line, hinted
from memport.entrypoints.cli.library.projects import moved_lines
from memport.entrypoints.client.deleted_files import deleted_files
from memport.entrypoints.commands.libraries import DeleteLibrary, ListLibraries, Removal, RenameLibrary
from memport.entrypoints.commands.projects import Reorganised
from memport.entrypoints.commands.tidying import AcceptHome, Fix, Tidy, TidyReport
from memport.entrypoints.presenters.findings import HEADINGS
from memport.entrypoints.presenters.rows import counted

Row = Mapping[str, Any]


@click.group()
def library() -> None:
    """Tidy, rename or delete a library."""


@library.command()
@options.library_id()
@options.project("Only this project's records, and those that are proposed for it.  [default: all]")
@click.option("--accept", is_flag=True, help="Move all that are proposed for --project there, after a backup.")
@click.option("--limit", default=50, show_default=True, help="How many findings of each sort.")
@click.option("--part", default=1, show_default=True, help="Which part of a large library. 1 is the latest changed.")
@options.as_json
@options.with_target
async def tidy(target: Target, project: str | None, accept: bool, limit: int, part: int, as_json: bool) -> None:
    """List suspected secrets, duplicates, likely outdated facts, memories about deleted files, look-alike entities and
    records that lack a project.

    At a terminal it asks about each fix. Otherwise it changes nothing.
    """
    if accept and project in (None, ALL, EVERYWHERE):
        raise click.UsageError("--accept needs --project, with the project to move records to.")
    async with target.client(must_exist=True) as client:
        deleted = await deleted_files(client, target.settings.data_dir, Path(), project=project, part=part)
        report = await client.send(Tidy, project=project, limit=limit, part=part, deleted=deleted or None)
    if accept:
        if not report.homes:
            raise InvalidInput("No record is proposed for that project. Nothing was changed.")
        moved = await _accept_all(target, report, report.homes[0].project)
        return print_json(moved) if as_json else say(*moved_lines(moved))
    if as_json:
        return print_json(report)
    findings, asks, fixed = report.findings, report.can_fix and is_interactive(), 0
    settled: set[str | None] = set()
    for place, finding in enumerate(findings):
        if (home := finding.get("home")) in settled:
            fixed += 1
            continue
        if not place or finding["problem"] != findings[place - 1]["problem"]:
            say(f"{HEADINGS[finding['problem']]} ({report.totals[finding['problem']]:,})", f"Fix: {finding['fix']}", "")
        say(*_finding_lines(finding))
        if asks and (choice := _choose(finding, _offered(report, place))) != "n":
            if choice == "q":
                break
            if is_fixed := await _fix(target, report, finding, choice):
                settled |= {home} if choice == "a" else set()
            fixed += is_fixed
        say("")
    if not findings:
        say("Found nothing to tidy.")
    elif asks:
        say(f"Fixed {fixed:,} of {len(findings):,}.")
    else:
        say(
            "Nothing was changed. "
            + ("At a terminal, this asks about each fix." if report.can_fix else "You may only read this library.")
        )
    for left in report.homes if report.can_fix and not asks else ():
        flags = ["--project", left.project, *(["--part", str(part)] if part > 1 else []), "--accept"]
        accepting = command_line("library", "tidy", *flags)
        say(f"To move the {left.count:,} proposed for {quoted(left.project, NAME_CHARS)}, run: {accepting}")
    return say(*_left_out(report))


def _finding_lines(finding: Row) -> Iterator[str]:
    yield "  " + (f"To {quoted(finding['home'], NAME_CHARS)}. " if "home" in finding else "") + finding["reason"]
    for number, record in enumerate(finding["records"], 1):
        facts = [record["id"], record["updated_at"][:10], record["author"], "archived" if record["archived"] else ""]
        facts.append(record.get("project"))
        yield f"  {number}. {': '.join(filter(None, (record['title'], record['text'])))}"
        yield f"     {' · '.join(filter(None, facts))}"


def _offered(report: TidyReport, place: int) -> int:
    """How many records one answer can move: a project's all, until any of them has had an answer of its own."""
    home = report.findings[place].get("home")
    is_first = not place or report.findings[place - 1].get("home") != home
    return next((one.count for one in report.homes if one.project == home and is_first), 1)


def _choose(finding: Row, offered: int) -> str:
    numbers = [str(number) for number in range(1, len(finding["records"]) + 1)]
    if finding["problem"] == "secret":
        return answer("  Mask it? y: yes, n: no, q: quit", ["y", "n", "q"], "n")
    if finding["problem"] == "deleted-file":
        return answer("  Archive it? y: yes, n: no, q: quit", ["y", "n", "q"], "n")
    if finding["problem"] == "misplaced":
        whole = {"a": f"a: all {offered:,} for this project, "} if offered > 1 else {}
        return answer(f"  Move it? y: yes, {whole.get('a', '')}n: no, q: quit", ["y", *whole, "n", "q"], "n")
    others = "2: keep 2" if len(numbers) == 2 else f"2 to {len(numbers)}: keep that one"
    return answer(f"  Fix it? y: keep 1, {others}, n: no, q: quit", ["y", "n", "q", *numbers], "n")


async def _fix(target: Target, report: TidyReport, finding: Row, choice: str) -> bool:
    records = finding["records"]
    marks = [f"{record['id']}@{record['mark']}" for record in records]
    try:
        if choice == "a":
            done = list(moved_lines(await _accept_all(target, report, finding["home"])))
        elif "home" in finding:
            done = list(moved_lines(await target.send(AcceptHome, project=finding["home"], record=marks[0])))
        else:
            kept = records[0 if choice == "y" else int(choice) - 1]
            done = [await target.send(Fix, problem=finding["problem"], keep=kept["id"], records=marks)]
    except InvalidInput as error:
        note(f"  {error}" + (" Run this again to see it as it is now." if error.code == "stale" else ""))
        return False
    say(*(f"  {line}" for line in done))
    return True


async def _accept_all(target: Target, report: TidyReport, project: str) -> Reorganised:
    mark = next(home.mark for home in report.homes if home.project == project)
    return await target.send(AcceptHome, project=project, mark=mark, part=report.part)


def _left_out(report: TidyReport) -> Iterator[str]:
    if more := sum(report.totals.values()) - len(report.findings):
        yield f"{more:,} more findings are not shown. Raise --limit to see them."
    if report.parts > 1:
        following = f" --part {report.part + 1} is next." if report.part < report.parts else ""
        yield (
            f"This is part {report.part} of {report.parts}: {report.looked_at:,} of {report.total:,} "
            f"records and versions. The rest were not looked at.{following}"
        )
    yield from hinted(report.notes)


def _library_argument(name: str, shown: str) -> options.Decorator:
    return click.argument(
        name,
        metavar=shown,
        callback=lambda _context, _argument, text: library_key(header_values.decode(text, shown), shown),
    )


@library.command()
@_library_argument("old_id", "OLD")
@_library_argument("new_id", "NEW")
@options.with_settings
async def rename(settings: Settings, old_id: str, new_id: str) -> None:
    """Rename a library, after backing it up. Its workspace and grants follow. The daemon can keep running."""
    result = await as_owner(settings, RenameLibrary, old_id=old_id, new_id=new_id)
    say(f"Renamed {quoted(old_id)} to {quoted(new_id)}, with {_records(result)}.", *_backup_lines(result, old_id))
    if result.had_workspace:
        say("Its workspace and grants moved with it.")
    elif result.has_workspace:
        say(f"There is a workspace {quoted(new_id)}, whose members now reach this library.")
    outcome = "they are refused" if result.had_workspace else f"their saves start a new {quoted(old_id)}"
    say(f"Change library-id in your copilots, hooks and other machines' syncs. Until you do, {outcome}.")
    for sync in result.ended_syncs:
        theirs = [] if sync.is_folder else ["--their-library-id", sync.their_library_id]
        again = command_line("sync", "--library-id", new_id, "--with", sync.peer, *theirs, "--keep")
        say(f"Its sync with {sync.peer} has ended. To go on, run: {again}")


@library.command()
@_library_argument("library_id", "ID")
@click.option("--yes", is_flag=True, help="Do not ask for confirmation.")
@options.with_settings
async def delete(settings: Settings, library_id: str, yes: bool) -> None:
    """Delete a library, after backing it up. The daemon can keep running."""
    if not yes:
        await _confirm_deletion(settings, library_id)
    result = await as_owner(settings, DeleteLibrary, library_id=library_id)
    say(f"Deleted {quoted(library_id)}, with {_records(result)}.", *_backup_lines(result, library_id))
    say("That file stays until you delete it. Earlier backups and exports hold the library too.")
    say(*(f"Its sync with {sync.peer} has ended. The copy there is untouched." for sync in result.ended_syncs))
    say("A copilot that still names it, or another machine that syncs to it, will start it again.")
    if result.had_workspace:
        removing = command_line("admin", "remove-workspace", library_id)
        say(f"Its workspace and grants stay. To remove them, run: {removing}")


async def _confirm_deletion(settings: Settings, library_id: str) -> None:
    known = {row["library"]: row for row in await as_owner(settings, ListLibraries)}
    if library_id not in known:
        hint = suggestion(close_names(library_id, known))
        raise NotFound(f"There is no library {quoted(library_id)}.{hint}", code="unknown_library")
    if not is_interactive():
        raise InvalidInput("There is no terminal to confirm at. Nothing was deleted. Pass --yes.")
    held = counted(known[library_id])
    say(f"{quoted(library_id)} holds {held or 'no live records'}. It will be backed up first.")
    if answer("Delete it? y: yes, n: no", ["y", "n"], "n") != "y":
        raise InvalidInput("Nothing was deleted.")


def _records(result: Removal) -> str:
    return f"{result.records:,} record{'s' * (result.records != 1)}"


def _backup_lines(result: Removal, library_id: str) -> Iterator[str]:
    yield f"The backup is {result.backup}"
    yield f"To bring {quoted(library_id)} back, run: {command_line('restore', '--in', result.backup)}"


COMMANDS = [library]
