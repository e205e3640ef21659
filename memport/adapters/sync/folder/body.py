"""A record's texts as the body of its file, both ways."""

import re
from collections.abc import Mapping

from memport.adapters.system.text import with_line_feeds
from memport.domain.model.lineages.lineage import short_digest
from memport.domain.model.masking import leaves
from memport.ports import Adr, Entity, Episode, Memory, Relation, Skill

Texts = dict[str, str | None]

# Shows that the file was written to its end.
END = "<!-- end -->"
# By kind: the field that is the heading, and the one that is the text under it.
_PARTS: dict[str, tuple[str | None, str | None]] = {
    Memory.kind: (None, "content"),
    Skill.kind: (None, "content"),
    Episode.kind: ("title", "content"),
    Entity.kind: ("name", "summary"),
    Adr.kind: ("title", "context"),
    Relation.kind: (None, None),
}
_SECTIONS = ("context", "decision", "consequences", "alternatives")
_SECTION = rf"##[^\S\n]+({'|'.join(_SECTIONS)})[ \t]*$"
_MARKERS = rf"{END}[ \t]*$|<{{7}}|>{{7}}"
_SECTION_LINE = re.compile(f"^{_SECTION}", re.MULTILINE | re.IGNORECASE)
_END_LINE = re.compile(rf"^{END}[ \t]*$", re.MULTILINE)
_HEADING = re.compile(r"\s*#[^\S\n]([^\n]*)|\s*#$", re.MULTILINE)
# Git's have one more character where both sides renamed the file.
CONFLICT_MARKER = re.compile(r"^(?:<{7,8}|>{7,8})(?: |$)", re.MULTILINE)


def fields_of(kind: str) -> tuple[str, ...]:
    own = tuple(field for field in _PARTS[kind] if field)
    return (*own, *_SECTIONS[1:]) if kind == Adr.kind else own


def _special(kind: str) -> str:
    """Lines that would be read as structure. In a text, each has one more backslash before it."""
    return rf"(?=\\*(?:{_MARKERS}{f'|{_SECTION}' if kind == Adr.kind else ''}))"


def _trimmed(text: str) -> str:
    kept = text.rstrip()
    first = len(kept) - len(kept.lstrip())
    return kept[kept.rfind("\n", 0, first) + 1 :]


def write_body(kind: str, texts: Mapping[str, str | None]) -> str:
    heading, main = _PARTS[kind]

    def shown(field: str) -> str:
        text = with_line_feeds(texts[field] or "").replace("\0", "\ufffd")
        return re.sub(f"^{_special(kind)}", r"\\", _trimmed(text), flags=re.MULTILINE | re.IGNORECASE)

    blocks = [f"# {' '.join(shown(heading).split())}".rstrip()] if heading else []
    if kind == Adr.kind:
        blocks += [part for one in _SECTIONS if texts[one] is not None for part in (f"## {one.title()}", shown(one))]
    elif main:
        blocks.append(shown(main))
    return "".join(f"{block}\n\n" for block in blocks if block) + f"{END}\n"


def is_blank(body: str) -> bool:
    return not _END_LINE.sub("", body).strip()


def of_properties(title: str, properties: Mapping[str, object]) -> str:
    """The text of a note that has none but its properties, since a search does not read attributes."""
    lines = (f"{key}: {', '.join(text for _, text in leaves(value))}".rstrip() for key, value in properties.items())
    return "\n".join([title, "", *lines]).rstrip()


def is_whole(body: str) -> bool:
    return _END_LINE.search(body) is not None


def read_body(kind: str, body: str) -> Texts:
    """A field that the body lacks is None. What a relation's body says comes back as `note`."""
    heading, main = _PARTS[kind]
    body = _END_LINE.sub("", body)
    texts: Texts = dict.fromkeys(fields_of(kind))
    if heading and (found := _HEADING.match(body)):
        texts[heading], body = (found[1] or "").strip(), body[found.end() :]
    first, *rest = _SECTION_LINE.split(body) if kind == Adr.kind else [body]
    parts = [(main or "note", first)] * bool(first.strip()) + list(zip(rest[::2], rest[1::2], strict=True))
    for name, part in parts:
        text = _trimmed(re.sub(rf"^\\{_special(kind)}", "", part, flags=re.MULTILINE | re.IGNORECASE))
        texts[name.lower()] = "\n\n".join(one for one in (texts.get(name.lower()), text) if one)
    return texts | {field: "" for field in ("content", "context", "decision") if texts.get(field, "") is None}


def corrections(texts: Mapping[str, str | None], shown: Texts) -> dict[str, list[str]]:
    """What Markdown cannot carry: the space around a text or, with a digest of what is shown, the whole of it."""
    found = {}
    for field, text in texts.items():
        if text is not None and text != (read := shown[field]):
            before, middle, after = text.partition(read) if read else (text, "", "")
            is_padded = middle and not (before + after).strip()
            found[field] = ["around", before, after] if is_padded else ["instead", short_digest(read), text]
    return found


def corrected(shown: Texts, found: Mapping[str, list[str]]) -> Texts:
    texts = dict(shown)
    for field, (how, first, second) in found.items():
        if how == "around" and shown.get(field):
            texts[field] = f"{first}{shown[field]}{second}"
        elif how == "instead" and field in shown and short_digest(shown[field]) == first:
            texts[field] = second
    return texts
