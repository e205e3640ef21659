"""A rule for one kind of secret, and what it finds."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from attrs import frozen


class Finding(NamedTuple):
    start: int
    end: int
    kind: str


@frozen
class Rule:
    """To keep a search linear, each repeat in a pattern is bounded, or is part of what it then matches for sure."""

    kind: str
    # A text is searched only if it holds one of these in lower case, so most patterns are never even compiled.
    hints: tuple[str, ...]
    # Its group `value` is the secret.
    pattern: str
    confirms: Callable[[re.Match[str]], bool] | None = None

    def findings(self, text: str) -> Iterator[Finding]:
        for match in re.finditer(self.pattern, text, re.ASCII):
            if self.confirms is None or self.confirms(match):
                yield Finding(*match.span("value"), self.kind)
