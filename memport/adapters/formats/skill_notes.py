"""What the library knows of a skill besides its keys, as comments in its front matter. This is a stored format.

The Agent Skills specification allows no key of ours, and an entry in `metadata` would change a key of the author's.
"""

import json
from collections.abc import Mapping
from typing import Any

from memport.adapters.formats import structuring
from memport.adapters.formats.front_matter import NOTE, FrontMatter
from memport.adapters.formats.yaml_templates import escaped


def write_notes(notes: Mapping[str, Any]) -> list[str]:
    """Leaves out those that are empty."""
    lines = (f"{NOTE}{name}: {escaped(json.dumps(one, ensure_ascii=False))}" for name, one in notes.items() if one)
    # Some readers end the front matter at three hyphens, wherever they stand.
    return [line.replace("---", r"-\u002d-").replace("---", r"-\u002d-") for line in lines]


def read_notes(front_matter: FrontMatter) -> dict[str, Any]:
    """A text may have lost its quotes to an edit by hand."""
    pairs = (line.removeprefix(NOTE).partition(":") for line in front_matter.source if line.startswith(NOTE))
    return {name.strip(): _value(text.strip()) for name, _, text in pairs}


def _value(text: str) -> Any:
    value = structuring.embedded_json(text)
    return value if isinstance(value, str | list | dict) else text
