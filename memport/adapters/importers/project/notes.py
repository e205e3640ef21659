"""Reads a Markdown note as one memory, and its links and tags as the names of entities."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import PurePosixPath
from urllib.parse import unquote

from attrs import frozen

from memport.adapters.formats.comments import only_prose, without_comments
from memport.adapters.formats.dates import read_date
from memport.adapters.formats.front_matter import NO_VALUES
from memport.adapters.formats.markdown import trimmed
from memport.adapters.formats.obsidian import Vault, is_drawing, without_data
from memport.adapters.importers.markdown_file import MarkdownFile
from memport.adapters.importers.project import note_dates, plain_text
from memport.adapters.importers.project.layout import NOTE_SUFFIXES
from memport.domain.model import attributes, limits
from memport.domain.model.names import name_key, short_digest
from memport.ports import Memory

_FORMULA = re.compile(r"\$\$.{1,2000}?\$\$", re.DOTALL)
_WIKI_LINK = re.compile(r"(?<!\\)\[\[([^\[\]\n]{1,500})\]\]")
_LINK = re.compile(r"\]\((?:<([^<>\n]{1,500})>|([^()\s]{1,500}))|^\[[^\[\]\n]{1,200}\]: +(\S{1,500})", re.MULTILINE)
_NOT_PROSE = re.compile(r"\[[^\[\]\n]{0,500}\]\([^()\n]{0,500}\)|</?[A-Za-z][^<>]{0,1000}>")
# It ends at punctuation. `\w` would also end it at a vowel sign, an accent or an emoji.
_TAG = re.compile(r"(?<!\S)#([^\s!-,.:-@\[-^`{-~]{1,100})")
# Colours, and issues or ranks such as #12, #12-15 and #1st. A tag can spell a word in hex, as #cafe does.
_NOT_A_TAG = re.compile(
    r"(?=.*\d)(?:[\da-f]{3,4}|[\da-f]{8})|[\da-f]{6}|([a-f])\1\1+|[\d_/-]+(?:st|nd|rd|th|s)?|include|define|ifn?def|endif",
    re.IGNORECASE,
)
_ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|pdf|mp[34]|m4a|wav|mov|webm|canvas|base|excalidraw|csv|zip|docx?|xlsx?|pptx?)$",
    re.IGNORECASE,
)
_LINKED_SUFFIXES = tuple(one for one in NOTE_SUFFIXES if one != plain_text.SUFFIX)
_TAG_FIELDS = ("tags", "tag")
_ALIAS_FIELDS = ("aliases", "alias")
_FRONT_PAGES = ("readme", "index", "_index")


@frozen
class Note:
    memory: Memory
    # What links call it. Empty for the project's own front page.
    name: str
    aliases: list[str]
    mentioned: list[str]


def read_note(file: MarkdownFile, vault: Vault | None) -> Note | None:
    """None if a reader would see nothing in it."""
    front_matter, path = file.document.front_matter, PurePosixPath(file.name)
    fields = {key: value for key, value in front_matter.fields.items() if value not in (None, "", [])}
    body = _visible_text(file, vault)
    if is_drawing(file.name, file.document):
        fields = {key: value for key, value in fields.items() if body and not key.startswith("excalidraw-")}
    if not (body or fields):
        return None
    for line, text in front_matter.notes:
        file.note(line, text)
    encoded = attributes.dump(fields, most_chars=None)
    by_name = {key.lower(): value for key, value in fields.items()}
    own_name = _name_of(path)
    names = [own_name, *_front_matter_names(by_name), *_names_in_text(body, path.parent)]
    title = next(_texts(by_name.get("title")), own_name or path.stem)
    # Many notes of a vault are all properties, and a search does not read attributes.
    body = body or "\n".join(f"{key}: {', '.join(_texts(value))}" for key, value in fields.items())
    first_line = body.partition("\n")[0]
    has_title = first_line.startswith("#") and (not own_name or name_key(title) in name_key(first_line))
    date = _date(file, by_name, vault)
    memory = Memory(
        content=body if has_title else f"{title}\n\n{body}".rstrip(),
        memory_type="reference",
        attributes=encoded,
        **file.reading.stamp(f"note {short_digest(file.name)}", date or file.modified_at, file.modified_at),
    )
    return Note(memory, own_name if _is_name(own_name) else "", _distinct(_aliases(by_name)), _distinct(names))


def _visible_text(file: MarkdownFile, vault: Vault | None) -> str:
    body = file.document.body
    if file.name.lower().endswith(plain_text.SUFFIX):
        return body
    shown = without_data(body, is_drawing(file.name, file.document))
    # The file has no NUL, so this one shows whether a comment runs to its end.
    shown = without_comments(f"{shown}\n\0", "always" if vault else "around words")
    if not shown.endswith("\0"):
        file.note(1, "a comment is never closed, so all that follows it was left out")
    return trimmed([shown.removesuffix("\0")])


def _distinct(names: Iterable[str]) -> list[str]:
    unique: dict[str, str] = {}
    for name in filter(_is_name, names):
        unique.setdefault(name_key(name), name)
    return list(unique.values())[: limits.LIST_ITEMS]


def _is_name(name: str) -> bool:
    # Braces and <% mark a template's placeholders.
    return name.lower() not in NO_VALUES and len(name) <= limits.NAME_CHARS and not re.search(r"\{\{|<%", name)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value.strip()
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _date(file: MarkdownFile, fields: dict[str, object], vault: Vault | None) -> str | None:
    created, dated = (_first_date(fields.get(name)) for name in ("created", "date"))
    try:
        # A daily note is often created on another day than the one that it is about.
        if day := note_dates.day_of(file.name, vault.date_formats if vault else ()):
            return next((one for one in (created, dated) if one and one[:10] == day[:10]), dated or day)
        # Beside a title, a day still to come is a deadline.
        named = None if created or dated else note_dates.date_beside_title(file.name)
        return created or dated or (named if named and named <= file.reading.snapshot.taken_at else None)
    except ValueError as doubt:
        if not (created or dated):
            file.note(1, f"it is dated by its last change, since {doubt}")
        return created or dated


def _first_date(value: object) -> str | None:
    for text in _texts(value):
        # One that is unclear stays an attribute, as written.
        with suppress(ValueError):
            return read_date(text.strip("[]"))
    return None


def _aliases(fields: dict[str, object]) -> Iterator[str]:
    for value in map(fields.get, _ALIAS_FIELDS):
        for text in value.split(",") if isinstance(value, str) else _texts(value):
            # Hugo and its kin list a page's former addresses there.
            if not re.match(r"\s*(?:\.*/|https?:)|\S*(?:/|\.html)\Z", text):
                yield text.strip().removeprefix("[[").removesuffix("]]")


def _name_of(path: PurePosixPath) -> str:
    """What links call the note. A front page stands for its folder, and the project's own has no name."""
    stem = path.stem if path.suffix.lower() in NOTE_SUFFIXES else path.name
    stem = stem.removesuffix(".excalidraw")
    return (path.parent.name if stem.lower() in _FRONT_PAGES else stem).strip().removeprefix("..")


