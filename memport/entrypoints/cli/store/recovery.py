"""Commands that find damage and mend it."""

from collections.abc import Iterator
from pathlib import Path

import click

from memport.config.settings import Settings
from memport.domain.services.recovery.combining import Outcome
from memport.domain.services.recovery.repairing import Repaired
from memport.entrypoints.cli.console import options
from memport.entrypoints.cli.console.access import as_owner
from memport.entrypoints.cli.console.terminal import print_json, say
from memport.entrypoints.cli.console.wording import hint
from memport.entrypoints.commands.maintenance import Repair, Verify

_MOST_LISTED = 50
_LOSSES = ("lost", "outdated", "unlinked", "lost_changes", "may_lack_more")


@click.command()
@options.as_json
@options.with_settings
async def verify(settings: Settings, as_json: bool) -> int:
    """Read the whole store, and check its checksums and invariants. Exits with 1 if anything is wrong."""
    result = await as_owner(settings, Verify)
    if as_json:
        print_json({"records": result.records, "problems": result.problems})
    elif result.problems:
        say(*_some(result.problems), hint("Run: mem-port repair"))
    else:
        say(f"The store is whole: {sum(result.records.values()):,} records in {len(result.records)} libraries.")
    return int(bool(result.problems))


@click.command()
@click.option("--backup", type=Path, help="The backup to fill in from.  [default: the latest]")
@options.revive
@options.as_json
@options.with_settings
async def repair(settings: Settings, backup: Path | None, revive: bool, as_json: bool) -> None:
    """Rebuild a damaged store from what is readable and the latest backup, and list what could not be recovered."""
    result = await as_owner(settings, Repair, backup=backup and str(backup.expanduser().absolute()), revive=revive)
    if as_json:
        print_json(result)
    else:
        say(*repair_lines(result))


def repair_lines(result: Repaired) -> Iterator[str]:
    if not result.problems:
        yield "The store is whole. Nothing was changed."
        return
    yield from _some(result.problems)
    for outcome in result.libraries:
        yield f"Library {outcome.library_id!r}: {outcome.records:,} records."
        yield from (f"  {line}" for line in _details(outcome))
    if accounts := result.accounts:
        yield hint("Accounts: some came from the backup. Check: mem-port admin list")
        yield from (f"  {line}" for line in _details(accounts))
    outcomes = [*result.libraries, *([accounts] if accounts else [])]
    if result.may_lack_libraries:
        yield "The list of libraries may be incomplete: any that is not named above is lost."
    is_partial = result.may_lack_libraries or any(getattr(one, key) for one in outcomes for key in _LOSSES)
    yield "Repaired, but for what is listed above." if is_partial else "Repaired. Nothing is missing."
    yield from (f"What was damaged is kept in {place}" for place in result.kept)


def _details(outcome: Outcome) -> Iterator[str]:
    if outcome.from_backup:
        yield f"Taken from {outcome.backup}: {len(outcome.from_backup):,}"
    yield from _some([f"Not recovered: {record_id}" for record_id in outcome.lost])
    yield from _some([f"Not recovered: the last change to {record_id}" for record_id in outcome.outdated])
    yield from _some([f"Not recovered: the mentions of {record_id}" for record_id in outcome.unlinked])
    if outcome.left_deleted:
        yield f"Left out, as deleted for good or taken away since: {outcome.left_deleted:,}"
    since = " since the backup" if outcome.backup else "; there is no backup"
    if outcome.lost_changes:
        yield f"Not recovered, or not for certain: {outcome.lost_changes:,} changes{since}"
    elif outcome.may_lack_more:
        yield f"May lack other changes{since}"
    yield from _some([f"Mended: {problem}" for problem in outcome.mended])


def _some(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LISTED
    return lines[:_MOST_LISTED] + [f"… and {more:,} more, which --json lists."] * (more > 0)


COMMANDS = [verify, repair]
