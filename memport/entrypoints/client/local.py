"""A client that dispatches in this process."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from memport.adapters.exporters.bundle import write_bundle
from memport.adapters.importers.detection import read_path
from memport.entrypoints.client.interface import Client, R
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command
from memport.entrypoints.commands.dispatch import dispatch
from memport.entrypoints.commands.transfer import ExportLibrary, Imported, ImportLibrary
from memport.entrypoints.presenters.results import Sentence


@frozen
class LocalClient(Client):
    call: Call

    async def send(self, command: type[Command[R]], /, **arguments: Any) -> R:
        result: R = await dispatch(self.call, command.command_name, arguments)
        return result

    async def export(self, out: Path, /, **arguments: Any) -> Sentence:
        call = evolve(self.call, download=lambda snapshot: write_bundle(snapshot, out))
        return await LocalClient(call).send(ExportLibrary, **arguments)

    async def import_file(
        self, path: Path, kind: str | None, /, exclude: Sequence[str] = (), **arguments: Any
    ) -> Imported:
        memport = self.call.memport
        call = evolve(
            self.call,
            upload=partial(read_path, path, memport.ports.clock.now(), kind, memport.settings.data_dir, exclude),
        )
        return await LocalClient(call).send(ImportLibrary, **arguments)
