"""Runs SurrealQL on one database of a connection, and turns the engine's failures into ours."""

from typing import Any, Protocol

from attrs import frozen

from memport.ports import Conflict, Unavailable

# Thrown by a commit whose revision check fails.
MOVED = "memport: the revision moved"
_CONFLICT_SIGNS = (MOVED, "can be retried", "write conflict")


class Connection(Protocol):
    # Answers that hold until the next write, where no other process can write. Otherwise None.
    remembered: dict[tuple[str, str], Any] | None

    async def query(self, text: str, values: dict[str, Any], *, writes: bool) -> dict[str, Any]:
        """The raw RPC response."""

    async def close(self) -> None: ...


def failures(response: dict[str, Any]) -> list[str]:
    """The response's error messages, with the cause before those of statements that were only skipped."""
    if response.get("error"):
        return [str(response["error"].get("message"))]
    messages = [str(statement["result"]) for statement in response["result"] if statement["status"] != "OK"]
    return sorted(messages, key=lambda message: "not executed" in message or "prior error" in message)


@frozen
class Database:
    connection: Connection
    namespace: str
    name: str

    async def read(self, text: str, **values: Any) -> Any:
        """The result of the last statement."""
        return await self._run(text, values, writes=False)

    async def read_often(self, text: str) -> Any:
        """Like `read`, but remembered until the next write where that is safe. It is for the revision."""
        # Taken before the read: a write that ends meanwhile replaces it, and so drops this answer.
        remembered = self.connection.remembered
        if remembered is None:
            return await self.read(text)
        if (self.name, text) not in remembered:
            remembered[self.name, text] = await self.read(text)
        return remembered[self.name, text]

    async def write(self, statements: list[str], values: dict[str, Any]) -> None:
        await self._run(";\n".join(["BEGIN", *statements, "COMMIT"]), values, writes=True)

    async def _run(self, text: str, values: dict[str, Any], *, writes: bool) -> Any:
        # A USE prefix holds for its own request alone; the client's shared use() would misroute.
        scoped = f"USE NS `{self.namespace}` DB `{self.name}`; {text}"
        response = await self.connection.query(scoped, values, writes=writes)
        if messages := failures(response):
            if any(sign in message for message in messages for sign in _CONFLICT_SIGNS):
                raise Conflict("Another writer committed first.")
            raise Unavailable(f"SurrealDB refused the request: {messages[0][:200]}")
        return response["result"][-1]["result"]
