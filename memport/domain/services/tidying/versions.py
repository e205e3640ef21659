"""Deletes a record's earlier versions."""

from memport.domain.model.errors import InvalidInput
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.records import history
from memport.domain.services.tidying.secrets import versions_of


async def delete_all(library: Library, reference: str) -> int:
    """The record itself stays. Returns how many it had."""
    record = (await history.details([library], reference)).record
    if current := getattr(record, "version_of", None):
        raise InvalidInput(f"{record.id} is itself a version. Name its record, {current}.", field="id")

    async def work(uow: UnitOfWork) -> int:
        versions = await versions_of(uow.store, record)
        uow.batch.delete(*(version.id for version in versions))
        return len(versions)

    return await library.write(work)
