"""Reads one Markdown ADR. Its number, date and links depend on the other files, so `folder.py` finishes it."""

from collections import defaultdict
from pathlib import PurePosixPath
from typing import Any

from attrs import define, evolve

from memport.adapters.formats import structuring
from memport.adapters.formats.folding import words_of
from memport.adapters.formats.front_matter import NO_VALUES, FrontMatter
from memport.adapters.importers.adr import words
from memport.adapters.importers.adr.names import Label, label_of_file, split_title, stem_of
from memport.adapters.importers.adr.recognition import why_not_an_adr
from memport.adapters.importers.adr.sections import Sections, sort_sections
from memport.adapters.importers.adr.status import Status, is_empty_link, read_status
from memport.adapters.importers.adr.supersession import Claim
from memport.adapters.importers.fields import Fields
from memport.adapters.importers.markdown_file import MarkdownFile
from memport.domain.model import attributes
from memport.domain.model.records import AdrStatus
from memport.ports import Adr

# A line's number, and a text that starts there.
Placed = tuple[int, str]


@define
class AdrFile:
    file: MarkdownFile
    # Its `decided_at` is empty until it is dated, and so is `created_at` unless the file gives it.
    adr: Adr
    label: Label | None
    # The texts that are meant as its date, and then others that may hold one.
    dates: list[Placed]
    other_dates: list[Placed]
    claims: list[tuple[int, Claim]]
    # Its front matter's links, which become attributes if the record cannot hold them.
    declared_links: dict[str, Any]
    section_notes: list[Placed]

    @property
    def folder(self) -> PurePosixPath:
        path = PurePosixPath(self.file.name)
        return path.parent if stem_of(self.file.name) == path.stem else path.parent.parent

    def keep(self, more: dict[str, Any]) -> None:
        own = attributes.load(self.adr.attributes)
        self.adr = evolve(self.adr, attributes=attributes.encode(own | more | own))


def read_adr(file: MarkdownFile) -> AdrFile | None:
    """The ADR in the file. If it is not one, the file is noted as skipped."""
    sections, stem, front_matter = sort_sections(file.document), stem_of(file.name), file.document.front_matter
    declared = _declared(front_matter)
    status_line, status_text = _status_text(front_matter, declared["status"], sections)
    status = read_status(status_text)
    titles = [_flat(front_matter.fields[key]) for key in declared["title"]]
    heading = sections.title or next(filter(str.strip, titles), "")
    titled, title = split_title(heading or stem)
    label = label_of_file(stem) or titled
    if label and titled and titled.series and titled.number != label.number:
        # That is a ticket's number, or the like, and so part of the title.
        title = heading
    if label and titled and titled.says_adr:
        label = evolve(label, says_adr=True)
    if reason := why_not_an_adr(file.name, label, sections, status):
        file.skip(reason)
        return None

    fields = file.fields()
    exact = Fields(fields.take("exact", structuring.mapping) or {})
    for field in ("status", "date", "links", *(() if sections.title else ("title",))):
        for key in declared[field]:
            fields.take(key, repr)
    title = title if heading else file.guess("title", title)
    wording = {
        "title": title,
        "context": sections.texts.get("context") or file.guess("context", title),
        "decision": sections.texts.get("decision") or file.guess("decision", title),
        "consequences": sections.texts.get("consequences"),
        "alternatives": sections.texts.get("alternatives"),
    }
    links = {key: front_matter.fields[key] for key in declared["links"]}
    claims = [(status_line, claim) for claim in status.claims] + _other_claims(front_matter, links, sections)
    is_plain = status_text.strip(" .*_").lower() in ("", status.value)
    adr = Adr(
        number=label.number if label else 0,
        status=_status(file, status, (status_line, status_text), [claim for _, claim in claims]),
        decided_at="",
        **({field: exact.text(field) or text for field, text in wording.items()}),  # type: ignore[arg-type]
        **file.common_fields(fields, "adr", {} if is_plain else {"status": status_text}),
    )
    dates = _placed(front_matter, declared["date"])
    dates.append((sections.first_lines.get("date", 1), sections.texts.get("date", "")))
    other_dates = [
        sections.hints.get("date"),
        (status_line, status.accepted_on.text) if status.accepted_on else None,
        (1, stem),
        sections.hints.get("other date"),
        *_placed(front_matter, declared["other date"]),
        (status_line, status_text.partition("\n")[0].partition("](")[0]),
    ]
    dates = [one for one in dates if one[1]]
    return AdrFile(file, adr, label, dates, list(filter(None, other_dates)), claims, links, sections.notes)


