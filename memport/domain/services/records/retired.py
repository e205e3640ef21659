"""Records that have left searches: the archived, the superseded, the expired, and earlier versions."""

from collections.abc import Sequence

from memport.ports import RECORD_TYPES, Between, Filter, LibraryStore, OneOf, Record
from memport.ports.filters import LIVE


async def find(store: LibraryStore, kind: str, now: str, filters: Sequence[Filter] = ((),)) -> list[Record]:
    """Those that meet any of the filters, in no order."""
    reasons: list[Filter] = [[OneOf("archived", (True,))]]
    if expiry := RECORD_TYPES[kind].expiry_field:
        reasons.append([LIVE, Between(expiry, None, now)])
    table = store.records(kind)
    found = {one.id: one for where in filters for reason in reasons for one in await table.find([*reason, *where])}
    return list(found.values())
