"""How projects are named, and which of them a call reads and saves to. A hook loads this, so it imports little."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.folding import folded
from memport.domain.model.names import digest

# What people type for no project, and for every one.
EVERYWHERE, ALL = "everywhere", "all"
# Within every engine's limit on an indexed value.
NAME_CHARS = 500
MOST_FORMER_NAMES = 8
_MOST_MARKS = 8
_LISTED = 10

# Patterns are compiled when first used, since a hook needs none of them.
_COMMIT = r"[0-9a-f]{40}|[0-9a-f]{64}"
_SHORTEST_COMMIT = 7
_SCHEME = r"(?i)[a-z][a-z0-9+.-]*://"
# A password can hold any sign, even a slash. In a path, an @ starts a folder's name.
_CREDENTIALS = r"(?s).*(?<!/)@"
_HOST_AND_PATH = r"(?s)(\[[^]]+\]|[^/:]+)(?::\d+(?=/))?[:/]+(.+)"
# Hosts whose addresses for SSH and for HTTPS differ in more than their form.
_SAME_ADDRESSES = (
    (r"^(?:ssh|altssh|www)\.(github\.com|gitlab\.com|bitbucket\.org)/", r"\1/"),
    (r"^ssh\.dev\.azure\.com/v3/", "dev.azure.com/"),
    (r"^(dev\.azure\.com/.*)/_git/", r"\1/"),
    (r"^([^/]+)/scm/([^/]+/[^/]+)$", r"\1/\2"),
)


class FormerName(NamedTuple):
    """A name that a checkout had, or would have had before it had a remote."""

    name: str
    # What was saved under it after this moment is another checkout's.
    left_at: str
    # Whether something else still goes by it, as a template or an upstream does. Its records are then only read.
    is_shared: bool = False


class Checkout(NamedTuple):
    """Where a caller works: a clone of a repository, or a folder outside any."""

    project: str
    # When it was cloned or created. None for a name that someone typed.
    made_at: str | None = None
    former: tuple[FormerName, ...] = ()
    # The digests by which 1.1.0's imports knew it.
    marks: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, project: str, made_at: str, former: list[list[str]], marks: Sequence[str] = ()) -> "Checkout":
        """From a client. Raises InvalidInput, ValueError, TypeError, AttributeError or KeyError."""
        # A hook never gets here.
        from memport.domain.model import times

        names = (
            FormerName(typed_name(old), times.parse(at), bool(shared)) for old, at, shared in former[:MOST_FORMER_NAMES]
        )
        own = tuple(mark for mark in marks[:_MOST_MARKS] if re.fullmatch("[0-9a-f]{16}", mark))
        return cls(typed_name(project), times.parse(made_at), tuple(names), own)


class ProjectScope(NamedTuple):
    # The projects that are read, where None is everywhere. Of two that hold a name or a number, the first wins.
    # Empty for all.
    reads: tuple[str | None, ...] = ()
    # Where new records go.
    home: str | None = None

    @classmethod
    def only(cls, project: str | None) -> "ProjectScope":
        """Without what is for everywhere."""
        return cls((project,), project)

    @classmethod
    def of(cls, project: str | None, *inherited: str) -> "ProjectScope":
        return cls(tuple(dict.fromkeys([project, *inherited, None])), project)

    def includes(self, project: str | None) -> bool:
        return not self.reads or project in self.reads


ALL_PROJECTS = ProjectScope()


def label(project: str | None) -> str:
    return EVERYWHERE if project is None else project


def is_path(name: str) -> bool:
    return name.startswith(("/", "\\\\")) or (name[:1].isalpha() and name[1:3] in (":/", ":\\"))


def is_commit(name: str) -> bool:
    return re.fullmatch(_COMMIT, name) is not None


def is_elsewhere(url: str) -> bool:
    """Whether a remote is on another machine."""
    return ":" in url and not (is_path(url) or url.lower().startswith(("file:", ".", "~")))


def named_by_remote(url: str) -> str | None:
    """`example.com/acme/shop`, whatever the scheme, user, password and port. None for a remote on this machine."""
    url = url.strip()
    if not is_elsewhere(url):
        return None
    scheme = re.search(_SCHEME, url)
    address = re.split("[?#]", _without_credentials(url[scheme.end() if scheme else 0 :]))[0]
    if not (parts := re.fullmatch(_HOST_AND_PATH, address)):
        return None
    name = _folded(f"{parts[1]}/{unquote(parts[2])}")
    for pattern, replacement in _SAME_ADDRESSES:
        name = re.sub(pattern, replacement, name)
    return _storable(name)


def named_by_path(path: str) -> str:
    """Its case stays, since two folders can differ in that alone."""
    if not path.startswith("/"):
        path = path[0].upper() + path[1:].replace("\\", "/") if path[1] == ":" else path.replace("\\", "/")
    return _storable(unicodedata.normalize("NFC", path).rstrip("/") or "/")


def slug_of(folder: str) -> str:
    """As Claude Code names what it keeps for a folder."""
    return "".join(one if one.isascii() and one.isalnum() else "-" for one in folder)


def typed_name(text: str, field: str = "project") -> str:
    """The one spelling of a name, a path or a remote's URL. It can be `EVERYWHERE` or `ALL`."""
    text = text.strip()
    if any(unicodedata.category(one) in ("Cc", "Cs") for one in text):
        raise InvalidInput("holds a control character. Remove it.", field=field)
    if len(text) > NAME_CHARS:
        raise InvalidInput(f"has {len(text):,} characters, over the limit of {NAME_CHARS}.", field=field)
    if is_path(text):
        return named_by_path(text)
    is_url = re.match(_SCHEME, text) or re.match(r"[^/\s]*[.@][^/\s]*:", text)
    name = (is_url and named_by_remote(text)) or _folded(_without_credentials(text) if "/" in text else text)
    if not name.strip("./"):
        raise InvalidInput(f"must be a project's name, such as example.com/acme/shop, or {EVERYWHERE!r}.", field=field)
    return name