def _declared(front_matter: FrontMatter) -> dict[str, list[str]]:
    """The front matter's keys, by the field that they stand for in any language or spelling."""
    keys: dict[str, list[str]] = defaultdict(list)
    for key in front_matter.fields:
        name = " ".join(words_of(key))
        verb, _, by = name.replace("supersededby", "superseded by").replace("replacedby", "replaced by").partition(" ")
        if (verb in words.SUPERSEDES and not by) or (verb in words.SUPERSEDED and by in words.BY):
            keys["links"].append(key)
        elif name in words.FIELD_NAMES and (name != "data" or isinstance(front_matter.fields[key], str)):
            keys[words.FIELD_NAMES[name]].append(key)
        elif name in words.HINT_NAMES:
            keys[f"other {words.HINT_NAMES[name]}"].append(key)
    return keys


def _flat(value: object, between: str = "\n") -> str:
    """A front matter value of any shape, as text. An item of a list takes a line."""
    if isinstance(value, dict):
        return ", ".join(f"{_flat(key)}: {_flat(own, ', ')}" for key, own in value.items())
    if isinstance(value, list):
        return between.join(_flat(item, ", ") for item in value)
    return structuring.text(value or "")


def _placed(front_matter: FrontMatter, keys: list[str]) -> list[Placed]:
    return [(front_matter.lines.get(key, 1), _flat(front_matter.fields[key])) for key in keys]


def _status_text(front_matter: FrontMatter, keys: list[str], sections: Sections) -> Placed:
    found = _placed(front_matter, keys)
    found.append((sections.first_lines.get("status", 1), sections.texts.get("status", "")))
    if found := [(line, text) for line, text in found if text.strip().lower() not in NO_VALUES]:
        return found[0][0], "\n".join(text for _, text in found)
    state = front_matter.lines.get("state", 1), _flat(front_matter.fields.get("state"))
    return sections.hints.get("status") or sections.hints.get("other status") or state


def _other_claims(front_matter: FrontMatter, links: dict[str, Any], sections: Sections) -> list[tuple[int, Claim]]:
    """What the front matter, and lines outside the status, say of superseding."""
    texts = [
        (
            front_matter.lines.get(key, 1),
            f"{' '.join(words_of(key.lower().replace('dby', 'd by')))}: {_flat(item, ', ')}",
        )
        for key, value in links.items()
        for item in (value if isinstance(value, list) else [value])
        if item
    ]
    # Our own export has all its links in the front matter.
    links_in_text, remarks = ([], []) if front_matter.is_our_export else (sections.links, sections.remarks)
    unsure = [(line, evolve(claim, is_certain=False)) for line, text in remarks for claim in read_status(text).claims]
    return unsure + [
        (line, claim)
        for line, text in texts + links_in_text
        if not is_empty_link(text)
        for claim in read_status(text).claims
        # Only a field at the top may name an ADR by its title.
        if claim.others or (claim.is_certain and ":" in text[:30] and line < (sections.prose_line or line + 1))
    ]


def _status(file: MarkdownFile, status: Status, written: Placed, claims: list[Claim]) -> AdrStatus:
    line, text = written
    if any(claim.is_superseded and claim.is_certain and claim.others for claim in claims):
        return "superseded"
    if status.value:
        if status.doubt:
            file.note(line, status.doubt)
        return status.value
    if any(claim.is_superseded and claim.is_certain and claim.object for claim in claims):
        return "superseded"
    only_links = not text.strip() or (status.claims and words_of(text)[0] in words.SUPERSEDES)
    guess: AdrStatus = "accepted" if only_links else "proposed"
    file.note(line, f"it has no status that we know, so it was taken as {guess}")
    return guess
