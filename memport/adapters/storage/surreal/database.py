"""Runs SurrealQL on one database of a connection, and turns the engine's failures into ours."""

import re
from typing import Any, Literal

from attrs import Factory, define, field

from memport.ports import Conflict, Damaged, Unavailable, storage_name

# Thrown by a commit whose revision check fails.
MOVED = "memport: the revision moved"
_CONFLICT_SIGNS = (MOVED, "can be retried", "write conflict")
DAMAGE_SIGNS = re.compile("SSTable error|VLog|[Cc]orruption|Failed to load manifest|[Dd]eseriali[sz]")
_LOST_TABLE = re.compile(r"The table '\w+' does not exist")

# A namespace, a prefix and a library id.
Place = tuple[str, str, str]
# An essential write may use the last room on a disk: it forgets, revokes or upgrades.
Access = Literal["read", "write", "essential"]


class Connection:
    """The base of the ways to reach an engine. Only the embedded one watches over the engine's files."""

    # Answers that hold until the next write, where no other process can write. Otherwise None.
    remembered: dict[tuple[str, str], Any] | None = None

    async def query(self, text: str, values: dict[str, Any], access: Access) -> dict[str, Any]:
        """The raw RPC response."""
        raise NotImplementedError

    def acknowledge(self, place: Place, revision: int) -> None:
        """Told of each commit once it is durable."""

    def note_damage(self, damage: Damaged) -> None:
        """Told of damage that a read has found."""

    async def aclose(self) -> None:
        raise NotImplementedError


def failures(response: dict[str, Any]) -> list[str]:
    """The response's error messages, with the cause before those of statements that were only skipped."""
    if response.get("error"):
        return [str(response["error"].get("message"))]
    messages = [str(statement["result"]) for statement in response["result"] if statement["status"] != "OK"]
    return sorted(messages, key=lambda message: "not executed" in message or "prior error" in message)


@define
class Database:
    connection: Connection
    place: Place
    name: str = field(init=False, default=Factory(lambda self: storage_name(self.place[2], self.place[1]), True))
    # The schema's, as last read or migrated to.
    version: int = 0

    async def read_version(self) -> int:
        self.version = int(await self.read("$schema_version ?? 0"))
        return self.version

    async def read_revision(self) -> int:
        return int(await self.read("head:current.revision ?? 0"))

    async def read(self, text: str, **values: Any) -> Any:
        """The result of the last statement."""
        return await self._run(text, values, "read")

    async def read_often(self, text: str) -> Any:
        """Like `read`, but remembered until the next write where that is safe. It is for the revision."""
        # Taken before the read: a write that ends meanwhile replaces it, and so drops this answer.
        remembered = self.connection.remembered
        if remembered is None:
            return await self.read(text)
        if (self.name, text) not in remembered:
            remembered[self.name, text] = await self.read(text)
        return remembered[self.name, text]

    async def write(self, statements: list[str], values: dict[str, Any], access: Access = "write") -> None:
        await self._run(";\n".join(["BEGIN", *statements, "COMMIT"]), values, access)

    def noted(self, damage: Damaged) -> Damaged:
        self.connection.note_damage(damage)
        return damage

    async def _run(self, text: str, values: dict[str, Any], access: Access) -> Any:
        # A USE prefix holds for its own request alone; the client's shared use() would misroute.
        scoped = f"USE NS `{self.place[0]}` DB `{self.name}`; {text}"
        response = await self.connection.query(scoped, values, access)
        if messages := failures(response):
            if any(sign in message for message in messages for sign in _CONFLICT_SIGNS):
                raise Conflict("Another writer committed first.")
            # Only the storage layer's own words count: other messages can quote a user's text.
            is_storage = messages[0].startswith("There was a problem with")
            if (is_storage and DAMAGE_SIGNS.search(messages[0])) or _LOST_TABLE.fullmatch(messages[0]):
                reason = messages[0].rpartition("transaction: ")[2][:120]
                raise self.noted(Damaged(f"The store is damaged: a part of its files cannot be read ({reason})."))
            raise Unavailable(f"SurrealDB refused the request: {messages[0][:200]}")
        return response["result"][-1]["result"]
