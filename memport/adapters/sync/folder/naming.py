"""What sync calls a record's file: the first words of its text, and the start of its id."""

import re
import unicodedata
from collections.abc import Mapping

from memport.adapters.secrets.masker import MASKER
from memport.domain.model.lineages.lineage import Item, short_digest
from memport.ports import Adr, Episode, Relation

_SLUG_CHARS, _SLUG_BYTES, _TAG_CHARS = 50, 100, 6
_NO_LETTER = re.compile(r"[^\w ]|_")
_TAGGED = r"-([a-z0-9]{6})(?:[a-z0-9]{14})?"
_GENERATED = re.compile(rf"([^/]*){_TAGGED}\.md\Z")
# The end of a wiki link's or a Markdown link's target.
_LINK = re.compile(rf"{_TAGGED}(?:\.md\b|\]\]|\\?\||#)")


def _space_unless_mark(found: re.Match[str]) -> str:
    return found[0] if unicodedata.category(found[0])[0] == "M" else " "


def _slug(text: str) -> str:
    folded = unicodedata.normalize("NFC", text[: _SLUG_CHARS * 4].lower())
    slug = "-".join(_NO_LETTER.sub(_space_unless_mark, folded).split())
    cut = slug[:_SLUG_CHARS].encode()[:_SLUG_BYTES].decode(errors="ignore")
    return cut if cut == slug else cut.rpartition("-")[0] or cut


def slug_for(item: Item, names: Mapping[str, str]) -> str:
    if isinstance(item, Episode) and item.turn:
        return f"{item.turn:03}"
    item = MASKER.cleared(item)
    if isinstance(item, Relation):
        words = " ".join(map(MASKER.text, (names.get(item.from_id, ""), item.relation_type, names.get(item.to_id, ""))))
    else:
        words = f"{item.number:04} {item.title}" if isinstance(item, Adr) else item.heading or item.main_text
    return _slug(words) or item.kind


def slug_mark(slug: str) -> str:
    """Some file systems list a name in another Unicode form than it was written in."""
    return short_digest(unicodedata.normalize("NFC", slug))[:4]


def tag_of(record_id: str) -> str:
    return record_id.partition(":")[2][:_TAG_CHARS]


def names_for(slug: str, record_id: str) -> tuple[str, str]:
    """The second spells out the id, for when the first is taken."""
    return f"{slug}-{tag_of(record_id)}.md", f"{slug}-{record_id.partition(':')[2]}.md"


def tag_in(path: str) -> str | None:
    found = _GENERATED.search(path, path.rfind("/") + 1)
    return found[2] if found else None


def is_generated(path: str, record_id: str) -> bool:
    """Whether it ends as sync's names for that record do."""
    return path.endswith(names_for("", record_id))


def is_as_given(path: str, record_id: str, mark: str) -> bool:
    """Whether nobody has renamed it. `mark` is its sync line's. 1.1.0 noted none, so there the name's form decides."""
    if not is_generated(path, record_id):
        return False
    slug = path.rpartition("/")[2].rpartition("-")[0]
    return slug_mark(slug) == mark if mark else _slug(slug) == unicodedata.normalize("NFC", slug)


def shows_secret(path: str, item: Item) -> bool:
    """Whether 1.1.0 may have named the file for one."""
    if isinstance(item, Relation) or not is_generated(path, item.id) or MASKER.cleared(item) is item:
        return False
    return path.rpartition("/")[2] not in names_for(slug_for(item, {}), item.id)


def linked_tags(item: Item) -> list[str]:
    """The tags of the files that its text or its properties link to."""
    text = item.attributes if isinstance(item, Relation) else f"{item.main_text} {item.extra_text} {item.attributes}"
    return sorted(set(_LINK.findall(text))) if "]" in text and not item.archived else []


def folder_for_parts(path: str, whole_id: str) -> str:
    """A conversation's turns lie in a folder that is named as its file is."""
    stem = path.rpartition(".")[0]
    return stem if stem.endswith(f"-{tag_of(whole_id)}") else f"{stem}-{tag_of(whole_id)}"


def is_outdated_folder(folder: str, due: str, whole_id: str) -> bool:
    """Whether a folder of parts has an earlier name of their whole's file. One that was moved is a person's."""
    is_beside = folder.rpartition("/")[0] == due.rpartition("/")[0]
    return is_beside and folder.endswith(f"-{tag_of(whole_id)}") and not is_same(folder, due)


def is_same(one: str, other: str) -> bool:
    """Whether two paths are one file on macOS and Windows, and in most cloud drives."""
    return (
        one == other or unicodedata.normalize("NFC", one).casefold() == unicodedata.normalize("NFC", other).casefold()
    )
