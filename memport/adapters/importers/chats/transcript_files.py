"""Opens a transcript, plain or compressed, and finds the files that it continues. Its imports stay light."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast

from attrs import frozen

from memport.adapters.importers.chats.loose_json import object_in, parsed
from memport.domain.model.errors import InvalidInput, quoted

# A longer line is read in pieces, which count as torn.
LINE_BYTES = 2**27
_ZSTANDARD = b"\x28\xb5\x2f\xfd"
# A compressed transcript may unpack to this size, or to so many times its own.
_UNPACKED_BYTES, _UNPACKED_TIMES = 2**26, 200
_ROLLOUT_ID = re.compile(r"[0-9a-f-]{36}")
_ROLLOUT_FOLDERS = {"sessions": "*/*/*/", "archived_sessions": ""}


@frozen
class Piece:
    """The start of a file, or all of it."""

    path: Path
    size: int = sys.maxsize


@contextmanager
def open_transcript(path: Path) -> Iterator[IO[bytes]]:
    """Its bytes, unpacked as they are read. Call `check_size` before reading to the end."""
    with path.open("rb") as file:
        if not file.peek(len(_ZSTANDARD)).startswith(_ZSTANDARD):
            yield file
            return
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        try:
            with zstd.ZstdFile(file) as unpacked:
                yield cast("IO[bytes]", unpacked)
        except (zstd.ZstdError, EOFError):
            raise InvalidInput(f"{quoted(path.name, 300)} is damaged or cut short. Copy it again.") from None


def is_compressed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_ZSTANDARD)) == _ZSTANDARD


def check_size(path: Path) -> None:
    """Unpacking is far quicker than parsing, so this refuses a decompression bomb at once."""
    if not is_compressed(path):
        return
    limit = max(_UNPACKED_BYTES, _UNPACKED_TIMES * path.stat().st_size)
    with open_transcript(path) as file:
        while file.read(2**20):
            if file.tell() > limit:
                raise InvalidInput(
                    f"{quoted(path.name, 300)} unpacks to over {_UNPACKED_TIMES} times its size. "
                    "If you trust it, unpack it with zstd and import that."
                )


def earlier_pieces(path: Path) -> tuple[list[Piece], bool]:
    """What a rollout continues, oldest first, and whether all of it was found.

    After a rewind or a fork, Codex starts a file that names the one before, and how much of that still counts.
    """
    pieces: list[Piece] = []
    while True:
        with open_transcript(path) as file:
            first = object_in(parsed(file.readline(LINE_BYTES).decode("utf-8-sig", "replace")))
        match first:
            case {"payload": {"history_base": {"thread_id": str(name), "end_byte_offset": int(size)}}}:
                found = _rollout(name, path.absolute().parent)
                if not found or any(piece.path == found for piece in pieces):
                    return pieces, False
                check_size(path := found)
                pieces.insert(0, Piece(path, size))
            case _:
                return pieces, True


def _rollout(name: str, near: Path) -> Path | None:
    if not _ROLLOUT_ID.fullmatch(name):
        return None
    homes = [one.parent for one in (near, *near.parents)[:4] if one.name in _ROLLOUT_FOLDERS]
    places = [(near, ""), *((home / folder, below) for home in homes for folder, below in _ROLLOUT_FOLDERS.items())]
    files = (file for folder, below in places for file in sorted(folder.glob(f"{below}rollout-*{name}.jsonl*")))
    return next((file for file in files if file.suffix in (".jsonl", ".zst") and file.is_file()), None)


def lines_in(pieces: list[Piece], start: int = 0, end: int = sys.maxsize) -> Iterator[tuple[int, int, str]]:
    """Each line with where it starts and ends, as if the pieces were one file of UTF-8."""
    base = 0
    for piece in pieces:
        offset, stop = max(start, base), min(end, base + piece.size)
        if offset < stop:
            with open_transcript(piece.path) as file:
                file.seek(offset - base)
                for line in iter(partial(file.readline, LINE_BYTES), b""):
                    yield offset, offset + len(line), line.decode(errors="replace").removeprefix("\ufeff")
                    if (offset := offset + len(line)) >= stop:
                        break
        base += piece.size
