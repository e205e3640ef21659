"""What a client does. Arguments are JSON values, of which None means not given, and failures are our errors."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

from memport.entrypoints.commands.base.command import Command
from memport.entrypoints.commands.transfer import Imported
from memport.entrypoints.presenters.results import Sentence

R = TypeVar("R")


class Client(Protocol):
    async def send(self, command: type[Command[R]], /, **arguments: Any) -> R: ...

    async def export(self, out: Path, /, **arguments: Any) -> Sentence:
        """Sends `ExportLibrary`, with the bundle written on this machine. The sentence says what it holds."""

    async def import_file(
        self, path: Path, kind: str | None, /, exclude: Sequence[str] = (), **arguments: Any
    ) -> Imported:
        """Sends `ImportLibrary` with a file or folder of this machine. `kind` names the importer, or it is guessed."""
