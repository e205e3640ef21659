"""Tells an ADR from a template, an index or a numbered note."""

import re
from pathlib import PurePosixPath

from memport.adapters.formats.comments import only_prose
from memport.adapters.formats.folding import phrases, words_of
from memport.adapters.formats.markdown import Document
from memport.adapters.importers.adr import words
from memport.adapters.importers.adr.names import Label, label_of_file, stem_of
from memport.adapters.importers.adr.sections import PROSE, Sections
from memport.adapters.importers.adr.status import Status

ADR_TEMPLATE = "it is a template for ADRs"
_PLACEHOLDER = re.compile(r"\{[^{}]{0,500}\}|<[^<>]{0,500}>|\[[^\[\]]{0,500}\](?!\()")
_OF_AN_EMPTY_TITLE = phrases("adr, title, short, your, here, number, of, the, decision, n, nnn(/n), x, xxx(/x)")
_CALLED_A_TEMPLATE = re.compile(r"(?:architectur(?:e|al) )?(?:decision record|adr)(?: adr)? template\b")
# Parsing each page would take longer than all the rest.
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t](.*)|^(.+)\n {0,3}(?:=+|-+)[ \t]*$", re.MULTILINE)


def may_be_an_adr(path: str, document: Document) -> bool:
    """A quick look at its name and headings, which spares most of a repository's pages the full reading."""
    if label_of_file(stem_of(path)) or words.OF_ADRS.intersection(words_of(path)):
        return True
    names = [*map("".join, _HEADING.findall(only_prose(document.body))), *document.front_matter.fields]
    return any(
        word in words.OF_ADRS or words.FIELD_NAMES.get(word) in ("decision", "status")
        for name in names
        for word in words_of(name)
    )


def why_not_an_adr(path: str, label: Label | None, sections: Sections, status: Status) -> str | None:
    if _is_template(path, label, status) or _is_unfilled(label, sections, status):
        return ADR_TEMPLATE if sections.has_decision_heading else "it is a template"
    is_front_page = PurePosixPath(path).stem.lower() in ("readme", "index") and label is None
    is_about_adrs = {"adrs", "records"}.intersection(words_of(sections.title or ""))
    if is_front_page and is_about_adrs and not (status.value and sections.has_decision_heading):
        return "it is an index"
    if sections.has_decision_heading or (label and label.says_adr):
        return None
    parts = len(sections.headed.intersection(PROSE))
    # Notes are numbered too, and drafts have a status. But few are numbered 0001, or accepted.
    is_filed_as_one = bool(label and label.has_leading_zeros) or bool(
        words.OF_ADRS.intersection(words_of(str(PurePosixPath(path).parent)))
    )
    has_status = status.value is not None or "status" in sections.headed
    has_adr_status = status.value is not None and not status.is_everyday
    if has_status and (parts >= (2 if has_adr_status else 3) or (label and (has_adr_status or is_filed_as_one))):
        return None
    if label and (parts >= 3 or (parts and is_filed_as_one)):
        return None
    signs = {"a number": label, "a status": has_status, "some sections of an ADR": parts}
    if has := " and ".join(sign for sign, is_there in signs.items() if is_there):
        return f"it has {has} but no Decision section. If it is an ADR, add one"
    return "it is not an ADR"


def _is_template(path: str, label: Label | None, status: Status) -> bool:
    name = set(words_of(stem_of(path)))
    is_numbered = label is not None and label.number > 0
    if not name & words.TEMPLATE:
        return status.is_choice and not is_numbered
    # An ADR can be about templates.
    says_no_more = name <= words.TEMPLATE | words.OF_ADRS | {"architecture", "record"} | set(
        label.series.split() if label else ()
    )
    return says_no_more or status.is_choice or (not is_numbered and (label is not None or status.value != "accepted"))


def _is_unfilled(label: Label | None, sections: Sections, status: Status) -> bool:
    """Whether it still has a template's placeholders, whatever it is called."""
    title, decision = sections.title or "", sections.texts.get("decision", "")
    if _CALLED_A_TEMPLATE.match(" ".join(words_of(title))):
        return status.value != "accepted"
    if not title or not _OF_AN_EMPTY_TITLE.issuperset(words_of(_PLACEHOLDER.sub("", title))):
        return bool(_PLACEHOLDER.fullmatch(decision) and _PLACEHOLDER.fullmatch(sections.texts.get("context", "")))
    # People forget the title, and one can be a bare number.
    has_blank = _PLACEHOLDER.search(title) or "title" in words_of(title)
    is_numbered = label is not None and label.number > 0
    return bool(
        has_blank and (not is_numbered or not decision or _PLACEHOLDER.match(decision.removeprefix('Chosen option: "')))
    )
