"""What a client does. Arguments are those of `entrypoints.requests`, as JSON values, and failures are our errors."""

from pathlib import Path
from typing import Any, Protocol

from attrs import frozen

from memport.domain.services.library.screening import Screening
from memport.entrypoints.commands.requests import ImportReport, RecallReport

Arguments = dict[str, Any]


@frozen
class NewMemory:
    id: str
    # The content of each, by id, the closest first.
    near_duplicates: dict[str, str]
    # The same of all that it may replace, near duplicates included.
    may_replace: dict[str, str]
    screening: Screening


class Client(Protocol):
    async def save(self, arguments: Arguments) -> NewMemory: ...

    async def recall(self, arguments: Arguments) -> RecallReport: ...

    async def call_tool(self, tool: str, arguments: Arguments) -> Any:
        """Any tool's answer: its JSON as lists and dicts, or else its sentence."""

    async def request(self, name: str, arguments: Arguments) -> Any:
        """One of `curating.REQUESTS`."""

    async def export(self, arguments: Arguments, out: Path) -> str:
        """Writes a bundle, and returns what it holds, in words."""

    async def import_file(self, arguments: Arguments, path: Path, kind: str | None = None) -> ImportReport:
        """`kind` names the importer, which is otherwise told from the file or folder."""

    async def operate(self, operation: str, arguments: Arguments) -> Any:
        """One of `entrypoints.operations`, which only the machine's owner may run."""
