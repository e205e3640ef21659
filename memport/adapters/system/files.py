"""Reading text as people's editors save it, and writing files that are whole or absent."""

import codecs
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput, Unavailable, quoted

Buffer = bytes | bytearray

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_utf8(path: Path) -> Buffer:
    """The file's text as UTF-8 with no byte order mark."""
    try:
        if not path.is_file():
            raise InvalidInput(f"There is no file at {quoted(str(path), 300)}. Check the path.")
        if path.stat().st_size > limits.BUNDLE_BYTES:
            raise InvalidInput(f"{path} is over the limit of {limits.BUNDLE_BYTES // 2**20:,} MB. Split it.")
        data = path.read_bytes()
    except (OSError, ValueError) as error:
        raise InvalidInput(f"Cannot read {quoted(str(path), 300)}: {getattr(error, 'strerror', error)}.") from None
    return to_utf8(data, str(path))


def to_utf8(data: Buffer, name: str) -> Buffer:
    """The text as UTF-8. Plain UTF-8 is handed back as it is, since a bundle can be too large to copy."""
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data)
    if encoding is None:
        return data
    try:
        return data.decode(encoding).encode()
    except UnicodeError:
        raise InvalidInput(f"{name} starts as {encoding.upper()} but is not. Save it as UTF-8.") from None


def _unmarked_utf16(data: Buffer) -> str | None:
    """The encoding, if this is UTF-16 with no byte order mark: ASCII at the start, padded with zeros."""
    if len(data) >= 4 and data[0] and data[2] and not data[1] and not data[3]:
        return "utf-16-le"
    return "utf-16-be" if len(data) >= 4 and data[1] and data[3] and not data[0] and not data[2] else None


def read_text(path: Path) -> str:
    """The file's text, with every kind of line end as a line feed."""
    return decode_text(read_utf8(path), str(path)).replace("\r\n", "\n").replace("\r", "\n")


def decode_text(data: Buffer, name: str) -> str:
    data = to_utf8(data, name)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InvalidInput(f"{name}:{line}: this is neither UTF-8 nor UTF-16. Save the file as UTF-8.") from None


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """The file appears whole and synced, readable by its owner alone, or not at all."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".memport-", suffix=".part")
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        sync_directory(path.parent)
    except OSError as error:
        raise Unavailable(f"Cannot write {path}: {error.strerror}.") from None


def has_room(path: Path, needed_bytes: int = 0) -> bool:
    existing = next(folder for folder in path.absolute().parents if folder.exists())
    return shutil.disk_usage(existing).free >= limits.FREE_DISK_BYTES + needed_bytes


def require_room(path: Path) -> None:
    if not has_room(path):
        raise Unavailable(
            f"No space left for {path}: it would leave under {limits.FREE_DISK_BYTES // 2**20} MB free. Make room."
        )


def sync_directory(directory: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
