"""Libraries that do not exist. Reading one finds nothing, which would hide a mistyped name."""

import difflib
from collections.abc import Callable, Iterable, Sequence

from attrs import frozen

from memport.domain.model.errors import quoted
from memport.domain.services.library.library import Library

_SUGGESTIONS = 3


@frozen
class MissingLibrary:
    id: str
    close_names: Sequence[str]

    @property
    def note(self) -> str:
        return f"Library {quoted(self.id)} does not exist yet: the first save creates it.{suggestion(self.close_names)}"


async def find_missing(libraries: Sequence[Library], may_see: Callable[[str], bool]) -> list[MissingLibrary]:
    """Only libraries that the caller `may_see` are offered as close names."""
    missing = [library for library in libraries if not await library.exists()]
    known = list(filter(may_see, await missing[0].ports.provider.library_ids())) if missing else []
    return [MissingLibrary(library.id, close_names(library.id, known)) for library in missing]


def close_names(library_id: str, known: Iterable[str]) -> list[str]:
    """Those that are spelled much the same, and then those that hold it or that it holds."""
    others = sorted(set(known) - {library_id})
    holding = [
        name for name in others if min(len(name), len(library_id)) > 2 and (library_id in name or name in library_id)
    ]
    return list(dict.fromkeys([*difflib.get_close_matches(library_id, others, cutoff=0.7), *holding]))[:_SUGGESTIONS]


def suggestion(names: Sequence[str]) -> str:
    return f" Close names: {', '.join(map(quoted, names))}." if names else ""
