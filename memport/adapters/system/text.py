"""Reading text as people's editors save it. A hook loads this, so its imports stay light."""

import io
import json
from pathlib import Path
from typing import IO

from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput, quoted

Buffer = bytes | bytearray


def decode_text(data: Buffer, name: str) -> str:
    """The text in whichever form of Unicode it was saved, with no byte order mark."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InvalidInput(
            f"{name}:{line}: this is neither UTF-8 nor UTF-16, but perhaps Windows-1252 or another old encoding. "
            "Save the file as UTF-8."
        ) from None


def to_utf8(data: Buffer, name: str) -> Buffer:
    """For the JSON codec. Plain UTF-8 is handed back as it is: as text, a bundle could take four times the memory."""
    return data if json.detect_encoding(data) == "utf-8" else decode_text(data, name).encode()


def as_text(file: IO[bytes], errors: str = "replace") -> IO[str]:
    """As `decode_text`, for a file that is read in pieces. By default a torn character is no error."""
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    return io.TextIOWrapper(file, encoding, errors)


def read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InvalidInput(f"There is no file at {quoted(str(path), 300)}. Check the path.")
        if path.stat().st_size > limits.BUNDLE_BYTES:
            raise InvalidInput(f"{path} is over the limit of {limits.BUNDLE_BYTES // 2**20:,} MB. Split it.")
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise InvalidInput(f"Cannot read {quoted(str(path), 300)}: {getattr(error, 'strerror', error)}.") from None


def read_text(path: Path) -> str:
    return with_line_feeds(decode_text(read_bytes(path), str(path)))


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
