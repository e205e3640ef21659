"""Reads Markdown ADRs, with their dates, statuses and supersede links."""

import re
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote

from attrs import define, evolve

from memport.adapters.formats import structuring
from memport.adapters.formats.adr_sections import Sections, sort_sections
from memport.adapters.formats.dates import AmbiguousDate, read_date
from memport.adapters.formats.fields import Fields
from memport.adapters.formats.markdown_file import MarkdownFile
from memport.adapters.formats.reading import Reading
from memport.domain.model.errors import quoted
from memport.domain.model.records import AdrStatus
from memport.ports import Adr

_FILE_NUMBER = re.compile(r"(?:adr)?[-_ ]?(\d{1,6})(?!\d)(?!-\d\d-\d\d)", re.IGNORECASE | re.ASCII)
_TITLE_NUMBER = re.compile(
    r"\[?(?:adr[-_ ]?#?(\d{1,6})\]?[.:\s–—-]*|(\d{1,6})\]?(?:[.:]|\s[–—-])\s+)(?=\S)", re.IGNORECASE | re.ASCII
)
_SUPERSEDING = re.compile(r"(super[sc]ee?ded|replaced)[ _-]by|super[sc]ee?des|replaces", re.IGNORECASE)
_STATUSES: dict[str, AdrStatus] = {
    r"super[sc]ee?ded|replaced": "superseded",
    r"deprecated|rejected|obsolete|withdrawn": "deprecated",
    r"accepted|approved|adopted|decided|implemented": "accepted",
    r"proposed|draft|pending": "proposed",
}
_UNNUMBERED = -1


@define
class AdrFile:
    file: MarkdownFile
    adr: Adr
    status_text: str
    status_line: int


def read_adr(reading: Reading, file: MarkdownFile) -> AdrFile | None:
    """The ADR in the file, or None if it is not one."""
    sections, stem = sort_sections(file.document), PurePath(file.name).stem
    fields = Fields(file.document.front_matter)
    exact = Fields(fields.take("exact", structuring.mapping) or {})
    numbered = _FILE_NUMBER.match(stem)
    is_template = re.fullmatch(r"(\d+[-_])?(adr[-_])?template([-_].*)?", stem, re.IGNORECASE)
    if is_template or not ("decision" in sections.texts or (numbered and file.document.body)):
        return None
    reading.notes.extend(f"{file.name}:{line}: {note}" for line, note in sections.notes)
    heading = sections.title or fields.text("title") or file.guess(reading, 1, "title", stem)
    titled = _TITLE_NUMBER.match(heading)
    title = heading[titled.end() :] if titled else heading
    number = numbered[1] if numbered else (titled[1] or titled[2]) if titled else _UNNUMBERED
    status_line = sections.first_lines.get("status", 1)
    status_text = "\n".join(filter(None, (fields.text("status"), sections.texts.get("status"))))
    kept: dict[str, Any] = (
        {} if status_text.strip(" .*_").lower() in ("", *_STATUSES.values()) else {"status": status_text}
    )
    for key in ("supersedes", "superseded-by", "superseded_by"):
        status_text += "".join(f"\n{key} {target}" for target in fields.texts(key))
    decided_at = _date(reading, file, sections, fields.text("date"), kept)
    wording = {
        "title": title,
        "context": sections.texts.get("context") or file.guess(reading, 1, "context", title),
        "decision": sections.texts.get("decision") or file.guess(reading, 1, "decision", title),
        "consequences": sections.texts.get("consequences"),
        "alternatives": sections.texts.get("alternatives"),
    }
    adr = Adr(
        number=int(number),
        status=_status(reading, file, status_text, status_line),
        decided_at=decided_at,
        **({field: exact.text(field) or text for field, text in wording.items()}),  # type: ignore[arg-type]
        **file.common_fields(reading, fields, "adr", decided_at, kept),
    )
    return AdrFile(file, adr, status_text, status_line)


def _date(reading: Reading, file: MarkdownFile, sections: Sections, declared: str | None, kept: dict[str, Any]) -> str:
    written, line = sections.texts.get("date"), sections.first_lines.get("date", 1)
    in_name = re.match(r"\d{4}-\d\d-\d\d", PurePath(file.name).name)
    for text in filter(None, (declared, written, in_name and in_name[0])):
        try:
            date = read_date(text.strip(" .*_"))
        except AmbiguousDate as problem:
            raise file.error(line, f"the date {problem}") from None
        except ValueError:
            kept["date"] = text
        else:
            kept |= {"date": written} if declared and written and written != declared else {}
            return date
    reading.notes.append(f"{file.name}:{line}: it has no date that can be read, so the file's own was used")
    return file.modified_at


def _status(reading: Reading, file: MarkdownFile, text: str, line: int) -> AdrStatus:
    # A link's title can hold any word.
    words = re.sub(r"\[[^\]\n]*\]\([^)\n]*\)", "", text.lower())
    for pattern, status in _STATUSES.items():
        if found := re.search(rf"\b({pattern})", words):
            if found[1] != status and status != "superseded":
                reading.notes.append(f"{file.name}:{line}: read the status {quoted(found[1])} as {status}")
            return status
    guess: AdrStatus = "proposed" if _SUPERSEDING.split(words)[0].strip() else "accepted"
    reading.notes.append(f"{file.name}:{line}: it has no status that we know, so it was taken as {guess}")
    return guess


def add_linked(reading: Reading, files: list[AdrFile]) -> None:
    """Numbers the unnumbered, ties the chains, and adds the ADRs to the snapshot."""
    last = max((one.adr.number for one in files), default=0)
    by_number: dict[tuple[PurePath, int], AdrFile] = {}
    for one in sorted(files, key=lambda one: (one.adr.decided_at, one.file.name)):
        taken = by_number.setdefault((PurePath(one.file.name).parent, one.adr.number), one) is not one
        if one.adr.number == _UNNUMBERED or taken:
            last = max(last, 0) + 1
            one.adr = evolve(one.adr, number=last)
            reading.notes.append(f"{one.file.name}:1: it has no number of its own, so it follows the others")
    by_name = {PurePath(one.file.name).name.lower(): one for one in files}
    for one in files:
        for phrase in _SUPERSEDING.finditer(one.status_text):
            rest = one.status_text[phrase.end() :].strip(": \n").partition("\n")[0]
            names = [
                PurePath(unquote(name)).name.lower()
                for name in re.findall(r"[^\s(<]+\.md\b", rest[:2000], re.IGNORECASE)
            ]
            numbers = [
                (PurePath(one.file.name).parent, int(digits)) for digits in re.findall(r"\d{1,6}", rest, re.ASCII)[:1]
            ]
            others = [by_name[name] for name in names if name in by_name] or [
                by_number[key] for key in numbers if key in by_number
            ]
            for other in others:
                _tie(reading, *((other, one) if phrase[1] else (one, other)))
            if not others:
                reading.notes.append(
                    f"{one.file.name}:{one.status_line}: no ADR here matches {quoted(rest)}, so there is no link"
                )
    reading.snapshot.records += [one.adr for one in files]


def _tie(reading: Reading, newer: AdrFile, older: AdrFile) -> None:
    if newer is older:
        return
    older.adr = evolve(older.adr, status="superseded")
    if newer.adr.supersedes in (None, older.adr.id):
        newer.adr = evolve(newer.adr, supersedes=older.adr.id)
    else:
        reading.notes.append(
            f"{newer.file.name}:{newer.status_line}: an ADR links to one predecessor, "
            f"so {older.file.name} is only marked superseded"
        )
