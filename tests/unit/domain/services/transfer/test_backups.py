"""Backing up and restoring, with a list in place of the archive."""

import pytest
from attrs import Factory, define

from memport import InvalidInput
from memport.domain.services.records import memories, overview
from memport.domain.services.transfer import backups, copying

pytestmark = pytest.mark.anyio


@define
class Archive:
    accounts: list = Factory(list)
    snapshots: dict = Factory(dict)

    @property
    def library_ids(self):
        return list(self.snapshots)

    def add_accounts(self, accounts, revision):
        self.accounts += accounts

    def add_library(self, snapshot, head):
        self.snapshots[snapshot.library_id] = snapshot

    def library(self, library_id, now):
        if self.snapshots[library_id] is None:
            raise InvalidInput("It is broken.")
        return self.snapshots[library_id]


async def counts(libraries):
    return [(await overview.counts(libraries.open(name)))["memory"] for name in ("a", "b", "later")]


@pytest.fixture
async def archive(libraries, tools):
    """Taken when a and b had a memory each. They now have two, and there is a later library and a later user."""
    archive = Archive()
    for names in ("ab", ("a", "b", "later")):
        for name in names:
            await memories.save(libraries.open(name), {"content": f"x {len(names)}"})
        await tools.harness.memport.accounts.add_user("test", f"user {len(names)}")
        if not archive.snapshots:
            await backups.back_up(libraries, archive)
    return archive


async def test_a_restore_replaces_what_the_backup_has_after_keeping_a_copy(libraries, archive):
    restored = await backups.restore(libraries, archive, overwrite=True)
    assert (await counts(libraries), len(restored.safety_copies)) == ([1, 1, 1], 3)
    assert await copying.read_accounts(libraries.ports.provider.control) == archive.accounts


async def test_a_restore_replaces_nothing_unasked(libraries, archive):
    with pytest.raises(InvalidInput) as refused:
        await backups.restore(libraries, archive, overwrite=False)
    assert (refused.value.code, refused.value.facts) == ("would_replace", {"library_ids": ["a", "b"]})
    assert await counts(libraries) == [2, 2, 1]


async def test_a_broken_library_is_found_before_any_is_replaced(libraries, archive):
    archive.snapshots["b"] = None
    with pytest.raises(InvalidInput, match="broken"):
        await backups.restore(libraries, archive, overwrite=True)
    assert await counts(libraries) == [2, 2, 1]
