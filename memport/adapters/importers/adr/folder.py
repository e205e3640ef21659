"""Finishes the ADRs of a tree with what depends on each other: dates, numbers and links."""

from attrs import evolve

from memport.adapters.importers.adr.chains import link
from memport.adapters.importers.adr.dating import add_dates
from memport.adapters.importers.adr.names import stem_of
from memport.adapters.importers.adr.reader import AdrFile
from memport.adapters.importers.reading import Reading


def add_adrs(reading: Reading, files: list[AdrFile], *, is_lone_file: bool) -> None:
    files = _without_copies(files)
    add_dates(files, is_lone_file=is_lone_file)
    link(files)
    _number(files)
    reading.snapshot.records += [one.adr for one in files]
    # These matter least, so they go last, where a long list of notes is cut.
    for one in files:
        for line, text in one.section_notes:
            one.file.note(line, text)


def _without_copies(files: list[AdrFile]) -> list[AdrFile]:
    """Sites often hold one text as both README.md and index.md."""
    firsts: dict[tuple[object, ...], AdrFile] = {}
    for one in files:
        document = one.file.document
        key = one.folder, stem_of(one.file.name), document.body, repr(document.front_matter.fields)
        if (first := firsts.setdefault(key, one)) is not one:
            one.file.skip(f"it is a copy of {first.file.name}")
    return list(firsts.values())


def _number(files: list[AdrFile]) -> None:
    """An ADR with no number, or with one that an earlier folder or file has, follows the others."""
    last = max((one.adr.number for one in files), default=0)
    holders: dict[int, AdrFile] = {}
    for one in sorted(files, key=lambda one: (one.folder.parts, not one.label, one.adr.number, one.adr.decided_at)):
        holder = holders.setdefault(one.adr.number, one) if one.label else None
        if holder is not one:
            last += 1
            one.adr = evolve(one.adr, number=last)
            one.keep({"file": stem_of(one.file.name)} if holder else {})
            reason = f"{holder.file.name} has the same number" if holder else "it has no number of its own"
            one.file.note(1, f"{reason}, so it follows the others")
