"""What is already stored under a name, which a new workspace of that name would hand to its members."""

from memport.domain.model.names import library_key
from memport.domain.services.library.registry import LibraryRegistry
from memport.domain.services.reading.tables import count_records


async def records_under(libraries: LibraryRegistry, name: str) -> int:
    """Archived records count too, since members can read and restore them."""
    library_id = library_key(name, "workspace name")
    is_listed = library_id in await libraries.ports.provider.library_ids()
    return await count_records(await libraries.open(library_id).store()) if is_listed else 0
