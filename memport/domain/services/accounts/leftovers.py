"""What is already stored under a name, which a new workspace of that name would hand to its members."""

from memport.domain.model.names import library_key
from memport.domain.services.library.registry import LibraryRegistry
from memport.ports import RECORD_TYPES


async def records_under(libraries: LibraryRegistry, name: str) -> int:
    """Archived records count too, since members can read and restore them."""
    library_id = library_key(name, "workspace name")
    if library_id not in await libraries.ports.provider.library_ids():
        return 0
    store = await libraries.open(library_id).store()
    return sum([await store.records(kind).count() for kind in RECORD_TYPES])
