"""The sequence by which every driver brings a stored schema up to date."""

from typing import Protocol

from memport.domain.model.errors import Misconfigured, Unavailable
from memport.ports.retrying import retry_conflicts
from memport.ports.store import BeforeUpgrade, LibraryStore


class Schema(Protocol):
    """The layout of one library, or of the accounts, in an engine."""

    @property
    def latest(self) -> int:
        """How many migrations the driver has."""

    async def version(self) -> int:
        """How many have been applied. It is 0 where nothing is stored yet."""

    async def migrate(self, current: int, target: int) -> None:
        """Apply `migrations[current:target]` and store `target` as the version: all of it or none.

        Raises `Conflict` if the version is no longer `current`. `target` can exceed `latest`: that is how the
        contract suite plays a later release.
        """


async def upgrade(
    schema: Schema, store: LibraryStore | None = None, before_upgrade: BeforeUpgrade | None = None
) -> None:
    """Create or upgrade the schema, or refuse a newer one untouched. Safe when replicas race.

    `before_upgrade` gets to read `store` before an older schema changes. If it raises, nothing does.
    """
    target = target_version(schema)

    async def attempt() -> None:
        version = await schema.version()
        if version > target:
            raise Misconfigured(
                f"This store has schema version {version}, and this memport knows up to {target}. "
                "It was left untouched. Upgrade memport to open it."
            )
        if version < target:
            if store and before_upgrade:
                await before_upgrade(store)
            await schema.migrate(version, target)

    await retry_conflicts(attempt, Unavailable("Another replica is preparing the store. Try again."))


def target_version(schema: Schema) -> int:
    """The version to upgrade to. The contract suite replaces this function to play a later release."""
    return schema.latest
