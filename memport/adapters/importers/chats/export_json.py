"""Streams the entries of one JSON file of an export."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Self

import ijson
from attrs import frozen

from memport.adapters.system.text import as_text
from memport.domain.model.errors import InvalidInput

# RuntimeError is how zipfile says that a member is encrypted, or packed in a way that it lacks.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
FIX = "Download or copy it again. Nothing was imported."
# A browser that cuts a text within an emoji leaves half of its escape. Group 1 is what only looks like that.
_HALF_PAIR = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)
_PAIR_CHARS = 12
_HEAD_CHARS = 100


@frozen
class ExportFile:
    name: str
    open: Callable[[], IO[bytes]]

    @classmethod
    def at(cls, path: Path, name: str = "") -> Self:
        return cls(name or path.name, lambda: path.open("rb"))

    def items(self) -> Iterator[object]:
        """The members of its list, one in memory at a time, or else its one object."""
        count = 0
        try:
            with self.open() as file, as_text(file, "strict") as text:
                prefix = "" if text.read(_HEAD_CHARS).lstrip().startswith("{") else "item"
                text.seek(0)
                for item in ijson.items(_Utf8(text), prefix):
                    count += 1
                    yield item
        except UnicodeError:
            raise InvalidInput(f"{self.name} is neither UTF-8 nor UTF-16. {FIX}") from None
        except (ijson.JSONError, ArithmeticError, ValueError) as error:
            # The parser's own message quotes the text, which may hold a secret.
            problem = "ends too soon" if "EOF" in str(error).partition("\n")[0] else "is not valid JSON"
            raise InvalidInput(f"{self.name} {problem}, after {count:,} whole entries. {FIX}") from None
        except ZIP_ERRORS as error:
            raise InvalidInput(f"{self.name} cannot be unzipped ({error}). {FIX}") from None
        except OSError as error:
            raise InvalidInput(f"Cannot read {self.name}: {error.strerror or error}.") from None

    def head(self, chars: int) -> str:
        """Enough to recognise it by. Empty if it cannot be read."""
        with suppress(OSError, *ZIP_ERRORS), self.open() as file, as_text(file) as text:
            return text.read(chars)
        return ""


@frozen
class _Utf8:
    """The parser takes UTF-8 alone, with no byte order mark and no half of a surrogate pair."""

    text: IO[str]

    def read(self, size: int) -> bytes:
        pieces = [self.text.read(size)]
        # No escape may be cut in two.
        while "\\" in pieces[-1][-_PAIR_CHARS:]:
            pieces.append(self.text.read(8 * _PAIR_CHARS))
        text = "".join(pieces)
        return (_HALF_PAIR.sub(r"\1", text) if "\\ud" in text or "\\uD" in text else text).encode()
