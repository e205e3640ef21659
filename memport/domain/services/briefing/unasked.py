"""What a copilot may be given without asking. Briefings and hooks pass every record through here."""

import asyncio
from collections.abc import Sequence

from attrs import evolve

from memport.domain.model.masking import Masker
from memport.domain.model.named_files import named_by
from memport.domain.model.names import subject_key
from memport.domain.services.library.library import Library
from memport.domain.services.projects.stops import stopped_here
from memport.domain.services.search.recall import Recalled
from memport.ports import Record

_INLINE_CHARS = 20_000


async def fit_to_give(libraries: Sequence[Library], found: Sequence[Recalled]) -> list[Recalled]:
    """In the same order, with no stored secret, and none that is stopped here or about a deleted file."""
    found = await without_stopped(libraries, found)

    def cleared() -> list[Recalled]:
        return _current(libraries, [_cleared(libraries[0].ports.masker, one) for one in found])

    is_long = sum(len(one.record.main_text) + len(one.record.extra_text) for one in found) > _INLINE_CHARS
    return await asyncio.to_thread(cleared) if is_long else cleared()


async def without_stopped(libraries: Sequence[Library], found: Sequence[Recalled]) -> list[Recalled]:
    """A conversation's turns are stopped with it. A project's own statement on its subject stands."""
    stopped = []
    for library in libraries:
        own = [record for one in found if one.library_id == library.id for record in (one.record, one.whole) if record]
        stopped += await stopped_here(library, own)
    return [one for one in found if one.record.project or not any(_goes_with(one.record, other) for other in stopped)]


def _current(libraries: Sequence[Library], found: list[Recalled]) -> list[Recalled]:
    """Notes what the rest name, for the client to check."""
    checks = {library.id: library.file_check for library in libraries if library.file_check}
    outdated = []
    for one in found:
        project, check = checks.get(one.library_id, (None, None))
        if check and one.record.project == project:
            if one.record.id in check.outdated:
                outdated.append(one.record)
            elif named := named_by(one.record):
                check.named[named.id] = named
    return [one for one in found if not any(_goes_with(one.record, other) for other in outdated)]


def _goes_with(record: Record, outdated: Record) -> bool:
    """By itself, an older statement on its subject would read as the latest."""
    is_older = bool(record.subject) and record.updated_at < outdated.updated_at
    return outdated.id in (record.id, record.whole_id) or (
        is_older and subject_key(record.subject) == subject_key(outdated.subject)
    )


def _cleared(masker: Masker, one: Recalled) -> Recalled:
    """The whole record is judged, since an excerpt can begin after a secret's name or inside a private part."""
    record = masker.cleared(one.record)
    if record is one.record:
        return one
    is_clean = one.excerpt.strip("… ") in f"{record.main_text}\n{record.extra_text}"
    return evolve(one, record=record, excerpt=one.excerpt if is_clean else record.main_text)
