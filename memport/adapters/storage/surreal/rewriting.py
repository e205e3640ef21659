"""Copies the embedded store into fresh files, while calls go on. Nothing else rids it of deleted bytes.

The engine cannot be told to compact, and keeps a long value's bytes until all its neighbours in a file are dead.
"""

import asyncio
import shutil
import threading
from collections.abc import AsyncIterator
from contextlib import aclosing
from pathlib import Path
from typing import Any

from memport.adapters.storage.surreal.database import Access, failures
from memport.adapters.storage.surreal.disk import replacing, room
from memport.adapters.storage.surreal.engine import EmbeddedConnection, Journal, decode, encode
from memport.ports import Unavailable

# Rows run from a few bytes to megabytes, so a page grows or shrinks towards this size. It is small, since Python
# keeps the room that a parsed page took.
_PAGE_BYTES, _FIRST_ROWS, _MOST_ROWS = 2**18, 50, 500
# Calls are held back while the last of the writes that came meanwhile are made again.
_LAST_WRITES, _ROUNDS = 20, 3


async def rewrite(engine: EmbeddedConnection) -> None:
    directory = engine.directory
    work = directory / replacing.WORK
    # In case the last rewrite could not clear up.
    await asyncio.to_thread(shutil.rmtree, work, ignore_errors=True)
    room.require(directory, replacing.size_of(directory), is_essential=False)
    try:
        async with engine.journalled_from_a_copy(work / "copy") as journal:
            await _copy_in_a_thread(work / "copy", work / "fresh")
            async with aclosing(EmbeddedConnection(work / "fresh")) as fresh:
                for _ in range(_ROUNDS):
                    if len(journal) > _LAST_WRITES:
                        await _replay(journal, fresh)
                await _swap(engine, journal, fresh)
    finally:
        shutil.rmtree(work, ignore_errors=True)


async def _swap(engine: EmbeddedConnection, journal: Journal, fresh: EmbeddedConnection) -> None:
    async with engine.replacing_files():
        if engine.damage:
            raise engine.damage
        await _replay(journal, fresh)
        await fresh.aclose()
        if fresh.damage:
            raise Unavailable("The fresh copy of the store did not read back as it was written. Check that disk.")
        fresh.witness.take_over_from(engine.witness)
        replacing.replace(engine.directory, fresh.directory, keep_old=False)


async def _replay(journal: Journal, fresh: EmbeddedConnection) -> None:
    """In the order of sending. A commit names the revision that it follows, so one out of order would fail.

    Many go in one request, or a busy daemon would add writes faster than they are made again.
    """
    left = len(journal)
    while left:
        texts: list[str] = []
        replayed: dict[str, Any] = {}
        size = 0
        while left and size < _PAGE_BYTES:
            (request, has_committed), left = journal.popleft(), left - 1
            if await has_committed:
                text, values = decode(request)
                use, _, statements = text.partition(";")
                # Each has a name of its own, since the engine would copy a list of all whenever it took one out.
                texts += [use, *(f"LET ${name} = $write{left}_{name}" for name in values), statements]
                replayed |= {f"write{left}_{name}": value for name, value in values.items()}
                size += len(request)
        if texts:
            await _ask(fresh, ";\n".join(texts), "write", **replayed)


def _result(response: dict[str, Any]) -> Any:
    if failures(response):
        raise Unavailable("The engine refused a step of copying its store. The store is as it was.")
    return response["result"][-1]["result"]


async def _ask(engine: EmbeddedConnection, text: str, access: Access = "read", **values: Any) -> Any:
    return _result(await engine.query(text, values, access))


async def _copy_in_a_thread(source: Path, target: Path) -> None:
    """With an event loop of its own. On a busy daemon's, each of its many requests would wait for all calls."""

    async def copy() -> None:
        target.mkdir()
        async with aclosing(EmbeddedConnection(source)) as old, aclosing(EmbeddedConnection(target)) as new:
            for namespace in (await _ask(old, "INFO FOR ROOT"))["namespaces"]:
                for database in (await _ask(old, f"USE NS `{namespace}`; INFO FOR NS"))["databases"]:
                    await _copy_database(old, new, f"USE NS `{namespace}` DB `{database}`;", stop)
        shutil.rmtree(source)

    stop = threading.Event()
    copying = asyncio.ensure_future(asyncio.to_thread(lambda: asyncio.run(copy())))
    try:
        await asyncio.shield(copying)
    finally:
        # Its files must not be deleted under it.
        stop.set()
        await asyncio.gather(copying, return_exceptions=True)


async def _copy_database(
    source: EmbeddedConnection, target: EmbeddedConnection, use: str, stop: threading.Event
) -> None:
    async def define(statements: list[str]) -> None:
        if statements:
            await _ask(target, ";\n".join([f"{use} BEGIN", *statements, "COMMIT"]), "write")

    database = await _ask(source, f"{use} INFO FOR DB")
    definitions = database["tables"]
    questions = (f"[(INFO FOR TABLE `{name}`), (SELECT count() FROM `{name}` GROUP ALL)]" for name in definitions)
    answers = await _ask(source, f"{use} RETURN [{', '.join(questions)}]")
    indexes = (text for table, _ in answers for text in table["indexes"].values())
    await define([*definitions.values(), *database["params"].values(), *indexes])
    for (name, definition), (_, groups) in zip(definitions.items(), answers, strict=True):
        insert = f"{use} INSERT {'RELATION ' * (' TYPE RELATION' in definition)}INTO `{name}` $rows RETURN NONE"
        async for request in _pages(source, use, name, sum(group["count"] for group in groups), insert):
            if stop.is_set():
                raise asyncio.CancelledError
            _result(await target.send(request, "write"))
    # Last, or copying a row would set them off.
    await define([text for table, _ in answers for text in table["events"].values()])


async def _pages(source: EmbeddedConnection, use: str, table: str, count: int, insert: str) -> AsyncIterator[bytes]:
    """The requests that insert the table's rows."""
    rest, limit, last = f"`{table}`", _FIRST_ROWS, None
    while count > 0:
        if not (rows := await _ask(source, f"{use} SELECT * FROM {rest} LIMIT {limit}", last=last)):
            raise Unavailable("Copying the store missed some rows. The store is as it was.")
        request = encode(insert, {"rows": rows})
        yield request
        rest, last, count = f"type::record('{table}', record::id($last)>..)", rows[-1]["id"], count - len(rows)
        limit = min(max(len(rows) * _PAGE_BYTES // len(request), 1), _MOST_ROWS)
