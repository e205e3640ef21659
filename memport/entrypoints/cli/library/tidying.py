"""`mem-port library tidy`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click
from attrs import asdict

from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.projects import ALL, EVERYWHERE, NAME_CHARS
from memport.entrypoints.cli.console import options
from memport.entrypoints.cli.console.access import Target
from memport.entrypoints.cli.console.terminal import answer, is_interactive, note, print_json, say
from memport.entrypoints.cli.console.wording import command_line, hinted
from memport.entrypoints.cli.library.projects import moved_lines
from memport.entrypoints.client.deleted_files import deleted_files
from memport.entrypoints.commands.projects import Reorganised
from memport.entrypoints.commands.tidying import AcceptHome, Dismiss, Fix, Tidy, TidyReport
from memport.entrypoints.commands.usage import ListNeverGiven, Unused
from memport.entrypoints.presenters.findings import HEADINGS

Row = Mapping[str, Any]


@click.command()
@options.library_id()
@options.project("Only this project's records, and those that are proposed for it.  [default: all]")
@click.option("--accept", is_flag=True, help="Move all that are proposed for --project there, after a backup.")
@click.option("--dismissed", is_flag=True, help="List the findings that were dismissed, and offer to bring each back.")
@click.option("--limit", default=50, show_default=True, help="How many findings of each sort.")
@click.option("--part", default=1, show_default=True, help="Which part of a large library. 1 is the latest changed.")
@options.as_json
@options.with_target
async def tidy(
    target: Target, project: str | None, accept: bool, dismissed: bool, limit: int, part: int, as_json: bool
) -> None:
    """List suspected secrets, duplicates, likely outdated facts, memories about deleted files, look-alike entities,
    records that lack a project, and those that copilots are never given.

    At a terminal it asks whether to fix or dismiss each. Otherwise it changes nothing.
    """
    if accept and project in (None, ALL, EVERYWHERE):
        raise click.UsageError("--accept needs --project, with the project to move records to.")
    if accept and dismissed:
        raise click.UsageError("--accept moves nothing that was dismissed. Leave out --dismissed.")
    async with target.client(must_exist=True) as client:
        deleted = await deleted_files(client, target.settings.data_dir, Path(), project=project, part=part)
        report = await client.send(
            Tidy, project=project, limit=limit, part=part, deleted=deleted or None, dismissed=dismissed
        )
        unused = await client.send(ListNeverGiven, project=project or ALL, limit=limit)
    if accept:
        if not report.homes:
            raise InvalidInput("No record is proposed for that project. Nothing was changed.")
        moved = await _accept_all(target, report, report.homes[0].project)
        return print_json(moved) if as_json else say(*moved_lines(moved))
    if as_json:
        return print_json(asdict(report, recurse=False) | {"never_given": unused})
    asks = report.can_fix and is_interactive()
    done = await _go_through(target, report, asks=asks, dismissed=dismissed)
    if not report.findings:
        say("No finding was dismissed." if dismissed else "Found nothing to tidy.")
    elif asks and dismissed:
        say(f"Brought back {done['b']:,} of {len(report.findings):,}.")
    elif asks:
        kept = f", and dismissed {done['k']:,}" if done["k"] else ""
        say(f"Fixed {done.total() - done['k']:,} of {len(report.findings):,}{kept}.")
    else:
        asking = "At a terminal, this asks about each finding."
        say("Nothing was changed. " + (asking if report.can_fix else "You may only read this library."))
    for left in report.homes if report.can_fix and not (asks or dismissed) else ():
        flags = ["--project", left.project, *(["--part", str(part)] if part > 1 else []), "--accept"]
        accepting = command_line("library", "tidy", *flags)
        say(f"To move the {left.count:,} proposed for {quoted(left.project, NAME_CHARS)}, run: {accepting}")
    if report.dismissed and not dismissed:
        say(f"Dismissed earlier: {report.dismissed:,}. Add --dismissed to see them, or to bring them back.")
    return say(*_left_out(report), *([] if dismissed else _unused_lines(unused)))


def _unused_lines(unused: Unused) -> Iterator[str]:
    if unused.total:
        yield from ("", f"Never given ({unused.total:,})", unused.period)
        yield from (f"  {one['id']}  {one['text']}" for one in unused.records)


async def _go_through(target: Target, report: TidyReport, *, asks: bool, dismissed: bool) -> Counter[str]:
    """Shows each finding. Returns how many were settled by each answer."""
    findings, done = report.findings, Counter[str]()
    moved: set[str | None] = set()
    for place, finding in enumerate(findings):
        if (home := finding.get("home")) in moved:
            done["a"] += 1
            continue
        if not place or finding["problem"] != findings[place - 1]["problem"]:
            say(f"{HEADINGS[finding['problem']]} ({report.totals[finding['problem']]:,})")
            say(*([] if dismissed else [f"Fix: {finding['fix']}"]), "")
        say(*_finding_lines(finding))
        choice = _choose(finding, _offered(report, place), dismissed=dismissed) if asks else "n"
        if choice == "q":
            break
        if choice != "n" and await _settle(target, report, finding, choice):
            moved |= {home} if choice == "a" else set()
            done[choice] += 1
        say("")
    return done


def _finding_lines(finding: Row) -> Iterator[str]:
    yield "  " + (f"To {quoted(finding['home'], NAME_CHARS)}. " if "home" in finding else "") + finding["reason"]
    for number, record in enumerate(finding["records"], 1):
        facts = [record["id"], record["updated_at"][:10], record["author"], "archived" if record["archived"] else ""]
        facts += [record.get("project"), "subject" in record and f"subject: {record['subject']}"]
        texts = (_marked(record["differences"][field]) for field in ("title", "text"))
        yield f"  {number}. {': '.join(filter(None, texts))}"
        yield f"     {' · '.join(filter(None, facts))}"


def _marked(pieces: Sequence[Row]) -> str:
    """Signs, unlike colours, survive a pipe."""
    return "".join(f"«{one['text']}»" if one["differs"] else one["text"] for one in pieces)


def _offered(report: TidyReport, place: int) -> int:
    """How many records one answer can move: a project's all, until any of them has had an answer of its own."""
    home = report.findings[place].get("home")
    is_first = not place or report.findings[place - 1].get("home") != home
    return next((one.count for one in report.homes if one.project == home and is_first), 1)


def _choose(finding: Row, offered: int, *, dismissed: bool) -> str:
    if dismissed:
        return answer("  b: bring it back, n: no, q: quit", ["b", "n", "q"], "n")
    numbers = [str(number) for number in range(1, len(finding["records"]) + 1)]
    others = "2: keep 2" if len(numbers) == 2 else f"2 to {len(numbers)}: keep that one"
    whole = f", a: all {offered:,} for this project" if offered > 1 else ""
    question, more = {
        "secret": ("Mask it? This cannot be undone. y: yes", []),
        "deleted-file": ("Archive it? y: yes", []),
        "misplaced": (f"Move it? y: yes{whole}", ["a"] if whole else []),
    }.get(finding["problem"], (f"Fix it? y: keep 1, {others}", numbers))
    keeping = finding["dismissal"].lower()
    return answer(f"  {question}, k: {keeping}, n: not now, q: quit", ["y", "k", "n", "q", *more], "n")


async def _settle(target: Target, report: TidyReport, finding: Row, choice: str) -> bool:
    records = finding["records"]
    marks = [f"{record['id']}@{record['mark']}" for record in records]
    try:
        if choice in ("k", "b"):
            done = [await target.send(Dismiss, problem=finding["problem"], records=marks, undo=choice == "b")]
        elif choice == "a":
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