def stored_name(text: str, field: str = "project") -> str | None:
    """The same, as a record holds it."""
    name = typed_name(text, field)
    if name == ALL:
        raise InvalidInput(f"cannot be {ALL!r} for saving. Name one project, or {EVERYWHERE!r}.", field=field)
    return None if name == EVERYWHERE else name


def meant_by(typed: str, known: Collection[str], field: str = "project") -> str | None:
    """The project of that name, or the only one whose name ends so, accents aside. A commit goes by its start."""
    if typed in known:
        return typed
    found = sorted(
        name
        for name in known
        if name.lower().endswith(f"/{typed}")
        or (len(typed) >= _SHORTEST_COMMIT and is_commit(name) and name.startswith(typed))
    )
    if not (found or is_path(typed)):
        found = sorted(name for name in known if folded(f"/{name}").endswith(folded(f"/{typed}")))
    if len(found) > 1:
        raise InvalidInput(
            f"{quoted(typed)} could be {listed(found)}. Give more of the name.",
            code="ambiguous_project",
            field=field,
            projects=found,
        )
    return found[0] if found else None


def short_names(names: Collection[str]) -> dict[str, str]:
    """For each, the shortest ending that means it alone."""
    endings = {name: _endings(name) for name in names}
    uses = Counter(ending.lower() for own in endings.values() for ending in own)
    uses.update((EVERYWHERE, ALL))
    return {name: next((one for one in own if uses[one.lower()] == 1), name) for name, own in endings.items()}


def _endings(name: str) -> list[str]:
    parts = name.split("/")
    return [name[:_SHORTEST_COMMIT]] if is_commit(name) else ["/".join(parts[-n:]) for n in range(1, len(parts) + 1)]


def listed(projects: Collection[str | None]) -> str:
    names = sorted(map(label, projects))
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(quoted(name, NAME_CHARS) for name in names[:_LISTED]) + more


def _without_credentials(address: str) -> str:
    return re.sub(_CREDENTIALS, "", address, count=1)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower().strip("/ ").removesuffix(".git").rstrip("/ ")


def _storable(name: str) -> str:
    """A folder's name can be of any length, and need not be text."""
    text = "".join("\ufffd" if unicodedata.category(one) in ("Cc", "Cs") else one for one in name).rstrip()
    if text == name and len(name) <= NAME_CHARS:
        return name
    return f"{text[: NAME_CHARS - 20]}~{digest(ascii(name))[:16]}"
