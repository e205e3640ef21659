"""Where each record's file lies. No file lists others, so changes to different records never meet in one."""

import re
from functools import lru_cache

from memport.adapters.sync.folder import drives
from memport.domain.model.lineages.lineage import Entry, Item, Lineage
from memport.ports import RECORD_TYPES, Entity, Memory, Record, Relation, Skill, kind_of

HIDDEN = ".memport"
ARCHIVE, HISTORY, DELETED = (f"{HIDDEN}/{name}" for name in ("archive", "history", "deleted"))
FORMAT_FILE, FORMAT = f"{HIDDEN}/format", 2
# Holds a file for the library that began the folder. Two who name it at once then have no conflict in git.
LIBRARIES = f"{HIDDEN}/libraries"
# In a folder of one project, holds a file for each name that the project has had.
PROJECT = f"{HIDDEN}/project"
HIDDEN_FOLDERS = (HIDDEN, ARCHIVE, HISTORY, DELETED, LIBRARIES, PROJECT)
FOLDERS = {kind: record_type.plural for kind, record_type in RECORD_TYPES.items()} | {Relation.kind: "relations"}
# Without a file that stays, git takes a folder that was emptied for one that was renamed.
SKELETON = {
    FORMAT_FILE: f"{FORMAT}\n",
    f"{HIDDEN}/.gitignore": "*.part\n",
    **{f"{folder}/.gitkeep": "" for folder in (*FOLDERS.values(), ARCHIVE, HISTORY, DELETED)},
}

_TOMBSTONE = re.compile(
    rf"({'|'.join(FOLDERS)})-([a-z0-9]{{20}})-(\d{{0,8}}[13579])(?:-([a-z0-9]{{20}})-(-?\d{{1,30}}))?"
    r"((?:\.[a-z][0-9a-f]{12}){0,8})"
)


def is_visible(path: str) -> bool:
    return not path.startswith(HIDDEN)


@lru_cache(maxsize=1_000)
def real_folder(folder: str) -> str:
    """A drive that meets two new folders of one name renames one. For a copy of a hidden one, this is the original."""
    if is_visible(folder):
        return folder
    top, slash, name = folder.rpartition("/")
    path = f"{real_folder(top)}/{name}" if slash else name
    return next((one for one, _ in drives.originals(path) if one in HIDDEN_FOLDERS), path)


def zone(path: str) -> str:
    return "" if is_visible(path) else real_folder(path.rpartition("/")[0])


def is_astray(path: str) -> bool:
    """Whether it lies in a drive's copy of a hidden folder."""
    return not is_visible(path) and zone(path) != path.rpartition("/")[0]


def zone_for(item: Item) -> str:
    return HISTORY if isinstance(item, Record) and item.version_of else ARCHIVE if item.archived else ""


def kind_by_folder(path: str) -> str:
    """Deeper notes under `skills` or `entities` are about one of those, and many share a name."""
    top, _, rest = path.lower().partition("/")
    kind = next((kind for kind, folder in FOLDERS.items() if folder == top), Memory.kind)
    is_aside = kind in (Skill.kind, Entity.kind) and "/" in rest and not rest.endswith("/skill.md")
    return Memory.kind if is_aside else kind


def tombstone_path(entry: Entry) -> str:
    """The file is empty and its name says all, so two people who delete one record add the same file."""
    lineage = entry.lineage
    heir = f"-{lineage.heir.partition(':')[2]}-{lineage.worded}" if lineage.heir else ""
    return f"{DELETED}/{entry.id.replace(':', '-')}-{lineage.life}{heir}" + "".join(f".{one}" for one in lineage.said)


def tombstone_at(path: str) -> Entry | None:
    """A drive's copy of one counts too."""
    if zone(path) != DELETED:
        return None
    name = path.rpartition("/")[2]
    copied = (_TOMBSTONE.fullmatch(one) for one, _ in drives.originals(name))
    if (named := _TOMBSTONE.fullmatch(name) or next(filter(None, copied), None)) is None:
        return None
    key = f"{named[1]}:{named[2]}"
    heir = f"{Relation.kind}:{named[4]}" if named[4] and kind_of(key) == Relation.kind else None
    lineage = Lineage(changed=0, life=int(named[3]), heir=heir, worded=int(named[5]) if heir else 0)
    return Entry(key, None, lineage.saying(named[6].split(".")[1:]))
