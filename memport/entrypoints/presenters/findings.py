"""What tidying found, for the command line and the page. No text leaves here with a suspected secret in it."""

from collections.abc import Mapping

from memport.adapters.secrets.masker import MASKER
from memport.domain.model import times
from memport.domain.model.lineages.lineage import Item
from memport.domain.services.library.etags import etag_of
from memport.domain.services.tidying.findings import Finding, Problem
from memport.entrypoints.presenters.marking import marked
from memport.entrypoints.presenters.rows import Row, one_line
from memport.ports import Entity, Relation

_SHOWN_CHARS = 400

HEADINGS: Mapping[Problem, str] = {
    "secret": "Suspected secrets",
    "duplicate": "Duplicates",
    "outdated": "Likely outdated",
    "deleted-file": "About deleted files",
    "look-alike": "Look-alike entities",
    "misplaced": "Likely one project's",
}
FIXES: Mapping[Problem, str] = {
    "secret": "Put [masked] in its place, in the record and in every version. This cannot be undone.",
    "duplicate": "Keep one and archive the rest. It takes over their importance, mentions and cues.",
    "outdated": "Keep one, and archive the other as superseded by it. It takes over its importance, mentions and cues.",
    "deleted-file": "Archive it. Until then a search finds it, but briefings and hooks leave it out.",
    "look-alike": "Merge them into one. It takes the other's mentions and relations, and its name as an alias.",
    "misplaced": "Every project reads these. Move each to the project that it seems to be about.",
}
_DONE: Mapping[Problem, str] = {
    "secret": "Masked in the record and its versions. Backups, exports, a synced folder's git history and the file "
    "that it was imported from still hold it, so change the secret too.",
    "duplicate": "Archived the duplicates. Their importance, mentions and cues are kept.",
    "outdated": "Archived the outdated one. Its importance, mentions and cues are kept.",
    "deleted-file": "Archived the memory.",
    "look-alike": "Merged the entities.",
}
_DISMISSING: Mapping[Problem, str] = {
    "secret": "Leave it unmasked",
    "deleted-file": "It still holds",
    "misplaced": "Keep it for everywhere",
}
_KEPT_APART = "Kept as they are. Tidy lists them again only if their words change."
DISMISSED: Mapping[Problem, str] = {
    "secret": "Left unmasked. Tidy lists it again if it changes.",
    "duplicate": _KEPT_APART,
    "outdated": _KEPT_APART,
    "deleted-file": "Dated it today, so briefings and hooks give it again.",
    "look-alike": "Kept as two entities. Tidy will not list them again.",
    "misplaced": "Kept for everywhere. Tidy lists it again only if its words change.",
}
BROUGHT_BACK = "Brought back. Tidy lists it again."


def fixed(problem: Problem, left_over: int) -> str:
    lacking = f" Cues and triggers that it had no room for: {left_over:,}. They stay with what was archived."
    return _DONE[problem] + lacking * bool(left_over)


def moved(count: int, renumbered: int) -> str:
    numbers = f" ADRs that got a new number, as theirs was taken there: {renumbered:,}."
    return f"Moved {count:,} record{'s' * (count != 1)}, which other projects no longer read." + numbers * bool(
        renumbered
    )


def finding_row(finding: Finding) -> Row:
    masker, problem = MASKER.knowing(finding.items), finding.problem
    masked = [masker.item(item) for item in finding.items]
    texts = [_texts(item, finding.excerpt) for item in masked]
    # The first is held against one that differs, and each of the others against the first.
    rivals = [next((one for one in texts if one != texts[0]), texts[0]), *[texts[0]] * (len(texts) - 1)]
    return {
        "problem": problem,
        # A misplaced record's reason quotes its words.
        "reason": masker.text(finding.reason) if finding.home else finding.reason,
        "fix": FIXES[problem],
        "dismissal": _DISMISSING.get(problem, "Keep both" if len(masked) == 2 else "Keep all"),
        "records": list(map(_item, finding.items, masked, texts, rivals)),
    } | ({"home": finding.home} if finding.home else {})


def _texts(item: Item, excerpt: str) -> dict[str, str]:
    if isinstance(item, Relation):
        title, text = item.relation_type, ""
    elif isinstance(item, Entity):
        also = f"Also called {', '.join(item.aliases)}. " if item.aliases else ""
        title, text = item.name, also + (item.summary or "")
    else:
        title = item.heading or ""
        text = "\n".join([item.main_text.partition("\n")[2] if title else item.main_text, item.extra_text])
    return {"title": title, "text": excerpt or text.strip()}


def _item(item: Item, masked: Item, texts: Mapping[str, str], rival: Mapping[str, str]) -> Row:
    optional = {"project": item.project, "subject": getattr(masked, "subject", None)}
    return {
        "id": item.id,
        "kind": item.kind,
        **{field: one_line(text, _SHOWN_CHARS) for field, text in texts.items()},
        "differences": {field: marked(text, rival[field], _SHOWN_CHARS) for field, text in texts.items()},
        "updated_at": times.display(item.updated_at),
        "author": item.author,
        "archived": item.archived,
        "mark": etag_of(item),
    } | {name: value for name, value in optional.items() if value}
