"""`mem-port library`: tidying, renaming and deleting one."""

from collections.abc import Iterator

import click

from memport.adapters.copilots import header_values
from memport.config.settings import Settings
from memport.domain.model.errors import InvalidInput, NotFound, quoted
from memport.domain.model.names import library_key
from memport.domain.services.library.missing import close_names, suggestion
from memport.entrypoints.cli.console import options
from memport.entrypoints.cli.console.access import as_owner
from memport.entrypoints.cli.console.terminal import answer, is_interactive, say
from memport.entrypoints.cli.console.wording import command_line
from memport.entrypoints.cli.library.tidying import tidy
from memport.entrypoints.commands.libraries import DeleteLibrary, ListLibraries, Removal, RenameLibrary
from memport.entrypoints.presenters.rows import counted


@click.group()
def library() -> None:
    """Tidy, rename or delete a library."""


library.add_command(tidy)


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
