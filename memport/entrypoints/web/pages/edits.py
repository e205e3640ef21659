"""Tells what a person changed in a form from what changed meanwhile.

A form carries a digest of each text that it showed, in a hidden field beside it.
"""

import re
from collections.abc import Mapping

from attrs import frozen

from memport.domain.model.names import digest

SHOWN = "shown_"


def shown(texts: Mapping[str, str]) -> dict[str, str]:
    """The hidden fields of a form that shows these texts."""
    return {SHOWN + name: _digest(text) for name, text in texts.items()}


def _digest(text: str) -> str:
    return digest(re.sub(r"\r\n?", "\n", text))[:16]


def is_touched(form: Mapping[str, str], name: str, text: str) -> bool:
    return form.get(SHOWN + name) != _digest(text)


@frozen
class Edit:
    # What was typed, by field, where that differs both from what was shown and from what is stored.
    changes: dict[str, str]
    # The fields that someone else has changed since they were shown.
    overtaken: list[str]

    @property
    def clashes(self) -> list[str]:
        return [name for name in self.changes if name in self.overtaken]


def edit_in(form: Mapping[str, str], typed: Mapping[str, str], stored: Mapping[str, str]) -> Edit:
    return Edit(
        {name: text for name, text in typed.items() if is_touched(form, name, text) and text != stored[name]},
        [name for name, text in typed.items() if is_touched(form, name, stored[name]) and text != stored[name]],
    )
