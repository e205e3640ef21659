"""Notes in the usage log what a call gave a copilot. A person's own call has no listener, and leaves no note."""

from collections.abc import Iterable, Mapping, Sequence

from memport.adapters.importers.chats.episodes import episode_id
from memport.domain.model.usage import Reason, Told
from memport.domain.services.search.recall import Recalled
from memport.domain.services.usage.rows import Occurrence
from memport.entrypoints.commands.base.call import Call


def told_of(
    found: Iterable[Recalled], ids: Sequence[str], reasons: Mapping[tuple[str, str], Reason], otherwise: Reason
) -> list[Told]:
    """Those with the ids, which a page had room for, in its order. `reasons` go by their keys."""
    by_id = {one.record.id: one for one in found}
    return [Told(one.library_id, one.record, reasons.get(one.key, otherwise)) for one in map(by_id.__getitem__, ids)]


def note_answer(call: Call, told: Sequence[Told]) -> None:
    caller, check = call.caller, call.caller.file_check
    if not (listener := caller.listener):
        return
    user_id, now = caller.member.user.id if caller.member else "", call.memport.ports.clock.now()
    occurrence = Occurrence(listener, user_id, episode_id(listener.client, listener.conversation_id), now)
    # A client that finds a memory to be about a deleted file drops the answer, and asks once more.
    is_second = bool(check and check.outdated)
    may_be_dropped = bool(check and check.named) and not is_second
    call.memport.usage.note_answer(call.libraries, occurrence, told, may_be_dropped=may_be_dropped, replaces=is_second)