def _front_matter_names(fields: dict[str, object]) -> Iterator[str]:
    for name in _TAG_FIELDS:
        value = fields.get(name)
        for text in (one for one in _texts(value) if "[[" not in one):
            separator = r"[,;]|\s(?=#)" if isinstance(value, list) or re.search("[,;]", text) else r"\s"
            yield from (tag.strip().removeprefix("#") for tag in re.split(separator, text))
    for text in _texts(fields):
        yield from _wiki_links(text)
    for value in fields.values():
        # YAML reads an unquoted [[link]] as a list within a list.
        match value:
            case [[str(link)]]:
                yield from _wiki_links(f"[[{link}]]")


def _wiki_links(text: str) -> Iterator[str]:
    for link in _WIKI_LINK.findall(text):
        target = re.split(r"\\?\||[#^]", link)[0].strip()
        if not _ATTACHMENT.search(target):
            yield _name_of(PurePosixPath(target))


def _names_in_text(body: str, folder: PurePosixPath) -> Iterator[str]:
    text = _FORMULA.sub("`", only_prose(body))
    yield from _wiki_links(text)
    for groups in _LINK.findall(text):
        target = unquote("".join(groups).partition("#")[0])
        if target.lower().endswith(_LINKED_SUFFIXES) and ":" not in target and not target.startswith("//"):
            yield _name_of(PurePosixPath(posixpath.normpath(folder / target)))
    if _TAG.search(text):
        for written in _TAG.findall(_NOT_PROSE.sub("_", _WIKI_LINK.sub("_", text))):
            tag = "".join(takewhile(_is_in_a_tag, written))
            if tag[:1] not in "/-" and not _NOT_A_TAG.fullmatch(tag) and unicodedata.category(tag[0])[0] != "M":
                yield tag.rstrip("/-")


def _is_in_a_tag(character: str) -> bool:
    return character in "_/-・·" or not unicodedata.category(character).startswith("P")
