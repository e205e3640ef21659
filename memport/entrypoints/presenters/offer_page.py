"""Words what a prompt is given, within a size."""

from collections.abc import Collection, Sequence

from memport.domain.model import turns
from memport.domain.services.briefing.reminders import Reminder
from memport.domain.services.library.library import Library
from memport.domain.services.search.recall import Recalled
from memport.entrypoints.presenters import briefing_page, stored_text
from memport.entrypoints.presenters.results import Context

# With a briefing of the default size, this is within the 10,000 that clients take of a hook.
_MOST_BYTES = 3_900
ASK = "New task? First call mem-port's recall with queries: up to 5 short questions on what the task leaves unsaid."
_SAVE = "If the user just corrected you or set a rule that should outlast this task, call mem-port's save_memory"


def reminding(reminder: Reminder) -> str:
    return (
        f"{_SAVE}, with supersedes: {reminder.rival.record.id} if it replaces that." if reminder.rival else f"{_SAVE}."
    )


def fitted(found: Sequence[Recalled], given: Collection[str], asking: Sequence[str], library: Library) -> Context:
    """Without what the conversation has had. `asking` has our own lines to the model."""
    affordable = _affordable(found, asking, library)
    new = [one for one in affordable if one.record.id not in given and stored_text.mark(one) not in given]

    def written(line_chars: int) -> Context:
        lines = [stored_text.line(one, library, line_chars) for one in new]
        text = "\n".join([*[stored_text.marked(lines)] * bool(lines), *asking])
        return Context(text, [one.record.id for one in new], given=list(map(stored_text.mark, new)))

    return briefing_page.within_bytes(written, turns.EXCERPT_CHARS, _MOST_BYTES)


def _affordable(found: Sequence[Recalled], asking: Sequence[str], library: Library) -> list[Recalled]:
    """Turns have the room that saved records leave. One that is cut would lose its outcome, so the last ones go."""
    sizes = {one.key: len(stored_text.line(one, library, turns.EXCERPT_CHARS).encode()) + 1 for one in found}
    room = _MOST_BYTES - len(stored_text.marked(asking)) - 1
    said = [one for one in found if one.record.is_conversation]
    while len(said) > 2 and sum(sizes.values()) > room:
        del sizes[said.pop().key]
    return [one for one in found if one.key in sizes]
