"""Tidying, as the command line and the page both show it. No text leaves here with a suspected secret in it."""

import asyncio
from collections.abc import Mapping
from typing import Any

from attrs import frozen

from memport.adapters.secrets.masker import MASKER
from memport.domain.model import times
from memport.domain.model.errors import InvalidInput
from memport.domain.model.lineages.lineage import Item
from memport.domain.services.library.etags import etag_of
from memport.domain.services.library.library import Library
from memport.domain.services.tidying import fixes
from memport.domain.services.tidying.findings import Finding, Problem
from memport.domain.services.tidying.survey import survey
from memport.entrypoints.commands.arguments import Name, Reference, argument
from memport.ports import Entity, Relation

Row = dict[str, Any]

MOST_LISTED = 1_000
_SHOWN_CHARS = 400

HEADINGS: Mapping[Problem, str] = {
    "secret": "Suspected secrets",
    "duplicate": "Duplicates",
    "outdated": "Likely outdated",
    "look-alike": "Look-alike entities",
}
FIXES: Mapping[Problem, str] = {
    "secret": "Put [masked] in its place, in the record and in every version. This cannot be undone.",
    "duplicate": "Keep one and archive the rest. It takes over their mentions.",
    "outdated": "Keep one, and archive the other as superseded by it.",
    "look-alike": "Merge them into one. It takes the other's mentions and relations, and its name as an alias.",
}
DONE: Mapping[Problem, str] = {
    "secret": "Masked in the record and its versions. Backups, exports, a synced folder's git history and the file "
    "that it was imported from still hold it, so change the secret too.",
    "duplicate": "Archived the duplicates. Their mentions are kept.",
    "outdated": "Archived the outdated memory.",
    "look-alike": "Merged the entities.",
}


@frozen(kw_only=True)
class TidyRequest:
    part: int = argument("Which part of a large library. The first is the latest changed", 1, bounds=(1, 100_000))
    limit: int = argument("How many findings of each sort", 50, bounds=(1, MOST_LISTED))

    async def execute(self, library: Library) -> Row:
        found = await survey(library, part=self.part, limit=self.limit)
        if self.part > found.parts:
            raise InvalidInput(f"must be at most {found.parts} for this library.", field="part")
        return {
            "findings": await asyncio.to_thread(lambda: list(map(_finding, found.findings))),
            "totals": {problem: found.totals[problem] for problem in HEADINGS},
            "looked_at": found.looked_at,
            "total": found.total,
            "part": self.part,
            "parts": found.parts,
            "notes": found.notes,
        }


@frozen(kw_only=True)
class FixRequest:
    problem: Problem = argument("")
    keep: Reference = argument("The id of the record that stays")
    records: tuple[Name, ...] = argument("Each record of the finding, as ID@MARK")

    async def execute(self, library: Library) -> str:
        marks = {key: mark for key, _, mark in (one.partition("@") for one in self.records)}
        await fixes.apply(library, self.problem, self.keep, marks)
        return DONE[self.problem]


def _finding(finding: Finding) -> Row:
    masker = MASKER.knowing(finding.items)
    records = [_item(item, masker.item(item), finding.excerpt) for item in finding.items]
    return {"problem": finding.problem, "reason": finding.reason, "fix": FIXES[finding.problem], "records": records}


def _item(item: Item, masked: Item, excerpt: str) -> Row:
    if isinstance(masked, Relation):
        title, text = masked.relation_type, ""
    elif isinstance(masked, Entity):
        also = f"Also called {', '.join(masked.aliases)}. " if masked.aliases else ""
        title, text = masked.name, also + (masked.summary or "")
    else:
        title = masked.heading or ""
        text = masked.main_text.partition("\n")[2] if title else masked.main_text
    return {
        "id": item.id,
        "kind": item.kind,
        "title": _clipped(title),
        "text": excerpt or _clipped(text),
        "updated_at": times.display(item.updated_at),
        "author": item.author,
        "archived": item.archived,
        "mark": etag_of(item),
    }


def _clipped(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _SHOWN_CHARS else text[:_SHOWN_CHARS] + "…"
