"""Records that have left searches: the archived, the superseded and the expired."""

from memport.ports import RECORD_TYPES, Between, Filter, OneOf, UnsetOrAfter
from memport.ports.filters import LIVE

# Text compares by code point, and no id sorts after a tilde, so only an unset link passes.
NOT_A_VERSION = UnsetOrAfter("version_of", "~")


def filters(kind: str, now: str, *, versions: bool = False) -> list[Filter]:
    """Such a record meets exactly one of these. Earlier versions do only if asked for."""
    archived: Filter = [OneOf("archived", (True,)), *([] if versions else [NOT_A_VERSION])]
    expiry = RECORD_TYPES[kind].expiry_field
    return [archived, [LIVE, Between(expiry, None, now)]] if expiry else [archived]
