"""An optional capability of a provider: taking an emptied library off its list."""

from typing import Protocol, runtime_checkable


@runtime_checkable
class UnlistsLibraries(Protocol):
    async def unlist(self, library_id: str, revision: int) -> None:
        """Make `open` and `library_ids` pass over the library for as long as it stands at that revision.

        Its head and log stay, and a store that is open on it goes on working. So a commit lists it again, whether it
        comes before this call or after, and no write is ever hidden. `create` lists it again too.
        """
