"""An optional capability of a bulk store: what sync must remember about each record and relation."""

from typing import Protocol, runtime_checkable

from memport.domain.model.records import LineageRow
from memport.ports.store import LibraryStore, Table


@runtime_checkable
class KeepsLineages(Protocol):
    @property
    def lineages(self) -> Table[LineageRow] | None:
        """The rows that batches put, with `get`, `page` and `count`. None while the schema is older than they are.

        A row outlives its record, and only `clear` removes it.
        """


def lineages_of(store: LibraryStore) -> Table[LineageRow] | None:
    """None on a driver without the capability, which ignores `Batch.lineages`."""
    return store.bulk.lineages if isinstance(store.bulk, KeepsLineages) else None
