"""An optional capability of a provider whose engine keeps its files on this machine. It is not public."""

from collections.abc import Awaitable, Callable, Collection, Mapping
from pathlib import Path
from typing import Protocol, runtime_checkable

from attrs import frozen

from memport.domain.model.errors import Damaged
from memport.ports.store import ControlStore, LibraryStore, StoreProvider


@frozen
class Remains:
    """What can be read of one installation in a damaged store. A read that fails raises `Damaged`."""

    # None for a library that is known of, and cannot be opened.
    libraries: Mapping[str, LibraryStore | None]
    control: ControlStore | None
    # The last revision that was acknowledged, where known: by library id, and under `SYSTEM_LIBRARY`.
    acknowledged: Mapping[str, int]
    # Whether parts of the files were left out, so that a record can be absent though no read fails.
    lost_files: bool
    # False for one under another namespace or prefix, which shares the files and not the backups.
    is_own: bool = True
    # Libraries that were deleted on purpose, which no backup should bring back.
    deleted_ids: Collection[str] = ()


@runtime_checkable
class KeepsFiles(Protocol):
    @property
    def damage(self) -> Damaged | None:
        """What has been found so far. From then on the store takes no write."""

    async def check_files(self) -> None:
        """Read all the files, and raise `Damaged` if they are not as they were written."""

    @property
    def size_bytes(self) -> int: ...

    def damaged_copies(self) -> list[Path]:
        """The folders that repairs have kept."""

    async def scrub(self) -> None:
        """Rid the files of all that was deleted or overwritten before now. Calls go on meanwhile."""

    async def rebuild(self, fill: Callable[[Remains, StoreProvider], Awaitable[None]]) -> str:
        """Have a fresh store filled from the remains, go on with that one, and say where the damaged files are kept."""


async def check_files(provider: StoreProvider) -> None:
    """A provider that keeps no files passes."""
    if isinstance(provider, KeepsFiles):
        await provider.check_files()


def known_damage(provider: StoreProvider) -> Damaged | None:
    return provider.damage if isinstance(provider, KeepsFiles) else None
