"""Someone who saves a secret on purpose keeps it, and is told."""

import asyncio
import json
from collections.abc import Mapping
from typing import Any

from memport.adapters.secrets import kinds_in

# A longer text is looked through away from the event loop.
_QUICK_CHARS = 5_000


async def warning(arguments: Mapping[str, Any]) -> str | None:
    """How to delete it is for the entrypoint to add."""
    texts = (one if isinstance(one, str) else json.dumps(one, default=str) for one in arguments.values())
    text = "\n\n".join(texts)
    kinds = kinds_in(text) if len(text) <= _QUICK_CHARS else await asyncio.to_thread(kinds_in, text)
    if not kinds:
        return None
    return (
        f"Warning: this seems to hold a secret ({', '.join(kinds[:3])}). It is saved, and any copilot here can read it."
    )
