"""The rule that our drivers share about stores from later releases."""

from memport.ports import Misconfigured


def refuse_newer(stored: int, known: int) -> None:
    if stored > known:
        raise Misconfigured(
            f"This store has schema version {stored}, and this memport knows up to {known}. "
            "It was left untouched. Upgrade memport to open it."
        )
